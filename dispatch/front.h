// What a generated front does before its kernel runs: check the arguments, and shape the results.
// It is the same on both routes, and changes nothing until every check has passed.

#ifndef THAW_DISPATCH_FRONT_H_
#define THAW_DISPATCH_FRONT_H_

#include <forward_list>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/select.h"
#include "thaw/dispatch/shapes.h"

namespace thaw::internal {

struct FrontInput {
  std::string_view name;
  const TensorBase& tensor;
  std::optional<Dtype> dtype = std::nullopt;  // If it is not the row's.
  bool mutated = false;
};

// Where a result goes.
class Destination {
 public:
  static Destination New(TensorBase& result) { return {result, &result, false}; }
  static Destination Out(const TensorBase& out) { return {out, nullptr, true}; }
  static Destination InPlace(const TensorBase& self) { return {self, nullptr, false}; }

  // A new result is undefined until the call has prepared it.
  const TensorBase& get() const { return *tensor_; }

  // What messages call the tensor that was given for `result`.
  std::string_view Name(std::string_view result) const {
    return resizable_ ? result : "the tensor changed in place";
  }

  // Throws unless that tensor, whatever its dtype, can take a result of this shape that is computed
  // from `inputs`. Returns whether it must be resized.
  bool Check(const OpTable& op, std::string_view result, Device device, IntArrayRef sizes,
             std::span<const FrontInput> inputs) const;

  // Makes every handle to that tensor a view of what `memory` views, and the other way round.
  void Resize(const TensorBase& memory) const noexcept;

 private:
  friend class FrontCall;
  friend class Promoter;
  Destination(const TensorBase& tensor, TensorBase* fresh, bool resizable)
      : tensor_(&tensor), fresh_(fresh), resizable_(resizable) {}

  const TensorBase* tensor_;
  TensorBase* fresh_;
  bool resizable_;
};

// A Destination::Resize that is undone if an exception ends its scope.
class Resizing {
 public:
  Resizing(const Destination& destination, TensorBase memory);
  Resizing(const Resizing&) = delete;
  Resizing& operator=(const Resizing&) = delete;
  ~Resizing();

 private:
  Destination destination_;
  TensorBase before_;
  int exceptions_;
};

struct FrontOutput {
  std::string_view name;
  Destination destination;
  IntArrayRef sizes;
  std::optional<Dtype> dtype = std::nullopt;  // If it is not the row's.
  std::string_view memory_format = {};        // One of kMemoryFormats, if the caller names one.
};

// The row of a call whose tensors are of several dtypes or devices, and its kernel. A share of
// calls is drawn only once, and the kernel decides what has to be converted for it.
struct ChosenRow {
  Dtype dtype{};
  Device device;
  Kernel kernel = nullptr;
  Detour detour{};
  bool converts = false;                              // The operands are left as they were given.
  std::optional<Dtype> stored_result = std::nullopt;  // If the kernel converts that too.
};

// What the arguments of a call say of its row, besides its tensors.
struct RowWishes {
  std::optional<Dtype> dtype = std::nullopt;
  std::optional<Device> device = std::nullopt;
  const ChosenRow* chosen = nullptr;  // It settles both.
};

// The shape that the inputs broadcast to.
Dims BroadcastSizes(const OpTable& op, std::span<const FrontInput> inputs);

// A new tensor with the shape of `model`, and its order of dimensions in memory.
TensorBase EmptyLike(const TensorBase& model, Dtype dtype);

// An input seen in the shape of the call. It makes a view only if the shapes differ.
class Expanded {
 public:
  Expanded(const TensorBase& tensor, IntArrayRef sizes) : tensor_(tensor) {
    if (tensor.defined() && tensor.sizes() != sizes) view_ = tensor.expand(sizes);
  }
  operator const TensorBase&() const { return view_.defined() ? view_ : tensor_; }

 private:
  const TensorBase& tensor_;
  TensorBase view_;
};

// Calls the adapter that was chosen, or takes the detour.
template <typename Adapter>
class Routed;

template <typename... Parameters>
class Routed<void(Parameters...)> {
 public:
  Routed(const OpTable& op, Kernel kernel, const Detour& detour)
      : op_(op), kernel_(kernel), detour_(detour) {}

  void operator()(Parameters... arguments) const {
    if (kernel_ != nullptr) [[likely]] {
      return Unerase(kernel_)(arguments...);
    }
    const void* const operands[] = {&arguments...};
    TakeDetour({.op = op_, .operands = operands, .invoke = Invoke}, detour_);
  }

 private:
  using Adapter = void(Parameters...);

  static Adapter* Unerase(Kernel kernel) { return *static_cast<Adapter* const*>(kernel); }

  static void Invoke(Kernel kernel, const void* const* operands) {
    [&]<size_t... kSlots>(std::index_sequence<kSlots...>) {
      Unerase(kernel)(
          *static_cast<const std::remove_reference_t<Parameters>*>(operands[kSlots])...);
    }(std::index_sequence_for<Parameters...>());
  }

  const OpTable& op_;
  Kernel kernel_;
  const Detour& detour_;
};

class FrontCall {
 public:
  // Checks devices and dtypes, chooses the kernel, and makes the inputs' GPU the current one.
  FrontCall(const OpTable& op, std::span<const FrontInput> inputs, const RowWishes& wishes = {});

  // The row's.
  Dtype dtype() const { return dtype_; }

  // Checks everything that the call writes, then allocates new results and resizes empty `out`s.
  // With `follow_inputs`, those get the order of dimensions that an input of their shape has.
  void Prepare(std::initializer_list<FrontOutput> outputs, bool follow_inputs) const;

  template <typename Adapter>
  Routed<Adapter> adapter() const {
    return {op_, kernel_, detour_};
  }

 private:
  void CheckInputs(const ChosenRow* chosen);
  Dtype DtypeOf(const FrontOutput& output) const {
    return stored_result_.value_or(output.dtype.value_or(dtype_));
  }

  // Returns whether the output has to be resized.
  bool CheckGiven(const FrontOutput& output) const;

  TensorBase Allocate(const FrontOutput& output, bool follow_inputs) const;

  const OpTable& op_;
  std::span<const FrontInput> inputs_;
  Device device_;
  Dtype dtype_{};
  std::optional<Dtype> stored_result_;
  Kernel kernel_ = nullptr;
  Detour detour_;  // Set only if there is no kernel.
  std::optional<CudaDeviceGuard> device_guard_;
  // An adapter may yet run out of memory.
  mutable std::forward_list<Resizing> resizings_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_FRONT_H_
