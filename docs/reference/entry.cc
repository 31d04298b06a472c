#include "thaw/docs/reference/entry.h"

#include <algorithm>
#include <map>

#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/docs/reference/markdown.h"
#include "thaw/spec/forms.h"

namespace thaw::docs {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Contract;
using spec::Divergence;
using spec::Expr;
using spec::Form;
using spec::Op;
using spec::Row;
using Strings = std::vector<std::string>;

std::string Formula(const Expr& expr) { return Code(to_string(expr)); }

// With the groups that the page's introduction names.
std::string NameDtypes(const std::vector<Dtype>& dtypes) {
  static const std::pair<std::string, Strings> groups[] = {
      {"integers", {"uint8", "int8", "int16", "int32", "int64"}},
      {"floating", {"float16", "bfloat16", "float32", "float64"}}};
  Strings names;
  for (const Dtype dtype : dtypes) names.emplace_back(to_string(dtype));
  for (const auto& [group, members] : groups) {
    const auto is_member = [&](const std::string& name) {
      return std::ranges::count(members, name) > 0;
    };
    if (std::ranges::count_if(names, is_member) < std::ssize(members)) continue;
    *std::ranges::find_if(names, is_member) = group;
    std::erase_if(names, is_member);
  }
  return Join(names);
}

std::string Forms(const Op& op) {
  Strings forms;
  for (const Form form : op.forms) {
    const bool is_method = spec::IsMethod(form);
    forms.push_back(Code((is_method ? "x." : "") + spec::NameOfForm(op.name, form)));
  }
  if (op.operator_symbol.empty()) return Join(forms);
  const bool is_unary = spec::OperatorOperands(op).size() == 1;
  forms.push_back(Code(is_unary ? op.operator_symbol + "x" : "x " + op.operator_symbol + " y"));
  if (!is_unary && op.has(Form::kInplace)) forms.push_back(Code("x " + op.operator_symbol + "= y"));
  return Join(forms);
}

std::string Promotion(const Op& op) {
  if (op.promotion == spec::Promotion::kNone) return "";
  return op.promotion == spec::Promotion::kCommon
             ? "to the operands' [common dtype](ops.md#type-promotion)"
             : "to a [floating dtype](ops.md#type-promotion)";
}

// Those that are not the row's.
Strings Types(const Op& op) {
  Strings types;
  const auto add = [&](const std::string& name, Dtype dtype, const std::string& rows) {
    types.push_back(Concat({Code(name), " is ", dtype, rows}));
  };
  for (const Argument& argument : op.arguments) {
    if (argument.dtype) add(argument.name, *argument.dtype, "");
  }
  for (const spec::Result& result : op.results) {
    if (result.dtype) add(result.name, *result.dtype, "");
    std::map<Dtype, std::vector<Dtype>> rows;
    for (const auto& [row, dtype] : result.dtype_by_row) rows[dtype].push_back(row);
    for (const auto& [dtype, some] : rows) add(result.name, dtype, " for " + NameDtypes(some));
  }
  return types;
}

std::string Shapes(const Op& op) {
  Strings shapes;
  const auto add = [&](const auto& tensor) {
    if (!tensor.shape) return;
    Strings extents;
    for (const spec::Extent& extent : *tensor.shape) extents.push_back(to_string(extent.entry()));
    shapes.push_back(Code(tensor.name + "[" + Join(extents) + "]"));
  };
  std::ranges::for_each(op.arguments, add);
  std::ranges::for_each(op.results, add);
  return Join(shapes);
}

Strings Requirements(const Op& op) {
  Strings all;
  for (const spec::Requirement& requirement : op.requirements) {
    all.push_back(Code(internal::Trim(requirement.source.text)) +
                  (requirement.message.empty() ? "" : ": " + Prose(requirement.message)));
  }
  return all;
}

Strings Reference(const Op& op) {
  if (op.reference_call) return {Code(op.reference_call->text().text)};
  if (op.reference.size() == 1) return {Formula(op.reference[0])};
  Strings all;
  for (size_t i = 0; i < op.reference.size(); ++i) {
    all.push_back(Code(op.outputs()[i] + " = " + to_string(op.reference[i])));
  }
  return all;
}

Strings Where(const Op& op) {
  Strings all;
  for (const spec::Part& part : op.where) {
    all.push_back(Code(part.name + " = " + to_string(part.expr)));
  }
  return all;
}

std::string Domain(const Op& op) {
  Strings all;
  for (const auto& [name, range] : op.domain) {
    all.push_back(Concat({Code(name), " in [", range.low, ", ", range.high, "]"}));
  }
  return Join(all);
}

std::string Describe(const Contract& contract) {
  switch (contract.kind) {
    case Contract::Kind::kExact:
      return "exact";
    case Contract::Kind::kUlp:
      return (contract.ulp.operation == spec::Operation::kLiteral ? contract.ulp.text
                                                                  : Formula(contract.ulp)) +
             " ULP" + (contract.scale ? " of " + Formula(*contract.scale) : "");
    case Contract::Kind::kTolerance:
      return Concat({"rtol ", contract.rtol, ", atol ", contract.atol});
    case Contract::Kind::kNoWorseThanLegacy:
      return "no worse than legacy";
    case Contract::Kind::kLikeLegacy:
      return "like legacy";
    case Contract::Kind::kAuto:
      return "auto";
    case Contract::Kind::kAny:
      return "any result that meets `ensures`";
    case Contract::Kind::kDistribution:
      return "distribution";
  }
  return "";
}

// One contract if every output has the same, and otherwise each by name.
std::string Describe(const Op& op, const std::vector<Contract>& contracts) {
  Strings all;
  for (const Contract& contract : contracts) all.push_back(Describe(contract));
  if (std::ranges::count(all, all[0]) == std::ssize(all)) return all[0];
  for (size_t i = 0; i < all.size(); ++i) all[i] = Code(op.outputs()[i]) + ": " + all[i];
  return Join(all, "; ");
}

// The value for `key` in a list that keeps the order in which keys first came.
template <class Key, class Value>
Value& Group(std::vector<std::pair<Key, Value>>& groups, const Key& key) {
  const auto found = std::ranges::find(groups, key, &std::pair<Key, Value>::first);
  return found != groups.end() ? found->second : groups.emplace_back(key, Value()).second;
}

// Rows with the same contract share a line, and so do backends that then have the same dtypes.
std::string Kernels(const Op& op) {
  std::vector<Strings> lines = {{"Side", "Dtypes", "Contract", "On"}};
  for (const Side side : {Side::kNative, Side::kLegacy}) {
    std::vector<std::pair<Strings, std::vector<Dtype>>> dtypes;
    for (const Row& row : op.rows) {
      if (!row.binding(side)) continue;
      const std::string name = Concat({side, row.route == side ? " (default)" : ""});
      Group(dtypes, {name, Describe(op, row.contracts(side)), NameOf(row.backend)})
          .push_back(row.dtype);
    }
    std::vector<std::pair<Strings, Strings>> backends;
    for (const auto& [key, some] : dtypes) {
      Group(backends, {key[0], NameDtypes(some), key[1]}).push_back(key[2]);
    }
    for (const auto& [key, some] : backends) lines.emplace_back(key).push_back(Join(some));
  }
  return Table(lines);
}

std::string Differences(const Op& op) {
  if (op.divergences.empty()) return "";
  std::vector<Strings> rows = {{"Differs", "When", "Why"}};
  for (const Divergence& divergence : op.divergences) {
    Strings scope = {std::string(to_string(divergence.side))};
    for (const Backend backend : divergence.backends) scope.push_back(NameOf(backend));
    if (!divergence.dtypes.empty()) scope.push_back(NameDtypes(divergence.dtypes));
    rows.push_back(
        {Join(scope), divergence.when ? Formula(*divergence.when) : "always",
         Prose(divergence.reason) + (divergence.reference
                                         ? " It is held to " + Formula(*divergence.reference) + "."
                                         : "")});
  }
  return Table(rows);
}

}  // namespace

std::string NameOf(Backend backend) { return backend == Backend::kCpu ? "CPU" : "CUDA"; }

std::string Entry(const Op& op) {
  const std::string schema = "```text\n" + op.schema.text + "\n```";
  if (op.forward) {
    return codegen::Paragraphs(
        {schema, Prose(op.doc),
         codegen::Lines({Item("Forms", Forms(op)), Item("Stands for", Code(op.forward->text))})});
  }
  const std::string facts =
      codegen::Lines({Item("Forms", Forms(op)), Item("Promotion", Promotion(op)),
                      Item("Dtypes", Types(op)), Item("Shapes", Shapes(op)),
                      Item("Requires", Requirements(op)), Item("Reference", Reference(op)),
                      Item("Where", Where(op)), Item("Checked for", Domain(op))});
  return codegen::Paragraphs({schema, Prose(op.doc), facts, Kernels(op), Differences(op)});
}

}  // namespace thaw::docs
