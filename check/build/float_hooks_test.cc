#include "thaw/check/build/float_hooks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace thaw::build {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

TEST(FloatHooks, ComeBeforeTheComparisonAndAtItsLine) {
  EXPECT_THAT(HookFloatComparisons("  %7 = fcmp fast olt float %6, 1.5e+00, !dbg !33\n"),
              StartsWith("  call void @__sanitizer_cov_trace_cmpf(float %6, float 1.5e+00), !dbg "
                         "!33\n  %7 = fcmp"));
  EXPECT_THAT(HookFloatComparisons("  %c = fcmp une double %a, %b\n"),
              StartsWith("  call void @__sanitizer_cov_trace_cmpd(double %a, double %b)\n"));
}

TEST(FloatHooks, LeaveVectorsAndTextAlone) {
  EXPECT_THAT(HookFloatComparisons("  %3 = fcmp olt <2 x float> %1, <float 1.0, float 2.0>\n"
                                   "  %4 = fcmp olt <2 x float> <float 1.0, float 2.0>, %1\n"
                                   "@text = constant [9 x i8] c\"  %1 = fcmp olt float %2, %3\"\n"),
              Not(HasSubstr("call")));
}

}  // namespace
}  // namespace thaw::build
