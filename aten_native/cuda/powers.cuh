// Powers of floats on the GPU, from a logarithm that looks up most of its digits. Each formula here
// takes the ordinary arguments, and leaves the others to a longer one.

#ifndef THAW_ATEN_NATIVE_CUDA_POWERS_CUH_
#define THAW_ATEN_NATIVE_CUDA_POWERS_CUH_

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

#include "thaw/aten_native/math/box_cox-inl.h"

namespace thaw::native::cuda {
namespace powers {

// Significands from just under 3/4 to just under 3/2 fall in 64 intervals, one of them around 1.
inline constexpr int kIndexShift = 17;
inline constexpr uint32_t kFirstCentre = std::bit_cast<uint32_t>(0.75F);
inline constexpr uint32_t kLeast = kFirstCentre - (1 << (kIndexShift - 1));

// For an interval, c is near the reciprocal of its centre, and has so few bits that r = m c - 1 is
// exact. -log2 c is high + low. `high` is a multiple of 2^-16, so that adding an exponent is exact
// too, and its last byte is free to hold 128 c.
struct alignas(8) Entry {
  uint32_t high_and_c;
  float low;
};

constexpr Entry EntryAt(int index) {
  const double centre = std::bit_cast<float>(kFirstCentre + (index << kIndexShift));
  // Beside 1, c must stay 1, or the two parts of the logarithm would cancel.
  const int numerator = centre < 1 ? 2 * static_cast<int>(64 / centre + 0.4)
                                   : (static_cast<int>(256 / centre) + 1) / 2;
  const double z = (128.0 - numerator) / (128.0 + numerator);
  double series = 0;  // Of atanh(z) / z.
  for (int k = 25; k > 0; k -= 2) series = series * z * z + 1.0 / k;
  const double log = 2 * z * series / std::numbers::ln2;
  const auto high = static_cast<float>(static_cast<int>(log * 0x1p16) * 0x1p-16);
  return {std::bit_cast<uint32_t>(high) | numerator, static_cast<float>(log - high)};
}

struct Table {
  constexpr Table() {
    for (int i = 0; i < 64; ++i) entries[i] = EntryAt(i);
  }
  Entry entries[64];
};

static __device__ const Table kTable;

using V = math::Lanes<float>;

// log2 x for a positive normal x, to a relative 2^-29.5. The low word is up to 2^-7 of the high
// one.
__device__ __forceinline__ math::TwoWords<float> Log2(float x) {
  constexpr double kPerNeper = 1 / std::numbers::ln2;
  constexpr auto kLead = static_cast<float>(kPerNeper);
  const uint32_t bits = __float_as_uint(x) - kLeast;
  const int exponent = static_cast<int32_t>(bits) >> 23;
  const float m = __uint_as_float(__float_as_uint(x) - (bits & 0xff800000));
  const uint2 entry =
      __ldg(reinterpret_cast<const uint2*>(kTable.entries) + (bits >> kIndexShift & 63));
  const float c = __uint_as_float(__byte_perm(entry.x, __float_as_uint(0x1p16F), 0x7650)) - 0x1p16F;
  const float whole = static_cast<float>(exponent) + __uint_as_float(entry.x & ~0xffU);

  const float r = fmaf(m, c, -1);  // Within 2^-6.
  const float high = fmaf(r, kLead, whole);
  float series = static_cast<float>(kPerNeper / 5);
  series = fmaf(series, r, static_cast<float>(-kPerNeper / 4));
  series = fmaf(series, r, static_cast<float>(kPerNeper / 3));
  series = fmaf(series, r, static_cast<float>(-kPerNeper / 2));
  series = fmaf(series, r, static_cast<float>(kPerNeper - kLead));
  return {high, fmaf(series, r, fmaf(r, kLead, whole - high) + __uint_as_float(entry.y))};
}

// x^y as scale (1 + fraction), for a positive normal x and a `log` of magnitude below 126.
struct Power {
  __device__ __forceinline__ Power(float x, float y) {
    using C = math::Coefficients<float>;
    constexpr float kRounder = 0x1.8p23F + math::Format<float>::kBias;
    const auto [high, low] = Log2(x);
    const float t = __fmul_rn(y, high);
    const float t_low = fmaf(y, low, fmaf(y, high, -t));
    log = t + t_low;
    const float rounded = log + kRounder;
    const V r = (t - (rounded - kRounder)) + t_low;
    fraction = Fma(r, C::kExp2Lead, r * math::Horner<C::Exp2Tail>(r)).units[0];
    scale = __uint_as_float(__float_as_uint(rounded) << 23);
  }

  float log;
  float scale;
  float fraction;
};

}  // namespace powers

// The formula of box_cox-inl.h. Up to a power of 2^16, the table's error adds under 0.25 to the
// units that are counted there.
struct FloatBoxCox {
  template <class V>
  __device__ __forceinline__ auto Prepare(V lambda1, V lambda2) const {
    const V lambda = math::NotNegligible(lambda1);
    const auto [reciprocal, reciprocal_low] = math::ReciprocalInTwoWords(lambda);
    return math::Fields<V, 5>{{lambda, lambda2, reciprocal, reciprocal_low, lambda1}};
  }

  template <int kUnits>
  __device__ __forceinline__ auto operator()(
      math::Lanes<float, kUnits> x,
      const math::Fields<math::Lanes<float, kUnits>, 5>& column) const {
    const auto& [lambda, lambda2, reciprocal, reciprocal_low, lambda1] = column.values;
    math::Lanes<float, kUnits> result;
    bool is_ordinary[kUnits];
    bool are_ordinary = true;
    for (int i = 0; i < kUnits; ++i) {
      const float sum = x.units[i] + lambda2.units[i];
      const powers::Power power(fmaxf(sum, 1e-6F), lambda.units[i]);
      const float numerator = fmaf(power.scale, power.fraction, power.scale - 1);
      result.units[i] =
          fmaf(numerator, reciprocal.units[i], fmaf(numerator, reciprocal_low.units[i], 0));
      is_ordinary[i] = (sum < math::Format<float>::kInfinity) & (fabsf(power.log) < 16);
      are_ordinary &= is_ordinary[i];
    }
    if (are_ordinary) [[likely]] {
      return result;
    }
    for (int i = 0; i < kUnits; ++i) {
      if (!is_ordinary[i]) result.units[i] = OfAny(x.units[i], lambda1.units[i], lambda2.units[i]);
    }
    return result;
  }

  static __device__ __noinline__ float OfAny(float x, float lambda1, float lambda2) {
    return math::BoxCox(powers::V(x), math::PrepareBoxCox<powers::V>(lambda1, lambda2)).units[0];
  }
};

// x to a power that is a number. Where the result is within 2^40 of 1, it is within 1.5 ULP, and
// exact if both x and the result are powers of two. Elsewhere it is CUDA's.
class FloatPower {
 public:
  explicit FloatPower(float exponent)
      : exponent_(exponent),
        takes_negatives_(std::trunc(exponent) == exponent),
        sign_(std::fabs(std::fmod(exponent, 2)) == 1 ? 1U << 31 : 0) {}

  template <int kUnits>
  __device__ __forceinline__ auto operator()(math::Lanes<float, kUnits> x) const {
    using F = math::Format<float>;
    math::Lanes<float, kUnits> result;
    bool is_ordinary[kUnits];
    bool are_ordinary = true;
    for (int i = 0; i < kUnits; ++i) {
      const uint32_t bits = __float_as_uint(x.units[i]);
      const float base = takes_negatives_ ? fabsf(x.units[i]) : x.units[i];
      const powers::Power power(base, exponent_);
      // Zeros are common, after a ReLU.
      const bool vanishes = (base == 0) & (exponent_ > 0);
      const float size = vanishes ? 0 : fmaf(power.scale, power.fraction, power.scale);
      result.units[i] = __uint_as_float(__float_as_uint(size) | (bits & sign_));
      is_ordinary[i] =
          vanishes | ((base >= F::kMinNormal) & (base < F::kInfinity) & (fabsf(power.log) < 40));
      are_ordinary &= is_ordinary[i];
    }
    if (are_ordinary) [[likely]] {
      return result;
    }
    for (int i = 0; i < kUnits; ++i) {
      if (!is_ordinary[i]) result.units[i] = OfAny(x.units[i], exponent_);
    }
    return result;
  }

 private:
  static __device__ __noinline__ float OfAny(float x, float y) { return powf(x, y); }

  float exponent_;
  bool takes_negatives_;
  uint32_t sign_;  // The sign bit, if the exponent is odd.
};

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_POWERS_CUH_
