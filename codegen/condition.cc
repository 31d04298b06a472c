#include "thaw/codegen/condition.h"

#include <algorithm>
#include <string>

#include "thaw/spec/tokens.h"

namespace thaw::codegen {
namespace {

// It is as long as `after(x)`, so the compiler's columns are still the user's.
std::string NameAfter(const std::string& argument) { return "after_" + argument + "_"; }

void RespellAfter(spec::Text& code, const spec::Op& op) {
  for (const spec::Use& use : spec::FindUses(code.text)) {
    for (const spec::Argument& argument : op.arguments) {
      const std::string written = "after(" + argument.name + ")";
      if (argument.mutated && code.text.compare(use.offset, written.size(), written) == 0) {
        code.text.replace(use.offset, written.size(), NameAfter(argument.name));
      }
    }
  }
}

}  // namespace

spec::Op AsConditionSeesIt(const spec::Op& op, Dtype row) {
  spec::Op seen = op;
  seen.results.clear();
  for (spec::Argument& argument : seen.arguments) argument.mutated = false;
  for (const std::string& output : op.outputs()) {
    const spec::Argument* mutated = op.FindArgument(output);
    spec::Argument& argument =
        seen.arguments.emplace_back(mutated != nullptr ? *mutated : spec::Argument());
    argument.name = mutated != nullptr ? NameAfter(output) : output;
    argument.mutated = false;
    argument.dtype = op.DtypeOf(output, row);
    argument.shape = op.ShapeOf(output);
  }
  for (const spec::DecidedSize& size : op.decided) seen.symbols.push_back(size.name);
  seen.decided.clear();
  seen.scratch.clear();
  seen.written.clear();
  return seen;
}

spec::Binding AsCondition(spec::Binding binding, const spec::Op& op) {
  auto& cpp = std::get<spec::CppSource>(binding.source);
  RespellAfter(cpp.call, op);
  for (std::optional<spec::Text>* code : {&cpp.ok, &cpp.setup, &cpp.teardown}) {
    if (*code) RespellAfter(**code, op);
  }
  if (!cpp.ok) cpp.ok = {"status", cpp.call.at};
  return binding;
}

}  // namespace thaw::codegen
