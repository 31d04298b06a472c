#include "thaw/check/structure/conditioned.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "thaw/check/oracle/sample.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

using internal::Trait;

// The greatest element stays between these, so that neither a determinant of a small matrix nor a
// square overflows, and an absolute tolerance still means something.
constexpr double kLeastPeak = 0.25;
constexpr double kGreatestPeak = 1024;

// Of two rows or two columns.
struct Rotation {
  void Apply(double& x, double& y) const {
    const double turned = cosine * x - sine * y;
    y = sine * x + cosine * y;
    x = turned;
  }

  int64_t first;
  int64_t second;
  double cosine;
  double sine;
};

double Between(double low, double high, Random& random) {
  return low + (high - low) * static_cast<double>(random.Unit());
}

// An orthogonal matrix, as the butterflies of an FFT, which mix every row into every other in
// n log n rotations. One time in four there are fewer, and leave zeros that a pivot must avoid.
std::vector<Rotation> Butterflies(int64_t n, Random& random) {
  constexpr double kEighth = std::numbers::pi / 4;
  const auto all = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(n - 1)));
  const int64_t layers = random.OneIn(4) ? random.Below(all + 1) : all;
  std::vector<Rotation> rotations;
  for (int64_t layer = layers; layer-- > 0;) {
    for (int64_t i = 0; i < n; ++i) {
      const int64_t partner = i ^ int64_t{1} << layer;
      if (partner < i || partner >= n) continue;
      // Near a diagonal, so that the elements come out of like size.
      const double angle = kEighth * (2 * random.Below(4) + Between(0.5, 1.5, random));
      rotations.push_back({i, partner, std::cos(angle), std::sin(angle)});
    }
  }
  return rotations;
}

// It is real until it is stored. Turning each row and each column by a phase then makes it complex,
// and changes neither its singular values nor the size of any element.
class ConditionedMatrix {
 public:
  ConditionedMatrix(const Mould& mould, const TensorBase& matrix, Random& random)
      : structure_(mould.structure),
        parts_(internal::PartsOf(matrix)),
        format_(internal::DtypeInfo::Of(parts_.dtype())),
        width_(internal::PartsIn(matrix.dtype())),
        rows_(matrix.size(0)),
        columns_(matrix.size(1)),
        signed_(-mould.low >= std::min<internal::Number>(mould.high, kLeastPeak)),
        reach_(static_cast<double>(std::min({signed_ ? -mould.low : mould.high, mould.high,
                                             format_.Round(std::sqrt(format_.max))}))),
        random_(random),
        elements_(rows_ * columns_) {}

  void Write() && {
    // Rotations give both signs, and fill a triangle in.
    if (structure_.has(Trait::kDiagonallyDominant) || structure_.is_triangular() || !signed_) {
      MakeDominant();
    } else {
      MakeFromSpectrum();
    }
    Store();
  }

 private:
  double& At(int64_t i, int64_t j) { return elements_[i * columns_ + j]; }
  bool is_definite() const { return structure_.has(Trait::kPositiveDefinite); }
  double DiagonalSign() { return is_definite() || !signed_ ? 1 : random_.Sign(); }

  // With no row or column adding up to more than s off the diagonal, and a diagonal of 2s to 4s,
  // the singular values are between s and 5s. A few elements carry half of each sum, and would be
  // missed.
  void MakeDominant() {
    const auto longer = static_cast<double>(std::max(rows_, columns_));
    std::vector<double> sums(rows_ + columns_);
    for (int64_t i = 0; i < rows_; ++i) {
      for (int64_t j = 0; j < columns_; ++j) {
        if (i == j || structure_.has(i < j ? Trait::kLower : Trait::kUpper)) continue;
        const double weight = random_.OneIn(1 + std::max(rows_, columns_) / 2) ? longer / 2 : 1;
        At(i, j) = structure_.is_mirrored() && j < i
                       ? At(j, i)
                       : weight * Between(signed_ ? -1 : 0, 1, random_);
        sums[i] += std::fabs(At(i, j));
        sums[rows_ + j] += std::fabs(At(i, j));
      }
    }
    const double most = std::max(std::ranges::max(sums), 1.0);
    for (int64_t i = 0; i < std::min(rows_, columns_); ++i) {
      At(i, i) = DiagonalSign() * most * Between(2, 4, random_);
    }
  }

  // A positive definite matrix that need not be well conditioned may lose a third of its digits.
  void MakeFromSpectrum() {
    double condition = kWellConditioned;
    if (!structure_.has(Trait::kWellConditioned) && random_.OneIn(2)) {
      condition = std::max(condition, 1 / std::cbrt(static_cast<double>(format_.epsilon)));
    }
    for (int64_t i = 0; i < std::min(rows_, columns_); ++i) {
      At(i, i) = DiagonalSign() * std::pow(condition, -Between(0, 1, random_));
    }
    const std::vector<Rotation> left = Butterflies(rows_, random_);
    const std::vector<Rotation> right =
        structure_.is_mirrored() ? left : Butterflies(columns_, random_);
    for (const Rotation& turn : left) {
      for (int64_t j = 0; j < columns_; ++j) turn.Apply(At(turn.first, j), At(turn.second, j));
    }
    for (int64_t i = 0; i < rows_; ++i) {
      for (const Rotation& turn : right) turn.Apply(At(i, turn.first), At(i, turn.second));
    }
    for (int64_t i = rows_ - 1; i > 0 && !structure_.is_mirrored(); --i) {
      const int64_t other = random_.Below(i + 1);
      if (other != i) std::swap_ranges(&At(i, 0), &At(i, 0) + columns_, &At(other, 0));
    }
  }

  // The elements' parts, in the tensor's order.
  std::vector<double> TakeParts() {
    if (width_ == 1) return std::move(elements_);
    std::vector<double> phases(rows_ + columns_);
    for (double& phase : phases) phase = signed_ ? Between(0, 2 * std::numbers::pi, random_) : 0;
    for (int64_t j = 0; structure_.is_mirrored() && j < columns_; ++j) {
      phases[rows_ + j] = structure_.is_conjugate() ? -phases[j] : phases[j];
    }
    std::vector<double> parts;
    for (int64_t i = 0; i < rows_; ++i) {
      for (int64_t j = 0; j < columns_; ++j) {
        const double phase = phases[i] + phases[rows_ + j];
        parts.insert(parts.end(), {At(i, j) * std::cos(phase), At(i, j) * std::sin(phase)});
      }
    }
    return parts;
  }

  void Store() {
    double peak = 0;
    for (int64_t k = 0; k < parts_.numel(); ++k) {
      const auto x = static_cast<double>(NumberAt(parts_, k));
      if (std::fabs(x) > std::fabs(peak)) peak = x;
    }
    const double size = std::min(std::clamp(std::fabs(peak), kLeastPeak, kGreatestPeak), reach_);
    peak = is_definite() || !signed_ ? size : std::copysign(size, peak);
    const std::vector<double> parts = TakeParts();
    const double own = std::ranges::max(parts, {}, [](double x) { return std::fabs(x); });
    for (int64_t k = 0; k < parts_.numel(); ++k) {
      SetNumber(parts_, k, format_.Round(parts[k] / own * peak) + 0);
    }
  }

  internal::Structure structure_;
  TensorBase parts_;
  const internal::DtypeInfo& format_;
  int64_t width_;
  int64_t rows_;
  int64_t columns_;
  bool signed_;   // Whether the domain has room for negative elements.
  double reach_;  // The greatest size that an element may have.
  Random& random_;
  std::vector<double> elements_;
};

}  // namespace

void WriteConditioned(const Mould& mould, const TensorBase& matrix, Random& random) {
  ConditionedMatrix(mould, matrix, random).Write();
}

}  // namespace thaw::check
