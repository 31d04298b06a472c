#include "thaw/codegen/term.h"

#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {

using internal::Concat;
using spec::Expr;
using enum spec::Operation;

TermWriter::TermWriter(const spec::Op& op)
    : CppPrinter({.number = "Number", .meaning = "OnNumbers", .dtype = "at.dtype()"}), op_(op) {}

std::string TermWriter::Term(const Expr& expr) {
  is_indexed_ = expr.reads.indexed;
  has_indexed_terms_ |= is_indexed_;
  const char* varies = expr.reads.element     ? ", Term::Varies::kByElement"
                       : expr.reads.reduction ? ", Term::Varies::kByReduction"
                       : is_indexed_          ? ", Term::Varies::kNever"
                                              : "";
  return Concat({"{", Function(expr), varies, is_indexed_ ? ", /*is_indexed=*/true}" : "}"});
}

std::string TermWriter::Definitions() const {
  const char* known =
      R"(// The names under `where`, each of which is worked out once for an element.
using Known = std::vector<std::optional<Number>>;)";
  const auto declare = [](const std::string& name) { return "Number " + name + "(CallView& at);"; };
  return Paragraphs(
      {parts_.empty() ? "" : known, Lines(Each(recalled_, declare)), Paragraphs(definitions_)});
}

std::string TermWriter::Function(const Expr& expr) {
  const std::string body = Body(expr);
  if (const auto known = functions_.find(body); known != functions_.end()) return known->second;
  const std::string name = Concat({"Term", definitions_.size()});
  const bool has_parts = body.find("(at, known)") != std::string::npos;
  definitions_.push_back(
      Fill(R"(
${comment}
[[gnu::cold]] Number ${name}([[maybe_unused]] CallView& at) {
  ${known}
  return ${body};
})",
           {{"comment", Comment(to_string(expr))},
            {"name", name},
            {"known", has_parts ? Concat({"Known known(", parts_.size(), ");"}) : ""},
            {"body", body}}));
  return functions_[body] = name;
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

std::string TermWriter::Recalled(const Expr& leaf) {
  const bool is_part = leaf.operation == kPart;
  std::string name = Concat({is_part ? "Named" : "Reference", leaf.index});
  if (!recalled_.insert(name).second) return name;
  const Expr& expr = is_part ? op_.where[leaf.index].expr : op_.reference[leaf.index];
  const std::string body = Body(expr);
  definitions_.push_back(Fill(
      R"(
${comment}
[[gnu::cold]] Number ${name}([[maybe_unused]] CallView& at) {
  return ${body};
})",
      {{"comment", Comment(leaf.text + ": " + to_string(expr))}, {"name", name}, {"body", body}}));
  return name;
}

std::string TermWriter::Access(const Expr& object, std::span<const Expr> indices) {
  std::vector<std::string> numbers;
  for (const Expr& index : indices) numbers.push_back(Number(index));
  const std::string list = internal::Join(numbers);
  switch (object.operation) {
    case kList:
      return Concat({"at.indexed().Entry(", Slot(object), ", ", list, ")"});
    case kElement:
      return Concat({"at.indexed().Element(", Slot(object), ", 0, {", list, "}).", PartOf(object)});
    case kItem:
      return Concat({"at.indexed().Element(", Slot(object.operands[0]), ", ",
                     Number(object.operands[1]), ", {", list, "}).", PartOf(object.operands[0])});
    default:
      return Concat({"at.indexed().Recall(", Recalled(object), ", {", list, "})"});
  }
}

std::string TermWriter::Sizes(const Expr& tensor) {
  if (tensor.operation != kItem) return "at.sizes(" + Slot(tensor) + ")";
  return Concat({"at.indexed().MemberSizes(", Slot(tensor.operands[0]), ", ",
                 Number(tensor.operands[1]), ")"});
}

std::string TermWriter::Range(const std::string& low, const std::string& high) {
  return Concat({"at.indexed().Range(", low, ", ", high, ")"});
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
      return is_indexed_ ? Access(expr, {}) : ValueOf(expr);
    case kScalar:
    case kSymbol:
      return ValueOf(expr);
    case kPart:
      return is_indexed_ ? Access(expr, {}) : Part(expr.index) + "(at, known)";
    case kResult:
    case kItem:
      return Access(expr, {});
    case kSubscript:
      return Access(x[0], std::span(x).subspan(1));
    case kIndex:
      return Concat({"at.indexed().index(", expr.index, ")"});
    case kNumel:
      return "Number(Product(" + Sizes(x[0]) + "))";
    case kRank:
      return "Number(" + Sizes(x[0]) + ".size())";
    case kLength:
      return "at.length(" + Slot(x[0]) + ")";
    case kSize:
      return "at.SizeAt(" + Sizes(x[0]) + ", " + Number(x[1]) + ")";
    default:
      return Concat(
          {"at.Reduce(Operation::k", InfoOf(expr.operation).name, ", ", Function(x[0]), ")"});
  }
}

std::string TermWriter::HasValue(const Expr& scalar) {
  return "at.has_value(" + Slot(scalar) + ")";
}

std::string TermWriter::ValueOf(const Expr& scalar) {
  return Concat({"at.value(", Slot(scalar), ").", PartOf(scalar)});
}

}  // namespace thaw::codegen
