namespace: grown
c_includes: [kernels.h]
ops:
  - func: twice(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 4096]}
    typical: {x: [-4, 4]}
    reference: {python: "kernels.py:twice"}
    contract: like_legacy
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel, 40000 + 200 * x.numel, 0)
        candidates:
          small: twice(x.data, out.data, x.numel, 40 * x.numel, 0)
          blocked: twice(x.data, out.data, x.numel, 5000, 0)
          hasty: twice(x.data, out.data, x.numel, 0, 1)
