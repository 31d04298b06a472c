#include <THC/THC.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "thaw/core/testing.h"
#include "thaw/th_shim/testing.h"

extern "C" THCState* state;

namespace thaw::th_shim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct OnGpu {
  explicit OnGpu(THCudaTensor* tensor = THCudaTensor_new(state))
      : tensor(tensor, [](THCudaTensor* owned) { THCudaTensor_free(state, owned); }) {}
  explicit OnGpu(const std::vector<float>& values)
      : OnGpu(THCudaTensor_newWithSize1d(state, std::ssize(values))) {
    THCudaTensor_copyFloat(state, *this, Vector(values));
  }
  operator THCudaTensor*() const { return tensor.get(); }

  std::vector<float> values() const {
    const Owned host = THFloatTensor_newWithSize1d(THCudaTensor_nElement(state, *this));
    THFloatTensor_copyCuda(state, host, *this);
    return Values(host);
  }

  std::shared_ptr<THCudaTensor> tensor;
};

using Floats = std::vector<float>;

INSTANTIATE_TEST_SUITE_P(ThcShim, OnEachRoute,
                         ::testing::Values("legacy", "native", "shadow@100%"));

TEST(ThcShim, MakesAnEmptyTensorWithNoGpuAndSaysWhyItCannotGrow) {
  const OnGpu x;
  EXPECT_EQ(THCudaTensor_getDevice(state, x), -1);
  if (cuda::is_available()) return;
  EXPECT_THAT(Raised([&] { THCudaTensor_resize1d(state, x, 2); }),
              StartsWith("error: there is no CUDA device"));
  EXPECT_EQ(THCudaTensor_nElement(state, x), 0);
}

TEST(ThcShim, HasViewsAndKeepsElementsAsItGrows) {
  THAW_SKIP_WITHOUT_CUDA();
  const int64_t before = cuda::memory_stats().allocated_bytes;
  {
    const OnGpu x(Floats{1, 2, 3});
    THCudaTensor_resize2d(state, x, 2, 2);
    THCudaTensor_set2d(state, x, 1, 1, 4);
    EXPECT_THAT(OnGpu(THCudaTensor_newTranspose(state, x, 0, 1)).values(), ElementsAre(1, 3, 2, 4));
    THCudaTensor_zero(state, OnGpu(THCudaTensor_newSelect(state, x, 1, 0)));
    EXPECT_THAT(x.values(), ElementsAre(0, 2, 0, 4));
    EXPECT_EQ(THCudaTensor_get2d(state, x, 0, 1), 2);
    EXPECT_EQ(x.tensor->stride[0], 2);
    EXPECT_THAT(Raised([&] { THCudaTensor_get2d(state, x, 2, 0); }), StartsWith("argument"));
  }
  EXPECT_EQ(cuda::memory_stats().allocated_bytes, before);
}

TEST_P(OnEachRoute, RunsThcsOps) {
  THAW_SKIP_WITHOUT_CUDA();
  const OnGpu x(Floats{4, 1, 3, 2});
  const OnGpu out;
  THCudaTensor_cadd(state, out, x, 2, x);
  THCudaTensor_add(state, out, out, 1);
  EXPECT_THAT(out.values(), ElementsAre(13, 4, 10, 7));
  EXPECT_EQ(THCudaTensor_sumall(state, x), 10);
  EXPECT_EQ(THCudaTensor_varall(state, x, 1), 1.25);
  EXPECT_EQ(THCudaTensor_dot(state, x, x), 30);
  THCudaLongTensor* indices = THCudaLongTensor_new(state);
  THCudaTensor_sort(state, out, indices, x, 0, 0);
  THCudaTensor_copyCudaLong(state, out, indices);
  EXPECT_THAT(out.values(), ElementsAre(1, 3, 2, 0));
  THCudaLongTensor_add(state, indices, indices, 1);
  EXPECT_THAT(Raised([&] { THCudaTensor_gather(state, out, x, 0, indices); }), HasSubstr("ndex"));
  THCudaTensor_resize2d(state, x, 2, 2);
  THCudaTensor_max(state, out, indices, x, 0, 0);
  EXPECT_THAT(out.values(), ElementsAre(4, 2));
  EXPECT_EQ(THCudaLongTensor_get1d(state, indices, 1), 1);
  THCudaTensor_addmm(state, x, 0, x, 1, x, x);
  EXPECT_THAT(x.values(), ElementsAre(19, 6, 18, 7));
  THCudaByteTensor* mask = THCudaByteTensor_new(state);
  THCudaTensor_geValue(state, mask, x, 18);
  THCudaTensor_maskedSelect(state, out, x, mask);
  EXPECT_THAT(out.values(), ElementsAre(19, 18));
  THCudaByteTensor_free(state, mask);
  THCudaLongTensor_free(state, indices);
}

TEST_P(OnEachRoute, SumsHalvesInFloat) {
  THAW_SKIP_WITHOUT_CUDA();
  THCudaHalfTensor* halves = THCudaHalfTensor_newWithSize1d(state, 2);
  THCudaHalfTensor_copyFloat(state, halves, Vector({60000, 60000}));
  EXPECT_EQ(THCudaHalfTensor_sumall(state, halves), 120000);
  THCudaHalfTensor_free(state, halves);
}

TEST_P(OnEachRoute, DrawsFromTheStatesGenerator) {
  THAW_SKIP_WITHOUT_CUDA();
  THCState* own = THCState_alloc();
  const OnGpu x(Floats(10000));
  const auto draw = [&] {
    THCudaTensor_uniform(own, x, 2, 4);
    return x.values();
  };
  THCRandom_manualSeed(own, 7);
  const Floats first = draw();
  EXPECT_NEAR(THCudaTensor_meanall(own, x), 3, 0.04);
  EXPECT_NE(draw(), first);
  THCRandom_manualSeed(own, 7);
  EXPECT_EQ(draw(), first);
  THCState_free(own);
}

TEST(ThcShim, QueuesItsWorkOnTheCurrentStream) {
  THAW_SKIP_WITHOUT_CUDA();
  const OnGpu x(Floats{1, 2});
  const internal::OwnedCudaStream stream;
  THCState_setCurrentStream(state, stream.get());
  EXPECT_EQ(THCState_getCurrentStream(state), stream.get());
  cudaGraph_t graph = nullptr;
  THCudaCheck(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed));
  THCudaTensor_neg(state, x, x);
  THCudaCheck(cudaStreamEndCapture(stream.get(), &graph));
  THCState_setCurrentStream(state, nullptr);
  size_t nodes = 0;
  THCudaCheck(cudaGraphGetNodes(graph, nullptr, &nodes));
  THCudaCheck(cudaGraphDestroy(graph));
  EXPECT_EQ(nodes, 1);
  EXPECT_THAT(x.values(), ElementsAre(1, 2));
}

}  // namespace
}  // namespace thaw::th_shim::testing
