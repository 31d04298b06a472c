// The text of a saved tensor's elements.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "thaw/dispatch/cases/saved_case.h"

namespace thaw::cases {
namespace {

constexpr std::string_view kNan = "nan:";
constexpr char kBetweenParts = ',';  // Of a complex number: 1.5,-2.
constexpr std::string_view kSpaces = " \t\r\n";

// The type that <charconv> takes for T. A bool is its byte, so that a 2 stays a 2.
template <typename T>
using Spelt = std::conditional_t<std::is_class_v<T>, float,
                                 std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>;
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <typename... Arguments>
void Append(std::string& text, Arguments... arguments) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), arguments...).ptr);
}

template <typename T, typename... Base>
bool Parse(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

void AppendElement(std::string& text, const std::byte* element, Dtype dtype) {
  if (is_complex(dtype)) {
    const Dtype part = internal::PartDtype(dtype);
    AppendElement(text, element, part);
    return AppendElement(text += kBetweenParts, element + element_size(part), part);
  }
  internal::VisitRealDtype(dtype, [&]<typename T>(std::type_identity<T>) {
    const auto value = static_cast<Spelt<T>>(*reinterpret_cast<const Stored<T>*>(element));
    if (!std::isnan(value)) return Append(text, value);
    uint64_t bits = 0;
    std::memcpy(&bits, element, sizeof(T));
    Append(text += kNan, bits, 16);
  });
}

bool ParseElement(std::string_view text, std::byte* element, Dtype dtype) {
  if (is_complex(dtype)) {
    const Dtype part = internal::PartDtype(dtype);
    const size_t comma = text.find(kBetweenParts);
    return comma != std::string_view::npos && ParseElement(text.substr(0, comma), element, part) &&
           ParseElement(text.substr(comma + 1), element + element_size(part), part);
  }
  if (is_floating_point(dtype) && text.starts_with(kNan)) {
    uint64_t bits = 0;
    const bool parsed = Parse(text.substr(kNan.size()), bits, 16);
    std::memcpy(element, &bits, element_size(dtype));
    return parsed && bits >> (8 * element_size(dtype) - 1) <= 1;
  }
  return internal::VisitRealDtype(dtype, [&]<typename T>(std::type_identity<T>) {
    Spelt<T> value{};
    const bool parsed = Parse(text, value);
    *reinterpret_cast<Stored<T>*>(element) = static_cast<Stored<T>>(value);
    return parsed;
  });
}

}  // namespace

std::string FormatComplex(Complex128 z) {
  std::string text;
  AppendElement(text, reinterpret_cast<const std::byte*>(&z), dtype_of<Complex128>);
  return text;
}

std::optional<Complex128> ParseComplex(std::string_view text) {
  Complex128 z = {0, 0};
  const bool parsed = ParseElement(text, reinterpret_cast<std::byte*>(&z), dtype_of<Complex128>);
  return parsed ? std::optional(z) : std::nullopt;
}

std::string FormatElements(const TensorBase& values) {
  const auto* data = static_cast<const std::byte*>(values.data_ptr());
  const int64_t size = values.element_size();
  std::string text;
  for (int64_t i = 0; i < values.numel();) {
    const std::byte* element = data + i * size;
    int64_t run = 1;
    while (i + run < values.numel() && std::memcmp(element, element + run * size, size) == 0) ++run;
    if (i > 0) text += ' ';
    AppendElement(text, element, values.dtype());
    if (run > 1) Append(text += '*', run);
    i += run;
  }
  return text;
}

void ParseElements(std::string_view text, const TensorBase& values) {
  auto* data = static_cast<std::byte*>(values.data_ptr());
  const int64_t size = values.element_size();
  int64_t count = 0;
  for (size_t at = text.find_first_not_of(kSpaces); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kSpaces, at) - at);
    at = text.find_first_not_of(kSpaces, at + word.size());
    const size_t star = word.find('*');
    int64_t run = 1;
    THAW_CHECK(star == std::string_view::npos || (Parse(word.substr(star + 1), run) && run > 0),
               "expected VALUE*COUNT, got \"", word.substr(0, 40), "\"");
    THAW_CHECK(run <= values.numel() - count, "expected ", values.numel(), " values, got more");
    std::byte* first = data + count * size;
    THAW_CHECK(ParseElement(word.substr(0, star), first, values.dtype()), "expected a ",
               values.dtype(), " value, got \"", word.substr(0, 40), "\"");
    for (int64_t k = 1; k < run; ++k) std::memcpy(first + k * size, first, size);
    count += run;
  }
  THAW_CHECK(count == values.numel(), "expected ", values.numel(), " values, got ", count);
}

}  // namespace thaw::cases
