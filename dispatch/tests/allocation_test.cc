#include <climits>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>

#include "thaw/dispatch/tests/testing.h"

namespace {

thread_local int allocations = 0;
// Memory runs out once there have been this many.
thread_local int most_allocations = INT_MAX;
// This one fails by itself.
thread_local int failing_allocation = 0;

}  // namespace

void* operator new(size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  ++allocations;
  return allocations > most_allocations || allocations == failing_allocation
             ? nullptr
             : std::malloc(bytes + 1);
}
void* operator new(size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new[](size_t bytes) { return operator new(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

extern "C" uint32_t digest(uint32_t seed, const uint8_t* x, size_t n);

namespace thaw::testing {
namespace {

using AllocationTest = DispatchTest;

template <typename Call>
int AllocationsOf(const Call& call) {
  const int before = allocations;
  call();
  return allocations - before;
}

TEST_F(AllocationTest, AnOutCallAllocatesNothingOnAnyRoute) {
  const Tensor x = Ramp({2, 5});
  const Tensor out = Ramp({2, 5});
  const Tensor sums = Ramp({2});
  const auto calls = [&] {
    lab::twice_out(out, x);
    lab::add_out(out, x, x);
    lab::total_out(sums, x, 1);
  };
  EXPECT_GT(AllocationsOf([&] { (void)x.twice(); }), 0);
  for (const char* rules :
       {"legacy", "native", "native@4", "canary@50%", "shadow@0%", "baseline"}) {
    for (const bool counting : {false, true}) {
      set_routes(rules);
      set_call_counting(counting);
      EXPECT_EQ(AllocationsOf(calls), 0) << rules;
      const RouteGuard guard(rules);
      EXPECT_EQ(AllocationsOf(calls), 0) << rules;
    }
  }
}

TEST_F(AllocationTest, AnExportAllocatesNothing) {
  const uint8_t bytes[16] = {};
  digest(0, bytes, sizeof bytes);  // The first call into a library reads its routes.
  for (const char* rules : {"legacy", "native", "native@4", "canary@50%", "shadow@0%"}) {
    set_routes(rules);
    EXPECT_EQ(AllocationsOf([&] { digest(0, bytes, sizeof bytes); }), 0) << rules;
  }
}

// Lets memory run out at each allocation of `call` in turn, and runs `check` after each failure,
// until the call succeeds.
void StarveInTurn(const std::function<void()>& call, const std::function<void()>& check) {
  for (int allowed = 0; !::testing::Test::HasFailure(); ++allowed) {
    most_allocations = allocations + allowed;
    bool starved = false;
    try {
      call();
    } catch (const std::bad_alloc&) {
      starved = true;
    }
    most_allocations = INT_MAX;
    if (!starved) {
      EXPECT_GT(allowed, 0);
      return;
    }
    check();
  }
}

TEST_F(AllocationTest, RunningOutLeavesTheOutputsAsTheyWere) {
  // Transposed, so that the adapters must copy; and of a rank whose sizes are on the heap.
  const Tensor x = Ramp({2, 1, 1, 1, 1, 1, 1, 2}).transpose(0, -1);
  const Tensor matrix = Ramp({2, 2}).transpose(0, 1);
  const Tensor vector = Floats({1, 1});
  for (const char* rules : {"legacy", "native", "shadow@100%"}) {
    SCOPED_TRACE(rules);
    set_routes(rules);
    const Tensor out = Tensor::empty({0});
    StarveInTurn([&] { lab::add_out(out, x, x); }, [&] { EXPECT_EQ(out.sizes(), IntArrayRef{0}); });
    EXPECT_THAT(Values(out), ElementsAre(0, 4, 2, 6));

    const Tensor y = Tensor::empty({0});
    const Tensor width = Tensor::empty({0}, Dtype::kInt64);
    StarveInTurn([&] { lab::mv_out(y, width, matrix, vector); },
                 [&] { EXPECT_EQ(y.numel() + width.numel(), 0); });
    EXPECT_THAT(Values(y), ElementsAre(2, 4));
  }
}

TEST_F(AllocationTest, RunningOutLeavesTheGeneratorAsItWas) {
  const std::vector<float> expected = Values(lab::trials_(Ramp({4, 4}), 0.5, Generator(1)));
  for (const char* rules : {"legacy", "native", "shadow@100%"}) {
    SCOPED_TRACE(rules);
    set_routes(rules);
    const Generator generator(1);
    const Tensor x = Ramp({4, 4}).transpose(0, 1);
    const std::vector<float> before = Values(x);
    StarveInTurn([&] { lab::trials_(x, 0.5, generator); }, [&] { EXPECT_EQ(Values(x), before); });
    EXPECT_EQ(Values(x), expected);
  }
}

TEST_F(AllocationTest, RunningOutUnderShadowIsNoMismatch) {
  set_routes("shadow@100%");
  const Tensor x = Ramp({2, 2}).transpose(0, 1);
  const Tensor out = Ramp({2, 2});
  const int needed = AllocationsOf([&] { lab::add_out(out, x, x); });
  // One allocation fails, as a large one would, and the report could be made.
  for (int failing = 1; failing <= needed; ++failing) {
    failing_allocation = allocations + failing;
    try {
      lab::add_out(out, x, x);
    } catch (const std::exception& error) {
      EXPECT_THAT(error.what(), ::testing::ContainsRegex("bad_alloc|out of memory"));
    }
  }
  failing_allocation = 0;
  EXPECT_THAT(Reports(), IsEmpty());
}

TEST_F(AllocationTest, RunningOutLeavesTheRoutesAsTheyWere) {
  StarveInTurn([] { set_routes("twice=native"); }, [] { EXPECT_EQ(SideOfTwice(), Side::kLegacy); });
  EXPECT_EQ(SideOfTwice(), Side::kNative);
}

}  // namespace
}  // namespace thaw::testing
