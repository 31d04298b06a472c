// The unary ops on bit patterns.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/math/bits-inl.h"
#include "thaw/aten_native/prototypes/unary.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

template <class ForIntegers, class ForFloats>
void MapSigned(Promoted out, Promoted self) {
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    if constexpr (sizeof(Word) > 1) {
      if (is_floating_point(self.dtype())) return Map<Word>(ForFloats(), out, self);
    }
    Map<Word>(ForIntegers(), out, self);
  });
}

void Neg(Promoted out, Promoted self) { MapSigned<math::Negate, math::FlipSign>(out, self); }

void Abs(Promoted out, Promoted self) {
  if (self.dtype() == Dtype::kUInt8) return Map<uint8_t>(math::Identity(), out, self);
  MapSigned<math::Magnitude, math::ClearSign>(out, self);
}

void BitwiseNot(Promoted out, Promoted self) {
  if (self.dtype() == Dtype::kBool) return Map<uint8_t>(math::LogicalNot(), out, self);
  VisitWord(self.element_size(),
            [&]<class Word>(Word) { Map<Word>(math::Complement(), out, self); });
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void neg(Promoted out, Promoted self) { THAW_FOR_CURRENT_ISA(Neg)(out, self); }

void abs(Promoted out, Promoted self) { THAW_FOR_CURRENT_ISA(Abs)(out, self); }

void bitwise_not(Promoted out, Promoted self) { THAW_FOR_CURRENT_ISA(BitwiseNot)(out, self); }

}  // namespace thaw::native::cpu
#endif
