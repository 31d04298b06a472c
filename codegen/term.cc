#include "thaw/codegen/term.h"

#include "thaw/codegen/template.h"

namespace thaw::codegen {

using internal::Concat;
using spec::Expr;
using enum spec::Operation;

TermWriter::TermWriter(const spec::Op& op)
    : CppPrinter({.number = "Number", .meaning = "OnNumbers", .dtype = "at.dtype()"}), op_(op) {}

std::string TermWriter::Term(const Expr& expr) {
  const char* reduces = expr.reads.reduction ? ", Term::Varies::kByReduction" : "";
  return Concat(
      {"{", Function(expr), expr.reads.element ? ", Term::Varies::kByElement" : reduces, "}"});
}

std::string TermWriter::Definitions() const {
  const char* known =
      R"(// The names under `where`, each of which is worked out once for an element.
using Known = std::vector<std::optional<Number>>;)";
  return Paragraphs({parts_.empty() ? "" : known, Paragraphs(definitions_)});
}

std::string TermWriter::Function(const Expr& expr) {
  const std::string text = to_string(expr);
  if (const auto known = functions_.find(text); known != functions_.end()) return known->second;
  const std::string body = Number(expr);
  const std::string name = Concat({"Term", definitions_.size()});
  const bool has_parts = body.find("(at, known)") != std::string::npos;
  definitions_.push_back(
      Fill(R"(
${comment}
[[gnu::cold]] Number ${name}([[maybe_unused]] CallView& at) {
  ${known}
  return ${body};
})",
           {{"comment", Comment(text)},
            {"name", name},
            {"known", has_parts ? Concat({"Known known(", parts_.size(), ");"}) : ""},
            {"body", body}}));
  return functions_[text] = name;
}

std::string TermWriter::Part(int index) {
  if (const auto known = parts_.find(index); known != parts_.end()) return known->second;
  const std::string& name = op_.where[index].name;
  const Expr& expr = op_.where[index].expr;
  const std::string body = Number(expr);
  const std::string place = std::to_string(parts_.size());
  definitions_.push_back(Fill(
      R"(
${comment}
[[gnu::cold, gnu::noinline]] Number Part${place}([[maybe_unused]] CallView& at, Known& known) {
  if (!known[${place}]) known[${place}] = ${body};
  return *known[${place}];
})",
      {{"comment", Comment(name + ": " + to_string(expr))}, {"place", place}, {"body", body}}));
  return parts_[index] = "Part" + place;
}

std::string TermWriter::Slot(const Expr& leaf) const {
  const size_t before = op_.results.size() + (leaf.operation == kSymbol ? op_.arguments.size() : 0);
  return Concat({"/*", leaf.text, "*/ ", before + leaf.index});
}

std::string TermWriter::Variable(const Expr& expr) {
  const std::vector<Expr>& x = expr.operands;
  switch (expr.operation) {
    case kLiteral:
      return CppLiteral(expr.literal.as_number);
    case kElement:
    case kScalar:
    case kSymbol:
      return ValueOf(expr);
    case kPart:
      return Part(expr.index) + "(at, known)";
    case kNumel:
      return "at.numel(" + Slot(x[0]) + ")";
    case kRank:
    case kLength:
      return "at.dim(" + Slot(x[0]) + ")";
    case kSize:
      return "at.size(" + Slot(x[0]) + ", " + Number(x[1]) + ")";
    default:
      return Concat(
          {"at.Reduce(Operation::k", InfoOf(expr.operation).name, ", ", Function(x[0]), ")"});
  }
}

std::string TermWriter::HasValue(const Expr& scalar) {
  return "at.has_value(" + Slot(scalar) + ")";
}

std::string TermWriter::ValueOf(const Expr& scalar) { return "at.value(" + Slot(scalar) + ")"; }

}  // namespace thaw::codegen
