// What `thaw check` cannot ask of the reductions: refusals, and the overloads that forward.

#include <cstdint>
#include <numeric>
#include <vector>

#include "compat_tests/testing.h"

namespace thaw::compat {
namespace {

using ::testing::ElementsAre;

class Reductions : public BackendTest {};
THAW_TEST_ON_BOTH_BACKENDS(Reductions);

TEST_P(Reductions, ExtremesRefuseAnEmptyDimensionOnBothRoutes) {
  for (const char* route : {"legacy", "native"}) {
    SCOPED_TRACE(route);
    const RouteGuard guard(route);
    const Tensor out = Make({7, 7});
    THAW_EXPECT_ERROR(amax_out(out, Empty({0, 2}), 0), "amax: each result needs at least one");
    EXPECT_THAT(Values(out), ElementsAre(7, 7));
    THAW_EXPECT_ERROR((void)amin(Empty({0, 2})), "amin: each result needs at least one");
    THAW_EXPECT_ERROR((void)amin(Empty({0, 0}), 1), "amin: each result needs at least one");
  }
  EXPECT_THAT(Shape(amax(Empty({0, 2}), 1)), ElementsAre(0));
}

TEST_P(Reductions, AMaskCountsAnyByteButZeroOnce) {
  std::vector<uint8_t> bytes(size_t{256} * 40);
  std::iota(bytes.begin(), bytes.end(), 0);
  const Tensor mask = Tensor::from_blob(bytes.data(), {40, 256}, Dtype::kBool).to(GetParam());
  EXPECT_EQ(sum(mask).item<int64_t>(), 40 * 255);
  EXPECT_THAT(Values<int64_t>(sum(mask, 1)), ::testing::Each(255));
}

TEST_P(Reductions, TheMeanOfIntegersIsRefusedWithAdvice) {
  THAW_EXPECT_ERROR((void)mean(Make<int64_t>({1, 2})), "to a floating-point dtype");
  THAW_EXPECT_ERROR((void)var_mean(Make<bool>({true})), "to a floating-point dtype");
}

TEST_P(Reductions, VarMeanHasTheOverloadsOfVar) {
  const Tensor x = Make({1, 3, 1, 3}).view({2, 2});
  const auto [biased, mean] = var_mean(x, /*unbiased=*/false);
  EXPECT_THAT(Values(biased), ElementsAre(1));
  EXPECT_THAT(Values(mean), ElementsAre(2));
  const auto [variances, means] = var_mean(x, 1, /*unbiased=*/true, /*keepdim=*/true);
  EXPECT_THAT(Values(variances), ElementsAre(2, 2));
  EXPECT_THAT(Shape(means), ElementsAre(2, 1));
}

TEST_P(Reductions, EitherResultOfVarMeanMayReplaceItsOneElement) {
  const Tensor x = Make({5, 6}).view({2, 1});
  const Tensor y = Empty({2, 1});
  var_mean_out(x, y, x, 1, /*correction=*/0, /*keepdim=*/true);
  EXPECT_THAT(Values(x), ElementsAre(0, 0));
  EXPECT_THAT(Values(y), ElementsAre(5, 6));
  var_mean_out(x, y, y, 1, /*correction=*/0, /*keepdim=*/true);
  EXPECT_THAT(Values(x), ElementsAre(0, 0));
  EXPECT_THAT(Values(y), ElementsAre(5, 6));
}

}  // namespace
}  // namespace thaw::compat
