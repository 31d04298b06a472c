#include "thaw/dispatch/tests/testing.h"

#if THAW_WITH_CUDA

#include <random>
#include <thread>

#include "thaw/core/cuda_check.h"
#include "thaw/core/file.h"
#include "thaw/dispatch/shadow/sieve.h"
#include "thaw/dispatch/tests/gpu_kernels.h"

namespace thaw::testing {
namespace {

using ::testing::Each;

constexpr int64_t kCount = 100'000;

// Each test runs on a stream that the default one does not wait for.
class ShadowCudaTest : public DispatchTest {
 protected:
  void SetUp() override {
    THAW_SKIP_WITHOUT_CUDA();
    guard_.emplace(stream_.emplace().get());
    kernels::gpu_error = 0;
    set_routes("annex/twice:cuda=shadow@100%");
  }

  // A tensor whose values arrive late, so that work on any other stream reads it too early.
  static annex::Tensor Late(float value) {
    const annex::Tensor x = Floats(std::vector<float>(kCount, -1)).to(Backend::kCuda);
    kernels::FillLate(x.data_ptr<float>(), kCount, value, cuda::current_stream());
    return x;
  }

  std::optional<internal::OwnedCudaStream> stream_;
  std::optional<cuda::StreamGuard> guard_;
};

TEST_F(ShadowCudaTest, FollowsTheCallersStream) {
  kernels::gpu_error = 2;
  for (int i = 0; i < 2; ++i) {  // The first round loads the kernels, which waits for the GPU.
    EXPECT_THAT(Values(Late(3).twice_()), Each(6));
    EXPECT_THAT(Values(Late(5).twice()), Each(10));
  }
  EXPECT_THAT(Reports(), IsEmpty());
  EXPECT_EQ(call_counts().at(0).compared, 4);
}

TEST_F(ShadowCudaTest, ReportsAndSavesAMismatch) {
  ShadowOptions options = shadow_options();
  options.directory = folder_;
  set_shadow_options(options);
  kernels::gpu_error = 3;
  EXPECT_THAT(Values(Late(3).twice_()), Each(6));
  ASSERT_EQ(mismatches_.size(), 1);
  EXPECT_THAT(
      mismatches_[0].message,
      HasSubstr(
          "cuda float32: out[99999] is 6 from legacy and 6.0000014 from native, for self = 3"));
  EXPECT_THAT(internal::ReadFile(mismatches_[0].case_path, 1), HasSubstr("3*100000"));
}

TEST_F(ShadowCudaTest, KeepsToTheDomainInAnyLayout) {
  kernels::gpu_error = 100;
  const annex::Tensor x = Floats({1, 2, 3, 1e7}).to(Backend::kCuda).view({2, 2}).transpose(0, 1);
  EXPECT_THAT(Values(x.twice()), ElementsAre(2, 6, 4, 2e7));
  EXPECT_THAT(Reports(), IsEmpty());
  EXPECT_THAT(Values(x.select(1, 0).twice()), ElementsAre(2, 4));
  EXPECT_THAT(Reports(), ElementsAre(HasSubstr("out[1] is 4 from legacy")));
}

TEST_F(ShadowCudaTest, AGraphHoldsLegacyAloneAndOtherThreadsDoNotSpoilIt) {
  const annex::Tensor x = Late(1);
  const annex::Tensor other = Late(1);
  x.twice_();
  cuda::empty_cache();
  const cuda::Stream stream = cuda::current_stream();
  const internal::OwnedCudaStream other_stream;

  cudaGraph_t graph = nullptr;
  THAW_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  x.twice_();
  std::thread([&] {
    const cuda::StreamGuard guard(other_stream.get());
    other.twice_();
  }).join();
  THAW_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  EXPECT_EQ(call_counts().at(0).skipped, 1);
  EXPECT_EQ(call_counts().at(0).compared, 2);

  size_t nodes = 0;
  THAW_CUDA_CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 1);
  cudaGraphExec_t executable = nullptr;
  THAW_CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  THAW_CUDA_CHECK(cudaGraphLaunch(executable, stream));
  EXPECT_THAT(Values(x), Each(4));
  THAW_CUDA_CHECK(cudaGraphExecDestroy(executable));
  THAW_CUDA_CHECK(cudaGraphDestroy(graph));
}

TEST_F(ShadowCudaTest, EachRouteRunsOnTheTensorsGpuWhileAnotherIsCurrent) {
  if (cuda::device_count() < 2) GTEST_SKIP() << "it takes two GPUs";
  const Device second(Backend::kCuda, 1);
  const cuda::StreamGuard default_stream(nullptr);
  const annex::Tensor x = Floats({1, 2, 3, 4}).view({2, 2}).to(second).transpose(0, 1);
  for (const char* route : {"legacy", "native", "shadow@100%"}) {
    set_routes(route);
    const annex::Tensor y = x.twice();
    cudaPointerAttributes memory = {};
    THAW_CUDA_CHECK(cudaPointerGetAttributes(&memory, y.data_ptr()));
    int current = -1;
    THAW_CUDA_CHECK(cudaGetDevice(&current));
    EXPECT_EQ(memory.device, 1) << route;
    EXPECT_EQ(current, 0) << route;
    EXPECT_THAT(Values(y), ElementsAre(2, 6, 4, 8)) << route;
  }
  EXPECT_EQ(call_counts().at(0).compared, 1);
  EXPECT_THAT(Reports(), IsEmpty());
  THAW_EXPECT_ERROR(annex::twice_out(x.to(Backend::kCuda), x), "out must be on cuda:1");
#if CUDART_VERSION >= 12080
  const cuda::StreamGuard first_gpus_stream(stream_->get());
  THAW_EXPECT_ERROR((void)x.twice(), "the current stream belongs to cuda:0");
#endif
}

TEST_F(ShadowCudaTest, TheSieveDecidesAsOnTheCpu) {
  namespace shadow = internal::shadow;
  const shadow::Sieve sieves[] = {shadow::WithinSteps{2}, shadow::WithinTolerance{0.5, 0x1p-10},
                                  shadow::WithinRange{1, 1e30, true}};
  std::mt19937_64 random(1);
  for (const Dtype dtype : internal::kAllDtypes) {
    for (int i = 0; i < 60; ++i) {
      uint64_t bits[2] = {random(), random() % 9 - 4};
      bits[1] += bits[0];
      const TensorBase a = ElementOfBits(dtype, bits[0], bits[1]);
      const TensorBase b = ElementOfBits(dtype, bits[1], bits[0]);
      EXPECT_EQ(AllPass(sieves[i % 3], a.to(Backend::kCuda), b.to(Backend::kCuda)),
                AllPass(sieves[i % 3], a, b))
          << to_string(dtype) << " " << std::hex << bits[0] << " " << bits[1];
    }
  }
}

}  // namespace
}  // namespace thaw::testing

#else

TEST(ShadowCudaTest, NeedsCuda) { THAW_SKIP_WITHOUT_CUDA(); }

#endif  // THAW_WITH_CUDA
