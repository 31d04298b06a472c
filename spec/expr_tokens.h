#ifndef THAW_SPEC_EXPR_TOKENS_H_
#define THAW_SPEC_EXPR_TOKENS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "thaw/spec/expr.h"

namespace thaw::spec {

struct Token {
  enum class Kind : uint8_t { kNumber, kName, kString, kPunctuation, kEnd };

  Kind kind;
  std::string text;  // A name has lost any "std::".
  Location at;
  Literal literal = {};  // Of a number.
};

// The tokens of an expression, the last of them kEnd. Their number is limited, which bounds the
// depth of every tree that is built from them.
std::vector<Token> Tokenize(const Text& source);

}  // namespace thaw::spec

#endif  // THAW_SPEC_EXPR_TOKENS_H_
