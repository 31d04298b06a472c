#include "thaw/check/cases/typical.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {
namespace {

class TypicalDraws {
 public:
  using Way = Likeness::Way;

  TypicalDraws(const Likeness& likeness, spec::Range typical, int64_t count, Random& random)
      : likeness_(likeness),
        typical_(typical),
        random_(random),
        most_(std::max(-typical.low, typical.high)),
        odd_one_(random.OneIn(2) ? Seam(count, random) : random.Below(count)),
        few_{Usual(), Usual(), Usual()} {}

  // Before it is scaled.
  double At(int64_t index, int64_t row_length) {
    const bool is_odd = likeness_.variant % 2 == 1;
    switch (likeness_.way) {
      case Way::kUsual:
        return Usual();
      case Way::kPositive:
        return WithSign(Usual(), /*negative=*/false);
      case Way::kNegative:
        return WithSign(Usual(), /*negative=*/true);
      case Way::kBand:
        return WithSign(most_ / 4 * (1 + Unit()), is_odd);
      case Way::kOffset:
        return WithSign(std::ldexp(most_ / 4, 2 * likeness_.variant), is_odd) + Usual();
      case Way::kTies:
        return few_[random_.Below(std::ssize(few_))];
      case Way::kRound:
        return std::rint(Usual() / most_ * 8) / 2;
      case Way::kConstant:
        return few_[0];
      case Way::kSpread:
        return std::ldexp(Usual(), static_cast<int>(random_.Between(-Likeness::kMostExponent,
                                                                    Likeness::kMostExponent)));
      case Way::kDominant:
        return index == odd_one_ ? WithSign(64 * most_, is_odd) : Usual();
      case Way::kZeros:
        return is_odd || random_.OneIn(3) ? WithSign(0, random_.OneIn(4)) : Usual();
      case Way::kSpecial:
        return index != odd_one_        ? Usual()
               : likeness_.variant == 0 ? NAN
                                        : WithSign(INFINITY, !is_odd);
      case Way::kMasked:
        return typical_.low < 0 && IsMasked(index, row_length) ? -INFINITY : Usual();
    }
    return 0;
  }

 private:
  double Unit() { return static_cast<double>(random_.Unit()); }

  // Values of both signs are heaped in the middle, as weights and activations are.
  double Usual() {
    const bool is_heaped = typical_.low < 0 && typical_.high > 0;
    const double share = is_heaped ? (Unit() + Unit() + Unit()) / 3 : Unit();
    return typical_.low + (typical_.high - typical_.low) * share;
  }

  // As far as that sign is typical.
  double WithSign(double x, bool negative) const {
    return (negative ? typical_.low < 0 : typical_.high <= 0 && typical_.low < 0) ? -std::fabs(x)
                                                                                  : std::fabs(x);
  }

  bool IsMasked(int64_t index, int64_t row_length) const {
    if (likeness_.variant == 2) return index / row_length == odd_one_ / row_length;
    const int64_t place = index % row_length;
    return (likeness_.variant == 0 ? place : row_length - 1 - place) < row_length * 3 / 4;
  }

  Likeness likeness_;
  spec::Range typical_;
  Random& random_;
  double most_;
  int64_t odd_one_;
  std::array<double, 3> few_;
};

}  // namespace

void WriteTypical(const Likeness& likeness, spec::Range typical, const Values& values,
                  const TensorBase& tensor, Random& random) {
  const int64_t count = tensor.numel();
  if (count == 0) return;
  if (typical.low == 0 && typical.high == 0) return FillWith(tensor, 0);
  TypicalDraws draws(likeness, typical, count, random);
  const int64_t row_length = tensor.dim() == 0 ? 1 : tensor.size(-1);
  const double scale = std::ldexp(1.0, likeness.exponent);
  const auto most = static_cast<double>(values.format().max);
  // A long tensor repeats a prime number of values, which costs far less than drawing them all.
  constexpr int64_t kMostDrawn = 262147;
  const TensorBase wide = TensorBase::empty({std::min(count, kMostDrawn)}, Dtype::kFloat64);
  for (int64_t i = 0; i < wide.numel(); ++i) {
    const double x = draws.At(i, row_length) * scale;
    wide.data_ptr<double>()[i] = std::isfinite(x) ? std::clamp(x, -most, most) : x;
  }
  const TensorBase drawn = wide.to(tensor.dtype());
  for (int64_t i = 0; i < drawn.numel(); ++i) {
    const internal::Number x = NumberAt(drawn, i);
    if (!values.Contains(x)) SetNumber(drawn, i, values.Admit(x, random));
  }
  for (int64_t first = 0; first < count; first += kMostDrawn) {
    const int64_t length = std::min(kMostDrawn, count - first);
    tensor.view({count}).narrow(0, first, length).copy_(drawn.narrow(0, 0, length));
  }
}

}  // namespace thaw::check
