#include "thaw/aten_native/cpu/copy.h"

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/core/overlap.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

struct Same {
  static constexpr bool kOnlyCopies = true;

  template <class V>
  HWY_INLINE V operator()(V x) const {
    return x;
  }
};

void CopyWords(const TensorBase& to, const TensorBase& from) {
  // The conversion comes last, so that it is the one to write the memory.
  VisitWord(from.element_size(),
            [&]<class Word>(Word) { Map<Word>(Same(), Promoted(to, from.dtype()), from); });
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void Copy(const TensorBase& to, const TensorBase& from) {
  if (to.dtype() == from.dtype() && internal::SameElements(to, from)) return;
  THAW_FOR_CURRENT_ISA(CopyWords)(to, from);
}

}  // namespace thaw::native::cpu
#endif
