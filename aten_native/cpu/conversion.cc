#include "thaw/aten_native/cpu/conversion.h"

#include <algorithm>
#include <type_traits>

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/cpu/vectors-inl.h"
#include "thaw/core/overlap.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

// Between a half and float.
template <class To, class From>
void ConvertVectors(void* to, const void* from, int64_t count) {
  constexpr int64_t kLanes = Vectors<float>::kLanes;
  auto* const out = static_cast<To*>(to);
  const auto* const in = static_cast<const From*>(from);
  int64_t i = 0;
#pragma GCC unroll 2
  for (; i + kLanes <= count; i += kLanes) Vectors<To>::Store(Vectors<From>::Load(in + i), out + i);
  if (i < count) {
    Vectors<To>::StoreFirst(Vectors<From>::LoadFirst(in + i, count - i), out + i, count - i);
  }
}

// The compiler vectorises these two.
template <class To, class From>
void ConvertEach(void* HWY_RESTRICT to, const void* HWY_RESTRICT from, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<From, bool>) {
      static_cast<To*>(to)[i] = std::min<uint8_t>(static_cast<const uint8_t*>(from)[i], 1);
    } else {
      static_cast<To*>(to)[i] = static_cast<To>(+static_cast<const From*>(from)[i]);
    }
  }
}

template <class From>
void RoundEachToOdd(void* HWY_RESTRICT to, const void* HWY_RESTRICT from, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<float*>(to)[i] = RoundToOdd(static_cast<double>(static_cast<const From*>(from)[i]));
  }
}

template <class From>
Conversion::Step StepFrom(Dtype to) {
  if (to == Dtype::kFloat32) return ConvertEach<float, From>;
  if (to == Dtype::kFloat64) return ConvertEach<double, From>;
  Conversion::Step step = nullptr;
  if constexpr (std::is_integral_v<From>) {
    VisitWord(element_size(to), [&]<class Word>(Word) { step = ConvertEach<Word, From>; });
  }
  return step;
}

// If either dtype is a half, the other is float32. With `to_odd`, a half is to follow.
Conversion::Step FindStep(Dtype to, Dtype from, bool to_odd) {
  if (to == Dtype::kFloat16) return ConvertVectors<Float16, float>;
  if (to == Dtype::kBFloat16) return ConvertVectors<BFloat16, float>;
  if (from == Dtype::kBool) return StepFrom<bool>(to);
  Conversion::Step step = nullptr;
  VisitNumber(from, [&]<class T>(T) {
    if constexpr (kIsHalf<T>) {
      step = ConvertVectors<float, T>;
    } else if constexpr (sizeof(T) >= 4) {
      step = to_odd ? RoundEachToOdd<T> : StepFrom<T>(to);
    } else {
      step = StepFrom<T>(to);
    }
  });
  return step;
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {
namespace {

struct alignas(kCacheLine) Buffer {
  std::byte bytes[Conversion::kMostElements * sizeof(double)];
};

// A kernel, with buffers around it for the operands that it cannot take as they are.
struct ConvertingKernel {
  static void Call(const void* context, const Run& run) {
    for (int64_t row = 0; row < run.rows; ++row) {
      static_cast<const ConvertingKernel*>(context)->Apply(run, row);
    }
  }

  void Apply(const Run& run, int64_t row) const {
    Buffer buffers[kMaxOperands];
    const bool converts_out = !conversions[0].is_idle();
    for (int64_t start = 0; start < run.count; start += Conversion::kMostElements) {
      Run part = {{},
                  std::min(Conversion::kMostElements, run.count - start),
                  run.index + start,
                  run.stream && !converts_out,
                  0,
                  run.repeats};
      const auto stored = [&](int k) {
        return run.data[k] + row * run.row_strides[k] + (run.repeats[k] ? 0 : start * sizes[k]);
      };
      for (int k = 0; k < operands; ++k) {
        part.data[k] = conversions[k].is_idle() ? stored(k) : buffers[k].bytes;
        if (is_twin[k]) {
          part.data[k] = part.data[1];
        } else if (k > 0) {
          conversions[k](part.data[k], stored(k), run.repeats[k] ? 1 : part.count);
        }
      }
      kernel.function(kernel.context, part);
      if (converts_out) conversions[0](stored(0), part.data[0], part.count);
    }
  }

  ErasedKernel kernel;
  int operands;
  Offsets sizes{};
  std::array<Conversion, kMaxOperands> conversions{};
  std::array<bool, kMaxOperands> is_twin{};  // Of the first input.
};

// An input that is broadcast this many times over is converted once, ahead of the loop.
constexpr int64_t kRepeatsToConvertAhead = 32;

TensorBase ConvertedAheadIfSmall(Promoted input) {
  const TensorBase& tensor = input.stored();
  if (!input.converts() || tensor.is_contiguous()) return tensor;
  const TensorBase distinct = internal::Unexpanded(tensor);
  if (distinct.numel() > tensor.numel() / kRepeatsToConvertAhead) return tensor;
  return distinct.to(input.dtype()).expand(tensor.sizes());
}

}  // namespace

void Conversion::Append(Dtype to, Dtype from) {
  if (to == from) return;
  const bool by_float =
      (IsHalf(to) || IsHalf(from)) && to != Dtype::kFloat32 && from != Dtype::kFloat32;
  if (by_float) {
    steps_.at(count_++) = THAW_FOR_CURRENT_ISA(FindStep)(Dtype::kFloat32, from, IsHalf(to));
  }
  steps_.at(count_++) =
      THAW_FOR_CURRENT_ISA(FindStep)(to, by_float ? Dtype::kFloat32 : from, false);
}

void Conversion::operator()(void* to, const void* from, int64_t count) const {
  Buffer between[2];
  for (int i = 0; i < count_; ++i) {
    void* const target = i + 1 == count_ ? to : between[i].bytes;
    steps_[i](target, from, count);
    from = target;
  }
}

void ForEachConvertedRun(std::span<const Promoted> operands, bool widens_halves, int64_t grain,
                         ErasedKernel kernel) {
  ConvertingKernel converting = {kernel, static_cast<int>(operands.size())};
  std::array<TensorBase, kMaxOperands> tensors;
  std::array<const TensorBase*, kMaxOperands> addresses{};
  for (int k = 0; k < converting.operands; ++k) {
    const Dtype dtype = operands[k].dtype();
    const Dtype computed = widens_halves && IsHalf(dtype) ? Dtype::kFloat32 : dtype;
    tensors[k] = k == 0 ? operands[k].stored() : ConvertedAheadIfSmall(operands[k]);
    addresses[k] = &tensors[k];
    converting.sizes[k] = tensors[k].element_size();
    converting.is_twin[k] = k > 1 && tensors[k].is_same(tensors[1]) && dtype == operands[1].dtype();
    Conversion& conversion = converting.conversions[k];
    conversion.Append(dtype, k == 0 ? computed : tensors[k].dtype());
    conversion.Append(k == 0 ? tensors[k].dtype() : computed, dtype);
  }
  const InputList inputs = std::span(addresses).subspan(1, operands.size() - 1);
  if (std::ranges::all_of(converting.conversions, &Conversion::is_idle)) {
    return ForEachRun(tensors[0], inputs, grain, kernel);
  }
  ForEachRun(tensors[0], inputs, grain, {ConvertingKernel::Call, &converting, kernel.takes_rows});
}

}  // namespace thaw::native::cpu
#endif
