// cumsum and cumprod. If there are too few slices to fill the GPU, each is cut into segments: one
// pass finds the segments' totals, and a second scans each from the total of those before it. The
// order of the operations follows from the shape alone.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cub/warp/warp_scan.cuh>
#include <type_traits>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/chunk.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/prototypes/scans.h"
#include "thaw/aten_native/scans.h"

namespace thaw::native::cuda {
namespace {

template <class T>
__device__ auto Term(T element) {
  if constexpr (std::is_integral_v<T>) {
    return element;
  } else {
    return static_cast<double>(Widen(element));
  }
}

template <class T, class Number>
__device__ T Stored(Number number) {
  return Narrow<T>(static_cast<Computed<T>>(number));
}

// `out` is null in the pass that writes the totals, and may otherwise be `in`.
template <class T, class Running>
struct Job {
  T* out;
  const T* in;
  Slices slices;
  int64_t segments;
  int64_t segment_length;
  typename Running::State* totals;
};

template <class Running>
struct Merging {
  __device__ auto operator()(typename Running::State a, typename Running::State b) const {
    return Running::Merge(a, b);
  }
};

template <class T>
constexpr int kChunk = sizeof(T) == 8 ? 4 : 8;

// A warp for each segment of a row.
template <class T, class Running>
__global__ void __launch_bounds__(kBlockSize) ScanRows(Job<T, Running> job) {
  using State = typename Running::State;
  using WarpScan = cub::WarpScan<State>;
  constexpr int kSize = kChunk<T>;
  __shared__ typename WarpScan::TempStorage storage[kWarpsInBlock];
  // The first pass goes backwards, so that the second starts on what is still in the cache.
  const int64_t tasks = job.slices.outer * job.segments;
  const int64_t warp = GlobalThread() / kWarpSize;
  if (warp >= tasks) return;
  const int64_t task = job.out == nullptr ? tasks - 1 - warp : warp;
  const int lane = threadIdx.x % kWarpSize;
  const int64_t row = job.segments == 1 ? task : task / job.segments;
  const int64_t segment = task - row * job.segments;
  WarpScan scan(storage[threadIdx.x / kWarpSize]);

  State total = Running::None();
  if (job.out != nullptr && segment > 0) {
    State own = Running::None();
    for (int64_t s = lane; s < segment; s += kWarpSize)
      own = Running::Merge(own, job.totals[row * job.segments + s]);
    scan.InclusiveScan(own, own, Merging<Running>(), total);
  }
  const int64_t first = row * job.slices.length;
  const int64_t end = first + std::min(job.slices.length, (segment + 1) * job.segment_length);
  const auto load = [&](int64_t i) {
    return i < end ? Chunk<T, kSize>::Load(job.in + i, sizeof(T),
                                           static_cast<int>(std::min<int64_t>(kSize, end - i)))
                   : Chunk<T, kSize>();
  };
  int64_t start = first + segment * job.segment_length;
  Chunk<T, kSize> next = load(start + lane * kSize);
  for (; start < end; start += kWarpSize * kSize) {
    const int64_t i = start + lane * kSize;
    Chunk<T, kSize> chunk = next;
    next = load(i + kWarpSize * kSize);
    State own[kSize];
    for (int k = 0; k < kSize; ++k) {
      own[k] = i + k < end ? Running::Of(Term(chunk.elements[k])) : Running::None();
      if (k > 0) own[k] = Running::Merge(own[k - 1], own[k]);
    }
    State before;
    State all;
    scan.ExclusiveScan(own[kSize - 1], before, Running::None(), Merging<Running>(), all);
    before = Running::Merge(total, before);
    total = Running::Merge(total, all);
    if (job.out == nullptr || i >= end) continue;
    for (int k = 0; k < kSize; ++k)
      chunk.elements[k] = Stored<T>(Running::Finish(Running::Merge(before, own[k])));
    chunk.Store(job.out + i, sizeof(T), static_cast<int>(std::min<int64_t>(kSize, end - i)));
  }
  if (job.out == nullptr && lane == 0) job.totals[task] = total;
}

// A thread for each segment of a slice.
template <class T, class Running>
__global__ void __launch_bounds__(kBlockSize) ScanColumns(Job<T, Running> job) {
  constexpr int kSteps = 8;
  const Slices& slices = job.slices;
  const int64_t segment = GlobalThread() / slices.count();
  const int64_t slice = GlobalThread() - segment * slices.count();
  if (segment >= job.segments) return;
  auto total = Running::None();
  for (int64_t s = 0; job.out != nullptr && s < segment; ++s)
    total = Running::Merge(total, job.totals[s * slices.count() + slice]);
  const int64_t first = slices.Start(slice, slices.length);
  const int64_t end = std::min(slices.length, (segment + 1) * job.segment_length);
  for (int64_t i = segment * job.segment_length; i < end; i += kSteps) {
    T elements[kSteps];
    for (int k = 0; k < kSteps; ++k)
      elements[k] = i + k < end ? job.in[first + (i + k) * slices.inner] : T();
#pragma unroll
    for (int k = 0; k < kSteps; ++k) {
      if (i + k >= end) break;
      total = Running::Merge(total, Running::Of(Term(elements[k])));
      if (job.out != nullptr)
        job.out[first + (i + k) * slices.inner] = Stored<T>(Running::Finish(total));
    }
  }
  if (job.out == nullptr) job.totals[GlobalThread()] = total;
}

template <class Running, class T>
void ScanSlices(T* out, const T* in, const Slices& slices, Device device) {
  constexpr int64_t kShortestRow = 32;
  constexpr int64_t kEnoughThreads = 1 << 16;
  const bool by_rows = slices.inner == 1 && slices.length >= kShortestRow;
  const int64_t team = by_rows ? kWarpSize : 1;
  // A segment also reads the totals before it, which must cost less than its own elements.
  const int64_t unit = by_rows ? kWarpSize * kChunk<T> : 32;
  const auto most = static_cast<int64_t>(std::sqrt(static_cast<double>(slices.length))) + 1;
  const int64_t wanted = slices.count() * team >= kEnoughThreads / 2 || slices.length <= 8 * unit
                             ? 1
                             : std::min(CeilDiv(2 * kEnoughThreads, slices.count() * team), most);
  const int64_t segment_length = CeilDiv(slices.length, wanted * unit) * unit;
  const int64_t segments = CeilDiv(slices.length, segment_length);
  const Scratch<typename Running::State> totals(segments > 1 ? slices.count() * segments : 0,
                                                device);
  const auto kernel = by_rows ? ScanRows<T, Running> : ScanColumns<T, Running>;
  const Grid grid = {CeilDiv(slices.count() * segments * team, kBlockSize)};
  if (segments > 1)
    Launch(kernel, grid, {nullptr, in, slices, segments, segment_length, totals.data()});
  Launch(kernel, grid, {out, in, slices, segments, segment_length, totals.data()});
}

template <template <class> class Running>
void Scan(const TensorBase& out, const TensorBase& self, int64_t dim) {
  if (out.numel() == 0) return;
  const Dtype dtype = internal::IsIntegral(out.dtype()) ? Dtype::kInt64 : out.dtype();
  const TensorBase source = Scanned(out, self, dtype);
  const PackedResult result(out, dtype);
  const auto run = [&]<class T>(T) {
    ScanSlices<Running<std::conditional_t<std::is_integral_v<T>, T, double>>>(
        result.data<T>(), static_cast<const T*>(source.data_ptr()), Slices(self, dim),
        out.device());
  };
  dtype == Dtype::kInt64 ? run(uint64_t{}) : VisitFloating(dtype, run);
  result.Deliver();
}

}  // namespace

void cumsum(const TensorBase& out, const TensorBase& self, int64_t dim) {
  Scan<RunningSum>(out, self, dim);
}

void cumprod(const TensorBase& out, const TensorBase& self, int64_t dim) {
  Scan<RunningProduct>(out, self, dim);
}

}  // namespace thaw::native::cuda
