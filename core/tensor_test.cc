#include <cstdint>
#include <numeric>
#include <vector>

#include "thaw/core/tensor_base.h"
#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::testing::ElementsAre;

TensorBase Counting(IntArrayRef sizes) {
  TensorBase tensor = TensorBase::empty(sizes, Dtype::kInt32);
  std::iota(tensor.data_ptr<int32_t>(), tensor.data_ptr<int32_t>() + tensor.numel(), 0);
  return tensor;
}

std::vector<int32_t> Values(const TensorBase& tensor) { return tensor.to_vector<int32_t>(); }

TEST(TensorTest, IsRowMajorAndAligned) {
  const TensorBase tensor = TensorBase::empty({2, 3, 4}, Dtype::kFloat16);
  EXPECT_EQ(tensor.strides(), IntArrayRef({12, 4, 1}));
  EXPECT_EQ(tensor.numel(), 24);
  EXPECT_EQ(tensor.size(-1), 4);
  EXPECT_TRUE(tensor.is_contiguous());
  EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.data_ptr()) % 64, 0);
}

TEST(TensorTest, HasOneElementWithNoDimsAndNoneWithASizeOfZero) {
  EXPECT_EQ(Counting({}).item<int32_t>(), 0);
  EXPECT_EQ(Counting({3, 0}).transpose(0, 1).clone().sizes(), IntArrayRef({0, 3}));
  THAW_EXPECT_ERROR(Counting({}).size(0), "0-dim");
}

TEST(TensorTest, CountsBeyond32Bits) {
  EXPECT_EQ(Counting({1}).expand({1 << 20, 1 << 20}).numel(), int64_t{1} << 40);
}

TEST(TensorTest, RefusesShapesThatCannotBeAddressed) {
  THAW_EXPECT_ERROR(TensorBase::empty({2, -1}), "must not be negative");
  THAW_EXPECT_ERROR(TensorBase::empty({int64_t{1} << 40, int64_t{1} << 40}), "too large");
  THAW_EXPECT_ERROR(TensorBase::empty_strided({3}, {INT64_MAX}, Dtype::kInt8), "too large");
  THAW_EXPECT_ERROR(Counting({1}).expand({INT64_MAX}), "too large");
  THAW_EXPECT_ERROR(TensorBase::empty(Dims(kMaxRank + 1, 1)), "at most 64 dimensions");
}

// A host may cast one from a number that it has read.
TEST(TensorTest, RefusesADtypeOrBackendThatDoesNotExist) {
  const auto dtype = static_cast<Dtype>(internal::kNumDtypes);
  const auto backend = static_cast<Backend>(internal::kNumBackends);
  double memory = 0;
  THAW_EXPECT_ERROR(TensorBase::empty({1}, dtype), "no dtype has the number");
  THAW_EXPECT_ERROR(TensorBase::from_blob(&memory, {1}, dtype), "no dtype has the number");
  THAW_EXPECT_ERROR(Counting({1}).to(dtype), "no dtype has the number");
  THAW_EXPECT_ERROR(TensorBase::empty({1}, Dtype::kInt8, backend), "no backend has the number");
  THAW_EXPECT_ERROR(Counting({1}).to(backend), "no backend has the number");
  EXPECT_EQ(to_string(dtype), "unknown");
}

TEST(TensorTest, SurvivesRunningOutOfMemory) {
  THAW_EXPECT_ERROR(TensorBase::empty({int64_t{1} << 58}), "out of memory on cpu");
  EXPECT_THAT(Values(Counting({2})), ElementsAre(0, 1));
}

TEST(TensorTest, ViewsSelectTheElementsThatTheyName) {
  const TensorBase x = Counting({2, 3});
  EXPECT_THAT(Values(x.transpose(0, 1)), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_THAT(Values(x.permute({1, 0})), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_THAT(Values(x.narrow(1, 1, 2)), ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(Values(x.select(1, -1)), ElementsAre(2, 5));
  EXPECT_THAT(Values(x.slice(1, 0, 99, 2)), ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(Values(x.select(0, 1).expand({2, -1})), ElementsAre(3, 4, 5, 3, 4, 5));
  EXPECT_THAT(Values(x.as_strided({3}, {-2}, 5)), ElementsAre(5, 3, 1));
  EXPECT_EQ(x.unsqueeze(1).sizes(), IntArrayRef({2, 1, 3}));
  EXPECT_EQ(x.unsqueeze(1).squeeze(1).sizes(), x.sizes());
}

TEST(TensorTest, ViewsStayInsideTheStorage) {
  const TensorBase x = Counting({2, 3});
  THAW_EXPECT_ERROR(x.narrow(1, 2, 2), "do not fit");
  THAW_EXPECT_ERROR(x.select(0, 2), "outside");
  THAW_EXPECT_ERROR(x.as_strided({4}, {2}), "outside the storage");
  THAW_EXPECT_ERROR(x.as_strided({2}, {-1}), "outside the storage");
  THAW_EXPECT_ERROR(x.permute({0, 0}), "permute");
}

TEST(TensorTest, ReshapeCopiesOnlyWhereAViewCannotDo) {
  const TensorBase x = Counting({4, 6});
  EXPECT_EQ(x.narrow(1, 0, 4).reshape({2, 2, -1}).data_ptr(), x.data_ptr());
  THAW_EXPECT_ERROR(x.transpose(0, 1).view({24}), "use reshape");
  EXPECT_EQ(Values(x.transpose(0, 1).reshape({24})), Values(x.transpose(0, 1)));
}

TEST(TensorTest, CallsTheDeleterOnceTheLastViewIsGone) {
  int32_t memory[4] = {1, 2, 3, 4};
  int deleted = 0;
  TensorBase view =
      TensorBase::from_blob(memory, {4}, Dtype::kInt32, {.deleter = [&] { ++deleted; }})
          .narrow(0, 2, 2);
  EXPECT_THAT(Values(view), ElementsAre(3, 4));
  EXPECT_EQ(deleted, 0);
  view = {};
  EXPECT_EQ(deleted, 1);
}

TEST(TensorTest, RefusesMemoryThatItCannotUse) {
  alignas(4) char memory[8] = {};
  bool deleted = false;
  THAW_EXPECT_ERROR(
      TensorBase::from_blob(memory + 1, {1}, Dtype::kInt32, {.deleter = [&] { deleted = true; }}),
      "aligned to 4");
  EXPECT_FALSE(deleted);
  THAW_EXPECT_ERROR(TensorBase::from_blob(nullptr, {1}, Dtype::kInt32), "null");
  THAW_EXPECT_ERROR(
      TensorBase::from_blob(memory, {1}, Dtype::kInt32, {.read_only = true}).copy_(Counting({1})),
      "read-only");
}

TEST(TensorTest, CopiesAsIfThroughATemporary) {
  const TensorBase x = Counting({5});
  x.narrow(0, 1, 4).copy_(x.narrow(0, 0, 4));
  EXPECT_THAT(Values(x), ElementsAre(0, 0, 1, 2, 3));
  THAW_EXPECT_ERROR(x.narrow(0, 0, 1).expand({5}).copy_(x), "overlaps itself");
}

TEST(DimsTest, SwapsWhereverTheValuesAre) {
  const Dims lists[] = {{}, {1, 2}, Dims(9, 3), Dims(20, 4)};
  for (const Dims& first : lists) {
    for (const Dims& second : lists) {
      Dims a = first;
      Dims b = second;
      a.swap(b);
      EXPECT_EQ(a, second);
      EXPECT_EQ(b, first);
    }
  }
}

TEST(TensorTest, HoldsBools) {
  const std::vector<bool> values = {true, false, true};
  EXPECT_EQ(TensorBase::from_vector(values).to_vector<bool>(), values);
}

TEST(TensorTest, KeepsAShapeBeyondTheInlineRank) {
  const TensorBase x = Counting(Dims(9, 2));
  EXPECT_EQ(Values(x.transpose(0, -1).contiguous().transpose(0, -1)), Values(x));
}

}  // namespace
}  // namespace thaw
