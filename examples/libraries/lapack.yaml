# The reference LAPACK against OpenBLAS's. Each is held to its residual, and not to the other.
namespace: lapack
includes: [lapack.h]

ops:
  - func: solve_(Tensor(a!) b, Tensor a) -> Tensor(a!)
    dtypes: [float64]
    shapes: {b: [N, R], a: [N, N]}
    domain: {a: [-100, 100], b: [-100, 100], N: [1, 150], R: [1, 8]}
    structure: {a: [well_conditioned]}
    contract: any
    ensures:
      - >
        all(r < R, max(i < N, abs(sum(k < N, a[i, k] * after(b)[k, r]) - b[i, r]))
        <= 4 * N * dtype_epsilon * max(i < N, k < N, abs(a[i, k])) * sum(k < N, abs(after(b)[k, r]) + dtype_min_normal) + dtype_min_normal)
    dispatch:
      CPU:
        legacy: &gesv
          library: liblapack.so.3
          layout: {a: {order: column}, b: {order: column}}
          clobbers: [a]
          workspace: N * sizeof(int)
          call: dgesv_(&N, &R, a.data, &a.stride(1), workspace, b.data, &b.stride(1), &info)
          ok: info == 0
        native: {<<: *gesv, library: libopenblas.so.0}
