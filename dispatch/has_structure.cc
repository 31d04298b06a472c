#include "thaw/dispatch/has_structure.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "thaw/core/dtype_info.h"
#include "thaw/core/parts.h"

namespace thaw::internal {
namespace {

class StructureTest {
 public:
  StructureTest(const TensorBase& tensor, Structure structure)
      : structure_(structure),
        parts_(PartsOf(tensor)),
        complex_(is_complex(tensor.dtype())),
        count_(tensor.numel()),
        rows_(structure.is_matrix() ? tensor.size(-2) : 1),
        columns_(tensor.dim() == 0 || (complex_ && !structure.is_matrix()) ? 1 : tensor.size(-1)) {}

  bool Passes() const {
    for (int64_t first = 0; first < count_; first += rows_ * columns_) {
      const bool passes = structure_.is_matrix()    ? IsSuchMatrix(first)
                          : structure_.is_ordered() ? IsInOrder(first)
                                                    : HasUnitNorm(first);
      if (!passes) return false;
    }
    return true;
  }

 private:
  static bool IsSame(Number x, Number y) { return x == y || (std::isnan(x) && std::isnan(y)); }

  Number Part(int64_t i) const { return Load(parts_.data_ptr(), parts_.dtype(), i); }
  Number Re(int64_t i) const { return Part(complex_ ? 2 * i : i); }
  Number Im(int64_t i) const { return complex_ ? Part(2 * i + 1) : 0; }
  Number Modulus(int64_t i) const { return complex_ ? std::hypot(Re(i), Im(i)) : std::fabs(Re(i)); }

  bool IsSuchMatrix(int64_t first) const {
    const Number flip = structure_.is_conjugate() ? -1 : 1;
    for (int64_t i = 0; i < rows_; ++i) {
      Number margin = 0;  // By which the diagonal exceeds the rest of the row.
      for (int64_t j = 0; j < columns_; ++j) {
        const int64_t here = first + i * columns_ + j;
        const int64_t across = first + j * columns_ + i;
        if (i != j && structure_.has(i < j ? Trait::kLower : Trait::kUpper) && Modulus(here) != 0) {
          return false;
        }
        if (structure_.is_mirrored() &&
            !(IsSame(Re(here), Re(across)) && IsSame(Im(here), flip * Im(across)))) {
          return false;
        }
        if (i == j && structure_.has(Trait::kPositiveDefinite) && !(Re(here) > 0)) return false;
        margin += i == j ? Modulus(here) : -Modulus(here);
      }
      if (structure_.has(Trait::kDiagonallyDominant) && i < columns_ && !(margin > 0)) return false;
    }
    return true;
  }

  bool IsInOrder(int64_t first) const {
    std::vector<Number> row(columns_);
    for (int64_t j = 0; j < columns_; ++j) {
      row[j] = Re(first + j);
      if (std::isnan(row[j])) return false;
    }
    if (structure_.has(Trait::kSorted) && !std::ranges::is_sorted(row)) return false;
    if (!structure_.has_any({Trait::kDistinct, Trait::kPermutation})) return true;
    std::ranges::sort(row);
    for (int64_t j = 0; structure_.has(Trait::kPermutation) && j < columns_; ++j) {
      if (row[j] != static_cast<Number>(j)) return false;
    }
    return std::ranges::adjacent_find(row) == row.end();
  }

  bool HasUnitNorm(int64_t first) const {
    Number squares = 0;
    for (int64_t i = first; i < first + columns_; ++i) squares += Re(i) * Re(i) + Im(i) * Im(i);
    return std::fabs(std::sqrt(squares) - 1) <= std::sqrt(DtypeInfo::Of(parts_.dtype()).epsilon);
  }

  Structure structure_;
  TensorBase parts_;
  bool complex_;
  int64_t count_;
  int64_t rows_;  // Of what has the traits: a matrix, a row, or one complex element.
  int64_t columns_;
};

}  // namespace

bool HasStructure(const TensorBase& tensor, Structure structure) {
  return structure.empty() || StructureTest(tensor, structure).Passes();
}

}  // namespace thaw::internal
