# The reference BLAS against OpenBLAS.
namespace: blas
c_includes: [cblas.h]

ops:
  - func: gemm_(Tensor(a!) c, Tensor a, Tensor b, bool ta, bool tb, float alpha, float beta) -> Tensor(a!)
    dtypes: [float32]
    shapes: {a: ["ta ? K : M", "ta ? M : K"], b: ["tb ? N : K", "tb ? K : N"], c: [M, N]}
    domain: {a: [-100, 100], b: [-100, 100], c: [-100, 100], alpha: [-4, 4], beta: [-4, 4],
             M: [0, 300], N: [0, 300], K: [0, 300]}
    where:
      left[i, k]: "ta ? a[k, i] : a[i, k]"
      right[k, j]: "tb ? b[j, k] : b[k, j]"
    reference:
      c[i, j]: alpha * sum(k < K, left[i, k] * right[k, j]) + beta * c[i, j]
    contract: auto
    dispatch:
      CPU:
        legacy: &gemm
          library: libcblas.so.3
          layout: {a: {order: column}, b: {order: column}, c: {order: column}}
          call: >
            cblas_sgemm(CblasColMajor, ta ? CblasTrans : CblasNoTrans, tb ? CblasTrans : CblasNoTrans,
            M, N, K, alpha, a.data, a.stride(1), b.data, b.stride(1), beta, c.data, c.stride(1))
        native: {<<: *gemm, library: libopenblas.so.0}

  - func: nrm2(Tensor x) -> float
    dtypes: [float32]
    shapes: {x: [N]}
    domain: {x: [-1.0e+30, 1.0e+30], N: [0, 5000]}
    reference: sqrt(sum(x * x))
    contract: auto
    dispatch:
      CPU:
        legacy: &nrm2
          library: libcblas.so.3
          layout: {x: {negative_step: true}}
          call: out = cblas_snrm2(N, x.data, x.step)
        native: {<<: *nrm2, library: libopenblas.so.0}

  - func: dotc(Tensor x, Tensor y) -> Tensor
    dtypes: [complex64]
    shapes: {x: [N], y: [N]}
    domain: {x: [-1000, 1000], y: [-1000, 1000], N: [0, 5000]}
    reference: sum(conj(x) * y)
    contract: auto
    dispatch:
      CPU:
        legacy: &dotc
          library: libcblas.so.3
          layout: {x: {negative_step: true}, y: {negative_step: true}}
          call: cblas_cdotc_sub(N, x.data, x.step, y.data, y.step, out.data)
        native: {<<: *dotc, library: libopenblas.so.0}
