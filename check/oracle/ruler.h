#ifndef THAW_CHECK_ORACLE_RULER_H_
#define THAW_CHECK_ORACLE_RULER_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "thaw/check/oracle/ball.h"
#include "thaw/core/dtype_info.h"

namespace thaw::check {

// Measures results of one dtype against balls, so that what it passes is surely right. It has no
// branches, and serves vectors and a GPU too.
template <typename T>
class Ruler {
 public:
  using B = Ball<T>;
  static constexpr T kDown = 1 - 8 * B::kEpsilon;  // Covers the rounding of a few operations.

  explicit Ruler(const internal::DtypeInfo& format)
      : is_integral_(format.is_integral()),
        max_(format.max),
        limit_(format.limit()),
        min_normal_(format.min_normal),
        epsilon_(format.epsilon) {}

  constexpr T max() const { return max_; }

  static constexpr T Least(B x) { return Greater(std::fabs(x.mid) - x.radius, 0); }
  static constexpr T Most(B x) { return std::fabs(x.mid) + x.radius; }
  static constexpr T Distance(T got, B truth) { return std::fabs(got - truth.mid) + truth.radius; }

  // DtypeInfo::Ulp, in T, which is several times quicker for double.
  constexpr T Ulp(T size) const { return is_integral_ ? 1 : FloatUlp(size); }

  constexpr T FloatUlp(T size) const {
    constexpr uint64_t kExponentField = uint64_t{0x7ff} << 52;
    const T raised = Greater(size, min_normal_);
    const T clamped = max_ < raised ? max_ : raised;
    const T binade = __builtin_bit_cast(
        double, __builtin_bit_cast(uint64_t, static_cast<double>(clamped)) & kExponentField);
    if constexpr (sizeof(T) > sizeof(double)) {
      if (binade > clamped) return binade / 2 * epsilon_;
    }
    return binade * epsilon_;
  }

  // Whether the truth has a size that a result can be near. An exact zero has a sign to get right.
  constexpr bool IsInRange(B truth) const { return (Most(truth) <= max_) & (Most(truth) > 0); }

  static constexpr bool AreNan(T got, B truth) {
    // NOLINTNEXTLINE(misc-redundant-expression): std::isnan is not constexpr.
    return (got != got) & (truth.mid != truth.mid) & truth.exact();
  }

  // Whether it is the truth itself, or the infinity that the truth surely overflows to.
  constexpr bool IsPlainlyRight(T got, B truth) const {
    const bool overflows = (got * truth.mid > 0) & (Least(truth) * kDown >= limit_);
    const bool is_same =
        truth.exact() & (got == truth.mid) &
        (is_integral_ | (std::copysign(T{1}, got) == std::copysign(T{1}, truth.mid)));
    const bool is_infinite = std::fabs(got) > B::Limits::max();
    return AreNan(got, truth) | (is_infinite & overflows) | (!is_infinite & is_same);
  }

 private:
  static constexpr T Greater(T a, T b) { return a < b ? b : a; }

  bool is_integral_;
  T max_;
  T limit_;
  T min_normal_;
  T epsilon_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_RULER_H_
