// From tokens to a typed tree.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/expr.h"
#include "thaw/spec/expr_tokens.h"

namespace thaw::spec {
namespace {

using internal::kOperations;
using internal::OperationInfo;
using Names = std::vector<std::string>;
using enum Operation;

constexpr int kMaxNesting = 64;

// From the loosest binding to the tightest, as in C++.
constexpr std::array<std::string_view, 10> kInfix = {"||",    "&&",        "|",     "^",   "&",
                                                     "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
constexpr std::string_view kPrefix = "+ - ! ~";

// Unlike the synonyms of the tokenizer, these keep their spelling in to_string.
constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"%", "fmod"}, {"fabs", "abs"}, {"nearbyint", "rint"}};

bool Lists(std::string_view words, std::string_view word) {
  return std::ranges::count(internal::Split(words, ' '), word) > 0;
}

bool IsSpelled(const OperationInfo& info, std::string_view text) {
  return info.operation_class != OperationClass::kMember &&
         info.operation_class != OperationClass::kRanged &&
         (info.spelling == text ||
          std::ranges::count(kAliases, std::pair(text, info.spelling)) > 0);
}

// Anything but a leaf or a member. Null if there is none.
const OperationInfo* FindOperation(std::string_view text, size_t arity) {
  const auto* found = std::ranges::find_if(kOperations, [&](const OperationInfo& info) {
    return info.arity == arity && IsSpelled(info, text);
  });
  return found == std::end(kOperations) ? nullptr : found;
}

[[noreturn]] void RefuseCall(const Expr& call) {
  Names arities;
  Names functions;
  for (const OperationInfo& info : kOperations) {
    if (info.arity == 0 || info.operation_class == OperationClass::kMember) continue;
    if (IsSpelled(info, call.text)) arities.push_back(std::to_string(info.arity));
    if (info.spelling[0] >= 'a' && info.spelling[0] <= 'z') functions.emplace_back(info.spelling);
  }
  if (arities.empty()) {
    FailAt(call.at,
           {"unknown function \"", call.text, "\"", internal::Suggest(call.text, functions)});
  }
  FailAt(call.at,
         {call.text, " takes ", internal::Join(arities, " or "),
          arities.back() == "1" ? " argument" : " arguments", ", got ", call.operands.size()});
}

std::vector<Operation> MembersOf(const Scope::Name& name) {
  if (name.leaf.operation == kElement) return {kNumel, kRank, kSize};
  if (name.leaf.operation == kList) return {kLength};
  return name.optional ? std::vector{kHasValue, kValueOr} : std::vector<Operation>();
}

ValueType TypeOf(const Expr& expr) {
  const std::span<const Expr> x = expr.operands;
  switch (InfoOf(expr.operation).yields) {
    case OperationInfo::Yields::kTruth:
      return ValueType::kTruth;
    case OperationInfo::Yields::kInteger:
      return ValueType::kInteger;
    case OperationInfo::Yields::kReal:
      return ValueType::kReal;
    case OperationInfo::Yields::kDistribution:
      return ValueType::kDistribution;
    case OperationInfo::Yields::kWidest:
      return std::max(ValueType::kInteger, std::ranges::max_element(x, {}, &Expr::type)->type);
    case OperationInfo::Yields::kChosen:
      return std::ranges::max_element(x.last(2), {}, &Expr::type)->type;
  }
  return ValueType::kReal;
}

Reads ReadsOf(const Expr& expr) {
  const bool reduces = expr.Is(OperationClass::kReduction);
  // Such a member asks about its object, and does not look at the value.
  const bool asks = expr.Is(OperationClass::kMember) && expr.operation != kValueOr;
  Reads reads = {.reduction = reduces, .size = asks && expr.operation != kHasValue};
  for (const Expr& operand : std::span(expr.operands).subspan(asks ? 1 : 0)) {
    reads.arguments.insert(operand.reads.arguments.begin(), operand.reads.arguments.end());
    reads.element |= operand.reads.element && !reduces;
    reads.reduction |= operand.reads.reduction;
    reads.size |= operand.reads.size;
  }
  return reads;
}

// Completes a node that has its operands.
Expr Typed(Expr expr, Operation operation) {
  expr.operation = operation;
  for (const Expr& operand : expr.operands) {
    if (!IsDistribution(operand) || expr.Is(OperationClass::kConversion)) continue;
    const Expr* call = &operand;
    while (call->Is(OperationClass::kConversion)) call = call->operands.data();
    FailAt(call->at, {"the distribution ", call->text,
                      " must be the whole expression, or stand inside saturate or wrap"});
  }
  expr.type = TypeOf(expr);
  expr.reads = ReadsOf(expr);
  return expr;
}

// Likewise, for an operator or a call.
Expr Applied(Expr expr) {
  const OperationInfo* info = FindOperation(expr.text, expr.operands.size());
  if (info == nullptr || expr.operands.empty()) RefuseCall(expr);
  return Typed(std::move(expr), info->operation);
}

class Parser {
 public:
  Parser(const Text& source, const Scope& scope) : tokens_(Tokenize(source)), scope_(scope) {}

  Expr Parse() {
    Expr expr = Conditional();
    if (Peek().kind != Token::Kind::kEnd) Unexpected("an operator");
    return expr;
  }

 private:
  const Token& Peek() const { return tokens_[next_]; }

  // A node for the next token, which is consumed.
  Expr Take() {
    const Token& token = tokens_[next_++];
    return {.text = token.text, .literal = token.literal, .at = token.at};
  }

  bool Accept(std::string_view text) {
    if (Peek().text != text) return false;
    ++next_;
    return true;
  }

  void Expect(std::string_view text) {
    if (!Accept(text)) Unexpected(internal::Concat({"\"", text, "\""}));
  }

  [[noreturn]] void Unexpected(std::string_view expected) const {
    const bool end = Peek().kind == Token::Kind::kEnd;
    FailAt(Peek().at, {"expected ", expected, ", got ",
                       end ? "the end of the expression" : "\"" + Peek().text + "\""});
  }

  Expr Nested(Expr (Parser::*rule)()) {
    if (++nesting_ > kMaxNesting) {
      FailAt(Peek().at, {"the expression is nested more than ", kMaxNesting, " deep"});
    }
    Expr expr = (this->*rule)();
    --nesting_;
    return expr;
  }

  Expr Conditional() {
    Expr condition = Infix(0);
    if (Peek().text != "?") return condition;
    Expr expr = Take();
    expr.operands.push_back(std::move(condition));
    expr.operands.push_back(Nested(&Parser::Conditional));
    Expect(":");
    expr.operands.push_back(Nested(&Parser::Conditional));
    return Applied(std::move(expr));
  }

  // The operators of kInfix[level] and after it.
  Expr Infix(size_t level) {
    Expr left = Prefix();
    while (true) {
      size_t found = level;
      while (found < kInfix.size() && !Lists(kInfix[found], Peek().text)) ++found;
      if (found == kInfix.size()) return left;
      Expr expr = Take();
      expr.operands.push_back(std::move(left));
      expr.operands.push_back(Infix(found + 1));
      left = Applied(std::move(expr));
    }
  }

  Expr Prefix() {
    if (!Lists(kPrefix, Peek().text)) return Primary();
    Expr expr = Take();
    expr.operands.push_back(Nested(&Parser::Prefix));
    return Applied(std::move(expr));
  }

  Expr Primary() {
    if (Peek().kind == Token::Kind::kNumber) {
      Expr expr = Take();
      expr.type = expr.literal.denominator == 1 ? ValueType::kInteger : ValueType::kReal;
      return expr;
    }
    if (Accept("(")) {
      Expr expr = Nested(&Parser::Conditional);
      Expect(")");
      return expr;
    }
    if (Peek().kind != Token::Kind::kName) Unexpected("a number, a name or \"(\"");
    Expr expr = Take();
    if (Accept("(")) {
      AppendArguments(expr);
      return Applied(std::move(expr));
    }
    Scope::Name name = Resolve(std::move(expr));
    if (Accept(".")) return Member(std::move(name));
    const std::string& text = name.leaf.text;
    if (name.leaf.operation == kList) {
      FailAt(name.leaf.at, {text, " is a list; only ", text, ".size() can be used"});
    }
    if (name.optional) {
      FailAt(name.leaf.at, {text, " is optional; write ", text, ".value_or(DEFAULT)"});
    }
    return std::move(name.leaf);
  }

  // After the opening parenthesis.
  void AppendArguments(Expr& call) {
    if (Accept(")")) return;
    call.operands.push_back(Nested(&Parser::Conditional));
    while (Accept(",")) call.operands.push_back(Nested(&Parser::Conditional));
    Expect(")");
  }

  // A name of the op's hides a constant.
  Scope::Name Resolve(Expr word) const {
    for (const Scope::Name& known : scope_.names) {
      if (known.leaf.text != word.text) continue;
      Scope::Name name = known;
      name.leaf.at = word.at;
      return name;
    }
    const OperationInfo* constant = FindOperation(word.text, 0);
    if (constant != nullptr && constant->operation_class != OperationClass::kLeaf) {
      return {Typed(std::move(word), constant->operation)};
    }
    Names known;
    for (const Scope::Name& name : scope_.names) known.push_back(name.leaf.text);
    FailAt(word.at, {"unknown name \"", word.text, "\"", internal::Suggest(word.text, known)});
  }

  Expr Member(Scope::Name name) {
    Expr& object = name.leaf;
    const std::vector<Operation> members = MembersOf(name);
    if (members.empty()) FailAt(object.at, {object.text, " is a number, and has no members"});
    if (Peek().kind != Token::Kind::kName) Unexpected("a member's name");

    Expr expr = Take();
    Names spellings;
    for (const Operation member : members) spellings.emplace_back(InfoOf(member).spelling);
    const auto found = std::ranges::find(spellings, expr.text);
    if (found == spellings.end()) {
      FailAt(expr.at, {object.text, " has no member \"", expr.text, "\"",
                       internal::Suggest(expr.text, spellings)});
    }
    const OperationInfo& info = InfoOf(members[found - spellings.begin()]);
    expr.operands.push_back(std::move(object));
    if (Accept("(")) AppendArguments(expr);
    if (expr.operands.size() != info.arity) {
      FailAt(expr.at, {expr.text, " takes ", info.arity == 2 ? "1 argument" : "no arguments",
                       ", got ", expr.operands.size() - 1});
    }
    return Typed(std::move(expr), info.operation);
  }

  std::vector<Token> tokens_;
  const Scope& scope_;
  size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace

Expr ParseExpr(const Text& source, const Scope& scope) { return Parser(source, scope).Parse(); }

}  // namespace thaw::spec
