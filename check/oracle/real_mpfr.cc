#include <cmath>
#include <limits>
#include <utility>

#include "thaw/check/oracle/real.h"
#include "thaw/check/oracle/special.h"

namespace thaw::check {
namespace {

// Reducing an angle takes as many digits of pi as the angle has before its point, and exp(1e8) has
// tens of millions. Every other function of MPFR takes about as long at any magnitude.
constexpr mpfr_exp_t kMostReduced = 1 << 14;

bool IsPeriodic(Primitive operation) {
  return operation >= Primitive::kSin && operation <= Primitive::kTan;
}

int LogAbsGamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

// Returns MPFR's ternary value: the sign of the rounded result less the true one.
int CallMpfr(Primitive operation, mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b) {
  using enum Primitive;
  switch (operation) {
#define THAW_X(enumerator, name, mpfr) \
  case enumerator:                     \
    return mpfr(result, a, MPFR_RNDN);
    THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
    THAW_X(kSinPi, sinpi, mpfr_sinpi)
    THAW_X(kCosPi, cospi, mpfr_cospi)
#undef THAW_X
#define THAW_X(enumerator, name, mpfr) \
  case enumerator:                     \
    return mpfr(result, a, b, MPFR_RNDN);
    THAW_FOR_EACH_BINARY_PRIMITIVE(THAW_X)
    THAW_X(kAdd, +, mpfr_add)
    THAW_X(kMultiply, *, mpfr_mul)
    THAW_X(kDivide, /, mpfr_div)
#undef THAW_X
    default:
      __builtin_unreachable();
  }
}

Interval<Big> Bracket(Big rounded, int ternary) {
  Interval<Big> interval = {rounded, std::move(rounded)};
  if (ternary > 0) mpfr_nextbelow(interval.low.get());
  if (ternary < 0) mpfr_nextabove(interval.high.get());
  return interval;
}

}  // namespace

Big::Big(Number value) {
  mpfr_init2(value_, std::numeric_limits<Number>::digits);
  const auto narrow = static_cast<double>(value);
  if (narrow == value) {
    mpfr_set_d(value_, narrow, MPFR_RNDN);  // Several times quicker.
  } else {
    mpfr_set_ld(value_, value, MPFR_RNDN);
  }
}

Big::Big(const Big& other) {
  mpfr_init2(value_, mpfr_get_prec(other.value_));
  mpfr_set(value_, other.value_, MPFR_RNDN);
}

Big& Big::operator=(Big other) noexcept {
  std::swap(*value_, *other.value_);
  std::swap(owner_, other.owner_);
  return *this;
}

Big::~Big() {
  if (owner_) mpfr_clear(value_);
}

Big Big::operator-() const {
  Big negated = *this;
  mpfr_neg(negated.value_, negated.value_, MPFR_RNDN);
  return negated;
}

Interval<Big> Enclose(Primitive operation, const Big& a, const Big& b) {
  if (IsPeriodic(operation) && mpfr_regular_p(a.get()) && mpfr_get_exp(a.get()) > kMostReduced) {
    return {-internal::kInfinity, internal::kInfinity};
  }
  if (IsSpecial(operation)) return EncloseSpecial(operation, a, b);
  Big result;
  const int ternary = CallMpfr(operation, result.get(), a.get(), b.get());
  return Bracket(std::move(result), ternary);
}

Interval<Big> EncloseLiteral(const std::string& text) {
  Big value;
  const int ternary = text == "pi" ? mpfr_const_pi(value.get(), MPFR_RNDN)
                                   : mpfr_strtofr(value.get(), text.c_str(), nullptr, 0, MPFR_RNDN);
  return Bracket(std::move(value), ternary);
}

// Rounding to odd, with bits to spare, keeps `x` off any tie that it is not on.
Number Narrow(const Big& x) {
  const Number down = mpfr_get_ld(x.get(), MPFR_RNDZ);
  const Number up = mpfr_get_ld(x.get(), MPFR_RNDA);
  if (down == up || !std::isfinite(up)) return up;
  return std::fmod(down / (up - down), 2) != 0 ? down : up;
}

Bounds ToBounds(const Interval<Big>& x) {
  return {mpfr_get_ld(x.low.get(), MPFR_RNDD), mpfr_get_ld(x.high.get(), MPFR_RNDU)};
}

}  // namespace thaw::check
