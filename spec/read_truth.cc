#include <algorithm>

#include "thaw/spec/read.h"
#include "thaw/spec/read_formulas.h"
#include "thaw/spec/read_state.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr size_t kMostContracts = 1000;

// A contract, and the rows and results that it is for. An absent part matches all.
struct ScopedContract {
  std::optional<Backend> backend;
  std::optional<Dtype> dtype;
  std::optional<std::string> result;
  std::vector<bool> named;  // For each level of the map: whether its key was other than `default`.
  // As it is read for each result that it may be for, since those have indices of their own.
  std::optional<Node> node;
  std::map<std::string, Contract> by_result;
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

std::optional<Precision> ReadPrecision(const Node* node) {
  constexpr Precision kTensorFloat = {11, Dtype::kFloat32};
  if (node == nullptr) return std::nullopt;
  const std::string name = internal::Lower(node->AsText("a dtype").text);
  if (name == "tfloat32" || name == "tf32") return kTensorFloat;
  const std::optional<Dtype> dtype = internal::ParseDtype(name);
  if (!dtype || internal::IsIntegral(*dtype)) {
    FailAt(node->at(), {"expected a floating-point dtype or tfloat32, got \"", name, "\""});
  }
  return Precision{internal::DtypeInfo::Of(internal::PartDtype(*dtype)).digits,
                   internal::PartDtype(*dtype)};
}

// `terms` is what stands under the key `auto`, if anything does.
Contract ReadAuto(const Location& at, const Node* terms, const Op& op) {
  if (op.kind == Kind::kRandom)
    FailAt(at, {"a random op's contract cannot be auto; expected distribution"});
  if (!op.has_reference()) {
    FailAt(at, {"auto derives the tolerance from the op's `reference`, and there is none"});
  }
  Contract contract;
  contract.kind = Contract::Kind::kAuto;
  if (terms == nullptr || terms->is_null()) return contract;
  const Fields fields(*terms, "a map with `accumulate` or `operands`", {"accumulate", "operands"});
  contract.accumulate = ReadPrecision(fields.Find("accumulate"));
  contract.operands = ReadPrecision(fields.Find("operands"));
  return contract;
}

Contract ReadContract(const Node& node, const Op& op, const FormulaReader& formulas,
                      const std::string& result) {
  Contract contract;
  if (!node.is_map()) {
    const Text name = node.AsText("a contract");
    CheckKnown(name, "contract",
               {"exact", "auto", "like_legacy", "no_worse_than_legacy", "distribution", "any",
                "{ulp: N}", "{rtol: R, atol: A}"});
    if (name.text == "auto") return ReadAuto(name.at, nullptr, op);
    if (name.text == "no_worse_than_legacy") contract.kind = Contract::Kind::kNoWorseThanLegacy;
    if (name.text == "like_legacy") contract.kind = Contract::Kind::kLikeLegacy;
    if (name.text == "like_legacy" && op.kind == Kind::kRandom) {
      FailAt(name.at, {"a random op's contract cannot be like_legacy; expected distribution"});
    }
    if (name.text == "distribution") contract.kind = Contract::Kind::kDistribution;
    if (name.text == "any") contract.kind = Contract::Kind::kAny;
    if (name.text.starts_with('{')) {
      FailAt(name.at, {"expected this contract as a map, without quotes"});
    }
    if (name.text == "distribution" && op.kind != Kind::kRandom) {
      FailAt(name.at, {"the distribution contract needs kind: random"});
    }
  } else if (HasAnyKey(node, {"auto"})) {
    const Fields fields(node, "a contract", {"auto"});
    return ReadAuto(node.at(), fields.Find("auto"), op);
  } else if (HasAnyKey(node, {"ulp", "scale"})) {
    const Fields fields(node, "a ULP contract", {"ulp", "scale"});
    contract.kind = Contract::Kind::kUlp;
    contract.ulp = formulas.Number(fields.Require("ulp"), "a number of ULP", {result});
    if (const Node* scale = fields.Find("scale")) {
      contract.scale = formulas.Number(*scale, "an expression", {result});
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
    known.insert(known.end(), {"auto", "ulp", "rtol", "atol", "CPU", "CUDA", "default"});
    for (const std::string& name : internal::NamesOf(internal::kAllDtypes)) known.push_back(name);
    CheckKnown(key, "key", known);
  }
  return outer;
}

void ReadContracts(const Node& node, const Op& op, ScopedContract outer,
                   std::vector<ScopedContract>& contracts) {
  if (!node.is_map() || HasAnyKey(node, {"auto", "ulp", "scale", "rtol", "atol"})) {
    outer.node = node;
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
      ReadContracts(value, op, Narrow(outer, key.AsText("a key"), op), contracts);
    }
  }
}

ScopedContract* Choose(std::vector<ScopedContract>& contracts, const Row& row,
                       const std::string& result) {
  ScopedContract* best = nullptr;
  for (ScopedContract& candidate : contracts) {
    if (candidate.backend.value_or(row.backend) == row.backend &&
        candidate.dtype.value_or(row.dtype) == row.dtype &&
        candidate.result.value_or(result) == result &&
        (best == nullptr || candidate.named > best->named)) {
      best = &candidate;
    }
  }
  return best;
}

void AssignContracts(const Fields& fields, const FormulaReader& formulas, Op& op) {
  std::vector<ScopedContract> both;
  std::vector<ScopedContract> legacy;
  const Node* declared = fields.Find("contract");
  const Text usual = {op.kind == Kind::kRandom ? "distribution" : "exact", op.schema.at};
  ReadContracts(declared != nullptr ? *declared : Node::Of(usual), op, {}, both);
  if (const Node* own = fields.Find("legacy_contract")) ReadContracts(*own, op, {}, legacy);
  const auto read = [&](ScopedContract& scoped, const std::string& result) -> const Contract& {
    if (!scoped.by_result.contains(result)) {
      scoped.by_result.emplace(result, ReadContract(*scoped.node, op, formulas, result));
    }
    return scoped.by_result.at(result);
  };
  for (Row& row : op.rows) {
    for (const std::string& result : op.outputs()) {
      ScopedContract* contract = Choose(both, row, result);
      if (contract == nullptr) {
        FailAt(fields.Require("contract").at(),
               {"expected a contract for ", result, " in ", row.dtype, " on ", row.backend,
                ", or a `default`"});
      }
      ScopedContract* own = Choose(legacy, row, result);
      const auto for_row = [&](const Contract& any_row) {
        const auto named = std::ranges::find(op.results, result, &Result::name);
        const bool is_integer = internal::IsIntegral(op.DtypeOf(result, row.dtype)) &&
                                (named == op.results.end() || !named->dtype_argument);
        return any_row.kind == Contract::Kind::kAuto && is_integer ? Contract() : any_row;
      };
      row.native_contracts.push_back(for_row(read(*contract, result)));
      row.legacy_contracts.push_back(for_row(read(own == nullptr ? *contract : *own, result)));
      if (row.native_contracts.back().kind == Contract::Kind::kLikeLegacy &&
          !row.has(Side::kLegacy)) {
        FailAt(contract->node->at(), {"like_legacy needs a legacy kernel, and there is none for ",
                                      row.dtype, " on ", row.backend});
      }
    }
  }
  // One that no row uses may still have a mistake.
  for (std::vector<ScopedContract>* contracts : {&both, &legacy}) {
    for (ScopedContract& scoped : *contracts) {
      if (scoped.by_result.empty()) read(scoped, scoped.result.value_or(op.outputs()[0]));
    }
  }
}

// Something must say what is right for each output.
void CheckOutputsAreJudged(const Fields& fields, const Op& op) {
  const std::vector<std::string> outputs = op.outputs();
  for (const Row& row : op.rows) {
    bool judges_any = fields.Find("ensures") != nullptr && !fields.List("ensures").empty();
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (std::ranges::count(op.scratch, outputs[i]) > 0) continue;
      const auto is_free = [&](Side side) {
        return row.contracts(side)[i].kind == Contract::Kind::kAny;
      };
      judges_any |= !is_free(Side::kNative);
      if (std::ranges::count(op.without_reference, outputs[i]) > 0 &&
          !std::ranges::all_of(internal::kBothSides, is_free)) {
        FailAt(fields.Require("reference").at(),
               {"expected the key \"", outputs[i],
                "\" in the reference; only a result whose contract is `any` needs none"});
      }
    }
    if (const Node* contract = fields.Find("contract"); contract != nullptr && !judges_any) {
      FailAt(contract->at(),
             {"under this contract every result would pass; say what is right under `ensures`"});
    }
  }
}

bool IsCall(const Node& node) {
  if (node.is_map()) return HasAnyKey(node, {"call", "python"});
  return std::ranges::any_of(FindUses(node.AsCode("an expression").text),
                             [](const Use& use) { return use.member == "data" || use.assigned; });
}

void ReadReference(const Node& node, FormulaReader& formulas, Op& op) {
  if (IsCall(node)) {
    op.reference_call = ReadBinding(node, op);
    CheckSizesAreDecided(*op.reference_call, op);
    CheckPythonCanRun(*op.reference_call, Backend::kCpu, op);
  } else {
    formulas.ReadReference(node);
  }
}

Postcondition ReadPostcondition(const Node& node, const FormulaReader& formulas,
                                const TypeNames& type_names, const Op& op) {
  Postcondition entry;
  std::optional<Node> that = node;
  std::optional<Node> call;
  if (node.is_map() && node.has("call") && !node.has("message") &&
      !node.AsEntries("a map")[0].value.is_map()) {
    call = node;  // With a binding's other keys beside it, if it has any.
  } else if (node.has("that") || node.has("call") || node.has("message")) {
    const Fields fields(node, "an entry of ensures", {"that", "call", "message"});
    if (const Node* message = fields.Find("message"))
      entry.message = message->AsText("a message").text;
    if (fields.Find("call") == nullptr) {
      that = fields.Require("that");
    } else if (fields.Find("that") == nullptr) {
      call = *fields.Find("call");
    } else {
      FailAt(node.at(), {"expected either `that` or `call` in an entry of ensures, got both"});
    }
  }
  if (call) {
    entry.call = ReadBindings(*call, type_names, op);
    RefusePython(entry.call, "ensures");
    entry.source =
        entry.call.empty() ? Text{"", call->at()} : entry.call.begin()->second.cpp().call;
  } else {
    entry.source = that->AsCode("a condition");
    entry.condition = formulas.Claim(*that);
  }
  if (entry.message.empty()) entry.message = "ensures " + entry.source.text;
  return entry;
}

Divergence ReadDivergence(const Node& node, const FormulaReader& formulas, const Op& op) {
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
    divergence.when = formulas.Number(*when, "a condition", op.outputs());
  }
  if (const Node* reference = fields.Find("reference")) {
    divergence.reference = formulas.OtherReference(*reference);
  }
  for (const Node& item : fields.List("faults")) {
    const Text fault = item.AsText("a kind of fault");
    CheckKnown(fault, "kind of fault",
               {"crash", "hang", "out_of_bounds", "input_changed", "shape", "environment",
                "sanitizer", "race"});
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

void ReadTruth(const Fields& fields, const TypeNames& type_names, Op& op) {
  FormulaReader formulas(op, ScopeWithDecidedSizes(op));
  fields.Try([&] { ReadDomain(fields, op); });
  fields.Try([&] { ReadTypical(fields, op); });
  fields.Try([&] { ReadSizes(fields, op); });
  formulas.ReadWhere(fields);
  fields.Try([&] { ReadInvariants(fields, op); });
  bool has_keys = true;
  if (const Node* reference = fields.Find("reference")) {
    has_keys = fields.Try([&] { ReadReference(*reference, formulas, op); });
  }
  for (const Node& item : fields.List("ensures")) {
    fields.Try([&] { op.ensures.push_back(ReadPostcondition(item, formulas, type_names, op)); });
  }
  // What follows may use the indices of a key that could not be read.
  if (!has_keys) {
    if (fields.Require("reference").is_map()) return;
    op.reference_call.emplace();  // So that `auto` does not add that there is none.
  }
  for (const Node& item : fields.List("divergences")) {
    fields.Try([&] { op.divergences.push_back(ReadDivergence(item, formulas, op)); });
  }
  AssignContracts(fields, formulas, op);
  CheckOutputsAreJudged(fields, op);
}

}  // namespace thaw::spec
