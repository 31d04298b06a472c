// clamp.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include <optional>

#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/prototypes/selection.h"
#include "thaw/aten_native/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

struct Loop {
  template <class T, class... Arguments>
  static void Map(const Arguments&... arguments) {
    HWY_NAMESPACE::Map<T, Tuning{.units = 2}>(arguments...);
  }
};

using Ops = math::RoundingOps<Loop>;

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void clamp(Promoted out, Promoted self, const std::optional<Scalar>& min,
           const std::optional<Scalar>& max) {
  THAW_FOR_CURRENT_ISA(Ops::Limit)(out, self, min, max);
}

void clamp(Promoted out, Promoted self, Promoted min, Promoted max) {
  THAW_FOR_CURRENT_ISA(Ops::Limit)(out, self, min, max);
}

}  // namespace thaw::native::cpu
#endif
