// index_select, gather and the scatters. No kernel follows an index that is out of range. The host
// waits to hear of one, if it can only for a first kernel that does nothing but read the indices.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/cuda/readback.cuh"
#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/indexing.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cuda {
namespace {

// Tells the host of an index that is out of range.
struct Guard {
  __device__ bool Admits(int64_t index) const {
    if (static_cast<uint64_t>(index) < static_cast<uint64_t>(length)) return true;
    if (report != nullptr) {
      report[0] = 1;
      report[1] = index;
    }
    return false;
  }

  int64_t length;
  int64_t* report;  // Null once the host has stopped listening.
};

class Listener {
 public:
  Listener(std::string_view op, int64_t length)
      : op_(op), length_(length), readback_(op, "the indices must be checked") {
    readback_.words()[0] = 0;
  }

  Guard guard() const { return {length_, readback_.words()}; }
  void Mark() const { readback_.Mark(); }
  void Wait() const {
    readback_.Wait();
    if (readback_.words()[0] != 0) RefuseIndex(op_, readback_.words()[1], length_);
  }

 private:
  std::string_view op_;
  int64_t length_;
  Readback readback_;
};

__global__ void __launch_bounds__(kBlockSize)
    CheckEach(Guard guard, const int64_t* indices, int64_t count, int* is_refused) {
  int64_t own[kStridedUnits];
  const int64_t first = int64_t{blockIdx.x} * kStridedUnits * kBlockSize + threadIdx.x;
  for (int i = 0; i < kStridedUnits; ++i)
    own[i] = indices[std::min(first + i * kBlockSize, count - 1)];
  for (const int64_t index : own) {
    if (!guard.Admits(index) && is_refused != nullptr) *is_refused = 1;
  }
}

void QueueCheck(const Listener& listener, const TensorBase& index, int* is_refused) {
  const TensorBase distinct = internal::Unexpanded(index).contiguous();
  Launch(CheckEach, {CeilDiv(distinct.numel(), kStridedUnits * kBlockSize)}, listener.guard(),
         distinct.data_ptr<int64_t>(), distinct.numel(), is_refused);
  listener.Mark();
}

struct Steps {
  char* walked;
  const char* indices;
  char* addressed;
  int64_t stride;
  int64_t count;
  Guard guard;
  const int* is_refused;  // If not null, nothing is done where it is set.
  Indexer<3> indexer;
};

// Reads an element of one tensor, and calls action(its place in the other, the element).
template <class T, class Action>
__global__ void __launch_bounds__(kBlockSize)
    Follow(Action action, const __grid_constant__ Steps steps) {
  const int64_t first = int64_t{blockIdx.x} * kStridedUnits * kBlockSize + threadIdx.x;
  std::array<int64_t, 3> offsets[kStridedUnits];
  FindSteps(steps.indexer, first, offsets);
  int64_t indices[kStridedUnits];
  for (int i = 0; i < kStridedUnits; ++i) {
    indices[i] =
        first + i * kBlockSize < steps.count
            ? *reinterpret_cast<const int64_t*>(steps.indices + offsets[i][IndexedLoops::kIndex])
            : 0;
  }
  if (steps.is_refused != nullptr && *steps.is_refused != 0) return;
  T* walked[kStridedUnits];
  T* addressed[kStridedUnits];
  T elements[kStridedUnits];
  for (int i = 0; i < kStridedUnits; ++i) {
    const bool is_taken = first + i * kBlockSize < steps.count && steps.guard.Admits(indices[i]);
    walked[i] = reinterpret_cast<T*>(steps.walked + offsets[i][IndexedLoops::kWalked]);
    addressed[i] =
        is_taken ? reinterpret_cast<T*>(steps.addressed + offsets[i][IndexedLoops::kAddressed] +
                                        indices[i] * steps.stride)
                 : nullptr;
    if (is_taken) elements[i] = Action::kReadsWalked ? *walked[i] : *addressed[i];
  }
  for (int i = 0; i < kStridedUnits; ++i) {
    if (addressed[i] != nullptr)
      action(Action::kReadsWalked ? addressed[i] : walked[i], elements[i]);
  }
}

template <bool kScatters>
struct Move {
  static constexpr bool kReadsWalked = kScatters;

  template <class T>
  __device__ void operator()(T* to, T element) const {
    *to = element;
  }
};

template <class Number>
struct Add {
  static constexpr bool kReadsWalked = true;

  __device__ void operator()(Number* to, Number x) const { atomicAdd(to, alpha * x); }
  __device__ void operator()(Float16* to, Float16 x) const {
    atomicAdd(reinterpret_cast<__half*>(to), __float2half_rn(alpha * Widen(x)));
  }
  __device__ void operator()(BFloat16* to, BFloat16 x) const {
    atomicAdd(reinterpret_cast<__nv_bfloat16*>(to), __float2bfloat16_rn(alpha * Widen(x)));
  }
  __device__ void operator()(float4* to, float4 x) const {
    x = {alpha * x.x, alpha * x.y, alpha * x.z, alpha * x.w};
#if __CUDA_ARCH__ >= 900
    atomicAdd(to, x);
#else
    atomicAdd(&to->x, x.x);
    atomicAdd(&to->y, x.y);
    atomicAdd(&to->z, x.z);
    atomicAdd(&to->w, x.w);
#endif
  }

  Number alpha;
};

// Whether the innermost loop can move its elements a whole pack at a time.
bool MovesPacks(const IndexedLoops& loops) {
  int64_t all = loops.stride | loops.axes[0].size * loops.element_size;
  for (const int k : {IndexedLoops::kWalked, IndexedLoops::kAddressed}) {
    all |= reinterpret_cast<intptr_t>(loops.data[k]);
    for (int d = 1; d < loops.axes.rank(); ++d) all |= loops.axes[d].strides[k];
  }
  return loops.MovesRuns() && all % kPackBytes == 0;
}

// T is an element, or a pack of them.
template <class T, class Action>
void Queue(const Action& action, const IndexedLoops& loops, Guard guard, const int* is_refused) {
  const int64_t together = sizeof(T) / loops.element_size;
  Axis inner = loops.axes[0];
  inner.size /= together;
  for (int64_t& stride : inner.strides) stride *= together;
  Axes axes;
  axes.Append(inner);
  for (int d = 1; d < loops.axes.rank(); ++d) axes.Append(loops.axes[d]);
  const auto at = [&](int k) { return reinterpret_cast<char*>(loops.data[k]); };
  const HostIndexer<3> indexer(axes);
  Steps steps = {at(IndexedLoops::kWalked),
                 at(IndexedLoops::kIndex),
                 at(IndexedLoops::kAddressed),
                 loops.stride,
                 axes.count(),
                 guard,
                 is_refused,
                 indexer};
  if (axes.rank() == 0) steps.indexer.loops[0] = {Divisor(1), {}};
  Launch(Follow<T, Action>, {CeilDiv(axes.count(), kStridedUnits * kBlockSize)}, action, steps);
}

template <bool kScatters>
void QueueMoves(const IndexedLoops& loops, Guard guard, const int* is_refused) {
  if (MovesPacks(loops)) return Queue<uint4>(Move<kScatters>(), loops, guard, is_refused);
  VisitWord(loops.element_size,
            [&]<class Word>(Word) { Queue<Word>(Move<kScatters>(), loops, guard, is_refused); });
}

void Gather(std::string_view op, const TensorBase& out, const TensorBase& self, int64_t dim,
            const TensorBase& index) {
  if (index.numel() == 0) return;
  const IndexedLoops loops(out, index, self, dim);
  const Listener listener(op, loops.length);
  // To read many indices twice would take longer than to wait for the gather itself.
  constexpr int64_t kFewIndices = 8;
  const bool checks_first =
      out.numel() == 0 || internal::Unexpanded(index).numel() * kFewIndices <= out.numel();
  if (checks_first) QueueCheck(listener, index, nullptr);
  QueueMoves<false>(loops, checks_first ? Guard{loops.length, nullptr} : listener.guard(), nullptr);
  if (!checks_first) listener.Mark();
  listener.Wait();
}

void QueueSums(const IndexedLoops& loops, Dtype dtype, const Scalar& alpha, Guard guard,
               const int* is_refused) {
  using Long = unsigned long long;  // NOLINT(google-runtime-int): it is what atomicAdd takes.
  if (dtype == Dtype::kInt32)
    return Queue<uint32_t>(Add<uint32_t>{static_cast<uint32_t>(alpha.to_int64())}, loops, guard,
                           is_refused);
  if (dtype == Dtype::kInt64)
    return Queue<Long>(Add<Long>{static_cast<Long>(alpha.to_int64())}, loops, guard, is_refused);
  if (dtype == Dtype::kFloat32 && MovesPacks(loops))
    return Queue<float4>(Add<float>{alpha.to<float>()}, loops, guard, is_refused);
  VisitFloating(dtype, [&]<class T>(T) {
    Queue<T>(Add<Computed<T>>{alpha.to<Computed<T>>()}, loops, guard, is_refused);
  });
}

// Adds `alpha` times the source, or with none replaces. If an index is wrong, `self` is left as it
// was.
void Scatter(std::string_view op, const TensorBase& out, const TensorBase& self, int64_t dim,
             const TensorBase& index, const TensorBase& source,
             const std::optional<Scalar>& alpha) {
  if (alpha && internal::IsIntegral(out.dtype()) &&
      out.element_size() < 4) {  // No atomic is so narrow.
    const Scalar factor = out.dtype() == Dtype::kBool ? Scalar(*alpha != 0 ? 1 : 0) : *alpha;
    const TensorBase sums = self.to(Dtype::kInt32);
    Scatter(op, sums, sums, dim, index, source.to(Dtype::kInt32), factor);
    out.copy_(sums);
    return;
  }
  const TensorBase places = internal::ApartFrom(out, index);
  const TensorBase elements = internal::ApartFrom(out, source);
  const Listener listener(op, self.size(dim));
  // Only a call in place has anything to lose.
  const bool is_in_place = internal::SameElements(out, self);
  const Scratch<int> is_refused = is_in_place ? Scratch<int>(1, out.device()) : Scratch<int>();
  if (is_in_place)
    THAW_CUDA_CHECK(
        cudaMemsetAsync(is_refused.data(), 0, sizeof(int), thaw::cuda::current_stream()));
  QueueCheck(listener, places, is_refused.data());
  out.copy_(self);
  const IndexedLoops loops(elements, places, out, dim);
  const Guard guard = {loops.length, nullptr};
  alpha ? QueueSums(loops, out.dtype(), *alpha, guard, is_refused.data())
        : QueueMoves<true>(loops, guard, is_refused.data());
  listener.Wait();
}

}  // namespace

void index_select(const TensorBase& out, const TensorBase& self, int64_t dim,
                  const TensorBase& index) {
  Gather("index_select", out, self, dim, index);
}

void gather(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index) {
  Gather("gather", out, self, dim, index);
}

void scatter(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
             const TensorBase& src) {
  Scatter("scatter", out, self, dim, index, src, std::nullopt);
}

void scatter(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
             const Scalar& value) {
  Scatter("scatter", out, self, dim, index, Repeated(value, self, index.sizes()), std::nullopt);
}

void scatter_add(const TensorBase& out, const TensorBase& self, int64_t dim,
                 const TensorBase& index, const TensorBase& src) {
  Scatter("scatter_add", out, self, dim, index, src, 1);
}

void index_add(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
               const TensorBase& source, const Scalar& alpha) {
  Scatter("index_add", out, self, dim, index, source, FactorFor(out.dtype(), alpha));
}

}  // namespace thaw::native::cuda
