#include <algorithm>

#include "thaw/core/text.h"
#include "thaw/spec/compat/report.h"
#include "thaw/spec/model.h"

namespace thaw::schemas {
namespace {

using internal::Concat;
using internal::Join;
using spec::Schema;
using spec::SchemaItem;

constexpr std::string_view kHeader =
    R"(# A start, from PyTorch's native_functions.yaml. That file does not say what an op computes, so for
# each: check `kind` and `dtypes`, bind your own kernels, and add a `reference` and a `contract`.
format: 1
namespace: ported
includes: []
sources: []
ops:
)";

// A function's own entry, and those of its in-place and out forms. It has at least one of them.
struct Family {
  const Entry* function = nullptr;
  const Entry* inplace = nullptr;
  const Entry* out = nullptr;
};

bool IsWritten(const SchemaItem& item) { return item.annotation.ends_with('!'); }

bool IsOutArgument(const SchemaItem& item) { return item.keyword_only && IsWritten(item); }

// "neg" for neg, neg_ and neg_out, any two of which could give rise to one C++ function.
std::string Stem(std::string name) {
  if (name.ends_with("_out")) name.resize(name.size() - 4);
  if (name.ends_with('_') && !name.ends_with("__")) name.pop_back();
  return name;
}

// What the forms of one function have in common.
std::string Identity(const Schema& schema) {
  std::string identity = Stem(schema.name);
  for (const SchemaItem& item : schema.arguments) {
    if (!IsOutArgument(item)) identity += "," + item.base + item.suffix + " " + item.name;
  }
  return identity;
}

const Entry*& PlaceIn(Family& family, const Schema& schema) {
  if (std::ranges::any_of(schema.arguments, IsOutArgument)) return family.out;
  const bool in_place = schema.name.ends_with('_') && !schema.name.ends_with("__");
  return in_place ? family.inplace : family.function;
}

// The entry whose schema is declared. Only a function has the other two as variants.
const Entry& Head(const Family& family, const Entry* chosen) {
  return *(family.function != nullptr ? family.function : chosen);
}

// The bindings use the name of each of several results, and thaw writes no result as `()`.
Schema Adapted(Schema schema) {
  schema.written.clear();
  std::erase_if(schema.returns, [](const SchemaItem& item) { return item.base == "void"; });
  for (size_t i = 0; schema.returns.size() > 1 && i < schema.returns.size(); ++i) {
    SchemaItem& result = schema.returns[i];
    if (result.name.empty() && !IsWritten(result)) result.name = "out" + std::to_string(i);
  }
  return schema;
}

bool Takes(const Schema& schema, std::string_view name) {
  return std::ranges::count(schema.arguments, name, &SchemaItem::name) > 0;
}

bool TakesType(const Schema& schema, std::string_view base) {
  return std::ranges::count(schema.arguments, base, &SchemaItem::base) > 0;
}

std::string GuessKind(const Entry& head, const Family& family) {
  if (Takes(head.schema, "generator")) return "random";
  if (Takes(head.schema, "keepdim") || Takes(head.schema, "unbiased") ||
      head.tags.contains("reduction")) {
    return "reduction";
  }
  return family.inplace != nullptr || head.tags.contains("pointwise") ? "elementwise" : "custom";
}

std::string Variants(const Entry& head, const Family& family) {
  std::vector<std::string> variants = {"function"};
  const std::vector<SchemaItem>& arguments = head.schema.arguments;
  if (head.forms.contains("method") && !arguments.empty() && arguments[0].name == "self" &&
      arguments[0].suffix.empty()) {
    variants.emplace_back("method");
  }
  if (&head == family.function && family.inplace != nullptr) variants.emplace_back("inplace");
  if (&head == family.function && family.out != nullptr) variants.emplace_back("out");
  return Join(variants);
}

// The kernel that some form names for the backend, a legacy one first; or else a made-up name.
std::string KernelOf(const Entry& head, const Family& family, const std::string& backend) {
  std::string name;
  for (const Entry* entry : {&head, family.out, family.inplace}) {
    if (entry == nullptr || !entry->kernels.contains(backend)) continue;
    const std::string& kernel = entry->kernels.at(backend);
    if (name.empty() || (IsLegacy(kernel) && !IsLegacy(name))) name = kernel;
  }
  const bool is_name = std::ranges::all_of(
      name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == ':'; });
  return !name.empty() && is_name ? name : Stem(head.schema.name) + "_" + internal::Lower(backend);
}

std::string Dispatch(const Entry& head, const Family& family, const Schema& schema) {
  std::vector<std::string> operands;
  for (const SchemaItem& result : schema.returns) {
    if (!IsWritten(result)) operands.push_back(result.name.empty() ? "out" : result.name);
  }
  for (const SchemaItem& argument : schema.arguments) operands.push_back(argument.name);
  std::string backends;
  for (const std::string backend : {"CPU", "CUDA"}) {
    if (!head.composite && !head.backends.contains(backend)) continue;
    if (!backends.empty() && !TakesType(schema, "Tensor") && !TakesType(schema, "Device")) break;
    const std::string kernel = KernelOf(head, family, backend);
    backends += Concat({"      ", backend, ":\n        ", IsLegacy(kernel) ? "legacy" : "native",
                        ": ", kernel, "(", Join(operands), ")\n"});
  }
  THAW_CHECK(!backends.empty(), "it has no kernel for CPU or CUDA");
  return backends;
}

std::string Declare(const Entry& head, const Family& family, const Schema& schema) {
  const std::string func = to_string(schema);
  const std::string kind = GuessKind(head, family);
  const bool chooses_dtype = TakesType(schema, "Tensor") || TakesType(schema, "ScalarType");
  return Concat({"  - func: ", func.find_first_of(":#") == func.npos ? func : yaml::Quote(func),
                 "\n    variants: ", Variants(head, family), "\n    kind: ", kind,
                 kind == "custom" ? "  # Give `shapes`, or each result is 0-dim." : "",
                 "\n    dtypes: [float32", chooses_dtype ? ", float64" : "", "]\n    dispatch:\n",
                 Dispatch(head, family, schema)});
}

}  // namespace

Starter WriteStarter(const Catalogue& native_functions, const std::vector<const Entry*>& chosen) {
  std::map<std::string, Family> families;
  for (const Entry& entry : native_functions.entries) {
    PlaceIn(families[Identity(entry.schema)], entry.schema) = &entry;
  }
  Starter starter;
  std::vector<std::string> declarations;
  std::set<const Entry*> seen;
  std::map<std::string, int> uses;           // Of each full name.
  std::map<std::string, std::string> stems;  // What is declared so far with each.
  for (const Entry* entry : chosen) {
    const Family& family = families.at(Identity(entry->schema));
    const Entry& head = Head(family, entry);
    if (!seen.insert(&head).second) continue;
    Schema schema = Adapted(head.schema);
    int& earlier = uses[schema.full_name()];
    if (earlier > 0) schema.overload += "overload" + std::to_string(earlier + 1);
    try {
      const std::string declaration = Declare(head, family, schema);
      std::string& related = stems[Stem(schema.name)];
      const std::optional<std::string> objection =
          Objection(Concat({kHeader, related, declaration}));
      THAW_CHECK(!objection, *objection);
      related += declaration;
      declarations.push_back(declaration);
      ++earlier;
    } catch (const Error& error) {
      starter.left_out.push_back(head.schema.full_name() + ": " + error.what());
    }
  }
  starter.declared = declarations.size();
  starter.text = std::string(kHeader) + Join(declarations, "\n");
  return starter;
}

}  // namespace thaw::schemas
