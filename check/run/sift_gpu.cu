#include <cuda_runtime.h>

#include "thaw/check/oracle/ball_functions.h"
#include "thaw/check/run/sift.h"
#include "thaw/core/cuda_check.h"

namespace thaw::check {
namespace {

constexpr int kThreads = 256;

// CUDA documents each function that BallFunction trusts to within 5 ULP, which kLibraryError
// covers.
struct CudaFunction {
  __host__ __device__ __noinline__ double operator()(double a, double b) const {
    switch (operation) {
#define THAW_X(enumerator, name, mpfr) \
  case Primitive::enumerator:          \
    return ::name(a);
      THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
#undef THAW_X
#define THAW_X(enumerator, name, mpfr) \
  case Primitive::enumerator:          \
    return ::name(a, b);
      THAW_FOR_EACH_BINARY_PRIMITIVE(THAW_X)
#undef THAW_X
      default:
        __builtin_unreachable();
    }
  }

  Primitive operation;
};

__device__ Ball<double> Evaluate(const Tape::Step& step, const Ball<double>* values, float x) {
  if (step.operation == Primitive::kElement) return {x, 0};
  if (step.operation == Primitive::kConstant) return step.constant;
  const Ball<double> a = values[step.operands[0]];
  const Ball<double> b = values[step.operands[1]];
  if (step.operation == Primitive::kSelect) return Choose(a, b, values[step.operands[2]]);
  if (step.operation == Primitive::kRoundToDtype) return RoundedToFloat(a);
  if (!IsPlain(step.operation)) {
    return BallFunction<double, CudaFunction>(step.operation, {step.operation})(a, b);
  }
  Ball<double> result;
  VisitPlain<double>(step.operation, [&](auto f) { result = f(a, b); });
  return result;
}

__global__ void Count(SweptChunk chunk) {
  const uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  chunk.inputs[i] = chunk.first + i;
}

__global__ void __launch_bounds__(kThreads)
    SiftEach(const __grid_constant__ Mesh mesh, const __grid_constant__ SweptChunk chunk,
             Ruler<double> ruler, Sifted* sifted) {
  const uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  const uint32_t bits = chunk.first + i;
  if (chunk.inputs[i] != bits) sifted->is_in_doubt = sifted->has_input_changed = true;
  Ball<double> values[Tape::kMostSteps];
  for (int place = 0; place < mesh.tape.count; ++place) {
    values[place] = Evaluate(mesh.tape.steps[place], values, __uint_as_float(bits));
  }
  const Ball<double> truth = values[mesh.truth];
  for (int call = 0; call < mesh.calls; ++call) {
    const double got = chunk.results[call][i];
    const double ulps = QuietUlps(values[mesh.standards[call].ulps], mesh.standards[call].record);
    if (!IsQuiet(ruler, got, truth, ulps) && !ruler.IsPlainlyRight(got, truth)) {
      sifted->is_in_doubt = true;
    }
  }
  if (!mesh.has_both_sides) return;
  const double p = chunk.results[0][i];
  const double q = chunk.results[1][i];
  if (AreFurther(ruler, p, q, mesh.distance)) {
    // Positive doubles are in the order of their bits.
    using Bits = long long;  // NOLINT(google-runtime-int): it is what atomicMax takes.
    atomicMax(reinterpret_cast<Bits*>(&sifted->distance),
              __double_as_longlong(UlpsApart(ruler, p, q)));
  }
}

}  // namespace

void CountOnGpu(const SweptChunk& chunk) {
  Count<<<chunk.count / kThreads, kThreads>>>(chunk);
  THAW_CUDA_CHECK(cudaGetLastError());
}

Sifted SiftOnGpu(const Mesh& mesh, const SweptChunk& chunk) {
  static Sifted* const on_gpu = [] {
    Sifted* memory = nullptr;
    THAW_CUDA_CHECK(cudaMalloc(&memory, sizeof(Sifted)));
    return memory;
  }();
  Sifted sifted = {.distance = mesh.distance};
  THAW_CUDA_CHECK(cudaMemcpyAsync(on_gpu, &sifted, sizeof sifted, cudaMemcpyHostToDevice));
  SiftEach<<<chunk.count / kThreads, kThreads>>>(
      mesh, chunk, Ruler<double>(internal::DtypeInfo::Of(Dtype::kFloat32)), on_gpu);
  THAW_CUDA_CHECK(cudaGetLastError());
  THAW_CUDA_CHECK(cudaMemcpy(&sifted, on_gpu, sizeof sifted, cudaMemcpyDeviceToHost));
  return sifted;
}

}  // namespace thaw::check
