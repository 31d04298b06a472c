// masked_select and nonzero. Each warp counts a stretch of the elements, and then writes those that
// are set. The host learns the total while they are being written.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/readback.cuh"
#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/selection.h"

namespace thaw::native::cuda {
namespace {

// The loads that a thread has on their way at once.
constexpr int kSteps = 8;

template <class Word>
struct Flags {
  __device__ int64_t Begin() const { return GlobalThread() / kWarpSize * stretch; }

  // Which threads' elements are set, for each step of the warp from `start`.
  __device__ __forceinline__ void Read(int64_t start, unsigned (&ballots)[kSteps]) const {
    Word own[kSteps];
    for (int s = 0; s < kSteps; ++s) {
      const int64_t i = start + s * kWarpSize + threadIdx.x % kWarpSize;
      own[s] = i < count ? words[i] : 0;
    }
    for (int s = 0; s < kSteps; ++s)
      ballots[s] = __ballot_sync(kWholeWarp, (own[s] & magnitude) != 0);
  }

  const Word* words;
  Word magnitude;
  int64_t count;
  int64_t stretch;  // Of a warp: a whole number of its rounds.
};

// `in_blocks` and `for_host` get the same.
template <class Word>
__global__ void __launch_bounds__(kBlockSize)
    Count(Flags<Word> flags, int64_t* in_warps, int64_t* in_blocks, int64_t* for_host) {
  __shared__ int64_t counts[kWarpsInBlock];
  int64_t count = 0;
  for (int64_t start = flags.Begin(); start < std::min(flags.Begin() + flags.stretch, flags.count);
       start += kSteps * kWarpSize) {
    unsigned ballots[kSteps];
    flags.Read(start, ballots);
    int in_round = 0;
    for (const unsigned ballot : ballots) in_round += __popc(ballot);
    count += in_round;
  }
  if (threadIdx.x % kWarpSize == 0)
    in_warps[GlobalThread() / kWarpSize] = counts[threadIdx.x / kWarpSize] = count;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < kWarpsInBlock; ++warp) count += counts[warp];
  for_host[blockIdx.x] = in_blocks[blockIdx.x] = count;
}

// Writer has Fetch(element), and Put(place, what that gave).
template <class Word, class Writer>
__global__ void __launch_bounds__(kBlockSize)
    Write(Flags<Word> flags, const int64_t* in_warps, const int64_t* in_blocks,
          const __grid_constant__ Writer writer) {
  const unsigned lane = threadIdx.x % kWarpSize;
  int64_t place = lane < threadIdx.x / kWarpSize ? in_warps[blockIdx.x * kWarpsInBlock + lane] : 0;
  for (unsigned block = lane; block < blockIdx.x; block += kWarpSize) place += in_blocks[block];
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    place += __shfl_xor_sync(kWholeWarp, place, distance);
  for (int64_t start = flags.Begin(); start < std::min(flags.Begin() + flags.stretch, flags.count);
       start += kSteps * kWarpSize) {
    unsigned ballots[kSteps];
    flags.Read(start, ballots);
    decltype(writer.Fetch(0)) fetched[kSteps] = {};
    for (int s = 0; s < kSteps; ++s) {
      if ((ballots[s] >> lane & 1) != 0) fetched[s] = writer.Fetch(start + s * kWarpSize + lane);
    }
    for (int s = 0; s < kSteps; ++s) {
      if ((ballots[s] >> lane & 1) != 0)
        writer.Put(place + __popc(ballots[s] & ((1U << lane) - 1)), fetched[s]);
      place += __popc(ballots[s]);
    }
  }
}

template <class Word>
struct ElementWriter {
  __device__ Word Fetch(int64_t element) const { return from[element]; }
  __device__ void Put(int64_t place, Word word) const { to[place * stride] = word; }

  const Word* from;
  Word* to;
  int64_t stride;
};

struct IndexWriter {
  __device__ static int64_t Fetch(int64_t element) { return element; }
  __device__ void Put(int64_t place, int64_t element) const {
    int64_t* const row = to + place * row_stride;
#pragma unroll 1
    for (int d = rank - 1; d > 0; --d) {
      const int64_t outer = sizes[d].Quotient(element);
      row[d * column_stride] = element - outer * sizes[d].value();
      element = outer;
    }
    if (rank > 0) row[0] = element;
  }

  int64_t* to;
  int64_t row_stride;
  int64_t column_stride;
  int rank;
  Divisor sizes[kMaxRank];
};

// `tensor` is contiguous. Returns how many of its elements are set.
template <class Word, class Writer>
int64_t Compact(std::string_view op, const TensorBase& tensor, const Writer& writer) {
  constexpr int64_t kRound = kSteps * kWarpSize;
  const Readback readback(op, "the size of the result must be read back");
  const int64_t stretch =
      CeilDiv(tensor.numel(), Readback::kWords * kWarpsInBlock * kRound) * kRound;
  const int64_t blocks = CeilDiv(tensor.numel(), stretch * kWarpsInBlock);
  const Flags<Word> flags = {static_cast<const Word*>(tensor.data_ptr()),
                             static_cast<Word>(MagnitudeBits(tensor.dtype())), tensor.numel(),
                             stretch};
  const Scratch<int64_t> counts(blocks * (kWarpsInBlock + 1), tensor.device());
  int64_t* const in_blocks = counts.data() + blocks * kWarpsInBlock;
  Launch(Count<Word>, {blocks}, flags, counts.data(), in_blocks, readback.words());
  readback.Mark();
  Launch(Write<Word, Writer>, {blocks}, flags, counts.data(), in_blocks, writer);
  readback.Wait();
  return std::reduce(readback.words(), readback.words() + blocks);
}

}  // namespace

int64_t masked_select(const TensorBase& out, const TensorBase& self, const TensorBase& mask) {
  if (self.numel() == 0) return 0;
  const TensorBase source = self.contiguous();
  int64_t total = 0;
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    const ElementWriter<Word> writer = {static_cast<const Word*>(source.data_ptr()),
                                        static_cast<Word*>(out.data_ptr()), out.stride(0)};
    total = Compact<uint8_t>("masked_select", mask.contiguous(), writer);
  });
  return total;
}

int64_t nonzero(const TensorBase& out, const TensorBase& self) {
  if (self.numel() == 0) return 0;
  IndexWriter writer = {
      out.data_ptr<int64_t>(), out.stride(0), out.stride(1), static_cast<int>(self.dim()), {}};
  for (int64_t d = 1; d < self.dim(); ++d) writer.sizes[d] = Divisor(self.size(d));
  int64_t total = 0;
  VisitWord(self.element_size(),
            [&]<class Word>(Word) { total = Compact<Word>("nonzero", self.contiguous(), writer); });
  return total;
}

}  // namespace thaw::native::cuda
