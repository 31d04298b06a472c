#include "thaw/th_shim/generator/families.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string_view>

#include "thaw/codegen/cpp_names.h"
#include "thaw/core/text.h"
#include "thaw/th_shim/generator/bridge_call.h"

namespace thaw::th_shim {
namespace {

using internal::Concat;
using spec::Argument;
using spec::Op;
using spec::Type;
using Functions = std::vector<Function>;

bool IsThc(const BridgeCall& call) { return call.row.backend == Backend::kCuda; }

std::string SlotOf(std::string_view use, int64_t argument, int64_t result = -1) {
  return Concat({"{Slot::Use::k", use, ", ", argument, ", ", result, "}"});
}

int64_t PlaceOf(const Op& op, std::string_view argument) {
  return op.FindArgument(argument) - op.arguments.data();
}

// A result that the op widens for some rows has the row's type, as it had in TH.
Parameter ResultParameter(const BridgeCall& call, const std::string& name) {
  const auto result = std::ranges::find(call.op.results, name, &spec::Result::name);
  const Dtype dtype = result->dtype.value_or(call.row.dtype);
  return {TensorName(call.row.backend, dtype) + "*", name,
          SlotOf(dtype == Dtype::kBool ? "Mask" : "Plain", -1, result - call.op.results.begin())};
}

std::vector<Parameter> ParametersFor(const BridgeCall& call, const std::string& name) {
  const Argument* argument = call.op.FindArgument(name);
  if (argument == nullptr) return {ResultParameter(call, name)};
  const auto one = [&](const std::string& type, std::string_view use = "Plain") {
    return Parameter{type, name, SlotOf(use, PlaceOf(call.op, name))};
  };
  const Dtype dtype = argument->dtype.value_or(call.row.dtype);
  const std::string tensor = TensorName(call.row.backend, dtype) + "*";
  switch (argument->type) {
    case Type::kTensor:
      if (argument->is_list) return {one(tensor + "*"), {"int", "count", SlotOf("Length", -1)}};
      return {one(tensor, dtype == Dtype::kBool ? "Mask" : "Plain")};
    case Type::kBool:
      return {one("int")};
    case Type::kInt:
    case Type::kInts:
      return {name == "dim" ? one("int", "Dimension") : one("int64_t")};
    case Type::kFloat:
      return {
          one("double", call.functions[0] == "geometric" && !IsThc(call) ? "Failure" : "Plain")};
    case Type::kScalar:
      return {name == "correction" ? Parameter{"int", "biased", one("", "Biased").slot}
                                   : one(ElementName(dtype))};
    case Type::kGenerator:
      return {IsThc(call) ? one("", "State") : one("THGenerator*", "Th")};
    default:
      FailAt(call.op.schema.at, {"TH and THC take nothing of the type of ", name});
  }
}

// Whether the tensors that it takes all have one shape of one entry, as `[N]` or `[...N]`.
std::string_view PairingOf(const Op& op) {
  if (op.kind == spec::Kind::kElementwise) return "Elementwise";
  const std::optional<spec::Shape>& first = op.arguments[0].shape;
  const bool alike = std::ranges::all_of(op.arguments, [&](const Argument& argument) {
    return argument.type != Type::kTensor ||
           (argument.shape && argument.shape->size() == 1 &&
            (*argument.shape)[0].variable == first.value()[0].variable);
  });
  if (!alike) return "None";
  return first.value()[0].is_variadic() ? "LikeFirst" : "Flat";
}

Function Make(const BridgeCall& call, const std::string& suffix,
              const std::vector<std::string>& operands) {
  Function function = {call.row, TensorName(call.row.backend, call.row.dtype) + "_" + suffix, {}};
  for (const std::string& operand : operands) {
    std::ranges::move(ParametersFor(call, operand), std::back_inserter(function.parameters));
  }
  const bool in_place = call.op.has(spec::Form::kInplace) &&
                        call.op.results[0].DtypeIn(call.row.dtype) == call.row.dtype;
  function.options =
      Concat({".pairing = Pairing::k", PairingOf(call.op),
              call.op.FindArgument("keepdim") != nullptr ? ", .reduces = true" : "",
              in_place ? ", .in_place = true" : "",
              in_place && call.op.arguments[0].accepts.contains(spec::Leniency::kBroadcast)
                  ? ", .keeps_sizes = true"
                  : "",
              call.op.decided.empty() ? "" : ", .may_lend = false"});
  return function;
}

// One that returns a sum, which TH held in a wider type than an element's.
Function Summing(const BridgeCall& call, Function function) {
  const Dtype dtype = call.row.dtype;
  const bool in_float = IsThc(call) && dtype != Dtype::kFloat64;
  function.result_type = !is_floating_point(dtype) ? "int64_t" : in_float ? "float" : "double";
  if (dtype == Dtype::kFloat16) function.options += ", .widens = true";
  return function;
}

Functions Plain(const BridgeCall& call) {
  const Function function = Make(call, call.functions[0], call.operands);
  return {call.returns ? Summing(call, function) : function};
}

// The first two operands are one tensor, which is changed in place.
Functions Update(const BridgeCall& call) {
  Function function =
      Make(call, call.functions[0], {call.operands.begin() + 1, call.operands.end()});
  function.parameters[0].slot = SlotOf("Plain", 0, 0);
  return {function};
}

// Over all elements, and along one dimension. `wide` is a call of wide.h's, on `x`.
Functions Totals(const BridgeCall& call, std::vector<std::string> more, const std::string& wide) {
  more.insert(more.begin(), "self");
  Function all = Summing(call, Make(call, call.functions[0], more));
  if (!IsThc(call) && call.row.dtype == Dtype::kFloat32) {
    all.options +=
        ", .wide = [](const thaw::TensorBase& x, [[maybe_unused]] int correction) { return " +
        wide + "; }";
  }
  more.insert(more.begin() + 1, "dim");
  more.insert(more.begin(), "out");
  more.emplace_back("keepdim");
  return {all, Make(call, call.functions[1], more)};
}

// An extreme along a dimension has indices, and so belongs to another op.
Functions Reduce(const BridgeCall& call) {
  if (call.functions[1] != "max" && call.functions[1] != "min") {
    return Totals(call, {}, "Wide<thaw::native::cpu::" + call.op.name + ">(x)");
  }
  Function all = Make(call, call.functions[0], {"self"});
  all.result_type = ElementName(call.row.dtype);
  return {all};
}

Functions Moments(const BridgeCall& call) {
  return Totals(call, {"correction"},
                "Wide" + codegen::CamelCase(call.op.name) + "(x, correction)");
}

Functions Histogram(const BridgeCall& call) {
  return {Make(call, call.functions[0], {"out", "self", "bins", "min", "max"})};
}

// For an op that TH did not have, and that is made of those that it did.
Functions None(const BridgeCall& /*call*/) { return {}; }

Functions FunctionsOf(const BridgeCall& call) {
  static const std::map<std::string, Functions (*)(const BridgeCall&)> families = {
      {"update", Update},
      {"reduce", Reduce},
      {"moments", Moments},
      {"histogram", Histogram},
      {"var_mean", None}};
  if (call.functions.empty() || std::ranges::count(call.operands, "") > 0) return {};
  const auto family = families.find(call.bridge);
  return family == families.end() ? Plain(call) : family->second(call);
}

}  // namespace

std::string TensorName(Backend backend, Dtype dtype) {
  static const std::map<Dtype, std::string> names = {
      {Dtype::kBool, "Byte"},    {Dtype::kUInt8, "Byte"},    {Dtype::kInt8, "Char"},
      {Dtype::kInt16, "Short"},  {Dtype::kInt32, "Int"},     {Dtype::kInt64, "Long"},
      {Dtype::kFloat16, "Half"}, {Dtype::kFloat32, "Float"}, {Dtype::kFloat64, "Double"}};
  if (backend == Backend::kCpu) return "TH" + names.at(dtype) + "Tensor";
  return "THCuda" + (dtype == Dtype::kFloat32 ? "" : names.at(dtype)) + "Tensor";
}

std::string ElementName(Dtype dtype) {
  return dtype == Dtype::kFloat16 ? "THHalf" : codegen::CppType(dtype);
}

std::vector<Function> FunctionsOf(const Op& op, Backend backend) {
  Functions functions;
  for (const spec::Row& row : op.rows) {
    if (row.backend != backend || !row.has(Side::kLegacy)) continue;
    for (const Function& function : FunctionsOf(ParseBridgeCall(op, row)))
      functions.push_back(function);
  }
  return functions;
}

}  // namespace thaw::th_shim
