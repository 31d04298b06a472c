// What the generated TH entry points are made of.
//
// A TH error handler may call longjmp, which runs no destructors. So TH is called, and errors are
// raised, only where no object has one; everything else happens inside Dispatch.

#ifndef THAW_TH_SHIM_SHIM_H_
#define THAW_TH_SHIM_SHIM_H_

#include <array>
#include <cmath>
#include <functional>

#include "thaw/legacy_th/THOps.h"
#include "thaw/legacy_th/THTensorApply.h"
#include "thaw/ops/bridge/th.h"
#include "thaw/th_shim/wide.h"
#include "thaw/thaw.h"

namespace thaw::th_shim {

using Message = std::array<char, 1024>;

// Returns whether `body` succeeded, and otherwise gives its message.
bool Attempt(void (*body)(const void*), const void* context, Message& message) noexcept;

// Runs `body`, which calls the dispatcher. If it fails, `rehearse` gets the first chance to raise
// the error, in TH's words and through the handler that TH used for it.
template <typename Body, typename Rehearse>
void Dispatch(const Body& body, const Rehearse& rehearse) {
  Message message;
  if (Attempt([](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body, message)) {
    return;
  }
  rehearse();
  THRaiseError("th_shim/shim.h", __LINE__, "%s", message.data());  // __FILE__ is a build path.
}

template <typename Body>
void Dispatch(const Body& body) {
  Dispatch(body, [] {});
}

using bridge::ElementOf;
using bridge::StorageOf;

// A tensor of one element, on which to rehearse.
template <typename ThTensor>
class StandIn {
 public:
  ThTensor* get() {
    storage_ = {.data = &element_, .size = 1, .refcount = 1, .borrowed = 1};
    tensor_ = {.storage = &storage_, .refcount = 1, .shape = {}};
    return &tensor_;
  }

 private:
  ElementOf<ThTensor> element_ = 1;
  StorageOf<ThTensor> storage_;
  ThTensor tensor_;
};

class StandInGenerator {
 public:
  THGenerator* get() {
    THRandom_manualSeed(&generator_, 0);
    return &generator_;
  }

 private:
  THGenerator generator_;
};

Tensor View(void* storage, Dtype dtype, const THShape& shape);

// The same elements, without a copy.
template <typename ThTensor>
Tensor View(const ThTensor* tensor) {
  return View(tensor->storage->data, dtype_of<ElementOf<ThTensor>>, tensor->shape);
}

// `input`, or a copy if it partly overlaps `result`: TH allowed that, and the dispatcher does not.
Tensor Apart(const Tensor& input, const Tensor& result);

// The same, in the shape of `result`, which has as many elements.
Tensor Paired(const Tensor& input, const Tensor& result);

// TH's p for geometric, while the op is called with the chance of success. The legacy kernel still
// gets p itself, since 1 - (1 - p) can differ from it.
class ChanceOfFailure {
 public:
  explicit ChanceOfFailure(double p) : p_(p) { th::ThisThreadsCaller().parameter = p; }
  ChanceOfFailure(const ChanceOfFailure&) = delete;
  ChanceOfFailure& operator=(const ChanceOfFailure&) = delete;
  ~ChanceOfFailure() { th::ThisThreadsCaller().parameter.reset(); }

  // In (0, 1) whenever p is.
  double complement() const { return p_ > 0 && 1 - p_ == 1 ? std::nextafter(1.0, 0.0) : 1 - p_; }

 private:
  double p_;
};

// Calls `op` with a Generator that draws from TH's, and advances TH's by what was drawn. A legacy
// kernel continues its very stream, and a native one is seeded with its next two words.
void WithGenerator(THGenerator* source, const std::function<void(const Generator&)>& op);

// The only element of op().
template <typename T, typename Op>
T Item(const Op& op) {
  T item = 0;
  Dispatch([&] { item = op().template item<T>(); });
  return item;
}

// The 0-dim result of op(self), in double precision whatever the dtype. If a float32 call goes
// native, `wide` supplies the digits that it lacks.
template <typename ThTensor, typename Op, typename Wide>
double ReduceAll(const ThTensor* self, const Op& op, const Wide& wide) {
  if constexpr (std::is_same_v<ElementOf<ThTensor>, double>) {
    return Item<double>([&] { return op(View(self)); });
  }
  double result = 0;
  Dispatch([&] {
    // The call is made in the tensor's own dtype, so that its routes, counters and shadow apply.
    const Tensor input = View(self);
    std::optional<double>& unrounded = th::ThisThreadsCaller().unrounded;
    unrounded.reset();
    op(input);
    result = unrounded ? *unrounded : wide(input);
  });
  return result;
}

template <typename ThTensor>
using Resize = void (*)(ThTensor*, int, const int64_t*, const int64_t*);

template <typename ThTensor>
void ResizeForReduction(Resize<ThTensor> resize, ThTensor* out, const THShape& source,
                        int dimension, int keepdim) {
  int64_t sizes[TH_MAX_DIMS];
  const int rank = THShape_reducedSize(&source, dimension, keepdim, sizes);
  resize(out, rank, sizes, nullptr);
}

// Resizes `out` as TH did, and calls op(out, self).
template <typename ThTensor, typename Op>
void ReduceAlong(Resize<ThTensor> resize, ThTensor* out, ThTensor* self, int dimension, int keepdim,
                 const Op& op) {
  const ThTensor before = *self;  // It may be `out`.
  ResizeForReduction(resize, out, before.shape, dimension, keepdim);
  Dispatch([&] {
    const Tensor result = View(out);
    const Tensor input = View(&before);
    op(result, Apart(input.dim() == 0 ? input.unsqueeze(0) : input, result));
  });
}

// The ops give no indices. TH's are those of the first element of each slice that equals its
// extreme, or is NaN. That element becomes the result, which settles the sign of a zero.
template <typename ThTensor>
void Locate(const Tensor& extremes, const Tensor& input, int dimension, THLongTensor* indices) {
  using Element = ElementOf<ThTensor>;
  th::Borrowed<ThTensor> results(extremes);
  th::Borrowed<ThTensor> source(input);
  ThTensor* const extreme = results.get();
  ThTensor* const slice = source.get();
  THSlices slices;
  THShape_slices(&slices, &slice->shape, dimension);
  THShape_copy(&slice->shape, &slices.starts);
  TH_TENSOR_APPLY3_RANGE(Element, extreme, Element, slice, int64_t, indices, 0, extremes.numel(), {
    int64_t i = 0;
    const auto at = [&] { return slice_data[i * slices.stride]; };
    while (i < slices.length - 1 && at() != *extreme_data && !std::isnan(at())) ++i;
    *extreme_data = at();
    *indices_data = i;
  });
}

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_SHIM_H_
