// What the kernels share: narrow floats, and the ways to add up terms.

#ifndef THAW_BENCHMARKS_TOLERANCE_ARITHMETIC_H_
#define THAW_BENCHMARKS_TOLERANCE_ARITHMETIC_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tolerance {

using Floats = std::vector<float>;

// A name, as a number that an inner loop can afford to compare.
class Way {
 public:
  constexpr explicit Way(std::string_view name) {
    for (const char letter : name) hash_ = hash_ * 1000003 + letter;
  }
  friend bool operator==(Way, Way) = default;

 private:
  uint64_t hash_ = 0;
};

consteval Way operator""_way(const char* name, size_t size) { return Way({name, size}); }

inline float ToTf32(float x) {
  return std::isfinite(x) ? std::bit_cast<float>(std::bit_cast<uint32_t>(x) & ~0x1fffU) : x;
}

inline float ToBFloat16(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  return std::isnan(x) ? NAN : std::bit_cast<float>((bits + 0x7fff + (bits >> 16 & 1)) & ~0xffffU);
}

inline float ToHalf(float x) { return static_cast<_Float16>(x); }

inline Floats Load(std::string_view dtype, const void* from, int64_t count) {
  if (dtype == "float32")
    return {static_cast<const float*>(from), static_cast<const float*>(from) + count};
  if (dtype == "float16")
    return {static_cast<const _Float16*>(from), static_cast<const _Float16*>(from) + count};
  Floats values(count);
  for (int64_t i = 0; i < count; ++i) {
    values[i] = std::bit_cast<float>(uint32_t{static_cast<const uint16_t*>(from)[i]} << 16);
  }
  return values;
}

inline void Store(std::string_view dtype, const Floats& values, void* to) {
  if (dtype == "float32") {
    std::ranges::copy(values, static_cast<float*>(to));
  } else if (dtype == "float16") {
    std::ranges::transform(values, static_cast<_Float16*>(to),
                           [](float x) { return static_cast<_Float16>(x); });
  } else {
    std::ranges::transform(values, static_cast<uint16_t*>(to),
                           [](float x) { return std::bit_cast<uint32_t>(ToBFloat16(x)) >> 16; });
  }
}

// As some tensor cores do.
inline float AddTowardsZero(float sum, float term) {
  const double exact = double{sum} + term;
  const auto nearest = static_cast<float>(exact);
  return std::isfinite(nearest) && std::fabs(nearest) > std::fabs(exact)
             ? std::nextafter(nearest, 0.0F)
             : nearest;
}

inline float SumPairwise(const float* terms, int64_t n) {
  return n > 1    ? SumPairwise(terms, n / 2) + SumPairwise(terms + n / 2, n - n / 2)
         : n == 1 ? terms[0]
                  : 0;
}

// Any way that is not about sums gets the plain one.
inline float Sum(Way way, const Floats& terms) {
  constexpr int kLanes = 8;
  constexpr int kTile = 64;
  const int64_t n = std::ssize(terms);
  float sum = 0;
  if (way == "pairwise"_way) return SumPairwise(terms.data(), n);
  if (way == "reversed"_way) {
    for (int64_t i = n; i-- > 0;) sum += terms[i];
  } else if (way == "double"_way) {
    double wide = 0;
    for (const float term : terms) wide += term;
    sum = static_cast<float>(wide);
  } else if (way == "lanes"_way || way == "split"_way) {
    std::array<float, kLanes> parts = {};
    for (int64_t i = 0; i < n; ++i)
      parts[way == "lanes"_way ? i % kLanes : i * kLanes / n] += terms[i];
    sum = SumPairwise(parts.data(), kLanes);
  } else if (way == "truncating"_way) {
    for (const float term : terms) sum = AddTowardsZero(sum, term);
  } else if (way == "bfloat16_sums"_way) {
    for (const float term : terms) sum = ToBFloat16(sum + term);
  } else if (way == "float16_sums"_way) {
    for (const float term : terms) sum = ToHalf(sum + term);
  } else {
    const int64_t end = way == "lost_last"_way                 ? n - (n > 1)
                        : way == "lost_if_long"_way            ? n - (n > 1000)
                        : way == "lost_tail"_way && n > kLanes ? n - n % kLanes
                                                               : n;
    for (int64_t i = way == "lost_first"_way && n > 1; i < end; ++i) sum += terms[i];
    if (way == "seam_twice"_way && n > kTile) sum += terms[kTile];
  }
  return sum;
}

// A factor of a product.
inline float Operand(Way way, float x) {
  return way == "tf32"_way ? ToTf32(x) : way == "bfloat16_operands"_way ? ToBFloat16(x) : x;
}

inline float Exp(Way way, float x) {
  if (way == "exp2"_way) return std::exp2(x * 1.442695041F);
  if (way == "short_log2e"_way) return std::exp2(x * 1.4427F);
  if (way != "cubic_exp"_way || !(x > -80)) return std::exp(x);
  const float whole = std::floor(x * 1.442695041F);
  const float rest = x * 1.442695041F - whole;
  return std::ldexp(1 + rest * (0.6951F + rest * (0.2276F + rest * 0.0773F)),
                    static_cast<int>(whole));
}

}  // namespace tolerance

#endif  // THAW_BENCHMARKS_TOLERANCE_ARITHMETIC_H_
