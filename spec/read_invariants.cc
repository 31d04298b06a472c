#include <algorithm>

#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

// The results of a smaller call are compared with the start of those of a larger one.
void CheckEveryOutputHas(const Text& symbol, const Op& op) {
  for (const std::string& output : op.outputs()) {
    const std::optional<Shape>& shape = op.ShapeOf(output);
    const auto is_it = [&](const Extent& extent) { return extent.source.text == symbol.text; };
    if (std::ranges::count(op.scratch, output) == 0 &&
        (!shape || std::ranges::none_of(*shape, is_it))) {
      FailAt(symbol.at, {output, " has no size ", symbol.text,
                         ", so its elements cannot stay the same "
                         "when that changes; expected a symbol that every result has"});
    }
  }
}

Invariants ReadList(const Node& node, const Op& op) {
  Invariants invariants;
  const std::map<std::string, bool*> words = {{"layout", &invariants.layout},
                                              {"threads", &invariants.threads},
                                              {"isa", &invariants.isa},
                                              {"position", &invariants.position}};
  std::vector<std::string> known = {"layout", "threads", "isa", "position"};
  known.insert(known.end(), op.symbols.begin(), op.symbols.end());
  for (const Node& item : node.AsList()) {
    const Text name = item.AsText("what the results must not depend on");
    CheckKnown(name, "invariant", known);
    if (words.contains(name.text)) {
      *words.at(name.text) = true;
    } else {
      CheckEveryOutputHas(name, op);
      invariants.sizes.push_back(name.text);
    }
    const bool moves_elements = invariants.position || !invariants.sizes.empty();
    if (moves_elements && (op.kind == Kind::kRandom || !op.decided.empty() ||
                           std::ranges::any_of(op.arguments, &Argument::is_list))) {
      FailAt(name.at,
             {"only layout, threads and isa can be invariants of an op that is random, has "
              "a Tensor[] or decides a size"});
    }
  }
  return invariants;
}

}  // namespace

void ReadInvariants(const Fields& fields, Op& op) {
  const Node* node = fields.Find("invariant");
  if (node == nullptr) return;
  if (!node->is_map()) {
    op.legacy_invariants = op.native_invariants = ReadList(*node, op);
    return;
  }
  const Fields sides(*node, "the invariants of each side", {"legacy", "native"});
  if (const Node* list = sides.Find("legacy")) op.legacy_invariants = ReadList(*list, op);
  if (const Node* list = sides.Find("native")) op.native_invariants = ReadList(*list, op);
}

}  // namespace thaw::spec
