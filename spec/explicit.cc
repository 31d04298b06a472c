#include "thaw/spec/explicit.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/expr_build.h"
#include "thaw/spec/recurrences.h"

namespace thaw::spec {
namespace {

using AxisNames = std::vector<std::string>;
using enum Operation;

// A name under `where` that has to be lined up is copied to where it is used, and names that use
// each other twice would double at each step.
constexpr int kMostCopiedNodes = 4096;

bool Among(const AxisNames& axes, const std::string& axis) {
  return std::ranges::count(axes, axis) > 0;
}

// The tensor whose element `expr` is, if that has no subscript; otherwise empty.
std::string BareTensor(const Expr& expr, const Op& op) {
  if (expr.operation == kItem) return expr.operands[0].text;
  if (expr.operation == kResult) return op.outputs()[expr.index];
  return expr.operation == kElement ? expr.text : "";
}

// Of the axes of that tensor, those that `bare` leaves without an index.
AxisNames Unindexed(const Expr& bare, AxisNames axes) {
  if (bare.operation == kItem) axes.erase(axes.begin());
  return axes;
}

// Those that stand for numbers, unlike the object of a member or a subscript.
template <typename E>
std::vector<E*> NumbersIn(E& expr) {
  std::vector<E*> numbers;
  const bool has_object = expr.Is(OperationClass::kMember) || expr.Is(OperationClass::kAccess);
  if (has_object && expr.operands[0].operation == kItem) {
    numbers.push_back(&expr.operands[0].operands[1]);
  }
  for (size_t i = has_object ? 1 : 0; i < expr.operands.size(); ++i) {
    numbers.push_back(&expr.operands[i]);
  }
  return numbers;
}

bool HasImpliedDims(const Op& op, const std::string& tensor) {
  const std::optional<Shape>& shape = op.ShapeOf(tensor);
  if (!shape) return op.kind != Kind::kCustom;
  return std::ranges::count(*shape, Extent::Kind::kEllipsis, &Extent::kind) > 0;
}

class Speller {
 public:
  Speller(const Subject& subject, const Op& op, const std::vector<bool>& settled)
      : subject_(subject), op_(op), settled_(settled) {}

  Expr Spell(Expr expr) {
    CopyParts(expr);
    for (const auto& [index, axis] : subject_.key) {
      const std::string name = index.empty() ? NameFor(axis) : index;
      open_.push_back({KeyIndex({name, expr.at}, Slots()), axis, /*is_given=*/true});
    }
    for (const std::string& output : subject_.outputs) AxesOrFail(output, expr.at);
    FindReducedAxes(expr);
    if (subject_.is_claim) {
      AxisNames loose;
      FindLooseAxes(expr, {}, loose);
      return Over(kAllOver, loose, expr);
    }
    return Explicit(std::move(expr));
  }

 private:
  struct OpenIndex {
    Expr leaf;
    std::string axis;
    bool is_given = false;  // By the key, and so in the order of a shape.
  };

  int Slots() const { return static_cast<int>(open_.size()); }

  // No user's index has such a name.
  static std::string NameFor(const std::string& axis) { return "along " + axis; }

  AxisNames AxesOrFail(const std::string& tensor, const Location& at) const {
    std::optional<AxisNames> axes = op_.IndexedAxes(tensor);
    if (!axes)
      FailAt(at, {"a formula with indices needs an entry for ", tensor, " under `shapes`"});
    return std::move(*axes);
  }

  // The axis that a range covers from end to end, if any.
  static std::string AxisOfRange(const Expr& range) {
    return range.operands[1].text == "0" ? to_string(range.operands[2]) : "";
  }

  void CopyParts(Expr& expr) {
    if (expr.operation == kPart && !settled_[expr.index]) {
      const Location at = expr.at;
      const Part& part = op_.where[expr.index];
      expr = part.expr;
      if (copied_ += CountNodes(expr); copied_ > kMostCopiedNodes) {
        FailAt(at, {"lining up ", part.name, " takes more than ", kMostCopiedNodes,
                    " operations; give it indices under `where`"});
      }
      return CopyParts(expr);
    }
    for (Expr* operand : NumbersIn(expr)) CopyParts(*operand);
  }

  // Adds to `axes` each that a bare tensor has more often than `bound` and `axes` together.
  void FindLooseAxes(const Expr& expr, AxisNames bound, AxisNames& axes) const {
    if (const std::string tensor = BareTensor(expr, op_); !tensor.empty()) {
      const AxisNames own = Unindexed(expr, AxesOrFail(tensor, expr.at));
      for (const std::string& axis : own) {
        const auto times = [&](const AxisNames& in) { return std::ranges::count(in, axis); };
        if (times(bound) + times(axes) < times(own)) axes.push_back(axis);
      }
    }
    if (expr.Is(OperationClass::kRanged)) bound.push_back(AxisOfRange(expr));
    if (expr.Is(OperationClass::kReduction))
      bound.insert(bound.end(), reduced_.begin(), reduced_.end());
    for (const Expr* operand : NumbersIn(expr)) FindLooseAxes(*operand, bound, axes);
  }

  void FindAxesUnderReductions(const Expr& expr, AxisNames& axes, const Expr*& first) const {
    if (expr.Is(OperationClass::kReduction)) {
      AxisNames own;
      FindLooseAxes(expr, {}, own);
      if (op_.kind != Kind::kCustom || subject_.outputs.empty() ||
          (own.empty() && expr.operands[0].reads.element)) {
        RefuseReduction(expr);
      }
      FindLooseAxes(expr, {}, axes);
      if (first == nullptr) first = &expr;
    }
    for (const Expr* operand : NumbersIn(expr)) FindAxesUnderReductions(*operand, axes, first);
  }

  [[noreturn]] static void RefuseReduction(const Expr& call) {
    const bool is_mean = call.operation == kMean;
    FailAt(call.at, {"say what this ", call.text, " runs over, as in ", is_mean ? "sum" : call.text,
                     "(k < N, x[k])", is_mean ? " / N" : ""});
  }

  // By the rules for a formula with no indices, which docs/contracts.md gives.
  void FindReducedAxes(const Expr& expr) {
    AxisNames found;
    const Expr* first = nullptr;
    FindAxesUnderReductions(expr, found, first);
    if (first == nullptr) return;
    const AxisNames own = AxesOrFail(subject_.outputs[0], expr.at);
    AxisNames reduced;
    const auto add_those_not_in = [&](const AxisNames& axes, const AxisNames& others) {
      for (const std::string& axis : axes) {
        if (!Among(others, axis) && !Among(reduced, axis)) reduced.push_back(axis);
      }
    };
    add_those_not_in(found, own);
    if (reduced.empty()) {
      for (const std::string& other : op_.outputs())
        add_those_not_in(own, AxesOrFail(other, expr.at));
    }
    if (reduced.empty() && !own.empty()) reduced = {own.back()};
    const auto is_covered = [&](const std::string& axis) { return Among(found, axis); };
    if (found.empty() || reduced.empty() || !std::ranges::all_of(reduced, is_covered)) {
      RefuseReduction(*first);
    }
    reduced_ = std::move(reduced);
  }

  Expr SizeOf(const std::string& axis, const Location& at) const {
    Scope scope = op_.scope();
    scope.slots = Slots();
    for (const DecidedSize& size : op_.decided) {
      if (size.name != axis) continue;
      FailAt(at, {"write a range over ", axis, ", whose size the kernel decides, and indices"});
    }
    if (op_.member_symbols.contains(axis)) {
      FailAt(at, {axis, " differs between the members of a list, so write ranges and indices"});
    }
    return ParseExpr({axis, at}, scope);
  }

  // `body` under a range for each of `axes`, which hides what else lines up with it.
  Expr Over(Operation reduction, const AxisNames& axes, const Expr& body) {
    const std::vector<OpenIndex> before = open_;
    for (OpenIndex& index : open_) {
      if (Among(axes, index.axis)) index.axis.clear();
    }
    for (const std::string& axis : axes) {
      open_.push_back({RangeIndex({NameFor(axis), body.at}, Slots()), axis, /*is_given=*/true});
    }
    Expr expr = Explicit(body);
    while (open_.size() > before.size()) {
      const OpenIndex index = std::move(open_.back());
      open_.pop_back();
      expr = Build(reduction, {index.leaf, WholeNumber(0, body.at), SizeOf(index.axis, body.at),
                               std::move(expr)});
    }
    open_ = before;
    return expr;
  }

  Expr Reduce(const Expr& call) {
    const Operation reduction = call.operation == kLeast      ? kMinOver
                                : call.operation == kGreatest ? kMaxOver
                                                              : kSumOver;
    Expr expr = Over(reduction, reduced_, call.operands[0]);
    if (call.operation != kMean) return expr;
    for (const std::string& axis : reduced_) {
      expr = Build(kDivide, {std::move(expr), SizeOf(axis, call.at)});
    }
    return expr;
  }

  Expr LineUp(Expr bare, const std::string& tensor) const {
    const AxisNames axes = Unindexed(bare, AxesOrFail(tensor, bare.at));
    if (axes.empty()) return bare;
    std::vector<Expr> operands = {bare};
    for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
      std::vector<const OpenIndex*> found;
      for (const OpenIndex& index : open_) {
        if (index.axis == *axis) found.push_back(&index);
      }
      const bool is_ordered = found.size() == 1 || std::ranges::all_of(found, &OpenIndex::is_given);
      if (std::ssize(found) != std::ranges::count(axes, *axis) || !is_ordered) {
        FailAt(bare.at,
               {bare, " needs indices here: ",
                found.empty() ? "no index runs over its " : "it is unclear which index is its ",
                *axis});
      }
      operands.push_back(found[std::count(axes.begin(), axis, *axis)]->leaf);
    }
    if (bare.operation == kElement && op_.arguments[bare.index].is_list) {
      bare.operation = kTensors;
      operands[1] = Build(kItem, {bare, operands[1]});
      operands.erase(operands.begin());
    }
    return operands.size() == 1 ? operands[0] : Build(kSubscript, std::move(operands));
  }

  Expr Explicit(Expr expr) {
    if (expr.Is(OperationClass::kReduction)) return Reduce(expr);
    if (expr.operation == kIndex) {
      // A part that was copied here has the slots of another formula, but no index from outside.
      for (const OpenIndex& index : std::views::reverse(open_)) {
        if (index.leaf.text != expr.text) continue;
        expr.index = index.leaf.index;
        break;
      }
      return expr;
    }
    if (expr.Is(OperationClass::kRanged)) {
      std::vector<Expr>& x = expr.operands;
      for (Expr* end : {&x[1], &x[2]}) *end = Explicit(std::move(*end));
      x[0] = RangeIndex({x[0].text, x[0].at}, Slots());
      open_.push_back({x[0], AxisOfRange(expr)});
      x[3] = Explicit(std::move(x[3]));
      open_.pop_back();
    } else {
      for (Expr* operand : NumbersIn(expr)) *operand = Explicit(std::move(*operand));
    }
    const Operation operation = expr.operation;
    if (!expr.operands.empty()) expr = Typed(std::move(expr), operation);
    const std::string tensor = BareTensor(expr, op_);
    return tensor.empty() ? expr : LineUp(std::move(expr), tensor);
  }

  const Subject& subject_;
  const Op& op_;
  const std::vector<bool>& settled_;
  std::vector<OpenIndex> open_;  // By slot.
  AxisNames reduced_;            // What a reduction with no range runs over.
  int copied_ = 0;
};

// An element of an output says which of the implied dimensions' elements is meant.
void CheckImpliedDims(const Expr& expr, const Subject& subject, const Op& op) {
  std::vector<std::string> read(expr.reads.arguments.begin(), expr.reads.arguments.end());
  for (const Expr* leaf : ResultsUsedBy(expr, op)) read.push_back(op.outputs()[leaf->index]);
  for (const std::string& output : subject.outputs) {
    for (const std::string& name : read) {
      if (!Among(op.tensors(), name) || !HasImpliedDims(op, name) || HasImpliedDims(op, output)) {
        continue;
      }
      FailAt(expr.at, {name, " has dimensions under ... that ", output,
                       " lacks, so no index can reach them; name them, as in [...B, N]"});
    }
  }
}

}  // namespace

bool IsSettled(const Expr& expr, const Op& op, const std::vector<bool>& settled) {
  if (expr.Is(OperationClass::kReduction)) return false;
  if (expr.operation == kPart) return settled[expr.index];
  if (const std::string tensor = BareTensor(expr, op); !tensor.empty()) {
    const std::optional<AxisNames> axes = op.IndexedAxes(tensor);
    if (!axes || !Unindexed(expr, *axes).empty()) return false;
  }
  return std::ranges::all_of(NumbersIn(expr),
                             [&](const Expr* operand) { return IsSettled(*operand, op, settled); });
}

Expr MakeExplicit(const Expr& expr, const Subject& subject, const Op& op,
                  const std::vector<bool>& settled) {
  Expr spelt = Speller(subject, op, settled).Spell(expr);
  spelt.reads.indexed = true;
  if (!subject.is_claim) CheckImpliedDims(spelt, subject, op);
  return spelt;
}

}  // namespace thaw::spec
