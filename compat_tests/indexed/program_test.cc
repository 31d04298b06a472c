// The fronts of ops.yaml, and shadow on their indexed contracts.

#include <indexed/indexed.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "thaw/compat_tests/indexed/kernels.h"
#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::indexed::Tensor;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

template <typename T = float>
Tensor Of(const std::vector<T>& values) {
  return Tensor::from_vector(values);
}

// 1, 2, 3 and so on.
Tensor Ramp(IntArrayRef sizes) {
  Tensor tensor = Tensor::empty(sizes);
  std::iota(tensor.data_ptr<float>(), tensor.data_ptr<float>() + tensor.numel(), 1);
  return tensor;
}

auto Refuses(const std::string& message) { return ThrowsMessage<Error>(HasSubstr(message)); }

TEST(FrontTest, FlagsDecideWhichSizeIsWhich) {
  EXPECT_THAT(indexed::product(Ramp({2, 3}), Ramp({3, 4}), false, false).sizes(),
              ElementsAre(2, 4));
  EXPECT_THAT(indexed::product(Ramp({3, 2}), Ramp({4, 3}), true, true).sizes(), ElementsAre(2, 4));
  EXPECT_THAT([] { (void)indexed::product(Ramp({2, 3}), Ramp({3, 4}), false, true); },
              Refuses("b must have shape [tb ? N : K, tb ? K : N] with tb ? N : K = 3, "
                      "tb ? K : N = 3, got [3, 4]"));
}

TEST(FrontTest, AnAxisCountsFromEitherEnd) {
  for (const int64_t dim : {0, -2}) {
    EXPECT_THAT(indexed::scan(Ramp({2, 3}), dim).to_vector<float>(), ElementsAre(1, 2, 3, 5, 7, 9));
  }
  EXPECT_THAT([] { (void)indexed::scan(Ramp({2, 3}), 2); },
              Refuses("scan: dim must be in [-2, 1] for x, got 2"));
}

TEST(FrontTest, ASymbolFollowsFromAComputedSize) {
  const Tensor x = Of<int32_t>({1, 2, 3, 4, 5});
  const Tensor w = Of<int32_t>({1, 10});
  EXPECT_THAT(indexed::filter(x, w, {3}).to_vector<int32_t>(), ElementsAre(41, 52));
  EXPECT_THAT([&] { (void)indexed::filter(x, w, {6}); }, Refuses("x must have shape"));
  EXPECT_THAT([&] { (void)indexed::filter(x, w, {}); }, Refuses("there is no gap[0]"));
  EXPECT_THAT([&] { (void)indexed::filter(x, w, {1, 0}); }, Refuses("each gap must be positive"));
}

class ShadowTest : public ::testing::Test {
 protected:
  ShadowTest() {
    set_routes("shadow@100%");
    reset_call_counts();
    set_shadow_options({.on_mismatch = [this](const Mismatch& m) { found_.push_back(m.message); }});
  }
  ~ShadowTest() override {
    kernels::faulty = false;
    set_routes("");
    set_shadow_options({});
  }

  // The calls that were compared, and those that were skipped.
  static std::pair<int64_t, int64_t> Counts() {
    std::pair<int64_t, int64_t> counts;
    for (const auto& row : call_counts()) {
      counts.first += row.compared;
      counts.second += row.skipped;
    }
    return counts;
  }

  // Down each column: a large number, many that legacy loses, and the large one's opposite.
  static Tensor Cancelling(int64_t length, int64_t columns) {
    std::vector<float> values(length * columns, 0x1p-6F);
    std::fill_n(values.begin(), columns, 0x1p19F);
    std::fill_n(values.rbegin(), columns, -0x1p19F);
    return Of(values).view({length, columns});
  }

  std::vector<std::string> found_;
};

TEST_F(ShadowTest, ARecurrenceInAScaleAllowsForASumThatCancels) {
  (void)indexed::scan(Cancelling(2000, 2), 0);
  EXPECT_THAT(found_, IsEmpty());
  EXPECT_EQ(Counts(), std::pair(int64_t{1}, int64_t{0}));
}

TEST_F(ShadowTest, TheWidestDifferenceIsHeldToItsOwnScale) {
  kernels::faulty = true;
  (void)indexed::scan(Ramp({3, 2}), 0);
  (void)indexed::product(Of({1, 0}).view({1, 2}), Of({1, 2, 3, 4}).view({2, 2}), false, true);
  EXPECT_THAT(found_, ElementsAre(HasSubstr("out[2, 0] is 9 from legacy and 5 from native"),
                                  HasSubstr("out[0, 1] is 3 from legacy and 2 from native; they "
                                            "may differ by 1.43e-06")));
}

TEST_F(ShadowTest, AnEndOfTheDomainFollowsTheCall) {
  (void)indexed::gather(Ramp({3}), Of<int64_t>({0, 2}));
  EXPECT_EQ(Counts(), std::pair(int64_t{1}, int64_t{0}));
  (void)indexed::gather(Ramp({3}).narrow(0, 0, 2), Of<int64_t>({0, 2}));
  EXPECT_EQ(Counts(), std::pair(int64_t{1}, int64_t{1}));
}

}  // namespace
}  // namespace thaw
