#include "thaw/codegen/cpp_expr.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::Expr;
using spec::OperationClass;
using spec::ValueType;
using enum spec::Operation;

class FrontPrinter final : public CppPrinter {
 public:
  FrontPrinter()
      : CppPrinter({.number = "front::Real",
                    .meaning = "front::OnReals",
                    .dtype = "front::DtypeInfo::Of(thaw_call.dtype())"}) {}

 private:
  static std::string Real(const std::string& cpp) { return "front::Real(" + cpp + ")"; }

  static std::string Literal(const spec::Literal& literal) {
    if (!literal.is_exact()) return Real(CppLiteral(literal.as_double));
    if (literal.denominator > 1)
      return Real(Concat({literal.numerator, ", ", literal.denominator}));
    return Real(Concat({literal.numerator, literal.numerator > INT64_MAX ? "U" : ""}));
  }

  // Less the ".real" or ".imag" of a part.
  static std::string NameOf(const Expr& leaf) { return leaf.text.substr(0, leaf.text.find('.')); }

  static std::string Read(const Expr& leaf, const std::string& cpp) {
    if (leaf.is_choice) return Concat({"front::Chosen(kParameters[", leaf.index, "], ", cpp, ")"});
    if (leaf.component == spec::Component::kWhole) return Real(cpp);
    return Real(Concat({"(", cpp, ").to_complex().", PartOf(leaf)}));
  }

  std::string Entry(const Expr& access) {
    const std::string& list = access.operands[0].text;
    return Concat({"front::EntryAt(kOp.name, \"", list, "\", front::ListIn(", list, "), ",
                   Number(access.operands[1]), ")"});
  }

  // Every size of an absent tensor is 0.
  std::string OfTensor(const Expr& object, const std::string& member) {
    if (object.operation == kItem) return Real(Entry(object) + member);
    return Real(Concat({object.text, ".defined() ? ", object.text, member, " : 0"}));
  }

  std::string Range(const std::string& low, const std::string& high) override {
    return Concat({"front::FrontRange(kOp.name, ", low, ", ", high, ")"});
  }

  std::string Variable(const Expr& expr) override {
    const std::vector<Expr>& x = expr.operands;
    switch (expr.operation) {
      case kLiteral:
        return Literal(expr.literal);
      case kNumel:
        return OfTensor(x[0], ".numel()");
      case kRank:
        return OfTensor(x[0], ".dim()");
      case kSize:
        return OfTensor(x[0], ".size(" + Number(x[1]) + ".ToInteger())");
      case kLength:
        return Real("std::ssize(front::ListIn(" + x[0].text + "))");
      case kSubscript:
        return Real(Entry(expr));
      case kSum:
        return Real(kCount);
      default:
        return Read(expr, NameOf(expr));
    }
  }
  std::string HasValue(const Expr& scalar) override {
    return "front::IsPresent(" + NameOf(scalar) + ")";
  }
  std::string ValueOf(const Expr& scalar) override { return Read(scalar, "*" + NameOf(scalar)); }
};

std::string IndexName(const Expr& index) { return Concat({"thaw_index", index.index}); }

template <typename Float>
std::string FloatingLiteral(Float value, const char* suffix) {
  if (std::isinf(value)) return Concat({value < 0 ? "-" : "", "HUGE_VAL", suffix});
  std::array<char, 64> buffer{};
  const std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return Concat({text, text.find_first_of(".e") == std::string::npos ? ".0" : "", suffix});
}

}  // namespace

std::string CppPrinter::Body(const Expr& expr) {
  const auto open = std::exchange(in_range_, {});
  std::string body = Number(expr);
  in_range_ = open;
  return body;
}

std::string CppPrinter::Number(const Expr& expr) {
  if (expr.operation == kIndex && in_range_[expr.index]) return IndexName(expr);
  if (expr.Is(OperationClass::kLeaf)) return Variable(expr);
  return expr.type == ValueType::kTruth ? dialect_.number + "(" + Print(expr) + ")" : Print(expr);
}

std::string CppPrinter::Condition(const Expr& expr) {
  const bool is_bool = expr.type == ValueType::kTruth && !expr.Is(OperationClass::kLeaf);
  return is_bool ? Print(expr) : "bool(" + Number(expr) + ")";
}

std::string CppPrinter::Print(const Expr& expr) {
  const std::vector<Expr>& x = expr.operands;
  const bool is_truth = expr.type == ValueType::kTruth;
  const auto chosen = [&](const Expr& choice) {
    return is_truth ? Condition(choice) : Number(choice);
  };
  switch (expr.operation) {
    case kNot:
      return "!" + Condition(x[0]);
    case kAnd:
      return Concat({"(", Condition(x[0]), " && ", Condition(x[1]), ")"});
    case kOr:
      return Concat({"(", Condition(x[0]), " || ", Condition(x[1]), ")"});
    case kSelect:
      return Concat({"(", Condition(x[0]), " ? ", chosen(x[1]), " : ", chosen(x[2]), ")"});
    case kHasValue:
      return HasValue(x[0]);
    case kValueOr:
      return Concat({"(", HasValue(x[0]), " ? ",
                     is_truth ? "bool(" + ValueOf(x[0]) + ")" : ValueOf(x[0]), " : ", chosen(x[1]),
                     ")"});
    case kSubscript:
      return Variable(expr);
    default:
      if (expr.Is(OperationClass::kRanged))
        return is_truth ? "bool(" + Fold(expr) + ")" : Fold(expr);
      return expr.Is(OperationClass::kMember) || expr.Is(OperationClass::kReduction)
                 ? Variable(expr)
                 : Call(expr);
  }
}

std::string CppPrinter::Call(const Expr& expr) {
  std::vector<std::string> arguments;
  if (!expr.Is(OperationClass::kFunction)) arguments.push_back(dialect_.dtype);
  for (const Expr& operand : expr.operands) arguments.push_back(Number(operand));
  return Concat(
      {dialect_.meaning, "::", InfoOf(expr.operation).name, "(", internal::Join(arguments), ")"});
}

std::string CppPrinter::Fold(const Expr& expr) {
  const std::vector<Expr>& x = expr.operands;
  const std::string low = Number(x[1]);
  const std::string range = Range(low, Number(x[2]));
  in_range_.set(x[0].index);
  const std::string body = Number(x[3]);
  in_range_.reset(x[0].index);
  return Concat({"thaw::internal::Fold<", dialect_.meaning, ", ", dialect_.number,
                 ">(thaw::internal::Operation::k", InfoOf(expr.operation).name, ", ", range,
                 ", [&]([[maybe_unused]] ", dialect_.number, " ", IndexName(x[0]), ") { return ",
                 body, "; })"});
}

std::string FrontCondition(const Expr& expr) { return FrontPrinter().Condition(expr); }
std::string FrontNumber(const Expr& expr) { return FrontPrinter().Number(expr); }
std::string FrontInteger(const Expr& expr) { return FrontNumber(expr) + ".ToInteger()"; }

std::string CppLiteral(double value) { return FloatingLiteral(value, ""); }
std::string CppLiteral(long double value) { return FloatingLiteral(value, "L"); }

}  // namespace thaw::codegen
