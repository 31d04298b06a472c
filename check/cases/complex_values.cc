#include "thaw/check/cases/complex_values.h"

#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "thaw/check/oracle/sample.h"
#include "thaw/core/element.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

using internal::Number;
using internal::Point;

// What goes with one part of a number.
enum class Partner : uint8_t {
  kAsDrawn,
  kZero,
  kSame,
  kSimilar,  // So that the squares of both overflow or underflow together.
  kSlight,   // About where it stops counting in the sum of their squares, or in their sum.
  kOrdinary,
  kSpecial,
  kUnit,  // Both give way to a point of the unit circle.
};

// A longer tensor has runs of equal values, which a saved case needs.
constexpr int64_t kLongestToVary = 1 << 19;
constexpr int kOddsAgainstPattern = 4;

// The partners that the elements of a tensor choose among, if they choose for themselves.
std::span<const Partner> PartnersOfElements(Fill fill) {
  using enum Partner;
  static constexpr std::array kOfSpecials = {kAsDrawn, kZero, kOrdinary, kOrdinary, kSpecial};
  static constexpr std::array kOfMagnitudes = {kAsDrawn, kZero,   kSame,    kSimilar,
                                               kSimilar, kSlight, kOrdinary};
  static constexpr std::array kOfOne = {kZero, kSlight, kSlight, kUnit};
  if (fill == Fill::kLanes || fill == Fill::kSpecials) return kOfSpecials;
  if (fill == Fill::kNearOne) return kOfOne;
  const bool spans = fill == Fill::kSweep || fill == Fill::kAnyBinade || fill == Fill::kDense;
  return spans ? kOfMagnitudes : std::span<const Partner>();
}

// `z` with one of its parts kept, which may end up as either, and the other chosen to go with it.
// It stays as it is if the domain does not allow that.
Point Paired(Point z, Partner partner, bool swaps, const Values& parts, Random& random) {
  const internal::DtypeInfo& format = parts.format();
  Number kept = z.real;
  Number other = z.imag;
  switch (partner) {
    case Partner::kAsDrawn:
      return z;
    case Partner::kZero:
      other = random.Sign() * Number{0};
      break;
    case Partner::kSame:
      other = random.Sign() * kept;
      break;
    case Partner::kSimilar:
      other = kept * (2 * random.Unit() - 1);
      break;
    case Partner::kSlight:
      other = std::ldexp(kept * (2 * random.Unit() - 1),
                         -static_cast<int>(random.Between(format.digits / 4, format.digits + 2)));
      break;
    case Partner::kOrdinary:
    case Partner::kSpecial:
      other = parts.Draw(partner == Partner::kSpecial ? Fill::kSpecials : Fill::kModerate, random);
      break;
    case Partner::kUnit: {
      const Number angle = 2 * std::numbers::pi_v<Number> * random.Unit();
      kept = format.Round(std::cos(angle));
      other = std::sin(angle);
    }
  }
  other = format.Round(other);
  if (other == 0 && !parts.Contains(other)) other = -other;
  if (!parts.Contains(kept) || !parts.Contains(other)) return z;
  return swaps ? Point(other, kept) : Point(kept, other);
}

}  // namespace

void WriteComplex(const Values& parts, Fill fill, const TensorBase& tensor, Random& random,
                  const std::function<void(const TensorBase&)>& write) {
  const int64_t count = tensor.numel();
  if (count == 0) return;
  const int64_t columns = tensor.dim() == 0 ? 1 : tensor.size(-1);
  const TensorBase planes = TensorBase::empty({2, count / columns, columns}, parts.format().dtype);
  write(planes);

  // Now and then all of an ordinary tensor is of one pattern, for a reduction to show.
  constexpr std::array kPatterns = {Partner::kZero, Partner::kZero, Partner::kSlight,
                                    Partner::kUnit};
  std::span<const Partner> partners = PartnersOfElements(fill);
  const bool is_patterned = fill == Fill::kModerate && random.OneIn(kOddsAgainstPattern);
  if (is_patterned) partners = std::span(kPatterns).subspan(random.Below(kPatterns.size()), 1);
  const bool all_swap = random.OneIn(2);
  for (int64_t i = 0; !partners.empty() && count <= kLongestToVary && i < count; ++i) {
    const Partner partner = random.Pick(partners);
    const Point z = Paired({NumberAt(planes, i), NumberAt(planes, count + i)}, partner,
                           is_patterned ? all_swap : random.OneIn(2), parts, random);
    SetNumber(planes, i, z.real);
    SetNumber(planes, count + i, z.imag);
  }
  const TensorBase flat = tensor.view({count});
  internal::RealParts(flat).copy_(planes.select(0, 0).view({count}));
  internal::ImaginaryParts(flat).copy_(planes.select(0, 1).view({count}));
}

Value WithImaginaryPart(const Value& real, const Values& parts, bool plain, Random& random) {
  using enum Partner;
  constexpr int kOddsAgainstReal = 3;
  constexpr std::array kPartners = {kAsDrawn, kAsDrawn, kZero, kSimilar, kSlight, kSpecial, kUnit};
  if (std::holds_alternative<std::monostate>(real)) return real;
  if (!plain && parts.Contains(0) && random.OneIn(kOddsAgainstReal)) return real;
  Point z(parts.format().Round(internal::AsNumber(real)), parts.Draw(Fill::kModerate, random));
  if (!plain) {
    const Partner partner = random.Pick(kPartners);
    z = Paired(z, partner, random.OneIn(2), parts, random);
  }
  return Complex128(static_cast<double>(z.real), static_cast<double>(z.imag));
}

}  // namespace thaw::check
