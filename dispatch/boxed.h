// Calling an op whose signature is known only at run time.

#ifndef THAW_DISPATCH_BOXED_H_
#define THAW_DISPATCH_BOXED_H_

#include <memory>
#include <span>
#include <string_view>
#include <tuple>

#include "thaw/dispatch/table.h"
#include "thaw/dispatch/value.h"

namespace thaw::internal {

// For messages: "a tensor".
std::string_view DescribeType(Type type);
std::string_view DescribeType(const Value& value);

// A `bool[]` that was given as a list of ints.
struct Truths {
  operator BoolArrayRef() const { return std::span<const bool>(data.get(), size); }

  std::unique_ptr<bool[]> data;
  size_t size;
};

// A Value for each argument of the schema, in its order. Each getter throws if the value at
// `index`, the argument `name`, is not of its type.
struct Arguments {
  const TensorBase& ToTensor(size_t index, std::string_view name) const;
  bool ToBool(size_t index, std::string_view name) const;
  int64_t ToInt(size_t index, std::string_view name) const;
  double ToFloat(size_t index, std::string_view name) const;
  Scalar ToScalar(size_t index, std::string_view name) const;
  IntArrayRef ToInts(size_t index, std::string_view name) const;
  const Generator& ToGenerator(size_t index, std::string_view name) const;
  const TensorList& ToTensors(size_t index, std::string_view name) const;
  Truths ToBools(size_t index, std::string_view name) const;
  std::vector<double> ToFloats(size_t index, std::string_view name) const;
  std::string_view ToString(size_t index, std::string_view name) const;
  Dtype ToDtype(size_t index, std::string_view name) const;
  Device ToDevice(size_t index, std::string_view name) const;

  bool IsNone(size_t index) const { return std::holds_alternative<std::monostate>(values[index]); }

  std::string_view op;
  std::span<const Value> values;
};

// Calls a form that `op` has; see BoxedForm for `results`.
inline void CallBoxed(const OpTable& op, Form form, std::span<const Value> values,
                      std::span<TensorBase> results) {
  op.forms[static_cast<int>(form)]({.op = op.name, .values = values}, results);
}

inline void StoreResults(std::span<TensorBase> results, const TensorBase& result) {
  results[0] = result;
}

// A number becomes a 0-dim tensor on the CPU.
template <typename T>
  requires std::is_arithmetic_v<T>
void StoreResults(std::span<TensorBase> results, T number) {
  results[0] = TensorBase::empty({}, dtype_of<T>);
  *results[0].data_ptr<T>() = number;
}

template <typename... Results>
void StoreResults(std::span<TensorBase> results, const std::tuple<Results...>& tuple) {
  size_t i = 0;
  std::apply([&](const auto&... result) { (StoreResults(results.subspan(i++), result), ...); },
             tuple);
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_BOXED_H_
