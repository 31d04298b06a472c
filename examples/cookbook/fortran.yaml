# Fortran routines, which need no header.
namespace: fortran
sources: [tridiagonal.f90]

ops:
  - func: solve_(Tensor(a!) b, Tensor lower, Tensor diagonal, Tensor upper) -> Tensor(a!)
    dtypes: [float64]
    shapes: {b: [N], lower: [N], diagonal: [N], upper: [N]}
    domain: {b: [-1000, 1000], lower: [-1, 1], diagonal: [3, 9], upper: [-1, 1], N: [1, 5000]}
    where:
      largest: max(i < N, abs(b[i])) + dtype_min_normal
    contract: any
    ensures:
      - >
        all(i < N, abs((i > 0 ? lower[i] * after(b)[i - 1] : 0) + diagonal[i] * after(b)[i]
        + (i < N - 1 ? upper[i] * after(b)[i + 1] : 0) - b[i]) <= 32 * dtype_epsilon * largest)
    dispatch:
      CPU:
        legacy:
          call: old_solve_(&N, lower.data, diagonal.data, upper.data, b.data, &info)
          ok: info == 0
          clobbers: [diagonal]
        native:
          workspace: N * sizeof(double)
          call: new_solve_(&N, lower.data, diagonal.data, upper.data, b.data, workspace, &info)
          ok: info == 0
