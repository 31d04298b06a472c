// The shape solver: what follows from the sizes of a call's tensors. The front, shadow, the case
// generator and bench all ask it, and so cannot disagree. Only axes and messages use the heap.

#ifndef THAW_DISPATCH_SHAPES_H_
#define THAW_DISPATCH_SHAPES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/dims.h"

namespace thaw::internal {

inline constexpr char kEllipsis[] = "...";

// One entry of a list under `shapes`. Entries with the same text stand for one variable.
struct ShapeEntry {
  enum class Kind : uint8_t {
    kSymbol,    // `M`: the first input that has it sets it, unless it is an int argument.
    kExpr,      // `3`, `M + 1`: no input sets it, and until it is set any size matches it.
    kEllipsis,  // `...`: any dimensions, the same wherever it stands.
    kProduct,   // `...D`: any dimensions whose product is D. A result repeats the first input's.
  };

  // A shape has at most one such entry.
  bool is_variadic() const { return kind == Kind::kEllipsis || kind == Kind::kProduct; }

  Kind kind;
  int variable;
  std::string_view text;   // "D", for `...D`.
  bool on_axis = false;    // It is written last, and stands at the dimension that `axis` gives.
  bool by_member = false;  // It differs between the members of a list.
};
using ShapePattern = std::span<const ShapeEntry>;

// As it was written.
std::string to_string(const ShapeEntry& entry);

// The variables of one call's declared shapes. The caller sets the int arguments, matches the
// inputs, sets the expressions, matches again the inputs that have any, and resolves the results.
class ShapeSolver {
 public:
  using Variable = std::optional<Dims>;  // The dimensions that it stands for, once it is set.

  // `op` is for messages.
  ShapeSolver(std::string_view op, std::span<Variable> variables)
      : op_(op), variables_(variables) {}

  void Set(int variable, IntArrayRef dims) { variables_[variable].emplace(dims); }

  // Gives the value of the argument that `axis` names. It comes before any tensor is matched.
  void SetAxis(std::string_view name, int64_t dim) {
    axis_name_ = name;
    axis_ = dim;
  }

  // Whether a tensor of that shape and rank has such a dimension, or needs none.
  bool AxisFits(ShapePattern shape, size_t rank) const;

  // Sets a symbol, unless it is set, from one entry of a tensor that has been matched. The entry is
  // linear in the symbol. If no value gives its size, the next Match says so.
  void Infer(int variable, ShapePattern shape, IntArrayRef sizes, int entry, int64_t at_zero,
             int64_t at_one);

  // For a variable that only absent tensors, or the members of an empty list, would have set.
  void SetIfUnset(int variable, IntArrayRef dims) {
    if (!variables_[variable]) Set(variable, dims);
  }
  void Forget(int variable) { variables_[variable].reset(); }

  std::string_view op() const { return op_; }

  // Of a variable that is set.
  int64_t size(int variable) const;

  // Whether a tensor of these sizes has the shape. It sets the variables that it is the first to
  // use.
  bool Match(ShapePattern shape, IntArrayRef sizes);

  // The sizes that the shape has, given what is set. Whatever is not is set from `sizes`, or if
  // their rank does not fit, nothing is returned.
  std::optional<Dims> Complete(ShapePattern shape, IntArrayRef sizes);

  // The sizes of a shape whose variables are all set. An expression may have made one negative.
  Dims Resolve(ShapePattern shape) const;

  // The same two, but they throw for an argument that does not match and a result that cannot be.
  void CheckArgument(std::string_view name, ShapePattern shape, IntArrayRef sizes);
  Dims ResultSizes(std::string_view name, ShapePattern shape) const;

 private:
  bool MatchAsWritten(ShapePattern shape, IntArrayRef sizes);
  void CheckAxis(std::string_view name, ShapePattern shape, size_t rank) const;

  std::string_view op_;
  std::span<Variable> variables_;
  std::string_view axis_name_;
  int64_t axis_ = -1;
};

// A tensor's sizes or strides in the order in which `shape` is written: if that has an entry on the
// axis, dimension `axis` comes last. A negative one counts from the end.
Dims InWrittenOrder(ShapePattern shape, IntArrayRef dims, int64_t axis);

// Widens `common` to the shape that it and `sizes` broadcast to. If there is none, it returns false
// and changes nothing.
bool Broadcast(Dims& common, IntArrayRef sizes);

// One or more adjacent dimensions of a tensor. Axes of one name are aligned in an expression.
struct Axis {
  bool operator==(const Axis& other) const = default;

  std::string name;
  int64_t size;
};

// An axis for each dimension, named by its place from the right, as broadcasting aligns them.
std::vector<Axis> AxesOf(IntArrayRef sizes);

// Those of a tensor that matches `shape`: an axis for each entry, and for each dimension of `...`.
// They are in the tensor's own order.
std::vector<Axis> AxesOf(ShapePattern shape, IntArrayRef sizes, int64_t axis = -1);

// The same with each name once, so that two square matrices line up: [N, N] becomes [N, N'].
std::vector<Axis> Distinguished(std::vector<Axis> axes);

// A name that both have, but not equally often, as [N] and [N, N] do. Null if there is none.
const Axis* FindAmbiguousAxis(const std::vector<Axis>& a, const std::vector<Axis>& b);

// A shape, parted by a reduction's argument `dim`. It refers to `sizes`.
class ReducedShape {
 public:
  // Throws for a dimension that is out of range, or is listed twice.
  ReducedShape(std::string_view op, IntArrayRef sizes, const OptionalIntArrayRef& dims)
      : sizes_(sizes), mask_(ReducedDims(op, dims, std::ssize(sizes))) {}

  // Of a result.
  Dims sizes(bool keepdim) const;
  std::vector<Axis> axes() const;

  // How many elements go into each element of a result.
  int64_t count() const;

 private:
  bool reduces(size_t dim) const { return (mask_ >> dim & 1) != 0; }

  IntArrayRef sizes_;
  uint64_t mask_;
};

// A tensor's own checks keep the product of its sizes in range.
inline int64_t Product(IntArrayRef sizes) {
  int64_t product = 1;
  for (const int64_t size : sizes) product *= size;
  return product;
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SHAPES_H_
