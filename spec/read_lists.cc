// What the keys of an op say of its lists, and of its tensors that may be absent.

#include <algorithm>
#include <cmath>

#include "thaw/spec/read.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr char kUsualIndex[] = "t";
constexpr char kFreeSize[] = "_";
// The size that the members of lists with no declared shape share.
constexpr char kMemberNumel[] = "numel";

// The N and the t of `N[t]`; nothing if the text is not like that.
std::optional<std::pair<std::string, std::string>> SplitIndexed(std::string_view text) {
  const std::string_view name = LeadingIdentifier(text);
  const std::string_view rest = text.substr(name.size());
  if (name.empty() || !rest.starts_with('[') || !rest.ends_with(']')) return std::nullopt;
  const std::string_view index = internal::Trim(rest.substr(1, rest.size() - 2));
  if (index.empty() || !IsIdentifierStart(index[0]) || LeadingIdentifier(index) != index) {
    return std::nullopt;
  }
  return std::pair(std::string(name), std::string(index));
}

void SetIndex(Argument& list, const Text& index) {
  if (!list.list_index.empty() && list.list_index != index.text) {
    FailAt(index.at, {"expected the index ", list.list_index, " throughout the shape of ",
                      list.name, ", got ", index.text});
  }
  list.list_index = index.text;
}

// `name`, with as many underscores after it as make it no argument's or result's.
std::string UnusedName(std::string name, const Op& op) {
  while (op.FindArgument(name) != nullptr || std::ranges::count(op.outputs(), name) > 0)
    name += '_';
  return name;
}

void MarkMemberSizes(Argument& list, Op& op) {
  for (Extent& extent : *list.shape) {
    std::string& text = extent.source.text;
    const auto indexed = SplitIndexed(text);
    if (text == kFreeSize) {
      text += std::to_string(op.member_symbols.size() + 1);
    } else if (indexed && op.FindArgument(indexed->first) == nullptr) {
      text = indexed->first;
      SetIndex(list, {indexed->second, extent.source.at});
      if (extent.kind == Extent::Kind::kExpr) extent.kind = Extent::Kind::kSymbol;
    } else {
      continue;
    }
    extent.by_member = true;
    op.member_symbols.insert(text);
  }
}

// A size that differs between members must do so wherever it stands, under one index.
void CheckMemberSizes(const Op& op) {
  std::map<std::string, std::string> indices;
  for (const std::string& tensor : op.tensors()) {
    for (const Extent& extent : op.ShapeOf(tensor).value_or(Shape())) {
      const Text& name = extent.source;
      if (!op.member_symbols.contains(name.text)) continue;
      if (!extent.by_member) {
        FailAt(name.at, {name.text, " differs between the members of a list; write ", name.text,
                         "[t] in a list's shape, or sum(t < LIST.size(), ", name.text,
                         "[t]) for the total"});
      }
      const std::string& index = op.FindArgument(tensor)->list_index;
      if (indices.emplace(name.text, index).first->second != index) {
        FailAt(name.at, {"expected ", name.text, " to have the same index everywhere"});
      }
    }
  }
}

// The shapes that `kind` implies for an op with lists, which is then a custom one.
void ImplyShapes(Op& op) {
  const auto is_tensor = [](const Result& result) { return result.type == Type::kTensor; };
  const bool elementwise = op.kind == Kind::kElementwise;
  const bool all_alike = elementwise && std::ranges::any_of(op.results, is_tensor);
  const Shape common = {
      {.kind = Extent::Kind::kEllipsis, .source = {internal::kEllipsis, op.schema.at}, .expr = {}}};
  for (Result& result : op.results) {
    if (all_alike && !result.shape) result.shape = common;
  }
  for (Argument& argument : op.arguments) {
    if (argument.type != Type::kTensor || argument.shape) continue;
    if (all_alike) {
      argument.shape = common;
    } else if (argument.is_list) {
      const std::string name = UnusedName(kMemberNumel, op);
      argument.shape = {{.kind = Extent::Kind::kProduct,
                         .source = {name, op.schema.at},
                         .expr = {},
                         .by_member = true}};
      op.member_symbols.insert(name);
    } else if (elementwise) {
      argument.shape = Shape();
    }
  }
  op.kind = Kind::kCustom;
}

}  // namespace

Text TakeListIndex(const Text& key, Op& op) {
  const auto indexed = SplitIndexed(key.text);
  const auto list = std::ranges::find(op.arguments, indexed ? indexed->first : "", &Argument::name);
  if (list == op.arguments.end() || !list->is_list) return key;
  SetIndex(*list, {indexed->second, key.at});
  return {list->name, key.at};
}

void FinishLists(Op& op) {
  if (std::ranges::none_of(op.arguments, &Argument::is_list)) return;
  if (op.kind == Kind::kRandom ||
      (op.kind == Kind::kReduction && op.FindArgument("dim") != nullptr)) {
    FailAt(op.schema.at, {"a Tensor[] cannot go with kind: random, nor with a reduction's dim; "
                          "expected kind: custom"});
  }
  std::string first_index;
  for (Argument& argument : op.arguments) {
    if (argument.is_list && argument.shape) MarkMemberSizes(argument, op);
    if (first_index.empty()) first_index = argument.list_index;
  }
  ImplyShapes(op);
  for (Argument& argument : op.arguments) {
    if (!argument.is_list || !argument.list_index.empty()) continue;
    argument.list_index = first_index.empty() ? UnusedName(kUsualIndex, op) : first_index;
  }
  CheckMemberSizes(op);
}

bool ReadLengths(const Text& key, const Node& range, Op& op) {
  const std::string_view name = LeadingIdentifier(key.text);
  const std::string_view member = std::string_view(key.text).substr(name.size());
  const auto list = std::ranges::find(op.arguments, name, &Argument::name);
  if ((member != ".size" && member != ".size()") || list == op.arguments.end() ||
      (!list->is_list && !IsNumberList(list->type))) {
    return false;
  }
  if (list->fixed_length > 0) FailAt(key.at, {"the schema fixes the length of ", name});
  const std::vector<Node> ends = range.AsList();
  if (ends.size() != 2) FailAt(range.at(), {"expected a range, [low, high]"});
  const int64_t low = ends[0].AsInteger(0, kLongestList);
  const double high = ends[1].AsNumber();
  if (!(high >= static_cast<double>(low))) FailAt(range.at(), {"expected low <= high"});
  list->lengths = {low, high < 0x1p63 ? static_cast<int64_t>(high) : INT64_MAX};
  return true;
}

}  // namespace thaw::spec
