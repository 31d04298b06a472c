// What calls allocate.

#include <atomic>
#include <cstddef>
#include <functional>
#include <new>

#include "compat_tests/testing.h"

namespace {
std::atomic<int64_t> host_bytes;
}  // namespace

// The linker sends every call of these functions here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#define THAW_COUNT_BYTES(function, parameters, arguments) \
  extern "C" void* __real_##function parameters;          \
  extern "C" void* __wrap_##function parameters {         \
    host_bytes += static_cast<int64_t>(size);             \
    return __real_##function arguments;                   \
  }
THAW_COUNT_BYTES(malloc, (size_t size), (size))
THAW_COUNT_BYTES(_Znwm, (size_t size), (size))
THAW_COUNT_BYTES(_Znam, (size_t size), (size))
THAW_COUNT_BYTES(_ZnwmRKSt9nothrow_t, (size_t size, const std::nothrow_t& tag), (size, tag))
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace thaw::compat {
namespace {

class Memory : public BackendTest {
 protected:
  // The bytes that `call` takes on the backend's device, once its route has been resolved.
  static int64_t BytesTaken(const std::function<void()>& call) {
    call();
    is_cuda() ? cuda::empty_cache() : empty_cache();
    const int64_t before = host_bytes;
    call();
    return is_cuda() ? cuda::memory_stats().cached_bytes : host_bytes - before;
  }
};
THAW_TEST_ON_BOTH_BACKENDS(Memory);

TEST_P(Memory, ANewResultIsCounted) {
  const Tensor x = Full({100'000}, 1);
  EXPECT_GE(BytesTaken([&] { std::ignore = -x; }), 400'000);
}

TEST_P(Memory, AnOutCallAllocatesNothingInAnyLayout) {
#ifdef __SANITIZE_THREAD__
  // That build's parallel loop starts a std::thread for each part, which allocates.
  const internal::CpuSettingsGuard restore;
  set_num_threads(1);
#endif
  const Tensor memory = Full({70, 90, 80}, 2);
  for (const Tensor& x : {memory, memory.narrow(2, 1, 3), memory.slice(2, 0, 80, 2),
                          memory.transpose(1, 2), memory.permute({2, 1, 0}),
                          memory.permute({2, 0, 1}), memory.narrow(1, 0, 1).expand({70, 9, 80})}) {
    SCOPED_TRACE(to_string(x.sizes()) + " by " + to_string(x.strides()));
    const Tensor out = Empty(x.sizes());
    const Tensor lambda = Full({x.size(1), x.size(2)}, 1);
    EXPECT_EQ(BytesTaken([&] { neg_out(out, x); }), 0);
    EXPECT_EQ(BytesTaken([&] { log2_out(out, x); }), 0);
    EXPECT_EQ(BytesTaken([&] { batch_box_cox_out(out, x, lambda, lambda); }), 0);
  }
  const Tensor strided = memory.transpose(0, 2).slice(1, 0, 90, 3);
  EXPECT_EQ(BytesTaken([&] { strided.neg_().geometric_(0.5); }), 0);
}

TEST_P(Memory, MixedDtypesAreConvertedWithoutACopy) {
  const Tensor out = Empty({300, 400});
  const Tensor bytes = Full<uint8_t>({300, 400}, 3);
  const Tensor halves = Empty({400, 300}, Dtype::kBFloat16).copy_(Make({2})).transpose(0, 1);
  EXPECT_EQ(BytesTaken([&] { div_out(out, bytes, 255); }), 0);
  EXPECT_EQ(BytesTaken([&] { add_out(out, out, halves); }), 0);
  EXPECT_EQ(BytesTaken([&] { halves.mul_(out); }), 0);
}

TEST_P(Memory, ASmallReductionAllocatesNothing) {
  const Tensor x = Full({30, 40}, 1);
  for (const Dims& dims : {Dims{0}, Dims{1}, Dims{0, 1}}) {
    const Tensor out = x.std(dims);
    EXPECT_EQ(BytesTaken([&] { std_out(out, x, dims); }), 0) << to_string(dims);
  }
}

TEST_P(Memory, ASumOfNarrowIntegersMakesNoWideCopy) {
  constexpr int64_t kCount = 1 << 22;
  const Tensor x = Full<int8_t>({kCount}, -1);
  const Tensor out = x.sum();
  EXPECT_LT(BytesTaken([&] { sum_out(out, x); }), kCount / 100);
  EXPECT_EQ(out.item<int64_t>(), -kCount);
}

TEST_P(Memory, AReductionsScratchIsUnderOnePercentOfItsInput) {
  constexpr int64_t kCount = 1 << 22;
  const Tensor floats = Full({kCount}, 1);
  for (const Tensor& elements : {floats, Full<Float16>({kCount}, Float16(1))}) {
    for (const int64_t columns : {1, 4, 64, 2048, 65536}) {
      const Tensor x = elements.view({-1, columns});
      for (const int64_t dim : {0, 1}) {
        const Tensor out = x.var(dim);
        EXPECT_LT(BytesTaken([&] { var_out(out, x, dim); }), kCount * x.element_size() / 100)
            << to_string(x.dtype()) << to_string(x.sizes()) << " over " << dim;
      }
    }
  }
}

}  // namespace
}  // namespace thaw::compat
