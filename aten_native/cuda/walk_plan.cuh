// How one kernel finds and converts the elements of operands of any layout and dtype.
//
// The steps of the loops are numbered in the output's order. With P(d) the product of the sizes
// inside loop d, step i of an operand is at the byte
//
//   i stride(0) + sum over d of floor(i / P(d)) jump(d),
//
// where jump(d) = stride(d) - size(d - 1) stride(d - 1) is what the end of an inner loop adds. So
// an operand pays one multiplication for each place where it is not dense, and none if it is dense,
// however short the rows that another operand makes. All of that is in 32 bits.

#ifndef THAW_ATEN_NATIVE_CUDA_WALK_PLAN_CUH_
#define THAW_ATEN_NATIVE_CUDA_WALK_PLAN_CUH_

#include <cstdint>
#include <span>

#include "thaw/aten_native/iterator.h"
#include "thaw/core/promoted.h"

namespace thaw::native::cuda::walk {

// Successive steps that a thread moves with one instruction, where the layout allows it.
inline constexpr int kGroup = 4;

enum class Access : uint8_t {
  kPacked,     // Each group is adjacent and aligned.
  kRepeated,   // Each group is one element.
  kScattered,  // Each element has its own offset.
  kConstant,   // The one element is on the host, and comes with the launch.
};

// What an element's bits are, for lanes that cannot take them as they are.
enum class Form : uint8_t { kLane, kFloat16, kBFloat16, kFloat32, kFloat64, kSigned, kByte, kBool };

struct Operand {
  union {
    char* data;
    uint64_t constant;
  };
  uint32_t stride;
  uint8_t size;  // Of an element, in bytes.
  Access access;
  Form form;
  Form rounding;        // The half that its values are rounded to first; otherwise kLane.
  uint8_t first_level;  // Outside these, its jumps are 0.
  uint8_t end_level;
};

// One loop but the innermost. For i < 2^31, floor(i / P) is the high word of i times `multiplier`,
// shifted.
template <int kOperands>
struct Level {
  uint32_t multiplier;
  uint32_t shift;
  uint32_t jumps[kOperands];
};

// Every loop at least doubles the output's bytes, of which a launch has fewer than 2^31.
inline constexpr int kMostLevels = 30;

template <int kOperands>
struct Plan {
  uint32_t count;
  Operand operands[kOperands];
  Level<kOperands> levels[kMostLevels];
};

using Launcher = void (*)(const void* context, const Plan<kMaxOperands>& plan, int levels);

// Calls `launch` on plans that cover the iterator's steps. Bit k of `floating` is set if operand k
// has floating-point lanes. Other lanes take the bits of an element, or an integer's value.
void ForEachPlan(const TensorIterator& iterator, std::span<const Promoted> operands,
                 unsigned floating, Launcher launch, const void* context);

}  // namespace thaw::native::cuda::walk

#endif  // THAW_ATEN_NATIVE_CUDA_WALK_PLAN_CUH_
