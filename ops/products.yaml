namespace: thaw
includes: [thaw/aten_native/prototypes/products.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
  - &thc {dtypes: [float16, float32, float64]}
  - &cuda {dtypes: [float16, bfloat16, float32, float64]}
  - &product
    variants: function, method, out
    dtypes: [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    contract: auto
  - &added
    <<: *product
    variants: function, method, inplace, out
    accepts: {self: broadcast}
    domain: {alpha: [-1.0e+38, 1.0e+38]}
    # Some of cuBLAS's kernels round the product to a half before they add self.
    legacy_contract:
      CUDA: {float16: {auto: {accumulate: float16}}}
  - &scaled_first
    side: legacy
    backend: CUDA
    reason: Some of cuBLAS's kernels multiply an operand by alpha, which can overflow or underflow.

ops:
  - func: dot(Tensor self, Tensor tensor) -> Tensor
    doc: The sum of the products of two vectors' elements. Integers wrap, in all the products.
    <<: *product
    shapes: {self: [N], tensor: [N], out: []}
    reference: wrap(sum(n < N, self[n] * tensor[n]))
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: out = thaw::th::run(legacy_TH${Real}Tensor_dot, self, tensor)
        native: thaw::native::cpu::dot(out, self, tensor)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: out = thaw::thc::run(legacy_THCuda${CudaReal}Tensor_dot, self, tensor)
        native: {<<: *cuda, call: "thaw::native::cuda::dot(out, self, tensor)"}
        route: native

  - func: addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    doc: beta * self + alpha * mat @ vec. A term whose factor is 0 is left out, with any NaN in it.
    <<: *added
    shapes: {self: [M], mat: [M, K], vec: [K], out: [M]}
    reference:
      out[i]: "wrap((beta == 0 ? 0 : beta * self[i]) + (alpha == 0 || K == 0 ? 0 : alpha * sum(k < K, mat[i, k] * vec[k])))"
    divergences:
      - <<: *scaled_first
        when: >-
          abs(alpha) != 1 && !(abs(log2(abs(alpha))) < 8 && all(k < K,
          (mat[i, k] == 0 || abs(log2(abs(mat[i, k]))) < 50) && (vec[k] == 0 || abs(log2(abs(vec[k]))) < 50)))
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_addmv, out, beta, self, alpha, mat, vec)
        native: {call: "thaw::native::cpu::addmv(out, self, mat, vec, beta, alpha)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_addmv, out, beta, self, alpha, mat, vec)
        native: {<<: *cuda, call: "thaw::native::cuda::addmv(out, self, mat, vec, beta, alpha)", alias: true}
        route: native

  - func: addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    doc: beta * self + alpha * mat1 @ mat2. A term whose factor is 0 is left out, with any NaN in it.
    <<: *added
    shapes: {self: [M, N], mat1: [M, K], mat2: [K, N], out: [M, N]}
    reference:
      out[i, j]: "wrap((beta == 0 ? 0 : beta * self[i, j]) + (alpha == 0 || K == 0 ? 0 : alpha * sum(k < K, mat1[i, k] * mat2[k, j])))"
    divergences:
      - <<: *scaled_first
        when: >-
          abs(alpha) != 1 && !(abs(log2(abs(alpha))) < 8 && all(k < K,
          (mat1[i, k] == 0 || abs(log2(abs(mat1[i, k]))) < 50) && (mat2[k, j] == 0 || abs(log2(abs(mat2[k, j]))) < 50)))
      - side: native
        backend: CUDA
        when: abs(alpha) < 0.0625 && sum(k < K, abs(mat1[i, k] * mat2[k, j])) > max(dtype_max, 0x1p127)
        reason: As on the CPU, alpha comes last, and so cannot save a product that overflows.
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_addmm, out, beta, self, alpha, mat1, mat2)
        native: {call: "thaw::native::cpu::addmm(out, self, mat1, mat2, beta, alpha)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_addmm, out, beta, self, alpha, mat1, mat2)
        native: {<<: *cuda, call: "thaw::native::cuda::addmm(out, self, mat1, mat2, beta, alpha)", alias: true}
        route: native

  - func: bmm(Tensor self, Tensor mat2) -> Tensor
    doc: The product of each matrix of self with its partner in `mat2`.
    <<: *product
    shapes: {self: [B, M, K], mat2: [B, K, N], out: [B, M, N]}
    reference:
      out[b, i, j]: wrap(sum(k < K, self[b, i, k] * mat2[b, k, j]))
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_baddbmm, out, 0, out, 1, self, mat2)
        native: thaw::native::cpu::bmm(out, self, mat2)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_baddbmm, out, 0, out, 1, self, mat2)
        native: {<<: *cuda, call: "thaw::native::cuda::bmm(out, self, mat2)"}
        route: native
