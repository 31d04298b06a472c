// THAW_UNARY_OP(name, loop, expression) defines cpu::name for every instruction set. The expression
// is of `x`, which is math::Lanes of float or double, and the loop is one of those below. Write it
// in thaw::native::cpu, after HWY_BEFORE_NAMESPACE.

#if defined(THAW_ATEN_NATIVE_CPU_UNARY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_UNARY_INL_H_
#undef THAW_ATEN_NATIVE_CPU_UNARY_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_UNARY_INL_H_
#endif

#include <cstdint>

#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/prototypes/unary.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

// For a formula of a few instructions. Halves are converted in registers.
template <int64_t kGrainBytes = Tuning().grain_bytes, class Formula>
void MapShort(Formula formula, Promoted out, Promoted self) {
  VisitFloating(self.dtype(), [&]<class T>(T) {
    Map<T, Tuning{.grain_bytes = kGrainBytes}>(formula, out, self);
  });
}

// For a formula that takes longer than the memory.
template <class Formula>
void MapLong(Formula formula, Promoted out, Promoted self) {
  MapFloating<Tuning{.units = 4, .grain_bytes = 32 << 10}>(formula, out, self);
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// The first from AVX2 up, where there is an FMA, and else the second.
#undef THAW_FROM_AVX2
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
#define THAW_FROM_AVX2(own, otherwise) own
#else
#define THAW_FROM_AVX2(own, otherwise) otherwise
#endif

// The last instruction set to be compiled also defines the function that chooses among them.
#undef THAW_UNARY_ENTRY
#if HWY_ONCE
#define THAW_UNARY_ENTRY(name) \
  void name(Promoted out, Promoted self) { THAW_FOR_CURRENT_ISA(name)(out, self); }
#else
#define THAW_UNARY_ENTRY(name)
#endif

#undef THAW_UNARY_OP
#define THAW_UNARY_OP(name, loop, ...)                                          \
  namespace HWY_NAMESPACE {                                                     \
  namespace {                                                                   \
  struct name##_formula {                                                       \
    template <class V>                                                          \
    HWY_INLINE V operator()(V x) const {                                        \
      return __VA_ARGS__;                                                       \
    }                                                                           \
  };                                                                            \
  void name(Promoted out, Promoted self) { loop(name##_formula(), out, self); } \
  }                                                                             \
  }                                                                             \
  THAW_UNARY_ENTRY(name)

#endif  // HWY_TARGET_TOGGLE
