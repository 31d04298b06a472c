#include "thaw/dispatch/compare/complex_contract.h"

#include <gtest/gtest.h>

namespace thaw::contract {
namespace {

constexpr Criterion kThreeUlp = {.kind = Criterion::Kind::kUlp, .ulps = Bounds::Exactly(3)};

bool Meets(Point got, Point truth, const Criterion& rule) {
  const Standing standing =
      Judge(got, Box::Exactly(truth), rule, DtypeInfo::Of(Dtype::kComplex64)).standing;
  EXPECT_NE(standing, Standing::kUndecided);
  return standing == Standing::kMeets;
}

TEST(ComplexContract, MeasuresTheModulusOfTheErrorInUlpOfTheModulus) {
  constexpr Number kUlp = 0x1p-21L;  // Of 5, and twice that of 3.
  EXPECT_TRUE(Meets({3 + 2 * kUlp, 4 + 2 * kUlp}, {3, 4}, kThreeUlp));
  EXPECT_FALSE(Meets({3 + 2.5L * kUlp, 4 + 2 * kUlp}, {3, 4}, kThreeUlp));
  EXPECT_TRUE(Meets({5, -2 * kUlp}, {5, 1e-30L}, kThreeUlp));
  const Criterion tenth = {.kind = Criterion::Kind::kTolerance, .rtol = 0.1};
  EXPECT_TRUE(Meets({3.35L, 4.35L}, {3, 4}, tenth));
  EXPECT_FALSE(Meets({3.36L, 4.36L}, {3, 4}, tenth));
}

TEST(ComplexContract, TakesAllValuesThatAreNotFiniteForOne) {
  EXPECT_TRUE(Meets({kNaN, kNaN}, {kInfinity, 1}, kThreeUlp));
  EXPECT_TRUE(Meets({1, -kInfinity}, {kNaN, 0}, kThreeUlp));
  EXPECT_TRUE(Meets({kInfinity, kNaN}, {3e38L, 3e38L}, kThreeUlp));
  EXPECT_FALSE(Meets({1, kNaN}, {1, 0}, kThreeUlp));
  EXPECT_FALSE(Meets({1, 0}, {1, kNaN}, kThreeUlp));
  EXPECT_FALSE(Meets({kInfinity, 0}, {2e38L, 2e38L}, kThreeUlp));
}

TEST(ComplexContract, ExactIsOfEachPart) {
  EXPECT_TRUE(Meets({1, 0.1F}, {1, 0.1L}, {}));
  EXPECT_TRUE(Meets({kInfinity, kNaN}, {kInfinity, kNaN}, {}));
  EXPECT_FALSE(Meets({1, 0}, {1, 1e-30L}, {}));
  EXPECT_FALSE(Meets({1, -0.0L}, {1, 0}, {}));
  EXPECT_FALSE(Meets({kInfinity, 2}, {kInfinity, 1}, {}));
}

TEST(ContractWithoutInfinity, TakesNanForOverflow) {
  const auto standing = [](Number got, Number truth) {
    return Judge(got, Bounds::Exactly(truth), {}, DtypeInfo::Of(Dtype::kFloat8E4M3Fn)).standing;
  };
  EXPECT_EQ(standing(kNaN, -465), Standing::kMeets);
  EXPECT_EQ(standing(kNaN, kInfinity), Standing::kMeets);
  EXPECT_EQ(standing(448, 464), Standing::kMeets);
  EXPECT_EQ(standing(kNaN, 464), Standing::kBreaks);
  EXPECT_EQ(standing(448, 465), Standing::kBreaks);
}

}  // namespace
}  // namespace thaw::contract
