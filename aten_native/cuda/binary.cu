#include <cstdint>
#include <string_view>

#include "thaw/aten_native/binary-inl.h"
#include "thaw/aten_native/cuda/powers.cuh"
#include "thaw/aten_native/cuda/unary.cuh"
#include "thaw/aten_native/prototypes/binary.h"
#include "thaw/aten_native/rounding-inl.h"

namespace thaw::native::cuda {
namespace {

template <class Word>
__global__ void FindZero(const Word* words, int64_t count, int32_t* found) {
  if (GlobalThread() < count && words[GlobalThread()] == 0) atomicOr(found, 1);
}

struct Loop {
  template <class T, class... Arguments>
  static void Map(const Arguments&... arguments) {
    cuda::Map<T>(arguments...);
  }

  template <class Word>
  static bool HasZero(std::string_view op, const TensorBase& tensor) {
    if (!tensor.is_cuda()) return *static_cast<const Word*>(tensor.data_ptr()) == 0;
    THAW_CHECK(!internal::CudaIsCapturing(), op,
               ": a tensor of integer divisors must be searched for zeros, "
               "which cannot be captured in a CUDA graph");
    const TensorBase packed = tensor.contiguous();
    const TensorBase found = TensorBase::from_vector<int32_t>({0}).to(tensor.device());
    Launch(FindZero<Word>, {CeilDiv(packed.numel(), kBlockSize)},
           static_cast<const Word*>(packed.data_ptr()), packed.numel(), found.data_ptr<int32_t>());
    return found.item<int32_t>() != 0;
  }
};

using Ops = math::BinaryOps<Loop>;

// CUDA's pow or fmod. The two share their loops.
struct LibraryFunction {
  template <class T, int kUnits>
  __device__ auto operator()(math::Lanes<T, kUnits> a, math::Lanes<T, kUnits> b) const {
    constexpr int kAtOnce = std::min(kUnits, Pack<T>::kSize);
    static_assert(kUnits % kAtOnce == 0);
    using Parts = std::array<math::Lanes<T, kAtOnce>, kUnits / kAtOnce>;
    auto parts = __builtin_bit_cast(Parts, a);
    const auto others = __builtin_bit_cast(Parts, b);
    for (int i = 0; i < kUnits / kAtOnce; ++i) parts[i] = Call(remainder, parts[i], others[i]);
    return __builtin_bit_cast(decltype(a), parts);
  }

  // It is compiled once for all loops, and takes several lanes so that their steps interleave.
  template <class V>
  static __device__ __noinline__ V Call(bool remainder, V a, V b) {
    for (int i = 0; remainder && i < std::ssize(a.units); ++i)
      a.units[i] = ::fmod(a.units[i], b.units[i]);
    for (int i = 0; !remainder && i < std::ssize(a.units); ++i)
      a.units[i] = ::pow(a.units[i], b.units[i]);
    return a;
  }

  bool remainder;
};

// Alone in its loop, what depends on the exponent is worked out once for all lanes.
struct DoublePower {
  template <class V>
  __device__ V operator()(V x) const {
    return OnEachLane(x, [&](double base) { return ::pow(base, exponent); });
  }

  double exponent;
};

void ApplyFloating(LibraryFunction function, Promoted out, Promoted self, TensorOrScalar other) {
  VisitFloating(out.dtype(), [&]<class T>(T) { Ops::Apply<T>(function, out, self, other); });
}

}  // namespace

void add(Promoted out, Promoted self, TensorOrScalar other, const Scalar& alpha) {
  Ops::Compute(BinaryOperation::kSum, out, self, other, alpha);
}

void sub(Promoted out, Promoted self, TensorOrScalar other, const Scalar& alpha) {
  Ops::Compute(BinaryOperation::kDifference, out, self, other, alpha);
}

void mul(Promoted out, Promoted self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kProduct, out, self, other);
}

void div(Promoted out, Promoted self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kQuotient, out, self, other);
}

// To look for a zero in a tensor of integer divisors, these three wait for the stream.
void div(Promoted out, Promoted self, TensorOrScalar other, const char* rounding_mode) {
  if (rounding_mode == nullptr) return div(out, self, other);
  const bool floors = std::string_view(rounding_mode) == "floor";
  if (is_floating_point(out.dtype()))
    return math::RoundingOps<Loop>::DivideFloats(out, self, other, floors);
  Ops::DivideIntegers("div", out, self, other,
                      floors ? DivisionResult::kFloor : DivisionResult::kTruncated);
}

void trunc_divide(Promoted out, Promoted self, TensorOrScalar other) {
  Ops::DivideIntegers("trunc_divide", out, self, other, DivisionResult::kTruncated);
}

void fmod(Promoted out, Promoted self, TensorOrScalar other) {
  if (is_floating_point(out.dtype())) return ApplyFloating({.remainder = true}, out, self, other);
  Ops::DivideIntegers("fmod", out, self, other, DivisionResult::kRemainder);
}

void pow(Promoted out, Promoted self, TensorOrScalar exponent) {
  if (!is_floating_point(out.dtype())) return Ops::RaiseIntegers(out, self, exponent);
  if (!exponent.is_scalar()) return ApplyFloating({.remainder = false}, out, self, exponent);
  const Scalar& number = exponent.scalar();
  if (math::CommonPower::Has(number)) {
    return MapFloats(math::CommonPower{number.to<float>()}, out, self);
  }
  VisitFloating(out.dtype(), [&]<class T>(T) {
    using Formula = std::conditional_t<std::is_same_v<T, double>, DoublePower, FloatPower>;
    MapUnary<T>(Formula{number.to<Computed<T>>()}, out, self);
  });
}

void maximum(Promoted out, Promoted self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kMaximum, out, self, other);
}

void minimum(Promoted out, Promoted self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kMinimum, out, self, other);
}

}  // namespace thaw::native::cuda
