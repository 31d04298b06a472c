// What the binary ops of both backends share: how a Scalar reaches a formula, and which formula
// each dtype takes.

#if defined(THAW_ATEN_NATIVE_BINARY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_BINARY_INL_H_
#undef THAW_ATEN_NATIVE_BINARY_INL_H_
#else
#define THAW_ATEN_NATIVE_BINARY_INL_H_
#endif

#include <string_view>
#include <type_traits>

#include "thaw/aten_native/binary.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/math/arithmetic-inl.h"
#include "thaw/aten_native/math/power-inl.h"
#include "thaw/core/overlap.h"

THAW_MATH_BEGIN

// `number` as the loops compute with it. They take signed integers as unsigned words, and the front
// has refused a number that the tensors' dtype cannot hold.
template <class Number>
Number AsComputed(const Scalar& number) {
  if constexpr (std::is_integral_v<Number>) {
    return static_cast<Number>(number.to_int64());
  } else {
    return number.to<Number>();
  }
}

// A formula whose second operand may be a constant. It then ignores its second input, for which the
// caller passes the first again. That costs a load from the nearest cache, and an op's two
// overloads are compiled as one.
template <class Formula, class Number>
struct WithOperand {
  WithOperand(Formula formula, TensorOrScalar other)
      : formula(formula),
        is_constant(other.is_scalar()),
        constant(is_constant ? AsComputed<Number>(other.scalar()) : 0) {}

  template <class V>
  THAW_MATH_INLINE V operator()(V a, V b) const {
    return formula(a, is_constant ? V(static_cast<typename V::Element>(constant)) : b);
  }

  Formula formula;
  bool is_constant;
  Number constant;
};

// The operations that are as fast as the memory. A branch costs them nothing, and so they share one
// formula, whose loops are compiled once.
template <class T>
class Arithmetic {
 public:
  Arithmetic(BinaryOperation operation, T alpha, bool is_signed)
      : operation_(operation), alpha_(alpha) {
    if (operation == BinaryOperation::kDifference) {
      operation_ = BinaryOperation::kSum;
      alpha_ = -alpha;
    }
    const bool reverse = operation == BinaryOperation::kMaximum;
    if constexpr (std::is_integral_v<T>) {
      flip_ = (reverse ? kAllBits<Word> : 0) ^ (is_signed ? kTopBit<Word> : 0);
    } else {
      flip_ = reverse ? kTopBit<Word> : 0;
    }
  }

  template <class V>
  THAW_MATH_INLINE V operator()(V a, V b) const {
    if (operation_ == BinaryOperation::kSum) return ScaledSum(a, b, alpha_);
    if (operation_ == BinaryOperation::kProduct) return a * b;
    if constexpr (!std::is_integral_v<T>) {
      if (operation_ == BinaryOperation::kQuotient) return a / b;
    }
    return FlippedMinimum(a, b, flip_);
  }

 private:
  using Word = std::conditional_t<std::is_integral_v<T>, T, typename Format<T>::Word>;

  BinaryOperation operation_;
  T alpha_;
  Word flip_;
};

inline bool IsUnsigned(Dtype dtype) { return dtype == Dtype::kUInt8 || dtype == Dtype::kBool; }

// The ops, on a backend whose Loop has
//
//   Map<T>(formula, out, inputs...)  its elementwise loop
//   HasZero<Word>(op, tensor)        for the integer divisions only
template <class Loop>
struct BinaryOps {
  template <class T, class Formula>
  static void Apply(Formula formula, Promoted out, Promoted self, TensorOrScalar other) {
    Loop::template Map<T>(WithOperand<Formula, Computed<T>>(formula, other), out, self,
                          other.tensor_or(self));
  }

  static void Compute(BinaryOperation operation, Promoted out, Promoted self, TensorOrScalar other,
                      const Scalar& alpha = 1) {
    using enum BinaryOperation;
    if (out.dtype() == Dtype::kBool && operation == kSum) {
      return Compute(kMaximum, out, self, alpha != 0 ? other : self);
    }
    if (out.dtype() == Dtype::kBool && operation == kProduct) operation = kMinimum;
    const auto run = [&]<class T>(T) {
      const auto factor = AsComputed<Computed<T>>(alpha);
      Apply<T>(Arithmetic(operation, factor, !IsUnsigned(out.dtype())), out, self, other);
    };
    is_floating_point(out.dtype()) ? VisitFloating(out.dtype(), run)
                                   : VisitWord(out.element_size(), run);
  }

  // The divisors are searched first, so that a refused call writes nothing.
  static void DivideIntegers(std::string_view op, Promoted out, Promoted self, TensorOrScalar other,
                             DivisionResult result) {
    if (out.numel() == 0) return;
    bool has_zero = other.is_scalar() && other.scalar() == 0;
    if (!other.is_scalar()) {
      const TensorBase divisors = internal::Unexpanded(other.tensor().stored());
      VisitWord(divisors.element_size(),
                [&]<class Word>(Word) { has_zero = Loop::template HasZero<Word>(op, divisors); });
    }
    THAW_CHECK(!has_zero, op, ": integer division by zero");
    VisitWord(out.element_size(), [&]<class Word>(Word) {
      const IntegerDivision division = {.is_signed = !IsUnsigned(out.dtype()), .result = result};
      Apply<Word>(Lanewise<IntegerDivision>{division}, out, self, other);
    });
  }

  static void RaiseIntegers(Promoted out, Promoted self, TensorOrScalar exponent) {
    VisitWord(out.element_size(), [&]<class Word>(Word) {
      Apply<Word>(IntegerPower{.is_signed = !IsUnsigned(out.dtype())}, out, self, exponent);
    });
  }
};

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
