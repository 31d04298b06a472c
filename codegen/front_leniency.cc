#include "thaw/codegen/front_leniency.h"

#include <algorithm>

#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::Argument;
using spec::Leniency;
using spec::Op;
using spec::Result;

// Null unless the op has an axis that may be None.
const Argument* OptionalAxis(const Op& op) {
  return op.axis && op.arguments[*op.axis].optional ? &op.arguments[*op.axis] : nullptr;
}

bool MayBeFlattened(const Argument& argument, const Op& op) {
  return OptionalAxis(op) != nullptr && op.HasAxis(argument.name);
}

bool HasShapeOf(const Argument& argument, const Result& result) {
  return argument.shape && result.shape &&
         std::ranges::equal(*argument.shape, *result.shape, {}, &spec::Extent::variable,
                            &spec::Extent::variable);
}

// The argument that a result follows: the first that has its shape, or else the first with the
// axis.
const Argument* LeaderOf(const Result& result, const Op& op) {
  const Argument* leader = nullptr;
  for (const Argument& argument : op.arguments) {
    if (HasShapeOf(argument, result)) return &argument;
    if (leader == nullptr && op.HasAxis(argument.name)) leader = &argument;
  }
  return leader;
}

std::vector<std::string> Adjustments(const Result& result, const Op& op) {
  const Argument* leader = LeaderOf(result, op);
  if (leader == nullptr || !result.shape || op.DecidedSizeOf(result.name) >= 0) return {};
  const std::string given = GivenName(*leader, op);
  const auto call = [&](const char* method, const std::string& argument) {
    return Concat({LooseName(result), ".", method, "(", argument, ");"});
  };
  std::vector<std::string> lines;
  if (const Argument* axis = OptionalAxis(op); axis != nullptr && result.may_keep_axis) {
    lines.push_back(Concat(
        {"if (keepdim && ", GivenName(*axis, op), ") ", call("KeepAxis", "*" + axis->name)}));
    lines.push_back(
        Concat({"if (keepdim && !", GivenName(*axis, op), ") ", call("KeepAxesOf", given)}));
  } else if (result.may_keep_axis) {
    lines.push_back("if (keepdim) " + call("KeepAxis", op.arguments[*op.axis].name));
  }
  if (leader->accepts.contains(Leniency::kLarger) && HasShapeOf(*leader, result)) {
    lines.push_back(call("FollowLarger", given));
  }
  if (leader->accepts.contains(Leniency::kScalar)) lines.push_back(call("FollowScalar", given));
  return lines;
}

std::string ViewOf(const Argument& argument, const Op& op) {
  std::string view = GivenName(argument, op);
  if (argument.accepts.contains(Leniency::kEmpty))
    view = "front::WithoutEmptyVectors(" + view + ")";
  if (argument.accepts.contains(Leniency::kScalar)) view = "front::AtLeastVector(" + view + ")";
  if (!MayBeFlattened(argument, op)) return view;
  return Concat({GivenName(*OptionalAxis(op), op), " ? thaw::TensorBase(", view,
                 ") : front::Flattened(", GivenName(argument, op), ")"});
}

const char* TypeOfLocal(const Argument& argument) {
  return argument.is_list ? "thaw::TensorList " : "thaw::TensorBase ";
}

}  // namespace

std::string GivenName(const Argument& argument, const Op& op) {
  const bool changes =
      !argument.accepts.empty() || MayBeFlattened(argument, op) || &argument == OptionalAxis(op);
  return changes ? "thaw_given_" + argument.name : argument.name;
}

std::string ParameterName(const Argument& argument, const Op& op) {
  return argument.accepts.contains(Leniency::kConvertible) ? "thaw_unconverted_" + argument.name
                                                           : GivenName(argument, op);
}

std::string Conversions(const Op& op) {
  return Lines(Each(op.arguments, [&](const Argument& argument) -> std::string {
    if (!argument.accepts.contains(Leniency::kConvertible)) return "";
    const std::string parameter = ParameterName(argument, op);
    return Concat({"const ", TypeOfLocal(argument), GivenName(argument, op), " = ",
                   argument.is_list
                       ? "front::Unified(kOp, " + parameter
                       : "front::Widened(" + parameter + ", " + Enumerator(*argument.dtype),
                   ");"});
  }));
}

std::string Views(const Op& op) {
  return Lines(Each(op.arguments, [&](const Argument& argument) -> std::string {
    const std::string given = GivenName(argument, op);
    if (given == argument.name) return "";
    if (&argument == OptionalAxis(op)) {
      return Concat(
          {"const std::optional<int64_t> ", argument.name, " = ", given, ".value_or(0);"});
    }
    return Concat({TypeOfLocal(argument), argument.name, " = ", ViewOf(argument, op), ";"});
  }));
}

bool IsFittedLate(const Argument& argument) {
  return argument.accepts.contains(Leniency::kBroadcast) ||
         argument.accepts.contains(Leniency::kLarger);
}

std::string LateFits(const Op& op) {
  const auto fit = [&](Leniency leniency, const char* function) -> std::string {
    std::vector<std::string> entries;
    for (const Argument& argument : op.arguments) {
      if (!argument.accepts.contains(leniency)) continue;
      entries.push_back(Fill(R"({"${x}", shapes::${x}, ${x}})", {{"x", argument.name}}));
    }
    if (entries.empty()) return "";
    return Concat({"front::", function, "(thaw_shapes, {", internal::Join(entries), "});"});
  };
  return Lines(
      {fit(Leniency::kBroadcast, "BroadcastToShapes"), fit(Leniency::kLarger, "CropToShapes")});
}

bool IsLoose(const Result& result, const Op& op) { return !Adjustments(result, op).empty(); }

std::string LooseName(const Result& result) { return "thaw_loose_" + result.name; }

std::string DeclareLoose(const Result& result, const Op& op, const std::string& declared) {
  return Lines({Concat({"front::LooseResult ", LooseName(result), "(", declared, ");"}),
                Lines(Adjustments(result, op))});
}

}  // namespace thaw::codegen
