#include "thaw/dispatch/special.h"

#include <limits>

#include "thaw/core/dtype_info.h"

namespace thaw::internal {
namespace {

constexpr Number kPi = std::numbers::pi_v<Number>;
constexpr Number kLastDigit = std::numeric_limits<Number>::epsilon();

bool IsBesselOrder(Number order) {
  return order == std::rint(order) && std::fabs(order) <= kHighestBesselOrder;
}

}  // namespace

Number BesselJ(Number order, Number x) {
  return IsBesselOrder(order) ? jnl(static_cast<int>(order), x) : kNaN;
}

Number BesselY(Number order, Number x) {
  return IsBesselOrder(order) ? ynl(static_cast<int>(order), x) : kNaN;
}

// DLMF 10.25.2, and 10.40.1 for a large argument.
Number BesselI(int order, Number x) {
  // The asymptotic series is good to about exp(-2x), which is then below the last digit.
  constexpr Number kAsymptotic = std::numeric_limits<Number>::digits / 2.0;
  const Number size = std::fabs(x);
  if (!std::isfinite(x)) return order == 0 ? size : x;
  Number sum = 1;
  Number term = 1;
  for (int k = 1; std::fabs(term) > sum * kLastDigit / 4; ++k) {
    term *= size < kAsymptotic ? x * x / (4 * k * (k + order))
                               : ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * size);
    sum += term;
  }
  if (size < kAsymptotic) return order == 0 ? sum : sum * x / 2;
  const Number root = std::exp(size / 2);  // The whole would overflow before the result does.
  if (std::isinf(root)) return order == 0 ? root : std::copysign(root, x);
  return (order == 0 || x > 0 ? sum : -sum) * root / std::sqrt(2 * kPi * size) * root;
}

// DLMF 5.5.4, 5.5.2 and 5.11.2.
Number Digamma(Number x) {
  constexpr Number kAsymptotic = 24;  // From here, the first term left out is below 2^-67.
  if (x == 0) return -1 / x;
  if (x < 0) return SinPi(x) == 0 ? kNaN : Digamma(1 - x) - kPi * CosPi(x) / SinPi(x);
  Number steps = 0;
  int count = 0;
  for (; x + count < kAsymptotic; ++count) steps += 1 / (x + count);
  const Number far = x + count;
  Number series = 0;
  for (const Number c :  // B(2k) / 2k, from k = 6 down.
       {-691.0L / 32760, 1.0L / 132, -1.0L / 240, 1.0L / 252, -1.0L / 120, 1.0L / 12}) {
    series = (series + c) / (far * far);
  }
  return std::log(far) - 1 / (2 * far) - series - steps;
}

// Newton's method. In the tail it works on log(erfc), which is nearly straight where erf is flat.
Number InverseErf(Number x) {
  constexpr int kSteps = 7;  // The start is within 15%, and each step doubles the digits.
  const Number size = std::fabs(x);
  if (!(size < 1)) return size == 1 ? x * kInfinity : kNaN;
  const bool tail = size > 0.5L;
  Number y = tail ? std::sqrt(-std::log((1 - size) * (1 + size))) : size;
  for (int step = 0; step < kSteps; ++step) {
    const Number slope = 2 * std::numbers::inv_sqrtpi_v<Number> * std::exp(-y * y);
    const Number rest = std::erfc(y);
    y += (tail ? std::log(rest / (1 - size)) * rest : size - std::erf(y)) / slope;
  }
  return std::copysign(y, x);
}

}  // namespace thaw::internal
