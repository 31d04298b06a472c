#include <exported/exported.h>

#include <csignal>
#include <cstdint>

#include "thaw/dispatch/tests/exported_kernels.h"
#include "thaw/dispatch/tests/testing.h"

extern "C" {
uint32_t digest(uint32_t seed, const uint8_t* x, size_t n);
void scale_floats(float* out, const float* x, int n, float factor);
int scale_(const int* n, const double* factor, const double* x, double* out);
int64_t positives(int* out, const int* x, int64_t n);
}

namespace thaw::testing {
namespace {

constexpr uint8_t kBytes[16] = {1, 2, 3};

class ExportTest : public DispatchTest {
 protected:
  ExportTest() { digest_error = 0; }
};

TEST_F(ExportTest, FollowsTheRoutes) {
  digest_error = 100;
  EXPECT_EQ(digest(10, kBytes, 16), 16);
  set_routes("digest=native");
  EXPECT_EQ(digest(10, kBytes, 16), 116);
  {
    const RouteGuard guard("legacy");
    EXPECT_EQ(digest(10, kBytes, 16), 16);
  }
  set_routes("digest=native@8");
  EXPECT_EQ(digest(10, kBytes, 4), 16);
  EXPECT_EQ(digest(10, kBytes, 16), 116);
}

TEST_F(ExportTest, IsShadowedAndCounted) {
  set_routes("shadow@100%");
  set_call_counting(true);
  EXPECT_EQ(digest(UINT32_MAX, kBytes, 16), 5);
  EXPECT_THAT(Reports(), IsEmpty());
  digest_error = 1;
  EXPECT_EQ(digest(0, kBytes, 16), 6);
  EXPECT_THAT(Reports(), ElementsAre(HasSubstr("digest")));
  EXPECT_EQ(call_counts().at(0).legacy, 2);
}

TEST_F(ExportTest, HandsANullPointerToTheKernel) {
  for (const char* rules : {"legacy", "native", "shadow@100%", "canary@50%"}) {
    set_routes(rules);
    for (const bool counting : {true, false}) {
      set_call_counting(counting);
      EXPECT_EQ(digest(7, nullptr, 4), 1) << rules;
    }
    EXPECT_EQ(digest(7, kBytes, 0), 7) << rules;
  }
}

TEST_F(ExportTest, TakesOverlapsAndGivesADecidedSizeOnAnyRoute) {
  for (const char* rules : {"legacy", "native", "shadow@100%"}) {
    SCOPED_TRACE(rules);
    set_routes(rules);
    float x[] = {1, 2, 3, 4};
    scale_floats(x, x, 4, 2);
    scale_floats(x + 1, x, 3, -1);
    EXPECT_THAT(x, ElementsAre(2, -2, -4, -6));
    const int numbers[] = {-1, 5, 0, 6};
    int kept[] = {9, 9, 9, 9};
    EXPECT_EQ(positives(kept, numbers, 4), 2);
    EXPECT_THAT(std::span(kept, 2), ElementsAre(5, 6));
    EXPECT_THAT(Reports(), IsEmpty());
  }
}

TEST_F(ExportTest, ReturnsItsFailureOrAborts) {
  const double x = 3;
  double out = 0;
  const int one = 1;
  const int negative = -1;
  const double zero = 0;
  EXPECT_EQ(scale_(&one, &x, &x, &out), 0);
  EXPECT_EQ(scale_(&one, &zero, &x, &out), -1);
  EXPECT_EQ(scale_(&negative, &x, &x, &out), -1);
  EXPECT_EQ(out, 9);
  EXPECT_DEATH(scale_floats(nullptr, nullptr, -1, 2),
               "scale_floats: scaled: numel must not be negative");
}

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
volatile std::sig_atomic_t steps = 0;

// The processor's trap flag raises a signal after each instruction.
int InstructionsOf(uint32_t (*function)(uint32_t, const uint8_t*, size_t)) {
  function(0, kBytes, 16);
  const auto previous = std::signal(SIGTRAP, [](int) { steps = steps + 1; });
  steps = 0;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100U);
  function(0, kBytes, 16);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~uint64_t{0x100});
  std::signal(SIGTRAP, previous);
  return steps;
}

TEST_F(ExportTest, AddsAtMostFortyInstructionsOnAPlainRoute) {
  for (const char* rules : {"legacy", "native"}) {
    set_routes(rules);
    const int added = InstructionsOf(digest) - InstructionsOf(OldDigest);
    RecordProperty(rules, added);
    EXPECT_GT(added, 0) << rules;
    EXPECT_LE(added, 40) << rules;
  }
}
#endif

}  // namespace
}  // namespace thaw::testing
