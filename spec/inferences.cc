#include "thaw/spec/inferences.h"

#include <algorithm>
#include <set>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/expr_build.h"
#include "thaw/spec/expr_tokens.h"

namespace thaw::spec {
namespace {

using enum Operation;

// Every combination of the conditions is tried.
constexpr size_t kMostConditions = 8;

// A shorter name is always a letter or two away from some other.
constexpr size_t kShortestMisspelling = 3;

bool UsesAnyOf(const Expr& expr, const std::set<int>& symbols) {
  return (expr.operation == kSymbol && symbols.contains(expr.index)) ||
         std::ranges::any_of(expr.operands, [&](const Expr& x) { return UsesAnyOf(x, symbols); });
}

bool IsLinearIn(const Expr& expr, int symbol) {
  const auto uses = [&](const Expr& x) { return UsesAnyOf(x, {symbol}); };
  if (expr.operation == kSymbol || !uses(expr)) return true;
  const bool is_sum = expr.operation == kAdd || expr.operation == kSubtract;
  const bool is_multiple =
      expr.operation == kMultiply && std::ranges::count_if(expr.operands, uses) == 1;
  return (is_sum || is_multiple) &&
         std::ranges::all_of(expr.operands, [&](const Expr& x) { return IsLinearIn(x, symbol); });
}

Expr WithSymbolAt(Expr expr, int symbol, uint64_t value) {
  if (expr.operation == kSymbol && expr.index == symbol) return WholeNumber(value, expr.at);
  for (Expr& operand : expr.operands) operand = WithSymbolAt(std::move(operand), symbol, value);
  return expr;
}

// The ways in which one symbol follows from the sizes, given all but those in `unknown`.
class InferenceSearch {
 public:
  InferenceSearch(const Op& op, int symbol, std::set<int> unknown)
      : symbol_(symbol), unknown_(std::move(unknown)) {
    for (argument_ = 0; argument_ < std::ssize(op.arguments); ++argument_) {
      const Argument& argument = op.arguments[argument_];
      if (!argument.shape || argument.optional || argument.is_list) continue;
      for (entry_ = 0; entry_ < std::ssize(*argument.shape); ++entry_) {
        const Extent& extent = (*argument.shape)[entry_];
        if (extent.kind == Extent::Kind::kExpr) Visit(extent.expr, std::nullopt, {});
      }
    }
  }

  const std::vector<Inference>& found() const { return found_; }

  bool CoversEveryCall() const {
    if (conditions_.size() > kMostConditions) return false;
    for (unsigned truths = 0; truths < 1U << conditions_.size(); ++truths) {
      const auto holds = [&](Path path) { return (truths & path.tested) == path.held; };
      if (std::ranges::none_of(paths_, holds)) return false;
    }
    return true;
  }

 private:
  // The way to a branch. Bit i stands for conditions_[i].
  struct Path {
    unsigned tested = 0;
    unsigned held = 0;
  };

  Path Extended(Path path, const Expr& condition, bool holds) {
    if (condition.operation == kNot) return Extended(path, condition.operands[0], !holds);
    const std::string text = to_string(condition);
    const size_t place = std::ranges::find(conditions_, text) - conditions_.begin();
    if (place == conditions_.size()) conditions_.push_back(text);
    const unsigned bit = 1U << std::min(place, kMostConditions);
    // A branch that is never taken gets a bit that no combination has.
    const bool contradicts = (path.tested & bit) != 0 && ((path.held & bit) != 0) != holds;
    return {path.tested | bit, path.held | (holds ? bit : 0) | (contradicts ? ~0U : 0)};
  }

  void Visit(const Expr& size, const std::optional<Expr>& when, Path path) {
    if (!UsesAnyOf(size, {symbol_})) return;
    if (size.operation == kSelect && !UsesAnyOf(size.operands[0], unknown_)) {
      for (const bool holds : {true, false}) {
        const Expr& condition = size.operands[0];
        const Expr own = holds ? condition : Build(kNot, {condition});
        Visit(size.operands[holds ? 1 : 2], when ? Build(kAnd, {*when, own}) : own,
              Extended(path, condition, holds));
      }
      return;
    }
    Expr at_zero = WithSymbolAt(size, symbol_, 0);
    if (!IsLinearIn(size, symbol_) || UsesAnyOf(at_zero, unknown_)) return;
    found_.push_back(
        {symbol_, argument_, entry_, when, std::move(at_zero), WithSymbolAt(size, symbol_, 1)});
    paths_.push_back(path);
  }

  int symbol_;
  std::set<int> unknown_;
  int argument_ = 0;
  int entry_ = 0;
  std::vector<std::string> conditions_;
  std::vector<Inference> found_;
  std::vector<Path> paths_;  // One for each of those.
};

}  // namespace

std::vector<Text> NewNamesInSizes(const Op& op) {
  std::vector<std::string> known = op.symbols;
  for (const Argument& argument : op.arguments) known.push_back(argument.name);
  for (const Result& result : op.results) known.push_back(result.name);
  std::vector<Text> names;
  for (const Argument& argument : op.arguments) {
    for (const Extent& extent : argument.shape.value_or(Shape())) {
      if (extent.kind != Extent::Kind::kExpr) continue;
      const std::vector<Token> tokens = Tokenize(extent.source);
      std::vector<std::string> taken = known;
      for (size_t i = 0; i + 1 < tokens.size(); ++i) {
        const auto& [text, at] = std::tie(tokens[i].text, tokens[i].at);
        const std::string& next = tokens[i + 1].text;
        if (next == "<") taken.push_back(text);  // The index of a range, if it is new.
        if (tokens[i].kind != Token::Kind::kName || next == "(" || next == "." || next == "[" ||
            (i > 0 && tokens[i - 1].text == ".") || IsConstantName(text) ||
            std::ranges::count(taken, text) > 0 ||
            std::ranges::count(names, text, &Text::text) > 0 ||
            (text.size() >= kShortestMisspelling && internal::Nearest(text, known) != nullptr)) {
          continue;
        }
        names.push_back({text, at});
      }
    }
  }
  return names;
}

void FindInferences(const std::vector<Text>& names, Op& op) {
  const auto first = static_cast<int>(op.symbols.size() - names.size());
  std::set<int> unknown;
  for (int symbol = first; symbol < std::ssize(op.symbols); ++symbol) unknown.insert(symbol);
  while (!unknown.empty()) {
    const auto solved = std::ranges::find_if(unknown, [&](int symbol) {
      const InferenceSearch search(op, symbol, unknown);
      if (!search.CoversEveryCall()) return false;
      op.inferences.insert(op.inferences.end(), search.found().begin(), search.found().end());
      return true;
    });
    if (solved == unknown.end()) {
      const Text& name = names[*unknown.begin() - first];
      FailAt(name.at, {"unknown name \"", name.text,
                       "\": as a shape symbol, it does not follow from the arguments' sizes in "
                       "every call; let it stand alone in a shape, or make it an int argument"});
    }
    unknown.erase(solved);
  }
}

}  // namespace thaw::spec
