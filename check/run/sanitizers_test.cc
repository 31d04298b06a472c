#include "thaw/check/run/sanitizers.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace thaw::check {
namespace {

using ::testing::HasSubstr;

// The reports have the form of those of CUDA 13.0.

TEST(GpuReport, ARaceThatIsOnlyAWarningIsAFindingWithBothItsLines) {
  const Fault fault = ExplainGpuReport(Sanitizer::kRacecheck, R"(========= COMPUTE-SANITIZER
========= Warning: Race reported between Write access at sum(float *)+0xd0 in new.cu:8
=========     and Read access at sum(float *)+0xe0 in new.cu:9 [96 hazards]
=========
========= Warning: Race reported between Write access at sum(float *)+0x120 in new.cu:20
)")
                          .value();
  EXPECT_EQ(fault.symptom, Symptom::kRace);
  EXPECT_EQ(fault.location, "new.cu:8");
  EXPECT_THAT(fault.message, HasSubstr("new.cu:9"));
  EXPECT_FALSE(fault.fatal);
}

TEST(GpuReport, NamesTheKernelWhereThereAreNoLines) {
  const Fault fault =
      ExplainGpuReport(Sanitizer::kMemcheck, R"(========= Invalid __shared__ read of size 4 bytes
=========     at get(float *, int)+0x130
=========     by thread (0,0,0) in block (0,0,0)
)")
          .value();
  EXPECT_EQ(fault.symptom, Symptom::kSanitizer);
  EXPECT_THAT(fault.message, HasSubstr("get(float *, int): invalid __shared__ read of size 4"));
  EXPECT_FALSE(fault.is_ours);
}

TEST(GpuReport, LooksPastTheToolkitsHeadersForTheUsersLine) {
  const Fault fault = ExplainGpuReport(Sanitizer::kSynccheck, R"(========= Barrier error detected.
=========     at __syncwarp(unsigned int)+0x30 in /cuda/targets/x86_64-linux/include/sm_30.hpp:110
=========         Device Frame: sum(float *)+0xc0 in /src/new.cu:14
)")
                          .value();
  EXPECT_EQ(fault.location, "new.cu:14");
}

TEST(GpuReport, ATroubleOfTheToolBlamesNoKernel) {
  EXPECT_TRUE(ExplainGpuReport(Sanitizer::kMemcheck, "========= Error: Device not supported.\n")
                  .value()
                  .is_ours);
}

TEST(GpuReport, NeitherTheBannerNorAKernelsOwnWordsAreOne) {
  EXPECT_FALSE(ExplainGpuReport(Sanitizer::kMemcheck, "========= COMPUTE-SANITIZER\nat f+0x10\n"));
}

}  // namespace
}  // namespace thaw::check
