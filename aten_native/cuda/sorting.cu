// sort and topk. Both give the first elements of each slice in a stable order, from CUB's sorts.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <limits>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/candidates.cuh"
#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/prototypes/ordering.h"

namespace thaw::native::cuda {
namespace {

template <class Key>
struct Job {
  // Writes the element that has that index, as the one numbered `rank` of a slice.
  __device__ void Put(const typename Candidates<Key>::Row& row, int64_t start, int64_t rank,
                      uint32_t index, const Key* key) const {
    const int64_t to = start + rank * in.slices.inner;
    const Key word = key != nullptr && in.keys.IsOfOnePattern(*key) ? in.keys.PatternOf(*key)
                                                                    : row.Element(index);
    indices[to] = index;
    if (sizeof(Key) == 8 || in.bytes == 4) {
      static_cast<Key*>(values)[to] = word;
    } else if (in.bytes == 2) {
      static_cast<uint16_t*>(values)[to] = static_cast<uint16_t>(word);
    } else {
      static_cast<uint8_t*>(values)[to] = static_cast<uint8_t>(word);
    }
  }

  // A thread's neighbouring candidates from `first` on. Those past the end sort last.
  template <int kItems>
  __device__ void Load(const typename Candidates<Key>::Row& row, int first, Key (&keys)[kItems],
                       uint32_t (&places)[kItems]) const {
    for (int k = 0; k < kItems; ++k) places[k] = first + k < in.count ? row.Index(first + k) : 0;
    for (int k = 0; k < kItems; ++k) keys[k] = row.Element(places[k]);
    for (int k = 0; k < kItems; ++k)
      keys[k] = first + k < in.count ? in.keys(keys[k]) : std::numeric_limits<Key>::max();
  }

  Candidates<Key> in;
  int64_t wanted;
  void* values;
  int64_t* indices;
};

struct Less {
  template <class Key>
  __device__ bool operator()(Key a, Key b) const {
    return a < b;
  }
};

template <class Key, int kThreads, int kItems>
__global__ void __launch_bounds__(kBlockSize) SortInWarp(Job<Key> job) {
  using Sort = cub::WarpMergeSort<Key, kItems, kThreads, uint32_t>;
  __shared__ typename Sort::TempStorage storage[kBlockSize / kThreads];
  const int64_t slice = GlobalThread() / kThreads;
  if (slice >= job.in.slices.count()) return;
  const int first = threadIdx.x % kThreads * kItems;
  const auto row = job.in.RowOf(slice);
  Key keys[kItems];
  uint32_t places[kItems];
  job.Load(row, first, keys, places);
  Sort(storage[threadIdx.x / kThreads]).StableSort(keys, places, Less());
  const int64_t start = job.in.slices.Start(slice, job.wanted);
  for (int k = 0; k < kItems; ++k) {
    if (first + k < job.wanted) job.Put(row, start, first + k, places[k], &keys[k]);
  }
}

template <class Key, int kThreads, int kItems>
__global__ void __launch_bounds__(kThreads) SortInBlock(Job<Key> job) {
  constexpr int kDigitBits = 6;
  using Sort = cub::BlockRadixSort<Key, kThreads, kItems, uint32_t, kDigitBits>;
  __shared__ typename Sort::TempStorage storage;
  const auto row = job.in.RowOf(blockIdx.x);
  Key keys[kItems];
  uint32_t places[kItems];
  job.Load(row, threadIdx.x * kItems, keys, places);
  Sort(storage).SortBlockedToStriped(keys, places, 0, 8 * job.in.bytes);
  const int64_t start = job.in.slices.Start(blockIdx.x, job.wanted);
  for (int k = 0; k < kItems; ++k) {
    const int rank = k * kThreads + threadIdx.x;
    if (rank < job.wanted) job.Put(row, start, rank, places[k], &keys[k]);
  }
}

// Some slices' candidates, end to end. An item is the number of one of them.
struct Batch {
  int64_t first_slice;
  int64_t items;
  Divisor count;  // In a slice.
};

template <class Key>
__global__ void ListKeys(Job<Key> job, Batch batch, Key* keys, uint32_t* items) {
  const int64_t item = GlobalThread();
  if (item >= batch.items) return;
  const auto row = job.in.RowOf(batch.first_slice + batch.count.Quotient(item));
  keys[item] = job.in.keys(row.Element(row.Index(batch.count.Remainder(item))));
  items[item] = static_cast<uint32_t>(item);
}

__global__ void ListSlices(Batch batch, const uint32_t* items, uint32_t* slices) {
  if (GlobalThread() < batch.items)
    slices[GlobalThread()] = static_cast<uint32_t>(batch.count.Quotient(items[GlobalThread()]));
}

// `keys` are in the order of the items, or null.
template <class Key>
__global__ void PutItems(Job<Key> job, Batch batch, const Key* keys, const uint32_t* items) {
  const int64_t i = GlobalThread();
  if (i >= batch.items || batch.count.Remainder(i) >= job.wanted) return;
  const int64_t slice = batch.first_slice + batch.count.Quotient(i);
  const auto row = job.in.RowOf(slice);
  job.Put(row, job.in.slices.Start(slice, job.wanted), batch.count.Remainder(i),
          row.Index(batch.count.Remainder(items[i])), keys != nullptr ? keys + i : nullptr);
}

template <class Key>
void SortPairs(cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<uint32_t>& items, int64_t count,
               int bits, Device device) {
  size_t bytes = 0;
  const auto sort = [&](void* memory) {
    THAW_CUDA_CHECK(cub::DeviceRadixSort::SortPairs(memory, bytes, keys, items,
                                                    static_cast<uint32_t>(count), 0, bits,
                                                    thaw::cuda::current_stream()));
  };
  sort(nullptr);
  sort(Scratch<char>(std::max<int64_t>(bytes, 1), device).data());
}

// Sorts all the items by their keys, and then, which keeps that order within each, by their slices.
template <class Key>
void SortBatch(const Job<Key>& job, int64_t first_slice, int64_t slices, Device device) {
  const Batch batch = {first_slice, slices * job.in.count, Divisor(job.in.count)};
  const Grid grid = {CeilDiv(batch.items, kBlockSize)};
  const Scratch<Key> key_memory[] = {{batch.items, device}, {batch.items, device}};
  const Scratch<uint32_t> item_memory[] = {{batch.items, device}, {batch.items, device}};
  cub::DoubleBuffer<Key> keys(key_memory[0].data(), key_memory[1].data());
  cub::DoubleBuffer<uint32_t> items(item_memory[0].data(), item_memory[1].data());
  Launch(ListKeys<Key>, grid, job, batch, keys.Current(), items.Current());
  SortPairs(keys, items, batch.items, 8 * job.in.bytes, device);
  if (slices > 1) {
    cub::DoubleBuffer<uint32_t> owners(reinterpret_cast<uint32_t*>(keys.Current()),
                                       reinterpret_cast<uint32_t*>(keys.Alternate()));
    Launch(ListSlices, grid, batch, items.Current(), owners.Current());
    SortPairs(owners, items, batch.items,
              static_cast<int>(std::bit_width(static_cast<uint64_t>(slices - 1))), device);
  }
  Launch(PutItems<Key>, grid, job, batch, slices > 1 ? nullptr : keys.Current(), items.Current());
}

template <class Key>
void Sort(const Job<Key>& job, Device device) {
  const int64_t slices = job.in.slices.count();
  const int64_t count = job.in.count;
  if (count <= 32) return Launch(SortInWarp<Key, 8, 4>, {CeilDiv(slices * 8, kBlockSize)}, job);
  if (count <= 256) return Launch(SortInWarp<Key, 32, 8>, {CeilDiv(slices * 32, kBlockSize)}, job);
  if (count <= 1024) return Launch(SortInBlock<Key, 64, 16>, {.x = slices, .threads = 64}, job);
  if (count <= 4096) return Launch(SortInBlock<Key, 256, 16>, {.x = slices, .threads = 256}, job);
  // A slice that fills the GPU by itself is spared the second sort.
  constexpr int64_t kLongSlice = 1 << 22;
  constexpr int64_t kMostItems = 1 << 28;
  const int64_t together = count >= kLongSlice ? 1 : kMostItems / count;
  for (int64_t first = 0; first < slices; first += together)
    SortBatch(job, first, std::min(together, slices - first), device);
}

void First(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
           bool descending) {
  if (values.numel() == 0) return;
  THAW_CHECK(self.size(dim) <= std::numeric_limits<uint32_t>::max(),
             "sort and topk: on a GPU the dimension must have fewer than 2^32 elements, got ",
             self.size(dim));
  const TensorBase source = self.contiguous();
  const PackedResult elements(values);
  const PackedResult places(indices);
  const auto run = [&]<class Key>(Key) {
    Candidates<Key> candidates = {Keys<Key>::ForSorting(self.dtype(), descending),
                                  static_cast<const char*>(source.data_ptr()),
                                  static_cast<int>(self.element_size()),
                                  Slices(self, dim),
                                  self.size(dim),
                                  nullptr};
    const Scratch<uint32_t> chosen = Winnow(candidates, values.size(dim), self.device());
    Sort<Key>({candidates, values.size(dim), elements.data<void>(), places.data<int64_t>()},
              self.device());
  };
  self.element_size() == 8 ? run(uint64_t{}) : run(uint32_t{});
  elements.Deliver();
  places.Deliver();
}

}  // namespace

void sort(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool descending) {
  First(values, indices, self, dim, descending);
}

void topk(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool largest) {
  First(values, indices, self, dim, largest);
}

}  // namespace thaw::native::cuda
