#include "thaw/check/listing/listing.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "thaw/check/listing/coverage.h"
#include "thaw/check/listing/sass.h"

namespace thaw::check {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// `kernel` has a branch on line 3, a checked sum, an arm on line 5, and a call through a table.
constexpr std::string_view kText =
    "0000000000001000 <memcpy@plt>:\n"
    "    1000:\tjmp    *0x2fca(%rip)        # 4000 <memcpy@GLIBC_2.14>\n"
    "0000000000001100 <kernel>:\n"
    "kernel():\n"
    "/src/new.c:2\n"
    "    1100:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "/src/new.c:3\n"
    "    1105:\tcmp    $0x309,%rax\n"
    "    1108:\tjne    1120 <kernel+0x20>\n"
    "/src/new.c:3 (discriminator 1)\n"
    "    1110:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "    1115:\tcall   1000 <memcpy@plt>\n"
    "/src/new.c:4\n"
    "    1120:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "    1125:\tje     1140 <kernel+0x40>\n"
    "    1130:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "    1135:\tcall   1020 <__ubsan_handle_add_overflow@plt>\n"
    "/src/new.c:5\n"
    "    1140:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "/usr/include/xmmintrin.h:90\n"
    "    1145:\tcall   1030 <__asan_report_load4@plt>\n"
    "    114a:\tlea    0x3456(%rip),%rax        # 5000 <table>\n"
    "    1150:\tret\n"
    "0000000000001200 <listed>:\n"
    "/src/new.c:9\n"
    "    1200:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "    1205:\tcall   1400 <assembly>\n"
    "    120a:\tret\n"
    "0000000000001300 <unrelated>:\n"
    "/src/new.c:12\n"
    "    1300:\tcall   1010 <__sanitizer_cov_trace_pc@plt>\n"
    "    1305:\tret\n"
    "0000000000001400 <assembly>:\n"
    "    1400:\tlock addl $0x1,(%rdi)\n"
    "    1404:\tret\n"
    "0000000000005000 l     O .data.rel.ro\t0000000000000010              table\n"
    "0000000000005008 R_X86_64_RELATIVE  *ABS*+0x0000000000001200\n"
    "0000000000005010 R_X86_64_RELATIVE  *ABS*+0x0000000000001300\n";

const Listing& Example() {
  static const Listing listing(kText, [](std::string_view path, int number) {
    return path == "/src/new.c" ? std::optional(Line{"new.c", number}) : std::nullopt;
  });
  return listing;
}

// Each path is the blocks of one function in one call.
using Paths = std::vector<std::vector<uint64_t>>;

Tallies TalliesOf(const Paths& paths) {
  Flows flows;
  for (const std::vector<uint64_t>& path : paths) {
    for (size_t i = 0; i < path.size(); ++i)
      flows[path[i]].insert(i + 1 < path.size() ? path[i + 1] : 0);
  }
  return TallyLines(Example(), Example().ReachableFrom({0x1100}), flows);
}

Coverage CoverageOf(const Paths& paths) { return SumUp(TalliesOf(paths), {}); }

TEST(Listing, FollowsCallsAndTablesButNotTheTableAfter) {
  std::vector<std::string> names;
  for (const Listing::Function* each : Example().ReachableFrom({0x1105}))
    names.push_back(each->name);
  EXPECT_THAT(names, UnorderedElementsAre("kernel", "listed", "assembly"));
}

TEST(Listing, KnowsWhatAFunctionImportsAndWhetherItLocks) {
  EXPECT_THAT(Example().ReachableFrom({0x1100})[0]->imports, Contains("memcpy"));
  EXPECT_FALSE(Example().ReachableFrom({0x1100})[0]->locks);
  EXPECT_TRUE(Example().ReachableFrom({0x1400})[0]->locks);
}

TEST(Listing, GivesInlinedCodeTheLineOfItsCaller) {
  EXPECT_EQ(to_string(*Example().LineOfCall(0x114a)), "new.c:5");
  EXPECT_EQ(Example().LineOfCall(0x1404), nullptr);
  EXPECT_EQ(Example().LineOfCall(0x9000), nullptr);
}

TEST(Coverage, TellsALineThatNeverRanFromABranchThatNeverDid) {
  const Coverage coverage = CoverageOf({{0x1105, 0x1125, 0x1145}});
  EXPECT_EQ(coverage.lines, 5);
  EXPECT_EQ(coverage.lines_reached, 4);
  EXPECT_THAT(coverage.unreached, ElementsAre("new.c:9"));
  EXPECT_THAT(coverage.partly_reached, ElementsAre("new.c:3"));
}

TEST(Coverage, KnowsOfAnIfThatWasNeverSkipped) {
  EXPECT_THAT(CoverageOf({{0x1105, 0x1115, 0x1125, 0x1145}}).partly_reached,
              ElementsAre("new.c:3"));
}

TEST(Coverage, DoesNotAskForASanitizersCheckToFail) {
  const Coverage coverage =
      CoverageOf({{0x1105, 0x1115, 0x1125, 0x1145}, {0x1105, 0x1125}, {0x1205}});
  EXPECT_THAT(coverage.unreached, IsEmpty());
  EXPECT_THAT(coverage.partly_reached, IsEmpty());
}

TEST(Coverage, LeavesToTheOtherSideTheLinesThatOnlyItRuns) {
  const Coverage coverage = SumUp(TalliesOf({{0x1105, 0x1125, 0x1145}}), TalliesOf({{0x1205}}));
  EXPECT_EQ(coverage.lines, 4);
  EXPECT_THAT(coverage.unreached, IsEmpty());
}

TEST(Coverage, NamesWhatWasNotBuiltWithMarks) {
  EXPECT_THAT(UnmarkedFunctions(Example().ReachableFrom({0x1100})), ElementsAre("assembly"));
}

TEST(Sass, GivesTheOperandsOfComparisonsAndNotThoseOfArithmetic) {
  EXPECT_THAT(ConstantsInSass("/*0080*/  ISETP.NE.AND P1, PT, R4, 0x4d2, PT ;  /* 0x0004d2 */\n"
                              "/*00d0*/  FSETP.GT.AND P0, PT, R2, -1.25, PT ;\n"
                              "/*00e0*/  FMUL R2, R2, 7.5 ;\n"
                              "/*00f0*/  MOV R3, 0x40600000 ;\n"),
              ElementsAre(1.25, 3.5, 1234, 0x40600000));
}

}  // namespace
}  // namespace thaw::check
