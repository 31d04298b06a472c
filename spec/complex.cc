#include "thaw/spec/complex.h"

#include <algorithm>
#include <utility>

#include "thaw/spec/expr_build.h"

namespace thaw::spec {
namespace {

// An operand of up to this many nodes is repeated, which leaves the formula of a transform or of a
// product in one piece. The oracle computes equal operands once in any case.
constexpr int kMostRepeatedNodes = 96;

// Adds the indices that no range within `expr` binds, by slot.
void AddFreeIndices(const Expr& expr, std::map<int, Expr>& free) {
  if (expr.operation == Operation::kIndex) free.emplace(expr.index, expr);
  for (const Expr& operand : expr.operands) AddFreeIndices(operand, free);
  if (expr.Is(OperationClass::kRanged)) free.erase(expr.operands[0].index);
}

// Moves those indices to the first slots. A range within has a later slot than any of them.
void RenumberIndices(Expr& expr, const std::map<int, Expr>& free) {
  if (expr.operation == Operation::kIndex && free.contains(expr.index)) {
    expr.index = static_cast<int>(std::distance(free.begin(), free.find(expr.index)));
  }
  for (Expr& operand : expr.operands) RenumberIndices(operand, free);
}

Expr ComponentOf(Expr leaf, Component component) {
  leaf.component = component;
  leaf.text += component == Component::kReal ? ".real" : ".imag";
  return leaf;
}

// `expr` with another object, which is its first operand.
Expr WithObject(Expr expr, Expr object) {
  expr.operands[0] = std::move(object);
  return expr;
}

// Each has a name of its own, since emitters take equal texts for equal expressions.
std::string NameOfPart(std::string_view stem, int place) {
  return internal::Concat({stem, "#", place});
}

// It has the type of `like`, and reads what that does.
Expr ElementOfPart(const std::vector<Part>& where, int place, const Expr& like,
                   std::vector<Expr> indices) {
  Expr leaf = {.operation = Operation::kPart,
               .type = like.type,
               .reads = like.reads,
               .text = where[place].name,
               .index = place,
               .at = like.at};
  if (indices.empty()) return leaf;
  indices.insert(indices.begin(), std::move(leaf));
  return Build(Operation::kSubscript, std::move(indices));
}

std::vector<std::string> KeyOfOutput(const Op& op, size_t output) {
  std::vector<std::string> key;
  for (const Extent& extent : op.ShapeOf(op.outputs()[output]).value_or(Shape())) {
    if (extent.source.text != internal::kEllipsis) key.push_back(NameOfPart("i", std::ssize(key)));
  }
  return key;
}

}  // namespace

bool IsComplex(const Argument& argument, Dtype row) {
  const bool has_dtype = argument.type == Type::kTensor || argument.type == Type::kScalar;
  return has_dtype && is_complex(argument.dtype.value_or(row));
}

bool Realiser::IsComplexOutput(size_t output) const {
  return is_complex(op_.DtypeOf(op_.outputs()[output], row_));
}

Parts Realiser::Rewrite(const Expr& expr) {
  if (expr.Is(OperationClass::kLeaf)) return RewriteLeaf(expr);
  if (expr.operands.empty()) return {expr};
  if (expr.Is(OperationClass::kAccess)) return RewriteAccess(expr);
  if (expr.Is(OperationClass::kMember)) return RewriteMember(expr);
  std::vector<Parts> operands;
  operands.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) operands.push_back(Rewrite(operand));
  Parts parts =
      ApplyToParts(expr, std::move(operands), [this](Expr x) { return Shared(std::move(x)); });
  // A part that has lost its indices is still evaluated as the whole is.
  parts.real.reads = expr.reads;
  if (parts.imag) parts.imag->reads = expr.reads;
  return parts;
}

Expr Realiser::RewriteReal(const Expr& expr, std::string_view what) {
  Parts parts = Rewrite(expr);
  if (parts.imag) {
    FailAt(expr.at, {what, " must be real, but is complex; take real(...), imag(...) or abs(...) ",
                     "of it"});
  }
  return std::move(parts.real);
}

Parts Realiser::RewriteFormulaOf(size_t output) {
  const Expr& formula = op_.reference[output];
  if (!IsComplexOutput(output)) {
    const std::string name = op_.outputs()[output];
    return {RewriteReal(
        formula, internal::Concat({"the reference of the ", op_.DtypeOf(name, row_), " ", name}))};
  }
  const Parts parts = Rewrite(formula);
  return {parts.real, parts.ImagOrZero()};
}

Parts Realiser::RewriteReference(size_t output) {
  Parts parts = RewriteFormulaOf(output);
  const auto named = places_.find({Operation::kResult, static_cast<int>(output)});
  if (named == places_.end() || !parts.imag) return parts;
  // It reads its own elements, which are then worked out under their names alone.
  const Expr& formula = op_.reference[output];
  const auto element = [&](int place) {
    std::vector<Expr> key;
    for (const std::string& index : where_[place].indices) {
      key.push_back(KeyIndex({index, formula.at}, static_cast<int>(key.size())));
    }
    return ElementOfPart(where_, place, formula, std::move(key));
  };
  return {element(named->second.real), element(named->second.imag)};
}

Parts Realiser::RewriteLeaf(const Expr& leaf) {
  using enum Operation;
  const bool is_result = leaf.operation == kResult && IsComplexOutput(leaf.index);
  if (leaf.operation == kPart || (is_result && results_ == Results::kReference) ||
      (leaf.operation == kResult && results_ == Results::kNamed)) {
    const auto named = [&](int place) {
      Expr part = leaf;
      part.operation = kPart;
      part.index = place;
      part.text = NameOfPart(leaf.text, place);
      return part;
    };
    const Places places = Define(leaf);
    return {named(places.real), places.imag < 0 ? std::nullopt : std::optional(named(places.imag))};
  }
  const bool is_argument =
      leaf.operation == kElement || leaf.operation == kTensors || leaf.operation == kScalar;
  if (!is_result && !(is_argument && IsComplex(op_.arguments[leaf.index], row_))) return {leaf};
  return {ComponentOf(leaf, Component::kReal), ComponentOf(leaf, Component::kImaginary)};
}

Parts Realiser::RewriteAccess(const Expr& access) {
  const Parts object = Rewrite(access.operands[0]);
  Expr real = {.operation = access.operation,
               .type = access.type,
               .reads = access.reads,
               .text = access.text,
               .index = access.index,
               .operands = {object.real},
               .at = access.at};
  for (size_t i = 1; i < access.operands.size(); ++i) {
    Expr index = RewriteReal(access.operands[i], "an index");
    real.operands.push_back(object.imag ? Shared(std::move(index)) : std::move(index));
  }
  return {real, object.imag ? std::optional(WithObject(real, *object.imag)) : std::nullopt};
}

Parts Realiser::RewriteMember(const Expr& member) {
  Expr real = member;
  if (member.operation != Operation::kValueOr) {
    // The others ask about their object, and do not look at its values.
    for (Expr* asking : {&real, real.operands.data()}) {
      if (asking->operands.size() < 2) continue;
      asking->operands[1] = RewriteReal(asking->operands[1], "an index");
    }
    return {real};
  }
  const Parts object = Rewrite(member.operands[0]);
  const Parts otherwise = Rewrite(member.operands[1]);
  if (!object.imag && otherwise.imag) RewriteReal(member.operands[1], "a real number's default");
  real.operands = {object.real, otherwise.real};
  if (!object.imag) return {real};
  Expr imag = real;
  imag.operands = {*object.imag, otherwise.ImagOrZero()};
  return {real, imag};
}

void Realiser::Reserve(Places& places, bool is_complex) {
  for (int* place : {&places.real, &places.imag}) {
    if (*place >= 0 || (place == &places.imag && !is_complex)) continue;
    *place = static_cast<int>(where_.size());
    where_.emplace_back();
  }
}

Realiser::Places Realiser::Define(const Expr& leaf) {
  const Name name = {leaf.operation, leaf.index};
  const bool is_result = leaf.operation == Operation::kResult;
  if (is_result && IsComplexOutput(leaf.index)) complex_.insert(name);
  if (const auto known = places_.find(name); known != places_.end()) {
    Reserve(known->second, complex_.contains(name));  // It has no place yet if it recurs.
    return known->second;
  }
  if (is_result && op_.reference.empty()) {
    FailAt(leaf.at, {leaf.text, " has no value here, since the reference is no expression"});
  }
  const size_t first = where_.size();
  const std::map<Name, Places> before = places_;
  places_[name] = {};
  const Parts parts =
      is_result ? RewriteFormulaOf(leaf.index) : Rewrite(op_.where[leaf.index].expr);
  const bool recurs = places_[name].real >= 0;
  if (parts.imag && complex_.insert(name).second && recurs) {
    // Its earlier elements were taken to be real.
    where_.resize(first);
    places_ = before;
    return Define(leaf);
  }

  Places& places = places_[name];
  Reserve(places, parts.imag.has_value());
  const std::vector<std::string> key =
      is_result ? KeyOfOutput(op_, leaf.index) : op_.where[leaf.index].indices;
  where_[places.real] = {NameOfPart(leaf.text, places.real), key, parts.real};
  if (parts.imag) where_[places.imag] = {NameOfPart(leaf.text, places.imag), key, *parts.imag};
  // Only what was named after the first use of its own elements can depend on them.
  for (size_t i = places.real; recurs && i < where_.size(); ++i) {
    where_[i].recurs |= !where_[i].indices.empty();
  }
  return places;
}

Expr Realiser::Shared(Expr expr) {
  if (CountNodes(expr) <= kMostRepeatedNodes) return expr;
  std::map<int, Expr> free;
  AddFreeIndices(expr, free);
  const int place = static_cast<int>(where_.size());
  Part& part = where_.emplace_back(Part{NameOfPart("", place), {}, std::move(expr)});
  std::vector<Expr> indices;
  for (const auto& [slot, index] : free) {
    part.indices.push_back(index.text);
    indices.push_back(index);
  }
  RenumberIndices(part.expr, free);
  return ElementOfPart(where_, place, part.expr, std::move(indices));
}

Op WithRealClauses(Op op) {
  const Op declared = op;
  op.divergences.clear();
  std::map<Dtype, Realiser> realisers;
  for (Row& row : op.rows) {
    const auto [entry, is_new] =
        realisers.try_emplace(row.dtype, declared, row.dtype, op.where, Realiser::Results::kNamed);
    Realiser& realiser = entry->second;
    for (std::vector<Contract>* contracts : {&row.legacy_contracts, &row.native_contracts}) {
      for (Contract& contract : *contracts) {
        if (contract.kind != Contract::Kind::kUlp) continue;
        contract.ulp = realiser.RewriteReal(contract.ulp, "a number of ULP");
        if (contract.scale) contract.scale = realiser.RewriteReal(*contract.scale, "a scale");
      }
    }
    for (Divergence divergence : is_new ? declared.divergences : std::vector<Divergence>()) {
      if (!divergence.dtypes.empty() && std::ranges::count(divergence.dtypes, row.dtype) == 0) {
        continue;
      }
      divergence.dtypes = {row.dtype};
      if (divergence.when) divergence.when = realiser.RewriteReal(*divergence.when, "a condition");
      op.divergences.push_back(std::move(divergence));
    }
  }
  return op;
}

}  // namespace thaw::spec
