#include "thaw/spec/read_formulas.h"

#include <algorithm>
#include <utility>

#include "thaw/spec/expr_build.h"
#include "thaw/spec/read.h"
#include "thaw/spec/recurrences.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

// It bounds the cost of a reference, and the depth to which its readers recurse through the names.
constexpr int kMostOperationsInWhere = 2048;

int CountOperations(const Expr& expr) {
  int count = expr.operands.empty() ? 0 : 1;
  for (const Expr& operand : expr.operands) count += CountOperations(operand);
  return count;
}

bool UsesPart(const Expr& expr, int part) {
  return (expr.operation == Operation::kPart && expr.index == part) ||
         std::ranges::any_of(expr.operands, [&](const Expr& x) { return UsesPart(x, part); });
}

bool IsNamed(const Scope& scope, const std::string& text) {
  return std::ranges::any_of(scope.names,
                             [&](const Scope::Name& name) { return name.leaf.text == text; });
}

void RefuseDistribution(const Expr& expr) {
  if (IsDistribution(expr)) {
    FailAt(expr.at, {"a distribution cannot stand where a number is needed"});
  }
}

bool UsesDecidedSize(const Expr& expr, const Op& op) {
  return std::ranges::any_of(LeavesUsedBy(expr, Operation::kSymbol, op), [&](const Expr* symbol) {
    return symbol->index >= std::ssize(op.symbols);
  });
}

// With no indices, tensors line up by the symbols that their shapes are written with.
void CheckSymbolsLineUp(const Expr& expr, const Op& op) {
  for (const Inference& inference : op.inferences) {
    const std::string& name = op.arguments[inference.argument].name;
    if (inference.when && expr.reads.arguments.contains(name)) {
      FailAt(expr.at, {"the shape of ", name, " depends on a flag, so it needs indices here"});
    }
  }
}

}  // namespace

FormulaReader::FormulaReader(Op& op, Scope scope) : op_(op), scope_(std::move(scope)) {
  const std::vector<std::string> outputs = op.outputs();
  op.reference_indices.resize(outputs.size());
  for (int i = 0; i < std::ssize(outputs); ++i) {
    const bool is_new = i < std::ssize(op.results);
    results_.push_back(
        op.NameOfTensor(outputs[i], {.operation = Operation::kResult,
                                     .reads = {.element = true, .indexed = true, .result = true},
                                     .text = is_new ? outputs[i] : "after(" + outputs[i] + ")",
                                     .index = i}));
  }
}

FormulaReader::Key FormulaReader::ReadKey(const Text& text) const {
  // xs[t][i] is xs[t, i], with each index where it was.
  std::string joined = text.text;
  if (const size_t seam = joined.find("]["); seam != std::string::npos)
    joined.replace(seam, 2, ", ");
  const std::string_view whole = joined;
  const size_t open = whole.find('[');
  Key key = {{std::string(internal::Trim(whole.substr(0, open))), text.at}};
  if (open == std::string_view::npos) return key;
  if (!whole.ends_with(']'))
    FailAt(text.at, {"expected a key such as out[i, j], got \"", whole, "\""});
  const Scope scope = ScopeOf({});
  for (const std::string_view name :
       internal::Split(whole.substr(open + 1, whole.size() - open - 2), ',')) {
    const Text index = {std::string(name),
                        text.at + (name.empty() ? open : name.data() - whole.data())};
    if (name == internal::kEllipsis) {
      FailAt(index.at, {"leave ... out of a key: the dimensions under it are implied"});
    }
    if (name.empty() || !IsIdentifierStart(name[0]) || LeadingIdentifier(name) != name) {
      FailAt(index.at, {"expected a name for each index of a key, got \"", name, "\""});
    }
    if (IsNamed(scope, index.text) || IsConstantName(name) || name == key.name.text ||
        std::ranges::count(key.indices, index.text, &Text::text) > 0) {
      FailAt(index.at, {"expected a new name for this index, but ", name, " is taken"});
    }
    key.indices.push_back(index);
    KeyIndex(index, static_cast<int>(key.indices.size()) - 1);
  }
  return key;
}

Scope FormulaReader::ScopeOf(const Subject& subject) const {
  Scope scope = scope_;
  scope.names.insert(subject.is_claim ? scope.names.begin() : scope.names.end(), results_.begin(),
                     results_.end());
  for (const KeySlot& slot : subject.key) {
    if (!slot.index.empty()) scope.names.push_back({KeyIndex({slot.index, {}}, scope.slots)});
    ++scope.slots;
  }
  return scope;
}

Subject FormulaReader::SubjectOf(const std::vector<std::string>& outputs) const {
  Subject subject = {.outputs = outputs};
  const std::vector<std::string> all = op_.outputs();
  for (const std::string& output : outputs) {
    const std::vector<std::string> axes =
        op_.IndexedAxes(output).value_or(std::vector<std::string>());
    const std::vector<std::string>& indices =
        op_.reference_indices[std::ranges::find(all, output) - all.begin()];
    subject.key.resize(std::max(subject.key.size(), axes.size()));
    for (size_t i = 0; i < subject.key.size(); ++i) {
      const KeySlot own = {i < indices.size() ? indices[i] : "", i < axes.size() ? axes[i] : ""};
      KeySlot& shared = subject.key[i];
      if (output == outputs[0]) shared = own;
      if (shared.index != own.index) shared.index.clear();
      if (shared.axis != own.axis) shared.axis.clear();
    }
  }
  return subject;
}

Expr FormulaReader::Parse(const Node& node, std::string_view what, const Subject& subject) const {
  return ParseExpr(node.AsCode(what), ScopeOf(subject));
}

Part FormulaReader::ReadPart(const Key& key, const Node& node) {
  const int place = static_cast<int>(op_.where.size());
  Part part = {.name = key.name.text, .indices = {}, .expr = {}};
  Scope::Name name = {{.operation = Operation::kPart, .text = part.name, .index = place}};
  Subject subject;
  for (const Text& index : key.indices) {
    part.indices.push_back(index.text);
    subject.key.push_back({index.text, ""});
  }
  const auto read = [&](Scope::Name& named) {
    part.expr = Parse(node, "an expression", subject);
    RefuseDistribution(part.expr);
    named.leaf.type = part.expr.type;
    named.leaf.reads = part.expr.reads;
  };
  if (key.indices.empty()) {
    read(name);
    settled_.push_back(IsSettled(part.expr, op_, settled_));
    scope_.names.push_back(std::move(name));
    return part;
  }
  name.axes = part.indices;
  scope_.names.push_back(std::move(name));
  settled_.push_back(true);
  read(scope_.names.back());
  // What it yields and reads was not known where it used itself.
  part.recurs = UsesPart(part.expr, place);
  if (part.recurs) read(scope_.names.back());
  part.expr = MakeExplicit(part.expr, subject, op_, settled_);
  scope_.names.back().leaf.reads = part.expr.reads;
  return part;
}

void FormulaReader::ReadWhere(const Fields& fields) {
  int operations = 0;
  for (const auto& [text, value] : fields.Entries("where", "a map from name to expression")) {
    const Key key = ReadKey(text);
    const Text& name = key.name;
    CheckIdentifier(name, "an expression");
    if (std::ranges::count(op_.where, name.text, &Part::name) > 0) {
      FailAt(name.at, {name.text, " is defined twice"});
    }
    if (op_.FindArgument(name.text) != nullptr || IsNamed(scope_, name.text)) {
      FailAt(name.at,
             {"expected a new name, but \"", name.text, "\" is an argument or a shape symbol"});
    }
    op_.where.push_back(ReadPart(key, value));
    operations += CountOperations(op_.where.back().expr);
    if (operations > kMostOperationsInWhere) {
      FailAt(name.at, {"`where` is past the limit of ", kMostOperationsInWhere,
                       " operations; give so long a reference as a call"});
    }
  }
  CheckRecurrences(op_);
}

Expr FormulaReader::Formula(const Node& node, const std::vector<std::string>& outputs) const {
  const Subject subject = SubjectOf(outputs);
  Expr expr = Parse(node, "an expression", subject);
  const bool is_random = op_.kind == Kind::kRandom;
  if (IsDistribution(expr) != is_random) {
    FailAt(node.at(),
           {is_random ? "expected a distribution, such as geometric(p), as a random op's reference"
                      : "a distribution is the reference only of kind: random"});
  }
  const bool has_key =
      std::ranges::any_of(subject.key, [](const KeySlot& slot) { return !slot.index.empty(); });
  if (!has_key && !expr.reads.indexed) {
    CheckSymbolsLineUp(expr, op_);
    return expr;
  }
  if (is_random) FailAt(node.at(), {"a distribution takes no indices; write its tensors bare"});
  return MakeExplicit(expr, subject, op_, settled_);
}

void FormulaReader::ReadReference(const Node& node) {
  const std::vector<std::string> outputs = op_.outputs();
  const auto is_meant = [&](const std::string& name) {
    return std::ranges::count(op_.scratch, name) == 0;
  };
  if (!node.is_map() && std::ranges::count_if(outputs, is_meant) != 1) {
    FailAt(node.at(), {"expected a map with an expression for each of ", internal::Join(outputs)});
  }
  std::vector<std::optional<Node>> nodes(outputs.size());
  if (!node.is_map()) nodes[std::ranges::find_if(outputs, is_meant) - outputs.begin()] = node;
  for (const auto& [text, value] :
       node.is_map() ? node.AsEntries("a map") : std::vector<Node::Entry>()) {
    const Key key = ReadKey(text);
    const std::string& name = key.name.text;
    if (const auto size = std::ranges::find(op_.decided, text.text, &DecidedSize::name);
        size != op_.decided.end()) {
      size->reference = NumberOfCall(value, "a size");
      if (UsesDecidedSize(*size->reference, op_)) {
        FailAt(value.at(),
               {"the true value of ", name, " cannot depend on a size that the kernel decides"});
      }
      continue;
    }
    CheckKnown(key.name, "key", outputs);
    if (std::ranges::count(op_.scratch, name) > 0) {
      FailAt(text.at, {name, " is scratch, so it can have no reference"});
    }
    const size_t output = std::ranges::find(outputs, name) - outputs.begin();
    if (nodes[output]) FailAt(text.at, {name, " has two references"});
    nodes[output] = value;
    if (key.indices.empty()) continue;
    if (!op_.ShapeOf(name)) {
      FailAt(text.at, {name, " can have indices only if it has an entry under `shapes`"});
    }
    const std::vector<std::string> axes = *results_[output].axes;
    if (axes.size() != key.indices.size()) {
      FailAt(text.at, {name, " takes ", axes.size(), axes.size() == 1 ? " index (" : " indices (",
                       axes.empty() ? "... is implied" : internal::Join(axes), "), got ",
                       key.indices.size()});
    }
    for (const Text& index : key.indices) op_.reference_indices[output].push_back(index.text);
  }

  const auto states_size = [](const DecidedSize& size) { return size.reference.has_value(); };
  if (std::ranges::any_of(op_.decided, states_size) &&
      std::ranges::none_of(nodes, [](const auto& each) { return each.has_value(); })) {
    return;
  }
  std::vector<Expr> formulas;
  for (size_t i = 0; i < outputs.size(); ++i) {
    formulas.push_back(nodes[i] ? Formula(*nodes[i], {outputs[i]}) : WholeNumber(0, node.at()));
    if (!nodes[i]) op_.without_reference.push_back(outputs[i]);
  }
  op_.reference = std::move(formulas);
  for (const Expr& formula : op_.reference) {
    PrepareResultsFor(formula);
    for (const std::string& name : op_.scratch) {
      if (!formula.reads.arguments.contains(name)) continue;
      FailAt(formula.at, {name, " is scratch, so no result can depend on what it holds"});
    }
  }
  CheckRecurrences(op_);
}

void FormulaReader::PrepareResultsFor(const Expr& expr) const {
  for (const Expr* leaf : ResultsUsedBy(expr, op_)) {
    if (op_.reference.empty() || op_.kind == Kind::kRandom ||
        std::ranges::count(op_.without_reference, op_.outputs()[leaf->index]) > 0) {
      FailAt(leaf->at, {"outside `ensures`, ", leaf->text,
                        " stands for the value of its reference, and it has no formula there"});
    }
    Expr& formula = op_.reference[leaf->index];
    if (formula.reads.indexed) continue;
    formula = MakeExplicit(formula, SubjectOf({op_.outputs()[leaf->index]}), op_, settled_);
  }
}

Expr FormulaReader::Number(const Node& node, std::string_view what,
                           const std::vector<std::string>& outputs) const {
  const Subject subject = SubjectOf(outputs);
  Expr expr = Parse(node, what, subject);
  RefuseDistribution(expr);
  PrepareResultsFor(expr);
  if (expr.reads.indexed) return MakeExplicit(expr, subject, op_, settled_);
  CheckSymbolsLineUp(expr, op_);
  return expr;
}

Expr FormulaReader::OtherReference(const Node& node) const {
  Subject subject = SubjectOf(op_.outputs());
  Expr expr = Formula(node, subject.outputs);
  for (const Expr* leaf : ResultsUsedBy(expr, op_)) {
    FailAt(leaf->at, {"a divergence's reference cannot use ", leaf->text,
                      "; for a recurrence, give it a name under `where`"});
  }
  return expr;
}

Expr FormulaReader::Claim(const Node& node) const {
  Subject subject = {.is_claim = true};
  const Expr expr = Parse(node, "a condition", subject);
  RefuseDistribution(expr);
  const std::vector<const Expr*> results = ResultsUsedBy(expr, op_);
  if (results.empty() && !UsesDecidedSize(expr, op_)) {
    FailAt(node.at(), {"this condition uses no result, so no kernel could break it",
                       op_.outputs().size() > op_.results.size()
                           ? "; write after(x) for what the op leaves in x"
                           : "; one on the arguments belongs under `requires`"});
  }
  if (!results.empty()) subject.outputs = {op_.outputs()[results[0]->index]};
  return MakeExplicit(expr, subject, op_, settled_);
}

Expr FormulaReader::NumberOfCall(const Node& node, std::string_view what) const {
  const Expr expr = Parse(node, what, {});
  RefuseDistribution(expr);
  PrepareResultsFor(expr);
  return MakeExplicit(expr, {}, op_, settled_);
}

}  // namespace thaw::spec
