// An argument of a schema: its type, and its default.

#include <algorithm>
#include <cmath>

#include "thaw/spec/read.h"
#include "thaw/spec/schema.h"

namespace thaw::spec {
namespace {

using internal::Concat;
using internal::ParseNumber;

struct TypeName {
  std::string_view name;
  Type type;
  std::optional<Type> list = std::nullopt;  // The type that it is with [] after it.
};

// thaw's tensors have no names for their dimensions, so a Dimname is the kernel's to interpret.
constexpr TypeName kSchemaTypes[] = {{"Tensor", Type::kTensor, Type::kTensor},
                                     {"int", Type::kInt, Type::kInts},
                                     {"SymInt", Type::kInt, Type::kInts},
                                     {"float", Type::kFloat, Type::kFloats},
                                     {"bool", Type::kBool, Type::kBools},
                                     {"Scalar", Type::kScalar},
                                     {"Generator", Type::kGenerator},
                                     {"str", Type::kString},
                                     {"Dimname", Type::kString},
                                     {"Layout", Type::kString},
                                     {"MemoryFormat", Type::kString},
                                     {"ScalarType", Type::kDtype},
                                     {"Device", Type::kDevice}};

// The N of `[N]`, or 0 for `[]`. Nothing for any other text.
std::optional<int64_t> LengthIn(std::string_view brackets) {
  if (brackets == "[]") return 0;
  if (!brackets.starts_with('[') || !brackets.ends_with(']')) return std::nullopt;
  return ParseNumber<int64_t>(brackets.substr(1, brackets.size() - 2));
}

void ReadType(const SchemaItem& item, Argument& argument) {
  std::string_view suffix = item.suffix;
  argument.optional = suffix.ends_with('?');
  if (argument.optional) suffix.remove_suffix(1);
  const auto* known = std::ranges::find(kSchemaTypes, item.base, &TypeName::name);
  const std::optional<int64_t> length = LengthIn(suffix);
  const bool is_tensor = item.base == "Tensor";
  if (known == std::end(kSchemaTypes) ||
      (!suffix.empty() && (!length || !known->list || (is_tensor && item.suffix != "[]")))) {
    FailAt(item.at, {"an argument cannot be of type ", item.base, item.suffix,
                     "; expected Tensor[], or one of these with or without ?: Tensor, int, float, "
                     "bool, int[], float[], bool[], Scalar, str, ScalarType, Generator, Device, "
                     "Layout, MemoryFormat, Dimname"});
  }
  if (length > kLongestList) {
    FailAt(item.at, {"a list's length is past the limit of ", kLongestList});
  }
  argument.type = suffix.empty() ? known->type : *known->list;
  argument.is_list = is_tensor && length;
  // PyTorch writes int[1] for a list of any length that a single int may stand for.
  if (argument.type != Type::kInts || length > 1) argument.fixed_length = length.value_or(0);
  if (item.base == "Layout") argument.choices = {"strided"};
  if (item.base == "MemoryFormat") {
    argument.choices.assign(std::begin(internal::kMemoryFormats),
                            std::end(internal::kMemoryFormats));
  }
  argument.takes_only_choices = !argument.choices.empty();
}

template <typename T>
bool IsNumber(std::string_view text) {
  const std::optional<T> value = ParseNumber<T>(text);
  return value && std::isfinite(*value);
}

bool IsEntry(Type type, std::string_view text) {
  if (type == Type::kBool || type == Type::kBools) return text == "True" || text == "False";
  return type == Type::kInt || type == Type::kInts ? IsNumber<int64_t>(text)
                                                   : IsNumber<double>(text);
}

// A single entry stands for as many as a fixed length has.
std::optional<std::string> ListDefault(const Argument& argument, const std::string& text) {
  if (text == "[]") return text;
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  const std::string inside = bracketed ? text.substr(1, text.size() - 2) : text;
  const std::vector<std::string_view> entries = internal::Split(inside, ',');
  const auto fits = [&](std::string_view entry) { return IsEntry(argument.type, entry); };
  if (!std::ranges::all_of(entries, fits)) return std::nullopt;
  if (argument.fixed_length == 0)
    return bracketed || argument.type == Type::kInts ? text : "[" + text + "]";
  if (entries.size() == 1) {
    return "[" + internal::Join(std::vector(argument.fixed_length, inside)) + "]";
  }
  return std::ssize(entries) == argument.fixed_length ? std::optional(text) : std::nullopt;
}

std::optional<std::string> StringDefault(const Argument& argument, const std::string& text) {
  const std::optional<std::string> value = argument.takes_only_choices ? text : Unquoted(text);
  if (!value || (argument.takes_only_choices && std::ranges::count(argument.choices, text) == 0)) {
    return std::nullopt;
  }
  return '"' + *value + '"';
}

// The default as Argument has it; nothing if it is not of the argument's type.
std::optional<std::string> ReadDefault(const Argument& argument, const std::string& text) {
  const auto only_if = [&](bool fits) { return fits ? std::optional(text) : std::nullopt; };
  if (text == "None") return only_if(argument.optional);
  if (IsNumberList(argument.type)) return ListDefault(argument, text);
  switch (argument.type) {
    case Type::kTensor:
      return only_if(argument.is_list && text == "[]");
    case Type::kString:
      return StringDefault(argument, text);
    case Type::kDtype: {
      const std::optional<Dtype> dtype = internal::ParseDtype(text);
      return dtype ? std::optional(Concat({*dtype})) : std::nullopt;
    }
    case Type::kGenerator:
    case Type::kDevice:
      return std::nullopt;
    default:
      // PyTorch's losses take a Reduction, whose values are None, Mean and Sum, as an int.
      if (argument.type == Type::kInt && text == "Mean") return "1";
      return only_if(IsEntry(argument.type, text));
  }
}

}  // namespace

std::optional<std::string> Unquoted(std::string_view text) {
  if (text.size() < 2 || text.find_first_of("'\"") != 0 || text.back() != text[0]) {
    return std::nullopt;
  }
  std::string value;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == text[0] || text[i] == '\0') return std::nullopt;
    if (text[i] == '\\') {
      ++i;
      if (i + 1 == text.size() || text.find_first_of("'\"\\", i) != i) return std::nullopt;
    }
    value += text[i];
  }
  return value;
}

Argument ReadArgument(const SchemaItem& item) {
  Argument argument;
  argument.name = item.name;
  ReadType(item, argument);
  argument.mutated = item.annotation.ends_with('!');
  argument.keyword_only = item.keyword_only;
  if (!item.annotation.empty() && argument.type == Type::kTensor && !argument.mutated) {
    FailAt(item.at, {"an op cannot give a view of an argument; expected no annotation, or "
                     "Tensor(a!) for a tensor that the op writes, but got Tensor(",
                     item.annotation, ")"});
  }
  if (!item.annotation.empty() && argument.type != Type::kTensor) {
    FailAt(item.at,
           {"only a tensor can have an annotation; got ", item.base, "(", item.annotation, ")"});
  }
  if (!item.default_value) return argument;
  argument.default_value = ReadDefault(argument, *item.default_value);
  if (!argument.default_value) {
    FailAt(item.at, {"expected a default of type ", item.base, item.suffix, " for ", item.name,
                     ", got ", *item.default_value});
  }
  return argument;
}

}  // namespace thaw::spec
