#include "thaw/check/oracle/special.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "thaw/check/oracle/interval.h"

namespace thaw::check {
namespace {

using enum Primitive;

Bounds Precisely(Primitive operation, Number a, Number b, int bits = 128) {
  const Big::Precision precision(bits);
  return ToBounds(Enclose(operation, Big(a), Big(b)));
}

void ExpectHardwareEncloses(Primitive operation, Number a, Number b) {
  const Bounds truth = Precisely(operation, a, b);
  const Bounds quick = ToBounds(Enclose(operation, a, b));
  SCOPED_TRACE(testing::Message() << static_cast<int>(operation) << " at " << a << ", " << b);
  ASSERT_FALSE(truth.is_unknown());
  ASSERT_EQ(quick.is_nan(), truth.is_nan());
  ASSERT_FALSE(quick.low > truth.low || quick.high < truth.high);
}

// Most are where the functions turn and cross zero, and the rest at any scale.
Number Draw(std::mt19937& random, Number reach) {
  const Number x = std::uniform_real_distribution<double>(-1, 1)(random);
  return random() % 4 != 0 ? static_cast<double>(x * reach)
                           : std::ldexp(x, static_cast<int>(random() % 200) - 100);
}

TEST(SpecialTest, TheHardwareIsAsGoodAsItIsTrustedToBe) {
  std::mt19937 random(1);
  for (int i = 0; i < 400; ++i) {
    for (const Primitive operation : {kSinPi, kCosPi, kI0, kI1, kDigamma, kErfInv}) {
      const Number x = Draw(random, operation == kErfInv ? 1 : 50);
      ExpectHardwareEncloses(operation, x, x);
    }
    const int order = i % 2 == 0 ? i % 4 / 2 : static_cast<int>(random() % 121) - 60;
    ExpectHardwareEncloses(kJn, order, Draw(random, 80));
    ExpectHardwareEncloses(kYn, order, Draw(random, 80));
  }
}

TEST(SpecialTest, BothArithmeticsAgreeAtTheLimits) {
  for (const Number x : {0.0L, -0.0L, 1.0L, -1.0L, 0.5L, -2.0L, 1 - 0x1p-53L, 20'000.0L, 1e300L,
                         internal::kInfinity, -internal::kInfinity, internal::kNaN}) {
    for (const Primitive operation : {kSinPi, kCosPi, kI0, kI1, kDigamma, kErfInv}) {
      ExpectHardwareEncloses(operation, x, x);
    }
    for (const Number order : {0.0L, 1.0L, -3.0L, 0.5L}) {
      ExpectHardwareEncloses(kJn, order, x);
      ExpectHardwareEncloses(kYn, order, x);
    }
  }
}

// The digits are mpmath's.
TEST(SpecialTest, TheFunctionsThatMpfrLacksHaveTheirKnownValues) {
  const auto value = [](Primitive operation, Number x) {
    return static_cast<double>(Precisely(operation, x, x).middle());
  };
  EXPECT_EQ(value(kI0, 1), 1.2660658777520084);
  EXPECT_EQ(value(kI1, -5), -24.335642142450528);
  EXPECT_EQ(value(kI1, 500), 2.5023034121761e+215);
  EXPECT_EQ(value(kErfInv, -0.5), -0.4769362762044699);
  EXPECT_EQ(value(kErfInv, 1 - 0x1p-40), 5.05125408524939);
}

TEST(SpecialTest, TheTwoSeriesOfBesselIMeet) {
  const Big x(300);  // It is large at 128 bits, and small at 384.
  const auto at = [&](int bits) {
    const Big::Precision precision(bits);
    return Enclose(kI0, x, x);
  };
  EXPECT_TRUE(at(128).low < at(384).low && at(384).high < at(128).high);
}

TEST(SpecialTest, AnIntervalHoldsTheValuesInsideIt) {
  const auto& format = internal::DtypeInfo::Of(Dtype::kFloat64);
  std::mt19937 random(2);
  for (int i = 0; i < 200; ++i) {
    for (const Primitive operation : {kSinPi, kCosPi, kI0, kI1, kDigamma, kErfInv, kJn, kYn}) {
      const bool has_order = operation == kJn || operation == kYn;
      const Number x = Draw(random, operation == kErfInv ? 1 : 6);
      const Interval<Number> span = {x - 0.125, x + 0.25};
      const Bounds all = ToBounds(Arithmetic<Number>::Apply(
          operation, has_order ? Interval<Number>{2, 2} : span, span, format));
      const Bounds one = Precisely(operation, has_order ? 2 : x, x);
      if (all.is_unknown()) continue;
      ASSERT_EQ(all.is_nan(), one.is_nan()) << static_cast<int>(operation) << " at " << x;
      ASSERT_FALSE(all.low > one.high || all.high < one.low) << static_cast<int>(operation);
    }
  }
}

}  // namespace
}  // namespace thaw::check
