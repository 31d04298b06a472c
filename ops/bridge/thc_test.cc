#include "thaw/ops/bridge/thc.h"

#include <cuda_runtime_api.h>

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::testing::Each;
using ::testing::IsNan;
using Floats = std::vector<float>;

template <typename T>
TensorBase OnGpu(const std::vector<T>& values) {
  return TensorBase::from_vector(values).to(Backend::kCuda);
}

TensorBase Empty(IntArrayRef sizes, Dtype dtype = Dtype::kFloat32) {
  return TensorBase::empty(sizes, dtype, Backend::kCuda);
}

template <typename T>
TensorBase Noise(int64_t count) {
  std::mt19937 random(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(3 + static_cast<double>(random()) * 0x1p-32);
  return OnGpu(values);
}

template <typename T, typename Op>
std::vector<T> Apply(Op op, const std::vector<T>& values) {
  const TensorBase tensor = OnGpu(values);
  thc::call(op, tensor, tensor);
  return tensor.to_vector<T>();
}

Floats Var(IntArrayRef out_sizes, const TensorBase& self, const OptionalIntArrayRef& dim,
           double correction) {
  const TensorBase out = Empty(out_sizes);
  thc::moments(legacy_THCudaTensor_varall, legacy_THCudaTensor_var, out, self, dim, correction);
  return out.to_vector<float>();
}

// Holds the unbiased variance of each run of `length` values to a two-pass one in long double.
void ExpectVariances(const TensorBase& got, const std::vector<double>& values, int64_t length) {
  const std::vector<double> variances = got.to_vector<double>();
  ASSERT_EQ(variances.size() * length, values.size());
  for (size_t run = 0; run < variances.size(); ++run) {
    const double* x = &values[run * length];
    long double sum = 0;
    long double squares = 0;
    for (int64_t i = 0; i < length; ++i) sum += x[i];
    for (int64_t i = 0; i < length; ++i) squares += (x[i] - sum / length) * (x[i] - sum / length);
    // Rounding errors are near 1e-16 for these values in [3, 4); one lost element moves the
    // result by about 0.1 / length.
    ASSERT_NEAR(variances[run], static_cast<double>(squares / (length - 1)), 1e-13)
        << "run " << run;
  }
}

TEST(ThcPointwise, NegatesEveryDtype) {
  THAW_SKIP_WITHOUT_CUDA();
  const auto expect_wraps = []<typename T>(T /*type*/, auto op) {
    constexpr T kLeast = std::numeric_limits<T>::min();
    constexpr T kMost = std::numeric_limits<T>::max();
    EXPECT_EQ(Apply<T>(op, {1, kLeast, kMost}), (std::vector<T>{T(-1), kLeast, T(kLeast + 1)}));
  };
  expect_wraps(uint8_t{}, legacy_THCudaByteTensor_neg);
  expect_wraps(int8_t{}, legacy_THCudaCharTensor_neg);
  expect_wraps(int16_t{}, legacy_THCudaShortTensor_neg);
  expect_wraps(int32_t{}, legacy_THCudaIntTensor_neg);
  expect_wraps(int64_t{}, legacy_THCudaLongTensor_neg);
  EXPECT_EQ(Apply<Float16>(legacy_THCudaHalfTensor_neg, {Float16(0)})[0].bits, 0x8000);
  EXPECT_TRUE(std::signbit(Apply<float>(legacy_THCudaTensor_neg, {0})[0]));
  EXPECT_EQ(Apply<double>(legacy_THCudaDoubleTensor_neg, {0.1})[0], -0.1);
}

TEST(ThcPointwise, TakesLog2OfEveryFloatingDtype) {
  THAW_SKIP_WITHOUT_CUDA();
  EXPECT_EQ(Apply<Float16>(legacy_THCudaHalfTensor_log2, {Float16(10)})[0].bits,
            Float16(std::log2(10.0)).bits);
  EXPECT_EQ(Apply<float>(legacy_THCudaTensor_log2, {0, 0x1p-140F, 1, INFINITY}),
            (Floats{-INFINITY, -140, 0, INFINITY}));
  EXPECT_THAT(Apply<float>(legacy_THCudaTensor_log2, {-1, NAN}), Each(IsNan()));
  EXPECT_DOUBLE_EQ(Apply<double>(legacy_THCudaDoubleTensor_log2, {1e300})[0], std::log2(1e300));
}

TEST(ThcPointwise, TakesAnyStridesAndWritesNothingElse) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase source = Noise<float>(4000);
  const Dims sizes = {7, 1, 9, 11};
  const std::pair<Dims, Dims> strides[] = {{{99, 5, 11, 1}, {99, 0, 11, 1}},
                                           {{1, 1, 7, 63}, {1, 1, 7, 63}},
                                           {{-198, 1, -22, -2}, {0, 1, 1, -9}},
                                           {{120, 1, 12, 1}, {1, 1, 0, 7}}};
  for (const auto& [out_strides, self_strides] : strides) {
    const TensorBase base = source.clone();
    const TensorBase expected = source.to(Backend::kCpu);
    const TensorBase self = source.as_strided(sizes, self_strides, 2000);
    Floats negated = self.to_vector<float>();
    for (float& value : negated) value = -value;
    expected.as_strided(sizes, out_strides, 2000)
        .copy_(TensorBase::from_vector(negated).view(sizes));
    thc::call(legacy_THCudaTensor_neg, base.as_strided(sizes, out_strides, 2000), self);
    EXPECT_TRUE(base.to_vector<float>() == expected.to_vector<float>()) << to_string(out_strides);
  }
}

TEST(ThcPointwise, ReachesOffsetsBeyond32Bits) {
  THAW_SKIP_WITHOUT_CUDA();
  constexpr int64_t kStride = (int64_t{1} << 30) + 1;
  const TensorBase view = TensorBase::empty_strided({3}, {kStride}, Dtype::kInt8, Backend::kCuda);
  for (int i = 0; i < 3; ++i) {
    view.narrow(0, i, 1).copy_(OnGpu<int8_t>({static_cast<int8_t>(i + 1)}));
  }
  thc::call(legacy_THCudaCharTensor_neg, view, view);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(view.select(0, i).item<int8_t>(), -1 - i);
}

TEST(ThcPointwise, RefusesExpandedResultsAndMoreThan25Dimensions) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase one = OnGpu<float>({2});
  THAW_EXPECT_ERROR(thc::call(legacy_THCudaTensor_neg, one.expand({4}), Empty({4})), "expanded");
  const TensorBase too_deep = one.view(Dims(26, 1));
  THAW_EXPECT_ERROR(thc::call(legacy_THCudaTensor_neg, too_deep, too_deep),
                    "at most 25 dimensions");
  thc::call(legacy_THCudaTensor_neg, too_deep.squeeze(0), too_deep.squeeze(0));
  EXPECT_EQ(one.item<float>(), -2);
}

TEST(ThcVarall, CountsEveryElementOnceInOneBlockOrTwoPasses) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase out = Empty({}, Dtype::kFloat64);
  for (const int64_t count : {2, 33, 2048, 2049, 70001, 1024 * 1024 + 1}) {
    const TensorBase packed = Noise<double>(count);
    for (const TensorBase& self : {packed, packed.as_strided({2, count / 2}, {-1, 2}, 1)}) {
      thc::moments(legacy_THCudaDoubleTensor_varall, legacy_THCudaDoubleTensor_var, out, self, {},
                   1);
      ExpectVariances(out, self.to_vector<double>(), self.numel());
    }
  }
}

TEST(ThcVarall, CountsMoreThan32BitsOfElements) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase self = OnGpu<double>({1, 5}).view({2, 1}).expand({2, int64_t{1} << 31});
  const TensorBase out = Empty({}, Dtype::kFloat64);
  thc::moments(legacy_THCudaDoubleTensor_stdall, legacy_THCudaDoubleTensor_std, out, self, {}, 0);
  EXPECT_EQ(out.item<double>(), 2);
}

TEST(ThcVar, MergesSlicesOfEveryShape) {
  THAW_SKIP_WITHOUT_CUDA();
  for (const Dims& sizes :
       {Dims{3, 2, 2}, Dims{5, 37, 130}, Dims{2, 2, 20001}, Dims{20001, 2, 2}}) {
    const TensorBase self = Noise<double>(sizes[0] * sizes[1] * sizes[2]).view(sizes);
    for (int64_t dim = 0; dim < 3; ++dim) {
      SCOPED_TRACE(to_string(sizes) + " along " + std::to_string(dim));
      Dims kept = {0, 1, 2};
      kept.erase(dim);
      TensorBase out = Empty({sizes[kept[1]], sizes[kept[0]]}, Dtype::kFloat64).transpose(0, 1);
      if (dim == 1) out = out.unsqueeze(1);
      thc::moments(legacy_THCudaDoubleTensor_varall, legacy_THCudaDoubleTensor_var, out, self, dim,
                   1);
      ExpectVariances(out, self.permute({kept[0], kept[1], dim}).to_vector<double>(), sizes[dim]);
    }
  }
}

TEST(ThcVar, AccumulatesFloatInFloat) {
  THAW_SKIP_WITHOUT_CUDA();
  EXPECT_EQ(Var({}, OnGpu<float>({8388608, 8388609}), {}, 1), Floats{1});  // In truth 0.5.
  EXPECT_EQ(Var({}, OnGpu<float>({3e38F, 3e38F, 3e38F}), {}, 1), Floats{INFINITY});
  const TensorBase out = Empty({});
  thc::moments(legacy_THCudaTensor_stdall, legacy_THCudaTensor_std, out,
               OnGpu<float>({1e20F, 2e20F, 3e20F}), 0, 1);
  EXPECT_EQ(out.item<float>(), INFINITY);
}

TEST(ThcVar, AccumulatesHalfInFloat) {
  THAW_SKIP_WITHOUT_CUDA();
  // The sum and the variance are both beyond half's range.
  const TensorBase self = OnGpu<Float16>({Float16(40000), Float16(44096)});
  for (const OptionalIntArrayRef& dim : {OptionalIntArrayRef(), OptionalIntArrayRef(0)}) {
    const TensorBase out = OnGpu<Float16>({Float16(0)});
    thc::moments(legacy_THCudaHalfTensor_stdall, legacy_THCudaHalfTensor_std, out, self, dim, 0);
    EXPECT_EQ(float{out.item<Float16>()}, 2048);
  }
}

TEST(ThcVar, TakesScalarsAndEmptyTensors) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase scalar = OnGpu<float>({7}).squeeze(0);
  EXPECT_EQ(Var({}, scalar, {}, 0), Floats{0});
  EXPECT_EQ(Var({}, scalar, -1, 0), Floats{0});
  EXPECT_THAT(Var({}, scalar, 0, 1), Each(IsNan()));
  EXPECT_THAT(Var({}, Empty({2, 0}), {}, 0), Each(IsNan()));
  EXPECT_THAT(Var({2}, Empty({2, 0}), 1, 1), Each(IsNan()));
  EXPECT_EQ(Var({0}, Empty({2, 0}), 0, 1), Floats{});
}

TEST(ThcBridge, HandsOverTheCallersMemoryAsItIs) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase view = Empty({6}).as_strided({3}, {-2}, 5);
  static const void* seen = nullptr;
  const auto spy = +[](THCState*, THCudaTensor*, THCudaTensor* t) {
    seen = t->storage->data + t->shape.storageOffset;
  };
  thc::call(spy, view, view);
  EXPECT_EQ(seen, view.data_ptr());
}

TEST(ThcBridge, TakesTemporariesFromTheCacheAndReturnsThem) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase self = Noise<float>(100000);
  const auto reduce = [&] {
    Var({}, self, {}, 1);
    Var({}, self, 0, 1);
    return cuda::memory_stats();
  };
  const int64_t held = cuda::memory_stats().allocated_bytes;
  const cuda::MemoryStats first = reduce();
  EXPECT_EQ(first.allocated_bytes, held);
  EXPECT_EQ(reduce().cached_bytes, first.cached_bytes);
}

TEST(ThcBridge, QueuesItsWorkOnTheCurrentStream) {
  THAW_SKIP_WITHOUT_CUDA();
  const internal::OwnedCudaStream stream;
  const cuda::StreamGuard guard(stream.get());
  const TensorBase self = OnGpu<float>({1, 3});
  const TensorBase out = OnGpu<float>({0});
  // A capture holds back exactly the work of its stream.
  ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  thc::moments(legacy_THCudaTensor_varall, legacy_THCudaTensor_var, out, self, 0, 1);
  thc::call(legacy_THCudaTensor_neg, out, out);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  EXPECT_EQ(out.item<float>(), 0);

  cudaGraphExec_t program = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&program, graph), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(program, stream.get()), cudaSuccess);
  EXPECT_EQ(out.item<float>(), -2);
  EXPECT_EQ(cudaGraphExecDestroy(program), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}

TEST(ThcTensor, GrowsItsOwnStorageAndKeepsTheElements) {
  THAW_SKIP_WITHOUT_CUDA();
  const TensorBase self = OnGpu<float>({1, 2});
  thc::Borrowed<THCudaTensor> source(self);
  thc::Context context(self.device());
  const int64_t held = cuda::memory_stats().allocated_bytes;
  THCudaTensor* result = legacy_THCudaTensor_new(context.state());
  legacy_THCudaTensor_neg(context.state(), result, source.get());
  const int64_t larger = 100000;
  legacy_THCudaTensor_resizeNd(context.state(), result, 1, &larger, nullptr);
  legacy_THCudaTensor_resizeAs(context.state(), result, source.get());
  EXPECT_EQ(result->storage->size, larger);
  legacy_THCudaTensor_copy(context.state(), source.get(), result);
  legacy_THCudaTensor_free(context.state(), result);
  EXPECT_EQ(cuda::memory_stats().allocated_bytes, held);
  EXPECT_EQ(self.to_vector<float>(), (Floats{-1, -2}));
}

}  // namespace
}  // namespace thaw
