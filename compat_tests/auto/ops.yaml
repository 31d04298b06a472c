format: 1
namespace: derived
includes: [kernels.h]
templates:
  dots: &dots
    dtypes: [float32]
    shapes: {x: [M, N], y: [N], out: [M]}
    domain: {M: [1, 12], N: [1, 80]}
    reference: sum(x * y)
    contract: auto
    dispatch:
      CPU:
        legacy: kernels::Dots(false, x.data, y.data, out.data, M, N)
        native: kernels::Dots(true, x.data, y.data, out.data, M, N)
  bounded: &bounded
    <<: *dots
    domain: {x: [-1, 1], y: [-1, 1], M: [1, 12], N: [1, 80]}

ops:
  - {<<: *dots, func: "dots(Tensor x, Tensor y) -> Tensor"}
  - {<<: *bounded, func: "exact(Tensor x, Tensor y) -> Tensor", contract: exact}
  - {<<: *bounded, func: "loose(Tensor x, Tensor y) -> Tensor", contract: {rtol: 0, atol: 100}}
  - {<<: *bounded, func: "steady(Tensor x, Tensor y) -> Tensor", invariant: [layout, position, M]}

  - <<: *dots
    func: cut(Tensor x, Tensor y) -> Tensor
    contract: {auto: {operands: tfloat32}}

  - <<: *dots
    func: narrow(Tensor x, Tensor y) -> Tensor
    contract: {auto: {accumulate: bfloat16}}

  - <<: *dots
    func: called(Tensor x, Tensor y) -> Tensor
    reference: {call: "kernels::Truth(x.data, y.data, out.data, M, N)"}

  - <<: *dots
    func: bytes(Tensor x, Tensor y) -> Tensor
    dtypes: [float8_e4m3fn]
    types: {out: float32}

  - func: growth(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [1.0e-12, 10], x.numel: [0, 500]}
    reference: (exp(x) - 1) / x
    contract: auto
    dispatch:
      CPU:
        legacy: out = kernels::Growth(false, x.value) / x.value
        native: out = kernels::Growth(true, x.value) / x.value

  - func: idle(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [1, 2], x.numel: [0, 500]}
    reference: 1.001 * x
    contract: {rtol: 0.01, atol: 0}
    dispatch: {CPU: {legacy: out = 1.001F * x.value, native: out = x.value}}

  - func: silu(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    domain: {x.numel: [0, 3000]}
    reference: x / (1 + exp(-x))
    contract: auto
    dispatch:
      CPU:
        legacy: out = x.value / (1 + std::exp(-x.value))
        native: out = x.value * (1 / (1 + std::exp2(-x.value * 1.4426950408889634)))

  - func: product(Tensor x) -> float
    dtypes: [float32]
    shapes: {x: [N]}
    domain: {N: [0, 20]}
    reference: prod(k < N, x[k])
    contract: auto
    dispatch:
      CPU:
        legacy: out = kernels::Product(false, x.data, N)
        native: out = kernels::Product(true, x.data, N)
