#include <algorithm>
#include <cmath>
#include <cstdint>

#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

// Each is checked and timed whatever it costs.
constexpr size_t kMostNamedSizes = 64;

// A number; or, for an expression, `unbounded`.
double ReadEnd(const Node& node, const Op& op, double unbounded, std::optional<Expr>& computed) {
  if (node.is_number()) return node.AsNumber();
  computed = ParseExpr(node.AsCode("a number or an expression"), op.scope());
  CheckFrontCanCompute(*computed, /*may_count=*/false);
  if (computed->operation == Operation::kNan) FailAt(node.at(), {"expected a number, got \"nan\""});
  return unbounded;
}

}  // namespace

void ReadDomain(const Fields& fields, Op& op) {
  std::vector<std::string> known = op.symbols;
  for (const Argument& argument : op.arguments) {
    if (argument.type != Type::kGenerator && argument.type != Type::kDevice)
      known.push_back(argument.name);
    if (argument.type == Type::kTensor) known.push_back(argument.name + ".numel");
  }
  for (const auto& [name, value] : fields.Entries("domain", "a map from name to [low, high]")) {
    const Argument* argument = op.FindArgument(name.text);
    if ((argument != nullptr && IsChoice(argument->type)) || ReadLengths(name, value, op)) continue;
    CheckKnown(name, "name", known);
    const std::vector<Node> ends = value.AsList();
    for (const Node& end : ends) end.RefuseIfCutOff();
    if (ends.size() != 2) FailAt(value.at(), {"expected a range, [low, high]"});
    ComputedEnds computed;
    const Range range{.low = ReadEnd(ends[0], op, -HUGE_VAL, computed.low),
                      .high = ReadEnd(ends[1], op, HUGE_VAL, computed.high)};
    if (range.low > range.high) {
      FailAt(value.at(), {"expected low <= high, got [", range.low, ", ", range.high, "]"});
    }
    op.domain[name.text] = range;
    if (computed.low || computed.high) op.computed_ends[name.text] = std::move(computed);
  }
}

void ReadTypical(const Fields& fields, Op& op) {
  std::vector<std::string> known;
  for (const Argument& argument : op.arguments) {
    if (argument.type == Type::kTensor) known.push_back(argument.name);
  }
  for (const auto& [name, value] : fields.Entries("typical", "a map from tensor to [low, high]")) {
    CheckKnown(name, "tensor", known);
    if (op.kind == Kind::kRandom) FailAt(name.at, {"a random op takes no `typical`"});
    const std::vector<Node> ends = value.AsList();
    if (ends.size() != 2) FailAt(value.at(), {"expected a range, [low, high]"});
    const Range range = {ends[0].AsNumber(), ends[1].AsNumber()};
    if (range.low > range.high || !std::isfinite(range.low) || !std::isfinite(range.high)) {
      FailAt(value.at(), {"expected finite low <= high, got [", range.low, ", ", range.high, "]"});
    }
    op.typical[name.text] = range;
  }
}

void ReadSizes(const Fields& fields, Op& op) {
  std::vector<std::string> known = op.symbols;
  for (int i = 0; i < std::ssize(op.arguments); ++i) {
    if (op.arguments[i].type == Type::kInt && op.axis != i) known.push_back(op.arguments[i].name);
  }
  for (const Node& item : fields.List("sizes")) {
    if (op.symbols.empty()) FailAt(item.at(), {"`sizes` needs shape symbols, under `shapes`"});
    if (op.sizes.size() == kMostNamedSizes) {
      FailAt(item.at(), {"`sizes` is past the limit of ", kMostNamedSizes, " entries"});
    }
    std::map<std::string, int64_t> sizes;
    for (const auto& [name, value] : item.AsEntries("a map from shape symbol to size")) {
      CheckKnown(name, "shape symbol", known);
      sizes[name.text] = value.AsInteger(0, INT64_MAX);
    }
    if (sizes.empty()) FailAt(item.at(), {"expected a size for a shape symbol, got an empty map"});
    op.sizes.push_back(std::move(sizes));
  }
}

}  // namespace thaw::spec
