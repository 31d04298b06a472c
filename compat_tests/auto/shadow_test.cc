#include <derived/derived.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "thaw/compat_tests/auto/kernels.h"

namespace thaw {
namespace {

using derived::Tensor;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class AutoShadowTest : public ::testing::Test {
 protected:
  AutoShadowTest() {
    set_routes("shadow@100%");
    reset_call_counts();
    set_shadow_options({.on_mismatch = [this](const Mismatch& m) { found_.push_back(m.message); }});
  }
  ~AutoShadowTest() override {
    kernels::way = "";
    set_routes("");
    set_shadow_options({});
  }

  static Tensor Wave(int64_t rows, int64_t length, float pitch) {
    Tensor wave = Tensor::empty({rows, length}, Dtype::kFloat32);
    for (int64_t i = 0; i < wave.numel(); ++i)
      wave.data_ptr<float>()[i] = std::sin(pitch * static_cast<float>(i));
    return wave;
  }

  static void Call() { (void)derived::dots(Wave(12, 80, 1), Wave(1, 80, 2).view({80})); }

  std::vector<std::string> found_;
};

TEST_F(AutoShadowTest, AnotherOrderOfASumThatCancelsAgrees) {
  Call();
  EXPECT_THAT(found_, IsEmpty());
  int64_t compared = 0;
  for (const auto& row : call_counts()) compared += row.compared;
  EXPECT_EQ(compared, 1);
}

TEST_F(AutoShadowTest, AMismatchSaysWhichBoundItBreaks) {
  kernels::way = "tf32";
  Call();
  EXPECT_THAT(found_, ElementsAre(HasSubstr("shadow's cheap bound for `auto`, on 80 terms")));
}

}  // namespace
}  // namespace thaw
