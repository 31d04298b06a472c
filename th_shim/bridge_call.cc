#include "thaw/th_shim/bridge_call.h"

#include <algorithm>

#include "thaw/codegen/cpp_names.h"
#include "thaw/core/text.h"

namespace thaw::th_shim {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Op;
using spec::Type;

constexpr std::string_view kLegacyPrefix = "legacy_";

Type TypeOf(const BridgeCall& call, const std::string& operand) {
  if (const Argument* argument = call.op.FindArgument(operand)) return argument->type;
  if (std::ranges::count(call.op.results, operand, &spec::Result::name) == 0) {
    FailAt(call.source.at,
           {"the TH shim expects the name of an argument or a result, got ", operand});
  }
  return Type::kTensor;
}

std::string CType(const BridgeCall& call, Type type) {
  switch (type) {
    case Type::kTensor:
      return call.tensor() + "*";
    case Type::kBool:
      return "int";
    case Type::kInt:
      return "int64_t";
    case Type::kFloat:
      return "double";
    case Type::kScalar:
      return codegen::CppType(call.dtype);
    case Type::kGenerator:
      return "THGenerator*";
    default:
      break;
  }
  FailAt(call.source.at, {"TH takes no list, string, dtype or device"});
}

}  // namespace

BridgeCall ParseBridgeCall(const Op& op, const spec::Text& source, Dtype dtype) {
  const std::string_view text = source.text;
  const size_t open = std::min(text.find('('), text.size() - 1);
  BridgeCall call = {op, source, dtype, std::string(internal::Trim(text.substr(0, open))), {}, {}};
  for (const std::string_view part :
       internal::Split(text.substr(open + 1, text.rfind(')') - open - 1), ',')) {
    if (part.starts_with(kLegacyPrefix)) {
      call.functions.emplace_back(part.substr(kLegacyPrefix.size()));
    } else {
      call.operands.emplace_back(part);
    }
  }
  return call;
}

std::string Legacy(const std::string& function) { return Concat({kLegacyPrefix, function}); }

std::string Prototype(const BridgeCall& call) {
  std::vector<std::string> parameters;
  parameters.reserve(call.operands.size());
  for (const std::string& operand : call.operands) {
    parameters.push_back(CType(call, TypeOf(call, operand)) + " " + operand);
  }
  return Concat({"void ", call.functions[0], "(", Join(parameters), ")"});
}

std::string Rehearsal(const BridgeCall& call) {
  std::vector<std::string> operands;
  for (const std::string& operand : call.operands) {
    const Type type = TypeOf(call, operand);
    if (type == Type::kTensor) {
      operands.push_back("StandIn<" + call.tensor() + ">().get()");
    } else if (type == Type::kGenerator) {
      operands.emplace_back("StandInGenerator().get()");
    } else {
      operands.push_back(operand);
    }
  }
  return Concat({"[&] { ", Legacy(call.functions[0]), "(", Join(operands), "); }"});
}

}  // namespace thaw::th_shim
