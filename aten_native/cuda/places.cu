// argmax and argmin, and max and min with their indices.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/chunk.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/reduce_plan.cuh"
#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/ordering.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cuda {
namespace {

using reduction::BlockShape;
using reduction::CeilLog2;

struct Place {
  __device__ static Place None() {
    return {std::numeric_limits<uint64_t>::max(), std::numeric_limits<int64_t>::max()};
  }
  __device__ void Merge(const Place& other) {
    if (other.key < key || (other.key == key && other.index < index)) *this = other;
  }

  uint64_t key;
  int64_t index;
};

template <class Word>
struct Job {
  Keys<Word> keys;
  const Word* words;
  Slices slices;
  int64_t splits;  // Blocks that share a slice. If several, a second kernel merges their places.
  Place* places;
  int64_t* indices;
  Word* values;  // Null if they are not wanted.
};

// The first worker of each slice gets the best of all.
__device__ Place MergeWorkers(const BlockShape& block, Place place) {
  __shared__ Place places[kBlockSize];
  places[threadIdx.x] = place;
  for (int distance = block.workers() / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (block.worker() >= distance) continue;
    place.Merge(places[threadIdx.x + distance * block.worker_stride()]);
    places[threadIdx.x] = place;
  }
  return place;
}

template <class Word>
__device__ void Finish(const Job<Word>& job, int64_t slice, int64_t index) {
  job.indices[slice] = index;
  if (job.values != nullptr)
    job.values[slice] =
        job.words[job.slices.Start(slice, job.slices.length) + index * job.slices.inner];
}

template <class Word>
constexpr int kChunk = std::min<int>(16, 32 / sizeof(Word));

// The workers of a slice take its chunks in turn.
template <class Word>
__global__ void __launch_bounds__(kBlockSize) Search(Job<Word> job, BlockShape block) {
  constexpr int kSize = kChunk<Word>;
  const Slices& slices = job.slices;
  const int64_t slice = block.output();
  Word least = std::numeric_limits<Word>::max();
  int64_t start = (int64_t{blockIdx.y} * block.workers() + block.worker()) * kSize;
  Place place = Place::None();
  if (slice < slices.count() && start < slices.length) {
    const Word* const words = job.words + slices.Start(slice, slices.length);
    int64_t best = start;
    for (; start < slices.length; start += job.splits * block.workers() * kSize) {
      const auto count = static_cast<int>(std::min<int64_t>(kSize, slices.length - start));
      const auto chunk = Chunk<Word, kSize>::Load(words + start * slices.inner,
                                                  slices.inner * sizeof(Word), count);
      int within = -1;
      for (int k = 0; k < kSize; ++k) {
        const Word key = job.keys(chunk.elements[k]);
        if (k >= count || key >= least) continue;
        least = key;
        within = k;
      }
      if (within >= 0) best = start + within;
    }
    place = {least, best};
  }
  place = MergeWorkers(block, place);
  if (slice >= slices.count() || block.worker() > 0) return;
  if (job.splits == 1) return Finish(job, slice, place.index);
  job.places[slice * job.splits + blockIdx.y] = place;
}

template <class Word>
__global__ void __launch_bounds__(kBlockSize) MergeSplits(Job<Word> job, BlockShape block) {
  const int64_t slice = block.output();
  Place place = Place::None();
  for (int64_t split = block.worker(); slice < job.slices.count() && split < job.splits;
       split += block.workers()) {
    place.Merge(job.places[slice * job.splits + split]);
  }
  place = MergeWorkers(block, place);
  if (slice < job.slices.count() && block.worker() == 0) Finish(job, slice, place.index);
}

template <class Word>
void SearchAll(Job<Word> job, Device device) {
  constexpr int64_t kEnoughBlocks = 1024;
  constexpr int64_t kChunksForWorker = 4;
  const Slices& slices = job.slices;
  const int64_t workers = CeilDiv(slices.length, kChunk<Word> * kChunksForWorker);
  // Neighbouring threads read neighbouring elements: of one row, or of a warp's width of columns.
  const int log_columns = CeilLog2(std::min<int64_t>(slices.inner, kWarpSize));
  const BlockShape block = {std::min(CeilLog2(workers), CeilLog2(kBlockSize) - log_columns),
                            slices.inner == 1};
  const int64_t blocks = CeilDiv(slices.count(), block.outputs());
  job.splits = std::min(CeilDiv(workers, block.workers()),
                        2 * blocks > kEnoughBlocks ? 1 : kEnoughBlocks / blocks);
  if (workers <= 4 * block.workers()) job.splits = 1;  // A second launch would take longer.
  const Scratch<Place> places(job.splits > 1 ? slices.count() * job.splits : 0, device);
  job.places = places.data();
  Launch(Search<Word>, {blocks, job.splits}, job, block);
  if (job.splits == 1) return;
  const BlockShape merging = {CeilLog2(std::min<int64_t>(job.splits, kBlockSize)), true};
  Launch(MergeSplits<Word>, {CeilDiv(slices.count(), merging.outputs())}, job, merging);
}

// `values` may be undefined.
void Find(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool greatest) {
  if (indices.numel() == 0) return;
  const TensorBase source = self.contiguous();
  const PackedResult places(indices);
  const PackedResult extremes(values.defined() ? values : places.tensor());
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    SearchAll<Word>({Keys<Word>::ForExtreme(self.dtype(), greatest),
                     static_cast<const Word*>(source.data_ptr()), Slices(self, dim), 1, nullptr,
                     places.data<int64_t>(), values.defined() ? extremes.data<Word>() : nullptr},
                    self.device());
  });
  places.Deliver();
  extremes.Deliver();
}

}  // namespace

void argmax(const TensorBase& out, const TensorBase& self, int64_t dim) {
  Find(TensorBase(), out, self, dim, /*greatest=*/true);
}

void argmin(const TensorBase& out, const TensorBase& self, int64_t dim) {
  Find(TensorBase(), out, self, dim, /*greatest=*/false);
}

void max(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim) {
  Find(values, indices, self, dim, /*greatest=*/true);
}

void min(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim) {
  Find(values, indices, self, dim, /*greatest=*/false);
}

}  // namespace thaw::native::cuda
