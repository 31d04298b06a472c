#include "thaw/dispatch/compare/contract.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

namespace thaw::contract {
namespace {

using enum Standing;

const DtypeInfo& Float() { return DtypeInfo::Of(Dtype::kFloat32); }
Criterion Ulps(Number ulps) {
  return {.kind = Criterion::Kind::kUlp, .ulps = Bounds::Exactly(ulps)};
}

Standing Decide(Number got, Number truth, const Criterion& rule,
                const DtypeInfo& format = Float()) {
  return Judge(got, Bounds::Exactly(truth), rule, format).standing;
}

TEST(FormatTest, RoundsAndStepsAsTheHardwareDoes) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20000; ++i) {
    const auto bits = static_cast<Number>(static_cast<int64_t>(random()) >> (random() % 64));
    const Number x = std::ldexp(bits, static_cast<int>(random() % 340) - 220);
    const auto rounded = static_cast<float>(x);
    ASSERT_EQ(Float().Round(x), rounded) << x;
    ASSERT_EQ(DtypeInfo::Of(Dtype::kFloat64).Round(x), static_cast<double>(x)) << x;
    if (std::isinf(rounded)) continue;
    ASSERT_EQ(Float().Next(rounded), std::nextafter(rounded, INFINITY)) << x;
    ASSERT_EQ(Float().Previous(rounded), std::nextafter(rounded, -INFINITY)) << x;
  }
}

TEST(FormatTest, KnowsTheEndsOfEachRange) {
  EXPECT_EQ(DtypeInfo::Of(Dtype::kFloat16).max, 65504);
  EXPECT_EQ(DtypeInfo::Of(Dtype::kFloat16).Ulp(0), 0x1p-24L);
  EXPECT_EQ(DtypeInfo::Of(Dtype::kBFloat16).Ulp(1), 0x1p-7L);
  EXPECT_EQ(DtypeInfo::Of(Dtype::kFloat64).Ulp(2 - 0x1p-60L), DBL_EPSILON);
  EXPECT_EQ(DtypeInfo::Of(Dtype::kUInt64).max, UINT64_MAX);
}

TEST(ContractTest, MeasuresInUlpOfTheTrueValue) {
  EXPECT_EQ(Judge(1, Bounds::Exactly(1 - 0x1p-24L), Ulps(1), Float()).error.high, 1);
  EXPECT_EQ(Judge(1 - 0x1p-24L, Bounds::Exactly(1), Ulps(1), Float()).error.high, 0.5);
  EXPECT_EQ(Decide(1 + 0x1p-22L, 1, Ulps(2)), kMeets);
  EXPECT_EQ(Decide(1 + 0x1p-22L, 1, Ulps(1.99)), kBreaks);
}

// The true value is less than 2^-10 ULP below 1.5.
TEST(ContractTest, AValueThatWasRoundedToOddBreaksOnlyTheBoundsThatItSurelyDoes) {
  const DtypeInfo& format = DtypeInfo::Of(Dtype::kFloat64);
  const Number truth = 1.5L - 0x1p-63L;
  EXPECT_EQ(Decide(format.Next(1.5), truth, Ulps(1), format), kBreaks);
  EXPECT_EQ(Decide(format.Next(1.5), truth, Ulps(1.0001), format), kMeets);
  EXPECT_EQ(Decide(format.Next(1.5), truth, Ulps(1.001), format), kMeets);
}

TEST(ContractTest, ExactMeansRoundedToNearestEven) {
  EXPECT_EQ(Decide(1, 1 + 0x1p-24L, {}), kMeets);
  EXPECT_EQ(Decide(1 + 0x1p-23L, 1 + 0x1p-24L, {}), kBreaks);
  EXPECT_EQ(Decide(0x1p62L, 0x1p62L + 1, {}, DtypeInfo::Of(Dtype::kInt64)), kBreaks);
}

TEST(ContractTest, NoBoundExcusesAWrongNanInfinityOrZero) {
  EXPECT_EQ(Decide(kNaN, -kNaN, {}), kMeets);
  EXPECT_EQ(Decide(kNaN, 1, Ulps(kInfinity)), kBreaks);
  EXPECT_EQ(Decide(1, kNaN, Ulps(kInfinity)), kBreaks);
  EXPECT_EQ(Decide(-kInfinity, kInfinity, Ulps(kInfinity)), kBreaks);
  EXPECT_EQ(Decide(0.0, -0.0, Ulps(kInfinity)), kBreaks);
  EXPECT_EQ(Decide(0.0, -0x1p-200L, {}), kMeets);
  EXPECT_EQ(Judge(-0.0, {-0.0, 0.0}, {}, Float()).standing, kMeets);
}

TEST(ContractTest, OverflowIsRightOnlyBeyondTheLargestValue) {
  EXPECT_EQ(Decide(kInfinity, 1e39L, {}), kMeets);
  EXPECT_EQ(Decide(FLT_MAX, 1e39L, Ulps(1e30)), kBreaks);
  EXPECT_EQ(Decide(kInfinity, FLT_MAX, Ulps(4)), kBreaks);
  const Number just_beyond = FLT_MAX + Float().Ulp(FLT_MAX) / 4;
  EXPECT_EQ(Decide(kInfinity, just_beyond, Ulps(1)), kMeets);
  EXPECT_EQ(Decide(kInfinity, just_beyond, {}), kBreaks);
  EXPECT_EQ(Decide(FLT_MAX, just_beyond, {}), kMeets);
  EXPECT_EQ(Decide(FLT_MAX, 0x1p128L, Ulps(1)), kMeets);
  EXPECT_EQ(Decide(FLT_MAX, 0x1p128L, Ulps(0.9)), kBreaks);
  EXPECT_EQ(Decide(FLT_MAX, 0x1p128L, {}), kBreaks);
}

TEST(ContractTest, AScaleForgivesCancellation) {
  Criterion rule = Ulps(1);
  EXPECT_EQ(Decide(0, 1e-8, rule), kBreaks);
  rule.scale = Bounds::Exactly(1);
  EXPECT_EQ(Decide(0, 1e-8, rule), kMeets);
  EXPECT_EQ(Decide(0, 1e-6, rule), kBreaks);
  EXPECT_EQ(Decide(kNaN, 0, rule), kBreaks);
}

TEST(ContractTest, AToleranceAddsItsTwoParts) {
  const Criterion rule = {.kind = Criterion::Kind::kTolerance, .rtol = 0.25, .atol = 1};
  EXPECT_EQ(Decide(11, 8, rule), kMeets);
  EXPECT_EQ(Decide(11.5, 8, rule), kBreaks);
  EXPECT_EQ(Decide(0.0, -0.0, rule), kMeets);
}

TEST(ContractTest, WideBoundsDecideNothing) {
  EXPECT_EQ(Judge(1, {0.5, 2}, Ulps(1), Float()).standing, kUndecided);
  EXPECT_EQ(Judge(kNaN, Bounds::Unknown(), {}, Float()).standing, kUndecided);
  EXPECT_EQ(Judge(3, {0.5, 2}, Ulps(1), Float()).standing, kBreaks);
}

}  // namespace
}  // namespace thaw::contract
