// From tokens to a typed tree.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/expr.h"
#include "thaw/spec/expr_build.h"
#include "thaw/spec/expr_tokens.h"
#include "thaw/spec/read.h"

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
constexpr size_t kAboveComparisons = 7;  // The level of kInfix at which a range's ends are read.
constexpr std::string_view kPrefix = "+ - ! ~";

// Unlike the synonyms of the tokenizer, these keep their spelling in to_string.
constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"%", "fmod"}, {"fabs", "abs"}, {"nearbyint", "rint"}};

bool Lists(std::string_view words, std::string_view word) {
  return std::ranges::count(internal::Split(words, ' '), word) > 0;
}

bool IsSpelled(const OperationInfo& info, std::string_view text) {
  return info.operation_class != OperationClass::kLeaf &&
         info.operation_class != OperationClass::kMember &&
         info.operation_class != OperationClass::kRanged &&
         info.operation_class != OperationClass::kAccess &&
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

bool IsFunction(std::string_view text) {
  return std::ranges::any_of(kOperations, [&](const auto& info) { return IsSpelled(info, text); });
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

// Null unless `text` is one of the functions that take ranges.
const OperationInfo* FindRanged(std::string_view text) {
  const auto* found = std::ranges::find_if(kOperations, [&](const OperationInfo& info) {
    return info.operation_class == OperationClass::kRanged && info.spelling == text;
  });
  return found == std::end(kOperations) ? nullptr : found;
}

bool IsTensor(const Expr& object) {
  return object.operation == kElement || object.operation == kItem;
}

bool IsList(const Expr& object) {
  return object.operation == kList || object.operation == kTensors;
}

std::vector<Operation> MembersOf(const Scope::Name& name) {
  std::vector<Operation> members;
  if (IsTensor(name.leaf)) members = {kNumel, kRank, kSize};
  if (IsList(name.leaf)) members = {kLength};
  if (name.optional) members.push_back(kHasValue);
  if (name.optional && !IsList(name.leaf) && !name.leaf.is_choice) members.push_back(kValueOr);
  return members;
}

bool UsesIndex(const Expr& expr, int slot) {
  return (expr.operation == kIndex && expr.index == slot) ||
         std::ranges::any_of(expr.operands, [&](const Expr& x) { return UsesIndex(x, slot); });
}

bool SubscriptsWith(const Expr& expr, int slot) {
  if (expr.Is(OperationClass::kAccess)) return UsesIndex(expr, slot);
  return std::ranges::any_of(expr.operands, [&](const Expr& x) { return SubscriptsWith(x, slot); });
}

// Completes an operator or a call that has its operands.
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
    if (std::optional<Expr> test = ChoiceTest()) return std::move(*test);
    if (Peek().kind == Token::Kind::kString) {
      FailAt(Peek().at, {"a string can only be compared, by == or !=, with a str or a ScalarType"});
    }
    if (Peek().kind != Token::Kind::kName) Unexpected("a number, a name or \"(\"");
    Expr expr = Take();
    if (!Accept("(")) return Named(Resolve(std::move(expr)));
    if (expr.text == "after") return Named(After());
    if (FindRanged(expr.text) != nullptr) return Reduction(std::move(expr));
    if (const Scope::Name* name = Find(expr.text);
        name != nullptr && name->axes && !IsFunction(expr.text)) {
      FailAt(expr.at, {expr.text, " is no function; write its indices as ", expr.text, "[...]"});
    }
    AppendArguments(expr);
    return Applied(std::move(expr));
  }

  // `mode == "mean"`, either way round, if that comes next.
  std::optional<Expr> ChoiceTest() {
    if (next_ + 2 >= tokens_.size() || !Lists("== !=", tokens_[next_ + 1].text))
      return std::nullopt;
    const bool reversed = Peek().kind == Token::Kind::kString;
    const Token& word = tokens_[next_ + (reversed ? 2 : 0)];
    const Token& quoted = tokens_[next_ + (reversed ? 0 : 2)];
    const Scope::Name* name = Find(word.text);
    if (name == nullptr || !name->leaf.is_choice || quoted.kind != Token::Kind::kString) {
      return std::nullopt;
    }
    const Text choice = {Unquoted(quoted.text).value_or(quoted.text), quoted.at};
    CheckKnown(choice, "value of " + word.text, name->choices);
    const auto place = [&](const std::string& text) {
      return WholeNumber(std::ranges::find(name->choices, text) - name->choices.begin(), quoted.at);
    };
    Expr value = Resolve({.text = word.text, .at = word.at}).leaf;
    if (name->optional)
      value = Build(kValueOr, {value, WholeNumber(name->choices.size(), word.at)});
    const Operation test = tokens_[next_ + 1].text == "==" ? kEqual : kNotEqual;
    next_ += 3;
    return Build(test, {std::move(value), place(choice.text)});
  }

  // A name, with the subscripts and the member that follow it.
  Expr Named(Scope::Name name) {
    const std::string text = name.leaf.text;
    if (name.leaf.operation == kTensors && Peek().text == "[") {
      name.leaf = Access(kItem, std::move(name.leaf), {"place in the list"});
      name.optional = false;
    }
    if (Accept(".")) return Member(std::move(name));
    if (Peek().text == "[") return Subscript(std::move(name));
    Expr& leaf = name.leaf;
    if (leaf.is_choice) {
      FailAt(leaf.at, {text, " is no number; compare it with a value in quotes, as in ", text,
                       " == \"", name.choices.empty() ? "one" : name.choices[0], "\""});
    }
    // A bare list stands for the elements of all its members.
    if (leaf.operation == kTensors) leaf.operation = kElement;
    if (IsList(leaf))
      FailAt(leaf.at, {text, " is a list; write ", text, "[i] or ", text, ".size()"});
    if (name.optional && !IsTensor(leaf)) {
      FailAt(leaf.at, {text, " is optional; write ", text, ".value_or(DEFAULT)"});
    }
    if (leaf.operation == kPart && name.axes) {
      FailAt(leaf.at,
             {text, " needs its indices, as in ", text, "[", internal::Join(*name.axes), "]"});
    }
    return std::move(name.leaf);
  }

  Expr Subscript(Scope::Name name) {
    const std::string text = to_string(name.leaf);
    if (!name.of_members.empty()) {
      name.of_members[0].at = name.leaf.at;
      name.of_members[0] = Access(kItem, name.of_members[0], {"place in the list"});
      return Build(name.of_members.size() == 1 ? kNumel : kSize, name.of_members);
    }
    if (name.leaf.operation == kList) name.axes = {"place in the list"};
    if (!name.axes && (IsTensor(name.leaf) || name.leaf.operation == kResult)) {
      FailAt(Peek().at, {text, " can have indices only if it has an entry under `shapes`"});
    }
    if (!name.axes) FailAt(Peek().at, {text, " is a number, and takes no index"});
    const bool picks_member = name.is_list && name.leaf.operation == kResult;
    Expr expr = Access(kSubscript, std::move(name.leaf), *name.axes, picks_member);
    if (Peek().text == "[") {
      FailAt(Peek().at, {to_string(expr), " is a number, and takes no index"});
    }
    return expr;
  }

  // At the opening bracket. There must be an index for each of `axes`. With `picks_member`, the
  // first may have brackets of its own.
  Expr Access(Operation operation, Expr object, const Names& axes, bool picks_member = false) {
    Expect("[");
    Expr expr = {.text = "[", .at = object.at};
    expr.operands.push_back(std::move(object));
    const auto goes_on = [&] {
      if (!picks_member || Peek().text != "]" || tokens_[next_ + 1].text != "[") return Accept(",");
      next_ += 2;
      return true;
    };
    for (bool more = Peek().text != "]"; more; more = goes_on()) {
      expr.operands.push_back(Nested(&Parser::Conditional));
      CheckMayBeWhole(expr.operands.back());
    }
    Expect("]");
    const size_t count = expr.operands.size() - 1;
    const std::string text = to_string(expr.operands[0]);
    if (axes.empty()) {
      FailAt(expr.at, {text,
                       " takes no index: its shape names no dimension, and those under ... "
                       "are implied"});
    }
    if (count != axes.size()) {
      FailAt(expr.at,
             {text, " takes ", axes.size(), axes.size() == 1 ? " index" : " indices", " (",
              internal::Join(axes), "), got ", count,
              count < axes.size() && Peek().text == "[" ? "; write them all in one [ ]" : ""});
    }
    return Typed(std::move(expr), operation);
  }

  // Refuses an index that only luck could make whole. That of N / 2 is left to the case.
  void CheckMayBeWhole(const Expr& index) const {
    if (index.type != ValueType::kReal) return;
    if (index.operation == kAdd || index.operation == kSubtract || index.operation == kNegate) {
      const auto is_real = [](const Expr& x) { return x.type == ValueType::kReal; };
      if (std::ranges::count_if(index.operands, is_real) > 1) return;
      for (const Expr& operand : index.operands) CheckMayBeWhole(operand);
      return;
    }
    const Expr* leaf = &index;
    while (leaf->Is(OperationClass::kAccess)) leaf = leaf->operands.data();
    const Scope::Name* name = leaf->Is(OperationClass::kLeaf) ? Find(leaf->text) : nullptr;
    if ((index.operation == kLiteral && index.literal.is_exact()) ||
        (name != nullptr && name->is_floating)) {
      FailAt(index.at, {"an index must be a whole number, and ", index,
                        " is real; round it, as with floor()"});
    }
  }

  // After `after(`.
  Scope::Name After() {
    if (Peek().kind != Token::Kind::kName) Unexpected("an argument that the op writes");
    Expr word = Take();
    Expect(")");
    const std::string text = "after(" + word.text + ")";
    if (Find(text) == nullptr) {
      FailAt(word.at, {"after() takes an argument that the op writes, a Tensor(a!); got \"",
                       word.text, "\""});
    }
    word.text = text;
    return Resolve(std::move(word));
  }

  // After the opening parenthesis of sum, min or the like, which need not have a range.
  Expr Reduction(Expr call) {
    const OperationInfo& info = *FindRanged(call.text);
    const size_t known = ranges_.size();
    std::vector<Expr> levels;  // One for each range, outermost first, with no body yet.
    while (NewIndexAhead() != nullptr) levels.push_back(Range(call));
    if (levels.empty()) return WithNoRange(std::move(call));

    Expr body = Nested(&Parser::Conditional);
    if (Peek().text == ",") {
      RefuseIfShadowing(body);
      FailAt(Peek().at, {call.text, " takes its ranges and then one body, got more"});
    }
    Expect(")");
    ranges_.resize(known);
    for (; !levels.empty(); levels.pop_back()) {
      const Expr& index = levels.back().operands[0];
      // It is more likely the comparison of a misspelt name.
      if (FindOperation(call.text, 2) != nullptr && !UsesIndex(body, index.index))
        RefuseName(index);
      levels.back().operands.push_back(std::move(body));
      body = Typed(std::move(levels.back()), info.operation);
    }
    return body;
  }

  // If the next argument is a range, its index.
  const Token* NewIndexAhead() const {
    int depth = 0;
    for (size_t i = next_; tokens_[i].kind != Token::Kind::kEnd; ++i) {
      const Token& token = tokens_[i];
      depth += (token.text == "(" || token.text == "[") - (token.text == ")" || token.text == "]");
      if (depth < 0 || (depth == 0 && token.text == ",")) break;
      const auto orders = [&](size_t at) { return Lists("< <=", tokens_[at].text); };
      if (depth == 0 && token.kind == Token::Kind::kName && orders(i + 1) &&
          (i == next_ || orders(i - 1)) && Find(token.text) == nullptr &&
          FindOperation(token.text, 0) == nullptr) {
        return &token;
      }
    }
    return nullptr;
  }

  // A range and the comma after it. Its index is then in scope.
  Expr Range(Expr level) {
    const Token& index = *NewIndexAhead();
    const auto expect = [&](std::string_view sign) {
      if (Accept(sign)) return;
      FailAt(Peek().at, {"a range is written ", index.text, " < END or START <= ", index.text,
                         " < END; add 1 to an end to move it"});
    };
    Expr low = WholeNumber(0, index.at);
    if (&Peek() != &index) {
      low = Nested(&Parser::RangeEnd);
      expect("<=");
    }
    if (&Peek() != &index) Unexpected("the index " + index.text);
    ++next_;
    expect("<");
    Expr high = Nested(&Parser::RangeEnd);
    if (Peek().text == ")") {
      // So `sum(typo < 1)`, which counts, is told of its typo.
      if (FindOperation(level.text, 1) != nullptr) RefuseName({.text = index.text, .at = index.at});
      Unexpected("\",\" and a body after the range");
    }
    Expect(",");
    const int slot = scope_.slots + static_cast<int>(ranges_.size());
    ranges_.push_back({RangeIndex({index.text, index.at}, slot)});
    level.operands = {ranges_.back().leaf, std::move(low), std::move(high)};
    return level;
  }

  Expr RangeEnd() { return Infix(kAboveComparisons); }

  Expr WithNoRange(Expr call) {
    const bool parenthesized = Peek().text == "(";
    AppendArguments(call);
    const std::vector<Expr>& x = call.operands;
    const bool exists = FindOperation(call.text, x.size()) != nullptr;
    // max(i < N, x[i]) is a mistake, though it has a meaning.
    if (x.size() > 1 && (!exists || (!parenthesized && IndexOfWouldBeRange(x[0]) != nullptr &&
                                     IndexOfWouldBeRange(x[0])->operation == kIndex &&
                                     SubscriptsWith(x[1], IndexOfWouldBeRange(x[0])->index)))) {
      RefuseIfShadowing(x[0]);
    }
    if (FindOperation(call.text, 1) == nullptr || (!exists && call.text == "sum")) {
      FailAt(call.at, {call.text, " takes ", call.text == "sum" ? "1 argument, or " : "",
                       "a range and a body, as in ", call.text, "(i < N, ...); got ", x.size(),
                       x.size() == 1 ? " argument" : " arguments"});
    }
    return Applied(std::move(call));
  }

  // The name in the middle of `lo <= k < hi`, or at the start of `k < hi`. Null if there is none.
  static const Expr* IndexOfWouldBeRange(const Expr& expr) {
    if (expr.operation != kLess) return nullptr;
    const Expr& left = expr.operands[0];
    const Expr& name = left.operation == kLessOrEqual ? left.operands[1] : left;
    return name.operands.empty() && name.operation != kLiteral ? &name : nullptr;
  }

  static void RefuseIfShadowing(const Expr& argument) {
    if (const Expr* name = IndexOfWouldBeRange(argument)) {
      FailAt(name->at,
             {name->text, " is already ", name->operation == kIndex ? "an index" : "a name",
              " here, so this is a comparison; give the range an index of its own"});
    }
  }

  // After the opening parenthesis.
  void AppendArguments(Expr& call) {
    if (Accept(")")) return;
    call.operands.push_back(Nested(&Parser::Conditional));
    while (Accept(",")) call.operands.push_back(Nested(&Parser::Conditional));
    Expect(")");
  }

  // Null if nothing in scope has that name.
  const Scope::Name* Find(std::string_view text) const {
    for (const std::vector<Scope::Name>* names : {&ranges_, &scope_.names}) {
      for (const Scope::Name& name : *names) {
        if (name.leaf.text == text) return &name;
      }
    }
    return nullptr;
  }

  // A name of the op's hides a constant.
  Scope::Name Resolve(Expr word) const {
    if (const Scope::Name* known = Find(word.text)) {
      Scope::Name name = *known;
      name.leaf.at = word.at;
      return name;
    }
    const OperationInfo* constant = FindOperation(word.text, 0);
    if (constant == nullptr) RefuseName(word);
    return {Typed(std::move(word), constant->operation)};
  }

  [[noreturn]] void RefuseName(const Expr& word) const {
    Names known;
    for (const std::vector<Scope::Name>* names : {&scope_.names, &ranges_}) {
      for (const Scope::Name& name : *names) {
        if (name.leaf.text != word.text) known.push_back(name.leaf.text);
      }
    }
    FailAt(word.at, {"unknown name \"", word.text, "\"", internal::Suggest(word.text, known)});
  }

  Expr Member(Scope::Name name) {
    Expr& object = name.leaf;
    const std::vector<Operation> members = MembersOf(name);
    if (object.operation == kResult) {
      FailAt(object.at, {object.text, " is a result, and has no members; use its shape's symbols"});
    }
    if (members.empty()) FailAt(object.at, {object.text, " is a number, and has no members"});
    if (Peek().kind != Token::Kind::kName) Unexpected("a member's name");

    Expr expr = Take();
    Names spellings;
    for (const Operation member : members) spellings.emplace_back(InfoOf(member).spelling);
    const auto found = std::ranges::find(spellings, expr.text);
    if (found == spellings.end()) {
      FailAt(expr.at, {object, " has no member \"", expr.text, "\"",
                       internal::Suggest(expr.text, spellings)});
    }
    const OperationInfo& info = InfoOf(members[found - spellings.begin()]);
    expr.operands.push_back(std::move(object));
    if (Accept("(")) AppendArguments(expr);
    if (expr.operands.size() != info.arity) {
      FailAt(expr.at, {expr.text, " takes ", info.arity == 2 ? "1 argument" : "no arguments",
                       ", got ", expr.operands.size() - 1});
    }
    if (info.operation != kValueOr || !IsTensor(expr.operands[0])) {
      return Typed(std::move(expr), info.operation);
    }
    const Expr present = Build(kHasValue, {expr.operands[0]});
    return Build(kSelect, {present, expr.operands[0], expr.operands[1]});
  }

  std::vector<Token> tokens_;
  const Scope& scope_;
  std::vector<Scope::Name> ranges_;  // The indices of those that are open.
  size_t next_ = 0;
  int nesting_ = 0;
};

}  // namespace

bool IsConstantName(std::string_view name) { return FindOperation(name, 0) != nullptr; }

Expr ParseExpr(const Text& source, const Scope& scope) { return Parser(source, scope).Parse(); }

}  // namespace thaw::spec
