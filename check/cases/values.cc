#include "thaw/check/cases/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>
#include <numbers>
#include <tuple>

#include "thaw/check/cases/complex_values.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/core/element.h"

namespace thaw::check {

using internal::kInfinity;
using internal::Number;

namespace {

// A long tensor repeats this many values. It is a prime, so no kernel's blocks are in step with it.
constexpr int64_t kPool = 4093;

// In a tensor that is longer still, each value is a run of equal elements. A saved case holds a run
// once, and would otherwise be too large to be read back.
constexpr int64_t kTooLongToSave = 5 << 18;
constexpr int64_t kRepeatedRun = 61;

// A moderate value times kOutlier stands out, and times kBackground is lost beside it. The two are
// 22 binades apart, so a float's sum still feels both.
constexpr Number kOutlier = 1024;
constexpr Number kBackground = 0x1p-12L;
constexpr Number kPeakHeight = 0x1p14L;  // Above any outlier, and within a half's range.

constexpr int kMostModerate = 8;
constexpr Number kIntegerScale = 16;  // Moderate reals become the integers up to 126.
constexpr Number kUniformReach = 100;
constexpr int kMiddleBinades = 12;  // On either side of 1, where most real data is.

// One element in so many is special. Both are coprime to kLanes, so each lane gets its turn.
constexpr int64_t kLaneSpacing = 3;
constexpr int64_t kSprinkleSpacing = 31;

constexpr int kHalves = 256;  // Up to 128, which covers a small table or a factorial.
constexpr Number kLastExactPowerOfTen = 1e22L;  // In a double.
constexpr Number kFirstRoot = 11;               // The squares of smaller ones are among the halves.
constexpr Number kRootRatio = 2.3L;             // Near one a binade, and out of step with them.
constexpr int kQuadrantsInTurn = 8;      // Two whole turns. After them the multiples thin out,
constexpr int kMostQuadrants = 1 << 24;  // until a float cannot tell one from the next.

// Positive values at which common functions are exact, tie, cross zero, overflow or underflow.
// Random draws all but never meet one.
std::vector<Number> NotableValues(const internal::DtypeInfo& format) {
  std::vector<Number> values;
  const auto add_with_neighbours = [&](Number x) {
    x = format.Round(x);
    if (x < format.max) values.insert(values.end(), {format.Previous(x), x, format.Next(x)});
  };
  for (int halves = 1; halves <= kHalves; ++halves) values.push_back(format.Round(halves * 0.5L));
  for (Number power = 10; power <= kLastExactPowerOfTen; power *= 10) add_with_neighbours(power);

  const Number most_whole = std::ldexp(Number{1}, format.digits);
  for (Number root = kFirstRoot; root < most_whole; root = std::floor(root * kRootRatio)) {
    for (const Number x : {root + 0.5L, root * root, root * root * root}) {
      if (x < most_whole) add_with_neighbours(x);
    }
  }
  if (format.is_integral()) return values;

  for (int k = 1; k < kMostQuadrants; k = k < kQuadrantsInTurn ? k + 1 : 3 * k + 1) {
    add_with_neighbours(k * std::numbers::pi_v<Number> / 2);
  }
  for (const Number x :
       {std::numbers::e_v<Number>, std::numbers::sqrt2_v<Number>, std::numbers::ln2_v<Number>}) {
    add_with_neighbours(x);
    add_with_neighbours(x / 2);
  }
  for (const Number end :
       {format.max, 2 * format.max, format.min_normal, format.Ulp(0) / 2, format.epsilon / 4}) {
    for (const Number x : {std::log(end), std::log2(end), std::log10(end)}) {
      add_with_neighbours(std::fabs(x));
    }
  }
  return values;
}

}  // namespace

int64_t Seam(int64_t count, Random& random) {
  const int64_t block = int64_t{1}
                        << random.Between(1, std::bit_width(static_cast<uint64_t>(count)));
  constexpr std::array kThreadCounts = {2, 3, 4, 7, 8};
  const int64_t parts = random.Pick(kThreadCounts);
  const std::array seams = {
      count, count / block * block, block,
      (count + random.Below(2) * (parts - 1)) / parts * random.Between(1, parts)};
  return std::clamp<int64_t>(random.Pick(seams) - random.Below(2), 0, count - 1);
}

int64_t Values::RunIn(int64_t count) { return count > kTooLongToSave ? kRepeatedRun : 1; }

std::pair<Number, Number> Values::EndsOf(Dtype dtype, const std::optional<spec::Range>& domain) {
  const internal::DtypeInfo& format = internal::DtypeInfo::Of(internal::PartDtype(dtype));
  // The least value of the dtype that is not below `x`.
  const auto up = [&](Number x) {
    const Number rounded = format.Round(std::isinf(x) ? x : std::max(x, format.lowest));
    return rounded < x ? format.Next(rounded) : rounded;
  };
  Number low = domain ? up(domain->low) : -kInfinity;
  Number high = domain ? -up(-domain->high) : kInfinity;
  if (domain && domain->high > format.max && std::isfinite(domain->high)) high = format.max;
  if (format.is_integral()) {
    low = std::max(low, format.lowest);
    high = std::min(domain ? std::floor(Number{domain->high}) : kInfinity, format.max);
  }
  if (format.is_floating() && !format.has_infinity()) {
    low = std::max(low, format.lowest);
    high = std::min(high, format.max);
  }
  return {low, high};
}

Values::Values(Dtype dtype, const std::optional<spec::Range>& domain,
               const std::vector<Number>& landmarks)
    : dtype_(internal::PartDtype(dtype)),
      format_(&internal::DtypeInfo::Of(dtype_)),
      unbounded_(!domain) {
  const internal::DtypeInfo& format = *format_;
  std::tie(low_, high_) = EndsOf(dtype_, domain);
  if (empty()) return;

  const Number least = std::max({Number{0}, low_, -high_});
  const Number most = std::min(std::max(-low_, high_), format.max);
  for (Number power = format.Ulp(0); power <= most; power *= 2) {
    if (2 * power > least) binades_.push_back(power);
  }
  if (binades_.empty()) binades_.push_back(1);
  AddSpecials(landmarks);
  AddSweep();
}

// A domain that starts at 0 leaves out -0.
bool Values::Contains(Number x) const {
  if (std::isnan(x)) return unbounded_ && format_->is_floating();
  return x >= low_ && x <= high_ &&
         !(x == 0 && low_ == 0 && std::signbit(x) && format_->is_floating());
}

void Values::AddSpecials(const std::vector<Number>& landmarks) {
  const internal::DtypeInfo& f = *format_;
  std::vector<Number> wanted = {
      0, 1, 2, 3, f.Next(1), f.Previous(1), f.max, f.Previous(f.max), std::sqrt(f.max), f.max / 2};
  wanted.insert(wanted.end(), f.specials.begin(), f.specials.end());
  if (f.is_floating()) {
    wanted.insert(wanted.end(),
                  {0.5, f.Ulp(0), f.min_normal, f.Previous(f.min_normal), f.epsilon,
                   std::sqrt(f.min_normal), 1 / f.epsilon + 1, 0.5 / f.epsilon + 0.5});
  } else {  // The first that a float, an int32 or a double cannot hold.
    wanted.insert(wanted.end(), {0x1p24L + 1, 0x1p31L, 0x1p32L + 1, 0x1p53L + 1});
  }
  for (const Number landmark : landmarks) {
    const Number x = f.Round(landmark);
    if (std::isfinite(x)) wanted.insert(wanted.end(), {x, f.Next(x), f.Previous(x)});
  }
  for (const Number x : wanted) specials_.insert(specials_.end(), {f.Round(x), -f.Round(x)});
  specials_.insert(specials_.end(), {low_, high_, f.Next(low_), f.Previous(high_)});
  std::erase_if(specials_, [&](Number x) { return !Contains(x); });
  for (Number& x : specials_) x = f.is_floating() ? x : x + 0;  // An integer has one zero.

  extremes_ = {low_, high_};
  for (const Number x : {internal::kNaN, Number{0}, f.Ulp(0)}) {
    for (const Number y : {x, -x}) {
      if (f.is_floating() && Contains(y)) extremes_.push_back(y);
    }
  }
}

void Values::AddSweep() {
  if (format_->size <= kMostBytesSwept) {
    static_assert(std::endian::native == std::endian::little);
    for (int i = 0; i < 1 << (CHAR_BIT * format_->size); ++i) {
      const auto bits = static_cast<uint16_t>(i);
      sweep_.push_back(internal::Element::At(&bits, dtype_, 0).value());
    }
  } else {
    // These do not depend on the seed; kAnyBinade adds ones that do.
    Random random(0);
    for (const Number power : binades_) {
      // The last two bits take every value, since a fault in one binade is often one of rounding.
      const Number some = format_->Round(power * (1 + random.Unit() / 2));
      for (const Number x : {power, format_->Next(power), format_->Previous(2 * power)}) {
        sweep_.insert(sweep_.end(), {x, -x});
      }
      for (int ulps = 0; ulps < 4; ++ulps) {
        sweep_.push_back(format_->Round(some + ulps * format_->Ulp(some)) *
                         (ulps % 2 == 0 ? 1 : -1));
      }
      sweep_.push_back(format_->Round(power * (1.5L + random.Unit() / 2)) * random.Sign());
    }
    for (const Number x : NotableValues(*format_)) sweep_.insert(sweep_.end(), {x, -x + 0});
    sweep_.insert(sweep_.end(), specials_.begin(), specials_.end());
  }
  std::erase_if(sweep_, [&](Number x) { return !Contains(x); });
}

std::optional<Number> Values::Count() const {
  return format_->is_floating() ? std::nullopt : std::optional(high_ - low_ + 1);
}

int64_t Values::Length(Fill fill) const {
  if (fill == Fill::kLanes) return std::ssize(specials_) * kLanes * kLaneSpacing;
  return fill == Fill::kSweep ? std::ssize(sweep_) : std::ssize(binades_) * kRun;
}

Number Values::Admit(Number x, Random& random) const {
  x = format_->Round(x);
  if (format_->is_integral()) x += 0;  // As a Scalar, -0 would be a real number.
  if (Contains(x)) return x;
  if (Contains(-x)) return -x;
  const Number reach = kMostModerate * std::max({Number{1}, low_, -high_});
  if (std::isinf(reach)) return low_;
  const Number low = std::max({low_, -reach, format_->lowest});
  const Number high = std::min({high_, reach, format_->max});
  return std::clamp(format_->Round(low + (high - low) * random.Unit()), low, high) + 0;
}

Number Values::Clamp(Number x) const {
  if (x < 0 ? low_ >= 0 : high_ <= 0) x = -x;
  return std::clamp(format_->Round(x), std::max(low_, format_->lowest),
                    std::min(high_, format_->max)) +
         0;
}

Number Values::Moderate(Random& random) const {
  constexpr std::array kBinades = {0.125, 0.25, 0.5, 1.0, 2.0, 4.0};
  const Number magnitude = random.Pick(kBinades) * (1 + random.Unit());
  return random.Sign() * (format_->is_floating() ? magnitude : kIntegerScale * magnitude - 2);
}

// Half are at an end of the range, where a kernel underflows or overflows.
Number Values::Binade(Random& random) const {
  const auto last = std::ssize(binades_) - 1;
  const int64_t near_end = std::min<int64_t>(last, random.Below(format_->digits));
  switch (random.Below(4)) {
    case 0:
      return binades_[near_end];
    case 1:
      return binades_[last - near_end / 4];
    default:
      return random.Pick(binades_);
  }
}

Number Values::Draw(Fill fill, Random& random) const {
  const auto shrunk = [&](int most) {
    return std::ldexp(random.Sign() * random.Unit(), -static_cast<int>(random.Below(most)));
  };
  switch (fill) {
    case Fill::kPositive:
      return Admit(std::fabs(Moderate(random)), random);
    case Fill::kSpecials:
      return random.Pick(specials_);
    case Fill::kAnyBinade:
      return Admit(random.Sign() * random.Pick(binades_) * (1 + random.Unit()), random);
    case Fill::kRound:
      return Admit(static_cast<Number>(random.Between(-kMostModerate, kMostModerate)) /
                       (random.OneIn(3) ? 2 : 1),
                   random);
    case Fill::kUniform: {
      const bool bounded = std::isfinite(high_ - low_);
      return Admit(bounded ? low_ + (high_ - low_) * random.Unit()
                           : 2 * kUniformReach * random.Unit() - kUniformReach,
                   random);
    }
    case Fill::kDominant:
    case Fill::kSeams:
      return Clamp(Moderate(random) * kBackground);
    case Fill::kPeak:
      return Draw(Contains(0) ? Fill::kDominant : Fill::kModerate, random);
    case Fill::kNearOne:
      return Admit(1 + shrunk(format_->digits), random);
    case Fill::kSmall:
      return Admit(shrunk(2 * format_->digits), random);
    default:
      return Admit(Moderate(random), random);
  }
}

void Values::WriteDense(const TensorBase& tensor, Random& random) const {
  constexpr uint64_t kSignAndFraction = 0x800fffffffffffff;
  constexpr int kBias = 1023;
  constexpr int kFractionBits = 52;
  const auto low = static_cast<double>(low_);
  const auto high = static_cast<double>(high_);
  const auto in_binades = [&](int least, int count) {
    const uint64_t bits = random.Bits();
    const uint64_t field = kBias + least + random.Below(count);
    return std::bit_cast<double>((bits & kSignAndFraction) | field << kFractionBits);
  };
  const int least = std::max(std::ilogb(binades_.front()), 1 - kBias);
  const int count = std::max(std::ilogb(binades_.back()) - least + 1, 1);
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    double x =
        i % 2 == 0 ? in_binades(least, count) : in_binades(-kMiddleBinades, 2 * kMiddleBinades);
    if (x < low || x > high) x = -x;
    SetNumber(tensor, i, x >= low && x <= high ? Admit(x, random) : Draw(Fill::kUniform, random));
  }
  // A quiet NaN whose payload carries into the sign if it is rounded like a number.
  if (format_->size == sizeof(int32_t) && Contains(internal::kNaN)) {
    static_cast<int32_t*>(tensor.data_ptr())[random.Below(tensor.numel())] = INT32_MAX;
  }
}

void Values::WriteChosen(Fill fill, const TensorBase& tensor, int64_t place, Random& random) const {
  if (tensor.numel() == 0) return;
  if (fill == Fill::kExtreme || fill == Fill::kLargest) {
    const Number largest = std::clamp(format_->max, low_, high_);
    return FillWith(tensor,
                    fill == Fill::kLargest ? largest : extremes_[place % std::ssize(extremes_)]);
  }
  if (is_complex(tensor.dtype())) {
    // The odd part is the real or the imaginary one by turns.
    const int64_t odd = place % tensor.numel() + place % 2 * tensor.numel();
    return WriteComplex(*this, fill, tensor, random,
                        [&](const TensorBase& real) { WriteChosen(fill, real, odd, random); });
  }
  Write(fill, tensor, random, random);
  // An infinity would turn most results into NaN.
  Number x = fill == Fill::kDip ? std::max(low_, std::min(high_, Number{0}) - kPeakHeight)
                                : std::min(high_, std::max(low_, Number{0}) + kPeakHeight);
  if (fill == Fill::kOneNan && Contains(internal::kNaN)) x = internal::kNaN;
  SetNumber(tensor, place % tensor.numel(), Admit(x, random));
}

void Values::WriteInOrder(const TensorBase& tensor, int64_t first, int64_t stride) const {
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    SetNumber(tensor, i, sweep_[(first + i) / stride % std::ssize(sweep_)]);
  }
}

void Values::WriteMultiples(const TensorBase& tensor, const std::vector<Number>& factors,
                            Random& random) const {
  if (is_complex(tensor.dtype())) return WriteMultiples(internal::PartsOf(tensor), factors, random);
  // By turns: a moderate value, a swept one, and multiples near a swept one and near an end.
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    Number x = i % 4 == 0 ? Draw(Fill::kModerate, random) : random.Pick(sweep_);
    if (i % 4 == 3) x = random.OneIn(2) ? high_ : low_;
    const Number factor = random.Pick(factors);
    if (i % 4 >= 2 && factor != 0) {
      const Number quotient = std::trunc(x / factor);
      const Number multiple =
          (quotient - std::copysign(static_cast<Number>(random.Below(2)), quotient)) * factor;
      const Number near = format_->Round(multiple + static_cast<Number>(random.Between(-1, 1))) + 0;
      x = std::isfinite(near) && Contains(near) ? near : Draw(Fill::kUniform, random);
    }
    SetNumber(tensor, i, x);
  }
}

void Values::Relate(const TensorBase& model, const TensorBase& tensor, Random& random) const {
  if (is_complex(model.dtype()) || is_complex(tensor.dtype())) {
    return Relate(internal::PartsOf(model), internal::PartsOf(tensor), random);
  }
  const internal::DtypeInfo& f = *format_;
  for (int64_t i = 0; i < std::min(model.numel(), tensor.numel()); ++i) {
    const Number x = NumberAt(model, i);
    if (!std::isfinite(f.Round(x))) continue;
    const Number gap = std::ldexp(random.Unit() - 0.5L, -static_cast<int>(random.Below(f.digits)));
    const auto times =
        static_cast<Number>(random.Between(2, int64_t{2} << random.Below(kMiddleBinades)));
    const std::array kin = {x,         f.Next(f.Round(x)), f.Previous(f.Round(x)), x * (1 + gap),
                            x * times, x * (times + 0.5L)};
    const Number y = f.Round(random.Pick(kin) * (random.OneIn(3) ? -1 : 1));
    if (Contains(y)) SetNumber(tensor, i, y);
  }
}

// The ends are where a loop is likeliest to lose an element. Tensors that end in the same dimension
// get their outliers in the same columns.
void Values::WriteOutliers(Fill fill, const TensorBase& tensor, Random& random,
                           Random seams) const {
  const int64_t count = tensor.numel();
  const auto put = [&](int64_t i) {
    Number x = fill == Fill::kOneSpecial ? Draw(Fill::kSpecials, random)
                                         : Clamp(Moderate(random) * kOutlier);
    if (fill == Fill::kOneSpecial && random.OneIn(2)) {
      const Number singular = random.OneIn(2) ? internal::kNaN : random.Sign() * kInfinity;
      if (Contains(singular)) x = singular;
    }
    SetNumber(tensor, i, x);
  };
  if (fill != Fill::kSeams) {
    put(seams.OneIn(2) ? count - 1 : seams.OneIn(3) ? 0 : seams.Below(count));
    return;
  }
  const int64_t columns = tensor.dim() == 0 ? 1 : tensor.size(-1);
  // A longer sum is allowed more error, so each outlier must be a larger share of it.
  constexpr int64_t kLong = 200000;
  const int outliers = count < kLong ? 16 : 4;
  for (int k = 0; k < outliers; ++k) {
    const int64_t column = Seam(columns, seams);
    put(Seam(count / columns, random) * columns + column);
  }
}

void Values::Write(Fill fill, const TensorBase& tensor, Random& random, const Random& seams) const {
  const int64_t count = tensor.numel();
  if (count == 0) return;
  if (is_complex(tensor.dtype())) {
    return WriteComplex(*this, fill, tensor, random,
                        [&](const TensorBase& real) { Write(fill, real, random, seams); });
  }
  if (fill == Fill::kDense) return WriteDense(tensor, random);
  const Number scale = Binade(random);
  const Number centre = Admit(Moderate(random) * (random.OneIn(3) ? scale / 4 : kOutlier), random);
  const int lost_bits = static_cast<int>(random.Between(format_->digits / 3, format_->digits - 1));
  const Number spread = std::ldexp(std::isfinite(centre) ? centre : 1, -lost_bits);
  const int64_t start = random.Below(std::ssize(sweep_) * std::ssize(binades_));

  // Pairs far above the moderate values, which leave only their last bits.
  constexpr Number kCancellingScale = 64;
  constexpr Number kCancellingUlps = 4;
  Number previous = 0;
  const auto value = [&](int64_t i) {
    switch (fill) {
      case Fill::kLanes:
        if (i % kLaneSpacing != 0) return Draw(Fill::kPositive, random);
        return specials_[(start + i / (kLaneSpacing * kLanes)) % std::ssize(specials_)];
      case Fill::kSweep:
        return sweep_[(start + i) % std::ssize(sweep_)];
      case Fill::kScaled:  // The largest come out in the binade of `scale`.
        return Admit(Moderate(random) * scale / (kMostModerate / 2.0L) /
                         (format_->is_floating() ? 1 : kIntegerScale),
                     random);
      case Fill::kScaledRuns: {
        const Number binade = binades_[(start + i / kRun) % std::ssize(binades_)];
        return Admit(random.Sign() * binade * (1 + random.Unit()), random);
      }
      case Fill::kOffset:
        return Admit(centre + spread * (2 * random.Unit() - 1), random);
      case Fill::kConstant:
        return centre;
      case Fill::kSprinkled:
        if (i % kSprinkleSpacing != 0) return Draw(Fill::kModerate, random);
        return specials_[(start + i / kSprinkleSpacing) % std::ssize(specials_)];
      case Fill::kCancelling:
        if (i % 2 == 0) return Admit(Moderate(random) * kCancellingScale, random);
        return Admit(-previous * (1 + kCancellingUlps * format_->epsilon * random.Unit()), random);
      default:
        return Draw(fill, random);
    }
  };
  const bool listed = fill == Fill::kLanes || fill == Fill::kSweep || fill == Fill::kScaledRuns ||
                      fill == Fill::kSpecials;
  const int64_t run = listed ? 1 : RunIn(count);
  const int64_t distinct = listed ? count : std::min(count, kPool * run);
  for (int64_t i = 0; i < distinct; ++i) {
    if (i % run == 0) previous = value(i / run);
    SetNumber(tensor, i, previous);
  }
  auto* bytes = static_cast<std::byte*>(tensor.data_ptr());
  const int64_t size = tensor.element_size();
  for (int64_t i = distinct; i < count; i += distinct) {
    std::memcpy(bytes + i * size, bytes, std::min(distinct, count - i) * size);
  }
  if (fill == Fill::kOneSpecial || fill == Fill::kDominant || fill == Fill::kSeams) {
    WriteOutliers(fill, tensor, random, seams);
  }
}

}  // namespace thaw::check
