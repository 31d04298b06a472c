#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "thaw/aten_native/cuda/walk_plan.cuh"
#include "thaw/aten_native/dtypes.h"

namespace thaw::native::cuda::walk {
namespace {

Form FormOf(Dtype dtype) {
  switch (dtype) {
    case Dtype::kFloat16:
      return Form::kFloat16;
    case Dtype::kBFloat16:
      return Form::kBFloat16;
    case Dtype::kFloat32:
      return Form::kFloat32;
    case Dtype::kFloat64:
      return Form::kFloat64;
    case Dtype::kUInt8:
      return Form::kByte;
    case Dtype::kBool:
      return Form::kBool;
    default:
      return Form::kSigned;
  }
}

// All but what depends on the layout.
Operand Describe(Promoted tensor, bool is_floating, bool is_input) {
  Operand operand{};
  Dtype stored = tensor.stored().dtype();
  if (!tensor.stored().is_cuda()) {
    stored = tensor.dtype();
    const TensorBase element = tensor.stored().as_strided({}, {}).to(stored);
    std::memcpy(&operand.constant, element.data_ptr(), element.element_size());
    operand.access = Access::kConstant;
  }
  const bool converts = stored != tensor.dtype();
  operand.size = static_cast<uint8_t>(element_size(stored));
  operand.form = converts || (is_floating && IsHalf(stored)) ? FormOf(stored) : Form::kLane;
  // Either half holds every byte.
  if (is_input && converts && IsHalf(tensor.dtype()) && operand.size > 1) {
    operand.rounding = FormOf(tensor.dtype());
  }
  return operand;
}

class Planner {
 public:
  Planner(const TensorIterator& iterator, std::span<const Promoted> operands, unsigned floating,
          Launcher launch, const void* context)
      : rank_(std::max(iterator.axes.rank(), 1)),
        operands_(iterator.operands),
        launch_(launch),
        context_(context) {
    for (int d = 0; d < rank_; ++d) axes_[d] = iterator.axes[d];
    for (int k = 0; k < operands_; ++k) {
      plan_.operands[k] = Describe(operands[k], (floating >> k & 1) != 0, k > 0);
    }
  }

  // Halves the furthest-reaching loop until every offset fits 32 bits.
  void Cover(Pointers data) {
    const int d = TooLongLoop();
    if (d < 0) return Launch(data);
    constexpr int64_t kKeepsAlignment = 64;
    const int64_t whole = axes_[d].size;
    const int64_t first = whole / 2 > kKeepsAlignment ? whole / 2 & -kKeepsAlignment : whole / 2;
    axes_[d].size = first;
    Cover(data);
    for (int k = 0; k < operands_; ++k) data[k] += first * axes_[d].strides[k];
    axes_[d].size = whole - first;
    Cover(data);
    axes_[d].size = whole;
  }

 private:
  // Negative if there is none.
  int TooLongLoop() const {
    for (int k = 0; k < operands_; ++k) {
      const auto reach = [&](int d) { return (axes_[d].size - 1) * std::abs(axes_[d].strides[k]); };
      int64_t total = 0;
      int longest = 0;
      for (int d = 0; d < rank_; ++d) {
        total += reach(d);
        if (reach(d) > reach(longest)) longest = d;
      }
      if (total >= INT32_MAX) return longest;
    }
    return -1;
  }

  void Launch(const Pointers& data) {
    int64_t steps[kMostLevels];  // Of the loops inside each level.
    int levels = 0;
    int64_t count = 1;
    const Axis* innermost = axes_;
    const Axis* inner = nullptr;
    for (const Axis& axis : std::span(axes_, rank_)) {
      if (axis.size == 1) continue;
      if (inner == nullptr) {
        innermost = &axis;
      } else {
        Level<kMaxOperands>& level = plan_.levels[levels];
        steps[levels++] = count;
        const auto divisor = static_cast<uint64_t>(count);
        level.shift = std::bit_width(divisor - 1) - 1;
        level.multiplier = ((uint64_t{1} << (32 + level.shift)) + divisor - 1) / divisor;
        for (int k = 0; k < operands_; ++k) {
          level.jumps[k] = axis.strides[k] - inner->size * inner->strides[k];
        }
      }
      inner = &axis;
      count *= axis.size;
    }
    plan_.count = count;
    for (int k = 0; k < operands_; ++k) {
      Place(k, data[k], innermost->strides[k], std::span(steps, levels));
    }
    launch_(context_, plan_, levels);
  }

  void Place(int k, std::byte* data, int64_t stride, std::span<const int64_t> steps) {
    Operand& operand = plan_.operands[k];
    if (operand.access == Access::kConstant) return;
    operand.data = reinterpret_cast<char*>(data);
    operand.stride = stride;
    operand.first_level = operand.end_level = 0;
    // Without a packed output, a thread's steps are a block apart.
    bool has_groups = k == 0 || plan_.operands[0].access == Access::kPacked;
    auto address_bits = reinterpret_cast<uintptr_t>(data);
    for (size_t level = 0; level < steps.size(); ++level) {
      const uint32_t jump = plan_.levels[level].jumps[k];
      if (jump == 0) continue;
      if (operand.end_level == 0) operand.first_level = level;
      operand.end_level = level + 1;
      has_groups &= steps[level] % kGroup == 0;
      address_bits |= jump;
    }
    const bool is_packed =
        stride == operand.size && address_bits % std::min(kGroup * operand.size, 16) == 0;
    operand.access = has_groups && is_packed              ? Access::kPacked
                     : has_groups && stride == 0 && k > 0 ? Access::kRepeated
                                                          : Access::kScattered;
  }

  int rank_;
  int operands_;
  Launcher launch_;
  const void* context_;
  Axis axes_[kMaxRank];
  Plan<kMaxOperands> plan_;
};

}  // namespace

void ForEachPlan(const TensorIterator& iterator, std::span<const Promoted> operands,
                 unsigned floating, Launcher launch, const void* context) {
  if (iterator.axes.count() == 0) return;
  Planner(iterator, operands, floating, launch, context).Cover(iterator.data);
}

}  // namespace thaw::native::cuda::walk
