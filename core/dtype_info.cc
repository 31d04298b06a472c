#include "thaw/core/dtype_info.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "thaw/core/text.h"

namespace thaw::internal {
namespace {

constexpr Number PowerOfTwo(int exponent) {
  Number power = 1;
  for (; exponent > 0; --exponent) power *= 2;
  for (; exponent < 0; ++exponent) power /= 2;
  return power;
}

template <typename T>
constexpr ValueSet Whole() {
  using Limits = std::numeric_limits<T>;
  return {Limits::digits, 1, 1, Limits::lowest(), Limits::max(), {}};
}

constexpr Number kIeeeSpecials[] = {kInfinity, kNaN};

// A binary format laid out as those of IEEE 754 are.
constexpr ValueSet Ieee(int digits, int max_exponent) {
  const Number epsilon = PowerOfTwo(1 - digits);
  const Number max = (2 - epsilon) * PowerOfTwo(max_exponent);
  return {digits, epsilon, PowerOfTwo(1 - max_exponent), -max, max, kIeeeSpecials};
}

constexpr Number kOnlyNan[] = {kNaN};

// Likewise, but with no infinity: the largest exponent has numbers too, all but the last.
constexpr ValueSet Finite(int digits, int bias) {
  const Number epsilon = PowerOfTwo(1 - digits);
  const Number max = (2 - 2 * epsilon) * PowerOfTwo(bias + 1);
  return {digits, epsilon, PowerOfTwo(1 - bias), -max, max, kOnlyNan};
}

template <typename T>
Number LoadAs([[maybe_unused]] const void* element) {
  if constexpr (kIsComplex<T>) {
    RefuseComplex(dtype_of<T>);
  } else {
    using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
    return static_cast<Number>(*static_cast<const Stored*>(element));
  }
}

template <typename T>
void StoreAs([[maybe_unused]] void* element, [[maybe_unused]] Number value) {
  if constexpr (kIsComplex<T>) {
    RefuseComplex(dtype_of<T>);
  } else {
    using Via = std::conditional_t<std::is_class_v<T>, double, Number>;
    *static_cast<T*>(element) = static_cast<T>(static_cast<Via>(value));
  }
}

#define THAW_X(enumerator, type, name, alias, category, values, dlpack_code, buffer_code) \
  {values,      Dtype::enumerator, name,         alias,        Category::category,        \
   buffer_code, sizeof(type),      LoadAs<type>, StoreAs<type>},
constexpr DtypeInfo kTable[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X

}  // namespace

void RefuseComplex(Dtype dtype) { Fail({"expected a dtype of real numbers, got ", dtype}); }

const DtypeInfo& DtypeInfo::Of(Dtype dtype) { return kTable[static_cast<size_t>(dtype)]; }

std::optional<Dtype> ParseDtype(std::string_view text) {
  std::string name = Lower(text);
  if (name.starts_with("torch.")) name.erase(0, name.find('.') + 1);
  for (const DtypeInfo& info : kTable) {
    if (name == info.name || (name == info.alias && !name.empty())) return info.dtype;
  }
  return std::nullopt;
}

bool DtypeInfo::Holds(const DtypeInfo& other) const {
  return category >= other.category && digits >= other.digits && lowest <= other.lowest &&
         max >= other.max && min_normal * epsilon <= other.min_normal * other.epsilon;
}

Number DtypeInfo::Ulp(Number x) const {
  if (is_integral()) return 1;
  constexpr uint64_t kExponentField = uint64_t{0x7ff} << 52;
  const Number magnitude = std::clamp(std::fabs(x), min_normal, max);
  const auto bits = std::bit_cast<uint64_t>(static_cast<double>(magnitude));
  const Number binade = std::bit_cast<double>(bits & kExponentField);
  // Narrowing to double may have carried into the next binade.
  return (binade > magnitude ? binade / 2 : binade) * epsilon;
}

Number DtypeInfo::Round(Number x) const {
  if (!std::isfinite(x)) return x;
  if (is_integral()) return std::rint(x);
  // A sum with this has no digits below an ULP, for any `x` that does not overflow anyway.
  const Number rounder = Ulp(x) / std::numeric_limits<Number>::epsilon();
  const Number rounded = std::copysign(std::fabs(x) + rounder - rounder, x);
  return std::fabs(rounded) > max ? std::copysign(kInfinity, x) : rounded;
}

Number DtypeInfo::Next(Number x) const {
  // Towards zero from a power of two, the spacing is that of the binade below.
  return Round(x + Ulp(x < 0 ? x + Ulp(x) / 2 : x));
}

}  // namespace thaw::internal

std::string_view thaw::to_string(Dtype dtype) {
  return static_cast<int>(dtype) < internal::kNumDtypes ? internal::DtypeInfo::Of(dtype).name
                                                        : "unknown";
}
