#include "thaw/check/build/prototypes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace thaw::build {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(FortranInterface, KeepsWholePrototypesWithoutTheirParametersNames) {
  FortranInterface interface;
  interface.Read(R"(
typedef struct pair {
    float a;
} pair;
void Bound (int new /* WARNING: non-interoperable KIND */ , pair *p);
typedef struct pair {
    float a /* WARNING: Converting 'REAL(4)' to interoperable type */;
} pair;
void broken_ (int *n, /* Cannot convert 'UNKNOWN' to interoperable type */float next_ (char *s, size_t s_len);
)");
  EXPECT_THAT(interface.prototypes, ElementsAre(Pair("Bound", "void Bound(int, pair *)"),
                                                Pair("next_", "float next_(char *, size_t)")));
  EXPECT_EQ(interface.structs.size(), 1);
}

TEST(FlagsFor, KeepsFortransFlagsAndCsStandardApart) {
  const Words cflags = {"-std=c11", "-std=legacy", "-fdefault-real-8", "-O3"};
  EXPECT_THAT(FlagsFor(Language::kC, cflags), ElementsAre("-std=c11", "-O3"));
  EXPECT_THAT(FlagsFor(Language::kFortran, cflags),
              ElementsAre("-std=legacy", "-fdefault-real-8", "-O3"));
}

}  // namespace
}  // namespace thaw::build
