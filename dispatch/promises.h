// What a declaration says of an op's results, as shadow needs it. The generator writes it as
// constant data, and each expression as a function of a CallView.
//
// A slot is a position among an adapter's arguments: the results, the schema's, the shape symbols.

#ifndef THAW_DISPATCH_PROMISES_H_
#define THAW_DISPATCH_PROMISES_H_

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>

#include "thaw/core/device.h"
#include "thaw/core/dtype_info.h"
#include "thaw/core/point.h"
#include "thaw/core/side.h"
#include "thaw/dispatch/ranges.h"
#include "thaw/dispatch/shapes.h"

namespace thaw::internal {

class CallView;

// What an expression with indices needs besides. A tensor that is in no list is member 0.
class IndexedView {
 public:
  using Indices = std::initializer_list<Number>;

  // Of the key of the formula that is being evaluated.
  virtual Number index(int slot) const = 0;
  virtual Point Element(int slot, Number member, Indices indices) = 0;
  virtual Number Entry(int slot, Number index) = 0;
  virtual std::span<const int64_t> MemberSizes(int slot, Number member) = 0;
  // The value of another formula, or of this one at other indices. It is worked out once.
  virtual Number Recall(Number (*formula)(CallView& at), Indices indices) = 0;
  virtual IndexRange Range(Number low, Number high) = 0;

 protected:
  ~IndexedView() = default;
};

// A call's arguments, as an expression sees them from one element of one output.
class CallView {
 public:
  using Formula = Number (*)(CallView& at);

  // A tensor's element, or a scalar's value. NaN for None.
  virtual Point value(int slot) = 0;
  virtual bool has_value(int slot) const = 0;
  virtual std::span<const int64_t> sizes(int slot) const = 0;
  virtual Number length(int slot) const = 0;  // Of a list.
  virtual IndexedView& indexed() = 0;
  virtual Number Reduce(Operation reduction, Formula term) = 0;
  // Of the output.
  virtual const DtypeInfo& dtype() const = 0;

  // NaN if there is no such dimension.
  static Number SizeAt(std::span<const int64_t> sizes, Number d) {
    const Number rank = sizes.size();
    return d >= -rank && d < rank ? sizes[static_cast<size_t>(d < 0 ? d + rank : d)] : kNaN;
  }

 protected:
  ~CallView() = default;
};

// An expression of the declaration.
struct Term {
  enum class Varies : uint8_t {
    kNever,        // It has one value for the whole call.
    kByReduction,  // It reads elements, but only inside a reduction.
    kByElement,
  };

  explicit operator bool() const { return evaluate != nullptr; }
  bool varies() const { return variation != Varies::kNever; }

  CallView::Formula evaluate = nullptr;
  Varies variation = Varies::kNever;
  bool is_indexed = false;
};

// Bit i stands for the op's row i.
using RowSet = uint64_t;
static_assert(kNumBackends * kNumDtypes <= std::numeric_limits<RowSet>::digits);

// One side's contract for one output.
struct Bound {
  enum class Kind : uint8_t { kExact, kUlp, kTolerance, kUnknown, kAny, kAuto };

  RowSet rows;
  int output;
  Side side;
  Kind kind;
  Term ulps = {};
  Term scale = {};
  double rtol = 0;
  double atol = 0;  // Under kAuto, for each term.
  // Under kAuto, the ULP at 1 of a sum, of any other step, and of a product's factors if they are
  // narrowed.
  double per_term = 0;
  double per_step = 0;
  double per_operand = 0;
};

// The distribution that an output is drawn from.
struct Law {
  int output;  // Negative for every output.
  Operation family;
  Term first;
  Term last;  // The same as `first`, in a family with one parameter.
  bool saturates = false;
  bool wraps = false;
};

// A divergence.
struct Excuse {
  RowSet rows;
  Term when = {};                // Absent for always.
  const Law* instead = nullptr;  // What a random op is then held to, if anything.
};

// An entry of `domain`.
struct Limit {
  int slot;
  double low;
  double high;
  bool of_numel = false;
  // In place of those, for an end that depends on the call.
  Term computed_low = {};
  Term computed_high = {};
};

// How a custom op's tensor lines up with the others in the expressions about `output`.
struct Alignment {
  int output;
  int slot;
  ShapePattern shape;
};

// An output whose contents mean nothing, unless it has a condition and that holds.
struct Ignored {
  int output;
  Term unless = {};
};

// A result whose first size the kernel decides, and the slot of that size.
struct Decided {
  int output;
  int slot;
};

struct Promises {
  enum class Kind : uint8_t {
    kSeparable,  // Each element of an output depends on that element of each input alone.
    kBroadcast,  // The tensors have one shape, and a reduction is over all of it.
    kReduction,  // The inputs have one shape, and a reduction is over the argument `dim`.
    kCustom,     // See `alignments`.
  };

  Kind kind;
  bool is_random = false;  // Then only native is judged, and only by `laws`.
  std::span<const Bound> bounds = {};
  std::span<const Law> laws = {};
  std::span<const Excuse> excuses = {};
  std::span<const Limit> domain = {};
  std::span<const Alignment> alignments = {};
  std::span<const Ignored> ignored = {};
  std::span<const Decided> decided = {};
  std::span<const ShapePattern> shapes = {};  // By slot. Empty unless some term is indexed.
  int axis = -1;                              // The slot of the argument that `axis` names, if any.
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PROMISES_H_
