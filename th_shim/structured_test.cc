// The shim's functions that take shapes, indices and masks, and those that are made of them.

#include <TH/TH.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "thaw/th_shim/old_client/client.h"
#include "thaw/th_shim/testing.h"

namespace thaw::th_shim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Owned Matrix(int64_t rows, const std::vector<float>& values) {
  Owned matrix = Vector(values);
  THFloatTensor_resize2d(matrix, rows, std::ssize(values) / rows);
  return matrix;
}

struct Indices {
  explicit Indices(const std::vector<int64_t>& values = {})
      : tensor(THLongTensor_newWithSize1d(std::ssize(values)), THLongTensor_free) {
    std::ranges::copy(values, THLongTensor_data(tensor.get()));
  }
  operator THLongTensor*() const { return tensor.get(); }
  std::vector<int64_t> values() const {
    return {THLongTensor_data(*this), THLongTensor_data(*this) + THLongTensor_nElement(*this)};
  }
  std::shared_ptr<THLongTensor> tensor;
};

TEST_P(OnEachRoute, ComparesIntoBytesAndTakesThemAsAMask) {
  const Owned x = Matrix(2, {1, 5, 0, 7});
  THByteTensor* mask = THByteTensor_new();
  THFloatTensor_gtValue(mask, x, 2);
  EXPECT_EQ(THByteTensor_sumall(mask), 2);
  THByteTensor_resize1d(mask, 4);
  const Owned out;
  THFloatTensor_maskedSelect(out, x, mask);
  EXPECT_THAT(Values(out), ElementsAre(5, 7));
  THByteTensor_eqValue(mask, mask, 0);
  THFloatTensor_maskedFill(x, mask, -3);
  EXPECT_THAT(Values(x), ElementsAre(-3, 5, -3, 7));
  EXPECT_THAT(Sizes(x), ElementsAre(2, 2));
  THFloatTensor_clamp(x, x, 0, 6);
  const Indices places;
  THFloatTensor_nonzero(places, x);
  EXPECT_THAT(places.values(), ElementsAre(0, 1, 1, 1));
  THByteTensor_free(mask);
}

TEST_P(OnEachRoute, SortsAndScansInPlace) {
  const Owned x = Vector({2, 9, 4});
  const Indices indices;
  THFloatTensor_sort(x, indices, x, 0, 1);
  EXPECT_THAT(indices.values(), ElementsAre(1, 2, 0));
  THFloatTensor_cumsum(x, x, 0);
  EXPECT_THAT(Values(x), ElementsAre(9, 13, 15));
  THFloatTensor_topk(x, indices, x, 2, 0, 0, 1);
  EXPECT_THAT(Values(x), ElementsAre(9, 13));
  THByteTensor* bytes = THByteTensor_newWithSize1d(2);
  THByteTensor_fill(bytes, 200);
  THByteTensor_cumsum(bytes, bytes, 0);
  EXPECT_EQ(THByteTensor_get1d(bytes, 1), 144);
  THByteTensor_free(bytes);
}

TEST_P(OnEachRoute, WritesAStructuredResultThroughAViewAndNowhereElse) {
  const Owned whole = Matrix(2, {0, 0, 0, 0, 0, 0});
  THFloatTensor_cumprod(Owned(THFloatTensor_newSelect(whole, 1, 1)), Vector({2, 3}), 0);
  EXPECT_THAT(Values(whole), ElementsAre(0, 2, 0, 0, 6, 0));
  THFloatTensor_cumsum(Owned(THFloatTensor_newSelect(whole, 0, 1)), Vector({1, 1, 1}), 0);
  EXPECT_THAT(Values(whole), ElementsAre(0, 2, 0, 1, 2, 3));
}

TEST_P(OnEachRoute, IndexesAndRefusesAnIndexOutOfRange) {
  const Owned x = Matrix(2, {1, 2, 3, 4});
  const Owned out;
  const Indices indices({1, 1, 0});
  THFloatTensor_indexSelect(out, x, 1, indices);
  EXPECT_THAT(Values(out), ElementsAre(2, 2, 1, 4, 4, 3));
  THFloatTensor_indexAdd(x, 1, indices, out);
  EXPECT_THAT(Values(x), ElementsAre(2, 6, 6, 12));
  const Owned row = Vector({0, 0});
  THFloatTensor_scatterAdd(row, 0, indices, Vector({1, 2, 4}));
  THFloatTensor_gather(out, row, 0, indices);
  EXPECT_THAT(Values(out), ElementsAre(3, 3, 4));
  const Indices past({0, 2});
  EXPECT_THAT(Raised([&] { THFloatTensor_scatterFill(row, 0, past, 9); }), HasSubstr("ndex"));
  EXPECT_THAT(Values(row), ElementsAre(4, 3));
  EXPECT_THAT(Raised([&] { THFloatTensor_gather(out, row, -1, indices); }), StartsWith("argument"));
}

TEST_P(OnEachRoute, JoinsIntoOneOfItsInputs) {
  const Owned x;
  THFloatTensor_cat(x, x, Matrix(1, {1, 2}), 0);
  THFloatTensor_cat(x, x, Matrix(1, {3, 4}), 0);
  EXPECT_THAT(Sizes(x), ElementsAre(2, 2));
  EXPECT_THAT(Values(x), ElementsAre(1, 2, 3, 4));
}

TEST_P(OnEachRoute, Multiplies) {
  const Owned x = Matrix(2, {1, 2, 3, 4});
  EXPECT_EQ(THFloatTensor_dot(x, Vector({1, 0, 0, 2})), 9);
  THFloatTensor_addmm(x, 1, x, 1, x, x);
  EXPECT_THAT(Values(x), ElementsAre(8, 12, 18, 26));
  const Owned out;
  THFloatTensor_addr(out, 0.5, x, 2, Vector({1, 2}), Vector({1, 10}));
  EXPECT_THAT(Values(out), ElementsAre(6, 26, 13, 53));
  THFloatTensor_resize3d(x, 2, 1, 2);
  const Owned columns = THFloatTensor_newTranspose(x, 1, 2);
  const Owned ones = Vector({1, 1});
  THFloatTensor_resize3d(ones, 2, 1, 1);
  THFloatTensor_baddbmm(out, 2, ones, 1, x, columns);
  EXPECT_THAT(Values(out), ElementsAre(210, 1002));
  THFloatTensor_addcmul(out, Vector({1, 2}), 0.5, out, Vector({2, 4}));
  EXPECT_THAT(Values(out), ElementsAre(211, 2006));
}

TEST_P(OnEachRoute, MultipliesIntoAViewOfAnOperandAndDoesNotBroadcast) {
  const Owned x = Matrix(2, {1, 2, 3, 4});
  const Owned out;
  const Owned row = Vector({1, 2});
  EXPECT_THAT(Raised([&] { THFloatTensor_addmm(out, 1, row, 1, x, x); }), StartsWith("error: "));
  const Owned zeros = Vector({0, 0, 0, 0});
  THFloatTensor_resize3d(zeros, 1, 2, 2);
  THFloatTensor_resize3d(x, 1, 2, 2);
  THFloatTensor_baddbmm(Owned(THFloatTensor_newWithTensor(x)), 1, zeros, 1, x, x);
  EXPECT_THAT(Values(x), ElementsAre(7, 10, 15, 22));
}

TEST_P(OnEachRoute, HasTheBlas) {
  double a[] = {1, 2, 99, 3, 4, 99};  // Two columns, of two.
  const double x[] = {1, 99, 10};
  double y[] = {NAN, NAN};
  THDoubleBlas_gemv('n', 2, 2, 1, a, 3, x, 2, 0, y, 1);
  EXPECT_THAT(y, ElementsAre(31, 42));
  THDoubleBlas_gemv('t', 2, 2, 2, a, 3, x, 2, 1, y, 1);
  EXPECT_THAT(y, ElementsAre(73, 128));
  THDoubleBlas_ger(2, 2, 1, x, 2, y, 1, a, 3);
  EXPECT_THAT(a, ElementsAre(74, 732, 99, 131, 1284, 99));
  THDoubleBlas_axpy(2, -1, a, 3, y, 1);
  EXPECT_EQ(THDoubleBlas_dot(2, x, 2, y, 1), -31);
}

TEST_P(OnEachRoute, RunsAClientWrittenForTorch7) {
  const Owned input = Matrix(2, {1, 2, 3, 4, 5, 6});
  const Owned out;
  FloatLayer_linear(out, input, Matrix(2, {1, 0, 0, 0, 1, 1}), Vector({10, 20}));
  EXPECT_THAT(Values(out), ElementsAre(11, 25, 14, 31));
  EXPECT_EQ(FloatLayer_shift(out, input, 0), -9);
  EXPECT_THAT(Values(out), ElementsAre(-3, -3, -3, 0, 0, 0));
  const Owned square = Matrix(2, {1, 2, 3, 4});
  EXPECT_THAT(Raised([&] { FloatLayer_linear(out, input, square, square); }),
              AllOf(StartsWith("error: Assertion `input->size[1]"), HasSubstr("has 2 columns")));
}

TEST(Shim, Convolves) {
  const float image[] = {1, 2, 3, 4, 5};
  const float kernel[] = {1, 10};
  float valid[2] = {};
  THFloatTensor_validXCorr2Dptr(valid, 1, image, 1, 5, kernel, 1, 2, 1, 2);
  EXPECT_THAT(valid, ElementsAre(21, 43));
  float full[4] = {};
  THFloatTensor_fullConv2Dptr(full, 1, image, 2, 1, kernel, 2, 1, 2, 1);
  EXPECT_THAT(full, ElementsAre(1, 10, 2, 20));
  float reverse[3] = {};
  THFloatTensor_validXCorr2DRevptr(reverse, 2, image, 1, 5, kernel, 1, 2, 1, 2);
  EXPECT_THAT(reverse, ElementsAre(62, 84, 106));

  const Owned t = Vector({1, 2, 3});
  const Owned k = Vector({1, 10});
  THFloatTensor_resize4d(t, 1, 3, 1, 1);
  THFloatTensor_resize5d(k, 1, 1, 2, 1, 1);
  const Owned out;
  THFloatTensor_conv3Dmv(out, 1, 1, t, k, 1, 1, 1, "V", "C");
  EXPECT_THAT(Values(out), ElementsAre(12, 23));
  THFloatTensor_resize4d(k, 1, 2, 1, 1);
  THFloatTensor_conv3DRevger(out, 1, 1, t, k, 1, 1, 1);
  EXPECT_THAT(Values(out), ElementsAre(33, 55));
}

}  // namespace
}  // namespace thaw::th_shim::testing
