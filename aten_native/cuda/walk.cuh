// The elementwise kernel for operands that are strided, broadcast or of another dtype than the
// formula's. Layouts and dtypes are branches that a whole grid takes alike, so a formula is
// compiled once for all of them. walk_plan.cuh has the method.

#ifndef THAW_ATEN_NATIVE_CUDA_WALK_CUH_
#define THAW_ATEN_NATIVE_CUDA_WALK_CUH_

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/cuda/walk_plan.cuh"
#include "thaw/aten_native/math/lanes-inl.h"

namespace thaw::native::cuda {
namespace walk {

inline constexpr int kThreads = 128;

// The steps that a thread takes.
template <int kGroups>
struct Steps {
  static constexpr int kUnits = kGroups * kGroup;
  static constexpr int kOfBlock = kThreads * kUnits;

  __device__ Steps(uint32_t count, bool in_groups)
      : first(blockIdx.x * kOfBlock + threadIdx.x * (in_groups ? kGroup : 1)),
        spacing(in_groups ? 1 : kThreads),
        count(count),
        is_whole((blockIdx.x + 1) * kOfBlock <= count) {}

  __device__ uint32_t operator[](int unit) const {
    return first + unit / kGroup * (kThreads * kGroup) + unit % kGroup * spacing;
  }

  // The addresses of every kEvery-th step of operand k. Those past the end are the last step's.
  template <int kEvery, int kOperands>
  __device__ __forceinline__ auto Find(const Plan<kOperands>& plan, int k) const {
    constexpr int kCount = kUnits / kEvery;
    const Operand& operand = plan.operands[k];
    uint32_t steps[kCount];
    uint32_t offsets[kCount];
    for (int i = 0; i < kCount; ++i) {
      steps[i] = kEvery == 1 ? min((*this)[i], count - 1) : (*this)[i * kEvery];
      offsets[i] = steps[i] * operand.stride;
    }
#pragma unroll 1
    for (int d = operand.first_level; d < operand.end_level; ++d) {
      const Level<kOperands>& level = plan.levels[d];
      for (int i = 0; i < kCount; ++i) {
        offsets[i] += (__umulhi(steps[i], level.multiplier) >> level.shift) * level.jumps[k];
      }
    }
    std::array<char*, kCount> addresses;
    for (int i = 0; i < kCount; ++i) addresses[i] = operand.data + static_cast<int32_t>(offsets[i]);
    return addresses;
  }

  uint32_t first;
  uint32_t spacing;
  uint32_t count;
  bool is_whole;  // None of the block's is past the end.
};

template <class T>
__device__ __forceinline__ T Read(const char* address) {
  __builtin_assume(__isGlobal(address));
  return *reinterpret_cast<const T*>(address);
}

template <class T>
__device__ __forceinline__ void Write(char* address, T value) {
  __builtin_assume(__isGlobal(address));
  *reinterpret_cast<T*>(address) = value;
}

template <class Half>
__device__ __forceinline__ float FromHalfBits(uint32_t bits) {
  Half half;
  half.bits = static_cast<uint16_t>(bits);
  return Widen(half);
}

// A thread's elements of one input. The constructor only starts the loads, so that those of all
// inputs are on their way before any is waited for.
template <class Lane, int kGroups>
class Input {
  static constexpr int kUnits = kGroups * kGroup;
  static constexpr bool kIsFloating = std::is_floating_point_v<Lane>;
  using Raw = std::conditional_t<sizeof(Lane) == 8, uint64_t, uint32_t>;

 public:
  template <int kOperands>
  __device__ __forceinline__ Input(const Plan<kOperands>& plan, int k, const Steps<kGroups>& steps)
      : operand_(plan.operands[k]),
        access_(steps.is_whole || operand_.access == Access::kConstant ? operand_.access
                                                                       : Access::kScattered) {
    if (access_ == Access::kScattered) {
      ReadEach<1>(steps.template Find<1>(plan, k));
    } else if (access_ == Access::kConstant) {
      for (Raw& raw : raw_) raw = static_cast<Raw>(operand_.constant);
    } else {
      const auto addresses = steps.template Find<kGroup>(plan, k);
      access_ == Access::kPacked ? ReadGroups(addresses) : ReadEach<kGroup>(addresses);
    }
  }

  __device__ __forceinline__ math::Lanes<Lane, kUnits> Take() {
    Spread();
    math::Lanes<Lane, kUnits> lanes;
    const auto each = [&](auto convert) {
      for (int i = 0; i < kUnits; ++i) lanes.units[i] = static_cast<Lane>(convert(raw_[i]));
    };
    const Form form = sizeof(Raw) == 4 && operand_.size == 8 ? Form::kLane : operand_.form;
    if (form == Form::kLane) {
      each([](Raw raw) { return ::cuda::std::bit_cast<Bits>(raw); });
    } else if (kIsFloating && form == Form::kBFloat16) {
      each([](Raw raw) { return FromHalfBits<BFloat16>(raw); });
    } else if (kIsFloating && form == Form::kFloat16) {
      each([](Raw raw) { return FromHalfBits<Float16>(raw); });
    } else if (kIsFloating && form == Form::kFloat32) {
      each([](Raw raw) { return __uint_as_float(static_cast<uint32_t>(raw)); });
    } else if (form != Form::kSigned) {
      const uint32_t most = form == Form::kBool ? 1 : UINT8_MAX;
      each([&](Raw raw) { return min(static_cast<uint32_t>(raw), most); });
    } else {
      const int unused = 8 * (sizeof(Raw) - operand_.size);
      const auto extend = [&](Raw raw) { return std::make_signed_t<Raw>(raw << unused) >> unused; };
      if (std::is_same_v<Lane, float> && operand_.rounding != Form::kLane) {
        each([&](Raw raw) { return RoundToOdd(extend(raw)); });
      } else {
        each(extend);
      }
    }
    if constexpr (std::is_same_v<Lane, float>) {
      if (operand_.rounding == Form::kBFloat16) {
        for (float& x : lanes.units) x = Widen(Narrow<BFloat16>(x));
      } else if (operand_.rounding == Form::kFloat16) {
        for (float& x : lanes.units) x = Widen(Narrow<Float16>(x));
      }
    }
    return lanes;
  }

 private:
  using Bits = std::conditional_t<kIsFloating, Lane, Raw>;

  // An element that is wider than the lanes is converted at once, for want of registers.
  __device__ __forceinline__ Raw Fit(uint64_t bits) const {
    if constexpr (std::is_same_v<Lane, float>) {
      const auto whole = static_cast<int64_t>(bits);
      if (operand_.form == Form::kSigned && operand_.rounding == Form::kLane) {
        return __float_as_uint(static_cast<float>(whole));
      }
      const double x =
          operand_.form == Form::kSigned ? static_cast<double>(whole) : __longlong_as_double(whole);
      return __float_as_uint(operand_.rounding == Form::kLane ? static_cast<float>(x)
                                                              : RoundToOdd(x));
    }
    return static_cast<Raw>(bits);
  }

  template <int kEvery, class Addresses>
  __device__ __forceinline__ void ReadEach(const Addresses& addresses) {
    constexpr int kCount = kUnits / kEvery;
    if (operand_.size == 2) {
      for (int i = 0; i < kCount; ++i) raw_[i * kEvery] = Read<uint16_t>(addresses[i]);
    } else if (operand_.size == 4) {
      for (int i = 0; i < kCount; ++i) raw_[i * kEvery] = Read<uint32_t>(addresses[i]);
    } else if (operand_.size == 1) {
      for (int i = 0; i < kCount; ++i) raw_[i * kEvery] = Read<uint8_t>(addresses[i]);
    } else {
      uint64_t wide[kCount];
      for (int i = 0; i < kCount; ++i) wide[i] = Read<uint64_t>(addresses[i]);
      for (int i = 0; i < kCount; ++i) raw_[i * kEvery] = Fit(wide[i]);
    }
  }

  // Elements of one or two bytes stay as they lie in memory, in the first words of their group.
  template <class Addresses>
  __device__ __forceinline__ void ReadGroups(const Addresses& addresses) {
    if (operand_.size == 2) {
      for (int g = 0; g < kGroups; ++g) {
        const auto words = Read<uint2>(addresses[g]);
        raw_[g * kGroup] = words.x;
        raw_[g * kGroup + 1] = words.y;
      }
    } else if (operand_.size == 4) {
      for (int g = 0; g < kGroups; ++g) {
        const auto words =
            ::cuda::std::bit_cast<std::array<uint32_t, kGroup>>(Read<uint4>(addresses[g]));
        for (int i = 0; i < kGroup; ++i) raw_[g * kGroup + i] = words[i];
      }
    } else if (operand_.size == 1) {
      for (int g = 0; g < kGroups; ++g) raw_[g * kGroup] = Read<uint32_t>(addresses[g]);
    } else {
      ulonglong2 pairs[kUnits / 2];
      for (int p = 0; p < kUnits / 2; ++p) {
        pairs[p] = Read<ulonglong2>(addresses[p / 2] + p % 2 * sizeof(ulonglong2));
      }
      for (int i = 0; i < kUnits; ++i) raw_[i] = Fit(i % 2 == 0 ? pairs[i / 2].x : pairs[i / 2].y);
    }
  }

  // Gives each element a word of its own.
  __device__ __forceinline__ void Spread() {
    const auto each = [&](auto pick) {
      for (int i = kUnits - 1; i >= 0; --i) raw_[i] = pick(raw_ + i / kGroup * kGroup, i % kGroup);
    };
    if (access_ == Access::kRepeated) {
      each([](const Raw* group, int) { return group[0]; });
    } else if (access_ == Access::kPacked && operand_.size == 2) {
      each([](const Raw* group, int i) { return group[i / 2] >> i % 2 * 16 & UINT16_MAX; });
    } else if (access_ == Access::kPacked && operand_.size == 1) {
      each([](const Raw* group, int i) { return group[0] >> i * 8 & UINT8_MAX; });
    }
  }

  const Operand& operand_;
  Access access_;
  Raw raw_[kUnits];
};

template <class T, class Lane, int kUnits, int kOperands>
__device__ __forceinline__ void StoreAs(const math::Lanes<Lane, kUnits>& lanes,
                                        const Plan<kOperands>& plan,
                                        const Steps<kUnits / kGroup>& steps) {
  T elements[kUnits];
  for (int i = 0; i < kUnits; ++i) elements[i] = Narrow<T>(lanes.units[i]);
  if (steps.is_whole && plan.operands[0].access == Access::kPacked) {
    using Word = std::conditional_t<sizeof(T) == 1, uint32_t,
                                    std::conditional_t<sizeof(T) == 2, uint2, uint4>>;
    constexpr int kInWord = sizeof(Word) / sizeof(T);
    const auto addresses = steps.template Find<kGroup>(plan, 0);
    for (int i = 0; i < kUnits; i += kInWord) {
      Word word;
      memcpy(&word, elements + i, sizeof word);
      Write(addresses[i / kGroup] + i % kGroup * sizeof(T), word);
    }
    return;
  }
  const auto addresses = steps.template Find<1>(plan, 0);
  for (int i = 0; i < kUnits; ++i) {
    if (steps[i] < steps.count) Write(addresses[i], elements[i]);
  }
}

template <int kGroups, class Formula, class Out, class... In>
__global__ void __launch_bounds__(kThreads)
    Kernel(Formula formula, const __grid_constant__ Plan<1 + sizeof...(In)> plan) {
  const Steps<kGroups> steps(plan.count, plan.operands[0].access == Access::kPacked);
  const math::Lanes<Out, kGroups * kGroup> result = [&]<size_t... k>(std::index_sequence<k...>) {
    return [&](auto... inputs) {
      return formula(inputs.Take()...);
    }(Input<In, kGroups>(plan, k + 1, steps)...);
  }(std::index_sequence_for<In...>());
  if constexpr (std::is_same_v<Out, float>) {
    if (plan.operands[0].form == Form::kBFloat16) return StoreAs<BFloat16>(result, plan, steps);
    if (plan.operands[0].form == Form::kFloat16) return StoreAs<Float16>(result, plan, steps);
  }
  StoreAs<Out>(result, plan, steps);
}

template <class Formula, class Out, class... In>
void LaunchPlan(const void* formula, const Plan<kMaxOperands>& wide, int levels) {
  constexpr int kOperands = 1 + sizeof...(In);
  constexpr int kGroups = std::max({sizeof(Out), sizeof(In)...}) == 8 ? 1 : 2;
  Plan<kOperands> plan;
  plan.count = wide.count;
  std::copy_n(wide.operands, kOperands, plan.operands);
  for (int d = 0; d < levels; ++d) {
    plan.levels[d] = {wide.levels[d].multiplier, wide.levels[d].shift, {}};
    std::copy_n(wide.levels[d].jumps, kOperands, plan.levels[d].jumps);
  }
  Launch(Kernel<kGroups, Formula, Out, In...>,
         {.x = CeilDiv(plan.count, Steps<kGroups>::kOfBlock), .threads = kThreads},
         *static_cast<const Formula*>(formula), plan);
}

}  // namespace walk

// Whether a kernel can read and write these where they are, as elements of their own dtypes.
template <class... Tensors>
bool AreAsStored(const Tensors&... tensors) {
  return ((!Promoted(tensors).converts() && Promoted(tensors).stored().is_cuda()) && ...);
}

// Queues out = formula(inputs...) over the iterator of those `operands`. The formula maps
// math::Lanes of each of In to Lanes of Out. Each of those is float, which serves the halves too,
// or double, or an unsigned word for bit patterns and integers.
template <class Out, class... In, class Formula>
void Walk(const Formula& formula, const TensorIterator& iterator,
          std::initializer_list<Promoted> operands) {
  unsigned floating = 0;
  int k = 0;
  for (const bool is_floating : {std::is_floating_point_v<Out>, std::is_floating_point_v<In>...}) {
    floating |= unsigned{is_floating} << k++;
  }
  walk::ForEachPlan(iterator, operands, floating, walk::LaunchPlan<Formula, Out, In...>, &formula);
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_WALK_CUH_
