#include "thaw/check/search/solve.h"

#include <gtest/gtest.h>

#include <cmath>

namespace thaw::check {
namespace {

using internal::Number;

class SolveTest : public ::testing::Test {
 protected:
  std::optional<Number> Solved(const Knob& knob, Number a, Number b, const Gauge& gap) {
    calls_ = 0;
    return Solve(knob, {a, gap(a).value()}, {b, gap(b).value()}, [&](Number x) {
      ++calls_;
      return gap(x);
    });
  }

  const Values floats_ = {dtype_of<float>, std::nullopt};
  const Knob real_ = {Knob::Kind::kScalar, 0, 0, &floats_};
  const Knob size_ = {Knob::Kind::kSize, 0, 0};
  int calls_ = 0;
};

TEST_F(SolveTest, ALinearGapTakesOneCall) {
  EXPECT_EQ(Solved(size_, 4, 5, [](Number n) { return 3 * n + 1 - 4300; }), 1433);
  EXPECT_EQ(calls_, 1);
}

TEST_F(SolveTest, EndsBesideTheChangeOfSignOfAnyRisingFunction) {
  Random random(0);
  for (int i = 0; i < 200; ++i) {
    const Number power = 0.5 + 3 * random.Unit();
    const Number root = std::exp2(20 * random.Unit() - 10);
    const auto gap = [&](Number x) {
      return std::copysign(std::pow(std::fabs(x), power), x) - std::pow(root, power);
    };
    const std::optional<Number> x = Solved(real_, 1, 1.375, gap);
    ASSERT_TRUE(x) << power << " " << root;
    EXPECT_LE(std::fabs(*x - root), floats_.format().Ulp(root)) << power << " " << root;
  }
}

TEST_F(SolveTest, GivesUpOnASizeThatNoSampleHas) {
  EXPECT_FALSE(Solved(size_, 4, 5, [](Number n) { return n - 0x7fffffff; }));
  EXPECT_EQ(calls_, 0);
}

TEST_F(SolveTest, GivesUpSoonOnAGapThatNeverCloses) {
  EXPECT_FALSE(Solved(real_, 1, 2, [](Number x) { return x * x + 1; }));
  EXPECT_LT(calls_, 10);
}

}  // namespace
}  // namespace thaw::check
