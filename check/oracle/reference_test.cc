#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>
#include <string>

#include "thaw/check/cases/bind.h"
#include "thaw/check/oracle/batch.h"

namespace thaw::check {
namespace {

// An expression of `self`, over some float64 values.
class Formula {
 public:
  Formula(const std::string& reference, const std::vector<double>& values,
          const std::string& kind = "elementwise", Dtype result = Dtype::kFloat64,
          const std::string& where = "")
      : declarations_(spec::ParseDeclarations(
            {{"test.yaml", "namespace: t\nops:\n- {func: f(Tensor self) -> Tensor, kind: " + kind +
                               ", dtypes: [float64], where: {" + where + "}, reference: '" +
                               reference + "', dispatch: {CPU: {native: f()}}}"}})),
        sample_(*declarations_.ops()[0], {Dtype::kFloat64, {{TensorBase::from_vector(values)}}}),
        program_(sample_, result),
        id_(program_.Add(sample_.op->reference[0])),
        frame_(Frame::Align(program_, sample_.outputs.at(Bind(sample_) ? 0 : 1))),
        evaluator_(program_, frame_) {}

  Number Value() { return evaluator_.Approximate(id_, {}); }
  Bounds At(int64_t element, int tier) { return evaluator_.At(id_, {element, 0}, tier); }

  template <typename T>
  Bounds Quickly(int64_t element) {
    Batch<T> batch(evaluator_);
    batch.Reduce(id_, element);
    return batch.At(id_, {{element, 0}, 1})[0].bounds();
  }

  // Every quicker tier must hold what MPFR gives at 384 bits, or admit that it does not know.
  void ExpectEnclosed(int64_t element) {
    const Bounds truth = At(element, 2);
    for (const Bounds& quick :
         {Quickly<double>(element), Quickly<Number>(element), At(element, 0)}) {
      if (quick.is_unknown() || truth.is_unknown()) continue;
      ASSERT_EQ(quick.is_nan(), truth.is_nan());
      ASSERT_FALSE(quick.low > truth.high || quick.high < truth.low)
          << quick.low << " " << truth.low;
    }
  }

 private:
  spec::Declarations declarations_;
  Sample sample_;
  Program program_;
  Program::Id id_;
  Frame frame_;
  Evaluator evaluator_;
};

std::vector<double> Awkward() {
  std::vector<double> values = {0.0,       -0.0, 1,      -1,    2,      0.5, -2.5, INFINITY,
                                -INFINITY, NAN,  5e-324, 1e300, -1e300, 710, -746};
  std::mt19937_64 random(1);
  for (int i = 0; i < 60; ++i) {
    values.push_back(std::ldexp(static_cast<double>(static_cast<int64_t>(random())),
                                static_cast<int>(random() % 24) - 78));
  }
  return values;
}

TEST(ReferenceTest, RaisesThePrecisionUntilCancellationIsGone) {
  EXPECT_EQ(static_cast<double>(Formula("(pow(2, self) - 1) / self", {1e-100}).Value()), M_LN2);
  EXPECT_EQ(Formula("sum(self)", {1e300, 1e-300, -1e300}, "reduction").Value(), 1e-300);
}

TEST(ReferenceTest, TheLastTierTellsATieFromItsNeighbours) {
  for (const double nudge : {-1e-300, 1e-300}) {
    const Bounds x = Formula("1 + 0x1p-53 + self", {nudge}).At(0, Evaluator::kTiers - 1);
    EXPECT_EQ(x.low > 1 + 0x1p-53L, nudge > 0);
    EXPECT_EQ(x.high < 1 + 0x1p-53L, nudge < 0);
  }
}

TEST(ReferenceTest, KeepsSignedZerosAndNan) {
  EXPECT_TRUE(std::signbit(Formula("-self", {0}).Value()));
  EXPECT_TRUE(std::isnan(Formula("max(self)", {1, NAN, 2}, "reduction").Value()));
  EXPECT_EQ(Formula("fmax(self, 3)", {NAN}).Value(), 3);
}

TEST(ReferenceTest, DoesNotTakeTheLibrarysWordForAPowerOfMinusInfinity) {
  EXPECT_EQ(Formula("pow(-inf, self)", {-0x1p63}).Value(), 0);
}

TEST(ReferenceTest, WrapsIntegersOfAnyLength) {
  const auto wrap = [](const std::string& text, Dtype dtype) {
    return Formula("wrap(" + text + ")", {0.5}, "elementwise", dtype).Value();
  };
  EXPECT_EQ(wrap("pow(3, 1000000000000)", Dtype::kInt64), 8078920949372764161);
  EXPECT_EQ(wrap("1 - 0x7fffffffffffffff * 0x4000000000000003 * 5", Dtype::kInt64),
            -4611686018427387888);
  EXPECT_EQ(wrap("pow(-3, 1001)", Dtype::kInt8), -99);
  EXPECT_EQ(wrap("pow(-1, -3)", Dtype::kInt8), -1);
  // A factor that is not an integer cannot be wrapped first.
  EXPECT_EQ(wrap("self * 300", Dtype::kUInt8), 150);
}

TEST(ReferenceTest, EveryTierEnclosesEveryFunction) {
  std::vector<std::string> formulas = {"pow(self / 3, 3)",
                                       "pow(1.1, self)",
                                       "atan2(self, 0.3)",
                                       "hypot(self, 0.1)",
                                       "fmod(self, 0.5)",
                                       "self / 3 < 0.1 ? self * self : 1 / self",
                                       "max(self / 3, 0.1) - self",
                                       "round_to_dtype(self / 3)",
                                       "exp(self) * 0",
                                       "1 / (1 + exp(-self))",
                                       "1e308 / (exp(self) + 1)",
                                       "1e308 / (sinh(self) + 1)",
                                       "1e308 / (exp(self) - 1.7e308)"};
#define THAW_X(enumerator, name, mpfr) \
  formulas.insert(formulas.end(), {#name "(self)", #name "(self / 3)"});
  THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
#undef THAW_X
  const std::vector<double> values = Awkward();
  for (const std::string& text : formulas) {
    Formula formula(text, values);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      SCOPED_TRACE(internal::Concat({text, " at ", values[i]}));
      formula.ExpectEnclosed(i);
    }
  }
}

// Or a sweep of a sigmoid would send a quarter of all floats to the slower tiers.
TEST(ReferenceTest, TheQuickestTierDividesByWhatOverflowed) {
  const Bounds x = Formula("1 / (1 + exp(-self))", {-1e30}).Quickly<double>(0);
  EXPECT_GT(x.low, -1e-250);
  EXPECT_LT(x.high, 1e-250);
}

TEST(ReferenceTest, GivesUpOnAnAngleOfMillionsOfDigits) {
  for (const char* text : {"sin(exp(self))", "cos(exp2(self))", "tan(exp2(self))"}) {
    Formula formula(text, {5e8, 100});
    for (int tier = 0; tier < Evaluator::kTiers; ++tier) {
      EXPECT_TRUE(formula.At(0, tier).is_unknown()) << text;
    }
    const Bounds near = formula.At(1, 2);
    EXPECT_LT(near.high - near.low, 1e-15) << text;
  }
}

TEST(ReferenceTest, HopelessElementsLeaveTheCheapTiersToTheOthers) {
  std::vector<double> values(2000);
  std::iota(values.begin(), values.end(), 1);
  Formula zero("sin(self) - sin(self + 2 * pi)", values);
  int at_the_last = 0;
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    Bounds x = Bounds::Unknown();
    for (int tier = 0; tier < Evaluator::kTiers; ++tier) x = zero.At(i, tier);
    ASSERT_TRUE(x.low <= 0 && x.high >= 0 && x.high - x.low < 1e-30L) << i;
    at_the_last += x.high - x.low < 1e-1000L ? 1 : 0;
  }
  EXPECT_GT(at_the_last, 10);
  EXPECT_LT(at_the_last, 200);
}

TEST(ReferenceTest, ACostlyReductionKeepsTheBoundsThatItCouldPayFor) {
  Formula sum("sum(tgamma(self))", std::vector<double>(2000, 0.5), "reduction");
  const Bounds x = sum.At(0, Evaluator::kTiers - 1);
  EXPECT_NEAR(static_cast<double>(x.middle()), 2000 * std::sqrt(M_PI), 1e-9);
  EXPECT_LT(x.low, x.high);  // The last tier would have narrowed it to a point.
}

// Written out, each of these would have 2^600 terms.
TEST(ReferenceTest, WorksOutEachNameOnce) {
  const auto chain = [](const std::string& before, const std::string& between,
                        const std::string& after) {
    std::string where = "w0: self";
    for (int i = 1; i <= 600; ++i) {
      where +=
          internal::Concat({", w", i, ": '", before, "w", i - 1, between, "w", i - 1, after, "'"});
    }
    return Formula("w600", {0}, "elementwise", Dtype::kFloat64, where).Value();
  };
  EXPECT_EQ(chain("fmax(", ", ", ") + 1"), 600);
  EXPECT_EQ(chain("self.size(", ") - self.size(", ")"), 0);
}

TEST(ReferenceTest, ALongSumIsAsTightAsAShortOne) {
  std::vector<double> values(5000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = 1000 + std::sin(i);
  Formula variance("mean(pow(self - mean(self), 2))", values, "reduction");
  variance.ExpectEnclosed(0);
  const Bounds quick = variance.Quickly<double>(0);
  EXPECT_LT(quick.high - quick.low, 1e-11);
}

}  // namespace
}  // namespace thaw::check
