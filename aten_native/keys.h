// Elements as unsigned integers that have their order. An op that only compares elements is then
// compiled once for each width, and not once for each dtype.

#ifndef THAW_ATEN_NATIVE_KEYS_H_
#define THAW_ATEN_NATIVE_KEYS_H_

#include <cmath>
#include <cstdint>
#include <cstring>

#include "thaw/core/dtype.h"
#include "thaw/core/dtype_info.h"
#include "thaw/core/scalar.h"

namespace thaw::native {

// The bits of `number` as an element of `dtype`. Throws if an integer dtype cannot hold it.
inline uint64_t BitsOf(const Scalar& number, Dtype dtype) {
  uint64_t bits = 0;
  internal::VisitRealDtype(dtype, [&]<class T>(std::type_identity<T>) {
    const bool is_whole = std::is_integral_v<T> && !number.is_integral() &&
                          std::fabs(number.to<double>()) < 0x1p63 &&
                          std::trunc(number.to<double>()) == number;
    const T element =
        (is_whole ? Scalar(static_cast<int64_t>(number.to<double>())) : number).template to<T>();
    std::memcpy(&bits, &element, sizeof element);
  });
  return bits;
}

// A factor for elements of `dtype`. For integers it is an integer, which that dtype must hold.
inline Scalar FactorFor(Dtype dtype, const Scalar& number) {
  return is_floating_point(dtype) || dtype == Dtype::kBool
             ? number
             : Scalar(static_cast<int64_t>(BitsOf(number, dtype)));
}

// The bits of an element that are 0 if and only if it is.
inline uint64_t MagnitudeBits(Dtype dtype) {
  return ~uint64_t{0} >> (64 - 8 * element_size(dtype) + (is_floating_point(dtype) ? 1 : 0));
}

// Maps an element's bits to its key, which is no wider. The two zeros have one key, and so have all
// NaNs. Word may be wider than the elements.
template <class Word>
class Keys {
 public:
  // Greater elements have greater keys, or with `reversed` lesser ones. NaN is the greatest.
  static Keys ForSorting(Dtype dtype, bool reversed) {
    return {dtype, reversed, /*nan_first=*/reversed};
  }

  // The least key is that of a NaN, or else of the greatest element or the least.
  static Keys ForExtreme(Dtype dtype, bool greatest) {
    return {dtype, greatest, /*nan_first=*/true};
  }

  // It has no branch, so that a loop of it is vectorised.
  constexpr Word operator()(Word bits) const {
    const Word magnitude = bits & magnitude_;
    const Word negation = (bits & sign_) != 0 ? static_cast<Word>(-1) : 0;
    const auto key = static_cast<Word>((((magnitude ^ negation) - negation) + sign_) ^ flip_);
    return magnitude > infinity_ ? nan_ : key;
  }

  constexpr bool IsNan(Word bits) const { return static_cast<Word>(bits & magnitude_) > infinity_; }

  // Whether just one pattern has this key, and if so, which.
  constexpr bool IsOfOnePattern(Word key) const {
    return sign_ == 0 || (key != nan_ && static_cast<Word>(key ^ flip_) != sign_);
  }
  constexpr Word PatternOf(Word key) const {
    const auto plain = static_cast<Word>(key ^ flip_);
    return static_cast<Word>(plain >= sign_ ? plain - sign_ : (sign_ - plain) | sign_);
  }

 private:
  Keys(Dtype dtype, bool reversed, bool nan_first) {
    const auto all = static_cast<Word>(~uint64_t{0} >> (64 - 8 * element_size(dtype)));
    const auto top = static_cast<Word>(all / 2 + 1);
    const bool is_floating = is_floating_point(dtype);
    const bool is_signed = !is_floating && internal::DtypeInfo::Of(dtype).lowest < 0;
    magnitude_ = static_cast<Word>(MagnitudeBits(dtype));
    sign_ = is_floating ? top : 0;
    infinity_ = is_floating ? static_cast<Word>(BitsOf(__builtin_inf(), dtype)) : all;
    flip_ = static_cast<Word>((reversed ? all : 0) ^ (is_signed ? top : 0));
    nan_ = nan_first ? 0 : all;
  }

  Word magnitude_;
  Word sign_;  // 0 for integers, whose sign is seen to by the flip.
  Word infinity_;
  Word flip_;
  Word nan_;
};

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_KEYS_H_
