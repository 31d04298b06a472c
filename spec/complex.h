// Complex expressions, rewritten over the reals. This is done once, here, for the oracle, shadow
// and the front alike, none of which has a second type of number.
//
// Whether a name is complex depends on the row. After rewriting, a leaf that names a complex
// tensor or Scalar has a `component`, and no operation is of the class kComplex.

#ifndef THAW_SPEC_COMPLEX_H_
#define THAW_SPEC_COMPLEX_H_

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "thaw/spec/complex_algebra.h"
#include "thaw/spec/model.h"

namespace thaw::spec {

// A Scalar is complex in a complex row, and a `float` never is.
bool IsComplex(const Argument& argument, Dtype row);

// Rewrites the expressions of one row. They grow by no more than a constant factor, since a long
// operand that has to be repeated gets a name under `where`.
class Realiser {
 public:
  // What a kResult leaf stands for.
  enum class Results : uint8_t {
    kReference,  // A complex one becomes two names under `where`.
    kNamed,      // Likewise, and a real one becomes one, so that no reader needs the references.
    kGiven,      // A side's values, under `ensures`.
  };

  // `where` starts with the op's own, and gets the names that rewritten expressions use. Both must
  // outlive this.
  Realiser(const Op& op, Dtype row, std::vector<Part>& where, Results results = Results::kReference)
      : op_(op), row_(row), where_(where), results_(results) {}

  // These throw DeclarationError for an operation that a complex number does not have.
  Parts Rewrite(const Expr& expr);
  // Also throws if the value is complex. `what` is "a scale", for example.
  Expr RewriteReal(const Expr& expr, std::string_view what);
  // It has an imaginary part if, and only if, the output is complex.
  Parts RewriteReference(size_t output);

 private:
  // A name under `where`, or a complex result that some formula reads.
  using Name = std::pair<Operation, int>;
  // Its parts' places in `where_`; negative where there is none, or none yet.
  struct Places {
    int real = -1;
    int imag = -1;
  };

  Parts RewriteLeaf(const Expr& leaf);
  Parts RewriteAccess(const Expr& access);
  Parts RewriteMember(const Expr& member);
  Parts RewriteFormulaOf(size_t output);
  Places Define(const Expr& leaf);
  void Reserve(Places& places, bool is_complex);
  Expr Shared(Expr expr);
  bool IsComplexOutput(size_t output) const;

  const Op& op_;
  Dtype row_;
  std::vector<Part>& where_;
  Results results_;
  std::map<Name, Places> places_;
  std::set<Name> complex_;  // Those that are known to be.
};

// The op with its contracts and the conditions of its divergences rewritten, for all rows at once.
// A divergence becomes one for each dtype.
Op WithRealClauses(Op op);

}  // namespace thaw::spec

#endif  // THAW_SPEC_COMPLEX_H_
