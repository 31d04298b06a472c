#include "thaw/check/oracle/front_value.h"

#include <array>

#include "thaw/dispatch/ranges.h"

namespace thaw::check {
namespace {

using internal::OnReals;
using internal::Real;
using spec::Expr;

class Interpreter {
 public:
  Interpreter(const Sample& sample, int64_t count) : sample_(sample), count_(count) {}

  bool refuses() const { return refuses_; }

  Real Evaluate(const Expr& expr) {
    using enum spec::Operation;
    const auto x = [&](size_t i) { return Evaluate(expr.operands[i]); };
    const spec::Literal& literal = expr.literal;
    switch (expr.operation) {
#define THAW_OPERANDS_0
#define THAW_OPERANDS_1 x(0)
#define THAW_OPERANDS_2 x(0), x(1)
#define THAW_OPERANDS_3 x(0), x(1), x(2)
#define THAW_X(operation_class, name, spelling, arity, ...) \
  case k##name:                                             \
    return Real(OnReals::name(THAW_OPERANDS_##arity));
      THAW_INTERNAL_FOR_EACH_FUNCTION(THAW_X)
#undef THAW_X
#define THAW_X(operation_class, name, ...) \
  case k##name:                            \
    return Real(OnReals::name(internal::DtypeInfo::Of(sample_.dtype)));
      THAW_INTERNAL_FOR_EACH_PROPERTY(THAW_X)
#undef THAW_X
      case kLiteral:
        return literal.is_exact() ? Real(literal.numerator, literal.denominator)
                                  : Real(literal.as_double);
      case kScalar:
      case kSymbol:
        return Scalar(expr);
      case kNot:
        return Real(!x(0));
      case kAnd:
        return Real(x(0) && x(1));
      case kOr:
        return Real(x(0) || x(1));
      case kSelect:
        return x(0) ? x(1) : x(2);
      case kSum:
        return Real(count_);
      case kIndex:
        return Real(indices_[expr.index]);
      case kSubscript:
        return Entry(expr);
      default:
        return expr.Is(spec::OperationClass::kRanged) ? Ranged(expr) : Member(expr);
    }
  }

 private:
  Real Scalar(const Expr& leaf) const {
    const Value value = ScalarNamed(sample_, leaf);
    if (leaf.component != spec::Component::kWhole) {
      const internal::Point z = internal::AsPoint(value);
      return Real(static_cast<double>(leaf.component == spec::Component::kReal ? z.real : z.imag));
    }
    if (const auto* flag = std::get_if<bool>(&value)) return Real(*flag);
    if (const auto* real = std::get_if<double>(&value)) return Real(*real);
    const auto* integer = std::get_if<int64_t>(&value);
    if (integer == nullptr) return OnReals::Nan();
    const bool is_double = leaf.operation == spec::Operation::kScalar &&
                           sample_.op->arguments[leaf.index].type == spec::Type::kFloat;
    return is_double ? Real(static_cast<double>(*integer)) : Real(*integer);
  }

  Real Ranged(const Expr& expr) {
    const std::vector<Expr>& x = expr.operands;
    internal::IndexRange range;
    try {
      range = internal::FrontRange("", Evaluate(x[1]), Evaluate(x[2]));
    } catch (const Error&) {
      refuses_ = true;
    }
    return internal::Fold<OnReals, Real>(expr.operation, range, [&](Real index) {
      indices_[x[0].index] = index.ToInteger();
      return refuses_ ? Real(0) : Evaluate(x[3]);
    });
  }

  // The place that an access picks in a list of that length, if it has one.
  std::optional<int64_t> Place(const Expr& access, int64_t length) {
    const Real index = Evaluate(access.operands[1]);
    if (index >= Real(0) && index < Real(length) && index == floor(index)) return index.ToInteger();
    refuses_ = true;
    return std::nullopt;
  }

  Real Entry(const Expr& subscript) {
    const Expr& list = subscript.operands[0];
    const Value& value = sample_.inputs[list.index].value;
    const std::optional<int64_t> place = Place(subscript, internal::LengthOf(value));
    const internal::Number entry = place ? internal::EntryOf(value, *place) : 0;
    return list.type == spec::ValueType::kReal ? Real(static_cast<double>(entry))
                                               : Real(static_cast<int64_t>(entry));
  }

  Real Member(const Expr& member) {
    const Expr& object = member.operands[0];
    if (object.operation == spec::Operation::kItem) {
      const cases::Members& members = *sample_.inputs[object.operands[0].index].members;
      const std::optional<int64_t> place = Place(object, std::ssize(members));
      return place ? Size(member, members[*place].sizes) : Real(0);
    }
    const Input& input = sample_.inputs[object.index];
    const bool present = !std::holds_alternative<std::monostate>(input.value);
    if (member.operation == spec::Operation::kHasValue) return Real(present);
    if (member.operation == spec::Operation::kValueOr)
      return present ? Scalar(object) : Evaluate(member.operands[1]);
    if (!present) return Real(0);
    if (member.operation != spec::Operation::kLength) return Size(member, input.tensor()->sizes());
    return Real(input.members ? std::ssize(*input.members) : internal::LengthOf(input.value));
  }

  Real Size(const Expr& member, IntArrayRef sizes) {
    const int64_t rank = std::ssize(sizes);
    if (member.operation == spec::Operation::kNumel) return Real(sample_.Seen(Product(sizes)));
    if (member.operation == spec::Operation::kRank) return Real(rank);
    const int64_t dim = Evaluate(member.operands[1]).ToInteger();
    const bool exists = dim >= -rank && dim < rank;
    refuses_ |= !exists;
    return Real(exists ? sample_.Seen(sizes[dim < 0 ? dim + rank : dim]) : 0);
  }

  const Sample& sample_;
  int64_t count_;
  std::array<int64_t, internal::kMaxIndices> indices_ = {};
  bool refuses_ = false;
};

}  // namespace

Value ScalarNamed(const Sample& sample, const Expr& leaf) {
  // An int argument that stands in a shape is among the sample's symbols too.
  if (const auto size = sample.symbols.find(leaf.text); size != sample.symbols.end()) {
    return sample.Seen(size->second);
  }
  if (leaf.operation == spec::Operation::kSymbol)
    spec::FailAt(leaf.at, {leaf.text, " has no value here"});
  return sample.inputs[leaf.index].value;
}

std::optional<Real> FrontValue(const Sample& sample, const Expr& expr, int64_t count) {
  Interpreter interpreter(sample, count);
  const Real value = interpreter.Evaluate(expr);
  return interpreter.refuses() ? std::nullopt : std::optional(value);
}

int64_t FrontSize(const Sample& sample, const Expr& expr) {
  return FrontValue(sample, expr).value_or(Real(-1)).ToInteger();
}

}  // namespace thaw::check
