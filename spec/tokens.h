// Just enough of C++'s lexical rules to find one's way in a binding.

#ifndef THAW_SPEC_TOKENS_H_
#define THAW_SPEC_TOKENS_H_

#include <string>
#include <string_view>
#include <vector>

#include "thaw/spec/source.h"

namespace thaw::spec {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsIdentifierStart(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
constexpr bool IsIdentifierPart(char c) { return IsIdentifierStart(c) || IsDigit(c); }

// The letters, digits and underscores that `text` starts with.
std::string_view LeadingIdentifier(std::string_view text);

// Whether `name` is a keyword, or a name that generated code needs.
bool IsReserved(const std::string& name);

// Throws unless `name` can be declared in generated C++. `what` is "an argument", for example.
void CheckIdentifier(const Text& name, std::string_view what);

// The position after the token at `at`: a word or number, a quoted literal, or one character. It is
// past the end for a quote that is not closed.
size_t SkipToken(std::string_view text, size_t at);

// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
int DepthChange(char c);

bool HasComment(std::string_view code);

// The position of the first of `stops` that is outside brackets and quotes, or npos.
size_t FindOutsideBrackets(std::string_view text, std::string_view stops);

// Whether every bracket and quote is closed.
bool IsBalanced(std::string_view text);

// One use of a plain name: `x`, `x.data` or `x.stride(0)`.
struct Use {
  std::string name;
  std::string member;        // Empty for none.
  std::string argument;      // Of the member, if it is called.
  bool called = false;       // `name(...)`.
  bool subscripted = false;  // `name[...]`.
  bool assigned = false;     // `name = ...`.
  bool addressed = false;    // `&name`, at the start of an argument.
  size_t offset = 0;
};

// Every name in `code` that is neither a member nor qualified, nor inside quotes.
std::vector<Use> FindUses(std::string_view code);

// The quoted strings that `name` is compared with, by == or !=, with their quotes.
std::vector<std::string_view> FindComparedStrings(std::string_view code, std::string_view name);

}  // namespace thaw::spec

#endif  // THAW_SPEC_TOKENS_H_
