// The shim beside the preserved functions, which have the prefix legacy_.

#include <TH/TH.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <span>
#include <vector>

#include "thaw/legacy_th/THOps.h"
#include "thaw/th_shim/testing.h"
#include "thaw/th_shim/wide.h"
#include "thaw/thaw.h"

namespace thaw::th_shim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Transposed, offset, and far from its mean of 1000.
Owned Awkward() {
  const Owned whole = THFloatTensor_newWithSize2d(8, 37);
  for (int i = 0; i < 8 * 37; ++i) {
    THFloatTensor_data(whole)[i] = static_cast<float>(1000 + std::sin(i));
  }
  return THFloatTensor_newTranspose(Owned(THFloatTensor_newNarrow(whole, 0, 1, 5)), 0, 1);
}

THGenerator Seeded(uint64_t seed) {
  THGenerator generator;
  THRandom_manualSeed(&generator, seed);
  return generator;
}

INSTANTIATE_TEST_SUITE_P(Shim, OnEachRoute, ::testing::Values("legacy", "native", "shadow@100%"));

TEST_P(OnEachRoute, ResizesAResultOfAnyShape) {
  const Owned out = THFloatTensor_newWithSize2d(4, 4);
  THFloatTensor_log2(out, Vector({1, 2, 8}));
  EXPECT_THAT(Sizes(out), ElementsAre(3));
  EXPECT_THAT(Values(out), ElementsAre(0, 1, 3));
  THFloatTensor_neg(out, Owned());
  EXPECT_THAT(Sizes(out), ElementsAre(0));
}

TEST_P(OnEachRoute, WritesThroughAViewOfTheRightShape) {
  const Owned matrix = THFloatTensor_newWithSize2d(2, 2);
  THFloatTensor_zero(matrix);
  THFloatTensor_neg(Owned(THFloatTensor_newSelect(matrix, 1, 1)), Vector({1, 2}));
  EXPECT_THAT(Values(matrix), ElementsAre(0, -1, 0, -2));
}

TEST_P(OnEachRoute, TakesAResultThatOverlapsItsSource) {
  const Owned x = Vector({1, 2, 4});
  THFloatTensor_neg(Owned(THFloatTensor_newNarrow(x, 0, 0, 2)),
                    Owned(THFloatTensor_newNarrow(x, 0, 1, 2)));
  EXPECT_THAT(Values(x), ElementsAre(-2, -4, 4));
  THFloatTensor_var(x, x, 0, 0, 1);
  EXPECT_THAT(Sizes(x), ElementsAre(1));
  EXPECT_NEAR(Values(x)[0], 52.0 / 3, 1e-5);
}

TEST_P(OnEachRoute, TakesArrays) {
  double x[] = {1, 4};
  THDoubleVector_log2(x, x, 2);
  EXPECT_THAT(x, ElementsAre(0, 2));
}

TEST_P(OnEachRoute, ReadsTheFlagAsBiased) {
  const Owned x = Vector({1, 3});
  const Owned out;
  EXPECT_EQ(THFloatTensor_varall(x, 1), 1);
  EXPECT_EQ(THFloatTensor_varall(x, 0), 2);
  THFloatTensor_std(out, x, 0, 1, 0);
  EXPECT_THAT(Sizes(out), ElementsAre());
  EXPECT_THAT(Values(out), ElementsAre(1));
  THFloatTensor_var(x, out, 0, 1, 1);
  EXPECT_THAT(Sizes(x), ElementsAre(1));
  EXPECT_THAT(Values(x), ElementsAre(0));
}

TEST_P(OnEachRoute, GivesVarallInDoublePrecision) {
  EXPECT_DOUBLE_EQ(THFloatTensor_varall(Vector({0, 0, 1}), 0), 1.0 / 3);
  EXPECT_DOUBLE_EQ(THFloatTensor_varall(Vector({-0x1p100F, 0x1p100F}), 1), 0x1p200);
  EXPECT_NEAR(THFloatTensor_stdall(Awkward(), 0), legacy_THFloatTensor_stdall(Awkward(), 0), 1e-14);
  EXPECT_TRUE(std::isnan(THFloatTensor_varall(Owned(), 0)));
}

TEST_P(OnEachRoute, KeepsDoublePrecisionOverALongStridedTensor) {
  const Owned whole = THFloatTensor_newWithSize2d(151, 149);
  for (int i = 0; i < 151 * 149; ++i) {
    THFloatTensor_data(whole)[i] = static_cast<float>(1e6 + i / 5000.0 + std::sin(i));
  }
  const Owned x = THFloatTensor_newTranspose(whole, 0, 1);
  EXPECT_EQ(THFloatTensor_sumall(x),
            legacy_THFloatTensor_sumall(x));  // Every partial sum is exact.
  EXPECT_EQ(THFloatTensor_meanall(x), legacy_THFloatTensor_meanall(x));
  EXPECT_NEAR(THFloatTensor_varall(x, 0), legacy_THFloatTensor_varall(x, 0), 1e-12);
}

void StdOfAll(const thaw::TensorBase& out, const thaw::TensorBase& self,
              const thaw::OptionalIntArrayRef& dim) {
  thaw::native::cpu::std(out, self, dim, /*correction=*/1);
}

TEST(Wide, GivesDoublePrecisionForAnyKernel) {
  float values[] = {1, 3};
  EXPECT_DOUBLE_EQ(
      thaw::th_shim::Wide<StdOfAll>(thaw::Tensor::from_blob(values, {2}, thaw::Dtype::kFloat32)),
      std::sqrt(2.0));
}

TEST_P(OnEachRoute, TakesThsOrderOfOperands) {
  const Owned x = Vector({1, 2, 3, 4});
  const Owned square = Vector({10, 20, 30, 40});
  THFloatTensor_resize2d(square, 2, 2);
  const Owned out;
  THFloatTensor_cadd(out, x, 2, square);
  EXPECT_THAT(Sizes(out), ElementsAre(4));
  EXPECT_THAT(Values(out), ElementsAre(21, 42, 63, 84));
  THFloatTensor_sub(out, out, 1);
  THFloatTensor_add_scaled(out, out, 2, -10);
  THFloatTensor_div(out, out, 2);
  EXPECT_THAT(Values(out), ElementsAre(0, 10.5, 21, 31.5));
  THFloatTensor_cminValue(out, x, 2);
  THFloatTensor_cinv(out, out);
  EXPECT_THAT(Values(out), ElementsAre(1, 0.5, 0.5, 0.5));
  const Owned one = Vector({1});
  EXPECT_THAT(Raised([&] { THFloatTensor_cmul(out, x, one); }),
              StartsWith("error: inconsistent tensor sizes"));
}

TEST_P(OnEachRoute, KeepsIntegersInTheirType) {
  THCharTensor* x = THCharTensor_newWithSize1d(2);
  THCharTensor_fill(x, -127);
  EXPECT_EQ(THCharTensor_sumall(x), -254);
  THCharTensor_sum(x, x, 0, 1);
  EXPECT_EQ(THCharTensor_get1d(x, 0), 2);
  THCharTensor_add(x, x, -9);
  THCharTensor_div(x, x, 2);
  EXPECT_EQ(THCharTensor_maxall(x), -3);
  EXPECT_THAT(Raised([&] { THCharTensor_div(x, x, 0); }),
              StartsWith("error: integer division by zero"));
  THCharTensor_free(x);
}

TEST_P(OnEachRoute, GivesTheIndexOfTheFirstExtreme) {
  const Owned x = Vector({1, 5, 5, 2, NAN, NAN, -0.0F, 0, -1});
  THFloatTensor_resize2d(x, 3, 3);
  const Owned out;
  THLongTensor* indices = THLongTensor_new();
  THFloatTensor_max(out, indices, x, 1, 0);
  EXPECT_THAT(std::span(THLongTensor_data(indices), 3), ElementsAre(1, 1, 0));
  EXPECT_THAT(Values(out), ElementsAre(5, ::testing::IsNan(), 0));
  EXPECT_TRUE(std::signbit(Values(out)[2]));
  THFloatTensor_min(x, indices, x, 0, 1);
  EXPECT_THAT(std::span(THLongTensor_data(indices), 3), ElementsAre(2, 1, 1));
  EXPECT_THAT(Sizes(x), ElementsAre(1, 3));
  THLongTensor_free(indices);
  const Owned empty;
  EXPECT_THAT(Raised([&] { THFloatTensor_maxall(empty); }),
              StartsWith("argument 1: tensor must have one dimension"));
}

TEST_P(OnEachRoute, DrawsFromThsDistributions) {
  THGenerator generator = Seeded(3);
  const Owned x = THFloatTensor_newWithSize1d(10000);
  const auto expect = [&](double mean, double deviation) {
    EXPECT_NEAR(THFloatTensor_meanall(x), mean, deviation * 0.06);  // Six standard errors.
    EXPECT_NEAR(THFloatTensor_stdall(x, 0), deviation, deviation * 0.12);
  };
  THFloatTensor_geometric(x, &generator, 0.2);  // The chance of failure.
  expect(1.25, std::sqrt(0.2) / 0.8);
  THFloatTensor_geometric(x, &generator, 1e-300);
  expect(1, 0);
  THFloatTensor_uniform(x, &generator, 2, 8);
  expect(5, std::sqrt(3));
  THFloatTensor_normal(x, &generator, -1, 3);
  expect(-1, 3);
  THFloatTensor_exponential(x, &generator, 4);
  expect(0.25, 0.25);
  THFloatTensor_bernoulli(x, &generator, 0.2);
  expect(0.2, 0.4);
}

TEST_P(OnEachRoute, ReachesTheCustomOps) {
  const Owned x = Vector({3, 4, 0.25, 0.5});
  THFloatTensor_resize2d(x, 2, 2);
  THFloatTensor_renorm(x, x, 2, 0, 2.5);
  EXPECT_THAT(Values(x), ElementsAre(1.5, 2, 0.25, 0.5));
  EXPECT_THAT(Raised([&] { THFloatTensor_renorm(x, x, 0, 0, 1); }),
              StartsWith("argument 2: non-positive-norm"));
  THFloatTensor_histc(x, x, 4, 0, 2);
  EXPECT_THAT(Values(x), ElementsAre(1, 1, 0, 2));
}

TEST_P(OnEachRoute, RaisesThsOwnErrors) {
  const Owned x = Vector({1, 2});
  const Owned empty;
  THGenerator generator = Seeded(1);
  EXPECT_THAT(Raised([&] { THFloatTensor_geometric(x, &generator, 1.5); }),
              StartsWith("argument 1: must be > 0 and < 1"));
  EXPECT_EQ(Raised([&] { THFloatTensor_geometric(empty, &generator, 1.5); }), "");
  EXPECT_THAT(Raised([&] { THFloatTensor_var(empty, x, -1, 0, 0); }),
              StartsWith("argument 3: dimension -1 out of range"));
  EXPECT_THAT(Values(x), ElementsAre(1, 2));
  THGenerator untouched = Seeded(1);
  EXPECT_EQ(THRandom_random(&generator), THRandom_random(&untouched));
}

TEST_P(OnEachRoute, HandsTheDispatchersErrorsToTheHandler) {
  const Owned expanded = THFloatTensor_newWithStorage1d(nullptr, 0, 2, 0);
  const Owned x = Vector({1, 2});
  EXPECT_THAT(Raised([&] { THFloatTensor_neg(expanded, x); }),
              AllOf(StartsWith("error: neg"), HasSubstr("overlaps itself")));
}

TEST(Shim, IsThBitForBitOnTheLegacyRoute) {
  const RouteGuard route("legacy");
  const Owned x = Awkward();
  const Owned got;
  const Owned want;
  for (const int biased : {0, 1}) {
    EXPECT_EQ(THFloatTensor_varall(x, biased), legacy_THFloatTensor_varall(x, biased));
    EXPECT_EQ(THFloatTensor_stdall(x, biased), legacy_THFloatTensor_stdall(x, biased));
    THFloatTensor_std(got, x, biased, biased, 1);
    legacy_THFloatTensor_std(want, x, biased, biased, 1);
    EXPECT_EQ(Sizes(got), Sizes(want));
    EXPECT_EQ(Values(got), Values(want));
  }
}

TEST(Shim, ContinuesThsStreamOnTheLegacyRoute) {
  for (const char* rules : {"legacy", "shadow@100%"}) {
    const RouteGuard route(rules);
    THGenerator ours = Seeded(42);
    THGenerator theirs = Seeded(42);
    const Owned got = Awkward();
    const Owned want = Awkward();
    const Owned one = Vector({0});
    for (int round = 0; round < 3; ++round) {
      THFloatTensor_geometric(got, &ours, 0.7);
      legacy_THFloatTensor_geometric(want, &theirs, 0.7);
      EXPECT_EQ(Values(got), Values(want));
      EXPECT_EQ(THRandom_random(&ours), THRandom_random(&theirs));
      // Every second one is a spare, which takes no words.
      THFloatTensor_normal(one, &ours, 0, 1);
      EXPECT_EQ(Values(one)[0], static_cast<float>(THRandom_normal(&theirs, 0, 1)));
    }
  }
}

TEST(Shim, DrawsRepeatablyOnTheNativeRoute) {
  const RouteGuard route("native");
  THGenerator generator = Seeded(42);
  const auto draw = [&] {
    const Owned x = THFloatTensor_newWithSize1d(10000);
    THFloatTensor_geometric(x, &generator, 0.2);
    return Values(x);
  };
  const std::vector<float> first = draw();
  EXPECT_NE(draw(), first);
  THRandom_manualSeed(&generator, 42);
  EXPECT_EQ(draw(), first);
}

TEST(Shim, RoutesVarallByTheTensorsOwnDtype) {
  const RouteGuard route("native,var:cpu:float32=legacy");
  thaw::reset_call_counts();
  thaw::set_call_counting(true);
  THFloatTensor_varall(Awkward(), 0);
  thaw::set_call_counting(false);
  const std::vector<thaw::CallCounts> counts = thaw::call_counts();
  ASSERT_EQ(counts.size(), 1);
  EXPECT_EQ(counts[0].dtype, thaw::Dtype::kFloat32);
  EXPECT_EQ(counts[0].legacy, 1);
}

TEST(Shim, FollowsThSetNumThreads) {
  const thaw::internal::CpuSettingsGuard restore;
  THSetNumThreads(3);
  THFloatTensor_neg(Owned(), Owned());
  THSetNumThreads(0);
  EXPECT_EQ(thaw::num_threads(), 3);
}

}  // namespace
}  // namespace thaw::th_shim::testing
