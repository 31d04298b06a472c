// `scratch` and `written`: the outputs whose contents may mean nothing.

#include <algorithm>

#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"

namespace thaw::spec {
namespace {

void CheckIsOutput(const Text& name, const Op& op) {
  CheckKnown(name, "tensor", op.tensors());
  if (std::ranges::count(op.outputs(), name.text) == 0) {
    FailAt(name.at, {"expected a result or a Tensor(a!) argument; the op only reads ", name.text});
  }
}

}  // namespace

void ReadIgnoredContents(const Fields& fields, Op& op) {
  for (const Node& item : fields.List("scratch")) {
    const Text name = item.AsText("a tensor");
    CheckIsOutput(name, op);
    if (std::ranges::count(op.scratch, name.text) > 0)
      FailAt(name.at, {name.text, " is listed twice"});
    op.scratch.push_back(name.text);
    if (op.scratch.size() == op.outputs().size()) {
      FailAt(name.at, {"everything that the op writes is scratch, so nothing could be checked"});
    }
  }
  for (const auto& [name, value] : fields.Entries("written", "a map from tensor to condition")) {
    CheckIsOutput(name, op);
    if (std::ranges::count(op.scratch, name.text) > 0) {
      FailAt(name.at, {name.text, " is scratch, so it never means anything"});
    }
    Expr condition = ParseExpr(value.AsCode("a condition"), op.scope());
    CheckFrontCanCompute(condition, /*may_count=*/false);
    if (!condition.reads.size && condition.reads.arguments.empty()) {
      FailAt(condition.at, {"expected a condition on the arguments, such as a flag; an output that "
                            "never means anything belongs under `scratch`"});
    }
    op.written[name.text] = std::move(condition);
  }
}

}  // namespace thaw::spec
