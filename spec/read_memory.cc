#include "thaw/spec/read_memory.h"

#include <algorithm>
#include <bit>
#include <set>
#include <span>

#include "thaw/spec/mentions.h"
#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

using internal::Order;

// Where the binding first names one of these members of `name`.
std::optional<Text> FindMember(const Binding& binding, const std::string& name,
                               const std::set<std::string>& members) {
  for (const Text* code : binding.cpp().parts()) {
    for (const Use& use : FindUses(code->text)) {
      if (use.name == name && members.contains(use.member)) {
        return Text{name + "." + use.member, code->at + use.offset};
      }
    }
  }
  return std::nullopt;
}

bool IsSameExtent(const Extent& a, const Extent& b) {
  return a.kind == b.kind && a.source.text == b.source.text;
}

bool IsPackedIn(const Binding& binding, const std::string& tensor) {
  return std::ranges::any_of(binding.packed, [&](const Packing& packing) {
    return std::ranges::count(packing.fields, tensor, &Packing::Field::tensor) > 0;
  });
}

// Whether the name means something in the binding's code.
bool IsTaken(const std::string& name, const Op& op, const Binding& binding) {
  return op.FindArgument(name) != nullptr || std::ranges::count(op.tensors(), name) > 0 ||
         std::ranges::count(op.shape_variables, name) > 0 ||
         std::ranges::count(op.decided, name, &DecidedSize::name) > 0 ||
         std::ranges::count(binding.cpp().workspaces, name, &Workspace::name) > 0 ||
         name == "ctx" || name == "rng" || name == "stream";
}

// Throws for a Tensor? or a Tensor[]. `what` is what it cannot do.
void CheckPlainTensor(const Op& op, const std::string& tensor, const Location& at,
                      std::string_view what) {
  const Argument* argument = op.FindArgument(tensor);
  if (argument == nullptr || (!argument->optional && !argument->is_list)) return;
  FailAt(at,
         {tensor, argument->is_list ? " is a list" : " may be absent", ", so it cannot ", what});
}

// In a custom op, the shapes must show that the tensors broadcast to those that are written.
void CheckWalkedTogether(const Op& op, const Binding& binding) {
  const std::string& first = binding.by_element[0];
  const Shape& whole = *op.ShapeOf(first);
  const std::vector<std::string> outputs = op.outputs();
  for (const std::string& tensor : binding.by_element) {
    const Shape& shape = *op.ShapeOf(tensor);
    const bool may_broadcast = !op.axis && std::ranges::count(outputs, tensor) == 0;
    const size_t length = may_broadcast ? std::min(shape.size(), whole.size()) : whole.size();
    if (!std::ranges::equal(shape, std::span(whole).last(length), IsSameExtent)) {
      FailAt(binding.cpp().call.at, {"`.value` makes one call for each element, so ", tensor,
                                     " needs the shape of ", first, "; pass its `.data` instead"});
    }
  }
}

// Throws unless the binding passes the tensor itself or its memory. `key` is "layout", for example.
void CheckPassed(const Text& name, std::string_view key, const Op& op, const Binding& binding) {
  CheckKnown(name, "tensor", op.tensors());
  if (std::ranges::count(binding.by_element, name.text) > 0) {
    FailAt(name.at, {"the kernel gets one element of ", name.text, " at a time, so `", key,
                     "` cannot apply to it"});
  }
}

LayoutNeeds ReadLayout(const Text& name, const Node& node, const Op& op, const Binding& binding) {
  constexpr int64_t kMost = 1 << 21;
  CheckPassed(name, "layout", op, binding);
  if (IsPackedIn(binding, name.text)) {
    FailAt(name.at, {name.text, " is under `packed`, which decides its layout"});
  }
  const Fields fields(node, "a layout", {"align", "pad", "order", "negative_step"});
  LayoutNeeds layout;
  if (const Node* pad = fields.Find("pad")) layout.pad = pad->AsInteger(1, kMost);
  if (const Node* align = fields.Find("align")) {
    layout.align = align->AsInteger(1, kMost);
    if (!std::has_single_bit(static_cast<uint64_t>(layout.align))) {
      FailAt(align->at(), {"expected a power of two, got ", layout.align});
    }
  }
  const bool takes_step = FindMember(binding, name.text, {"step"}).has_value();
  if (const Node* order = fields.Find("order")) {
    layout.order = ReadName(*order, "order", internal::kAllOrders);
    if (layout.order != Order::kRow && takes_step) {
      FailAt(order->at(), {name.text,
                           ".step passes the elements in row order; for a leading "
                           "dimension, write ",
                           name.text, ".stride(1)"});
    }
  }
  if (const Node* negative = fields.Find("negative_step")) {
    layout.negative_step = negative->AsBool();
    if (layout.negative_step && !takes_step) {
      FailAt(negative->at(), {"negative_step needs a call that passes ", name.text, ".step"});
    }
  }
  return layout;
}

Packing ReadPacking(const Text& name, const Node& node, const Op& op, const Binding& binding) {
  CheckFreeName(name, "packed tensors", op, binding);
  Packing packing = {name.text, {}};
  std::vector<Shape> shapes;
  for (const Node& item : node.AsList()) {
    const Text tensor = item.AsText("a tensor");
    CheckPassed(tensor, "packed", op, binding);
    CheckPlainTensor(op, tensor.text, tensor.at, "be packed");
    if (IsPackedIn(binding, tensor.text) ||
        std::ranges::count(packing.fields, tensor.text, &Packing::Field::tensor) > 0) {
      FailAt(tensor.at, {tensor.text, " is packed twice"});
    }
    if (op.kind != Kind::kCustom || !op.ShapeOf(tensor.text) || op.HasAxis(tensor.text)) {
      FailAt(tensor.at, {"to be packed, ", tensor.text,
                         " needs an entry under `shapes`, in a "
                         "custom op, and no `axis`"});
    }
    if (const auto use =
            FindMember(binding, tensor.text, {"data", "step", "stride", "strides", "value"})) {
      FailAt(use->at, {tensor.text, " is packed, so pass ", name.text, ".data, not ", use->text});
    }
    shapes.push_back(*op.ShapeOf(tensor.text));
    packing.fields.push_back({tensor.text});
  }
  if (shapes.size() < 2) FailAt(node.at(), {"expected a list of two or more tensors"});

  auto shared = std::ssize(shapes[0]);
  for (const Shape& shape : shapes) {
    shared =
        std::min(shared, std::ranges::mismatch(shape, shapes[0], IsSameExtent).in1 - shape.begin());
  }
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shared == 0 ||
        std::ranges::any_of(std::span(shapes[i]).subspan(shared), &Extent::is_variadic)) {
      FailAt(node.at(), {"the shapes of packed tensors must start alike, as [B] and [B, 32] do, "
                         "and have any `...` there"});
    }
    packing.fields[i].rank = static_cast<int>(std::ssize(shapes[i]) - shared);
  }
  if (!FindMember(binding, name.text, {"data"})) {
    FailAt(name.at, {"expected the call to pass ", name.text, ".data"});
  }
  for (const Text* code : binding.cpp().parts()) {
    for (const Use& use : FindUses(code->text)) {
      if (use.name != name.text || use.member.empty()) continue;
      CheckKnown({use.member, code->at + (use.offset + use.name.size() + 1)},
                 "member of packed tensors", {"data", "numel", "bytes"});
    }
  }
  return packing;
}

void ReadClobbered(const Text& name, const Op& op, Binding& binding) {
  const auto packing = std::ranges::find(binding.packed, name.text, &Packing::name);
  if (packing != binding.packed.end()) {
    for (const Packing::Field& field : packing->fields) {
      ReadClobbered({field.tensor, name.at}, op, binding);
    }
    return;
  }
  CheckPassed(name, "clobbers", op, binding);
  if (std::ranges::count(op.outputs(), name.text) > 0) {
    FailAt(name.at,
           {"the op writes ", name.text, " anyway; `clobbers` lists tensors that it reads"});
  }
  binding.clobbers.push_back(name.text);
}

}  // namespace

void FindElements(const Op& op, Binding& binding) {
  const std::vector<Use> uses = UsesOf(binding.cpp());
  bool by_element = false;
  std::vector<std::string> walked;
  for (const std::string& tensor : op.tensors()) {
    const std::optional<Text> value = FindMember(binding, tensor, {"value"});
    if (value) CheckPlainTensor(op, tensor, value->at, "have a `.value`");
    if (IsSingle(op, tensor) || (!value && !Mentions(tensor, uses).assigned)) continue;
    walked.push_back(tensor);
    by_element |= value.has_value();
    if (value && op.kind == Kind::kReduction) {
      FailAt(value->at, {"a reduction cannot be called for each element; pass ", tensor, ".data"});
    }
    if (value && op.kind == Kind::kCustom && !op.ShapeOf(tensor)) {
      FailAt(value->at, {value->text, " needs a shape for ", tensor,
                         " under `shapes`, which is [] for a single value"});
    }
  }
  if (!by_element) return;
  for (const std::string& tensor : op.tensors()) {
    const bool is_walked = std::ranges::count(walked, tensor) > 0;
    if (!is_walked && (op.kind == Kind::kCustom || IsSingle(op, tensor))) continue;
    if (const auto use =
            FindMember(binding, tensor,
                       {"data", "numel", "dim", "size", "stride", "sizes", "strides", "step"})) {
      FailAt(use->at, {"`.value` makes one call for each element, which cannot also take ",
                       use->text, "; write ", tensor, ".value"});
    }
  }
  binding.by_element = walked;
  if (op.kind == Kind::kCustom && std::ranges::all_of(walked, [&](const auto& tensor) {
        return op.ShapeOf(tensor).has_value();
      })) {
    CheckWalkedTogether(op, binding);
  }
}

// Any `&name` might be the library's own. So it must be LAPACK's `info`, or be read afterwards.
void FindVariables(const Op& op, Binding& binding) {
  const CppSource& cpp = binding.cpp();
  const auto is_in = [](const std::optional<Text>& code, const std::string& name) {
    return code && std::ranges::count(FindUses(code->text), name, &Use::name) > 0;
  };
  const std::vector<Use> uses = FindUses(cpp.call.text);
  for (const Use& use : uses) {
    const std::string& name = use.name;
    if (!use.addressed || !use.member.empty() || IsReserved(name) || is_in(cpp.setup, name) ||
        IsTaken(name, op, binding) ||
        std::ranges::find(uses, name, &Use::name)->offset < use.offset) {
      continue;
    }
    const size_t end = cpp.call.text.find(';', use.offset);
    const auto reads = [&](const Use& later) {
      return later.name == name && !later.addressed && later.offset > end;
    };
    if (name == "info" || is_in(cpp.ok, name) || std::ranges::any_of(uses, reads)) {
      binding.variables.push_back(name);
    }
  }
}

void ReadMemory(const Fields& fields, const Op& op, Binding& binding) {
  for (const auto& [name, tensors] : fields.Entries("packed", "a map from a name to tensors")) {
    binding.packed.push_back(ReadPacking(name, tensors, op, binding));
  }
  for (const auto& [name, layout] : fields.Entries("layout", "a map from tensor to layout")) {
    binding.layout[name.text] = ReadLayout(name, layout, op, binding);
  }
  for (const Node& item : fields.List("clobbers")) {
    ReadClobbered(item.AsText("a tensor"), op, binding);
  }
}

Workspace ReadWorkspace(const std::string& name, const Text& size, const Op& op) {
  const size_t open = FindOutsideBrackets(size.text, "[");
  if (open == std::string::npos) return {name, size, std::nullopt};
  // In `sizes[0]` the name is an argument's, and in `2 * kBytes[0]` there is an operator.
  const std::string type(internal::Trim(std::string_view(size.text).substr(0, open)));
  const std::string first(LeadingIdentifier(type));
  const std::string count = size.text.substr(open + 1, size.text.size() - open - 2);
  const bool is_type = name != "workspace" || IsReserved(first) || first.ends_with("_t");
  if (!is_type || op.FindArgument(first) != nullptr || type.empty() || IsDigit(type[0]) ||
      type.find_first_of(".(+-*/") != std::string::npos || !size.text.ends_with(']') ||
      !IsBalanced(count)) {
    return {name, size, std::nullopt};
  }
  return {name, {count, size.at + (open + 1)}, Text{type, size.at}};
}

void CheckFreeName(const Text& name, std::string_view what, const Op& op, const Binding& binding) {
  CheckIdentifier(name, what);
  if (IsTaken(name.text, op, binding) || name.text == "status") {
    FailAt(name.at,
           {"\"", name.text, "\" already means something here; expected another name for ", what});
  }
}

bool ArrangesResults(const Op& op) {
  const auto arranges = [&](const Implementation& side) {
    return std::ranges::any_of(op.results, [&](const Result& result) {
      const auto layout = side.binding.layout.find(result.name);
      return IsPackedIn(side.binding, result.name) ||
             (layout != side.binding.layout.end() &&
              (layout->second.order != Order::kRow || layout->second.negative_step));
    });
  };
  return std::ranges::any_of(
      op.rows, [&](const Row& row) { return std::ranges::any_of(row.sides, arranges); });
}

}  // namespace thaw::spec
