// What the binary ops' kernels are given. Every tensor of a call is promoted to one dtype, and the
// inputs broadcast to `out`. Integers wrap. Halves are computed in float, and so is a Scalar beside
// them.

#ifndef THAW_ATEN_NATIVE_BINARY_H_
#define THAW_ATEN_NATIVE_BINARY_H_

#include <concepts>
#include <cstdint>
#include <optional>

#include "thaw/core/promoted.h"
#include "thaw/core/scalar.h"

namespace thaw::native {

// An op's second operand. It refers to its argument, and is for parameters only.
class TensorOrScalar {
 public:
  template <std::convertible_to<Promoted> T>
  TensorOrScalar(const T& tensor) : tensor_(tensor) {}
  TensorOrScalar(const Scalar& scalar) : scalar_(&scalar) {}

  bool is_scalar() const { return scalar_ != nullptr; }
  const Scalar& scalar() const { return *scalar_; }
  Promoted tensor() const { return tensor_.value(); }
  Promoted tensor_or(Promoted otherwise) const { return tensor_.value_or(otherwise); }

 private:
  std::optional<Promoted> tensor_;
  const Scalar* scalar_ = nullptr;
};

// What the kernels that share a formula tell it.
enum class BinaryOperation : uint8_t { kSum, kDifference, kProduct, kQuotient, kMaximum, kMinimum };

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_BINARY_H_
