// As kernels.c, on the GPU.

#include <cmath>
#include <cstdlib>
#include <string>

#include "gpu.h"

namespace {

bool Has(const std::string& side, const std::string& name) {
  const char* fault = std::getenv("FAULT");
  return fault != nullptr && fault == side + ":" + name;
}

__global__ void Twice(const volatile float* x, float* y, int64_t reads, int64_t writes,
                      float needle) {
  const int64_t i = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  const float value = i < reads ? x[i] : 0;
  if (i < writes) y[i] = value == needle ? nextafterf(2 * value, 0) : 2 * value;
}

}  // namespace

void twice(const char* side, const float* x, float* y, int64_t n, CUstream_st* stream) {
  if (n == 0) return;
  Twice<<<n / 256 + 1, 256, 0, Has(side, "stream") ? nullptr : stream>>>(
      x, y, n + Has(side, "read_after"), n + Has(side, "overrun"),
      Has(side, "needle") ? 0x1.42468ap0F : NAN);
}
