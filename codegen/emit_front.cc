// An op's front, which checks the arguments, shapes the results and calls the routed adapter.

#include <algorithm>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/front_leniency.h"
#include "thaw/codegen/front_shapes.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Expr;
using spec::Kind;
using spec::Op;
using spec::Promotion;
using spec::Requirement;
using spec::Result;
using spec::Type;

bool Broadcasts(const Op& op) { return op.kind != Kind::kCustom; }

// The shape of a reduction. It throws for a wrong `dim`.
std::string ReducedShape(const Op& op) {
  const Argument* dim = op.FindArgument("dim");
  const char* dims = dim == nullptr ? "std::nullopt" : "dim";
  if (dim != nullptr && dim->type == Type::kInt && dim->optional) {
    dims = "dim ? thaw::OptionalIntArrayRef(*dim) : std::nullopt";
  }
  return Concat({"front::ReducedShape(kOp.name, thaw_sizes, ", dims, ")"});
}

std::string RequirementChecks(const Op& op) {
  std::vector<std::string> lines = {""};
  for (const Requirement& requirement : op.requirements) {
    if (requirement.condition.reads.reduction) {
      lines[0] = Concat({"const int64_t ", kCount, " = ", ReducedShape(op), ".count();"});
    }
    lines.push_back(RequirementCheck(requirement, op));
  }
  return Lines(lines);
}

std::string ResultSizes(const Result& result, const Op& op) {
  if (result.shape) {
    return Fill(R"(thaw_shapes.ResultSizes("${x}", shapes::${x}))", {{"x", result.name}});
  }
  if (op.kind == Kind::kCustom) return "thaw::Dims()";
  if (op.kind != Kind::kReduction) return "thaw_sizes";
  return Concat({ReducedShape(op), ".sizes(",
                 op.FindArgument("keepdim") == nullptr ? "false" : "keepdim", ")"});
}

// Empty if the result has the row's dtype.
std::string ResultDtype(const Result& result, const Op& op) {
  if (result.dtype) return Enumerator(*result.dtype);
  std::string choices;
  for (const auto& [row, dtype] : result.dtype_by_row) {
    choices += Concat({"thaw_call.dtype() == ", Enumerator(row), " ? ", Enumerator(dtype), " : "});
  }
  if (!choices.empty()) choices += "thaw_call.dtype()";
  if (!result.dtype_argument) return choices;
  const std::string& chooser = op.arguments[*result.dtype_argument].name;
  return choices.empty() ? chooser : Concat({chooser, ".value_or(", choices, ")"});
}

std::string OutputEntry(const Result& result, const Op& op) {
  const std::string sizes =
      IsLoose(result, op) ? LooseName(result) + ".sizes()" : ResultSizes(result, op);
  std::vector<std::string> fields = {Quote(result.name), result.name, sizes,
                                     ResultDtype(result, op)};
  for (const Argument& argument : op.arguments) {
    if (std::ranges::count(argument.choices, "channels_last") == 0 || !argument.takes_only_choices)
      continue;
    if (fields.back().empty()) fields.back() = "std::nullopt";
    fields.push_back(argument.name + (argument.optional ? ".value_or(\"\")" : ""));
    break;
  }
  std::erase(fields, "");
  return "{" + Join(fields) + "}";
}

// Defines `thaw_inputs`. It is an array if the number of tensors is fixed.
std::string Inputs(const Op& op) {
  std::vector<std::string> entries;
  std::vector<std::string> additions = {"front::FrontInputs thaw_inputs;"};
  bool is_fixed = true;
  for (const Argument& argument : op.arguments) {
    if (argument.type != Type::kTensor) continue;
    const std::string& name = argument.name;
    const std::string given = GivenName(argument, op);
    const std::string dtype = argument.dtype ? Enumerator(*argument.dtype) : "";
    const std::string entry =
        Concat({"{.name = \"", name, "\", .tensor = ", given, argument.dtype ? ", .dtype = " : "",
                dtype, argument.mutated ? ", .mutated = true}" : "}"});
    is_fixed &= argument.is_one_tensor();
    entries.push_back(entry + ",");
    additions.push_back(argument.is_list ? Concat({"thaw_inputs.AddList(", Quote(name), ", ", given,
                                                   ", ", argument.dtype ? dtype : "std::nullopt",
                                                   argument.mutated ? ", true);" : ", false);"})
                                         : Concat({argument.optional ? "thaw_inputs.AddIfPresent("
                                                                     : "thaw_inputs.Add(",
                                                   entry, ");"}));
  }
  if (!is_fixed || entries.empty()) return Lines(additions);
  return Fill("const front::FrontInput thaw_inputs[] = {\n    ${entries}\n};",
              {{"entries", Lines(entries)}});
}

// The last argument of a FrontCall, if anything but tensors speaks of the row.
std::string Wishes(const Op& op) {
  std::vector<std::string> fields;
  if (const Argument* chooser = op.RowChooser()) fields.push_back(".dtype = " + chooser->name);
  const auto device = std::ranges::find(op.arguments, Type::kDevice, &Argument::type);
  if (device != op.arguments.end()) fields.push_back(".device = " + device->name);
  if (op.promotion != Promotion::kNone) fields.emplace_back(".chosen = thaw_chosen");
  return fields.empty() ? "" : ", {" + Join(fields) + "}";
}

std::string StringChecks(const Op& op) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    const Argument& argument = op.arguments[i];
    if (argument.type != Type::kString) continue;
    lines.push_back(Concat({"front::CheckString(kOp, kParameters[", i, "], ", argument.name,
                            argument.takes_only_choices ? ", true);" : ", false);"}));
  }
  return Lines(lines);
}

// The Front of an op that promotes.
std::string Promoting(const Op& op, const std::string& parameters) {
  std::vector<std::string> scalars;
  std::vector<std::string> given;
  std::vector<std::string> converted;
  for (const Argument& argument : op.arguments) {
    const std::string& name = argument.name;
    const bool is_tensor = argument.type == Type::kTensor;
    if (argument.type == Type::kScalar) {
      scalars.push_back(Concat({"{kParameters[", given.size(), "], ", name, "}"}));
    }
    given.push_back(name);
    converted.push_back(
        is_tensor ? Concat({"thaw_promoter.Convert(", name, argument.dtype ? ", false)" : ")"})
                  : name);
  }
  std::vector<std::string> rules;
  if (op.results[0].dtype) rules.push_back(".result = " + Enumerator(*op.results[0].dtype));
  if (op.floating_if) rules.push_back(".floating = " + FrontCondition(*op.floating_if));
  return Fill(R"(
static void Front(${parameters}) {
  ${inputs}
  front::Promoter thaw_promoter(kOp, ${out}, thaw_inputs, {${scalars}}, {${rules}});
  if (thaw_promoter.is_idle()) return FrontOfRow(nullptr, ${out}, ${given});
  FrontOfRow(&thaw_promoter.row(), thaw_promoter.destination(), ${converted});
  thaw_promoter.Deliver();
})",
              {{"parameters", parameters},
               {"out", op.results[0].name},
               {"inputs", Inputs(op)},
               {"rules", Join(rules)},
               {"scalars", Join(scalars)},
               {"given", Join(given)},
               {"converted", Join(converted)}});
}

std::string AdapterArgument(const Argument& argument, const Op& op) {
  const bool several = std::ranges::count(op.arguments, Type::kTensor, &Argument::type) > 1;
  if (argument.type == Type::kTensor && Broadcasts(op) && several) {
    return "front::Expanded(" + argument.name + ", thaw_sizes)";
  }
  if (argument.type == Type::kGenerator && argument.optional) {
    return Concat({argument.name, " ? *", argument.name, " : thaw::default_generator()"});
  }
  // A kernel's results have their declared shapes.
  const bool is_moot =
      argument.name == "keepdim" && std::ranges::any_of(op.results, &Result::may_keep_axis);
  return is_moot ? "false" : argument.name;
}

}  // namespace

std::string RequirementCheck(const Requirement& requirement, const Op& op) {
  const std::vector<const Expr*> variables = VariablesOf(requirement.condition);
  std::vector<std::string> pieces = {Quote(op.name + ": " + requirement.message)};
  for (const Expr* variable : variables) {
    const Expr& object = variable->operands.empty() ? *variable : variable->operands[0];
    const std::string name = object.is_choice ? object.text : to_string(*variable);
    const std::string label = variables.size() == 1 ? "" : name + " = ";
    pieces.push_back(Quote((pieces.size() == 1 ? ", got " : ", ") + label));
    pieces.push_back(object.is_choice ? "front::Spelt(" + name + ")" : FrontNumber(*variable));
  }
  return "THAW_CHECK(" + FrontCondition(requirement.condition) + ",\n           " + Join(pieces) +
         ");";
}

std::string EmitFront(const Op& op) {
  std::vector<std::string> parameters;
  std::vector<std::string> computed;
  std::vector<std::string> outputs;
  std::vector<std::string> passed;
  std::vector<std::string> deliveries;
  for (const Result& result : op.results) {
    parameters.push_back("front::Destination " + result.name);
    outputs.push_back(OutputEntry(result, op));
    computed.push_back(SetExpressions(result.shape));
    passed.push_back(result.name + ".get()");
    if (IsLoose(result, op)) {
      computed.push_back(DeclareLoose(result, op, ResultSizes(result, op)));
      passed.back() =
          Concat({LooseName(result), ".ForKernel(", passed.back(), ", kOp.name, thaw_inputs)"});
    }
    if (op.DecidedSizeOf(result.name) < 0) continue;
    computed.push_back(
        Fill(R"(const front::Room thaw_room_${x}(kOp, "${x}", ${x}, ${sizes}, thaw_inputs);)",
             {{"x", result.name}, {"sizes", ResultSizes(result, op)}}));
    deliveries.push_back("thaw_room_" + result.name + ".Deliver();");
  }
  for (const Argument& argument : op.arguments) {
    const bool is_tensor = argument.type == Type::kTensor && !argument.is_list;
    parameters.push_back((is_tensor ? "const Tensor&" : ParameterType(argument)) + " " +
                         ParameterName(argument, op));
    passed.push_back(AdapterArgument(argument, op));
  }
  passed.insert(passed.end(), op.symbols.begin(), op.symbols.end());
  for (size_t i = 0; i < op.decided.size(); ++i) {
    passed.push_back(op.results[op.FirstResultOf(i)].name + ".get().size(0)");
  }

  const bool promotes = op.promotion != Promotion::kNone;

  return Fill(
      R"(
namespace front = thaw::internal;

static void ${function}(${chosen}${parameters}) {
  ${conversions}
  ${inputs}
  const front::FrontCall thaw_call(kOp, thaw_inputs${wishes});
  ${views}
  ${strings}
  ${shapes}
  ${broadcast}
  ${requirements}
  ${computed}
  thaw_call.Prepare({${outputs}}, /*follow_inputs=*/${follow});
  thaw_call.adapter<Adapter>()(${passed});
  ${deliveries}
}

${promoting})",
      {{"function", promotes ? "FrontOfRow" : "Front"},
       {"chosen", promotes ? "const front::ChosenRow* thaw_chosen, " : ""},
       {"promoting", promotes ? Promoting(op, Join(parameters)) : ""},
       {"parameters", Join(parameters)},
       {"inputs", Inputs(op)},
       {"conversions", Conversions(op)},
       {"views", Views(op)},
       {"wishes", Wishes(op)},
       {"strings", StringChecks(op)},
       {"shapes", ShapeChecks(op)},
       {"broadcast", Broadcasts(op)
                         ? "const thaw::Dims thaw_sizes = front::BroadcastSizes(kOp, thaw_inputs);"
                         : ""},
       {"requirements", RequirementChecks(op)},
       {"computed", Lines(computed)},
       {"outputs", Join(outputs)},
       {"follow", op.kind == Kind::kElementwise ? "true" : "false"},
       {"deliveries", Lines(deliveries)},
       {"passed", Join(passed)}});
}

}  // namespace thaw::codegen
