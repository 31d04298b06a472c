// The unary ops on bit patterns.

#include "thaw/aten_native/cuda/unary.cuh"
#include "thaw/aten_native/math/bits-inl.h"

namespace thaw::native::cuda {

void CopyElements(Promoted out, Promoted self) {
  VisitWord(self.element_size(), [&]<class Word>(Word) { Map<Word>(math::Identity(), out, self); });
}

void neg(Promoted out, Promoted self) {
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    if constexpr (sizeof(Word) > 1) {
      if (is_floating_point(self.dtype())) return Map<Word>(math::FlipSign(), out, self);
    }
    Map<Word>(math::Negate(), out, self);
  });
}

void abs(Promoted out, Promoted self) {
  if (self.dtype() == Dtype::kUInt8) return CopyElements(out, self);
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    if constexpr (sizeof(Word) > 1) {
      if (is_floating_point(self.dtype())) return MapUnary<Word>(math::ClearSign(), out, self);
    }
    MapUnary<Word>(math::Magnitude(), out, self);
  });
}

void bitwise_not(Promoted out, Promoted self) {
  if (self.dtype() == Dtype::kBool) return MapUnary<uint8_t>(math::LogicalNot(), out, self);
  VisitWord(self.element_size(),
            [&]<class Word>(Word) { MapUnary<Word>(math::Complement(), out, self); });
}

}  // namespace thaw::native::cuda
