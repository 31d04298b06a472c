#include "thaw/check/search/dictionary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "thaw/check/cases/geometry.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr size_t kMostConstants = 192;  // For one argument, before they are given both signs.

// Whether a person might have typed it. Bits that are read as the wrong type seldom are so.
template <typename T>
bool IsShort(Number x) {
  constexpr int kMostCharacters = std::string_view("1.23456e+00").size();
  std::array<char, kMostCharacters> text = {};
  return std::to_chars(text.data(), text.data() + text.size(), static_cast<T>(x),
                       std::chars_format::scientific)
             .ec == std::errc();
}

template <typename T>
void AddIfNormal(T x, std::set<Number>& numbers) {
  if (std::isnormal(x)) numbers.insert(std::fabs(x));
}

}  // namespace

void Dictionary::Add(Number x) {
  AddIfNormal(static_cast<float>(x), floats_);
  AddIfNormal(static_cast<double>(x), doubles_);
  if (x == std::floor(x)) AddIfNormal(x, integers_);
}

void Dictionary::AddBits(uint32_t bits) {
  AddIfNormal(std::bit_cast<float>(bits), floats_);
  // Some kernels compare the high half of a double alone.
  AddIfNormal(std::bit_cast<double>(uint64_t{bits} << 32), unlikely_);
  const auto low = static_cast<uint16_t>(bits);
  if (bits != 0x10001U * low) return;
  integers_.insert({static_cast<Number>(low), std::fabs(Number{1} * static_cast<int16_t>(low))});
  const auto byte = static_cast<uint8_t>(low);
  if (low != 0x101 * byte) return;
  integers_.insert({static_cast<Number>(byte), std::fabs(Number{1} * static_cast<int8_t>(byte))});
}

void Dictionary::Add(Word word) {
  const auto whole = static_cast<int64_t>(word.bits);
  const auto low = static_cast<uint32_t>(word.bits);
  const auto high = static_cast<uint32_t>(word.bits >> 32);
  const bool is_narrow = word.is_immediate && (whole == static_cast<int32_t>(low) || high == 0);
  for (const uint32_t half : {low, is_narrow ? low : high}) {
    AddBits(half);
    const Number size = std::fabs(Number{1} * static_cast<int32_t>(half));
    // In memory, a large one is more often a float.
    AddIfNormal(size, is_narrow || size <= kMostPlanned || low == high ? integers_ : unlikely_);
    AddIfNormal(Number{1} * half, unlikely_);
  }
  if (is_narrow) return;
  if (low != high) AddIfNormal(std::bit_cast<double>(word.bits), doubles_);
  AddIfNormal(Number{1} * whole, word.is_immediate ? integers_ : unlikely_);
}

std::vector<Number> Dictionary::For(const Values& values, Reach reach, Random& random) const {
  const internal::DtypeInfo& format = values.format();
  std::set<Number> found;
  const auto take = [&](const std::set<Number>& from, const auto& is_wanted) {
    std::vector<Number> fitting;
    for (const Number each : from) {
      const Number x = format.Round(each);
      const bool fits = std::isfinite(x) && x != 0 && (values.Contains(x) || values.Contains(-x));
      if (fits && is_wanted(each)) fitting.push_back(x);
    }
    while (!fitting.empty() && found.size() < kMostConstants) {
      std::swap(fitting[random.Below(std::ssize(fitting))], fitting.back());
      found.insert(fitting.back());
      fitting.pop_back();
    }
  };
  const auto any = [](Number) { return true; };
  if (format.is_integral()) {
    take(integers_, any);
  } else if (format.digits > std::numeric_limits<float>::digits) {
    take(doubles_, any);
    take(floats_, IsShort<float>);
  } else {
    take(floats_, any);
    take(doubles_, IsShort<double>);
  }
  if (reach == Reach::kAll) {
    for (const auto* rest : {&floats_, &doubles_, &integers_, &unlikely_}) take(*rest, any);
  }
  std::vector<Number> numbers;
  for (const Number x : found) numbers.insert(numbers.end(), {-x, x});
  std::erase_if(numbers, [&](Number x) { return !values.Contains(x); });
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<int64_t> Dictionary::Sizes(int64_t least) const {
  return {integers_.lower_bound(least), integers_.upper_bound(kMostPlanned)};
}

}  // namespace thaw::check
