// sort and topk, by a bitonic network on a packed copy.

#include "thaw/legacy_thc/THCVisit.cuh"

namespace legacy_thc {
namespace {

template <typename T>
struct Entry {
  T value;
  int64_t index;
};

// One layer of the network. Every comparison puts the earlier element first, so a slice needs no
// padding: a partner past its end would come last anyway.
template <typename T>
void compareAndSwap(THCState* state, Entry<T>* entries, const THShape& shape, int64_t mask,
                    bool descending) {
  const int64_t length = shape.size[shape.nDimension - 1];
  visit(state, shape, shape, shape, [=] __device__(int64_t n, int64_t, int64_t, int64_t) {
    const int64_t own = n % length;
    const int64_t partner = own ^ mask;
    if (partner < own || partner >= length) return;
    const Entry<T> first = entries[n];
    const Entry<T> second = entries[n - own + partner];
    const auto x = widen((descending ? second : first).value);
    const auto y = widen((descending ? first : second).value);
    if (y != y || x <= y) return;
    entries[n] = second;
    entries[n - own + partner] = first;
  });
}

// r and `indices` have the sizes of t, but may be shorter along the dimension.
template <typename Tensor>
void sortSlices(THCState* state, Tensor* r, THCudaLongTensor* indices, const Tensor* t,
                int dimension, bool descending) {
  using T = std::remove_pointer_t<decltype(dataOf(t))>;
  const THShape all = lastAxis(t->shape, dimension);
  const int last = all.nDimension - 1;
  const int64_t length = all.size[last];
  const Scratch<Entry<T>> scratch(state, THShape_nElement(&all));
  Entry<T>* const entries = scratch.data();
  const T* const elements = dataOf(t);
  visit(state, all, all, all, [=] __device__(int64_t n, int64_t i, int64_t, int64_t) {
    entries[n] = {elements[i], n % length};
  });
  THShape sorted = packed(all);
  for (int64_t run = 1; run < length; run *= 2) {
    compareAndSwap(state, entries, sorted, 2 * run - 1, descending);
    for (int64_t distance = run / 2; distance > 0; distance /= 2)
      compareAndSwap(state, entries, sorted, distance, descending);
  }
  const THShape kept = lastAxis(r->shape, dimension);
  sorted.size[last] = kept.size[last];
  T* const values = dataOf(r);
  int64_t* const places = dataOf(indices);
  visit(state, kept, lastAxis(indices->shape, dimension), sorted,
        [=] __device__(int64_t, int64_t i, int64_t j, int64_t k) {
          values[i] = entries[k].value;
          places[j] = entries[k].index;
        });
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCSort.inc"
#include "thaw/legacy_th/THEachType.h"
