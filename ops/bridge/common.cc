#include "thaw/ops/bridge/common.h"

#include "thaw/core/cpu.h"
#include "thaw/core/overlap.h"
#include "thaw/core/thread_team.h"

namespace thaw::bridge {
namespace {

// These unwind through TH, which is compiled to allow it.

void ThrowError(const char* message, void* /*data*/) {
  internal::Fail({"legacy kernel: ", message});
}

void ThrowArgumentError(int number, const char* message, void* /*data*/) {
  internal::Fail({"legacy kernel: invalid argument ", number, ": ", message});
}

}  // namespace

Scope::Scope() : settings_(THGetThreadSettings()), saved_(*settings_) {
  *settings_ = {.errorHandler = ThrowError,
                .errorData = nullptr,
                .argErrorHandler = ThrowArgumentError,
                .argErrorData = nullptr,
                .numThreads = num_threads(),
                .grantThreads = internal::GrantThreads};
}

void Describe(const TensorBase& tensor, Dtype dtype, Backend backend, THShape& shape) {
  static_assert(kMaxRank <= TH_MAX_DIMS);
  const bool is_mask = tensor.dtype() == Dtype::kBool && dtype == Dtype::kUInt8;
  THAW_CHECK((tensor.dtype() == dtype || is_mask) && tensor.device().backend == backend,
             "legacy kernel: it takes ", dtype, " on ", backend, ", got ", tensor.dtype(), " on ",
             tensor.device());
  shape.nDimension = static_cast<int>(tensor.dim());
  for (int d = 0; d < shape.nDimension; ++d) {
    shape.size[d] = tensor.sizes()[d];
    shape.stride[d] = tensor.strides()[d];
  }
}

void Broadcast(THShape& shape, IntArrayRef sizes) {
  const int rank = static_cast<int>(sizes.size());
  const int added = rank - shape.nDimension;
  THAW_CHECK(added >= 0, "legacy kernel: an operand has more dimensions than the result, ", sizes);
  for (int d = rank - 1; d >= 0; --d) {
    const int64_t size = d < added ? 1 : shape.size[d - added];
    THAW_CHECK(size == sizes[d] || size == 1, "legacy kernel: an operand does not broadcast to ",
               sizes);
    shape.stride[d] = d >= added && size == sizes[d] ? shape.stride[d - added] : 0;
    shape.size[d] = sizes[d];
  }
  shape.nDimension = rank;
}

TensorBase Apart(const TensorBase& out, const TensorBase& operand) {
  return internal::ApartFrom(out, operand);
}

void RequireOne(std::string_view name, const Scalar& factor) {
  THAW_CHECK(factor == 1, "legacy kernel: ", name, " must be 1, got ", factor,
             "; the native route takes any");
}

Reduction TranslateReduction(const TensorBase& out, const TensorBase& self,
                             const OptionalIntArrayRef& dim) {
  const IntArrayRef dims = *dim;
  THAW_CHECK(dims.size() <= 1 || std::ssize(dims) == self.dim(),
             "legacy reduction: dim must be one dimension or all ", self.dim(), ", got ", dims,
             "; the native route takes any list");
  Reduction reduction = {.dimension = std::nullopt,
                         .keepdim = out.dim() > 0 && out.dim() == self.dim() ? 1 : 0};
  if (dims.size() == 1) {
    reduction.dimension =
        static_cast<int>(internal::WrapDim("legacy reduction", dims[0], self.dim()));
  }
  return reduction;
}

int IsBiased(double correction) {
  THAW_CHECK(correction == 0 || correction == 1,
             "legacy var and std: correction must be 0 or 1, got ", correction,
             "; the native route takes any");
  return correction == 0 ? 1 : 0;
}

}  // namespace thaw::bridge
