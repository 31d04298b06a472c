#include "thaw/dispatch/shapes.h"

#include <algorithm>

#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::internal {
namespace {

// Calls `visit` with each entry and its part of `sizes`, for as long as it returns true. False if
// it does not, or if the rank does not fit.
template <typename Visit>
bool ForEachEntry(ShapePattern shape, IntArrayRef sizes, const Visit& visit) {
  const int64_t spare = std::ssize(sizes) - std::ssize(shape);
  if (spare != 0 && (spare < -1 || std::ranges::none_of(shape, &ShapeEntry::is_variadic))) {
    return false;
  }
  for (const ShapeEntry& entry : shape) {
    const IntArrayRef dims = sizes.first(entry.is_variadic() ? spare + 1 : 1);
    sizes = sizes.subspan(dims.size());
    if (!visit(entry, dims)) return false;
  }
  return true;
}

bool IsOnAxis(ShapePattern shape) { return !shape.empty() && shape.back().on_axis; }

// Its place among that many dimensions, or the last place if it has none.
size_t PlaceOfAxis(int64_t axis, size_t rank) {
  const auto place = static_cast<size_t>(axis) + (axis < 0 ? rank : 0);
  return std::min(place, rank - 1);
}

// The opposite of InWrittenOrder.
template <typename List>
void PutAxisInPlace(ShapePattern shape, int64_t axis, List& dims) {
  if (!IsOnAxis(shape) || dims.empty()) return;
  std::rotate(dims.begin() + PlaceOfAxis(axis, dims.size()), dims.end() - 1, dims.end());
}

// "[M, ...D] with M = 3".
[[gnu::cold]] std::string DescribeShape(ShapePattern shape,
                                        std::span<const ShapeSolver::Variable> variables) {
  std::vector<std::string> entries;
  std::vector<std::string> known;
  for (const ShapeEntry& entry : shape) {
    entries.push_back(to_string(entry));
    const ShapeSolver::Variable& dims = variables[entry.variable];
    if (!dims || ParseNumber<int64_t>(entry.text)) continue;
    known.push_back(entry.kind == ShapeEntry::Kind::kEllipsis
                        ? Concat({entry.text, " = ", IntArrayRef(*dims)})
                        : Concat({entry.text, " = ", Product(*dims)}));
    if (std::ranges::count(known, known.back()) > 1) known.pop_back();
  }
  return Concat({"[", Join(entries), known.empty() ? "]" : "] with ", Join(known)});
}

}  // namespace

std::string to_string(const ShapeEntry& entry) {
  return Concat({entry.kind == ShapeEntry::Kind::kProduct ? kEllipsis : "", entry.text});
}

int64_t ShapeSolver::size(int variable) const { return Product(*variables_[variable]); }

Dims InWrittenOrder(ShapePattern shape, IntArrayRef dims, int64_t axis) {
  Dims written = dims;
  if (!IsOnAxis(shape) || dims.empty()) return written;
  int64_t* place = written.begin() + PlaceOfAxis(axis, dims.size());
  std::rotate(place, place + 1, written.end());
  return written;
}

bool ShapeSolver::AxisFits(ShapePattern shape, size_t rank) const {
  const auto count = static_cast<int64_t>(rank);
  return !IsOnAxis(shape) || (axis_ >= -count && axis_ < count);
}

void ShapeSolver::CheckAxis(std::string_view name, ShapePattern shape, size_t rank) const {
  // A tensor with no dimensions is told of its shape.
  THAW_CHECK(rank == 0 || AxisFits(shape, rank), op_, ": ", axis_name_, " must be in [-", rank,
             ", ", rank - 1, "] for ", name, ", got ", axis_);
}

void ShapeSolver::Infer(int variable, ShapePattern shape, IntArrayRef sizes, int entry,
                        int64_t at_zero, int64_t at_one) {
  if (variables_[variable]) return;
  const bool follows_variadic = std::ranges::any_of(shape.first(entry), &ShapeEntry::is_variadic);
  const size_t dim = entry + (follows_variadic ? sizes.size() - shape.size() : 0);
  const __int128_t excess = __int128_t{InWrittenOrder(shape, sizes, axis_)[dim]} - at_zero;
  const __int128_t slope = __int128_t{at_one} - at_zero;
  const __int128_t value = slope == 0 ? 0 : excess / slope;
  Set(variable, {value < 0 || value > INT64_MAX ? 0 : static_cast<int64_t>(value)});
}

bool ShapeSolver::Match(ShapePattern shape, IntArrayRef sizes) {
  if (!IsOnAxis(shape)) return MatchAsWritten(shape, sizes);
  return AxisFits(shape, sizes.size()) &&
         MatchAsWritten(shape, InWrittenOrder(shape, sizes, axis_));
}

bool ShapeSolver::MatchAsWritten(ShapePattern shape, IntArrayRef sizes) {
  return ForEachEntry(shape, sizes, [&](const ShapeEntry& entry, IntArrayRef dims) {
    if (const Variable& known = variables_[entry.variable]) {
      return entry.kind == ShapeEntry::Kind::kEllipsis ? IntArrayRef(*known) == dims
                                                       : Product(*known) == Product(dims);
    }
    if (entry.kind != ShapeEntry::Kind::kExpr) Set(entry.variable, dims);
    return true;
  });
}

std::optional<Dims> ShapeSolver::Complete(ShapePattern shape, IntArrayRef sizes) {
  const auto is_set = [&](const ShapeEntry& entry) {
    return variables_[entry.variable].has_value();
  };
  if (!std::ranges::all_of(shape, is_set) && AxisFits(shape, sizes.size())) {
    ForEachEntry(shape, InWrittenOrder(shape, sizes, axis_),
                 [&](const ShapeEntry& entry, IntArrayRef dims) {
                   SetIfUnset(entry.variable, dims);
                   return true;
                 });
  }
  return std::ranges::all_of(shape, is_set) ? std::optional(Resolve(shape)) : std::nullopt;
}

Dims ShapeSolver::Resolve(ShapePattern shape) const {
  Dims sizes;
  for (const ShapeEntry& entry : shape) {
    if (entry.is_variadic()) {
      for (const int64_t each : *variables_[entry.variable]) sizes.push_back(each);
    } else {
      sizes.push_back(size(entry.variable));
    }
  }
  PutAxisInPlace(shape, axis_, sizes);
  return sizes;
}

void ShapeSolver::CheckArgument(std::string_view name, ShapePattern shape, IntArrayRef sizes) {
  if (Match(shape, sizes)) return;
  CheckAxis(name, shape, sizes.size());
  Fail({op_, ": ", name, " must have shape ", DescribeShape(shape, variables_),
        IsOnAxis(shape) ? Concat({", the last of them at ", axis_name_, " = ", axis_}) : "",
        ", got ", sizes});
}

Dims ShapeSolver::ResultSizes(std::string_view name, ShapePattern shape) const {
  constexpr int64_t kSizeLimit = int64_t{1} << 62;
  Dims sizes = Resolve(shape);
  CheckAxis(name, shape, sizes.size());
  for (size_t d = 0; d < sizes.size(); ++d) {
    THAW_CHECK(sizes[d] >= 0 && sizes[d] < kSizeLimit, op_, ": these arguments give dim ", d,
               " of ", name, " no valid size");
  }
  return sizes;
}

bool Broadcast(Dims& common, IntArrayRef sizes) {
  if (IntArrayRef(common) == sizes) return true;
  for (size_t back = std::min(common.size(), sizes.size()); back > 0; --back) {
    const int64_t a = common[common.size() - back];
    const int64_t b = sizes[sizes.size() - back];
    if (a != b && a != 1 && b != 1) return false;
  }
  while (common.size() < sizes.size()) common.insert(0, 1);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] != 1) common[common.size() - sizes.size() + d] = sizes[d];
  }
  return true;
}

std::vector<Axis> AxesOf(IntArrayRef sizes) {
  std::vector<Axis> axes;
  axes.reserve(sizes.size());
  for (size_t d = 0; d < sizes.size(); ++d) {
    axes.push_back({kEllipsis + std::to_string(sizes.size() - d), sizes[d]});
  }
  return axes;
}

std::vector<Axis> AxesOf(ShapePattern shape, IntArrayRef sizes, int64_t axis) {
  std::vector<Axis> axes;
  ForEachEntry(shape, InWrittenOrder(shape, sizes, axis),
               [&](const ShapeEntry& entry, IntArrayRef dims) {
                 if (entry.kind == ShapeEntry::Kind::kEllipsis) {
                   for (Axis& each : AxesOf(dims)) axes.push_back(std::move(each));
                 } else {
                   axes.push_back({std::string(entry.text), Product(dims)});
                 }
                 return true;
               });
  PutAxisInPlace(shape, axis, axes);
  return axes;
}

std::vector<Axis> Distinguished(std::vector<Axis> axes) {
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    while (std::ranges::find(axes.begin(), axis, axis->name, &Axis::name) != axis)
      axis->name += "'";
  }
  return axes;
}

const Axis* FindAmbiguousAxis(const std::vector<Axis>& a, const std::vector<Axis>& b) {
  for (const Axis& axis : a) {
    const auto in_b = std::ranges::count(b, axis.name, &Axis::name);
    if (in_b > 0 && in_b != std::ranges::count(a, axis.name, &Axis::name)) return &axis;
  }
  return nullptr;
}

Dims ReducedShape::sizes(bool keepdim) const {
  Dims left;
  for (size_t d = 0; d < sizes_.size(); ++d) {
    if (keepdim || !reduces(d)) left.push_back(reduces(d) ? 1 : sizes_[d]);
  }
  return left;
}

std::vector<Axis> ReducedShape::axes() const {
  std::vector<Axis> axes = AxesOf(sizes_);
  for (size_t d = sizes_.size(); d-- > 0;) {
    if (reduces(d)) axes.erase(axes.begin() + static_cast<int64_t>(d));
  }
  return axes;
}

int64_t ReducedShape::count() const {
  int64_t elements = 1;
  for (size_t d = 0; d < sizes_.size(); ++d) elements *= reduces(d) ? sizes_[d] : 1;
  return elements;
}

}  // namespace thaw::internal
