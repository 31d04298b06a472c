// `keep` and `chunks`: a `ctx` that lasts for several calls, or for several pieces of one.

#include <algorithm>

#include "thaw/spec/mentions.h"
#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"

namespace thaw::spec {
namespace {

std::vector<std::string> ReadKept(const Node& node, const Op& op) {
  std::vector<std::string> known = op.symbols;
  for (const Argument& argument : op.arguments) {
    if (argument.type != Type::kTensor && argument.type != Type::kGenerator) {
      known.push_back(argument.name);
    }
  }
  std::vector<std::string> names;
  for (const Node& item : node.AsList()) {
    const Text name = item.AsText("a shape symbol or a scalar argument");
    if (std::ranges::count(op.tensors(), name.text) > 0) {
      FailAt(name.at, {"expected a shape symbol or a scalar argument; a plan cannot depend on the "
                       "elements of ",
                       name.text});
    }
    if (internal::Lower(name.text) == "true") {
      FailAt(name.at, {"expected what the plan depends on, such as [N], or [] for nothing"});
    }
    CheckKnown(name, "shape symbol or scalar argument", known);
    names.push_back(name.text);
  }
  return names;
}

// A plan outlives the call that makes it, and all that the call was given.
void CheckPlanCanLast(const Binding& binding, const Op& op) {
  const CppSource& cpp = binding.cpp();
  for (const Use& use : FindUses(cpp.setup->text)) {
    const Argument* argument = op.FindArgument(use.name);
    if ((argument != nullptr && argument->is_list) ||
        std::ranges::count(binding.packed, use.name, &Packing::name) > 0) {
      FailAt(cpp.setup->at + use.offset,
             {"a `setup` that is kept can name single tensors, but not ", use.name});
    }
  }
  for (const Use& use : cpp.teardown ? FindUses(cpp.teardown->text) : std::vector<Use>()) {
    const Argument* argument = op.FindArgument(use.name);
    const bool is_number =
        argument != nullptr && (argument->type == Type::kInt || argument->type == Type::kFloat ||
                                argument->type == Type::kBool);
    if ((argument != nullptr && !is_number) || IsDecided(op, use.name) ||
        std::ranges::count(op.tensors(), use.name) > 0) {
      FailAt(
          cpp.teardown->at + use.offset,
          {"under `keep`, `teardown` runs after the call has ended, so it cannot name ", use.name});
    }
  }
}

void CheckCanBeCut(const std::string& tensor, const Text& size, const Op& op) {
  int count = 0;
  for (const Extent& extent : op.ShapeOf(tensor).value_or(Shape())) {
    if (std::ranges::count(FindUses(extent.source.text), size.text, &Use::name) == 0) continue;
    const Argument* argument = op.FindArgument(tensor);
    if (extent.kind != Extent::Kind::kSymbol || ++count > 1 ||
        (argument != nullptr && argument->is_list)) {
      FailAt(size.at, {tensor, " cannot be cut along ", size.text, ", which must stand alone and ",
                       "once in the shape of a single tensor, as in [", size.text, ", 2]"});
    }
    if (op.axis && op.HasAxis(tensor) && !extent.on_axis) {
      FailAt(size.at,
             {"with `axis`, ", tensor, " can be cut only along the last entry of its shape"});
    }
  }
}

std::string ReadCutSize(const Node& node, const Op& op) {
  const std::vector<Node> items = node.AsList();
  if (items.size() != 1)
    FailAt(node.at(), {"expected the one shape symbol to cut along, such as N"});
  const Text size = items[0].AsText("a shape symbol");
  std::vector<std::string> known;
  for (const std::string& tensor : op.tensors()) {
    CheckCanBeCut(tensor, size, op);
    for (const Extent& extent : op.ShapeOf(tensor).value_or(Shape())) {
      if (extent.kind == Extent::Kind::kSymbol &&
          std::ranges::count(known, extent.source.text) == 0) {
        known.push_back(extent.source.text);
      }
    }
  }
  if (known.empty()) FailAt(size.at, {"`chunks` needs `shapes`, to say where ", size.text, " is"});
  CheckKnown(size, "shape symbol", known);
  return size.text;
}

bool CanCarryState(const Binding& binding, const Op& op, const std::string& size) {
  return binding.cpp().setup || std::ranges::any_of(op.arguments, [&](const Argument& argument) {
           return argument.mutated && !DimensionOf(argument.shape.value_or(Shape()), size);
         });
}

}  // namespace

void ReadKeepAndChunks(const Fields& fields, const Op& op, Binding& binding) {
  if (const Node* keep = fields.Find("keep")) {
    if (!binding.cpp().setup) FailAt(keep->at(), {"`keep` needs a `setup`, whose ctx it keeps"});
    binding.keep = ReadKept(*keep, op);
    CheckPlanCanLast(binding, op);
  }
  if (const Node* chunks = fields.Find("chunks")) binding.chunks = ReadCutSize(*chunks, op);
}

void ShareKeepAndChunks(const Fields& fields, const Op& op, std::span<Row> rows) {
  std::vector<Binding*> bindings;
  for (Row& row : rows) {
    for (Implementation& side : row.sides) bindings.push_back(&side.binding);
  }
  if (const Node* keep = fields.Find("keep")) {
    const std::vector<std::string> names = ReadKept(*keep, op);
    const auto has_setup = [](const Binding* binding) { return binding->cpp().setup.has_value(); };
    if (std::ranges::none_of(bindings, has_setup)) {
      FailAt(keep->at(), {"`keep` needs a binding with a `setup`, whose ctx it keeps"});
    }
    for (Binding* binding : bindings) {
      if (!has_setup(binding) || binding->keep) continue;
      binding->keep = names;
      CheckPlanCanLast(*binding, op);
    }
  }
  if (const Node* chunks = fields.Find("chunks")) {
    // Beside a kernel that has somewhere to keep its state, one that has not takes all at once.
    const std::string size = ReadCutSize(*chunks, op);
    const auto carries = [&](const Binding* binding) { return CanCarryState(*binding, op, size); };
    const bool is_stateless = std::ranges::none_of(bindings, carries);
    for (Binding* binding : bindings) {
      if (binding->python() != nullptr) continue;
      if (binding->chunks.empty() && (is_stateless || carries(binding))) binding->chunks = size;
    }
  }
}

}  // namespace thaw::spec
