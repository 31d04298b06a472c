#include "thaw/dispatch/staging.h"

#include "thaw/core/testing.h"
#include "thaw/dispatch/binding.h"
#include "thaw/dispatch/packing.h"

namespace thaw::internal {
namespace {

using ::testing::ElementsAre;

TensorBase Strided(IntArrayRef sizes, IntArrayRef strides) {
  return TensorBase::empty_strided(sizes, strides, Dtype::kFloat32);
}

bool IsCopied(const TensorBase& tensor, const Needs& needs) {
  return !Staged(tensor, needs).get().is_same(tensor);
}

constexpr int64_t kLastDimension[] = {-1};
constexpr Needs kColumnMajor = {
    .strides = Strides::kNamed, .named = kLastDimension, .order = Order::kColumn};

TEST(StagingTest, AColumnMajorKernelTakesPaddedColumnsAndGetsACopyOfRows) {
  EXPECT_FALSE(IsCopied(Strided({3, 2}, {1, 5}), kColumnMajor));
  EXPECT_FALSE(IsCopied(Strided({4, 3, 2}, {10, 1, 5}), kColumnMajor));
  EXPECT_TRUE(IsCopied(Strided({4, 3, 2}, {11, 1, 5}), kColumnMajor));
  EXPECT_TRUE(IsCopied(Strided({3, 2}, {1, 2}), kColumnMajor));

  const TensorBase rows = TensorBase::from_vector<float>({1, 2, 3, 4, 5, 6}).view({3, 2});
  const Staged staged(rows, kColumnMajor);
  EXPECT_THAT(std::span(staged.get().data_ptr<float>(), 6), ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(StagingTest, ALeadingDimensionIsAtLeastOneAndAtLeastTheLengthThatItStepsOver) {
  for (const int64_t rows : {0, 1, 3}) {
    for (const int64_t columns : {0, 1}) {
      const TensorBase matrix = Strided({rows, columns}, {1, 0});
      EXPECT_EQ(ToldStride(matrix, 1, Order::kColumn), std::max<int64_t>(rows, 1));
      EXPECT_EQ(ToldStride(matrix.transpose(0, 1), 0), std::max<int64_t>(rows, 1));
    }
  }
}

TEST(StagingTest, FortranOrderReversesEveryDimensionAndColumnOrderOnlyTwo) {
  EXPECT_EQ(DenseStrides({2, 3, 4}, Order::kFortran), Dims({1, 2, 6}));
  EXPECT_EQ(DenseStrides({2, 3, 4}, Order::kColumn), Dims({12, 1, 3}));
}

TEST(StagingTest, ANegativeStepIsPassedOnlyIfAskedForAndThenFromTheLowestAddress) {
  const TensorBase backward = Strided({3}, {-2});
  EXPECT_TRUE(IsCopied(backward, {.strides = Strides::kOneRun}));
  EXPECT_FALSE(IsCopied(backward, {.strides = Strides::kOneRun, .negative_step = true}));
  EXPECT_TRUE(IsCopied(Strided({3}, {0}), {.strides = Strides::kOneRun, .negative_step = true}));
  const Operand<float> x("op", backward);
  EXPECT_EQ(int64_t{x.step}, -2);
  EXPECT_EQ(x.data, backward.data_ptr<float>() - 4);
}

TEST(StagingTest, AClobberedCopyKeepsItsLeadingDimensionUnlessThatIsVast) {
  Needs needs = kColumnMajor;
  needs.access = Access::kClobber;
  const TensorBase padded = Strided({3, 2}, {1, 5});
  const TensorBase vast = Strided({3, 2}, {1, 5000});
  EXPECT_TRUE(IsCopied(padded, needs));
  EXPECT_EQ(Staged(padded, needs).get().stride(1), 5);
  EXPECT_EQ(Staged(vast, needs).get().stride(1), 3);
}

struct TwoBytesAndAFloat {
  int8_t q[2];
  float scale;
};

TEST(PackingTest, FieldsLieAsInCAndAreNotCopiedIfTheyAlreadyDo) {
  const TensorBase q = TensorBase::from_vector<int8_t>({1, 2, 3, 4}).view({2, 2});
  const TensorBase scale = TensorBase::from_vector<float>({5, 6});
  const std::initializer_list<PackedField> apart = {{"q", q, 1}, {"scale", scale, 0}};
  const Packed packed("op", "blocks", apart);
  const TwoBytesAndAFloat* blocks = packed.data;
  EXPECT_THAT(blocks[1].q, ElementsAre(3, 4));
  EXPECT_EQ(blocks[1].scale, 6);
  THAW_EXPECT_ERROR((void)static_cast<float*>(packed.data),
                    "make a struct of 8 bytes, but the kernel takes one of 4");

  const std::vector<TensorBase> both = EmptyInterleaved(apart);
  const auto shares = [&](Access access) {
    const Packed again("op", "blocks", {{"q", both[0], 1, access}, {"scale", both[1], 0, access}});
    return static_cast<void*>(again.data) == both[0].data_ptr();
  };
  EXPECT_TRUE(shares(Access::kRead));
  EXPECT_FALSE(shares(Access::kClobber));
  EXPECT_FALSE(shares(Access::kWrite));  // The padding may be another tensor's.
}

}  // namespace
}  // namespace thaw::internal
