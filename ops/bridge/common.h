// What the bridges to TH and THC share.

#ifndef THAW_OPS_BRIDGE_COMMON_H_
#define THAW_OPS_BRIDGE_COMMON_H_

#include <bit>
#include <cmath>
#include <concepts>
#include <deque>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"
#include "thaw/legacy_th/THShape.h"

namespace thaw::bridge {

// While it is in scope, a TH error on this thread throws thaw::Error, and TH uses num_threads().
class Scope {
 public:
  Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { *settings_ = saved_; }

 private:
  THThreadSettings* settings_;
  THThreadSettings saved_;
};

// Copies the sizes and strides of `tensor`, which must be of `dtype` and on `backend`. Bools
// pass for bytes.
void Describe(const TensorBase& tensor, Dtype dtype, Backend backend, THShape& shape);

template <typename ThTensor>
using StorageOf = std::remove_pointer_t<decltype(ThTensor::storage)>;
template <typename ThTensor>
using ElementOf = std::remove_pointer_t<decltype(StorageOf<ThTensor>::data)>;

// A TH or THC tensor over the caller's memory, with no allocation and no copy. Its references are
// never released, and its storage cannot be resized.
template <typename ThTensor, Backend kBackend>
class Borrowed {
 public:
  explicit Borrowed(const TensorBase& tensor) {
    Describe(tensor, kDtype, kBackend, tensor_.shape);
    // With a negative stride, the storage begins before the first element.
    const internal::TensorImpl& impl = *tensor.internal_impl();
    storage_.data = reinterpret_cast<Element*>(impl.data + impl.low);
    storage_.size = (impl.high - impl.low) / kBytes;
    storage_.refcount = 1;
    storage_.borrowed = 1;
    tensor_.shape.storageOffset = -impl.low / kBytes;
    tensor_.storage = &storage_;
    tensor_.refcount = 1;
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  ThTensor* get() { return &tensor_; }

 private:
  using Element = ElementOf<ThTensor>;
  static constexpr int64_t kBytes = sizeof(Element);
  static constexpr Dtype kDtype =
      dtype_of<std::conditional_t<std::is_same_v<Element, THHalf>, Float16, Element>>;

  StorageOf<ThTensor> storage_ = {};
  ThTensor tensor_;
};

// Turns `shape` into one of `sizes`, to which it must broadcast, by repeating elements.
void Broadcast(THShape& shape, IntArrayRef sizes);

template <typename Element>
Element ToElement(const Scalar& scalar) {
  if constexpr (std::is_same_v<Element, THHalf>) {
    return std::bit_cast<THHalf>(scalar.to<Float16>());
  } else {
    const double real = scalar;
    const bool is_whole =
        !scalar.is_integral() && std::fabs(real) < 0x1p63 && std::trunc(real) == real;
    return (std::is_integral_v<Element> && is_whole ? Scalar(static_cast<int64_t>(real)) : scalar)
        .template to<Element>();
  }
}

// A Scalar, or a binding's integer or flag.
struct Number : Scalar {
  Number(const Scalar& scalar) : Scalar(scalar) {}
  Number(std::floating_point auto real) : Scalar(real) {}
  template <typename T>
    requires(!std::derived_from<T, Scalar> && !std::floating_point<T> &&
             std::convertible_to<T, int64_t>)
  Number(const T& integer) : Scalar(static_cast<int64_t>(integer)) {}
};

// What a binding gives for a parameter of TH's or THC's.
template <typename Parameter>
using Given = std::conditional_t<std::is_pointer_v<Parameter>, TensorBase, Number>;

// The argument that is made of it: a number in the parameter's type, or a tensor. One of integers
// is widened if the parameter is a LongTensor.
template <typename Parameter, Backend kBackend>
class Operand {
 public:
  explicit Operand(const Scalar& scalar) : value_(ToElement<Parameter>(scalar)) {}
  Parameter get() const { return value_; }
  Parameter broadcast_to(const TensorBase& /*out*/) const { return value_; }

 private:
  Parameter value_;
};

template <typename ThTensor, Backend kBackend>
class Operand<ThTensor*, kBackend> {
 public:
  explicit Operand(const TensorBase& tensor)
      : widened_(kIsLong && internal::IsIntegral(tensor.dtype()) ? tensor.to(Dtype::kInt64)
                                                                 : TensorBase()),
        borrowed_(widened_.defined() ? widened_ : tensor) {}

  ThTensor* get() { return borrowed_.get(); }
  ThTensor* broadcast_to(const TensorBase& out) {
    Broadcast(get()->shape, out.sizes());
    return get();
  }

 private:
  static constexpr bool kIsLong = std::is_same_v<ElementOf<ThTensor>, int64_t>;

  TensorBase widened_;
  Borrowed<ThTensor, kBackend> borrowed_;
};

// The members of a list, as an array of pointers.
template <typename ThTensor, Backend kBackend>
class BorrowedList {
 public:
  explicit BorrowedList(const std::vector<TensorBase>& tensors) {
    for (const TensorBase& tensor : tensors)
      pointers_.push_back(members_.emplace_back(tensor).get());
  }

  ThTensor** data() { return pointers_.data(); }
  int size() const { return Scalar(pointers_.size()).to<int>(); }

 private:
  std::deque<Borrowed<ThTensor, kBackend>> members_;
  std::vector<ThTensor*> pointers_;
};

// An operand of an op that changes `out` in place: a copy, if it is a tensor that overlaps that.
TensorBase Apart(const TensorBase& out, const TensorBase& operand);
inline Number Apart(const TensorBase& /*out*/, const Number& operand) { return operand; }

// Calls fill(memory) on contiguous memory for `out`, and returns the first size that it gives.
template <typename Fill>
int64_t FillPacked(const TensorBase& out, const Fill& fill) {
  const TensorBase memory =
      out.is_contiguous() ? out : TensorBase::empty(out.sizes(), out.dtype(), out.device());
  const int64_t size = fill(memory);
  out.narrow(0, 0, size).copy_(memory.narrow(0, 0, size));
  return size;
}

// For a result of TH's that the op lacks: memory with the shape of `result`, and the dtype of
// `self`.
inline TensorBase Unwanted(const TensorBase& result, const TensorBase& self) {
  return TensorBase::empty(result.sizes(), self.dtype(), self.device());
}

// A bound that may be absent, for elements of type T.
template <typename T>
Scalar Lower(const std::optional<Scalar>& bound) {
  if constexpr (std::is_integral_v<T>) {
    return bound.value_or(std::numeric_limits<T>::min());
  } else {
    return bound.value_or(-std::numeric_limits<double>::infinity());
  }
}

template <typename T>
Scalar Upper(const std::optional<Scalar>& bound) {
  if constexpr (std::is_integral_v<T>) {
    return bound.value_or(std::numeric_limits<T>::max());
  } else {
    return bound.value_or(std::numeric_limits<double>::infinity());
  }
}

// Throws unless a factor that TH lacks is 1.
void RequireOne(std::string_view name, const Scalar& factor);

// The arguments of a reduction, in TH's terms.
struct Reduction {
  std::optional<int> dimension;  // None for all elements.
  int keepdim;
};

// These two throw for what TH never had.
Reduction TranslateReduction(const TensorBase& out, const TensorBase& self,
                             const OptionalIntArrayRef& dim);
int IsBiased(double correction);

}  // namespace thaw::bridge

#endif  // THAW_OPS_BRIDGE_COMMON_H_
