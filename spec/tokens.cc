#include "thaw/spec/tokens.h"

#include <algorithm>

#include "thaw/core/text.h"

namespace thaw::spec {
namespace {

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename union unsigned using virtual void "
    "volatile"
    " wchar_t while xor xor_eq Tensor int64_t size_t scalar_t errno stdin stdout stderr NULL EOF ";

}  // namespace

size_t SkipToken(std::string_view text, size_t at) {
  const char first = text[at];
  if (first == '"' || first == '\'') {
    for (++at; at < text.size() && text[at] != first;) at += text[at] == '\\' ? 2 : 1;
    return at + 1;
  }
  const bool number = IsDigit(first);
  if (!IsIdentifierPart(first)) return at + 1;
  while (at < text.size() &&
         (IsIdentifierPart(text[at]) || (number && (text[at] == '.' || text[at] == '\'')))) {
    ++at;
  }
  return at;
}

int DepthChange(char c) {
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

bool HasComment(std::string_view code) {
  for (size_t at = 0; at < code.size(); at = SkipToken(code, at)) {
    if (code.substr(at, 2) == "//" || code.substr(at, 2) == "/*") return true;
  }
  return false;
}

std::string_view LeadingIdentifier(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, IsIdentifierPart) - text.begin());
}

bool IsReserved(const std::string& name) {
  return kKeywords.find(" " + name + " ") != std::string_view::npos || name.starts_with("thaw_");
}

void CheckIdentifier(const Text& name, std::string_view what) {
  const std::string& text = name.text;
  if (text.empty() || !IsIdentifierStart(text[0]) || LeadingIdentifier(text) != text) {
    FailAt(name.at, {"expected a C++ identifier as the name of ", what, ", got \"", text, "\""});
  }
  if (text.size() > 100) {
    FailAt(name.at, {"the name of ", what, " may have at most 100 characters"});
  }
  if (IsReserved(text)) {
    FailAt(name.at,
           {"\"", text, "\" is reserved in the generated C++; expected another name for ", what});
  }
}

size_t FindOutsideBrackets(std::string_view text, std::string_view stops) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); at = SkipToken(text, at)) {
    if (depth == 0 && stops.find(text[at]) != std::string_view::npos) return at;
    depth += DepthChange(text[at]);
  }
  return std::string_view::npos;
}

bool IsBalanced(std::string_view text) {
  int depth = 0;
  size_t at = 0;
  for (; at < text.size() && depth >= 0; at = SkipToken(text, at)) depth += DepthChange(text[at]);
  return depth == 0 && at == text.size();
}

std::vector<std::string_view> FindComparedStrings(std::string_view code, std::string_view name) {
  std::vector<std::string_view> tokens;
  for (size_t at = 0; at < code.size(); at = SkipToken(code, at)) {
    const std::string_view token = code.substr(at, SkipToken(code, at) - at);
    if (!internal::Trim(token).empty()) tokens.push_back(token);
  }
  const auto is_string = [](std::string_view token) { return token[0] == '"' || token[0] == '\''; };
  std::vector<std::string_view> strings;
  for (size_t i = 0; i + 3 < tokens.size(); ++i) {
    // An operator of two characters is two tokens here.
    const bool compares = (tokens[i + 1] == "=" || tokens[i + 1] == "!") && tokens[i + 2] == "=";
    if (compares && tokens[i] == name && is_string(tokens[i + 3])) strings.push_back(tokens[i + 3]);
    if (compares && tokens[i + 3] == name && is_string(tokens[i])) strings.push_back(tokens[i]);
  }
  return strings;
}

std::vector<Use> FindUses(std::string_view code) {
  using internal::Trim;
  std::vector<Use> uses;
  for (size_t at = 0; at < code.size(); at = SkipToken(code, at)) {
    if (!IsIdentifierStart(code[at])) continue;
    const std::string_view before = Trim(code.substr(0, at));
    const std::string_view name = LeadingIdentifier(code.substr(at));
    std::string_view after = Trim(code.substr(at + name.size()));
    if (before.ends_with('.') || before.ends_with("->") || before.ends_with("::") ||
        after.starts_with("::")) {
      continue;
    }

    Use& use = uses.emplace_back();
    use.name = name;
    use.offset = at;
    const std::string_view outside = Trim(before.substr(0, before.size() - 1));
    use.addressed = before.ends_with('&') && (outside.ends_with('(') || outside.ends_with(','));
    use.called = after.starts_with('(');
    use.subscripted = after.starts_with('[');
    use.assigned = after.starts_with('=') && !after.starts_with("==");
    if (!after.starts_with('.')) continue;
    after = Trim(after.substr(1));
    use.member = LeadingIdentifier(after);
    after = Trim(after.substr(use.member.size()));
    if (after.starts_with('(')) {
      after.remove_prefix(1);
      use.argument = Trim(after.substr(0, FindOutsideBrackets(after, ")")));
    }
  }
  return uses;
}

}  // namespace thaw::spec
