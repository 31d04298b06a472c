// Expressions of a declaration, compiled for one sample into a graph of operations.

#ifndef THAW_CHECK_ORACLE_PROGRAM_H_
#define THAW_CHECK_ORACLE_PROGRAM_H_

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "thaw/check/oracle/primitive.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/core/dtype_info.h"
#include "thaw/spec/expr.h"

namespace thaw::check {

class Derivation;

class Program {
  friend Derivation;

 public:
  using Id = int;

  // A node's operands come before it.
  struct Instruction {
    Primitive operation{};
    std::array<Id, 3> operands = {-1, -1, -1};
    internal::Number value = 0;  // For kConstant.
    std::string literal = {};    // For kLiteral.
    int input = -1;              // For kElement. For a conversion, the Dtype.
    bool whole = false;          // Whether its value is sure to be an integer.
  };

  // `dtype` is what the conversions convert to. The sample must outlive the program.
  Program(const Sample& sample, Dtype dtype);
  virtual ~Program() = default;

  // Makes that argument stand for `value` in the expressions added later.
  void Define(int argument, internal::Number value) { defined_[argument] = Constant(value); }

  virtual Id Add(const spec::Expr& expr);
  // An element of a tensor argument.
  Id AddElement(int argument);

  const Sample& sample() const { return *sample_; }
  const internal::DtypeInfo& format() const { return *format_; }
  const std::vector<Instruction>& nodes() const { return nodes_; }

 protected:
  // Of the conversions that are added from now on.
  void set_format(const internal::DtypeInfo& format) { format_ = &format; }

  virtual Id Emit(Instruction node);
  Id Emit(Primitive operation, Id a, Id b = -1, Id c = -1);
  Id Constant(internal::Number value);
  Id IsFalse(Id x);
  Id Literal(const std::string& text);
  Id Leaf(const spec::Expr& leaf);
  Id Member(const spec::Expr& member);
  Id Apply(spec::Operation operation, Id a = -1, Id b = -1, Id c = -1);
  virtual Id Wrap(Id x);

 private:
  // What tells nodes apart. The bool is the sign of the value, for the sake of -0.
  using Key = std::tuple<Primitive, std::array<Id, 3>, int, internal::Number, bool, std::string>;

  Id Entry(const spec::Expr& subscript);
  bool IsWhole(const Instruction& node) const;

  const Sample* sample_;
  const internal::DtypeInfo* format_;
  std::vector<Instruction> nodes_;
  std::map<Key, Id> ids_;
  std::map<int, Id> defined_;  // By argument.
  std::map<int, Id> parts_;    // By the place under `where`.
  std::map<std::pair<Id, Dtype>, Id> wrapped_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_PROGRAM_H_
