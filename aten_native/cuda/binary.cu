#include <cstdint>
#include <string_view>

#include "thaw/aten_native/binary-inl.h"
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
  template <class T>
  __device__ T operator()(T a, T b) const {
    return remainder ? ::fmod(a, b) : ::pow(a, b);
  }

  bool remainder;
};

// Alone in its loop, what depends on the exponent is worked out once for all lanes.
struct FixedPower {
  template <class V>
  __device__ V operator()(V x) const {
    return OnEachLane(x, [&]<class T>(T base) { return ::pow(base, static_cast<T>(exponent)); });
  }

  double exponent;
};

void ApplyFloating(LibraryFunction function, const TensorBase& out, const TensorBase& self,
                   TensorOrScalar other) {
  VisitFloating(out.dtype(), [&]<class T>(T) {
    Ops::Apply<T>(math::Lanewise<LibraryFunction>{function}, out, self, other);
  });
}

}  // namespace

void add(const TensorBase& out, const TensorBase& self, TensorOrScalar other, const Scalar& alpha) {
  Ops::Compute(BinaryOperation::kSum, out, self, other, alpha);
}

void sub(const TensorBase& out, const TensorBase& self, TensorOrScalar other, const Scalar& alpha) {
  Ops::Compute(BinaryOperation::kDifference, out, self, other, alpha);
}

void mul(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kProduct, out, self, other);
}

void div(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kQuotient, out, self, other);
}

// To look for a zero in a tensor of integer divisors, these three wait for the stream.
void div(const TensorBase& out, const TensorBase& self, TensorOrScalar other,
         const char* rounding_mode) {
  if (rounding_mode == nullptr) return div(out, self, other);
  const bool floors = std::string_view(rounding_mode) == "floor";
  if (is_floating_point(out.dtype()))
    return math::RoundingOps<Loop>::DivideFloats(out, self, other, floors);
  Ops::DivideIntegers("div", out, self, other,
                      floors ? DivisionResult::kFloor : DivisionResult::kTruncated);
}

void trunc_divide(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  Ops::DivideIntegers("trunc_divide", out, self, other, DivisionResult::kTruncated);
}

void fmod(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  if (is_floating_point(out.dtype())) return ApplyFloating({.remainder = true}, out, self, other);
  Ops::DivideIntegers("fmod", out, self, other, DivisionResult::kRemainder);
}

void pow(const TensorBase& out, const TensorBase& self, TensorOrScalar exponent) {
  if (!is_floating_point(out.dtype())) return Ops::RaiseIntegers(out, self, exponent);
  if (!exponent.is_scalar()) return ApplyFloating({.remainder = false}, out, self, exponent);
  const Scalar& number = exponent.scalar();
  if (math::CommonPower::Has(number)) {
    return MapFloats(math::CommonPower{number.to<float>()}, out, self);
  }
  MapFloats(FixedPower{out.dtype() == Dtype::kFloat64 ? number.to<double>() : number.to<float>()},
            out, self);
}

void maximum(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kMaximum, out, self, other);
}

void minimum(const TensorBase& out, const TensorBase& self, TensorOrScalar other) {
  Ops::Compute(BinaryOperation::kMinimum, out, self, other);
}

}  // namespace thaw::native::cuda
