// The functions of an expression that C++ lacks, in the hardware's widest arithmetic. The oracle
// states how far it trusts each, and its tests hold them to that against MPFR.

#ifndef THAW_DISPATCH_SPECIAL_H_
#define THAW_DISPATCH_SPECIAL_H_

#include <cmath>
#include <numbers>

namespace thaw::internal {

// A recurrence takes a step for each order. A higher one gives NaN, as does a fraction.
inline constexpr int kHighestBesselOrder = 1024;

long double BesselJ(long double order, long double x);
long double BesselY(long double order, long double x);
// Of order 0 or 1.
long double BesselI(int order, long double x);
long double Digamma(long double x);
long double InverseErf(long double x);

// The reduction is exact, so these two are as accurate at 10^15 as at 1. Their zeros have the signs
// that IEEE 754 gives them.
template <typename T>
T CosPi(T x) {
  const T turn = std::fabs(x - 2 * std::rint(x / 2));
  return std::sin(std::numbers::pi_v<T> * (T{0.5} - turn));
}

template <typename T>
T SinPi(T x) {
  const T turn = x - 2 * std::rint(x / 2);
  const T folded = std::fabs(turn) > T{0.5} ? std::copysign(T{1}, turn) - turn : turn;
  return folded == 0 ? std::copysign(T{0}, x) : std::sin(std::numbers::pi_v<T> * folded);
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SPECIAL_H_
