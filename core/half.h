// The 16-bit and 8-bit floating-point types, as storage with correctly rounded conversions.

#ifndef THAW_CORE_HALF_H_
#define THAW_CORE_HALF_H_

#include <bit>
#include <cstdint>

namespace thaw {
namespace internal {

// With no infinity, the last binade holds numbers too, and only a magnitude of all ones is NaN.
template <typename Bits, int kFractionBits, bool kHasInfinity = true>
struct SmallFloat {
  SmallFloat() = default;

  // Rounds once, to nearest with ties to even. What overflows is infinite, or else NaN.
  constexpr explicit SmallFloat(double value) : bits(Round(std::bit_cast<uint64_t>(value))) {}

  static constexpr SmallFloat from_bits(Bits bits) { return std::bit_cast<SmallFloat>(bits); }

  // Exact.
  constexpr operator float() const {
    constexpr int kShift = 23 - kFractionBits;
    const uint32_t sign = static_cast<uint32_t>(bits & (kOnes + 1)) << (31 - kSignBit);
    const uint32_t magnitude = static_cast<uint32_t>(bits & kOnes) << kShift;
    if constexpr (kBias == 127) {
      return std::bit_cast<float>(sign | magnitude);
    } else {
      if ((bits & kOverflow) == kOverflow) {
        return std::bit_cast<float>(sign | 0x7f800000 | magnitude);
      }
      if ((bits & kExponent) != 0) {
        return std::bit_cast<float>(sign | (magnitude + ((127 - kBias) << 23)));
      }
      constexpr auto kLeast = std::bit_cast<float>((128 - kBias - kFractionBits) << 23);
      const float subnormal = static_cast<float>(bits & kOnes) * kLeast;
      return sign != 0 ? -subnormal : subnormal;
    }
  }

  Bits bits;

 private:
  static constexpr int kSignBit = 8 * sizeof(Bits) - 1;
  static constexpr int kBias = (1 << (kSignBit - 1 - kFractionBits)) - 1;
  static constexpr uint32_t kOnes = (1U << kSignBit) - 1;
  static constexpr uint32_t kExponent = kOnes >> kFractionBits << kFractionBits;
  static constexpr uint32_t kOverflow = kHasInfinity ? kExponent : kOnes;

  static constexpr Bits Round(uint64_t wide) {
    constexpr uint64_t kImplicit = uint64_t{1} << 52;
    const uint64_t sign = wide >> 63 << kSignBit;
    const uint64_t fraction = wide & (kImplicit - 1);
    const int wide_exponent = static_cast<int>(wide >> 52 & 0x7ff);
    if (wide_exponent == 0x7ff && fraction != 0) {
      return static_cast<Bits>(sign | kOverflow | 1 << (kFractionBits - 1));
    }
    const int exponent = wide_exponent - 1023 + kBias;
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return static_cast<Bits>(sign);

    const uint64_t significand = kImplicit | fraction;
    const uint64_t tie_breaker = (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1);
    // The implicit bit, and any carry out of the fraction, add to the exponent field.
    const uint64_t field = exponent < 1 ? 0 : static_cast<uint64_t>(exponent - 1) << kFractionBits;
    const uint64_t magnitude = field + ((significand + tie_breaker) >> dropped);
    return static_cast<Bits>(sign | (magnitude < kOverflow ? magnitude : kOverflow));
  }
};

}  // namespace internal

using Float16 = internal::SmallFloat<uint16_t, 10>;
using BFloat16 = internal::SmallFloat<uint16_t, 7>;

// The two formats of the Open Compute Project's 8-bit specification.
using Float8E4M3Fn = internal::SmallFloat<uint8_t, 3, /*kHasInfinity=*/false>;
using Float8E5M2 = internal::SmallFloat<uint8_t, 2>;

}  // namespace thaw

#endif  // THAW_CORE_HALF_H_
