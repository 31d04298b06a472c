// From arguments to the overload that takes them.

#include "thaw/dispatch/call.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "thaw/core/text.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/promotion.h"

namespace thaw {
namespace {

using internal::Concat;
using internal::Form;
using internal::OpTable;
using internal::Overload;
using internal::Parameter;
using internal::Type;

bool IsNone(const Value& value) { return std::holds_alternative<std::monostate>(value); }

enum class Fit : uint8_t { kNo, kConverted, kExact };

Fit FitOf(const Parameter& parameter, const Value& value) {
  if (IsNone(value)) return parameter.optional ? Fit::kExact : Fit::kNo;
  // The type that each of Value's other alternatives is.
  constexpr Type kOwnTypes[] = {Type::kTensor, Type::kBool,      Type::kInt,    Type::kFloat,
                                Type::kInts,   Type::kGenerator, Type::kScalar, Type::kTensor,
                                Type::kFloats, Type::kString,    Type::kDtype,  Type::kDevice};
  static_assert(std::size(kOwnTypes) + 1 == std::variant_size_v<Value>);
  const Type own = kOwnTypes[value.index() - 1];
  const Type wanted = parameter.type;
  if (std::holds_alternative<TensorList>(value) != parameter.is_list) return Fit::kNo;
  if (own == wanted || (wanted == Type::kScalar && (own == Type::kInt || own == Type::kFloat))) {
    return Fit::kExact;
  }
  const bool widens = (own == Type::kBool && wanted == Type::kScalar) ||
                      (own == Type::kInt && (wanted == Type::kFloat || wanted == Type::kInts)) ||
                      (own == Type::kInts && (wanted == Type::kFloats || wanted == Type::kBools));
  return widens ? Fit::kConverted : Fit::kNo;
}

bool IsNumber(const Value& value) {
  return std::holds_alternative<int64_t>(value) || std::holds_alternative<double>(value) ||
         std::holds_alternative<bool>(value) || std::holds_alternative<Complex128>(value);
}

// Where two or more operands promote, each may be a number: sub(1, x). A tensor that is written may
// not.
Fit FitOfNumber(const OpTable& op, Form form, size_t index) {
  if (op.promotion == internal::Promotion::kNone) return Fit::kNo;
  if (op.parameters[index].type == Type::kScalar) return Fit::kExact;
  const bool written = index == 0 && (form == Form::kInplace || form == Form::kInplaceMethod);
  return op.parameters[index].is_operand() && !written &&
                 std::ranges::count_if(op.parameters, &Parameter::is_operand) > 1
             ? Fit::kConverted
             : Fit::kNo;
}

// Makes tensors of the numbers that were given for tensors.
void WrapNumbers(const OpTable& op, std::span<Value> values) {
  if (op.promotion == internal::Promotion::kNone) return;
  const internal::Arguments arguments = {.op = op.name, .values = values};
  const auto is_wanted = [&](size_t i) {
    return op.parameters[i].type == Type::kTensor && IsNumber(values[i]);
  };
  if (std::ranges::none_of(std::views::iota(size_t{0}, values.size()), is_wanted)) return;
  internal::ResultType type(op);
  for (size_t i = 0; i < values.size(); ++i) {
    if (!op.parameters[i].is_operand()) continue;
    const auto* tensor = std::get_if<TensorBase>(&values[i]);
    if (tensor != nullptr && tensor->defined()) type.Add(*tensor);
    if (IsNumber(values[i])) type.Add(arguments.ToScalar(i, ""));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (is_wanted(i)) values[i] = type.Wrap(arguments.ToScalar(i, ""));
  }
}

// The caller's arguments, matched with the parameters of one overload.
class Match {
 public:
  // Why they do not fit is put into words only if `why` is given: most failures are never shown.
  Match(const Overload& overload, std::string* why)
      : overload_(overload), op_(*overload.op), form_(overload.form), why_(why) {}

  bool Try(std::span<const Value> arguments, std::span<const Keyword> keywords) {
    given_.assign(op_.parameters.size(), nullptr);
    return TakePositional(arguments) && TakeKeywords(keywords) && CheckTypes() && CheckForm();
  }

  // How many arguments have to be converted or guessed. The overload with the fewest wins.
  int cost() const { return cost_; }

  std::vector<TensorBase> Run() && {
    std::vector<Value> values;
    values.reserve(given_.size());
    for (size_t i = 0; i < given_.size(); ++i) {
      values.push_back(given_[i] != nullptr ? *given_[i] : overload_.defaults[i]);
    }
    WrapNumbers(op_, values);
    results_.resize(op_.results.size());
    internal::CallBoxed(op_, form_, values, results_);
    for (size_t i = 0; op_.results.empty() && i < values.size(); ++i) {
      if (!op_.parameters[i].mutated) continue;
      if (const auto* tensor = std::get_if<TensorBase>(&values[i])) {
        if (tensor->defined()) results_.push_back(*tensor);
      } else if (const auto* list = std::get_if<TensorList>(&values[i])) {
        results_.insert(results_.end(), list->begin(), list->end());
      }
    }
    return std::move(results_);
  }

 private:
  bool Refuse(std::initializer_list<internal::Piece> reason) const {
    if (why_ != nullptr) *why_ = Concat(reason);
    return false;
  }

  bool TakeOut(const Value& value) {
    const auto* tensor = std::get_if<TensorBase>(&value);
    if (tensor == nullptr) {
      return Refuse({"out must be a tensor, got ", internal::DescribeType(value)});
    }
    results_.push_back(*tensor);
    return true;
  }

  bool TakePositional(std::span<const Value> arguments) {
    const size_t outs = form_ == Form::kOut ? std::min(op_.results.size(), arguments.size()) : 0;
    const size_t most = outs + std::ranges::count(op_.parameters, false, &Parameter::keyword_only);
    if (arguments.size() > most) {
      return Refuse({"expected at most ", most, " positional argument(s), got ", arguments.size()});
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (i >= outs) {
        given_[i - outs] = &arguments[i];
      } else if (!TakeOut(arguments[i])) {
        return false;
      }
    }
    return true;
  }

  bool TakeKeywords(std::span<const Keyword> keywords) {
    return std::ranges::all_of(keywords, [&](const Keyword& keyword) {
      for (size_t i = 0; i < given_.size(); ++i) {
        if (keyword.name != op_.parameters[i].name) continue;
        return std::exchange(given_[i], &keyword.value) == nullptr ||
               Refuse({keyword.name, " is given twice"});
      }
      if (keyword.name == "out") return IsNone(keyword.value) || TakeOut(keyword.value);
      return Refuse({"unknown argument \"", keyword.name, "\"", SuggestParameter(keyword.name)});
    });
  }

  std::string SuggestParameter(std::string_view name) const {
    if (why_ == nullptr) return "";
    std::vector<std::string> names;
    for (const Parameter& parameter : op_.parameters) names.emplace_back(parameter.name);
    if (op_.has(Form::kOut)) names.emplace_back("out");
    return internal::Suggest(name, names);
  }

  bool CheckTypes() {
    for (size_t i = 0; i < given_.size(); ++i) {
      const Parameter& parameter = op_.parameters[i];
      if (given_[i] == nullptr) {
        if (parameter.default_value != nullptr) continue;
        if (!parameter.optional) return Refuse({"the argument ", parameter.name, " is missing"});
        ++cost_;
        continue;
      }
      Fit fit = FitOf(parameter, *given_[i]);
      if (IsNumber(*given_[i])) fit = std::max(fit, FitOfNumber(op_, form_, i));
      if (fit == Fit::kNo) {
        return Refuse(
            {parameter.name, " must be ",
             parameter.is_list ? "a list of tensors" : internal::DescribeType(parameter.type),
             ", got ", internal::DescribeType(*given_[i])});
      }
      cost_ += fit == Fit::kConverted ? 1 : 0;
    }
    return true;
  }

  bool CheckForm() {
    if (results_.empty() && form_ != Form::kOut)
      return op_.has(form_) || Refuse({"out is missing"});
    if (!op_.has(Form::kOut) || form_ == Form::kInplace || form_ == Form::kInplaceMethod) {
      return Refuse({"it takes no out"});
    }
    form_ = Form::kOut;
    return results_.size() == op_.results.size() ||
           Refuse({"expected ", op_.results.size(), " tensor(s) as out, got ", results_.size()});
  }

  const Overload& overload_;
  const OpTable& op_;
  Form form_;
  std::string* why_;
  std::vector<const Value*> given_;  // By parameter; null where the caller passed nothing.
  std::vector<TensorBase> results_;
  int cost_ = 0;
};

[[noreturn]] void FailToMatch(std::string_view name, std::span<const Overload> overloads,
                              std::span<const Value> arguments, std::span<const Keyword> keywords) {
  std::string message = Concat({name, ": no overload takes these arguments"});
  for (const Overload& overload : overloads) {
    std::string why;
    Match(overload, &why).Try(arguments, keywords);
    if (overloads.size() == 1) throw internal::SignatureError(Concat({name, ": ", why}));
    message += Concat({"\n  ", overload.op->schema, ": ", why});
  }
  throw internal::SignatureError(message);
}

}  // namespace

std::vector<TensorBase> Function::operator()(internal::ListRef<Value> arguments,
                                             internal::ListRef<Keyword> keywords) const {
  std::optional<Match> best;
  for (const Overload& overload : overloads_) {
    Match match(overload, nullptr);
    if (!match.Try(arguments, keywords)) continue;
    if (match.cost() == 0) return std::move(match).Run();
    if (!best || match.cost() < best->cost()) best.emplace(std::move(match));
  }
  if (!best) FailToMatch(name_, overloads_, arguments, keywords);
  return std::move(*best).Run();
}

}  // namespace thaw
