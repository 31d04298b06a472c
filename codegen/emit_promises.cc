#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <map>
#include <set>

#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/term.h"
#include "thaw/core/text.h"
#include "thaw/spec/complex.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Contract;
using spec::Divergence;
using spec::DrawnFrom;
using spec::Expr;
using spec::Kind;
using spec::Op;
using spec::Reads;
using spec::Result;
using spec::Row;
using spec::Type;

bool HasBothSides(const Row& row) { return row.has(Side::kLegacy) && row.kernels().size() > 1; }

// Two sides that draw random numbers cannot be compared, whatever the op's kind.
bool DrawsNumbers(const Op& op) {
  const auto uses_rng = [&](const Row& row) {
    return HasBothSides(row) && std::ranges::any_of(row.kernels(), [](const auto* side) {
             return side->role == Side::kNative && side->binding.takes_words;
           });
  };
  return op.kind == Kind::kRandom || std::ranges::any_of(op.rows, uses_rng) ||
         std::ranges::count(op.arguments, Type::kGenerator, &Argument::type) > 0;
}

// One call cannot show legacy's error, so it is taken to be that of a careful kernel which rounds
// some of its steps to the row's dtype.
Contract ForShadow(Contract contract, Dtype row, Dtype result) {
  if (contract.kind != Contract::Kind::kLikeLegacy) return contract;
  if (internal::IsIntegral(result)) return {};
  contract.kind = Contract::Kind::kAuto;
  if (!internal::IsIntegral(row)) {
    contract.operands = {internal::DtypeInfo::Of(row).digits, internal::PartDtype(row)};
  }
  return contract;
}

// An internal::RowSet that is not empty.
std::string Binary(uint64_t rows) {
  return "0b" + std::bitset<64>(rows).to_string().substr(std::countl_zero(rows));
}

constexpr char kFlat[] =
    R"([[maybe_unused]] constexpr ShapeEntry kFlat[] = {{ShapeEntry::Kind::kProduct, 0, "*"}};)";

constexpr char kImplied[] =
    R"([[maybe_unused]] constexpr ShapeEntry kImplied[] = {{ShapeEntry::Kind::kEllipsis, 0, "..."}};)";

// An argument with no shape is one axis, and a result with none has no axis.
std::string AlignedAs(const Op& op, const std::string& tensor) {
  if (op.ShapeOf(tensor)) return "shapes::" + tensor;
  return op.FindArgument(tensor) != nullptr ? "kFlat" : "{}";
}

class PromiseWriter {
 public:
  explicit PromiseWriter(const Op& op)
      : op_(op), outputs_(op.outputs()), is_random_(DrawsNumbers(op)), terms_(op) {}

  std::string Write() {
    fields_.push_back(".kind = Promises::Kind::" + KindName() + ",");
    if (is_random_) fields_.emplace_back(".is_random = true,");
    AddTable("Bound", "bounds", "Rows (bit i for row i), output, side, contract.", Bounds());
    AddTable("Law", "laws", "Output, family, its first and last parameter, saturates, wraps.",
             Distributions());
    AddTable("Excuse", "excuses", "Rows, condition, what is drawn instead.", Divergences());
    AddTable("Limit", "domain", "Slot, low, high, whether of its numel.", Limits());
    AddTable("Alignment", "alignments", "Output, slot, shape.", Alignments());
    AddTable("Ignored", "ignored", "Output, unless.", IgnoredOutputs());
    AddTable("Decided", "decided", "Output, the slot of its first size.", DecidedSizes());
    AddTable("ShapePattern", "shapes", "By slot.", IndexedShapes());
    if (op_.axis) fields_.push_back(".axis = " + Slot(op_.arguments[*op_.axis].name) + ",");
    return Fill(R"(
// What shadow holds the two sides to.
namespace promises {

using namespace thaw::internal;

${flat}

${terms}

${tables}

constexpr Promises kPromises = {
    ${fields}
};

}  // namespace promises)",
                {{"flat", op_.kind == Kind::kCustom    ? kFlat
                          : terms_.has_indexed_terms() ? kImplied
                                                       : ""},
                 {"terms", terms_.Definitions()},
                 {"tables", Paragraphs(tables_)},
                 {"fields", Lines(fields_)}});
  }

 private:
  void AddTable(const std::string& type, const std::string& field, const std::string& columns,
                const std::vector<std::string>& rows) {
    if (rows.empty()) return;
    const std::string name = "k" + CamelCase(field);
    tables_.push_back(
        Fill(R"(
// ${columns}
constexpr ${type} ${name}[] = {
    ${rows}
};)",
             {{"columns", columns}, {"type", type}, {"name", name}, {"rows", Lines(rows)}}));
    fields_.push_back(Concat({".", field, " = ", name, ","}));
  }

  std::string Slot(const std::string& name) const {
    const std::vector<CppParameter> slots = AdapterParameters(op_);
    return Concat(
        {"/*", name, "*/ ", std::ranges::find(slots, name, &CppParameter::name) - slots.begin()});
  }

  std::string KindName() const {
    if (op_.kind == Kind::kCustom) return "kCustom";
    if (op_.kind == Kind::kReduction) return "kReduction";
    const auto mixes = [&](size_t output) { return ReadsOf(output).reduction; };
    bool separable = !is_random_ && op_.symbols.empty();
    for (const Argument& argument : op_.arguments) separable &= !(argument.shape && IsIndexed());
    for (const Result& result : op_.results) separable &= !result.shape;
    for (size_t output = 0; output < outputs_.size(); ++output) separable &= !mixes(output);
    return separable ? "kSeparable" : "kBroadcast";
  }

  bool IsIndexed() const {
    return std::ranges::any_of(op_.reference, [](const Expr& expr) { return expr.reads.indexed; });
  }

  // What the expressions about one output read, of those whose tensors are lined up by their axes.
  Reads ReadsOf(size_t output) const {
    Reads all;
    const auto add = [&](const Expr& expr) {
      if (expr.reads.indexed) return;
      all.arguments.insert(expr.reads.arguments.begin(), expr.reads.arguments.end());
      all.reduction |= expr.reads.reduction;
    };
    if (!op_.reference.empty()) add(op_.reference[output]);
    for (const Divergence& divergence : op_.divergences) {
      if (divergence.when) add(*divergence.when);
    }
    for (const Row& row : op_.rows) {
      for (const Side side : internal::kBothSides) {
        const Contract& contract = row.contracts(side)[output];
        if (contract.kind == Contract::Kind::kUlp) add(contract.ulp);
        if (contract.scale) add(*contract.scale);
      }
    }
    return all;
  }

  std::string BoundFields(const Contract& contract, const spec::Precision& working) {
    if (contract.kind == Contract::Kind::kAuto) {
      const auto ulp = [](const spec::Precision& of) {
        return CppLiteral(std::ldexp(1.0, 1 - of.digits));
      };
      const auto least = static_cast<double>(internal::DtypeInfo::Of(working.range).min_normal);
      return Concat({"Bound::Kind::kAuto, {}, {}, 0, ", CppLiteral(least), ", ",
                     ulp(contract.accumulate.value_or(working)), ", ", ulp(working), ", ",
                     contract.operands ? ulp(*contract.operands) : "0"});
    }
    if (contract.kind == Contract::Kind::kExact) return "Bound::Kind::kExact";
    if (contract.kind == Contract::Kind::kAny) return "Bound::Kind::kAny";
    if (contract.kind == Contract::Kind::kTolerance) {
      return Concat({"Bound::Kind::kTolerance, {}, {}, ", CppLiteral(contract.rtol), ", ",
                     CppLiteral(contract.atol)});
    }
    if (contract.kind != Contract::Kind::kUlp) return "Bound::Kind::kUnknown";
    const std::string ulps = terms_.Term(contract.ulp);
    return "Bound::Kind::kUlp, " + ulps +
           (contract.scale ? ", " + terms_.Term(*contract.scale) : "");
  }

  std::vector<std::string> Bounds() {
    std::map<std::string, uint64_t> rows_of;
    for (size_t i = 0; !is_random_ && i < op_.rows.size(); ++i) {
      const Row& row = op_.rows[i];
      for (size_t output = 0; HasBothSides(row) && output < outputs_.size(); ++output) {
        const spec::Precision working =
            spec::WorkingPrecision(row.dtype, op_.DtypeOf(outputs_[output], row.dtype));
        for (const Side side : internal::kBothSides) {
          const Contract own = ForShadow(row.contracts(side)[output], row.dtype,
                                         op_.DtypeOf(outputs_[output], row.dtype));
          const bool borrows = own.kind == Contract::Kind::kNoWorseThanLegacy;
          rows_of[Concat({Slot(outputs_[output]), ", ", Enumerator(side), ", ",
                          BoundFields(borrows ? row.legacy_contracts[output] : own, working)})] |=
              uint64_t{1} << i;
        }
      }
    }
    return Each(rows_of, [](const auto& entry) {
      return "{" + Binary(entry.second) + ", " + entry.first + "},";
    });
  }

  std::string Distribution(const std::string& output, const Expr& expr) {
    const DrawnFrom from(expr);
    return Concat({"{", output, ", Operation::k", InfoOf(from.family).name, ", ",
                   terms_.Term(*from.first), ", ", terms_.Term(*from.last),
                   from.saturates ? ", true" : ", false", from.wraps ? ", true}" : ", false}"});
  }

  std::vector<std::string> Distributions() {
    std::vector<std::string> rows;
    for (size_t i = 0; op_.kind == Kind::kRandom && i < op_.reference.size(); ++i) {
      rows.push_back(Distribution(Slot(outputs_[i]), op_.reference[i]) + ",");
    }
    return rows;
  }

  std::vector<std::string> Divergences() {
    std::vector<std::string> rows;
    for (const Divergence& divergence : op_.divergences) {
      uint64_t covered = 0;
      for (size_t i = 0; i < op_.rows.size(); ++i) {
        covered |= uint64_t{HasBothSides(op_.rows[i]) && divergence.Covers(op_.rows[i])} << i;
      }
      if (covered == 0 || (is_random_ && divergence.side == Side::kLegacy)) continue;
      std::vector<std::string> fields = {Binary(covered),
                                         divergence.when ? terms_.Term(*divergence.when) : "{}"};
      if (op_.kind == Kind::kRandom && divergence.reference) {
        const std::string name = Concat({"kInstead", rows.size()});
        tables_.push_back(Concat(
            {"constexpr Law ", name, " = ", Distribution("-1", *divergence.reference), ";"}));
        fields.push_back("&" + name);
      }
      rows.push_back("{" + Join(fields) + "},");
    }
    return rows;
  }

  std::vector<std::string> Limits() {
    std::vector<std::string> rows;
    for (const auto& [key, range] : op_.domain) {
      const std::string name = key.substr(0, key.find('.'));
      std::vector<std::string> fields = {Slot(name), CppLiteral(range.low), CppLiteral(range.high)};
      const auto computed = op_.computed_ends.find(key);
      if (name != key || computed != op_.computed_ends.end()) {
        fields.emplace_back(name != key ? "true" : "false");
      }
      if (computed != op_.computed_ends.end()) {
        for (const std::optional<Expr>& end : {computed->second.low, computed->second.high}) {
          fields.push_back(end ? terms_.Term(*end) : "{}");
        }
      }
      rows.push_back("{" + Join(fields) + "},");
    }
    return rows;
  }

  std::vector<std::string> IndexedShapes() const {
    if (!terms_.has_indexed_terms()) return {};
    return Each(AdapterParameters(op_), [&](const CppParameter& slot) -> std::string {
      if (std::ranges::count(op_.tensors(), slot.name) == 0) return "{},";
      if (op_.ShapeOf(slot.name)) return "shapes::" + slot.name + ",";
      return op_.kind == Kind::kCustom ? "{}," : "kImplied,";
    });
  }

  std::vector<std::string> Alignments() const {
    std::vector<std::string> rows;
    for (size_t i = 0; op_.kind == Kind::kCustom && i < outputs_.size(); ++i) {
      const Reads reads = ReadsOf(i);
      std::set<std::string> inputs;
      std::set<std::string> tensors;
      for (const Argument& argument : op_.arguments) {
        if (argument.type != Type::kTensor) continue;
        inputs.insert(argument.name);
        if (reads.arguments.contains(argument.name)) tensors.insert(argument.name);
      }
      if (tensors.empty() && !reads.reduction) continue;
      if (tensors.empty()) tensors = inputs;
      tensors.insert(outputs_[i]);
      for (const std::string& name : tensors) {
        rows.push_back(
            Concat({"{", Slot(outputs_[i]), ", ", Slot(name), ", ", AlignedAs(op_, name), "},"}));
      }
    }
    return rows;
  }

  std::vector<std::string> IgnoredOutputs() {
    std::vector<std::string> rows;
    for (const std::string& name : op_.scratch) rows.push_back("{" + Slot(name) + "},");
    for (const auto& [name, condition] : op_.written) {
      rows.push_back(Concat({"{", Slot(name), ", ", terms_.Term(condition), "},"}));
    }
    return rows;
  }

  std::vector<std::string> DecidedSizes() const {
    std::vector<std::string> rows;
    for (const Result& result : op_.results) {
      const int size = op_.DecidedSizeOf(result.name);
      if (size < 0) continue;
      rows.push_back(Concat({"{", Slot(result.name), ", ", Slot(op_.decided[size].name), "},"}));
    }
    return rows;
  }

  const Op& op_;
  std::vector<std::string> outputs_;
  bool is_random_;
  TermWriter terms_;
  std::vector<std::string> tables_;
  std::vector<std::string> fields_;
};

}  // namespace

std::string EmitPromises(const Op& op) {
  if (std::ranges::none_of(op.rows, HasBothSides)) return "";
  return op.has_complex ? PromiseWriter(WithRealClauses(op)).Write() : PromiseWriter(op).Write();
}

}  // namespace thaw::codegen
