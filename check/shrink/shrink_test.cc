#include "thaw/check/shrink/shrink.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "thaw/check/cases/testing.h"

namespace thaw::check {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::SizeIs;
using Elements = std::vector<float>;

Elements ElementsOf(const Sample& sample) { return sample.inputs[0].tensor()->to_vector<float>(); }

class ShrinkTest : public ::testing::Test {
 protected:
  // Starts from 100.25, 101.25 and so on, stepped, on three threads.
  Lead Shrunk(const std::function<bool(const Elements&, const Trial&)>& fails,
              const std::string& domain = "{}") {
    const TestRow& row =
        row_.emplace("f(Tensor x) -> Tensor", "float32", "kind: elementwise, domain: " + domain);
    Elements x(100);
    std::iota(x.begin(), x.end(), 100.25F);
    const Sample sample = row.SampleOf({Floats(x)});
    Trial trial = Trial::Plain(sample, Isa::kBaseline);
    trial.patterns[0] = Pattern::kStepped;
    trial.settings.threads = 3;
    retrial_.fails = [&](const Sample& smaller, const Trial& plainer) {
      return fails(ElementsOf(smaller), plainer) ? std::optional(Lead{{}, {}, smaller, plainer})
                                                 : std::nullopt;
    };
    return Shrink({{}, {}, sample, trial}, row.sampler(), retrial_);
  }

  std::optional<TestRow> row_;
  Retrial retrial_;
};

TEST_F(ShrinkTest, KeepsTheOneElementThatFailsWithAsFewDigitsAsWillDo) {
  const Lead lead = Shrunk([](const Elements& x, const Trial&) {
    return std::ranges::any_of(x, [](float y) { return y >= 150 && y < 151; });
  });
  EXPECT_THAT(ElementsOf(lead.sample), ElementsAre(150));
}

TEST_F(ShrinkTest, FindsTheLeastLengthAndMakesItsValuesPlain) {
  const Lead lead = Shrunk([](const Elements& x, const Trial&) { return x.size() > 16; });
  EXPECT_EQ(ElementsOf(lead.sample), Elements(17, 1));
}

TEST_F(ShrinkTest, LeavesOfATrialWhatTheFaultNeeds) {
  const Lead lead =
      Shrunk([](const Elements&, const Trial& trial) { return trial.settings.threads > 1; });
  EXPECT_EQ(lead.trial.settings.threads, 3);
  EXPECT_THAT(lead.trial.patterns, Each(Pattern::kContiguous));
}

TEST_F(ShrinkTest, StaysInTheDomain) {
  const Lead lead = Shrunk([](const Elements&, const Trial&) { return true; },
                           "{x: [64, 256], x.numel: [3, 100]}");
  EXPECT_THAT(ElementsOf(lead.sample), ElementsAre(64, 64, 64));
}

TEST_F(ShrinkTest, AnErrorInAnAttemptLosesNothing) {
  const Lead lead = Shrunk([](const Elements& x, const Trial&) {
    THAW_CHECK(x.size() >= 10, "the reference failed");
    return true;
  });
  EXPECT_THAT(ElementsOf(lead.sample), SizeIs(10));
}

TEST_F(ShrinkTest, StopsWhenAttemptsCostTooMuch) {
  int attempts = 0;
  retrial_.is_spent = [&] { return attempts == 2; };
  Shrunk([&](const Elements&, const Trial&) { return ++attempts < 0; });
  EXPECT_EQ(attempts, 2);
}

}  // namespace
}  // namespace thaw::check
