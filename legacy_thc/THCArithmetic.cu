// The ops of two operands. Like the unary ones, those of a type share one kernel.

#include <limits>

#include "thaw/legacy_thc/THCApply.cuh"

namespace legacy_thc {
namespace {

enum class BinaryOp {
  kAdd,
  kMultiply,
  kDivide,
  kModulo,
  kPower,
  kPowerOfValue,
  kGreater,
  kLesser,
  kAtLeast,
  kAtMost
};

enum IntegerFault { kZeroDivisor = 1, kQuotientOverflows, kNegativeExponent };

// Unsigned arithmetic wraps, where signed would be undefined.
template <typename Number>
using Wrapping = std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;

template <typename Number>
constexpr Number product(Number a, Number b) {
  return static_cast<Number>(static_cast<Wrapping<Number>>(a) * static_cast<Wrapping<Number>>(b));
}

template <typename Number>
constexpr Number negative(Number a) {
  return product(a, static_cast<Number>(-1));
}

template <typename Number>
struct Arithmetic {
  __device__ Number operator()(Number x, Number y) const {
    using Wide = Wrapping<Number>;
    switch (op) {
      case BinaryOp::kAdd:
        return static_cast<Number>(static_cast<Wide>(x) +
                                   static_cast<Wide>(scale) * static_cast<Wide>(y));
      case BinaryOp::kMultiply:
        return product(x, y);
      case BinaryOp::kGreater:
        return x > y ? x : y;
      case BinaryOp::kLesser:
        return x < y ? x : y;
      case BinaryOp::kAtLeast:
        return x < y ? y : x;
      case BinaryOp::kAtMost:
        return x > y ? y : x;
      case BinaryOp::kDivide:
      case BinaryOp::kModulo:
        return divide(x, y);
      default:
        return power(x, y);
    }
  }

  __device__ Number divide(Number x, Number y) const {
    if constexpr (std::is_integral_v<Number>) {
      if (y == 0) return refuse(kZeroDivisor);
      // Narrower integers divide as int, and then wrap.
      if constexpr (sizeof(Number) >= sizeof(int)) {
        if (y == -1 && x == std::numeric_limits<Number>::min()) return refuse(kQuotientOverflows);
      }
      return static_cast<Number>(op == BinaryOp::kDivide ? x / y : x % y);
    } else {
      return op == BinaryOp::kDivide ? x / y : fmod(x, y);
    }
  }

  __device__ Number power(Number x, Number y) const {
    if constexpr (std::is_integral_v<Number>) {
      if (static_cast<int64_t>(y) < 0) return refuse(kNegativeExponent);
      Number result = 1;
      for (; y > 0; y >>= 1, x = product(x, x)) {
        if (y & 1) result = product(result, x);
      }
      return result;
    } else {
      if (op == BinaryOp::kPowerOfValue) {
        if (y == 1) return x;
        if (y == 2) return x * x;
        if (y == 3) return x * x * x;
        if (y == -1) return 1 / x;
        if (y == -2) return 1 / (x * x);
      }
      return pow(x, y);
    }
  }

  __device__ Number refuse(IntegerFault reason) const {
    atomicMax(fault, static_cast<int>(reason));
    return 0;
  }

  // Whether some element could be refused.
  bool canFail(bool hasTensor) const {
    const bool partial = op == BinaryOp::kDivide || op == BinaryOp::kModulo ||
                         op == BinaryOp::kPower || op == BinaryOp::kPowerOfValue;
    return std::is_integral_v<Number> && partial && (hasTensor || !(value > 0));
  }

  BinaryOp op;
  Number value = 0;  // y, where there is no second tensor.
  Number scale = 1;
  int* fault = nullptr;
};

// `second` is null for an op with a value.
template <typename T, typename Indexer>
__global__ void __launch_bounds__(kApplyThreads)
    arithmeticKernel(T* result, const T* first, const T* second, Arithmetic<Widened<T>> arithmetic,
                     const __grid_constant__ Indexer firstIndexer,
                     const __grid_constant__ Indexer secondIndexer) {
  using Index = typename Indexer::Index;
  const Index threads = Index{gridDim.x} * kApplyThreads;
  for (Index i = Index{blockIdx.x} * kApplyThreads + threadIdx.x; i < firstIndexer.count;
       i += threads) {
    const auto offsets = firstIndexer(i);
    const Widened<T> x = widen(first[offsets.source]);
    const Widened<T> y =
        second == nullptr ? arithmetic.value : widen(second[secondIndexer(i).source]);
    result[offsets.result] = narrow<T>(arithmetic(x, y));
  }
}

// r has the sizes of t, and so must src if it is not null.
template <typename Tensor, typename Number>
void applyArithmetic(THCState* state, Tensor* r, const Tensor* t, const Tensor* src,
                     Arithmetic<Number> arithmetic) {
  checkResult(r->shape);
  // Both are ordered by r's strides, so they number the elements alike.
  const Loop first(r->shape, t->shape, Loop::Order::kResultMemory);
  const Loop second(r->shape, (src != nullptr ? src : t)->shape, Loop::Order::kResultMemory);
  if (first.count == 0) return;
  const FaultFlag fault(state, arithmetic.canFail(src != nullptr));
  arithmetic.fault = fault.data();
  const auto launch = [&](const auto& firstIndexer, const auto& secondIndexer) {
    arithmeticKernel<<<applyBlocks(first.count), kApplyThreads, 0, state->stream>>>(
        dataOf(r), dataOf(t), src != nullptr ? dataOf(src) : nullptr, arithmetic, firstIndexer,
        secondIndexer);
  };
  launchWithIndexers(launch, first, second);
  const int reason = fault.read();
  if (reason == kZeroDivisor) THError("integer division by zero");
  if (reason == kQuotientOverflows) THError("integer division of the least value by -1 overflows");
  THArgCheck(reason != kNegativeExponent, 1, "Integers to negative integer powers are not allowed");
}

}  // namespace
}  // namespace legacy_thc

using legacy_thc::BinaryOp;
using legacy_thc::negative;
using legacy_thc::product;
using legacy_thc::widen;
using legacy_thc::Widened;

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCArithmetic.inc"
#include "thaw/legacy_th/THEachType.h"
