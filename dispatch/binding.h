// The names that a binding can use, as a generated adapter declares them.

#ifndef THAW_DISPATCH_BINDING_H_
#define THAW_DISPATCH_BINDING_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "thaw/core/generator.h"
#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/look_alike.h"
#include "thaw/dispatch/size.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {

// Stores the T at `value` as the only element of `tensor`, on whatever device.
void StoreScalar(std::string_view op, const TensorBase& tensor, void* value);

// A tensor of T, or one run of it. T is void if an argument chooses the dtype.
template <typename T>
class Operand {
 public:
  Operand(std::string_view op, const TensorBase& tensor, Order order = Order::kRow)
      : Operand(op, tensor, 0, tensor.numel(),
                tensor.is_contiguous() || order != Order::kRow ? 1 : Runs({&tensor}).step(0)) {
    order_ = order;
  }
  Operand(std::string_view op, const TensorBase& tensor, const Runs& runs, size_t index)
      : Operand(op, tensor, runs.offset(index), runs.length(), runs.step(index)) {}

  Size size(int64_t dim) const { return {op_, tensor_.size(dim)}; }
  Size stride(int64_t dim) const { return {op_, ToldStride(tensor_, dim, order_)}; }
  operator const TensorBase&() const { return tensor_; }

  // `out = call`. It gives the value back, for `ok` to test.
  template <typename V>
  V operator=(V value) const {  // NOLINT(misc-unconventional-assign-operator)
    auto element = ElementFrom<T>(value);
    StoreScalar(op_, tensor_, &element);
    return value;
  }

  T* const data;  // The lowest address, even if the step is negative.
  const Size numel;
  const Size step;
  const Size dim;
  const int64_t* const sizes;
  const int64_t* const strides;

 private:
  Operand(std::string_view op, const TensorBase& tensor, int64_t offset, int64_t length,
          int64_t step)
      : data(At(tensor, offset + (step < 0 ? (length - 1) * step : 0))),
        numel(op, length),
        step(op, step),
        dim(op, tensor.dim()),
        sizes(tensor.sizes().data()),
        strides(tensor.strides().data()),
        op_(op),
        tensor_(tensor) {}

  static T* At(const TensorBase& tensor, int64_t offset) {
    if constexpr (std::is_void_v<T>) {
      return static_cast<std::byte*>(tensor.data_ptr()) + offset * tensor.element_size();
    } else {
      return static_cast<T*>(tensor.data_ptr()) + offset;
    }
  }

  std::string_view op_;
  const TensorBase& tensor_;
  Order order_ = Order::kRow;
};

// A vector with no elements and a null address.
const TensorBase& NoTensor();

// A `Tensor?`. An absent one looks like NoTensor, and converts to an undefined tensor.
template <typename T>
class OptionalOperand : public Operand<T> {
 public:
  template <typename... Rest>
  OptionalOperand(std::string_view op, const TensorBase& tensor, const Rest&... rest)
      : Operand<T>(op, tensor.defined() ? tensor : NoTensor(), rest...), given_(tensor) {}

  bool has_value() const { return given_.defined(); }
  Size size(int64_t dim) const { return has_value() ? Operand<T>::size(dim) : this->numel; }
  Size stride(int64_t dim) const { return has_value() ? Operand<T>::stride(dim) : this->step; }
  operator const TensorBase&() const { return given_; }

 private:
  const TensorBase& given_;
};

// `workspace`: scratch memory on the call's device. It converts to any pointer.
class Workspace {
 public:
  Workspace(int64_t bytes, Device device);

  template <typename T>
  operator T*() const {
    return static_cast<T*>(data);
  }

  void* data;  // Never null, which CUB would take for a query.
  size_t size;

 private:
  TensorBase memory_;
};

// A workspace that is declared as `int[N]`.
template <typename T>
class TypedWorkspace {
 public:
  TypedWorkspace(std::string_view op, int64_t count, Device device)
      : numel(op, count), memory_(numel * sizeof(T), device) {
    data = memory_;
    size = memory_.size;
  }

  operator T*() const { return data; }

  T* data;
  size_t size;  // In bytes.
  const Size numel;

 private:
  Workspace memory_;
};

// `rng`: 32-bit words from the generator's own Mersenne Twister, which it holds for the call.
class RandomWords {
 public:
  explicit RandomWords(const Generator& generator);

  uint32_t (*next)(void* state);
  void* state;

 private:
  struct Engine;
  Generator::Locked<Engine> engine_;
};

// The words that this thread's next `rng.next` calls give, before the generator's own. The engine
// feeds a kernel extreme bits with it; otherwise it is empty.
std::span<const uint32_t>& WordScript();

// Runs a binding's `teardown` however the call ends.
template <typename F>
class Finally {
 public:
  explicit Finally(F action) : action_(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { action_(); }

 private:
  F action_;
};

// "returned status 3", for a value that `ok` has tested; `otherwise` if it is no number.
template <typename T>
std::string DescribeTested(std::string_view words, const T& value,
                           std::string_view otherwise = "") {
  if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
    return Concat({words, static_cast<int64_t>(value)});
  } else if constexpr (std::is_floating_point_v<T>) {
    return Concat({words, static_cast<double>(value)});
  } else {
    return std::string(otherwise);
  }
}

// Throws for a call that has failed the binding's test, `ok`. `tested` are from DescribeTested.
[[noreturn]] void FailOk(std::string_view op, std::string_view side,
                         std::initializer_list<std::string> tested, std::string_view ok);

// The C function `name` of one shared library, whatever other library exports that name too. The
// library stays loaded.
void* FindInLibrary(const char* library, const char* name);

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_BINDING_H_
