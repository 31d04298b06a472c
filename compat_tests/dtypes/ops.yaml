format: 1
namespace: dtypes
includes: [kernels.h]
ops:
  - func: divide(Tensor a, Tensor b) -> Tensor
    kind: elementwise
    dtypes: [complex64]
    domain: {a.numel: [0, 3000], b.numel: [0, 3000]}
    reference: a / b
    contract: {rtol: 1e-4, atol: 1e-44}
    dispatch:
      CPU:
        legacy: kernels::DivideInC(out.data, a.data, b.data, out.numel)
        native: kernels::DivideByParts(out.data, a.data, b.data, out.numel)

  - func: dot(Tensor x, Tensor y, Scalar alpha) -> Tensor
    kind: custom
    dtypes: [complex64]
    shapes: {x: [N], y: [N]}
    requires: [alpha != 0]
    domain: {x: [-100, 100], y: [-100, 100], alpha: [-4, 4], N: [0, 40]}
    reference: alpha * sum(conj(x) * y)
    contract: {ulp: 2, scale: abs(alpha) * sum(abs(x * y))}
    dispatch:
      CPU:
        legacy: out = kernels::Dot(N, &alpha, x.data, y.data, false)
        native: out = kernels::Dot(N, &alpha, x.data, y.data, true)

  - func: transform(Tensor x) -> Tensor
    dtypes: [float32]
    types: {out: complex64}
    shapes: {x: [N], out: [floor(N / 2) + 1]}
    domain: {x: [-100, 100], N: [1, 24]}
    reference:
      out[k]: sum(n < N, x[n] * complex(cospi(2 * k * n / N), -sinpi(2 * k * n / N)))
    contract: {ulp: 2, scale: "sum(n < N, abs(x[n]))"}
    dispatch:
      CPU:
        legacy: kernels::Transform(out.data, x.data, N, false)
        native: kernels::Transform(out.data, x.data, N, true)

  - func: smooth(Tensor x, Scalar pole) -> Tensor
    dtypes: [complex64]
    shapes: {x: [N], out: [N]}
    domain: {x: [-100, 100], pole: [-0.7, 0.7], N: [0, 24]}
    reference:
      out[i]: "x[i] + (i > 0 ? pole * out[i - 1] : 0)"
    ensures: ["N == 0 || out[0] == x[0]"]
    contract: {rtol: 1e-6, atol: 1e-9}
    dispatch:
      CPU:
        legacy: kernels::Smooth(out.data, x.data, pole, N, false)
        native: kernels::Smooth(out.data, x.data, pole, N, true)

  - func: magnitude(Tensor z) -> Tensor
    kind: elementwise
    dtypes: [complex64, complex128]
    types: {out: {complex64: float32, complex128: float64}}
    domain: {z.numel: [0, 3000]}
    reference: abs(z)
    contract: {ulp: 2}
    dispatch:
      CPU:
        legacy: kernels::Magnitude(out.data, z.data, z.numel, false)
        native: kernels::Magnitude(out.data, z.data, z.numel, true)

  - func: multiply8(Tensor a, Tensor b) -> Tensor
    kind: elementwise
    dtypes: [float8_e4m3fn]
    domain: {a.numel: [0, 70000], b.numel: [0, 70000]}
    reference: a * b
    contract: exact
    dispatch:
      CPU:
        legacy: kernels::Multiply8(out.data, a.data, b.data, out.numel, false)
        native: kernels::Multiply8(out.data, a.data, b.data, out.numel, true)
