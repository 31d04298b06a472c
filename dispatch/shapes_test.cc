#include "thaw/dispatch/shapes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "thaw/core/error.h"

namespace thaw::internal {
namespace {

using ::testing::ElementsAre;
using ::testing::StrEq;
using ::testing::ThrowsMessage;
using enum ShapeEntry::Kind;
using Entries = std::vector<ShapeEntry>;

constexpr ShapeEntry kM = {kSymbol, 0, "M"};
constexpr ShapeEntry kD = {kProduct, 1, "D"};
constexpr ShapeEntry kRest = {ShapeEntry::Kind::kEllipsis, 2, "..."};
constexpr ShapeEntry kNext = {kExpr, 3, "M + 1"};

class ShapeSolverTest : public ::testing::Test {
 protected:
  std::array<ShapeSolver::Variable, 4> variables_;
  ShapeSolver solver_{"f", variables_};
};

TEST_F(ShapeSolverTest, TheLastEntryStandsAtTheAxis) {
  const Entries rows = {kRest, {kSymbol, 0, "M", /*on_axis=*/true}};
  solver_.SetAxis("dim", -3);
  ASSERT_TRUE(solver_.Match(rows, {2, 3, 4}));
  solver_.Set(3, {7});
  EXPECT_EQ(solver_.Resolve(Entries{kRest, {kExpr, 3, "M + 5", true}}), Dims({7, 3, 4}));
  EXPECT_EQ(solver_.Resolve(Entries{kRest}), Dims({3, 4}));
  EXPECT_EQ(AxesOf(rows, {2, 3, 4}, -3)[0], (Axis{"M", 2}));
  EXPECT_FALSE(solver_.Match(rows, {2, 3}));
}

TEST_F(ShapeSolverTest, InfersASymbolFromAnEntryThatIsLinearInIt) {
  solver_.Infer(0, Entries{kRest, {kExpr, 3, "2 * M + 1"}}, {5, 6, 9}, 1, 1, 3);
  EXPECT_EQ(solver_.size(0), 4);
}

TEST(AxesTest, SquaresLineUpWithEachOtherAndNotWithAVector) {
  const std::vector<Axis> square = AxesOf(Entries{kM, kM}, {3, 3});
  EXPECT_THAT(Distinguished(square), ElementsAre(Axis{"M", 3}, Axis{"M'", 3}));
  EXPECT_EQ(FindAmbiguousAxis(square, square), nullptr);
  EXPECT_NE(FindAmbiguousAxis(square, AxesOf(Entries{kM}, {3})), nullptr);
}

TEST_F(ShapeSolverTest, TheFirstTensorSetsASymbolAndTheOthersMustAgree) {
  EXPECT_TRUE(solver_.Match(Entries{kM}, {3}));
  EXPECT_TRUE(solver_.Match(Entries{kM, kM}, {3, 3}));
  EXPECT_FALSE(solver_.Match(Entries{kM}, {4}));
  EXPECT_FALSE(solver_.Match(Entries{kM}, {3, 1}));
  EXPECT_FALSE(solver_.Match(Entries{kM}, {}));
}

TEST_F(ShapeSolverTest, AnEllipsisKeepsItsDimensionsAndAProductOnlyItsSize) {
  EXPECT_FALSE(solver_.Match(Entries{kRest, kM}, {}));
  EXPECT_TRUE(solver_.Match(Entries{kRest, kM}, {2, 3, 5}));
  EXPECT_FALSE(solver_.Match(Entries{kRest}, {6}));
  EXPECT_TRUE(solver_.Match(Entries{kM, kD}, {5, 4, 2}));
  EXPECT_TRUE(solver_.Match(Entries{kD}, {8}));
  EXPECT_EQ(solver_.Resolve(Entries{kD, kM}), Dims({4, 2, 5}));
}

TEST_F(ShapeSolverTest, AnExpressionMatchesAnySizeUntilItIsSet) {
  EXPECT_TRUE(solver_.Match(Entries{kNext, kM}, {9, 3}));
  solver_.Set(kNext.variable, {solver_.size(kM.variable) + 1});
  EXPECT_TRUE(solver_.Match(Entries{kNext}, {4}));
  EXPECT_THAT([&] { solver_.CheckArgument("x", Entries{kNext, kM, kD}, {9, 3}); },
              ThrowsMessage<Error>(StrEq(
                  "f: x must have shape [M + 1, M, ...D] with M + 1 = 4, M = 3, got [9, 3]")));
}

TEST_F(ShapeSolverTest, AResultHasNoNegativeSize) {
  solver_.Set(kNext.variable, {-1});
  EXPECT_THAT([&] { solver_.ResultSizes("out", Entries{kNext}); },
              ThrowsMessage<Error>(StrEq("f: these arguments give dim 0 of out no valid size")));
}

TEST(ShapesTest, BroadcastsFromTheRightOrChangesNothing) {
  Dims common = {3, 1};
  EXPECT_TRUE(Broadcast(common, {2, 1, 0}));
  EXPECT_EQ(common, Dims({2, 3, 0}));
  EXPECT_FALSE(Broadcast(common, {7, 2, 3, 5}));
  EXPECT_EQ(common, Dims({2, 3, 0}));
}

TEST(ShapesTest, NamesAxesSoThatTheyAlign) {
  EXPECT_THAT(AxesOf(Entries{kRest, kM}, {2, 3, 5}),
              ElementsAre(Axis{"...2", 2}, Axis{"...1", 3}, Axis{"M", 5}));
  EXPECT_THAT(AxesOf(Entries{kD}, {2, 3}), ElementsAre(Axis{"D", 6}));
}

TEST(ShapesTest, AReductionKeepsTheAxesThatItDoesNotReduce) {
  const Dims sizes = {2, 3, 5};
  const ReducedShape reduced("f", sizes, {0, -1});
  EXPECT_EQ(reduced.sizes(/*keepdim=*/false), Dims{3});
  EXPECT_EQ(reduced.sizes(/*keepdim=*/true), Dims({1, 3, 1}));
  EXPECT_THAT(reduced.axes(), ElementsAre(Axis{"...2", 3}));
  EXPECT_EQ(reduced.count(), 10);
  EXPECT_EQ(ReducedShape("f", sizes, std::nullopt).count(), 30);
}

}  // namespace
}  // namespace thaw::internal
