#include "thaw/codegen/cpp_names.h"

#include "thaw/core/text.h"

namespace thaw::codegen {

using internal::Concat;
using spec::Extent;
using spec::Form;
using spec::Promotion;
using spec::Row;
using spec::Type;

std::string CppType(Dtype dtype) {
#define THAW_X(enumerator, type, ...) #type,
  constexpr const char* kTypes[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X
  return kTypes[static_cast<int>(dtype)];
}

std::string Enumerator(Dtype dtype) {
#define THAW_X(enumerator, type, ...) "thaw::Dtype::" #enumerator,
  constexpr const char* kNames[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X
  return kNames[static_cast<int>(dtype)];
}

std::string Enumerator(Backend backend) {
  return "thaw::Backend::k" + CamelCase(to_string(backend));
}

std::string Enumerator(Side side) { return "thaw::Side::k" + CamelCase(to_string(side)); }

std::string Enumerator(Form form) { return "thaw::internal::Form::k" + CamelCase(to_string(form)); }

std::string Enumerator(Type type) {
  constexpr const char* kNames[] = {"Tensor",    "Bool",  "Int",    "Float",  "Scalar", "Ints",
                                    "Generator", "Bools", "Floats", "String", "Dtype",  "Device"};
  return Concat({"thaw::internal::Type::k", kNames[static_cast<int>(type)]});
}

std::string Enumerator(Promotion promotion) {
  return "thaw::internal::Promotion::k" + CamelCase(to_string(promotion));
}

std::string Enumerator(Extent::Kind kind) {
  constexpr const char* kNames[] = {"Symbol", "Expr", "Ellipsis", "Product"};
  return Concat({"thaw::internal::ShapeEntry::Kind::k", kNames[static_cast<int>(kind)]});
}

std::string CamelCase(std::string_view name) {
  std::string camel;
  for (const std::string_view word : internal::Split(name, '_')) {
    const size_t first = camel.size();
    camel += word;
    if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') {
      camel[first] = static_cast<char>(word[0] - 'a' + 'A');
    }
  }
  return camel;
}

std::string AdapterName(const Row& row, const spec::Implementation& side) {
  return Concat({row.backend, "_", side.name, "_", row.dtype});
}

}  // namespace thaw::codegen
