// Formulas in index notation, compiled for one sample. All that follows from its shapes and scalars
// is worked out here, and none of its elements is read.

#ifndef THAW_CHECK_ORACLE_INDEXED_PROGRAM_H_
#define THAW_CHECK_ORACLE_INDEXED_PROGRAM_H_

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/lanes.h"
#include "thaw/check/oracle/pile.h"
#include "thaw/check/oracle/program.h"
#include "thaw/check/oracle/real.h"
#include "thaw/check/oracle/view.h"

namespace thaw::check {

// The value of a kAffine node: a constant, and a multiple of each variable.
struct Affine {
  // No variable is larger, so no form overflows.
  static constexpr int64_t kLargestVariable = int64_t{1} << 32;
  static constexpr int64_t kLargestSlope = int64_t{1} << 24;
  static constexpr int64_t kLargestConstant = int64_t{1} << 56;

  auto operator<=>(const Affine& other) const = default;

  int64_t constant = 0;
  std::array<int64_t, kVariables> slopes = {};
};

// What a kLoad node reads: an argument, a side's result, a list, or sizes.
struct Source {
  std::string name;
  TensorBase tensor = {};        // Contiguous.
  std::vector<View> views = {};  // One, or one for each member, or none if it is absent.
  bool is_list = false;          // The first index picks a member.
  int argument = -1;
  int output = -1;
};

// What a kCell node reads. Each cell is computed once, when it is first needed. There is a table
// for a name under `where`, for a result that a formula uses, and for what a loop would repeat.
struct Table {
  std::string name;
  Program::Id body = -1;
  Variables variables = 0;  // Those of the body, which are a cell's coordinates in turn.
  // Tables that use each other's cells, or their own, share a cycle. It is -1 for the rest.
  int cycle = -1;
  Variables steps = 0;  // The coordinates along which it recurs.
  int output = -1;      // If it is a result, whose sizes bound its indices.
  int64_t period = 0;   // Of its one coordinate, if it has one.
  spec::Location at = {};
};

// A kLoad or a kCell node.
struct Access {
  int from;  // The source or the table.
  std::vector<Program::Id> indices;
  bool at_point;  // Whether it differs between the points of the implied dimensions.
  std::vector<const spec::Expr*> written = {};  // Wherever the declaration has it.
};

// A sum, or sums nested over a box, of products of two factors. The loops of a matrix product, a
// convolution or a transform are this, and can reuse the values of each factor.
struct Contraction {
  struct Factor {
    Program::Id id;
    bool is_reused;  // Whether other elements of the sum have the same values of it.
  };
  struct Product {
    std::array<Factor, 2> factors;
    bool is_negated = false;
    bool is_magnitude = false;  // abs(a * b).
    bool is_guarded = false;    // It is 0 where a condition fails, whatever one factor is.
  };

  std::vector<Program::Id> nest;  // The kRange nodes, outermost first.
  Variables bound = 0;            // Their variables.
  std::vector<Product> products;
};

// A kRange node, whose operands are the ends, which are whole, and the body.
struct Loop {
  spec::Operation operation;
  int variable;
  const spec::Expr* written;
  std::optional<Contraction> contraction = std::nullopt;
};

class IndexedProgram final : public Program {
  friend Derivation;

 public:
  struct Facts {
    bool is_light() const { return weight < kHeavy; }

    Variables variables = 0;    // Those that its value may depend on.
    bool recurs = false;        // It reads a cell of a cycle, and not by way of another table.
    bool reads_result = false;  // A side's.
    bool is_safe = true;        // It has no index and no loop, so it cannot go wrong.
    int weight = 1;             // Its operations, or kHeavy if it is not worth repeating.
  };

  // With `results`, a result stands for what a side gave, and otherwise for its reference. Both
  // arguments must outlive the program.
  explicit IndexedProgram(const Sample& sample, const std::vector<TensorBase>* results = nullptr);

  // The variables of these two are the point and the output's indices.
  Id AddReference(size_t output);
  Id AddClause(const spec::Expr& expr, size_t output);
  // Its variable is the point.
  Id AddCondition(const spec::Expr& expr);

  const Dims& implied() const { return implied_; }
  const Facts& facts(Id id) const { return facts_[id]; }
  const Affine& form(Id id) const { return forms_[nodes()[id].input]; }
  const Access& access(Id id) const { return accesses_[nodes()[id].input]; }
  const Loop& loop(Id id) const { return loops_[nodes()[id].input]; }
  const Source& source(int index) const { return sources_[index]; }
  const Pile<Table>& tables() const { return tables_; }
  // Where an output's elements lie. It has no tensor.
  const Source& output(size_t index) const { return outputs_[index]; }

  // Whether a side's result goes into the indices of an access, or the ends of a range.
  bool IndexesByResult(Id id) const;

  // Whether a cell of a cycle may be made of several others, whose errors are then related.
  bool has_feedback() const { return has_feedback_; }

 private:
  static constexpr int kHeavy = 32;

  // The formula that is being compiled.
  struct Context {
    std::array<Id, internal::kMaxIndices> slots = {};  // What each index stands for.
    Variables open = 0;                                // The variables in scope.
    int ranges = 0;                                    // That enclose the part in hand.
    int table = -1;                                    // Whose body it is.
    int recurrences = 0;                               // How often that has read a cycle.
  };

  // A whole node, divided by a positive number.
  struct Fraction {
    Id numerator;
    int64_t denominator;
  };

  // indexed_program.cc reads the notation.
  using Program::Emit;
  Id Add(const spec::Expr& expr) override;
  Id AddWithin(Context context, Dtype dtype, const spec::Expr& expr);
  Context Keyed(Variables variables);
  Variables KeyOf(size_t output) const;
  IntArrayRef SizesOf(size_t output) const;
  Variables Point() const { return Product(implied_) != 1 ? Only(kPointVariable) : 0; }
  Id AddLogic(const spec::Expr& expr);
  Id AddRange(const spec::Expr& expr);
  Id AddElement(const spec::Expr& object, const spec::Expr& whole);
  Id AddMember(const spec::Expr& member);
  Id AddNamed(const spec::Expr& leaf, std::vector<Id> indices, const spec::Expr& whole);
  int TableOf(const spec::Expr& leaf);
  int SourceOf(const spec::Expr& leaf);
  int SourceOf(const std::string& name, const std::vector<Number>& values, const Dims& sizes);

  // indexed_nodes.cc makes the nodes, each in the form that is quickest to evaluate.
  Id Emit(Instruction node) override;
  Id Enter(Instruction node);
  Facts FactsOf(const Instruction& node) const;
  Id Wrap(Id x) override;
  Id Variable(int variable);
  std::optional<Affine> AffineOf(Id id) const;
  std::optional<Id> Fold(const Instruction& node);
  std::optional<Id> FoldAffine(const Instruction& node);
  std::optional<Fraction> FractionOf(Id id);
  std::optional<Id> OverPi(Id id);
  std::optional<Id> Tabulate(Primitive function, Id half_turns);
  Id Accessed(Primitive operation, Access access, const spec::Expr* written);
  Id Looped(Loop loop, Id low, Id high, Id body);
  Id Hoisted(Id id);
  std::optional<Contraction> Contract(Id sum);
  Contraction::Product Split(Id term, Variables bound, Variables outer);

  const std::vector<TensorBase>* results_;
  Dims implied_;
  std::vector<int> cycles_;  // Of the names under `where`, and then of the outputs.
  std::vector<Source> outputs_;
  Context context_;
  bool has_feedback_ = false;

  std::vector<Facts> facts_;  // By node.
  Pile<Affine> forms_;
  Pile<Access> accesses_;
  Pile<Loop> loops_;
  Pile<Source> sources_;
  Pile<Table> tables_;

  // These find what has been made already.
  std::map<Affine, int> form_places_;
  std::map<std::tuple<Primitive, int, std::vector<Id>>, int> access_places_;
  std::map<std::tuple<spec::Operation, int, Id, Id, Id>, int> loop_places_;
  std::map<std::string, int> source_places_;
  std::map<std::pair<int, Dtype>, int> named_tables_;  // By the place in `cycles_`.
  std::map<Id, int> unnamed_tables_;                   // By the body.
  std::map<Id, std::optional<Fraction>> fractions_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_INDEXED_PROGRAM_H_
