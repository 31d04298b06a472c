namespace: indexed
includes: [thaw/compat_tests/indexed/kernels.h]
ops:
  - func: product(Tensor a, Tensor b, bool ta, bool tb) -> Tensor
    dtypes: [float32]
    shapes: {a: ["ta ? K : M", "ta ? M : K"], b: ["tb ? N : K", "tb ? K : N"], out: [M, N]}
    domain: {a: [-4, 4], b: [-4, 4], M: [0, 12], N: [0, 12], K: [0, 12]}
    where:
      term[i, j, k]: "(ta ? a[k, i] : a[i, k]) * (tb ? b[j, k] : b[k, j])"
    reference:
      out[i, j]: sum(k < K, term[i, j, k])
    contract: {ulp: K + 1, scale: "sum(k < K, abs(term[i, j, k]))"}
    dispatch:
      CPU:
        legacy: kernels::Product(false, a.data, b.data, out.data, M, N, K, ta, tb)
        native: kernels::Product(true, a.data, b.data, out.data, M, N, K, ta, tb)

  - func: scan(Tensor x, int dim) -> Tensor
    dtypes: [float32]
    axis: dim
    shapes: {x: [..., N], out: [..., N]}
    domain: {x: [-1e6, 1e6], x.numel: [0, 4096]}
    where:
      mass[n]: "abs(x[n]) + (n > 0 ? mass[n - 1] : 0)"
    reference:
      out[i]: "x[i] + (i > 0 ? out[i - 1] : 0)"
    contract: {ulp: i + 1, scale: "mass[i]"}
    dispatch:
      CPU:
        legacy: kernels::Scan(false, x.data, out.data, x.sizes, x.dim, dim)
        native: kernels::Scan(true, x.data, out.data, x.sizes, x.dim, dim)

  - func: filter(Tensor x, Tensor w, int[1] gap) -> Tensor
    dtypes: [int32]
    shapes: {x: ["N + (K - 1) * gap[0]"], w: [K], out: [N]}
    requires:
      - {that: "all(d < gap.size(), gap[d] > 0)", message: each gap must be positive}
    domain: {x: [-99, 99], w: [-99, 99], gap: [1, 3], N: [0, 40], K: [1, 5]}
    reference:
      out[i]: sum(k < K, x[i + k * gap[0]] * w)
    dispatch:
      CPU:
        legacy: kernels::Filter(false, x.data, w.data, out.data, N, K, gap[0])
        native: kernels::Filter(true, x.data, w.data, out.data, N, K, gap[0])

  - func: gather(Tensor table, Tensor index) -> Tensor
    dtypes: [float32]
    types: {index: int64}
    shapes: {table: [V], index: [N], out: [N]}
    domain: {index: [0, V - 1], V: [1, 40], N: [0, 40]}
    reference: table[index]
    dispatch:
      CPU:
        legacy: kernels::Gather(false, table.data, index.data, out.data, V, N)
        native: kernels::Gather(true, table.data, index.data, out.data, V, N)
