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

const TensorList& Arguments::ToTensors(size_t index, std::string_view name) const {
  static const TensorList kNoTensors;
  const auto* empty = std::get_if<Dims>(&values[index]);  // As the default, [], is.
  if (empty != nullptr && empty->empty()) return kNoTensors;
  THAW_CHECK(std::holds_alternative<TensorList>(values[index]), op, ": ", name,
             " must be a list of tensors, got ", DescribeType(values[index]));
  return std::get<TensorList>(values[index]);
}

Truths Arguments::ToBools(size_t index, std::string_view name) const {
  const Dims& entries = Get<Dims>(*this, index, name, Type::kBools);
  Truths truths = {std::make_unique<bool[]>(entries.size()), entries.size()};
  for (size_t i = 0; i < entries.size(); ++i) {
    THAW_CHECK(entries[i] == 0 || entries[i] == 1, op, ": ", name, " must be a list of bools, got ",
               IntArrayRef(entries));
    truths.data[i] = entries[i] != 0;
  }
  return truths;
}

std::vector<double> Arguments::ToFloats(size_t index, std::string_view name) const {
  if (const auto* integers = std::get_if<Dims>(&values[index])) {
    return {integers->begin(), integers->end()};
  }
  return Get<std::vector<double>>(*this, index, name, Type::kFloats);
}

std::string_view Arguments::ToString(size_t index, std::string_view name) const {
  return Get<std::string>(*this, index, name, Type::kString);
}

Dtype Arguments::ToDtype(size_t index, std::string_view name) const {
  return Get<Dtype>(*this, index, name, Type::kDtype);
}

Device Arguments::ToDevice(size_t index, std::string_view name) const {
  return Get<Device>(*this, index, name, Type::kDevice);
}

}  // namespace thaw::internal
