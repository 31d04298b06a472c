#include "thaw/spec/expr_tokens.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <string_view>

#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr size_t kMaxTokens = 1024;

size_t NumberLength(std::string_view text, const Location& at) {
  const bool hex = text.size() > 2 && (text.starts_with("0x") || text.starts_with("0X")) &&
                   text[2] != '-' && text[2] != 'i' && text[2] != 'n';
  double value = 0;
  const char* end = std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), value,
                                    hex ? std::chars_format::hex : std::chars_format::general)
                        .ptr;
  const auto length = static_cast<size_t>(end - text.data());
  size_t word = length;
  while (word < text.size() && (IsIdentifierPart(text[word]) || text[word] == '.')) ++word;
  if (word != length || (hex && length == 2)) {
    FailAt(at, {"\"", text.substr(0, word), "\" is not a number; write one with no suffix"});
  }
  const std::string_view number = text.substr(0, length);
  if (length > 1 && text[0] == '0' && number.find_first_not_of("0123456789") == number.npos) {
    FailAt(at, {"write ", number, " without its leading zero, which C++ reads as octal"});
  }
  return length;
}

using Fraction = std::pair<uint64_t, int64_t>;

std::optional<Fraction> AsFraction(const std::string& literal) {
  if (literal.find_first_of("xX") != std::string::npos) {
    const std::optional<uint64_t> whole = internal::ParseNumber<uint64_t>(literal.substr(2), 16);
    return whole ? std::optional(Fraction{*whole, 1}) : std::nullopt;
  }
  const size_t mark = std::min(literal.find_first_of("eE"), literal.size());
  std::string power = mark == literal.size() ? "0" : literal.substr(mark + 1);
  std::erase(power, '+');
  std::string digits = literal.substr(0, mark);
  const size_t point = std::min(digits.find('.'), digits.size());
  std::erase(digits, '.');
  const std::optional<uint64_t> significand = internal::ParseNumber<uint64_t>(digits);
  const std::optional<int16_t> exponent = internal::ParseNumber<int16_t>(power);
  if (!significand || !exponent) return std::nullopt;

  uint64_t numerator = *significand;
  uint64_t denominator = 1;
  const int tens = *exponent - static_cast<int>(digits.size() - point);
  uint64_t& scaled = tens < 0 ? denominator : numerator;
  for (int i = 0; i < std::abs(tens); ++i) {
    if (__builtin_mul_overflow(scaled, 10, &scaled)) return std::nullopt;
  }
  const uint64_t common = std::gcd(numerator, denominator);
  numerator /= common;
  denominator /= common;
  if (denominator > 1 && std::max(numerator, denominator) > uint64_t{1} << 53) return std::nullopt;
  return Fraction{numerator, static_cast<int64_t>(denominator)};
}

// Unlike from_chars, strtod says which way a number is out of range. The command sets no locale.
Literal ParseLiteral(const std::string& text) {
  const auto [numerator, denominator] = AsFraction(text).value_or(Fraction{0, 0});
  return {.numerator = numerator,
          .denominator = denominator,
          .as_double = std::strtod(text.c_str(), nullptr),
          .as_number = std::strtold(text.c_str(), nullptr)};
}

size_t PunctuationLength(std::string_view text, const Location& at) {
  for (const std::string_view pair : {"||", "&&", "==", "!=", "<=", ">=", "<<", ">>"}) {
    if (text.starts_with(pair)) return 2;
  }
  if (text.starts_with("**")) FailAt(at, {"there is no ** operator; write pow(x, y)"});
  if (text[0] == '=') FailAt(at, {"an expression cannot assign; did you mean \"==\"?"});
  if (std::string_view("+-*/%<>!~&|^?:(),.[]").find(text[0]) == std::string_view::npos) {
    if (text[0] < ' ' || text[0] > '~') FailAt(at, {"an expression must be printable ASCII"});
    FailAt(at, {"unexpected \"", text.substr(0, 1), "\" in an expression"});
  }
  return 1;
}

// <cmath> has other names for some constants and functions.
std::string OwnSpelling(std::string_view token) {
  constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
      {"M_PI", "pi"},       {"INFINITY", "inf"}, {"HUGE_VAL", "inf"},
      {"NAN", "nan"},       {"scalbn", "ldexp"}, {"lround", "round"},
      {"llround", "round"}, {"lrint", "rint"},   {"llrint", "rint"}};
  for (const auto& [theirs, ours] : kSynonyms) {
    if (token == theirs) return std::string(ours);
  }
  return std::string(token);
}

}  // namespace

std::vector<Token> Tokenize(const Text& source) {
  std::vector<Token> tokens;
  const std::string_view text = source.text;
  for (size_t start = text.find_first_not_of(" \t\r\n"); start != std::string_view::npos;) {
    std::string_view rest = text.substr(start);
    const Location at = source.at + start;
    if (tokens.size() == kMaxTokens) {
      FailAt(at,
             {"the expression has more than ", kMaxTokens, " tokens; name parts under `where`"});
    }
    Token::Kind kind = Token::Kind::kPunctuation;
    size_t length = 0;
    if (IsDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && IsDigit(rest[1]))) {
      kind = Token::Kind::kNumber;
      length = NumberLength(rest, at);
    } else if (IsIdentifierStart(rest[0])) {
      kind = Token::Kind::kName;
      if (rest.starts_with("std::")) rest.remove_prefix(5);
      length = LeadingIdentifier(rest).size();
    } else if (rest[0] == '"' || rest[0] == '\'') {
      kind = Token::Kind::kString;
      length = SkipToken(rest, 0);
      if (length > rest.size()) FailAt(at, {"this quote is never closed"});
    } else {
      length = PunctuationLength(rest, at);
    }
    tokens.push_back({.kind = kind, .text = OwnSpelling(rest.substr(0, length)), .at = at});
    if (kind == Token::Kind::kNumber) tokens.back().literal = ParseLiteral(tokens.back().text);
    start = text.find_first_not_of(" \t\r\n", text.size() - rest.size() + length);
  }
  tokens.push_back({.kind = Token::Kind::kEnd, .text = "", .at = source.at + text.size()});
  return tokens;
}

}  // namespace thaw::spec
