// Expressions as C++ that calls the functions of dispatch/meaning.h.

#ifndef THAW_CODEGEN_CPP_EXPR_H_
#define THAW_CODEGEN_CPP_EXPR_H_

#include <bitset>
#include <string>

#include "thaw/spec/expr.h"

namespace thaw::codegen {

// Prints the operations. A subclass says how its code gets at the call.
class CppPrinter {
 public:
  // An operand of the subclass's type of number, and one of type bool.
  std::string Number(const spec::Expr& expr);
  std::string Condition(const spec::Expr& expr);

 protected:
  // How the printed code names things.
  struct Dialect {
    std::string number;   // The type.
    std::string meaning;  // The class of dispatch/meaning.h.
    std::string dtype;    // A DtypeInfo.
  };

  explicit CppPrinter(Dialect dialect) : dialect_(std::move(dialect)) {}
  ~CppPrinter() = default;

  // The member of a complex number that a leaf stands for. A real number is its own real part.
  static const char* PartOf(const spec::Expr& leaf) {
    return leaf.component == spec::Component::kImaginary ? "imag" : "real";
  }

  // As Number, for the body of another function, which no open range reaches into.
  std::string Body(const spec::Expr& expr);

  // A number, for a leaf, a subscript, a reduction with no range, or a member that is a size.
  virtual std::string Variable(const spec::Expr& expr) = 0;
  // An IndexRange, from two numbers.
  virtual std::string Range(const std::string& low, const std::string& high) = 0;
  // For an optional scalar: a bool, and the number that it holds if that is true.
  virtual std::string HasValue(const spec::Expr& scalar) = 0;
  virtual std::string ValueOf(const spec::Expr& scalar) = 0;

 private:
  // A bool if the type of `expr` is truth, and otherwise a number.
  std::string Print(const spec::Expr& expr);
  std::string Call(const spec::Expr& expr);
  std::string Fold(const spec::Expr& expr);

  Dialect dialect_;
  std::bitset<internal::kMaxIndices> in_range_;  // The slots of the ranges that are being printed.
};

// For expressions that pass spec::CheckFrontCanCompute. In the code, arguments and shape symbols
// are variables of their own names, and sum(1) is the variable kCount.
inline constexpr char kCount[] = "thaw_count";
std::string FrontCondition(const spec::Expr& expr);  // A bool.
std::string FrontNumber(const spec::Expr& expr);     // A Real.
std::string FrontInteger(const spec::Expr& expr);    // An int64_t, rounded down.

// Floating literals of exactly these values, which are not NaN.
std::string CppLiteral(double value);
std::string CppLiteral(long double value);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_CPP_EXPR_H_
