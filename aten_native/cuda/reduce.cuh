// The reduction loop of the CUDA kernels. It uses no atomics, so a GPU always gives the same bits
// for the same tensor.

#ifndef THAW_ATEN_NATIVE_CUDA_REDUCE_CUH_
#define THAW_ATEN_NATIVE_CUDA_REDUCE_CUH_

#include <algorithm>
#include <array>
#include <cstdint>

#include "thaw/aten_native/cuda/reduce_plan.cuh"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/reducer.h"

namespace thaw::native::cuda {
namespace reduction {

// Up to 32 registers of elements, all of whose loads are in flight at once.
template <class T, class Reducer>
inline constexpr int kLeaf = std::min(Reducer::kLeaf, sizeof(T) == 8 ? 16 : 32);

template <class Reducer>
inline constexpr bool kHasTwoResults = requires { &Reducer::second; };

// Where the results are. With two, the indexers reach as far as the second's operand.
template <class Reducer>
using Outputs = std::array<char*, kHasTwoResults<Reducer> ? 2 : 1>;
template <class Reducer, int kOperands>
inline constexpr int kIndexed =
    kHasTwoResults<Reducer> ? ReductionIterator::kSecondOut + 1 : kOperands;

// Blocks that a multiprocessor should hold at once. Four leave a thread 64 registers, three 80
// and two 128.
template <class T, class Reducer>
inline constexpr int kResidentBlocks = (sizeof(T) == 8 ? 3 : 4) - (kHasTwoResults<Reducer> ? 1 : 0);

// What a thread knows of an output.
template <class Reducer>
struct Partial {
  using V = math::Lanes<typename Reducer::Accumulator>;

  __device__ void Add(const Partial& other) {
    if (other.empty) return;
    state = empty ? other.state : Reducer::Merge(state, other.state);
    empty = false;
  }

  typename Reducer::template State<V> state;
  bool empty;
};

// LoadOnce, with an integer read as the floating-point number of its width. A byte has none.
template <class T>
__device__ T LoadBitsOnce(const T* from) {
  if constexpr (!std::is_integral_v<T>) {
    return LoadOnce(from);
  } else if constexpr (sizeof(T) == 1) {
    return *from;
  } else {
    using Float = std::conditional_t<sizeof(T) == 2, Float16,
                                     std::conditional_t<sizeof(T) == 4, float, double>>;
    return ::cuda::std::bit_cast<T>(LoadOnce(reinterpret_cast<const Float*>(from)));
  }
}

// Reads leaf number `leaf` of the output whose elements start at `data`. Returns its length.
template <class T, int kMost>
__device__ __forceinline__ int LoadLeaf(const Plan& plan, const Indexer<1>& runs, const char* data,
                                        int64_t leaf, T (&x)[kMost]) {
  constexpr int kSize = Pack<T>::kSize;
  const bool is_edge = leaf >= plan.tile_leaves;
  const int64_t tile = leaf >> plan.log_team;
  const int64_t run = is_edge ? leaf - plan.tile_leaves : plan.tiles_per_run.Quotient(tile);
  const T* start = reinterpret_cast<const T*>(data + runs(run)[0]);
  const int team = 1 << plan.log_team;
  const int64_t tile_start = (tile - run * plan.tiles_per_run.value()) << plan.log_team;
  // How many of first, first + team, ... are below `end`.
  const auto share = [&](int64_t first, int64_t end, int64_t most) {
    return static_cast<int>(
        std::clamp<int64_t>((end - first + team - 1) >> plan.log_team, 0, most));
  };

  if (!plan.packed) {
    const int64_t first = tile_start * kMost + (leaf & (team - 1));
    const int count = share(first, plan.run_size, kMost);
    const char* from = reinterpret_cast<const char*>(start) + first * plan.run_stride;
    if (count == kMost && !plan.block.workers_adjacent) {
#pragma unroll
      for (int i = 0; i < kMost; ++i, from += team * plan.run_stride) {
        x[i] = LoadBitsOnce(reinterpret_cast<const T*>(from));
      }
      return count;
    }
#pragma unroll
    for (int i = 0; i < kMost; ++i, from += team * plan.run_stride) {
      if (i % 4 == 0 && i >= count) break;
      if (i < count) x[i] = *reinterpret_cast<const T*>(from);
    }
    return count;
  }

  const int head = -Misalignment(start) & (kSize - 1);
  const int64_t packs = (plan.run_size - head) / kSize;
  if (is_edge) {
    const auto count = static_cast<int>(plan.run_size - packs * kSize);
#pragma unroll
    for (int i = 0; i < 2 * (kSize - 1); ++i) {
      if (i < count) x[i] = start[i < head ? i : i + packs * kSize];
    }
    return count;
  }

  const int64_t first = tile_start * (kMost / kSize) + (leaf & (team - 1));
  const int count = share(first, packs, kMost / kSize);
  const T* from = start + head + first * kSize;
#pragma unroll
  for (int p = 0; p < kMost / kSize; ++p, from += team * kSize) {
    if (p < count) {
      const Pack<T> pack = Pack<T>::Load(from);
      for (int i = 0; i < kSize; ++i) x[p * kSize + i] = pack.elements[i];
    }
  }
  return count * kSize;
}

template <class T>
__device__ __forceinline__ T FromLaterLane(T value, int distance) {
  uint32_t words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  for (uint32_t& word : words) word = __shfl_down_sync(kWholeWarp, word, distance);
  memcpy(&value, words, sizeof value);
  return value;
}

// Leaves each output's whole result with its worker 0. Every thread of the block must call it.
template <class Reducer>
__device__ void MergeWorkers(const BlockShape& block, Partial<Reducer>& partial) {
  __shared__ Partial<Reducer> shared[kBlockSize];
  const int worker = block.worker();
  // Each slot is written once and read once, so one barrier a round is enough.
  int half = block.workers() / 2;
  for (; half * block.worker_stride() >= kWarpSize; half /= 2) {
    if (worker >= half && worker < 2 * half) shared[threadIdx.x] = partial;
    __syncthreads();
    if (worker < half) partial.Add(shared[threadIdx.x + half * block.worker_stride()]);
  }
  // What is left of an output is in one warp.
  if ((threadIdx.x & (block.workers() * block.worker_stride() - 1)) >= kWarpSize) return;
  for (; half > 0; half /= 2) partial.Add(FromLaterLane(partial, half * block.worker_stride()));
}

template <class T, class Reducer, class State>
__device__ void Store(const Reducer& reducer, const State& state, bool empty, char* out) {
  using A = typename Reducer::Accumulator;
  const A result = empty ? reducer.OfNone() : reducer.Finish(state).units[0];
  using Result = ResultOf<T, Reducer>;
  auto& element = *reinterpret_cast<Result*>(out);
  if constexpr (std::is_same_v<Result, Float16>) {
    element.bits = __half_as_ushort(__double2half(result));
  } else if constexpr (std::is_same_v<Result, BFloat16>) {
    element.bits = __bfloat16_as_ushort(__double2bfloat16(result));
  } else {
    element = static_cast<Result>(result);
  }
}

template <class T, class Reducer, class Offsets>
__device__ void Finish(const Reducer& reducer, const Partial<Reducer>& partial,
                       const Outputs<Reducer>& outs, const Offsets& offsets) {
  char* out = outs[0] + offsets[ReductionIterator::kOut];
  if constexpr (kHasTwoResults<Reducer>) {
    Store<T>(reducer.first, partial.state.first, partial.empty, out);
    Store<T>(reducer.second, partial.state.second, partial.empty,
             outs[1] + offsets[ReductionIterator::kSecondOut]);
  } else {
    Store<T>(reducer, partial.state, partial.empty, out);
  }
}

// blockIdx.y is the split. With one split it writes the results, and otherwise `scratch`.
template <class T, class Reducer>
__global__ void __launch_bounds__(kBlockSize, (kResidentBlocks<T, Reducer>))
    ReduceElements(Reducer reducer, Outputs<Reducer> outs, const char* in,
                   Partial<Reducer>* scratch, const __grid_constant__ Plan plan,
                   const __grid_constant__ Indexer<kIndexed<Reducer, 2>> kept,
                   const __grid_constant__ Indexer<1> runs) {
  using V = typename Partial<Reducer>::V;
  constexpr int kMost = kLeaf<T, Reducer>;
  const int64_t output = plan.block.output();
  const bool has_output = output < plan.outputs;
  const auto offsets = kept(output);
  Partial<Reducer> partial{{}, true};
  for (int64_t leaf = int64_t{blockIdx.y} * plan.block.workers() + plan.block.worker();
       has_output && leaf < plan.leaves; leaf += plan.splits * plan.block.workers()) {
    T x[kMost]{};
    const int count = LoadLeaf(plan, runs, in + offsets[ReductionIterator::kIn], leaf, x);
    const auto element = [&](int i) { return V(Widen(x[i])); };
    // A constant count spares whole leaves a test at each element.
    if (count == kMost) {
      partial.Add({reducer.template Leaf<kMost>(kMost, element), false});
    } else if (count > 0) {
      partial.Add({reducer.template Leaf<kMost>(count, element), false});
    }
  }
  MergeWorkers(plan.block, partial);
  if (!has_output || plan.block.worker() != 0) return;
  if (plan.splits == 1) return Finish<T>(reducer, partial, outs, offsets);
  scratch[output * plan.splits + blockIdx.y] = partial;
}

// So few elements for an output need no plan, which would take longer to follow than they to read.
inline constexpr int kFew = 8;

template <class T, class Reducer>
__global__ void __launch_bounds__(kBlockSize)
    ReduceFew(Reducer reducer, Outputs<Reducer> outs, const char* in, int64_t outputs, int count,
              int64_t stride, const __grid_constant__ Indexer<kIndexed<Reducer, 2>> kept) {
  constexpr int kLeastLeaf = 16;
  __builtin_assume(count >= 1 && count <= kFew);
  if (GlobalThread() >= outputs) return;
  const auto offsets = kept(GlobalThread());
  T x[kLeastLeaf]{};
#pragma unroll
  for (int i = 0; i < kFew; ++i) {
    if (i < count)
      x[i] = *reinterpret_cast<const T*>(in + offsets[ReductionIterator::kIn] + i * stride);
  }
  const auto element = [&](int i) { return typename Partial<Reducer>::V(Widen(x[i])); };
  Finish<T>(reducer, {reducer.template Leaf<kLeastLeaf>(count, element), false}, outs, offsets);
}

template <class T, class Reducer>
__global__ void __launch_bounds__(kBlockSize)
    ReduceSplits(Reducer reducer, Outputs<Reducer> outs, const Partial<Reducer>* scratch,
                 BlockShape block, int64_t outputs, int64_t splits,
                 const __grid_constant__ Indexer<kIndexed<Reducer, 1>> kept) {
  const int64_t output = block.output();
  Partial<Reducer> partial{{}, true};
  for (int64_t split = block.worker(); output < outputs && split < splits;
       split += block.workers()) {
    partial.Add(scratch[output * splits + split]);
  }
  MergeWorkers(block, partial);
  if (output < outputs && block.worker() == 0) Finish<T>(reducer, partial, outs, kept(output));
}

}  // namespace reduction

// Two reducers as one with two results, which reads each element once.
template <class First, class Second>
struct Both {
  using Accumulator = typename First::Accumulator;
  static_assert(std::is_same_v<Accumulator, typename Second::Accumulator>);
  template <class V>
  struct State {
    typename First::template State<V> first;
    typename Second::template State<V> second;
  };

  static constexpr int kLeaf = std::min(First::kLeaf, Second::kLeaf);

  template <int kMost, class Elements>
  __device__ __forceinline__ auto Leaf(int count, const Elements& x) const {
    return State<decltype(x(0))>{first.template Leaf<kMost>(count, x),
                                 second.template Leaf<kMost>(count, x)};
  }

  template <class V>
  static __device__ __forceinline__ State<V> Merge(const State<V>& a, const State<V>& b) {
    return {First::Merge(a.first, b.first), Second::Merge(a.second, b.second)};
  }

  First first;
  Second second;
};
template <class First, class Second>
Both(First, Second) -> Both<First, Second>;

// Queues the reduction of elements of type T. Its scratch, from the stream-ordered allocator, is
// under 1% of the input.
template <class T, class Reducer>
void Reduce(const Reducer& reducer, const ReductionIterator& iterator, Device device) {
  using Partial = reduction::Partial<Reducer>;
  if (iterator.kept.count() == 0) return;
  reduction::Outputs<Reducer> outs{reinterpret_cast<char*>(iterator.data[ReductionIterator::kOut])};
  if constexpr (reduction::kHasTwoResults<Reducer>) {
    outs[1] = reinterpret_cast<char*>(iterator.data[ReductionIterator::kSecondOut]);
  }
  const auto* in = reinterpret_cast<const char*>(iterator.data[ReductionIterator::kIn]);
  const HostIndexer<reduction::kIndexed<Reducer, 2>> kept(iterator.kept);
  if (const Axis run = iterator.reduced[0];
      iterator.reduced.rank() <= 1 && run.size >= 1 && run.size <= reduction::kFew) {
    return Launch(reduction::ReduceFew<T, Reducer>, {CeilDiv(iterator.kept.count(), kBlockSize)},
                  reducer, outs, in, iterator.kept.count(), static_cast<int>(run.size),
                  run.strides[ReductionIterator::kIn], kept);
  }

  const reduction::Plan plan(iterator, sizeof(T), reduction::kLeaf<T, Reducer>, sizeof(Partial),
                             reduction::kResidentBlocks<T, Reducer>);
  internal::Ref<internal::Storage> storage;
  Partial* scratch = nullptr;
  if (plan.splits > 1) {
    storage = internal::Storage::Allocate(plan.outputs * plan.splits * sizeof(Partial), device);
    scratch = reinterpret_cast<Partial*>(storage->data);
  }
  Launch(reduction::ReduceElements<T, Reducer>,
         {CeilDiv(plan.outputs, plan.block.outputs()), plan.splits}, reducer, outs, in, scratch,
         plan, kept, HostIndexer<1>(iterator.reduced, 1, ReductionIterator::kIn));
  if (plan.splits == 1) return;
  const reduction::BlockShape block{
      reduction::CeilLog2(std::min<int64_t>(plan.splits / 2, kBlockSize)), true};
  Launch(reduction::ReduceSplits<T, Reducer>, {CeilDiv(plan.outputs, block.outputs())}, reducer,
         outs, scratch, block, plan.outputs, plan.splits,
         HostIndexer<reduction::kIndexed<Reducer, 1>>(iterator.kept));
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_REDUCE_CUH_
