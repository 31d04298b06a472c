// What the structured ops take besides their declared shapes and dtypes, which `thaw check` does
// not try, and their errors.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "thaw/core/testing.h"
#include "thaw/thaw.h"

namespace thaw {
namespace {

using ::testing::ElementsAre;

class StructuredTest : public ::testing::TestWithParam<std::tuple<Backend, const char*>> {
 protected:
  void SetUp() override {
    if (backend() == Backend::kCuda) THAW_SKIP_WITHOUT_CUDA();
  }

  static Backend backend() { return std::get<0>(GetParam()); }

  template <typename T = float>
  static Tensor Of(const std::vector<T>& values, IntArrayRef sizes) {
    return Tensor::from_vector(values).view(sizes).to(backend());
  }

 private:
  const RouteGuard route_{std::get<1>(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(OnEachRoute, StructuredTest,
                         ::testing::Combine(::testing::Values(Backend::kCpu, Backend::kCuda),
                                            ::testing::Values("legacy", "native")));

TEST_P(StructuredTest, RefusesAnIndexOutOfRangeAndGoesOn) {
  const Tensor x = Of({1, 2, 3}, {3});
  for (const int64_t wrong : {int64_t{-1}, int64_t{3}, INT64_MIN, int64_t{1} << 32}) {
    SCOPED_TRACE(wrong);
    const Tensor index = Of<int64_t>({0, wrong, 1}, {3});
    THAW_EXPECT_ERROR((void)index_select(x, 0, index), "ndex");
    THAW_EXPECT_ERROR((void)gather(x, 0, index), "ndex");
    THAW_EXPECT_ERROR((void)scatter(x, 0, index, x), "ndex");
    THAW_EXPECT_ERROR(x.scatter_(0, index, 9), "ndex");
    THAW_EXPECT_ERROR(x.scatter_add_(0, index, x.clone()), "ndex");
    THAW_EXPECT_ERROR(x.index_add_(0, index, x.clone()), "ndex");
    EXPECT_THAT(x.to_vector<float>(), ElementsAre(1, 2, 3));
  }
}

TEST_P(StructuredTest, TakesLargerTensorsAndNarrowerIndices) {
  const Tensor x = Of({1, 2, 3, 4, 5, 6}, {3, 2});
  const Tensor index = Of<int32_t>({1, 0}, {2, 1});
  EXPECT_THAT(gather(x, 1, index).to_vector<float>(), ElementsAre(2, 3));
  EXPECT_THAT(scatter_add(x, 1, index, x).to_vector<float>(), ElementsAre(1, 3, 6, 4, 5, 6));
  EXPECT_THROW((void)gather(x, 1, Of<int64_t>({0, 0, 0, 0}, {4, 1})), Error);
  EXPECT_THROW((void)gather(x, 1, index.to(Dtype::kFloat32)), Error);
}

TEST_P(StructuredTest, RefusesAResultThatItWouldFillBeforeItHasReadIt) {
  const Tensor x = Of({5, 6, 7, 8}, {2, 2});
  THAW_EXPECT_ERROR(scatter_out(x, x.clone(), 1, Of<int64_t>({1, 0}, {1, 2}), x), "overlaps src");
  EXPECT_THAT(x.to_vector<float>(), ElementsAre(5, 6, 7, 8));
}

TEST_P(StructuredTest, TakesWholeNumbersThatItsIntegersHold) {
  const Tensor x = Of<uint8_t>({1, 2}, {2});
  const Tensor index = Of<int64_t>({1, 1}, {2});
  EXPECT_THAT(masked_fill(x, gt(x, 1), 7.0).to_vector<uint8_t>(), ElementsAre(1, 7));
  EXPECT_THAT(index_add(x, 0, index, x, 1.0).to_vector<uint8_t>(), ElementsAre(1, 5));
  THAW_EXPECT_ERROR((void)masked_fill(x, gt(x, 1), 7.5), "expected an integer");
  if (backend() == Backend::kCuda) return;
  const Tensor out = x.clone();
  THAW_EXPECT_ERROR(addmv_out(out, index.to(Dtype::kUInt8), x.expand({2, 2}), x, 1, 300),
                    "from 0 to 255");
  EXPECT_THAT(out.to_vector<uint8_t>(), ElementsAre(1, 2));
}

TEST_P(StructuredTest, ScalesAWholeSumAndReadsNoSelfThatIsLeftOut) {
  const RouteGuard route("native");
  std::vector<float> first(128);
  first[0] = 1;
  const Tensor columns = Of(std::vector<float>(256, 1), {128, 2}).transpose(0, 1);
  const Tensor spoilt = Of({NAN, NAN}, {2});
  EXPECT_THAT(addmv(spoilt, columns, Of(first, {128}), 0, INFINITY).to_vector<float>(),
              ElementsAre(INFINITY, INFINITY));
  EXPECT_THAT(spoilt.addmv_(columns, Of(first, {128}), -0.0).to_vector<float>(), ElementsAre(1, 1));
}

TEST_P(StructuredTest, Broadcasts) {
  const Tensor x = Of({1, 2, 3, 4}, {2, 2});
  EXPECT_THAT(addmm(Of({10, 20}, {2}), x, x).to_vector<float>(), ElementsAre(17, 30, 25, 42));
  EXPECT_THAT(masked_select(x, gt(Of({0, 1}, {2}), 0)).to_vector<float>(), ElementsAre(2, 4));
  EXPECT_THROW((void)addmm(Of({1, 2, 3}, {3}), x, x), Error);
}

TEST_P(StructuredTest, KeepsOrFlattensTheAxis) {
  const Tensor x = Of({1, 7, 7, 4, 9, 2}, {2, 3});
  const auto [values, indices] = max(x, -1, /*keepdim=*/true);
  EXPECT_EQ(values.sizes(), IntArrayRef({2, 1}));
  EXPECT_THAT(indices.to_vector<int64_t>(), ElementsAre(1, 1));
  EXPECT_EQ(argmax(x.transpose(0, 1)).item<int64_t>(), 3);
  EXPECT_EQ(argmin(x, std::nullopt, /*keepdim=*/true).sizes(), IntArrayRef({1, 1}));
  EXPECT_EQ(cumsum(Of({5}, {}), 0).dim(), 0);
}

TEST_P(StructuredTest, JoinsMixedDtypesAndLeavesOutEmptyVectors) {
  const Tensor joined = cat({Of<int32_t>({1, 2}, {1, 2}), Of({}, {0}), Of({0.5}, {1, 1})}, 1);
  EXPECT_EQ(joined.sizes(), IntArrayRef({1, 3}));
  EXPECT_THAT(joined.to_vector<float>(), ElementsAre(1, 2, 0.5));
}

TEST_P(StructuredTest, ConvertsToTheDtypeThatIsAskedFor) {
  const Tensor x = Of({100.5, 100.5, 100.5}, {3});
  EXPECT_EQ(sum(x, std::nullopt, false, Dtype::kUInt8).item<uint8_t>(), 44);
  EXPECT_THAT(cumsum(x, 0, Dtype::kInt16).to_vector<int16_t>(), ElementsAre(100, 200, 300));
  const Tensor halves = Of({60000, 60000}, {2}).to(Dtype::kFloat16);
  EXPECT_EQ(sum(halves, std::nullopt, false, Dtype::kFloat32).item<float>(), 120000);
  EXPECT_EQ(mean(Of<int8_t>({1, 2}, {2}), std::nullopt, false, Dtype::kFloat64).item<double>(),
            1.5);
}

TEST_P(StructuredTest, PromotesByTheRoundingModeAndInComparisons) {
  const Tensor x = Of<int32_t>({-7}, {1});
  EXPECT_EQ(div(x, 2, "floor").item<int32_t>(), -4);
  EXPECT_EQ(div(x, 2, "trunc").item<int32_t>(), -3);
  EXPECT_EQ(div(x, 2, std::nullopt).item<float>(), -3.5);
  THAW_EXPECT_ERROR((void)div(x, 2, "up"), "rounding_mode");
  EXPECT_TRUE(lt(x, -6.5).item<bool>());
  EXPECT_TRUE(eq(Of({0.1}, {1}).to(Dtype::kFloat16), 0.1).item<bool>());
}

}  // namespace
}  // namespace thaw
