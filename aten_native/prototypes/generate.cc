// Writes FOLDER/NAME.h for each NAME.yaml, with a prototype of every function in thaw::native that
// a native binding there calls. A kernel that is missing, or has other parameters, fails to link.

#include "thaw/codegen/generate.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <set>

#include "thaw/codegen/signature.h"
#include "thaw/codegen/template.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::native {
namespace {

using codegen::Fill;
using spec::Argument;
using spec::FileDecl;
using spec::Op;
using spec::Type;

// An operand has its type in the typed API, but for these:
//
//   Promoted         a tensor of an elementwise op
//   TensorBase       any other tensor
//   TensorOrScalar   an argument that is a Tensor in one overload and a Scalar in another
//   const char*      a str
//   int64_t          an axis, which is never None
//   double           a Scalar of an op that has floating-point rows only
std::string OperandType(const FileDecl& file, const Op& op, const spec::Use& operand) {
  const auto some_overload_takes = [&](Type type) {
    return std::ranges::any_of(file.ops, [&](const Op& overload) {
      const Argument* argument = overload.FindArgument(operand.name);
      return overload.name == op.name && argument != nullptr && argument->type == type &&
             !argument->optional;
    });
  };
  if (some_overload_takes(Type::kTensor) && some_overload_takes(Type::kScalar)) {
    return "TensorOrScalar";
  }
  const Argument* declared = op.FindArgument(operand.name);
  if (declared == nullptr || (declared->type == Type::kTensor && !declared->is_list)) {
    return op.kind == spec::Kind::kElementwise ? "Promoted" : "const TensorBase&";
  }
  if (declared->type == Type::kString) return "const char*";
  if (op.axis && declared == &op.arguments[*op.axis]) return "int64_t";

  Argument argument = *declared;
  // The front puts the default generator in the place of none.
  if (operand.member == "value_or" || argument.type == Type::kGenerator) argument.optional = false;
  const auto is_floating = [](const spec::Row& row) { return is_floating_point(row.dtype); };
  if (argument.type == Type::kScalar && !argument.optional &&
      std::ranges::all_of(op.rows, is_floating)) {
    return "double";
  }
  return codegen::ParameterType(argument);
}

std::string Parameters(const FileDecl& file, const Op& op, const spec::Text& call) {
  std::vector<std::string> parameters;
  for (const spec::Use& operand : spec::FindUses(call.text)) {
    const bool is_own = op.FindArgument(operand.name) != nullptr ||
                        std::ranges::count(op.outputs(), operand.name) > 0;
    if (!is_own || !(operand.member.empty() || operand.member == "value_or")) {
      FailAt(call.at, {"a kernel in thaw::native takes the op's arguments and results whole, got ",
                       operand.name, operand.member.empty() ? "" : ".", operand.member});
    }
    // The definition is free to choose its own names.
    parameters.push_back(OperandType(file, op, operand) + " /*" + operand.name + "*/");
  }
  return internal::Join(parameters);
}

std::string Header(const FileDecl& file, const std::string& stem) {
  std::map<std::string, std::set<std::string>> by_namespace;
  for (const Op& op : file.ops) {
    for (const spec::Row& row : op.rows) {
      if (!row.has(Side::kNative)) continue;
      spec::Text call = row.binding(Side::kNative)->cpp().call;
      // A kernel returns the size that it decides.
      const bool decides = !op.decided.empty();
      if (decides) call.text = internal::Trim(call.text.substr(call.text.find('=') + 1));
      if (!call.text.starts_with("thaw::native::")) continue;
      const std::string callee = call.text.substr(0, call.text.find('('));
      const size_t colons = callee.rfind("::");
      by_namespace[callee.substr(0, colons)].insert(
          Fill("${result} ${name}(${parameters});", {{"result", decides ? "int64_t" : "void"},
                                                     {"name", callee.substr(colons + 2)},
                                                     {"parameters", Parameters(file, op, call)}}));
    }
  }
  std::vector<std::string> blocks;
  for (const auto& [name, lines] : by_namespace) {
    blocks.push_back(
        Fill("namespace ${name} {\n${lines}\n}",
             {{"name", name}, {"lines", codegen::Lines({lines.begin(), lines.end()})}}));
  }
  return Fill(R"(
${banner} Edit ops/${stem}.yaml, and not this file.

#ifndef THAW_ATEN_NATIVE_PROTOTYPES_${stem}_H_
#define THAW_ATEN_NATIVE_PROTOTYPES_${stem}_H_

#include "thaw/aten_native/binary.h"
#include "thaw/core/dims.h"
#include "thaw/core/generator.h"
#include "thaw/core/promoted.h"
#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/lists.h"

${blocks}

#endif
)",
              {{"banner", std::string(codegen::kBanner)},
               {"stem", stem},
               {"blocks", codegen::Paragraphs(blocks)}});
}

void Generate(const std::filesystem::path& folder, const spec::Declarations& declarations) {
  for (const FileDecl& file : declarations.files) {
    const std::string stem = std::filesystem::path(file.path).stem();
    internal::ReplaceFile((folder / (stem + ".h")).string(), Header(file, stem));
  }
}

}  // namespace
}  // namespace thaw::native

int main(int argc, char** argv) try {
  THAW_CHECK(argc >= 3, "usage: generate FOLDER FILE...");
  const auto files = thaw::spec::ReadSourceFiles({argv + 2, argv + argc});
  thaw::native::Generate(argv[1], thaw::spec::ParseDeclarations(files));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
