// `capacity`: the sizes that a kernel decides.

#include <algorithm>

#include "thaw/spec/mentions.h"
#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"

namespace thaw::spec {
namespace {

// Returns whether the shape starts with the size.
bool ClaimFirstEntry(Shape& shape, const DecidedSize& size, int variable) {
  bool claimed = false;
  for (Extent& extent : shape) {
    if (std::ranges::count(FindUses(extent.source.text), size.name, &Use::name) == 0) continue;
    if (&extent != shape.data() || extent.kind != Extent::Kind::kSymbol) {
      FailAt(extent.source.at, {"the kernel decides ", size.name,
                                ", so it must stand alone as the first entry of a shape"});
    }
    extent.kind = Extent::Kind::kExpr;
    extent.expr = size.capacity;
    extent.variable = variable;
    claimed = true;
  }
  return claimed;
}

void ReadDecidedSize(const Text& name, const Node& capacity, Op& op) {
  CheckIdentifier(name, "a size");
  if (op.FindArgument(name.text) != nullptr || std::ranges::count(op.tensors(), name.text) > 0 ||
      std::ranges::count(op.symbols, name.text) > 0) {
    FailAt(name.at, {"expected a size that only the results' shapes have, as in out: [L]; ",
                     name.text, " is a tensor, or is set by the arguments"});
  }
  const DecidedSize size = {name.text, ParseExpr(capacity.AsCode("a capacity"), op.scope())};
  CheckFrontCanCompute(size.capacity, /*may_count=*/false);
  const auto variable = static_cast<int>(op.shape_variables.size());
  op.shape_variables.push_back(name.text);
  bool is_used = false;
  for (Result& result : op.results) {
    is_used |= result.shape && ClaimFirstEntry(*result.shape, size, variable);
  }
  if (!is_used) FailAt(name.at, {"expected the shape of a result to start with ", name.text});
  if (op.kind != Kind::kCustom)
    FailAt(name.at, {"a size that the kernel decides needs kind: custom"});
  if (op.has(Form::kInplace)) {
    FailAt(name.at,
           {"the kernel decides the result's size, so the op cannot have the inplace variant"});
  }
  op.decided.push_back(size);
}

bool GivesValue(const Text& code, const std::string& name) {
  return std::ranges::any_of(FindUses(code.text), [&](const Use& use) {
    const std::string_view before =
        internal::Trim(std::string_view(code.text).substr(0, use.offset));
    const bool by_address = before.ends_with('&') && !before.ends_with("&&");
    return use.name == name && (use.assigned || by_address || use.member == "data");
  });
}

}  // namespace

void ReadDecidedSizes(const Fields& fields, Op& op) {
  for (const auto& [name, capacity] : fields.Entries("capacity", "a map from size to capacity")) {
    ReadDecidedSize(name, capacity, op);
  }
}

bool IsDecided(const Op& op, const std::string& name) {
  return std::ranges::count(op.decided, name, &DecidedSize::name) > 0;
}

void CheckAxisLeavesDecidedSizes(const Op& op) {
  for (const Result& result : op.results) {
    if (op.DecidedSizeOf(result.name) < 0 || result.shape->size() == 1 || !op.HasAxis(result.name))
      continue;
    const Text& size = result.shape->front().source;
    FailAt(size.at,
           {"the kernel decides ", size.text, ", so `axis` may not move a dimension before it"});
  }
}

Scope ScopeWithDecidedSizes(const Op& op) {
  Scope scope = op.scope();
  for (size_t i = 0; i < op.decided.size(); ++i) {
    scope.names.push_back({{.operation = Operation::kSymbol,
                            .type = ValueType::kInteger,
                            .reads = {.size = true},
                            .text = op.decided[i].name,
                            .index = static_cast<int>(op.symbols.size() + i)}});
  }
  return scope;
}

void CheckSizesAreDecided(const Binding& binding, const Op& op) {
  if (binding.python() != nullptr) return;  // What it returns has them.
  const CppSource& cpp = binding.cpp();
  for (const DecidedSize& size : op.decided) {
    const std::string& name = size.name;
    const auto gives = [&](const Text* code) { return GivesValue(*code, name); };
    if (std::ranges::any_of(cpp.parts(), gives)) continue;
    FailAt(cpp.call.at, {"expected this binding to give ", name, " its value: write ", name,
                         " = before the call, or pass &", name, " or ", name, ".data"});
  }
}

}  // namespace thaw::spec
