// The selection behind topk. A block finds the least keys of one part of a slice, a digit at a
// time.

#include <algorithm>
#include <cstdint>
#include <cub/block/block_scan.cuh>
#include <utility>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/candidates.cuh"
#include "thaw/aten_native/cuda/launch.cuh"

namespace thaw::native::cuda {
namespace {

constexpr int kDigitBits = 11;
constexpr int kDigits = 1 << kDigitBits;
constexpr int kDigitsForThread = kDigits / kBlockSize;
// A part of up to this many bytes of keys stays in shared memory.
constexpr int kHeldBytes = 16 << 10;

template <class Key>
struct Part {
  __device__ Key Fetch(int64_t i) const { return keys(row.Element(row.Index(begin + i))); }
  __device__ Key operator[](int64_t i) const { return held != nullptr ? held[i] : Fetch(i); }

  Keys<Key> keys;
  typename Candidates<Key>::Row row;
  int64_t begin;
  int64_t length;
  const Key* held;
};

// Keys below it are chosen, and so are the first `ties` of those that equal it, if only their bits
// from `shift` up are compared.
template <class Key>
struct Bar {
  Key key;
  int shift;
  uint32_t ties;
};

template <class Key>
__device__ Bar<Key> FindBar(const Part<Key>& part, uint32_t wanted, int bits) {
  using BlockScan = cub::BlockScan<uint32_t, kBlockSize>;
  __shared__ typename BlockScan::TempStorage storage;
  __shared__ uint32_t counts[kDigits];
  __shared__ Bar<Key> found;
  __shared__ bool takes_all_ties;
  Bar<Key> bar = {0, bits, wanted};
  while (bar.shift > 0) {
    const int width = min(kDigitBits, bar.shift);
    const int shift = bar.shift - width;
    for (int d = threadIdx.x; d < kDigits; d += kBlockSize) counts[d] = 0;
    __syncthreads();
#pragma unroll 4
    for (int64_t i = threadIdx.x; i < part.length; i += kBlockSize) {
      const Key high = part[i] >> shift;
      if (high >> width == bar.key) atomicAdd(&counts[high & ((1 << width) - 1)], 1);
    }
    __syncthreads();
    uint32_t own[kDigitsForThread];
    uint32_t before[kDigitsForThread];
    for (int k = 0; k < kDigitsForThread; ++k) own[k] = counts[threadIdx.x * kDigitsForThread + k];
    BlockScan(storage).ExclusiveSum(own, before);
    for (int k = 0; k < kDigitsForThread; ++k) {
      if (before[k] >= bar.ties || before[k] + own[k] < bar.ties) continue;
      found = {static_cast<Key>(bar.key << width | (threadIdx.x * kDigitsForThread + k)), shift,
               bar.ties - before[k]};
      takes_all_ties = before[k] + own[k] == bar.ties;
    }
    __syncthreads();
    bar = found;
    if (takes_all_ties) break;
  }
  return bar;
}

// Each warp takes a stretch of the part, so that the chosen stay in order.
template <class Key>
__device__ void WriteChosen(const Part<Key>& part, const Bar<Key>& bar, uint32_t* chosen) {
  __shared__ uint32_t below_in[kWarpsInBlock];
  __shared__ uint32_t equal_in[kWarpsInBlock];
  const int warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  const int64_t stretch = CeilDiv(part.length, kBlockSize) * kWarpSize;
  const int64_t end = std::min(part.length, (warp + 1) * stretch);
  const auto ballots = [&](int64_t i) {
    const Key high = i < end ? part[i] >> bar.shift : 0;
    return std::pair(__ballot_sync(kWholeWarp, i < end && high < bar.key),
                     __ballot_sync(kWholeWarp, i < end && high == bar.key));
  };
  uint32_t below = 0;
  uint32_t equal = 0;
#pragma unroll 4
  for (int64_t start = warp * stretch; start < end; start += kWarpSize) {
    const auto [are_below, are_equal] = ballots(start + lane);
    below += __popc(are_below);
    equal += __popc(are_equal);
  }
  if (lane == 0) {
    below_in[warp] = below;
    equal_in[warp] = equal;
  }
  __syncthreads();
  if (below + equal == 0) return;
  below = equal = 0;
  for (int other = 0; other < warp; ++other) {
    below += below_in[other];
    equal += equal_in[other];
  }
  const unsigned earlier = (1U << lane) - 1;
  for (int64_t start = warp * stretch; start < end; start += kWarpSize) {
    const auto [are_below, are_equal] = ballots(start + lane);
    const uint32_t tie = equal + __popc(are_equal & earlier);
    if ((are_below >> lane & 1) != 0 || ((are_equal >> lane & 1) != 0 && tie < bar.ties)) {
      chosen[below + __popc(are_below & earlier) + min(tie, bar.ties)] =
          part.row.Index(part.begin + start + lane);
    }
    below += __popc(are_below);
    equal += __popc(are_equal);
  }
}

template <class Key>
__global__ void __launch_bounds__(kBlockSize)
    Choose(Candidates<Key> candidates, int64_t parts, uint32_t wanted, uint32_t* chosen) {
  __shared__ Key held[kHeldBytes / sizeof(Key)];
  const int64_t slice = blockIdx.x / parts;
  const int64_t number = blockIdx.x - slice * parts;
  const int64_t begin = number * candidates.count / parts;
  Part<Key> part = {candidates.keys, candidates.RowOf(slice), begin,
                    (number + 1) * candidates.count / parts - begin, nullptr};
  if (part.length * sizeof(Key) <= kHeldBytes) {
#pragma unroll 8
    for (int i = threadIdx.x; i < part.length; i += kBlockSize) held[i] = part.Fetch(i);
    part.held = held;
  }
  WriteChosen(part, FindBar(part, wanted, 8 * candidates.bytes),
              chosen + int64_t{blockIdx.x} * wanted);
}

}  // namespace

template <class Key>
Scratch<uint32_t> Winnow(Candidates<Key>& candidates, int64_t wanted, Device device) {
  // A warp sorts this many in less time than a block chooses among them.
  constexpr int64_t kFewest = 128;
  constexpr int64_t kLeastGain = 8;
  Scratch<uint32_t> places;
  while (candidates.count > kFewest && candidates.count >= 2 * wanted) {
    const int64_t held = kHeldBytes / sizeof(Key);
    const int64_t parts = std::max<int64_t>(
        1, std::min(CeilDiv(candidates.count, held), candidates.count / (kLeastGain * wanted)));
    Scratch<uint32_t> chosen(candidates.slices.count() * parts * wanted, device);
    Launch(Choose<Key>, {candidates.slices.count() * parts}, candidates, parts,
           static_cast<uint32_t>(wanted), chosen.data());
    places = std::move(chosen);
    candidates.places = places.data();
    candidates.count = parts * wanted;
  }
  return places;
}

template Scratch<uint32_t> Winnow(Candidates<uint32_t>&, int64_t, Device);
template Scratch<uint32_t> Winnow(Candidates<uint64_t>&, int64_t, Device);

}  // namespace thaw::native::cuda
