// The comparisons, where and masked_fill.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include <array>
#include <cstdint>
#include <utility>

#include "hwy/highway.h"
#include "thaw/aten_native/cpu/conversion.h"
#include "thaw/aten_native/prototypes/comparisons.h"
#include "thaw/aten_native/prototypes/selection.h"
#include "thaw/aten_native/selection.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

// An elementwise loop whose operands differ in type. The compiler vectorises it.
struct Loop {
  template <class Function, class Out, class... In>
  static HWY_NOINLINE void MapPacked(Function function, int64_t count, Out* out,
                                     const In*... inputs) {
    // `out` is apart from each input, or is the same.
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) out[i] = function(inputs[i]...);
  }

  template <class Out, class... In, class Function, size_t... kInput>
  static void MapRun(const Function& function, const Run& run,
                     std::index_sequence<kInput...> /*inputs*/) {
    MapPacked(function, run.count, reinterpret_cast<Out*>(run.data[0]),
              reinterpret_cast<const In*>(run.data[kInput + 1])...);
  }

  template <class Out, class... In, class Function, class... Tensors>
  static void MapEach(const Function& function, Promoted out, const Tensors&... inputs) {
    constexpr int64_t kGrain = (128 << 10) / (sizeof(In) + ...);
    const bool converts = out.converts() || (inputs.converts() || ...);
    if (!converts && IsOneRun(kGrain, out.stored(), inputs.stored()...)) {
      return MapPacked(function, out.numel(), static_cast<Out*>(out.stored().data_ptr()),
                       static_cast<const In*>(inputs.stored().data_ptr())...);
    }
    const RunFunction kernel = [](const void* context, const Run& run) {
      MapRun<Out, In...>(*static_cast<const Function*>(context), run,
                         std::index_sequence_for<In...>());
    };
    ForEachConvertedRun(std::array{out, inputs...}, false, kGrain, {kernel, &function});
  }
};

using Ops = SelectionOps<Loop>;

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void eq(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kEq, out, self, other);
}

void ne(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kNe, out, self, other);
}

void lt(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kLt, out, self, other);
}

void le(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kLe, out, self, other);
}

void gt(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kGt, out, self, other);
}

void ge(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::Compare)(kGe, out, self, other);
}

void where(Promoted out, Promoted condition, Promoted self, Promoted other) {
  THAW_FOR_CURRENT_ISA(Ops::Choose)(out, condition, self, other);
}

void masked_fill(Promoted out, Promoted self, Promoted mask, TensorOrScalar value) {
  THAW_FOR_CURRENT_ISA(Ops::Choose)(out, mask, value, self);
}

}  // namespace thaw::native::cpu
#endif
