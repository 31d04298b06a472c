namespace: second
includes: [kernels.h]
templates:
  - &exact {dtypes: [float32], contract: exact}
ops:
  - func: product(Tensor self, Tensor other) -> Tensor
    <<: *exact
    kind: elementwise
    promotion: common
    reference: self * other
    dispatch: {CPU: {native: {call: "product(out, self, other)", converts: true}}}

  - func: negate_each_(Tensor(a!)[] xs) -> ()
    <<: *exact
    kind: elementwise
    reference: -xs
    dispatch: {CPU: {native: "negate_each(xs.data, xs.numels, xs.size())"}}

  - func: delay(Tensor x) -> Tensor
    <<: *exact
    shapes: {x: [N], out: [N]}
    reference: {"out[i]": "i > 0 ? x[i - 1] : 0"}
    dispatch:
      CPU:
        native: {setup: new int, call: "delay(x.data, out.data, N)", teardown: delete ctx, chunks: N}

  - func: planned_copy(Tensor x) -> Tensor
    <<: *exact
    shapes: {x: [N], out: [N]}
    reference: x
    dispatch:
      CPU:
        native:
          setup: new int(0)
          keep: [N]
          call: planned_copy(ctx, x.data, out.data, N)
          teardown: delete ctx

  - func: extreme(Tensor x, str way="max") -> float
    <<: *exact
    shapes: {x: [N]}
    domain: {x: [1, 9], way: [max, min], N: [1, 100]}
    reference: 'way == "max" ? max(x) : min(x)'
    dispatch: {CPU: {native: "out = extreme(x.data, N)"}}

  - func: halve(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    reference: x / 2
    contract: auto
    invariant: [layout, threads, position]
    export: {prototype: "int halve_c(const float* x, float* out, int N)", success: 0, failure: -1}
    dispatch: {CPU: {legacy: "halve(x.data, out.data, N)", native: "halve(x.data, out.data, N)"}}
