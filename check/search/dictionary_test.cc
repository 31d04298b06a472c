#include "thaw/check/search/dictionary.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>

namespace thaw::check {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

std::vector<internal::Number> Likely(Word word, Dtype dtype,
                                     std::optional<spec::Range> domain = {}) {
  Dictionary dictionary;
  dictionary.Add(word);
  Random random(0);
  return dictionary.For(Values(dtype, domain), Dictionary::Reach::kLikely, random);
}

TEST(Dictionary, ReadsAFloatFromAnImmediateAndGivesTheSignsThatTheDomainHas) {
  const Word word = {std::bit_cast<uint32_t>(-5.25F), true};
  EXPECT_THAT(Likely(word, dtype_of<float>), ElementsAre(-5.25, 5.25));
  EXPECT_THAT(Likely(word, dtype_of<float>, spec::Range{0, 6}), ElementsAre(5.25));
  EXPECT_THAT(Likely(word, dtype_of<float>, spec::Range{0, 5}), ElementsAre());
}

TEST(Dictionary, RoundsADoubleThatAFloatIsComparedWith) {
  EXPECT_THAT(Likely({std::bit_cast<uint64_t>(1.37)}, dtype_of<float>), Contains(1.37F));
}

TEST(Dictionary, ReadsTheLanesOfAVectorOfShortIntegers) {
  EXPECT_THAT(Likely({0xfc18fc18fc18fc18}, dtype_of<int16_t>), IsSupersetOf({-1000, 1000}));
  EXPECT_THAT(Likely({0xb7b7b7b7b7b7b7b7}, dtype_of<uint8_t>), Contains(0xb7));
}

TEST(Dictionary, ASizeIsNeitherTinyNorVast) {
  Dictionary dictionary;
  for (const uint64_t bits : {8, 3719, 1 << 30}) dictionary.Add(Word{bits, true});
  EXPECT_THAT(dictionary.Sizes(65), ElementsAre(3719));
}

}  // namespace
}  // namespace thaw::check
