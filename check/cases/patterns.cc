#include "thaw/check/cases/patterns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {
namespace {

using internal::Number;

class PatternWriter {
 public:
  PatternWriter(const Values& values, const TensorBase& tensor, Random& random)
      : values_(values),
        tensor_(tensor),
        format_(internal::DtypeInfo::Of(tensor.dtype())),
        count_(tensor.numel()),
        length_(tensor.dim() == 0 ? 1 : tensor.size(-1)),
        random_(random) {}

  void Masked(int64_t variant) {
    const bool flags = values_.Count() == 2;
    const Number hidden = flags && variant / kMasks % 2 == 1 ? values_.high() : values_.low();
    Ordinary();
    if (flags) FillWith(tensor_, values_.low() + values_.high() - hidden);
    for (int64_t first = 0; first < count_; first += length_) {
      const auto hide = [&](int64_t from, int64_t to) {
        for (int64_t i = from; i < std::min(to, length_); ++i) Put(first + i, hidden);
      };
      const int64_t cut = random_.OneIn(2) ? Seam(length_, random_) : random_.Below(length_);
      switch (static_cast<Mask>(variant % kMasks)) {
        case Mask::kStart:
          hide(0, std::max<int64_t>(cut, 1));
          break;
        case Mask::kEnd:
          hide(std::max<int64_t>(cut, 1), length_);
          break;
        case Mask::kWholeRows:
          if (first == 0 || random_.OneIn(2)) hide(0, length_);
          break;
        case Mask::kRuns:
          for (int64_t i = 0, run = 0; i < length_; i += 2 * run) {
            run = AnyLength(length_ / 2);
            hide(i + run / 2, i + run / 2 + run);
          }
          break;
        case Mask::kAllButOne:
          hide(0, cut);
          hide(cut + 1, length_);
      }
    }
  }

  void Ties() {
    std::vector<Number> few(random_.Between(2, 4));
    for (Number& x : few) x = Any();
    Each([&](int64_t) { return random_.Pick(few); });
  }

  // Both orders of the two zeros, far apart and side by side.
  void ZeroTies(int64_t variant) {
    const Number sign = variant % 2 == 0 ? -1 : 1;
    Each([&](int64_t) { return Nearest(sign * std::fabs(Any())); });
    for (int64_t first = 0; first < count_; first += length_) {
      Number zero = random_.Sign() * Number{0};
      for (int64_t left = random_.Between(2, 4); left > 0; --left, zero = -zero) {
        if (values_.Contains(zero)) Put(first + random_.Below(length_), zero);
      }
    }
  }

  void Monotone(bool rises) {
    Ordinary();
    std::vector<Number> row(length_);
    for (int64_t first = 0; first < count_; first += length_) {
      for (int64_t i = 0; i < length_; ++i) row[i] = NumberAt(tensor_, first + i);
      std::ranges::sort(row);
      for (int64_t i = 0; i < length_; ++i) Put(first + i, row[rises ? i : length_ - 1 - i]);
    }
  }

  void Counting() {
    const Number span = Highest() - Lowest() + 1;
    Each([&](int64_t i) { return Nearest(Lowest() + std::fmod(static_cast<Number>(i), span)); });
  }

  void Ends() {
    const std::array ends = {Lowest(), Highest(), Highest(), Nearest(format_.Next(Lowest())),
                             Nearest(format_.Previous(Highest()))};
    Each([&](int64_t) { return random_.Pick(ends); });
  }

  void OneEnd(int64_t variant) { FillWith(tensor_, variant % 2 == 0 ? Lowest() : Highest()); }

  // None is zero, so that every term counts.
  void SmallIntegers() {
    constexpr int kMost = 3;
    Each([&](int64_t) {
      return values_.Admit(random_.Sign() * static_cast<Number>(random_.Between(1, kMost)),
                           random_);
    });
  }

  void Sparse() {
    const int64_t gap = 2 + static_cast<int64_t>(std::sqrt(static_cast<double>(length_)));
    Each([&](int64_t) { return random_.OneIn(gap) ? Any() : Nearest(0); });
  }

  // Lines are spiked in bands, so that a very large tensor still has the runs that let it be saved.
  // The bands between them stay ordinary, and show a fault wherever along the line it is.
  void Spikes(int64_t variant) {
    Ordinary();
    const int64_t dim = tensor_.dim() == 0 ? 0 : tensor_.dim() - 1 - variant / 2 % tensor_.dim();
    const int64_t length = tensor_.dim() == 0 ? 1 : tensor_.size(dim);
    const int64_t step = tensor_.dim() == 0 ? 1 : tensor_.stride(dim);
    const bool at_last = variant % 2 == 1;
    const int64_t band = Values::RunIn(count_);
    const auto is_spiked = [&](int64_t line) { return at_last || line / band % 2 == 0; };
    const Number nothing = Nearest(0);
    for (int64_t i = 0; i < count_; ++i) {
      if (is_spiked(i / (step * length) * step + i % step)) Put(i, nothing);
    }
    for (int64_t line = 0; line < count_ / length; ++line) {
      if (!is_spiked(line)) continue;
      const std::array<int64_t, 6> places = {
          length - 1,           length - 1, 0, Seam(length, random_), Seam(length, random_),
          random_.Below(length)};
      const int64_t place = at_last ? length - 1 : random_.Pick(places);
      Put((line / step * length + place) * step + line % step,
          values_.Draw(Fill::kModerate, random_));
    }
  }

  // What a compressor looks for: runs, copies of earlier text from near and far, and literals of a
  // small alphabet.
  void Repeats() {
    constexpr int64_t kLongestPiece = 1024;  // Past the longest match of the usual formats.
    std::vector<Number> alphabet(AnyLength(64) + 1);
    for (Number& x : alphabet) x = values_.Draw(Fill::kUniform, random_);
    for (int64_t i = 0; i < count_;) {
      const int64_t kind = i == 0 ? 0 : random_.Below(3);
      const int64_t distance = kind == 1 ? 1 : AnyLength(i);
      for (const int64_t end = std::min(count_, i + AnyLength(kLongestPiece)); i < end; ++i) {
        Put(i, kind == 0 ? random_.Pick(alphabet) : NumberAt(tensor_, i - distance));
      }
    }
  }

  void Noise() {
    const Number span = Highest() - Lowest() + 1;
    for (int64_t i = 0; i < count_; ++i) {
      Put(i, Nearest(Lowest() + std::floor(span * random_.Unit())));
    }
  }

 private:
  Number Lowest() const { return std::max(values_.low(), format_.lowest); }
  Number Highest() const { return std::min(values_.high(), format_.max); }
  Number Nearest(Number x) const { return std::clamp(format_.Round(x), Lowest(), Highest()) + 0; }

  // An integer may be an index, whose large values matter as much as its small ones.
  Fill usual() const { return format_.is_integral() ? Fill::kUniform : Fill::kModerate; }
  Number Any() { return values_.Draw(usual(), random_); }
  void Ordinary() { values_.Write(usual(), tensor_, random_, random_); }

  // From 1 to `most`, and as likely in one binade as in another.
  int64_t AnyLength(int64_t most) {
    const auto length = static_cast<int64_t>(std::pow(most + Number{1}, random_.Unit()));
    return std::clamp<int64_t>(length, 1, std::max<int64_t>(most, 1));
  }

  void Put(int64_t i, Number x) const { SetNumber(tensor_, i, x); }

  template <typename F>
  void Each(const F& value) {
    const int64_t run = Values::RunIn(count_);
    Number x = 0;
    for (int64_t i = 0; i < count_; ++i) {
      if (i % run == 0) x = value(i / run);
      Put(i, x);
    }
  }

  const Values& values_;
  const TensorBase& tensor_;
  const internal::DtypeInfo& format_;
  int64_t count_;
  int64_t length_;  // Of a row.
  Random& random_;
};

}  // namespace

void WritePattern(Fill fill, int64_t variant, const Values& values, const TensorBase& tensor,
                  Random& random) {
  if (tensor.numel() == 0) return;
  PatternWriter writer(values, tensor, random);
  switch (fill) {
    case Fill::kMasked:
      return writer.Masked(variant);
    case Fill::kTies:
      return writer.Ties();
    case Fill::kZeroTies:
      return writer.ZeroTies(variant);
    case Fill::kRising:
    case Fill::kFalling:
      return writer.Monotone(fill == Fill::kRising);
    case Fill::kCounting:
      return writer.Counting();
    case Fill::kEnds:
      return writer.Ends();
    case Fill::kOneEnd:
      return writer.OneEnd(variant);
    case Fill::kSmallIntegers:
      return writer.SmallIntegers();
    case Fill::kSparse:
      return writer.Sparse();
    case Fill::kSpikes:
      return writer.Spikes(variant);
    case Fill::kRepeats:
      return writer.Repeats();
    default:
      return writer.Noise();
  }
}

}  // namespace thaw::check
