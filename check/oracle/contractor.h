// Sums of products at about the speed of a plain loop. The values of each factor are laid end to
// end and kept, as a matrix product packs its operands, and the bound on rounding is worked out
// once for the whole sum.

#ifndef THAW_CHECK_ORACLE_CONTRACTOR_H_
#define THAW_CHECK_ORACLE_CONTRACTOR_H_

#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "thaw/check/oracle/machine.h"

namespace thaw::check {

// Defined for balls of double and of long double.
template <typename Value>
class Contractor {
 public:
  using Scope = typename Machine<Value>::Scope;

  // A shorter sum is quicker term by term.
  static constexpr int64_t kShortest = 8;

  explicit Contractor(Machine<Value>& machine) : machine_(machine) {}

  // For a kRange node that has a Contraction, and whose range in each of `count` lanes is from
  // `lows` to `highs`. It empties the range of each lane whose total it gives, and leaves alone
  // those with few terms, or with a term that is not a finite number.
  void Sum(Program::Id id, Scope& scope, int64_t count, int64_t* lows, const int64_t* highs,
           Value* totals);

 private:
  using T = decltype(Value::mid);
  static constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

  // The ranges of a nest, outermost first.
  struct Box {
    size_t rank = 0;
    std::array<int, kVariables> variables;
    std::array<int64_t, kVariables> lows;
    std::array<int64_t, kVariables> lengths;
    int64_t terms = 0;
  };

  // A factor's values over a box, in row-major order. It grows along the outermost range.
  struct Strand {
    void Append(Column<Value> values, int64_t count);

    std::vector<T> mids = {};
    std::vector<T> radii = {};  // Empty while they are all 0.
    // The place of the first that is:
    int64_t nan = kNever;
    int64_t irregular = kNever;  // Not known to be finite.
    int64_t inexact = kNever;
    int64_t fraction = kNever;  // Not a whole number.
    int64_t tiny = kNever;      // So small that a product could underflow.
  };

  struct Shelf {
    Numbering numbering;
    std::deque<Strand> strands = {};
  };

  std::optional<Value> SumOver(const Contraction& contraction, const Box& box, const Scope& scope,
                               int64_t lane);
  const Strand& StrandOf(Contraction::Factor factor, Variables bound, const Box& box,
                         const Scope& scope, int64_t lane, Strand& spare);
  void Extend(Strand& strand, Program::Id factor, Variables bound, const Box& box,
              const Scope& scope, int64_t lane);
  static std::optional<Value> Multiply(const Strand& a, const Strand& b, int64_t terms,
                                       bool is_magnitude);

  Machine<Value>& machine_;
  std::map<std::pair<Program::Id, Variables>, Shelf> shelves_;  // By factor and bound variables.
  int64_t kept_ = 0;                                            // The values on them.
  std::deque<std::array<Strand, 2>> spares_;  // For factors that are not kept. Sums nest.
  size_t depth_ = 0;
  std::set<Program::Id> refused_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_CONTRACTOR_H_
