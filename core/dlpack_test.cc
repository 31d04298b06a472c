#include "thaw/core/dlpack.h"

#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::testing::ElementsAre;

// Another library's tensor: floats 1 to 3 of {0, 1, 2, 3}, backwards.
class DlpackTest : public ::testing::Test {
 protected:
  float memory_[4] = {0, 1, 2, 3};
  int64_t size_ = 3;
  int64_t stride_ = -1;
  int deleted_ = 0;
  DLManagedTensorVersioned managed_ = {
      .version = {1, 0},
      .manager_ctx = &deleted_,
      .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
      .flags = 0,
      .dl_tensor = {
          memory_, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, &size_, &stride_, 3 * sizeof(float)}};
};

TEST_F(DlpackTest, ImportsWithoutACopyAndThenLetsGo) {
  {
    const TensorBase tensor = from_dlpack(&managed_);
    EXPECT_EQ(tensor.data_ptr(), &memory_[3]);
    EXPECT_THAT(tensor.to_vector<float>(), ElementsAre(3, 2, 1));
    EXPECT_EQ(deleted_, 0);
  }
  EXPECT_EQ(deleted_, 1);
}

TEST_F(DlpackTest, CarriesReadOnlyBothWays) {
  managed_.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  EXPECT_TRUE(from_dlpack(to_dlpack(from_dlpack(&managed_))).is_read_only());
  EXPECT_EQ(deleted_, 1);
}

TEST_F(DlpackTest, LeavesWhatItRefusesToTheCaller) {
  managed_.dl_tensor.dtype = {kDLComplex, 32, 1};
  THAW_EXPECT_ERROR(from_dlpack(&managed_), "no dtype");
  managed_.dl_tensor.device.device_type = kDLMetal;
  THAW_EXPECT_ERROR(from_dlpack(&managed_), "device type 8");
  managed_.version.major = 2;
  THAW_EXPECT_ERROR(from_dlpack(&managed_), "expected DLPack 1.x");
  EXPECT_EQ(deleted_, 0);
}

TEST_F(DlpackTest, RoundTripsEveryDtype) {
  for (const Dtype dtype : internal::kAllDtypes) {
    const TensorBase tensor = TensorBase::empty({2, 3}, dtype).transpose(0, 1);
    const TensorBase back = from_dlpack(to_dlpack(tensor));
    EXPECT_EQ(back.dtype(), dtype);
    EXPECT_EQ(back.data_ptr(), tensor.data_ptr());
    EXPECT_EQ(back.strides(), tensor.strides());
  }
}

}  // namespace
}  // namespace thaw
