namespace: contest
c_includes: [kernels.h]
ops:
  - func: twice(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 16384]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel, 40000 + 200 * x.numel)
        candidates:
          small: twice(x.data, out.data, x.numel, 40 * x.numel)
          blocked: twice(x.data, out.data, x.numel, 5000)
          hasty: twice(x.data, out.data, x.numel / 2 * 2, 0)
  - func: rows(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [M, N], out: [M, N]}
    domain: {M: [0, 300], N: [0, 300]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, M * N, 0)
        native: rows(x.data, out.data, M, N)
