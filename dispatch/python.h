// Calling a kernel that is a Python function.
//
// thaw links no Python. Instead check/host/bridge.py, in whatever interpreter has loaded thaw,
// attaches a callback through the C functions of python_host.h.

#ifndef THAW_DISPATCH_PYTHON_H_
#define THAW_DISPATCH_PYTHON_H_

#include <concepts>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "thaw/dispatch/value.h"

namespace thaw::internal {

struct PythonKernel {
  std::string_view op;
  std::string_view side;    // For messages.
  std::string_view folder;  // Of the declaration.
  std::string_view target;  // "kernels.py:softmax".
  std::string_view arrays;  // "numpy", "torch" or "jax".
  bool contiguous = false;
  Backend backend{};
};

struct PythonArgument {
  Value value;
  const char* keyword = nullptr;  // If it is passed by its name.
  bool is_written = false;
  bool are_truths = false;  // A bool[].
};

// Returns what the function has, which is still Python's memory: a result for each of `dtypes`,
// which are what a plain number is taken as. Throws DecidedSizeError if it returns anything else.
std::vector<TensorBase> CallPython(const PythonKernel& kernel,
                                   std::span<const PythonArgument> arguments,
                                   std::span<const Dtype> dtypes);

// A function has written over what an earlier call of it returned. Only a check looks for that.
class ReusedResultError : public Error {
 public:
  using Error::Error;
};

struct PythonResult {
  const char* name;
  const TensorBase& tensor;
  bool is_decided = false;  // Its first size is only a capacity.
};

// Throws DecidedSizeError unless `given` can be that result.
void CheckPythonResult(const PythonKernel& kernel, const PythonResult& result,
                       const TensorBase& given);

// The whole of a generated adapter.
void AdaptPython(const PythonKernel& kernel, std::initializer_list<PythonResult> results,
                 std::initializer_list<PythonArgument> arguments);

// Says that nobody else has this thread's results yet. So while it is in scope, they take over the
// memory that a Python function returns, and are not filled from it.
class FreshResults {
 public:
  explicit FreshResults(bool are_fresh);
  FreshResults(const FreshResults&) = delete;
  FreshResults& operator=(const FreshResults&) = delete;
  ~FreshResults();

 private:
  bool before_;
};

// The PyObject of the torch.Tensor whose memory a result has taken over; otherwise null.
void* TorchSourceOf(const TensorBase& tensor);

// Returns the message of an error if the function cannot be loaded, and otherwise nothing.
std::string LoadPython(const PythonKernel& kernel);

// A text that changes whenever the function's file does, or one that it imports.
std::string SurveyPython(const PythonKernel& kernel);

// An adapter's parameter, as a Value.
template <typename T>
Value Boxed(const T& value) {
  if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? Boxed(*value) : Value();
  } else if constexpr (std::derived_from<T, TensorBase>) {
    return value.defined() ? Value(TensorBase(value)) : Value();
  } else if constexpr (std::is_same_v<T, Scalar>) {
    if (value.is_complex()) return value.to_complex();
    return value.is_integral() ? Value(value.to_int64()) : Value(static_cast<double>(value));
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return std::string(value);
  } else if constexpr (std::is_same_v<T, FloatArrayRef>) {
    return std::vector<double>(value.begin(), value.end());
  } else if constexpr (std::is_same_v<T, IntArrayRef> || std::is_same_v<T, BoolArrayRef>) {
    return Dims(std::vector<int64_t>(value.begin(), value.end()));
  } else {
    return value;
  }
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PYTHON_H_
