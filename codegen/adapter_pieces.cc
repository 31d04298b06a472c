// The loop over the pieces of a stream. Each piece is staged as a whole call would be.

#include <algorithm>
#include <map>

#include "thaw/codegen/adapter_part.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;

const char* AccessTo(const spec::Op& op, const std::string& tensor) {
  const spec::Argument* argument = op.FindArgument(tensor);
  return argument == nullptr ? "kWrite" : argument->mutated ? "kReadWrite" : "kRead";
}

// Empty for a tensor that every call gets whole.
std::string PieceOf(const std::string& tensor, const AdapterScope& around) {
  const spec::Op& op = around.op;
  const std::string whole = AsSeenBy(around, tensor);
  if (const int size = op.DecidedSizeOf(tensor); size >= 0) {
    return Concat({"adapt::RestOf(", whole, ", ", op.decided[size].name, ")"});
  }
  const std::optional<int> dim =
      DimensionOf(op.ShapeOf(tensor).value_or(spec::Shape()), around.binding.chunks);
  if (!dim) return "";
  const std::string place = op.axis && op.HasAxis(tensor)
                                ? around.ParameterName(op.arguments[*op.axis].name)
                                : std::to_string(*dim);
  return Concat({"thaw_pieces.Of(", Quote("a piece of " + tensor), ", ", whole, ", ", place,
                 ", adapt::Access::", AccessTo(op, tensor), ")"});
}

}  // namespace

std::string EmitPieces(const Adapter& adapter, const AdapterScope& around) {
  const spec::Op& op = adapter.op;
  std::map<std::string, std::string> replaced = {{adapter.binding.chunks, "thaw_pieces.length()"}};
  std::vector<std::string> pieces;
  for (const std::string& tensor : op.tensors()) {
    const std::string piece = PieceOf(tensor, around);
    if (piece.empty()) continue;
    replaced[tensor] = "thaw_piece_" + tensor;
    pieces.push_back(Concat({"const thaw::TensorBase ", replaced[tensor], " = ", piece, ";"}));
  }
  // What each piece gives of a size that the kernel decides goes behind what is there.
  std::vector<std::string> starts;
  std::vector<std::string> tallies;
  for (size_t i = 0; i < op.decided.size(); ++i) {
    const std::string& name = op.decided[i].name;
    replaced[name] = replaced[op.results[op.FirstResultOf(i)].name] + ".size(0)";
    starts.push_back(name + " = 0;");
    tallies.push_back(Concat({name, " = ", name, " + ", replaced[name], ";"}));
  }
  PartOfAdapter piece(adapter, {.context = false});
  DeclareNames(piece.scope);
  return Fill(
      R"(
${starts}
for (adapt::Pieces thaw_pieces(${total}); thaw_pieces.Next();) {
  ${pieces}
  ${call}
  ${tallies}
})",
      {{"starts", Lines(starts)},
       {"total", around.ParameterName(adapter.binding.chunks)},
       {"pieces", Lines(pieces)},
       {"call", piece.Enter(around, replaced, EmitBody(piece.scope, EmitCall(piece.scope)))},
       {"tallies", Lines(tallies)}});
}

}  // namespace thaw::codegen
