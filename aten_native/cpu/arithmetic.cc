// add, sub, mul, div, maximum and minimum.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/binary-inl.h"
#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/prototypes/binary.h"
#include "thaw/core/overlap.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

struct Loop {
  template <class T, class... Arguments>
  static void Map(const Arguments&... arguments) {
    HWY_NAMESPACE::Map<T>(arguments...);
  }
};

using Ops = math::BinaryOps<Loop>;

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {
namespace {

void Compute(BinaryOperation operation, Promoted out, Promoted self, TensorOrScalar other,
             const Scalar& alpha = 1) {
  // The loops of halves compute in floats anyway, and hold a number as one.
  const Dtype stored = out.stored().dtype();
  if (out.dtype() == Dtype::kFloat32 && IsHalf(stored) && self.stored().dtype() == stored &&
      !other.is_scalar() && !other.tensor().converts() && out.numel() > 0) {
    const TensorBase distinct = internal::Unexpanded(other.tensor().stored());
    if (distinct.numel() == 1) {
      return Compute(operation, out.stored(), self.stored(), Scalar(*distinct.data_ptr<float>()),
                     alpha);
    }
  }
  THAW_FOR_CURRENT_ISA(Ops::Compute)(operation, out, self, other, alpha);
}

}  // namespace

void add(Promoted out, Promoted self, TensorOrScalar other, const Scalar& alpha) {
  Compute(BinaryOperation::kSum, out, self, other, alpha);
}

void sub(Promoted out, Promoted self, TensorOrScalar other, const Scalar& alpha) {
  Compute(BinaryOperation::kDifference, out, self, other, alpha);
}

void mul(Promoted out, Promoted self, TensorOrScalar other) {
  Compute(BinaryOperation::kProduct, out, self, other);
}

void div(Promoted out, Promoted self, TensorOrScalar other) {
  Compute(BinaryOperation::kQuotient, out, self, other);
}

void maximum(Promoted out, Promoted self, TensorOrScalar other) {
  Compute(BinaryOperation::kMaximum, out, self, other);
}

void minimum(Promoted out, Promoted self, TensorOrScalar other) {
  Compute(BinaryOperation::kMinimum, out, self, other);
}

}  // namespace thaw::native::cpu
#endif
