#include "thaw/check/report/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "thaw/core/error.h"
#include "thaw/core/json.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;
using internal::DtypeInfo;
using internal::Number;

// One more than a float64 needs, to show which way a true value rounds.
constexpr int kRealDigits = std::numeric_limits<double>::max_digits10 + 1;

// The fewest characters that read back as `x`. fmt would write 1e+08 in full.
template <typename Float>
std::string Shortest(Float x) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), x).ptr};
}

// `dtype` is null for a real number.
std::string DecimalOf(Number x, const DtypeInfo* dtype) {
  if (std::isnan(x)) return "nan";
  if (dtype == nullptr) return fmt::format("{:.{}g}", x, kRealDigits);
  if (dtype->is_integral()) return fmt::format("{:.0f}", x);
  return dtype->digits > std::numeric_limits<float>::digits ? Shortest(static_cast<double>(x))
                                                            : Shortest(static_cast<float>(x));
}

// By hand, since libraries start a long double with any digit, and a subnormal with 0.
std::string HexFloat(Number magnitude) {
  if (magnitude == 0) return "0x0p+0";
  const int exponent = std::ilogb(magnitude);
  std::string fraction;
  for (Number rest = std::scalbn(magnitude, -exponent) - 1; rest != 0; rest -= std::floor(rest)) {
    rest *= 16;
    fraction += "0123456789abcdef"[static_cast<int>(rest)];
  }
  return fmt::format("0x1{}{}p{:+}", fraction.empty() ? "" : ".", fraction, exponent);
}

Numeral NumeralOf(Number x, const DtypeInfo* dtype) {
  const std::string decimal = DecimalOf(x, dtype);
  if (!std::isfinite(x)) return {decimal, decimal};
  const std::string hex = dtype == nullptr || dtype->is_floating()
                              ? HexFloat(std::fabs(x))
                              : Hex(static_cast<uint64_t>(std::fabs(x)));
  return {decimal, std::signbit(x) ? "-" + hex : hex};
}

}  // namespace

std::string Count(int64_t count, std::string_view noun) {
  return Concat({count, " ", noun, count == 1 ? "" : "s"});
}

std::string FormatError(double error, int digits) { return fmt::format("{:.{}g}", error, digits); }

std::string Hex(uint64_t bits) { return fmt::format("{:#x}", bits); }

Numeral Spell(const Quantity& quantity) {
  if (const auto* saved = std::get_if<Numeral>(&quantity.content)) return *saved;
  const auto* element = std::get_if<internal::Element>(&quantity.content);
  const DtypeInfo* dtype = element == nullptr ? nullptr : &element->info();
  const internal::Point z = quantity.point();
  if (!z.is_complex) return NumeralOf(z.real, dtype);
  const Numeral real = NumeralOf(z.real, dtype);
  const Numeral imag = NumeralOf(z.imag, dtype);
  const char* plus = imag.decimal.starts_with('-') ? "" : "+";
  return {Concat({real.decimal, plus, imag.decimal, "i"}), Concat({real.hex, plus, imag.hex, "i"})};
}

Numeral Spell(Number x, Dtype dtype) { return NumeralOf(x, &DtypeInfo::Of(dtype)); }

std::vector<Quantity> QuantitiesOf(const Site& site) {
  std::vector<Quantity> quantities = site.inputs;
  quantities.insert(quantities.end(), site.results.begin(), site.results.end());
  return quantities;
}

std::string to_string(const Finding& finding) {
  return Concat({Blamed(finding), " ", finding.message});
}

std::string CountUnreached(const RowReport& row) {
  const Coverage coverage = row.sides.native.coverage.value_or(Coverage());
  if (!coverage.unreached.empty()) {
    return Count(std::ssize(coverage.unreached), "line") + " not reached";
  }
  return coverage.partly_reached.empty() ? "" : "a branch not reached";
}

std::string ListUnreached(Side side, const Coverage& coverage) {
  const auto list = [](std::vector<std::string> lines) {
    constexpr int64_t kMostShown = 6;
    if (const int64_t more = std::ssize(lines) - kMostShown; more > 1) {
      lines.resize(kMostShown);
      lines.push_back(internal::Concat({"and ", more, " more"}));
    }
    return internal::Join(lines);
  };
  std::vector<std::string> clauses;
  if (!coverage.unreached.empty()) {
    clauses.push_back(
        internal::Concat({coverage.unreached.size(), " of ", side, "'s ", coverage.lines,
                          " lines (", list(coverage.unreached), ")"}));
  }
  if (!coverage.partly_reached.empty()) {
    clauses.push_back(
        internal::Concat({"a branch of ", side, " at ", list(coverage.partly_reached)}));
  }
  return clauses.empty() ? "" : "no case reached " + internal::Join(clauses, ", or ");
}

std::string Explain(const RowReport& row, const Finding& finding) {
  std::string text = Concat({row.name, ": ", finding, "\n"});
  const Site& site = finding.site;
  if (site.call.empty()) return text;
  const std::vector<Quantity> quantities = QuantitiesOf(site);
  size_t name_width = std::string_view("element").size();
  size_t decimal_width = 0;
  for (const Quantity& quantity : quantities) {
    name_width = std::max(name_width, quantity.name.size());
    decimal_width = std::max(decimal_width, Decimal(quantity).size());
  }
  const auto line = [&](std::string_view name, const std::string& rest) {
    text += fmt::format("    {:{}}  {}\n", name, name_width, rest);
  };
  line("call", site.call);
  line("case",
       Concat({site.settings, "; ", finding.cases, " of ", row.cases, " cases fail in this way"}));
  if (site.index) {
    line("element",
         site.element.empty() ? Concat({site.output, IntArrayRef(*site.index)}) : site.element);
  }
  for (const Quantity& quantity : quantities) {
    const auto [decimal, hex] = Spell(quantity);
    line(quantity.name,
         decimal == hex ? decimal : fmt::format("{:{}}  {}", decimal, decimal_width, hex));
  }
  if (!finding.replay.empty()) text += "    " + finding.replay + "\n";
  return text;
}

std::string EscapeMarkup(std::string_view text) {
  std::string markup;
  for (const char c : internal::ToValidUtf8(text)) {
    if (std::string_view("<>&\"").find(c) != std::string_view::npos) {
      markup += Concat({"&#", static_cast<int>(c), ";"});
      continue;
    }
    // XML cannot hold most control characters, even escaped, nor U+FFFE and U+FFFF.
    markup += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    if (markup.ends_with("\xef\xbf\xbe") || markup.ends_with("\xef\xbf\xbf")) {
      markup.replace(markup.size() - 3, 3, "?");
    }
  }
  return markup;
}

}  // namespace thaw::check
