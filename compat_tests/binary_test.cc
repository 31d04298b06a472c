// What `thaw check` cannot ask of the binary ops: refusals, Scalars that the dtype does not hold,
// promises beyond the contract, and the inputs on which pow and fmod work hardest.

#include <cmath>
#include <limits>
#include <random>

#include "compat_tests/testing.h"
#include "thaw/core/cpu.h"
#include "thaw/dispatch/call.h"

namespace thaw::compat {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

class Binary : public BackendTest {
 protected:
  template <class F>
  static void OnEachIsa(const F& check) {
    const internal::CpuSettingsGuard guard;
    for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512}) {
      if (isa > (is_cuda() ? Isa::kBaseline : supported_isa())) return;
      SCOPED_TRACE(to_string(isa));
      set_isa_ceiling(isa);
      check();
    }
  }

  // For powers that are finite in T.
  template <class T>
  static void ExpectPowers(const Tensor& got, const std::vector<T>& x, const std::vector<T>& y,
                           double ulps) {
    using Limits = std::numeric_limits<T>;
    const std::vector<T> powers = Values<T>(got);
    for (size_t i = 0; i < x.size(); ++i) {
      const long double truth = std::pow(static_cast<long double>(x[i]), y[i % y.size()]);
      const int exponent = std::max(std::ilogb(truth), Limits::min_exponent - 1);
      ASSERT_LE(std::ldexp(std::abs(powers[i] - truth), Limits::digits - 1 - exponent), ulps)
          << std::hexfloat << x[i] << " to the " << y[i % y.size()];
    }
  }

  // From the least subnormal result to the greatest finite one.
  template <class T>
  void ExpectCommonPowers() {
    using Limits = std::numeric_limits<T>;
    for (const T exponent : {2.0, 3.0, -1.0, -2.0, 0.5, -0.5}) {
      std::vector<T> x;
      while (x.size() < 4000) {
        const long double log =
            Uniform(Limits::min_exponent - Limits::digits, Limits::max_exponent - 0.01);
        const auto base = static_cast<T>(std::exp2(log / std::max<T>(std::abs(exponent), 1)));
        if (std::pow(static_cast<long double>(base), exponent) < Limits::max()) x.push_back(base);
      }
      OnEachIsa([&] { ExpectPowers<T>(pow(Make<T>(x), exponent), x, {exponent}, 1); });
    }
  }

  double Uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

 private:
  std::mt19937_64 random_{1};
};
THAW_TEST_ON_BOTH_BACKENDS(Binary);

TEST_P(Binary, OperatorsTakeTensorsAndNumbersOnEitherSide) {
  for (const char* route : {"legacy", "native"}) {
    const RouteGuard guard(route);
    const Tensor x = Make({1, 4});
    EXPECT_THAT(Values((x + x) * x - x / 2), ElementsAre(1.5, 30)) << route;
    EXPECT_THAT(Values(2 - 8 / x), ElementsAre(-6, 0)) << route;
    EXPECT_THAT(Values(pow(2, x)), ElementsAre(2, 16)) << route;
    EXPECT_THAT(Values(Make<int32_t>({-7, 1}) / 2), ElementsAre(-3.5, 0.5)) << route;
  }
}

TEST_P(Binary, AnIntegerZeroDivisorIsAnErrorOnBothRoutes) {
  const Tensor x = Full<int8_t>({70, 3}, 7);
  const Tensor divisors = Make<int8_t>({1, 2, 0});
  for (const char* route : {"legacy", "native"}) {
    SCOPED_TRACE(route);
    const RouteGuard guard(route);
    THAW_EXPECT_ERROR((void)fmod(x, divisors), "zero");
    THAW_EXPECT_ERROR((void)trunc_divide(x, divisors), "zero");
    THAW_EXPECT_ERROR((void)fmod(x, 0), "zero");
    THAW_EXPECT_ERROR((void)trunc_divide(x, 0), "zero");
    EXPECT_THAT(Values<int8_t>(fmod(x.select(1, 0), divisors.narrow(0, 1, 1))), Each(1));
    EXPECT_EQ(fmod(x.narrow(0, 0, 0), divisors).numel(), 0);
  }
  THAW_EXPECT_ERROR(x.fmod_(divisors), "fmod: integer division by zero");
  EXPECT_THAT(Values<int8_t>(x), Each(7));
}

TEST_P(Binary, RefusesWhatPyTorchRefuses) {
  const Tensor x = Make<int8_t>({2});
  THAW_EXPECT_ERROR((void)(Make<bool>({true}) - Make<bool>({true})), "bitwise_not");
  THAW_EXPECT_ERROR((void)add(x, x, 0.5), "alpha");
  THAW_EXPECT_ERROR((void)sub(x, 1, 128), "alpha must be within");
  THAW_EXPECT_ERROR((void)pow(x, -1), "negative power");
  THAW_EXPECT_ERROR((void)pow(x, 256), "exponent must be within");
}

TEST_P(Binary, NoOpWrapsANumberThatTheDtypeCannotHold) {
  const Tensor x = Make<uint8_t>({5, 100, 250});
  const Tensor out = Full<uint8_t>({3}, 9);
  for (const char* route : {"legacy", "native"}) {
    const RouteGuard guard(route);
    for (const std::string op :
         {"add", "sub", "mul", "trunc_divide", "fmod", "pow", "maximum", "minimum"}) {
      for (const int64_t number : {-1, 256, 300}) {
        SCOPED_TRACE(internal::Concat({op, " by ", number, " on ", route}));
        constexpr const char* kRefusal = "must be within the range of uint8";
        THAW_EXPECT_ERROR(call(op, {x, number}), kRefusal);
        THAW_EXPECT_ERROR(call(op, {number, x}), kRefusal);
        THAW_EXPECT_ERROR(call(op + "_", {x, number}), kRefusal);
        THAW_EXPECT_ERROR(call(op, {x, number}, {{"out", out}}), kRefusal);
        THAW_EXPECT_ERROR(call(op, {x, Make<int64_t>({number}).view({})}), kRefusal);
      }
    }
    EXPECT_THAT(Values<uint8_t>(fmod(x, 255)), ElementsAre(5, 100, 250));
    EXPECT_THAT(Values<int8_t>(add(Make<int8_t>({127}), -128)), ElementsAre(-1));
    EXPECT_THAT(Values<int16_t>(fmod(x.to(Dtype::kInt16), 300)), ElementsAre(5, 100, 250));
  }
  EXPECT_THAT(Values<uint8_t>(x), ElementsAre(5, 100, 250));
  EXPECT_THAT(Values<uint8_t>(out), Each(9));
}

TEST_P(Binary, AnyAlphaButZeroIsTrue) {
  const Tensor no = Make<bool>({false});
  const Tensor yes = Make<bool>({true});
  EXPECT_TRUE(add(no, yes, 256).item<bool>());
  EXPECT_FALSE(add(no, yes, 0).item<bool>());
}

TEST_P(Binary, AScalarBesideHalvesIsAFloat) {
  const auto half = [](double value) { return Make<Float16>({Float16(value)}); };
  const auto value = [](const Tensor& x) { return static_cast<float>(x.item<Float16>()); };
  EXPECT_EQ(value(half(0x1p-10) * 0x1p20), 0x1p10);
  EXPECT_EQ(value(half(0x1p15) / 0x1p20), 0x1p-5);
  EXPECT_EQ(value(half(-0x1p15) + 0x1p16), 0x1p15);
  EXPECT_EQ(value(fmod(half(2050), 2049)), 1);
  EXPECT_EQ(value(pow(half(-1), 2049)), -1);
}

TEST_P(Binary, MinusZeroIsBelowPlusZero) {
  const Tensor a = Make({0.0F, -0.0F});
  const Tensor b = Make({-0.0F, 0.0F});
  OnEachIsa([&] {
    EXPECT_THAT(Values(1 / maximum(a, b)), Each(INFINITY));
    EXPECT_THAT(Values(1 / minimum(a, b)), Each(-INFINITY));
  });
}

TEST_P(Binary, CommonPowersAreWithinOneUlpOverTheWholeRange) {
  ExpectCommonPowers<float>();
  ExpectCommonPowers<double>();
}

// The exponent magnifies the error of the logarithm, which is greatest near the root of 2.
TEST_P(Binary, PowKeepsItsBoundAtTheEndsOfTheRange) {
  std::vector<float> x;
  std::vector<float> y;
  for (int i = 0; i < 40'000; ++i) {
    x.push_back(static_cast<float>(i % 2 == 0 ? Uniform(0.7, 0.72) : Uniform(1.001, 1.42)));
    const double log = i % 3 == 0 ? Uniform(-150, -120) : Uniform(120, 127.99);
    y.push_back(static_cast<float>(log / std::log2(x.back())));
  }
  OnEachIsa([&] { ExpectPowers(pow(Make(x), Make(y)), x, y, is_cuda() ? 4.5 : 0.7); });
}

// A GPU has a short way for these, from a table that has an entry for each 64th of a binade.
TEST_P(Binary, AModeratePowerOfANumberIsNearlyAsGoodOnAGpu) {
  for (const float exponent : {0.1F, 1.7F, -2.2F, 4.0F, 5.0F, 77.7F, -3001.0F}) {
    std::vector<float> x = {1};
    const bool is_whole = std::trunc(exponent) == exponent;
    for (int i = 0; i < 30'000; ++i) {
      const double size = std::exp2(Uniform(-39, 39) / std::max(std::abs(exponent), 1.0F));
      x.push_back(static_cast<float>(is_whole && i % 2 == 0 ? -size : size));
    }
    ExpectPowers(pow(Make(x), exponent), x, {exponent}, is_cuda() ? 1.5 : 0.7);
  }
  EXPECT_THAT(Values(pow(Make({0, -2, 0.25, 16}), 5)), ElementsAre(0, -32, 0x1p-10, 0x1p20));
}

// A quotient just below an integer rounds up to it.
TEST_P(Binary, FmodIsExactNextToMultiplesOfTheDivisor) {
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> remainders;
  for (int i = 0; i < 20'000; ++i) {
    b.push_back(static_cast<float>(std::exp2(Uniform(-149, 20))));
    const auto multiple = static_cast<float>(b.back() * std::floor(std::exp2(Uniform(0, i % 100))));
    a.push_back(std::nextafter(multiple, i % 3 == 0 ? multiple : 0));
    remainders.push_back(std::fmod(a.back(), b.back()));
  }
  OnEachIsa([&] { EXPECT_TRUE(Values(fmod(Make(a), Make(b))) == remainders); });
}

}  // namespace
}  // namespace thaw::compat
