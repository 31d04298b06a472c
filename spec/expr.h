// The expressions of a declaration: a small subset of C++, parsed once into a typed tree in which
// every name is resolved. Its readers are codegen/cpp_expr.h, check/oracle/program.h and
// check/oracle/front_value.h, which check/agreement_tests holds to each other.
//
// Index notation. An expression whose `reads.indexed` is set is fully explicit:
//  - It has no operation of the class kReduction, and each tensor or name under `where` has an
//    index for every entry of its shape or key but `...`. (`...D` takes one, over its dimensions in
//    row-major order.) Only one with no such entry stands bare. The reader makes it so, in the
//    names under `where` that the expression uses too, which need not be marked as indexed.
//  - The dimensions under `...` are implied: they are those of the element that is being computed.
//    So are all the dimensions of an elementwise op's tensor that has no shape.
//  - An index lives in a slot, and each formula has slots of its own. The first are those of its
//    key: the entries of the output's shape, or Part::indices. A range takes a later one.
//  - Whether an index is whole and in range is known only when it is evaluated. The ends of a range
//    need not be whole.

#ifndef THAW_SPEC_EXPR_H_
#define THAW_SPEC_EXPR_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/dtype_info.h"
#include "thaw/dispatch/operation.h"
#include "thaw/spec/source.h"

namespace thaw::spec {

using internal::InfoOf;
using internal::Operation;
using internal::OperationClass;

// Each kind of number may stand for those after it, and any of them as a condition.
enum class ValueType : uint8_t {
  kTruth,    // 0 or 1.
  kInteger,  // Whole wherever it is finite.
  kReal,
  kDistribution,  // Only ever a whole expression: geometric(p), or saturate(geometric(p)).
};

// What the value of an expression depends on, through the names under `where` too.
struct Reads {
  std::set<std::string> arguments = {};  // Those whose values or elements it reads.
  bool element = false;                  // A tensor's, outside any reduction.
  bool reduction = false;
  bool size = false;     // A shape symbol, or the size of a tensor or a list.
  bool indexed = false;  // It has an index, a range, a result, or a subscript but of a list.
  bool result = false;   // It has a kResult leaf.
};

// The value of a number in an expression. The oracle, which may need any number of digits, reads
// the text.
struct Literal {
  bool is_exact() const { return denominator != 0; }

  // In lowest terms, for an integer below 2^64 or a decimal fraction whose terms are at most 2^53.
  // The denominator of any other number is 0.
  uint64_t numerator = 0;
  int64_t denominator = 0;
  // The nearest of each type, which may be zero or infinite.
  double as_double = 0;
  internal::Number as_number = 0;
};

// Which part of a complex tensor or Scalar a leaf stands for. See spec/complex.h.
enum class Component : uint8_t { kWhole, kReal, kImaginary };

struct Expr {
  bool Is(OperationClass operation_class) const {
    return InfoOf(operation).operation_class == operation_class;
  }

  Operation operation = Operation::kLiteral;
  ValueType type = ValueType::kInteger;
  Reads reads = {};
  std::string text = {};  // The number, the name or the operator, as it was written.
  // Of what a leaf names, in the op's arguments, symbols, `where` or outputs(); or an index's slot.
  // A kResult is the side's value under `ensures`, and elsewhere that of the output's reference.
  int index = -1;
  Literal literal = {};  // For kLiteral.
  std::vector<Expr> operands = {};
  Location at = {};
  Component component = Component::kWhole;
  bool is_choice = false;  // A `str` or a `ScalarType`, whose value is its place among the choices.
};

// The names that an expression may use, besides the constants and functions of the language.
struct Scope {
  struct Name {
    Expr leaf;
    bool optional = false;
    bool is_floating = false;  // In every row, so that it cannot be an index.
    // What its indices run over, if it can have any: a tensor's axes, or the indices of a key.
    std::optional<std::vector<std::string>> axes = {};
    bool is_list = false;                   // Of a result, whose first index then picks a member.
    std::vector<std::string> choices = {};  // See Expr::is_choice.
    // If a symbol differs between the members of a list: that list, and then the dimension that it
    // is the size of, unless it counts all their elements.
    std::vector<Expr> of_members = {};
  };

  std::vector<Name> names = {};  // The first of a name hides the others.
  int slots = 0;                 // How many are taken before any range.
};

// Such as `pi`.
bool IsConstantName(std::string_view name);

// Throws DeclarationError at the offending character for bad syntax, an unknown name, or a call
// with the wrong operands.
Expr ParseExpr(const Text& source, const Scope& scope);

// `expr` as C++ would write it, with every nested operation in parentheses. Fingerprints are made
// from this text, so it must stay as it is.
std::string to_string(const Expr& expr);

// Throws unless the front can compute `expr`, before any kernel has run and with no look at an
// element. With `may_count` it knows sum(1), the number of elements that a result reduces.
void CheckFrontCanCompute(const Expr& expr, bool may_count);

// What a caller can change in such an expression, such as `p` and `self.numel`, each once.
std::vector<const Expr*> VariablesOf(const Expr& expr);

inline bool IsDistribution(const Expr& expr) { return expr.type == ValueType::kDistribution; }

int CountNodes(const Expr& expr);

// A distribution, taken apart.
struct DrawnFrom {
  explicit DrawnFrom(const Expr& distribution);

  Operation family;
  const Expr* first;  // Of its parameters.
  const Expr* last;   // The same as `first`, in a family with one.
  bool saturates = false;
  bool wraps = false;
};

}  // namespace thaw::spec

#endif  // THAW_SPEC_EXPR_H_
