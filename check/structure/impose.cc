#include "thaw/check/structure/impose.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "thaw/check/oracle/sample.h"
#include "thaw/check/structure/conditioned.h"
#include "thaw/core/parts.h"
#include "thaw/dispatch/has_structure.h"

namespace thaw::check {
namespace {

using internal::DtypeInfo;
using internal::Number;
using internal::Trait;

// How many values of the dtype lie in (0, x], or its negative for a negative x.
Number Ordinal(const DtypeInfo& format, Number x) {
  if (format.is_integral()) return x;
  const Number size = std::min(std::fabs(x), format.max);
  const int binades = std::ilogb(std::max(size, format.min_normal)) - std::ilogb(format.min_normal);
  return std::copysign(binades / format.epsilon + size / format.Ulp(size), x);
}

// Moves equal neighbours of a sorted row apart: upwards, and then back from the end of the domain.
void Separate(const Mould& mould, const DtypeInfo& format, std::span<Number> row) {
  Number least = std::max(mould.low, format.lowest);
  for (Number& x : row) {
    x = std::min(std::max(x, least), format.max);
    least = format.Next(x);
  }
  Number most = std::min(mould.high, format.max);
  for (size_t i = row.size(); i-- > 0;) {
    row[i] = std::min(row[i], most);
    most = format.Previous(row[i]);
  }
}

void Order(const Mould& mould, const TensorBase& tensor, int64_t first, int64_t length) {
  const internal::Structure structure = mould.structure;
  std::vector<std::pair<Number, int64_t>> places(length);
  for (int64_t i = 0; i < length; ++i) {
    const Number x = NumberAt(tensor, first + i);
    places[i] = {std::isnan(x) ? 0 : x, i};  // Only a tensor with no domain has a NaN.
  }
  std::ranges::sort(places);
  std::vector<Number> row(length);
  for (int64_t i = 0; i < length; ++i) {
    row[i] = structure.has(Trait::kPermutation) ? static_cast<Number>(i) : places[i].first;
  }
  if (structure.has(Trait::kDistinct)) Separate(mould, DtypeInfo::Of(tensor.dtype()), row);
  for (int64_t i = 0; i < length; ++i) {
    SetNumber(tensor, first + (structure.has(Trait::kSorted) ? i : places[i].second), row[i]);
  }
}

// A row that has no direction gets that of one of the axes.
void Normalise(const Mould& mould, const TensorBase& parts, int64_t first, int64_t length,
               Random& random) {
  const auto finite = [&](int64_t i) {
    const Number x = NumberAt(parts, first + i);
    return std::isfinite(x) ? x : 0;
  };
  Number squares = 0;
  for (int64_t i = 0; i < length; ++i) squares += finite(i) * finite(i);
  const Number norm = std::sqrt(squares);
  const int64_t axis = random.Below(length);
  const DtypeInfo& format = DtypeInfo::Of(parts.dtype());
  for (int64_t i = 0; i < length; ++i) {
    const Number x = norm == 0 ? (i == axis ? 1 : 0) : format.Round(finite(i) / norm);
    SetNumber(parts, first + i, x < mould.low ? -x : x);
  }
}

// Zeroes a triangle, or copies the lower one to the upper. `parts` has `width` to an element.
void Arrange(const Mould& mould, const TensorBase& parts, int64_t width, int64_t first,
             int64_t rows, int64_t columns) {
  const internal::Structure structure = mould.structure;
  for (int64_t k = 0; k < rows * columns * width; ++k) {
    const int64_t i = k / width / columns;
    const int64_t j = k / width % columns;
    if (i != j && structure.has(i < j ? Trait::kLower : Trait::kUpper)) {
      SetNumber(parts, first + k, 0);
    } else if (structure.is_mirrored() && i >= j) {
      const bool flips = structure.is_conjugate() && k % width == 1;
      Number x = NumberAt(parts, first + k);
      if (flips && (i == j || -x < mould.low || -x > mould.high)) x = 0;
      SetNumber(parts, first + (j * columns + i) * width + k % width, flips ? 0 - x : x);
      SetNumber(parts, first + k, x);
    }
  }
}

}  // namespace

bool Mould::Admits(Dtype dtype, int64_t length) const {
  const DtypeInfo& format = DtypeInfo::Of(dtype);
  const auto last = static_cast<Number>(length - 1);
  if (structure.has(Trait::kPermutation)) {
    return last <= high && last <= std::ldexp(Number{1}, format.digits);
  }
  return !structure.has(Trait::kDistinct) || last <= Ordinal(format, high) - Ordinal(format, low);
}

void Impose(const Mould& mould, const TensorBase& tensor, Random& random) {
  const internal::Structure structure = mould.structure;
  if (structure.empty() || tensor.numel() == 0) return;
  const TensorBase parts = internal::PartsOf(tensor);
  const int64_t width = internal::PartsIn(tensor.dtype());
  const int64_t rows = structure.is_matrix() ? tensor.size(-2) : 1;
  const bool by_element = tensor.dim() == 0 || (width > 1 && !structure.is_matrix());
  const int64_t columns = by_element ? 1 : tensor.size(-1);
  const int64_t length = rows * columns * width;
  for (int64_t first = 0; first < parts.numel(); first += length) {
    if (structure.is_ordered()) Order(mould, parts, first, length);
    if (structure.has(Trait::kUnit)) Normalise(mould, parts, first, length, random);
    if (structure.is_conditioned()) {
      const TensorBase matrix = tensor.as_strided({rows, columns}, {columns, 1}, first / width);
      WriteConditioned(mould, matrix, random);
    }
    if (structure.is_mirrored() || structure.is_triangular()) {
      Arrange(mould, parts, width, first, rows, columns);
    }
  }
}

// A block on the diagonal of a definite or a dominant matrix is as well conditioned as the whole.
// Any other block of a well-conditioned one may be singular.
void Restore(const Mould& mould, const TensorBase& part, Random& random) {
  internal::Structure seen = mould.structure;
  if (seen.has(Trait::kWellConditioned) && !seen.has(Trait::kPositiveDefinite)) {
    seen.add(Trait::kDiagonallyDominant);
  }
  if (seen.has(Trait::kUnit) || !internal::HasStructure(part, seen)) Impose(mould, part, random);
}

void AlongAxis(const TensorBase& tensor, int64_t axis,
               const std::function<void(const TensorBase&)>& use) {
  TensorBase view = tensor;
  for (int64_t d = axis < 0 ? axis + tensor.dim() : axis; d >= 0 && d + 1 < tensor.dim(); ++d) {
    view = view.transpose(d, d + 1);
  }
  const TensorBase rows = view.contiguous();
  use(rows);
  if (!view.is_contiguous()) view.copy_(rows);
}

}  // namespace thaw::check
