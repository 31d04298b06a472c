// Formulas in index notation, against plain loops.

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "thaw/check/cases/testing.h"
#include "thaw/check/oracle/condition.h"
#include "thaw/check/oracle/formulas.h"
#include "thaw/check/oracle/work.h"

namespace thaw::check {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The reference of an op's first result, for some arguments.
class Indexed {
 public:
  Indexed(const std::string& schema, const std::string& keys, const std::vector<Value>& arguments)
      : row_(schema, "float32", keys),
        sample_(row_.SampleOf(arguments)),
        formulas_(sample_, 0, {}) {}

  const Sample& sample() const { return sample_; }

  Bounds At(int64_t element, int tier) { return formulas_.At(id(), {element, 0}, tier); }

  template <typename T>
  Bounds Quickly(int64_t element) {
    Ball<T> ball;
    formulas_.Over(id(), {{element, 0}, 1}, &ball);
    return ball.bounds();
  }

  void ExpectEveryTierHolds(int64_t element, Number truth, Number widest) {
    for (const Bounds& x :
         {Quickly<double>(element), Quickly<Number>(element), At(element, 0), At(element, 1)}) {
      EXPECT_LE(x.low, truth) << element;
      EXPECT_GE(x.high, truth) << element;
      EXPECT_LE(x.high - x.low, widest) << element;
    }
  }

 private:
  Program::Id id() const { return formulas_.Condition(sample_.op->reference[0]); }

  TestRow row_;
  Sample sample_;
  Formulas formulas_;
};

// Multiples of 2^-23 below 1, whose sums of products a long double holds exactly and a double
// does not.
std::vector<float> Noise(int64_t count, std::mt19937& random) {
  std::uniform_int_distribution<int> numerator(-(1 << 23), 1 << 23);
  std::vector<float> values(count);
  for (float& x : values) x = std::ldexp(static_cast<float>(numerator(random)), -23);
  return values;
}

TEST(IndexedOracle, AProductIsEnclosedHoweverLongItsSums) {
  std::mt19937 random(1);
  for (const int64_t k : {1, 7, 8, 65, 3000}) {
    const std::vector<float> a = Noise(3 * k, random);
    const std::vector<float> b = Noise(k * 2, random);
    Indexed product("f(Tensor a, Tensor b) -> Tensor",
                    "shapes: {a: [M, K], b: [K, N], out: [M, N]}, "
                    "reference: {'out[i, j]': 'sum(k < K, a[i, k] * b[k, j])'}",
                    {Floats(a).view({3, k}), Floats(b).view({k, 2})});
    for (int64_t element = 0; element < 6; ++element) {
      Number truth = 0;
      for (int64_t p = 0; p < k; ++p)
        truth += Number{a[element / 2 * k + p]} * b[p * 2 + element % 2];
      product.ExpectEveryTierHolds(element, truth, 0x1p-46L * k);
    }
    EXPECT_EQ(WorkOfOutput(product.sample(), 0).terms, 6 * k);
  }
}

TEST(IndexedOracle, AGuardKeepsAnIndexInRange) {
  std::mt19937 random(2);
  const std::vector<float> x = Noise(40, random);
  const std::vector<float> w = Noise(11, random);
  Indexed filter("f(Tensor x, Tensor w) -> Tensor",
                 "shapes: {x: [N], w: [K], out: [N]}, "
                 "reference: {'out[i]': 'sum(k < K, i - k >= 0 ? x[i - k] * w[k] : 0)'}",
                 {Floats(x), Floats(w)});
  for (int64_t i = 0; i < 40; ++i) {
    Number truth = 0;
    for (int64_t k = 0; k <= std::min<int64_t>(i, 10); ++k) truth += Number{x[i - k]} * w[k];
    filter.ExpectEveryTierHolds(i, truth, 0x1p-44L);
  }
}

TEST(IndexedOracle, AnIndexOutOfRangeIsAMistakeInTheDeclaration) {
  Indexed shifted("f(Tensor x) -> Tensor",
                  "shapes: {x: [N], out: [N]}, reference: {'out[i]': 'x[i + 1]'}",
                  {Floats({1, 2})});
  EXPECT_EQ(shifted.At(0, 0).low, 2);
  EXPECT_THAT([&] { shifted.At(1, 0); },
              ThrowsMessage<Error>(HasSubstr("asks for index 2 in a dimension of size 2")));
}

// Its poles are 0.001 from the unit circle, and plain intervals would double at every step.
TEST(IndexedOracle, AResonantFilterStaysTightOverAHundredThousandSteps) {
  constexpr int64_t kLength = 100000;
  std::mt19937 random(3);
  const std::vector<float> x = Noise(kLength, random);
  Indexed filter(
      "f(Tensor x) -> Tensor",
      "shapes: {x: [N], out: [N]}, reference: {'out[n]': "
      "'x[n] + (n > 0 ? 1.875 * out[n - 1] : 0) - (n > 1 ? 511 / 512 * out[n - 2] : 0)'}",
      {Floats(x)});
  Number last = 0;
  Number before = 0;
  for (const float each : x)
    before = std::exchange(last, each + 1.875L * last - 511.0L / 512 * before);
  const Bounds bounds = filter.Quickly<double>(kLength - 1);
  EXPECT_LT(bounds.high - bounds.low, 1e-8);
  EXPECT_LT(bounds.low, last);
  EXPECT_GT(bounds.high, last);
}

TEST(IndexedOracle, ATransformsAnglesAreReducedExactly) {
  Indexed transform("f(Tensor x) -> Tensor",
                    "shapes: {x: [N], out: [N]}, "
                    "reference: {'out[k]': 'sum(n < N, x[n] * cos(2 * pi * k * n / N))'}",
                    {Floats(std::vector<float>(1000, 1))});
  transform.ExpectEveryTierHolds(0, 1000, 1e-9);
  transform.ExpectEveryTierHolds(999, 0, 1e-9);
}

TEST(IndexedOracle, ABrokenConditionNamesItsPlace) {
  const TestRow row("f(Tensor x) -> Tensor", "float32",
                    "shapes: {x: [N], out: [N]}, contract: any, "
                    "ensures: ['all(i < N - 1, out[i] <= out[i + 1])']");
  const Sample sample = row.SampleOf({Floats({3, 1, 2})});
  const spec::Expr& condition = row.op().ensures[0].condition.value();
  EXPECT_EQ(Decide(sample, condition, {Floats({1, 2, 3})}).answer, Decision::Answer::kHolds);
  const Decision broken = Decide(sample, condition, {Floats({1, 3, 2})});
  EXPECT_EQ(broken.answer, Decision::Answer::kFails);
  EXPECT_THAT(broken.indices, ::testing::ElementsAre(std::pair<std::string, int64_t>("i", 1)));
}

TEST(IndexedOracle, AConditionSeesBothPartsOfAComplexResult) {
  const TestRow row("f(Tensor x) -> Tensor", "complex64",
                    "shapes: {x: [N], out: [N]}, contract: any, "
                    "ensures: ['all(i < N, abs(out[i] * out[i] - x[i]) < 0.001)']");
  const auto vector = [](float real, float imag) {
    return TensorBase::from_vector(std::vector<Complex64>{{real, imag}});
  };
  const Sample sample = row.SampleOf({vector(0, 2)});
  const spec::Expr& condition = row.op().ensures[0].condition.value();
  EXPECT_EQ(Decide(sample, condition, {vector(-1, -1)}).answer, Decision::Answer::kHolds);
  EXPECT_EQ(Decide(sample, condition, {vector(1, -1)}).answer, Decision::Answer::kFails);
}

}  // namespace
}  // namespace thaw::check
