// Quick tests of elements, for the CPU and the GPU alike. Nearly every shadowed call passes one of
// these whole, and only the elements that do not are held to the contracts themselves.

#ifndef THAW_DISPATCH_SHADOW_SIEVE_H_
#define THAW_DISPATCH_SHADOW_SIEVE_H_

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <variant>

#include "thaw/core/tensor_base.h"

#ifdef __CUDACC__
#define THAW_INTERNAL_ANY_DEVICE __host__ __device__
#else
#define THAW_INTERNAL_ANY_DEVICE
#endif

namespace thaw::internal::shadow {

// A bool is read as its byte, so that a 2 does not pass for true.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

// A signed integer as wide as T.
template <typename T>
using Bits = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, int8_t, int16_t>,
                                std::conditional_t<sizeof(T) == 4, int32_t, int64_t>>;

// The tests use & and | in place of && and ||, so that their loops have no branch and vectorise.
// NOLINTBEGIN(readability-implicit-bool-conversion)

// Both are NaN, or they are at most `steps` values of the dtype apart. Floats must have one sign.
struct WithinSteps {
  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(T a, T b) const {
    constexpr Bits<T> kMax = std::numeric_limits<Bits<T>>::max();
    const auto most = static_cast<Bits<T>>(steps < kMax ? steps : kMax);
    if constexpr (std::is_integral_v<T>) {
      using Unsigned = std::make_unsigned_t<T>;
      const auto high = static_cast<Unsigned>(a < b ? b : a);
      const auto low = static_cast<Unsigned>(a < b ? a : b);
      return static_cast<Unsigned>(high - low) <= static_cast<Unsigned>(most);
    } else {
      constexpr auto kOverflow = std::bit_cast<Bits<T>>(T(std::numeric_limits<double>::infinity()));
      // A format with no infinity overflows to its only NaN.
      constexpr auto kLastNumber = static_cast<Bits<T>>(kOverflow == kMax ? kMax - 1 : kOverflow);
      const auto x = std::bit_cast<Bits<T>>(a);
      const auto y = std::bit_cast<Bits<T>>(b);
      const bool x_nan = (x & kMax) > kLastNumber;
      const bool y_nan = (y & kMax) > kLastNumber;
      const auto gap = static_cast<Bits<T>>((x & kMax) - (y & kMax));
      return (x_nan & y_nan) | (!x_nan & !y_nan & ((x ^ y) >= 0) & (gap <= most) & (gap >= -most));
    }
  }

  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(Complex<T> a, Complex<T> b) const {
    const bool real = (*this)(a.real, b.real);
    return real & (*this)(a.imag, b.imag);
  }

  int64_t steps;
};

// They are equal, both NaN, or finite and at most atol + rtol * |the smaller| apart.
struct WithinTolerance {
  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(T a, T b) const {
    const auto x = static_cast<double>(a);
    const auto y = static_cast<double>(b);
    const double gap = fabs(x - y);
    const double smaller = fabs(x) < fabs(y) ? fabs(x) : fabs(y);
    return (x == y) | ((x != x) & (y != y)) | ((gap <= DBL_MAX) & (gap <= atol + rtol * smaller));
  }

  // A modulus is at least the larger part, and at most that and kSlope times the smaller. Unlike a
  // sum of squares, neither can underflow. Any NaN fails, and is left to the contracts.
  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(Complex<T> a, Complex<T> b) const {
    constexpr double kSlope = 0.4143;  // Just above sqrt(2) - 1.
    const double across = fabs(double{a.real} - b.real);
    const double up = fabs(double{a.imag} - b.imag);
    const double gap = across < up ? up + kSlope * across : across + kSlope * up;
    const double smaller = fmin(fmax(fabs(double{a.real}), fabs(double{a.imag})),
                                fmax(fabs(double{b.real}), fabs(double{b.imag})));
    return (gap <= DBL_MAX) & (gap <= atol + rtol * smaller);
  }

  double atol;
  double rtol;
};

// The first is in [low, high] and, if `whole`, an integer.
struct WithinRange {
  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(T a, T /*unused*/) const {
    const auto x = static_cast<double>(a);
    return (x >= low) & (x <= high) & (std::is_integral_v<T> || !whole || x == ::floor(x));
  }

  template <typename T>
  THAW_INTERNAL_ANY_DEVICE bool operator()(Complex<T> a, Complex<T> /*unused*/) const {
    const bool real = (*this)(a.real, a.real);
    return real & (*this)(a.imag, a.imag);
  }

  double low;
  double high;
  bool whole = false;
};

// NOLINTEND(readability-implicit-bool-conversion)

using Sieve = std::variant<WithinSteps, WithinTolerance, WithinRange>;

// The tensors have one dtype, one device and one layout, which has no gaps. For a GPU it waits for
// the current stream.
bool AllPass(const Sieve& sieve, const TensorBase& a, const TensorBase& b);

// The first element from `start` on that does not pass, or numel. The tensors are contiguous and on
// the CPU.
int64_t FindFailure(const Sieve& sieve, const TensorBase& a, const TensorBase& b, int64_t start);

// AllPass, given each tensor's lowest element. Only in a build with CUDA.
bool AllPassOnGpu(const Sieve& sieve, const void* a, const void* b, const TensorBase& like);

// Lets this thread allocate and wait while another captures a CUDA graph, which by default would
// spoil that capture. Only in a build with CUDA.
class RelaxedCapture {
 public:
  RelaxedCapture();
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture();

 private:
  int previous_;
};

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_SIEVE_H_
