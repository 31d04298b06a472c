// Gathers, scatters and concatenation.

#include "thaw/legacy_thc/THCVisit.cuh"

namespace legacy_thc {
namespace {

void checkIndices(THCState* state, const THCudaLongTensor* index, const THShape& indexed,
                  int dimension) {
  THShape_checkAxis(&indexed, dimension, 3);
  const int64_t length = indexed.nDimension > 0 ? indexed.size[dimension] : 1;
  const FaultFlag fault(state, /*needed=*/true);
  int* const flag = fault.data();
  const int64_t* const indices = dataOf(index);
  visit(state, index->shape, index->shape, index->shape,
        [=] __device__(int64_t, int64_t i, int64_t, int64_t) {
          if (indices[i] < 0 || indices[i] >= length) *flag = 1;
        });
  if (fault.read() != 0) THError("an index is out of range for a dimension of size %td", length);
}

template <typename T>
__device__ void addAtomically(T* to, T x) {
  if constexpr (std::is_same_v<T, THHalf>) {
    atomicAdd(reinterpret_cast<__half*>(to), __half(__half_raw{x.x}));
  } else if constexpr (std::is_same_v<T, int64_t>) {
    using Unsigned = unsigned long long;  // NOLINT(google-runtime-int): it is what atomicAdd takes.
    atomicAdd(reinterpret_cast<Unsigned*>(to), static_cast<Unsigned>(x));
  } else if constexpr (sizeof(T) >= sizeof(int)) {
    atomicAdd(to, x);
  } else {
    // A warp's terms for one element are added up first, or its threads would keep undoing each
    // other.
    const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<uintptr_t>(to));
    int total = 0;
    for (unsigned left = peers; left != 0; left &= left - 1)
      total += __shfl_sync(peers, int{x}, __ffs(left) - 1);
    if (threadIdx.x % warpSize != __ffs(peers) - 1) return;
    // Within the word that holds it.
    const unsigned byte = reinterpret_cast<uintptr_t>(to) % sizeof(int);
    auto* const word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(to) - byte);
    const unsigned mask = ((1U << 8 * sizeof(T)) - 1) << 8 * byte;
    for (unsigned seen = 0, expected = 1; seen != expected;) {
      expected = seen;
      seen = atomicCAS(
          word, expected,
          (expected & ~mask) | ((expected + (static_cast<unsigned>(total) << 8 * byte)) & mask));
    }
  }
}

enum class Transfer { kGather, kScatter, kAdd, kFill };

// `shape` is the index's, as it lies beside `walked`, which is null for a fill.
template <typename Tensor, typename T>
void transfer(THCState* state, Transfer kind, Tensor* addressed, int dimension,
              const THCudaLongTensor* index, const THShape& shape, Tensor* walked, T value) {
  THShape_checkSlicesAgree(&addressed->shape, &shape, dimension);
  checkIndices(state, index, addressed->shape, dimension);
  const THShape places = lastAxis(shape, dimension);
  const THShape slices = lastAxis(addressed->shape, dimension);
  const int last = places.nDimension - 1;
  const int64_t stride = slices.stride[last];
  T* const starts = dataOf(addressed);
  T* const elements = walked != nullptr ? dataOf(walked) : nullptr;
  const int64_t* const indices = dataOf(index);
  // The dimension goes back to its place, so that neighbouring threads have neighbouring elements.
  const auto back = [&](const THShape& each) { return lastAxis(each, dimension); };
  visit(state, back(places), back(repeated(slices, last, places.size[last])),
        back(walked != nullptr ? lastAxis(walked->shape, dimension) : places),
        [=] __device__(int64_t, int64_t i, int64_t j, int64_t k) {
          T* const target = starts + j + indices[i] * stride;
          if (kind == Transfer::kGather) elements[k] = *target;
          if (kind == Transfer::kScatter) *target = elements[k];
          if (kind == Transfer::kAdd) addAtomically(target, elements[k]);
          if (kind == Transfer::kFill) *target = value;
        });
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCIndexing.inc"
#include "thaw/legacy_th/THEachType.h"
