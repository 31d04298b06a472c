// Loads and stores of Highway vectors that widen float16 and bfloat16 to float, and round them
// back.

#if defined(THAW_ATEN_NATIVE_CPU_VECTORS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_VECTORS_INL_H_
#undef THAW_ATEN_NATIVE_CPU_VECTORS_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_VECTORS_INL_H_
#endif

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "hwy/highway.h"
#include "thaw/aten_native/dtypes.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Elements of type T in memory, and vectors of Computed<T> that D describes.
template <class T, class D = hn::ScalableTag<Computed<T>>>
struct Vectors {
  using Vector = hn::Vec<D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());

  static HWY_INLINE Vector Load(const T* from) {
    return Widen(hn::LoadU(Stored(), reinterpret_cast<const Word*>(from)));
  }

  // Reads at most `count` elements. The other lanes are 0.
  static HWY_INLINE Vector LoadFirst(const T* from, int64_t count) {
    if (count >= kLanes) return Load(from);
    return Widen(hn::LoadN(Stored(), reinterpret_cast<const Word*>(from), count));
  }

  // One element, in every lane.
  static HWY_INLINE Vector Repeat(const T* from) {
    Word element;
    std::memcpy(&element, from, sizeof element);
    return Widen(hn::Set(Stored(), element));
  }

  static HWY_INLINE void Store(Vector v, T* to) {
    hn::StoreU(Narrow(v), Stored(), reinterpret_cast<Word*>(to));
  }

  static HWY_INLINE void StoreFirst(Vector v, T* to, int64_t count) {
    if (count >= kLanes) return Store(v, to);
    hn::StoreN(Narrow(v), Stored(), reinterpret_cast<Word*>(to), count);
  }

  // A store that passes the caches by. `to` is aligned to the bytes stored.
  static HWY_INLINE void Stream(Vector v, T* to) {
    if constexpr (kLanes * sizeof(T) >= 16) {
      hn::Stream(Narrow(v), Stored(), reinterpret_cast<Word*>(to));
    } else {
      Store(v, to);
    }
  }

 private:
  using Word = std::conditional_t<kIsHalf<T>, uint16_t, T>;
  using Stored = hn::Rebind<Word, D>;
  using Half =
      hn::Rebind<std::conditional_t<std::is_same_v<T, Float16>, hwy::float16_t, hwy::bfloat16_t>,
                 D>;

  // Without the F16C instructions, Highway widens float16's infinities and NaNs to finite numbers,
  // and narrows a NaN to an infinity.
  static constexpr bool kMendSpecials =
      std::is_same_v<T, Float16> && !(HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2);
  using Bits = hn::RebindToSigned<D>;

  static HWY_INLINE Vector Widen(hn::Vec<Stored> stored) {
    if constexpr (kMendSpecials) {
      const auto magnitude = hn::And(hn::PromoteTo(Bits(), stored), hn::Set(Bits(), 0x7fff));
      const auto exponent = hn::IfThenElseZero(hn::Gt(magnitude, hn::Set(Bits(), 0x7bff)),
                                               hn::Set(Bits(), 0x7f800000));
      return hn::Or(hn::PromoteTo(D(), hn::BitCast(Half(), stored)), hn::BitCast(D(), exponent));
    } else if constexpr (kIsHalf<T>) {
      return hn::PromoteTo(D(), hn::BitCast(Half(), stored));
    } else {
      return stored;
    }
  }

  static HWY_INLINE hn::Vec<Stored> Narrow(Vector v) {
    if constexpr (kMendSpecials) {
      const auto nan =
          hn::IfThenElseZero(hn::RebindMask(Bits(), hn::IsNaN(v)), hn::Set(Bits(), 0x7e00));
      return hn::Or(hn::BitCast(Stored(), hn::DemoteTo(Half(), v)), hn::DemoteTo(Stored(), nan));
    } else if constexpr (kIsHalf<T>) {
      return hn::BitCast(Stored(), hn::DemoteTo(Half(), v));
    } else {
      return v;
    }
  }
};

// The first `count` elements at `from`, or a vector of them, in lanes that may be wider still.
template <class D, class T>
HWY_INLINE hn::Vec<D> LoadPromoted(D d, const T* from, int64_t count = hn::MaxLanes(D())) {
  const auto loaded = Vectors<T, hn::Rebind<Computed<T>, D>>::LoadFirst(from, count);
  if constexpr (std::is_same_v<Computed<T>, hn::TFromD<D>>) {
    return loaded;
  } else {
    return hn::PromoteTo(d, loaded);
  }
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HWY_TARGET_TOGGLE
