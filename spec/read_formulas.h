// Reading the expressions that say what is right, all of which may use the names under `where`.

#ifndef THAW_SPEC_READ_FORMULAS_H_
#define THAW_SPEC_READ_FORMULAS_H_

#include <string>
#include <string_view>
#include <vector>

#include "thaw/spec/explicit.h"
#include "thaw/spec/model.h"
#include "thaw/spec/yaml.h"

namespace thaw::spec {

// In these, `what` is "a condition", for example.
class FormulaReader {
 public:
  // `scope` has the op's arguments and symbols.
  FormulaReader(Op& op, Scope scope);

  // These two come first, in this order. They fill in the op.
  void ReadWhere(const Fields& fields);
  // An expression, or a map of them by output. Those that it lacks go in Op::without_reference.
  void ReadReference(const Node& node);

  // A number for each element of those outputs, which may use the indices that their keys share.
  Expr Number(const Node& node, std::string_view what,
              const std::vector<std::string>& outputs) const;
  // What a side computes in place of the reference, for every output.
  Expr OtherReference(const Node& node) const;

  // These are indexed, and have no key. In a claim, a result stands for the side's own values.
  Expr Claim(const Node& node) const;
  Expr NumberOfCall(const Node& node, std::string_view what) const;

 private:
  // `out[i, j]`, or just `out`.
  struct Key {
    Text name;
    std::vector<Text> indices = {};
  };

  Key ReadKey(const Text& text) const;
  Part ReadPart(const Key& key, const Node& node);
  Subject SubjectOf(const std::vector<std::string>& outputs) const;
  Scope ScopeOf(const Subject& subject) const;
  Expr Parse(const Node& node, std::string_view what, const Subject& subject) const;
  Expr Formula(const Node& node, const std::vector<std::string>& outputs) const;

  // Outside a claim a result stands for its reference, which must then be there, and be explicit.
  void PrepareResultsFor(const Expr& expr) const;

  Op& op_;
  Scope scope_;
  std::vector<Scope::Name> results_;  // A name under `where` hides one, but in a claim.
  std::vector<bool> settled_;         // For each name under `where`; see IsSettled.
};

}  // namespace thaw::spec

#endif  // THAW_SPEC_READ_FORMULAS_H_
