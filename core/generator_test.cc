#include "thaw/core/generator.h"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "thaw/core/testing.h"

namespace thaw {
namespace {

TEST(GeneratorTest, StillWorksAfterAMove) {
  Generator first(7);
  const Generator second = std::move(first);  // NOLINT(performance-move-const-arg)
  first.reserve(3);                           // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(second.offset(), 3);
}

TEST(GeneratorTest, GivesThreadsRangesThatDoNotMeet) {
  constexpr int kThreads = 4;
  constexpr size_t kEach = 5000;
  const Generator generator(7);
  std::vector<uint64_t> offsets(kThreads * kEach);
  {
    std::vector<std::jthread> threads(kThreads);
    for (int t = 0; t < kThreads; ++t) {
      threads[t] = std::jthread([&, t] {
        for (size_t i = 0; i < kEach; ++i) offsets[t * kEach + i] = generator.reserve(3).offset;
      });
    }
  }
  std::ranges::sort(offsets);
  for (size_t i = 0; i < offsets.size(); ++i) ASSERT_EQ(offsets[i], 3 * i);
}

TEST(GeneratorTest, ReseedingRestartsTheOffsetAndEveryEngine) {
  const Generator generator(7);
  const uint64_t first = (*generator.engine<std::mt19937_64>())();
  EXPECT_NE((*generator.engine<std::mt19937_64>())(), first);
  generator.reserve(5);
  generator.manual_seed(7);
  EXPECT_EQ(generator.offset(), 0);
  EXPECT_EQ((*generator.engine<std::mt19937_64>())(), first);
}

TEST(GeneratorTest, NeverWrapsAround) {
  const Generator generator(7);
  generator.set_offset(UINT64_MAX - 1);
  THAW_EXPECT_ERROR(generator.reserve(2), "used up");
  EXPECT_EQ(generator.offset(), UINT64_MAX - 1);
}

TEST(GeneratorTest, AStandInIsThisThreadsDefaultAlone) {
  manual_seed(1);
  const Generator stand_in(2);
  {
    const internal::DefaultGeneratorGuard guard(stand_in);
    EXPECT_EQ(default_generator().seed(), 2);
    std::jthread([] { EXPECT_EQ(default_generator().seed(), 1); }).join();
  }
  EXPECT_EQ(default_generator().seed(), 1);
}

}  // namespace
}  // namespace thaw
