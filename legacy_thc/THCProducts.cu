// The products, from cuBLAS.

#include <string>

#include "thaw/legacy_thc/THCVisit.cuh"
#include "thaw/third_party/cublas/cublas.h"

namespace legacy_thc {
namespace {

namespace cublas = thaw::cublas;

template <typename T>
constexpr cublas::Type kType = std::is_same_v<T, THHalf>  ? cublas::Type::kHalf
                               : std::is_same_v<T, float> ? cublas::Type::kFloat
                                                          : cublas::Type::kDouble;

void check(const std::string& error) {
  if (!error.empty()) THError("%s", error.c_str());
}

// A tensor's elements in row-major order: its own if it is contiguous, and otherwise a copy.
template <typename T>
class Packed {
 public:
  template <typename Tensor>
  Packed(THCState* state, const Tensor* t)
      : state_(state),
        shape_(t->shape),
        own_(dataOf(t)),
        copy_(state, THShape_isContiguous(&shape_) ? 0 : THShape_nElement(&shape_)) {
    move(/*back=*/false);
  }

  T* data() const { return copy_.data() != nullptr ? copy_.data() : own_; }

  cublas::Matrices matrices() const {
    THShape batch;
    THShape_asBatch(&batch, &shape_);
    return {data(), false, batch.size[2], batch.size[1] * batch.size[2]};
  }

  void move(bool back) const {
    T* const own = own_;
    T* const copy = copy_.data();
    if (copy == nullptr) return;
    visit(state_, shape_, shape_, shape_, [=] __device__(int64_t n, int64_t i, int64_t, int64_t) {
      (back ? own[i] : copy[n]) = back ? copy[n] : own[i];
    });
  }

 private:
  THCState* state_;
  THShape shape_;
  T* own_;
  Scratch<T> copy_;
};

template <typename T>
struct Scale {
  __device__ T operator()(T x) const { return narrow<T>(beta == 0 ? 0 : beta * widen(x)); }

  Widened<T> beta;
};

template <typename Tensor, typename T>
void addProduct(THCState* state, Tensor* r, T beta, const Tensor* t, T alpha, const Tensor* a,
                const Tensor* b) {
  const bool isLeftOut = widen(alpha) == 0 || THShape_nElement(&a->shape) == 0;
  pointwiseApply(state, r, t, Scale<T>{isLeftOut ? widen(beta) : 1});
  if (isLeftOut || THShape_nElement(&r->shape) == 0) return;
  THShape sizes;
  THShape_asBatch(&sizes, &r->shape);
  const Packed<T> result(state, r);
  check(cublas::Gemm(state->stream, {kType<T>, sizes.size[0], sizes.size[1], sizes.size[2],
                                     a->shape.size[a->shape.nDimension - 1], widen(alpha),
                                     Packed<T>(state, a).matrices(), Packed<T>(state, b).matrices(),
                                     widen(beta), result.matrices()}));
  result.move(/*back=*/true);
}

template <typename T, typename Tensor>
Widened<T> dot(THCState* state, const Tensor* t, const Tensor* src) {
  const int64_t count = THShape_commonCount(&t->shape, &src->shape);
  if (count == 0) return 0;
  const Scratch<T> sum(state, 1);
  check(cublas::Dot(state->stream, kType<T>, count, Packed<T>(state, t).data(),
                    Packed<T>(state, src).data(), sum.data()));
  return widen(fetch(state, sum.data()));
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCProducts.inc"
#include "thaw/legacy_th/THEachType.h"
