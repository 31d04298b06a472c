#include "thaw/check/oracle/special.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "thaw/check/oracle/library.h"
#include "thaw/dispatch/special.h"

namespace thaw::check {
namespace {

using enum Primitive;

// The series below round at every term. They work with this many more bits than their result has,
// which leaves far less than its last bit in doubt.
constexpr int kGuardBits = 64;

Number OnHardware(Primitive operation, Number a, Number b) {
  if (operation == kJn) return internal::BesselJ(a, b);
  if (operation == kYn) return internal::BesselY(a, b);
  if (operation == kDigamma) return internal::Digamma(a);
  return operation == kErfInv ? internal::InverseErf(a)
                              : internal::BesselI(operation == kI1 ? 1 : 0, a);
}

// What the hardware's error is a few epsilons of.
Number ErrorScale(Primitive operation, Number a, Number b, Number value) {
  const Number size = std::fabs(value);
  if (operation == kErfInv) return size;
  if (operation == kI0 || operation == kI1) return 4 * size;  // The series has up to 60 terms.
  if (operation == kDigamma) return size + 2 * std::log(std::fabs(a) + 32);  // What cancels.
  // Beyond its order, a Bessel function oscillates within an envelope. Each order is a step of a
  // recurrence.
  const Number order = std::fabs(a);
  const Number x = std::fabs(b);
  const Number envelope =
      x > std::max(order, 0.5L) ? 1 / std::sqrt(std::max(1.0L, std::sqrt(x * x - a * a))) : 0;
  return (1 + order / 2) * std::max(size, envelope);
}

// NaN, or a limit at 0, at infinity or at a pole, which needs no arithmetic.
bool IsLimit(Primitive operation, Number x, Number value) {
  return std::isnan(value) || IsSingular(x) || (operation == kErfInv && std::isinf(value));
}

Interval<Big> UnknownSpecial() { return {-internal::kInfinity, internal::kInfinity}; }

// `x` has guard bits, and is wrong only in those.
Interval<Big> DropGuardBits(const Big& x) {
  Interval<Big> bounds;
  mpfr_set(bounds.low.get(), x.get(), MPFR_RNDD);
  mpfr_set(bounds.high.get(), x.get(), MPFR_RNDU);
  mpfr_nextbelow(bounds.low.get());
  mpfr_nextabove(bounds.high.get());
  return bounds;
}

// As internal::BesselI, for a finite x other than 0. The terms of the first series are positive and
// end by falling faster than by halves. The second is off by a small multiple of the first term
// that is left out (DLMF 10.40.11).
Big GuardedBesselI(int order, const Big& x) {
  const auto bits = static_cast<int>(mpfr_get_default_prec()) + kGuardBits;
  const Big::Precision precision(bits);
  const Big size = SignBit(x) ? -x : x;
  const bool asymptotic = Big(bits) < size;
  Big sum;
  Big term;
  Big factor;
  mpfr_set_ui(sum.get(), 1, MPFR_RNDN);
  mpfr_set_ui(term.get(), 1, MPFR_RNDN);
  mpfr_pow_si(factor.get(), size.get(), asymptotic ? -1 : 2, MPFR_RNDN);
  for (int64_t k = 1;
       mpfr_regular_p(term.get()) && mpfr_get_exp(term.get()) > mpfr_get_exp(sum.get()) - bits;
       ++k) {
    mpfr_mul(term.get(), term.get(), factor.get(), MPFR_RNDN);
    const int64_t odd = 2 * k - 1;
    if (asymptotic) mpfr_mul_si(term.get(), term.get(), odd * odd - int64_t{4} * order, MPFR_RNDN);
    mpfr_div_si(term.get(), term.get(), asymptotic ? 8 * k : 4 * k * (k + order), MPFR_RNDN);
    mpfr_add(sum.get(), sum.get(), term.get(), MPFR_RNDN);
  }
  if (asymptotic) {
    mpfr_const_pi(term.get(), MPFR_RNDN);
    mpfr_mul(term.get(), term.get(), size.get(), MPFR_RNDN);
    mpfr_mul_2ui(term.get(), term.get(), 1, MPFR_RNDN);
    mpfr_rec_sqrt(term.get(), term.get(), MPFR_RNDN);
    mpfr_exp(factor.get(), size.get(), MPFR_RNDN);
    mpfr_mul(factor.get(), factor.get(), term.get(), MPFR_RNDN);
  } else {
    mpfr_div_2ui(factor.get(), size.get(), 1, MPFR_RNDN);
    mpfr_pow_si(factor.get(), factor.get(), order, MPFR_RNDN);
  }
  mpfr_mul(sum.get(), sum.get(), factor.get(), MPFR_RNDN);
  return order == 1 && SignBit(x) ? -sum : sum;
}

// Newton's method from the hardware's value. Near 1, erf spends up to 64 bits on its leading ones.
Big GuardedInverseErf(const Big& x, Number start) {
  const auto bits = static_cast<int>(mpfr_get_default_prec()) + 2 * kGuardBits;
  const Big::Precision precision(bits);
  Big y;
  Big step;
  Big slope;
  Big root_pi;
  mpfr_set_ld(y.get(), start, MPFR_RNDN);
  mpfr_const_pi(root_pi.get(), MPFR_RNDN);
  mpfr_sqrt(root_pi.get(), root_pi.get(), MPFR_RNDN);
  for (int known = 32; known < bits; known *= 2) {
    mpfr_erf(step.get(), y.get(), MPFR_RNDN);
    mpfr_sub(step.get(), x.get(), step.get(), MPFR_RNDN);
    mpfr_sqr(slope.get(), y.get(), MPFR_RNDN);
    mpfr_exp(slope.get(), slope.get(), MPFR_RNDN);
    mpfr_mul(slope.get(), slope.get(), root_pi.get(), MPFR_RNDN);
    mpfr_div_2ui(slope.get(), slope.get(), 1, MPFR_RNDN);
    mpfr_fma(y.get(), step.get(), slope.get(), y.get(), MPFR_RNDN);
  }
  return y;
}

// Newton's method proves nothing, so the bounds are tried.
Interval<Big> EncloseInverseErf(const Big& x, Number start) {
  Interval<Big> y = DropGuardBits(GuardedInverseErf(x, start));
  const Big::Precision precision(static_cast<int>(mpfr_get_default_prec()) + 2 * kGuardBits);
  const bool holds = Enclose(kErf, y.low, y.low).high < x && x < Enclose(kErf, y.high, y.high).low;
  return holds ? y : UnknownSpecial();
}

}  // namespace

Interval<Number> EncloseSpecial(Primitive operation, Number a, Number b) {
  constexpr Number kSafe = 0x1p-16000L;  // Further out, underflow or overflow has a share in it.
  const bool has_order = operation == kJn || operation == kYn;
  if (has_order && std::isfinite(a) && std::fabs(a) > internal::kHighestBesselOrder) {
    return {-internal::kInfinity, internal::kInfinity};
  }
  const Number value = OnHardware(operation, a, b);
  if (IsLimit(operation, has_order ? b : a, value)) return {value, value};
  if (std::fabs(value) > 1 / kSafe) {
    return value > 0 ? Interval<Number>{1 / kSafe / 2, internal::kInfinity}
                     : Interval<Number>{-internal::kInfinity, -1 / kSafe / 2};
  }
  const Number margin = std::max(kSafe, ErrorScale(operation, a, b, value) * kLibraryError *
                                            std::numeric_limits<Number>::epsilon());
  return {value - margin, value + margin};
}

Interval<Big> EncloseSpecial(Primitive operation, const Big& a, const Big& b) {
  const Number near = Narrow(a);
  if (operation == kI0 || operation == kI1) {
    const int order = operation == kI1 ? 1 : 0;
    if (mpfr_regular_p(a.get())) return DropGuardBits(GuardedBesselI(order, a));
    return {internal::BesselI(order, near), internal::BesselI(order, near)};
  }
  if (operation == kErfInv) {
    const Number start = internal::InverseErf(near);
    if (!IsSingular(start)) return EncloseInverseErf(a, start);
    return IsNan(a) || std::isnan(start) || Big(near) == a ? Interval<Big>{start, start}
                                                           : UnknownSpecial();
  }
  Interval<Big> bounds;
  int ternary = 0;
  if (operation == kDigamma) {
    ternary = mpfr_digamma(bounds.low.get(), a.get(), MPFR_RNDD);
  } else if (mpfr_integer_p(a.get()) == 0) {
    return {internal::kNaN, internal::kNaN};
  } else if (std::fabs(near) > internal::kHighestBesselOrder) {
    return UnknownSpecial();
  } else {
    const auto order = static_cast<int64_t>(near);
    // MPFR sums a power series, at a cost of about x squared, unless both arguments are positive
    // and x is above half the square of the order.
    constexpr double kLongestSeries = 2048;
    const double size = std::fabs(mpfr_get_d(b.get(), MPFR_RNDN));
    if (size > kLongestSeries && size < near * near / 2 + 64) return UnknownSpecial();
    const bool is_mirrored = operation == kJn && mpfr_signbit(b.get()) != 0;
    const bool is_negated = order % 2 != 0 && is_mirrored != (order < 0);
    Big x = b;
    if (is_mirrored) mpfr_neg(x.get(), b.get(), MPFR_RNDN);
    ternary = (operation == kJn ? mpfr_jn : mpfr_yn)(bounds.low.get(), std::abs(order), x.get(),
                                                     is_negated ? MPFR_RNDU : MPFR_RNDD);
    if (is_negated) mpfr_neg(bounds.low.get(), bounds.low.get(), MPFR_RNDN);
  }
  bounds.high = bounds.low;
  if (ternary != 0) mpfr_nextabove(bounds.high.get());
  return bounds;
}

}  // namespace thaw::check
