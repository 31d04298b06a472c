#include "thaw/core/host_memory.h"

#include "thaw/core/cpu.h"
#include "thaw/core/tensor_base.h"
#include "thaw/core/testing.h"

namespace thaw::internal {
namespace {

constexpr int64_t kMiB = 1 << 20;

TensorBase Bytes(int64_t count) { return TensorBase::empty({count}, Dtype::kUInt8); }

class HostMemory : public ::testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "nothing is kept under AddressSanitizer";
#endif
    empty_cache();
  }
};

TEST_F(HostMemory, AFreedBlockServesTheNextTensorThatAboutFitsIt) {
  const void* const first = Bytes(3 * kMiB).data_ptr();
  EXPECT_GE(CachedHostBytes(), 3 * kMiB);
  const TensorBase far_smaller = Bytes(kMiB);
  const TensorBase larger = Bytes(4 * kMiB);
  EXPECT_GE(CachedHostBytes(), 3 * kMiB);
  const TensorBase fitting = Bytes(3 * kMiB - 4096);
  EXPECT_EQ(fitting.data_ptr(), first);
  EXPECT_EQ(CachedHostBytes(), 0);
}

TEST_F(HostMemory, WhatIsKeptIsBoundedAndCanBeGivenBack) {
  for (int64_t size = 100 * kMiB; size < 700 * kMiB; size += 20 * kMiB) {
    Bytes(size);
    EXPECT_LE(CachedHostBytes(), 512 * kMiB);
  }
  EXPECT_GT(CachedHostBytes(), 0);
  empty_cache();
  EXPECT_EQ(CachedHostBytes(), 0);
}

}  // namespace
}  // namespace thaw::internal
