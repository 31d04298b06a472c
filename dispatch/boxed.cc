#include "thaw/dispatch/boxed.h"

namespace thaw::internal {
namespace {

template <typename T>
const T& Get(const Arguments& arguments, size_t index, std::string_view name, Type type) {
  const Value& value = arguments.values[index];
  THAW_CHECK(std::holds_alternative<T>(value), arguments.op, ": ", name, " must be ",
             DescribeType(type), ", got ", DescribeType(value));
  return std::get<T>(value);
}

}  // namespace

std::string_view DescribeType(Type type) {
  constexpr std::string_view kTypes[] = {
      "a tensor",    "a bool",          "an int",
      "a number",    "a number",        "an int or a list of ints",
      "a generator", "a list of bools", "a list of floats",
      "a string",    "a dtype",         "a device"};
  return kTypes[static_cast<int>(type)];
}

std::string_view DescribeType(const Value& value) {
  constexpr std::string_view kTypes[] = {"None",
                                         "a tensor",
                                         "a bool",
                                         "an int",
                                         "a float",
                                         "a list of ints",
                                         "a generator",
                                         "a complex number",
                                         "a list of tensors",
                                         "a list of floats",
                                         "a string",
                                         "a dtype",
                                         "a device"};
  static_assert(std::size(kTypes) == std::variant_size_v<Value>);
  return kTypes[value.index()];
}

const TensorBase& Arguments::ToTensor(size_t index, std::string_view name) const {
  return Get<TensorBase>(*this, index, name, Type::kTensor);
}

bool Arguments::ToBool(size_t index, std::string_view name) const {
  return Get<bool>(*this, index, name, Type::kBool);
}

int64_t Arguments::ToInt(size_t index, std::string_view name) const {
  return Get<int64_t>(*this, index, name, Type::kInt);
}

double Arguments::ToFloat(size_t index, std::string_view name) const {
  const Scalar number = ToScalar(index, name);
  THAW_CHECK(!number.is_complex(), op, ": ", name, " must be a real number, got ", number);
  return number;
}

Scalar Arguments::ToScalar(size_t index, std::string_view name) const {
  if (const auto* integer = std::get_if<int64_t>(&values[index])) {
    return *integer;
  }
  if (const auto* flag = std::get_if<bool>(&values[index])) return Scalar(*flag);
  if (const auto* complex = std::get_if<Complex128>(&values[index])) return *complex;
  return Get<double>(*this, index, name, Type::kScalar);
}

IntArrayRef Arguments::ToInts(size_t index, std::string_view name) const {
  if (const auto* integer = std::get_if<int64_t>(&values[index])) {
    return IntArrayRef(std::span(integer, 1));
  }
  return Get<Dims>(*this, index, name, Type::kInts);
}

const Generator& Arguments::ToGenerator(size_t index, std::string_view name) const {
  return Get<Generator>(*this, index, name, Type::kGenerator);
}

}  // namespace thaw::internal
