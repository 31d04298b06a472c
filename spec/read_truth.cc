#include <algorithm>

#include "thaw/spec/read.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr size_t kMostContracts = 1000;

// It bounds the cost of a reference, and the depth to which its readers recurse through the names.
constexpr int kMostOperationsInWhere = 2048;

// A contract, and the rows and results that it is for. An absent part matches all.
struct ScopedContract {
  std::optional<Backend> backend;
  std::optional<Dtype> dtype;
  std::optional<std::string> result;
  std::vector<bool> named;  // For each level of the map: whether its key was other than `default`.
  Contract contract;
};

bool HasAnyKey(const Node& map, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(map.AsEntries("a map"), [&](const Node::Entry& entry) {
    return std::ranges::count(keys, entry.key.text) > 0;
  });
}

double ReadTolerance(const Node* node) {
  const double value = node == nullptr ? 0 : node->AsNumber();
  if (value < 0) FailAt(node->at(), {"expected a tolerance of at least 0, got ", value});
  return value;
}

// `what` is "a condition", for example.
Expr ReadNumber(const Node& node, std::string_view what, const Scope& scope) {
  Expr expr = ParseExpr(node.AsCode(what), scope);
  if (IsDistribution(expr))
    FailAt(expr.at, {"a distribution cannot stand where a number is needed"});
  return expr;
}

Contract ReadContract(const Node& node, const Op& op, const Scope& scope) {
  Contract contract;
  if (!node.is_map()) {
    const Text name = node.AsText("a contract");
    CheckKnown(name, "contract",
               {"exact", "no_worse_than_legacy", "distribution", "{ulp: N}", "{rtol: R, atol: A}"});
    if (name.text == "no_worse_than_legacy") contract.kind = Contract::Kind::kNoWorseThanLegacy;
    if (name.text == "distribution") contract.kind = Contract::Kind::kDistribution;
    if (name.text.starts_with('{')) {
      FailAt(name.at, {"expected this contract as a map, without quotes"});
    }
    if (name.text == "distribution" && op.kind != Kind::kRandom) {
      FailAt(name.at, {"the distribution contract needs kind: random"});
    }
  } else if (HasAnyKey(node, {"ulp", "scale"})) {
    const Fields fields(node, "a ULP contract", {"ulp", "scale"});
    contract.kind = Contract::Kind::kUlp;
    contract.ulp = ReadNumber(fields.Require("ulp"), "a number of ULP", scope);
    if (const Node* scale = fields.Find("scale")) {
      contract.scale = ReadNumber(*scale, "an expression", scope);
    }
  } else {
    const Fields fields(node, "a tolerance", {"rtol", "atol"});
    contract.kind = Contract::Kind::kTolerance;
    contract.rtol = ReadTolerance(fields.Find("rtol"));
    contract.atol = ReadTolerance(fields.Find("atol"));
  }
  return contract;
}

// Narrows `outer` by one key of a map of contracts.
ScopedContract Narrow(ScopedContract outer, const Text& key, const Op& op) {
  const auto set = [&](auto& part, const auto& value) {
    if (part) FailAt(key.at, {"expected a contract here, got another map by \"", key.text, "\""});
    part = value;
  };
  outer.named.push_back(key.text != "default");
  if (outer.named.size() > 4) {
    FailAt(key.at, {"expected a contract here; these maps nest too deeply"});
  }
  if (std::ranges::count(op.outputs(), key.text) > 0) {
    set(outer.result, key.text);
  } else if (const std::optional<Backend> backend = internal::ParseBackend(key.text)) {
    set(outer.backend, backend);
  } else if (const std::optional<Dtype> dtype = internal::ParseDtype(key.text)) {
    set(outer.dtype, dtype);
  } else {
    std::vector<std::string> known = op.outputs();
    known.insert(known.end(), {"ulp", "rtol", "atol", "CPU", "CUDA", "default"});
    for (const std::string& name : internal::NamesOf(internal::kAllDtypes)) known.push_back(name);
    CheckKnown(key, "key", known);
  }
  return outer;
}

void ReadContracts(const Node& node, const Op& op, const Scope& scope, ScopedContract outer,
                   std::vector<ScopedContract>& contracts) {
  if (!node.is_map() || HasAnyKey(node, {"ulp", "scale", "rtol", "atol"})) {
    outer.contract = ReadContract(node, op, scope);
    contracts.push_back(std::move(outer));
    if (contracts.size() > kMostContracts)
      FailAt(node.at(), {"an op is past the limit of ", kMostContracts, " contracts"});
    return;
  }
  const std::vector<Node::Entry> entries = node.AsEntries("a contract");
  if (entries.empty()) FailAt(node.at(), {"expected a contract, got an empty map"});
  for (const auto& [keys, value] : entries) {
    const std::vector<Node> names = Node::Of(keys).AsList();
    if (names.empty()) FailAt(keys.at, {"expected a backend, a dtype or a result"});
    for (const Node& key : names) {
      ReadContracts(value, op, scope, Narrow(outer, key.AsText("a key"), op), contracts);
    }
  }
}

const Contract* Choose(const std::vector<ScopedContract>& contracts, const Row& row,
                       const std::string& result) {
  const ScopedContract* best = nullptr;
  for (const ScopedContract& candidate : contracts) {
    if (candidate.backend.value_or(row.backend) == row.backend &&
        candidate.dtype.value_or(row.dtype) == row.dtype &&
        candidate.result.value_or(result) == result &&
        (best == nullptr || candidate.named > best->named)) {
      best = &candidate;
    }
  }
  return best == nullptr ? nullptr : &best->contract;
}

void AssignContracts(const Fields& fields, const Scope& scope, Op& op) {
  std::vector<ScopedContract> both;
  std::vector<ScopedContract> legacy;
  const Node* declared = fields.Find("contract");
  if (declared != nullptr) {
    ReadContracts(*declared, op, scope, {}, both);
  } else {
    both.emplace_back().contract.kind =
        op.kind == Kind::kRandom ? Contract::Kind::kDistribution : Contract::Kind::kExact;
  }
  if (const Node* own = fields.Find("legacy_contract")) ReadContracts(*own, op, scope, {}, legacy);
  for (Row& row : op.rows) {
    for (const std::string& result : op.outputs()) {
      const Contract* contract = Choose(both, row, result);
      if (contract == nullptr) {
        FailAt(fields.Require("contract").at(),
               {"expected a contract for ", result, " in ", row.dtype, " on ", row.backend,
                ", or a `default`"});
      }
      const Contract* own = Choose(legacy, row, result);
      row.native_contracts.push_back(*contract);
      row.legacy_contracts.push_back(own == nullptr ? *contract : *own);
    }
  }
}

void ReadDomain(const Fields& fields, Op& op) {
  std::vector<std::string> known = op.symbols;
  for (const Argument& argument : op.arguments) {
    if (argument.type != Type::kGenerator) known.push_back(argument.name);
    if (argument.type == Type::kTensor) known.push_back(argument.name + ".numel");
  }
  for (const auto& [name, value] : fields.Entries("domain", "a map from name to [low, high]")) {
    CheckKnown(name, "name", known);
    const std::vector<Node> ends = value.AsList();
    if (ends.size() != 2) FailAt(value.at(), {"expected a range, [low, high]"});
    const Range range{.low = ends[0].AsNumber(), .high = ends[1].AsNumber()};
    if (range.low > range.high) {
      FailAt(value.at(), {"expected low <= high, got [", range.low, ", ", range.high, "]"});
    }
    op.domain[name.text] = range;
  }
}

int CountOperations(const Expr& expr) {
  int count = expr.operands.empty() ? 0 : 1;
  for (const Expr& operand : expr.operands) count += CountOperations(operand);
  return count;
}

void ReadWhere(const Fields& fields, Scope& scope, Op& op) {
  int operations = 0;
  for (const auto& [name, value] : fields.Entries("where", "a map from name to expression")) {
    CheckIdentifier(name, "an expression");
    if (op.FindArgument(name.text) != nullptr || std::ranges::count(op.symbols, name.text) > 0) {
      FailAt(name.at,
             {"expected a new name, but \"", name.text, "\" is an argument or a shape symbol"});
    }
    Expr part = ReadNumber(value, "an expression", scope);
    scope.names.push_back({{.operation = Operation::kPart,
                            .type = part.type,
                            .reads = part.reads,
                            .text = name.text,
                            .index = static_cast<int>(op.where.size())}});
    operations += CountOperations(part);
    op.where.push_back({.name = name.text, .indices = {}, .expr = std::move(part)});
    if (operations > kMostOperationsInWhere) {
      FailAt(name.at, {"`where` is past the limit of ", kMostOperationsInWhere,
                       " operations; give so long a reference as a call"});
    }
  }
}

Expr ReadReferenceExpr(const Node& node, const Scope& scope, const Op& op) {
  Expr expr = ParseExpr(node.AsCode("an expression"), scope);
  if (IsDistribution(expr) != (op.kind == Kind::kRandom)) {
    FailAt(node.at(),
           {op.kind == Kind::kRandom
                ? "expected a distribution, such as geometric(p), as a random op's reference"
                : "a distribution is the reference only of kind: random"});
  }
  return expr;
}

bool IsCall(const Node& node) {
  if (node.is_map()) return HasAnyKey(node, {"call"});
  return std::ranges::any_of(FindUses(node.AsCode("an expression").text),
                             [](const Use& use) { return use.member == "data" || use.assigned; });
}

void ReadReference(const Node& node, const Scope& scope, Op& op) {
  const std::vector<std::string> outputs = op.outputs();
  if (IsCall(node)) {
    op.reference_call = ReadBinding(node, op);
  } else if (node.is_map()) {
    const Fields by_result(node, "the reference", outputs);
    for (const std::string& output : outputs) {
      op.reference.push_back(ReadReferenceExpr(by_result.Require(output), scope, op));
    }
  } else if (outputs.size() == 1) {
    op.reference.push_back(ReadReferenceExpr(node, scope, op));
  } else {
    FailAt(node.at(), {"expected a map with an expression for each of ", internal::Join(outputs)});
  }
}

Divergence ReadDivergence(const Node& node, const Scope& scope, const Op& op) {
  const Fields fields(node, "a divergence",
                      {"side", "reason", "backend", "dtype", "when", "reference", "faults"});
  Divergence divergence;
  divergence.at = node.at();
  divergence.side = ReadName(fields.Require("side"), "side", internal::kBothSides);
  divergence.reason = fields.Require("reason").AsText("a reason").text;
  if (divergence.reason.empty()) FailAt(node.at(), {"expected a reason for the divergence"});
  for (const Node& backend : fields.List("backend")) {
    divergence.backends.push_back(ReadName(backend, "backend", internal::kAllBackends));
  }
  if (const Node* dtypes = fields.Find("dtype")) divergence.dtypes = ReadDtypes(*dtypes);
  if (const Node* when = fields.Find("when")) {
    divergence.when = ReadNumber(*when, "a condition", scope);
  }
  if (const Node* reference = fields.Find("reference")) {
    divergence.reference = ReadReferenceExpr(*reference, scope, op);
  }
  for (const Node& item : fields.List("faults")) {
    const Text fault = item.AsText("a kind of fault");
    CheckKnown(fault, "kind of fault",
               {"crash", "hang", "out_of_bounds", "input_changed", "shape", "environment"});
    if (divergence.reference) {
      FailAt(item.at(),
             {"expected no faults beside a reference, which holds the side to a result"});
    }
    divergence.faults.push_back(fault.text);
  }

  // Only an op with another mistake has no rows.
  if (!op.rows.empty() && std::ranges::none_of(op.rows, [&](const Row& row) {
        // A retired legacy kernel lives on in its record.
        const bool has_side = divergence.side == Side::kLegacy || row.has(Side::kNative);
        return has_side && divergence.Covers(row);
      })) {
    FailAt(node.at(), {"expected the divergence to cover a kernel, but the op has no such ",
                       divergence.side, " one"});
  }
  return divergence;
}

}  // namespace

void ReadTruth(const Fields& fields, Op& op) {
  Scope scope = op.scope();
  fields.Try([&] { ReadDomain(fields, op); });
  ReadWhere(fields, scope, op);
  if (const Node* reference = fields.Find("reference")) {
    fields.Try([&] { ReadReference(*reference, scope, op); });
  }
  for (const Node& item : fields.List("divergences")) {
    fields.Try([&] { op.divergences.push_back(ReadDivergence(item, scope, op)); });
  }
  AssignContracts(fields, scope, op);
}

}  // namespace thaw::spec
