// Comparisons, clamp, the masked ops, nonzero and the scans.

#include "thaw/legacy_thc/THCScan.cuh"

namespace legacy_thc {
namespace {

enum class Comparison { kEq, kNe, kLt, kLe, kGt, kGe };

// `src` is null for a comparison with the value.
template <typename Tensor, typename T>
void compare(THCState* state, THCudaByteTensor* r, const Tensor* t, const Tensor* src, T value,
             Comparison comparison) {
  legacy_THCudaByteTensor_resizeNd(state, r, t->shape.nDimension, t->shape.size, nullptr);
  checkResult(r->shape);
  uint8_t* const result = dataOf(r);
  const T* const first = dataOf(t);
  const T* const second = src != nullptr ? dataOf(src) : nullptr;
  visit<true>(state, r->shape, t->shape, (src != nullptr ? src : t)->shape,
              [=] __device__(int64_t, int64_t i, int64_t j, int64_t k) {
                const auto x = widen(first[j]);
                const auto y = widen(second != nullptr ? second[k] : value);
                const bool holds[] = {x == y, x != y, x<y, x <= y, x> y, x >= y};
                unsigned bits = 0;
                for (int n = 0; n < 6; ++n) bits |= unsigned{holds[n]} << n;
                result[i] = bits >> static_cast<int>(comparison) & 1;
              });
}

template <typename T>
struct Clamp {
  __device__ T operator()(T x) const {
    return widen(x) < widen(low) ? low : widen(x) > widen(high) ? high : x;
  }

  T low;
  T high;
};

template <typename Tensor, typename T>
void fillMasked(THCState* state, Tensor* self, const THCudaByteTensor* mask, T value) {
  checkResult(self->shape);
  T* const result = dataOf(self);
  const uint8_t* const flags = dataOf(mask);
  visit<true>(state, self->shape, mask->shape, mask->shape,
              [=] __device__(int64_t, int64_t i, int64_t j, int64_t) {
                if (flags[j] != 0) result[i] = value;
              });
}

// For each element, how many up to it are not zero.
class Ranks {
 public:
  template <typename Tensor>
  Ranks(THCState* state, const Tensor* t) : ranks_(state, THShape_nElement(&t->shape)) {
    const int64_t count = THShape_nElement(&t->shape);
    if (count == 0) return;
    mark(state, ranks_.data(), t);
    THShape line;
    THShape_init(&line, 0, 1, &count, nullptr);
    scan(state, ranks_.data(), line, ranks_.data(), line, 0, /*multiplies=*/false);
    total_ = fetch(state, ranks_.data() + count - 1);
  }

  template <typename Tensor>
  static void mark(THCState* state, int64_t* ranks, const Tensor* t) {
    const auto* const elements = dataOf(t);
    visit(state, t->shape, t->shape, t->shape,
          [=] __device__(int64_t n, int64_t i, int64_t, int64_t) {
            ranks[n] = widen(elements[i]) != 0 ? 1 : 0;
          });
  }

  const int64_t* data() const { return ranks_.data(); }
  int64_t total() const { return total_; }

 private:
  Scratch<int64_t> ranks_;
  int64_t total_ = 0;
};

template <typename Tensor>
void copyMasked(THCState* state, Tensor* r, const Tensor* t, const THCudaByteTensor* mask,
                const int64_t* ranks) {
  auto* const result = dataOf(r);
  const auto* const elements = dataOf(t);
  const uint8_t* const flags = dataOf(mask);
  const int64_t stride = r->shape.stride[0];
  visit(state, t->shape, mask->shape, mask->shape,
        [=] __device__(int64_t n, int64_t i, int64_t j, int64_t) {
          if (flags[j] != 0) result[(ranks[n] - 1) * stride] = elements[i];
        });
}

void listIndices(THCState* state, THCudaLongTensor* r, const THShape& shape, const Ranks& counted) {
  const int64_t size[] = {counted.total(), shape.nDimension};
  legacy_THCudaLongTensor_resizeNd(state, r, 2, size, nullptr);
  const int64_t* const ranks = counted.data();
  const THShape all = packed(shape);
  for (int d = 0; d < shape.nDimension && counted.total() > 0; ++d) {
    int64_t* const column = dataOf(r) + d * r->shape.stride[1];
    const int64_t stride = r->shape.stride[0];
    const int64_t step = all.stride[d];
    const int64_t length = all.size[d];
    visit(state, all, all, all, [=] __device__(int64_t n, int64_t, int64_t, int64_t) {
      if (ranks[n] > (n > 0 ? ranks[n - 1] : 0))
        column[(ranks[n] - 1) * stride] = n / step % length;
    });
  }
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCSelection.inc"
#include "thaw/legacy_th/THEachType.h"
