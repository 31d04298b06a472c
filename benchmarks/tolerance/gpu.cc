#include <ATen/ops/from_blob.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <c10/cuda/CUDAGuard.h>
#include <cublas_v2.h>

#include <stdexcept>
#include <string_view>

#include "kernels.h"

void Cublas(const char* name, const char* dtype, const void* a, const void* b, void* out, int64_t m,
            int64_t n, int64_t k, CUstream_st* stream) {
  const auto check = [](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
  };
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  check(cublasSetStream(handle, stream));
  check(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  const std::string_view way = name;
  const cudaDataType type = std::string_view(dtype) == "float32"   ? CUDA_R_32F
                            : std::string_view(dtype) == "float16" ? CUDA_R_16F
                                                                   : CUDA_R_16BF;
  const bool in_halves = way == "float16_sums";
  const cublasComputeType_t compute = in_halves               ? CUBLAS_COMPUTE_16F
                                      : way.ends_with("tf32") ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                              : CUBLAS_COMPUTE_32F;
  const float one = 1;
  const float zero = 0;
  const __half half_one = 1;
  check(cublasGemmEx_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                        in_halves ? static_cast<const void*>(&half_one) : &one, b, type, n, a, type,
                        k, &zero, out, type, n, compute, CUBLAS_GEMM_DEFAULT));
}

void TorchAttend(const char* /*way*/, const char* dtype, const void* q, const void* k,
                 const void* v, void* out, int64_t t, int64_t d, CUstream_st* stream) {
  const c10::cuda::CUDAStreamGuard guard(stream == nullptr
                                             ? c10::cuda::getDefaultCUDAStream()
                                             : c10::cuda::getStreamFromExternal(stream, 0));
  const at::ScalarType type = std::string_view(dtype) == "float32"   ? at::kFloat
                              : std::string_view(dtype) == "float16" ? at::kHalf
                                                                     : at::kBFloat16;
  const auto view = [&](const void* data) {
    return at::from_blob(const_cast<void*>(data), {1, 1, t, d},
                         at::TensorOptions(at::kCUDA).dtype(type));
  };
  // The copies are aligned, as its kernels need.
  view(out).copy_(at::scaled_dot_product_attention(view(q).clone(), view(k).clone(),
                                                   view(v).clone(), {}, 0, /*is_causal=*/true));
}
