// The operations of a declaration's expressions, as one table. docs/contracts.md describes them.

#ifndef THAW_DISPATCH_OPERATION_H_
#define THAW_DISPATCH_OPERATION_H_

#include <cstdint>
#include <string_view>

// X(class, name, spelling, arity, what it yields, meaning)
//
// A meaning is C++ in the operands a, b and c and in `dtype`, which dispatch/meaning.h compiles.
// F(x) is x as a floating-point number.

// clang-format off
#define THAW_INTERNAL_FOR_EACH_FUNCTION(X)                                                         \
  X(Function, False,          "false",     0, Truth,   false)                                      \
  X(Function, True,           "true",      0, Truth,   true)                                       \
  X(Function, Infinity,       "inf",       0, Real,    HUGE_VAL)                                   \
  X(Function, Nan,            "nan",       0, Real,    F(NAN))                                     \
  X(Function, Pi,             "pi",        0, Real,    std::numbers::pi_v<F>)                      \
  X(Function, Plus,           "+",         1, Widest,  a)                                          \
  X(Function, Negate,         "-",         1, Widest,  -a)                                         \
  X(Function, Complement,     "~",         1, Widest,  N(-1) - a)                                  \
  X(Function, Add,            "+",         2, Widest,  a + b)                                      \
  X(Function, Subtract,       "-",         2, Widest,  a - b)                                      \
  X(Function, Multiply,       "*",         2, Widest,  a * b)                                      \
  X(Function, Divide,         "/",         2, Real,    a / b)                                      \
  X(Function, BitAnd,         "&",         2, Integer, Bitwise(a, '&', b))                         \
  X(Function, BitOr,          "|",         2, Integer, Bitwise(a, '|', b))                         \
  X(Function, BitXor,         "^",         2, Integer, Bitwise(a, '^', b))                         \
  X(Function, ShiftLeft,      "<<",        2, Integer, Shift(a, b))                                \
  X(Function, ShiftRight,     ">>",        2, Integer, Shift(a, -b))                               \
  X(Function, Equal,          "==",        2, Truth,   a == b)                                     \
  X(Function, NotEqual,       "!=",        2, Truth,   a != b)                                     \
  X(Function, Less,           "<",         2, Truth,   a < b)                                      \
  X(Function, LessOrEqual,    "<=",        2, Truth,   a <= b)                                     \
  X(Function, Greater,        ">",         2, Truth,   a > b)                                      \
  X(Function, GreaterOrEqual, ">=",        2, Truth,   a >= b)                                     \
  X(Function, Abs,            "abs",       1, Widest,  abs(a))                                     \
  X(Function, Sqrt,           "sqrt",      1, Real,    std::sqrt(F(a)))                            \
  X(Function, Cbrt,           "cbrt",      1, Real,    std::cbrt(F(a)))                            \
  X(Function, Exp,            "exp",       1, Real,    std::exp(F(a)))                             \
  X(Function, Exp2,           "exp2",      1, Real,    std::exp2(F(a)))                            \
  X(Function, Exp10,          "exp10",     1, Real,    std::pow(F(10), F(a)))                      \
  X(Function, Expm1,          "expm1",     1, Real,    std::expm1(F(a)))                           \
  X(Function, Log,            "log",       1, Real,    std::log(F(a)))                             \
  X(Function, Log2,           "log2",      1, Real,    std::log2(F(a)))                            \
  X(Function, Log10,          "log10",     1, Real,    std::log10(F(a)))                           \
  X(Function, Log1p,          "log1p",     1, Real,    std::log1p(F(a)))                           \
  X(Function, Erf,            "erf",       1, Real,    std::erf(F(a)))                             \
  X(Function, Erfc,           "erfc",      1, Real,    std::erfc(F(a)))                            \
  X(Function, Tgamma,         "tgamma",    1, Real,    std::tgamma(F(a)))                          \
  X(Function, Lgamma,         "lgamma",    1, Real,    std::lgamma(F(a)))                          \
  X(Function, Sin,            "sin",       1, Real,    std::sin(F(a)))                             \
  X(Function, Cos,            "cos",       1, Real,    std::cos(F(a)))                             \
  X(Function, Tan,            "tan",       1, Real,    std::tan(F(a)))                             \
  X(Function, Asin,           "asin",      1, Real,    std::asin(F(a)))                            \
  X(Function, Acos,           "acos",      1, Real,    std::acos(F(a)))                            \
  X(Function, Atan,           "atan",      1, Real,    std::atan(F(a)))                            \
  X(Function, Sinh,           "sinh",      1, Real,    std::sinh(F(a)))                            \
  X(Function, Cosh,           "cosh",      1, Real,    std::cosh(F(a)))                            \
  X(Function, Tanh,           "tanh",      1, Real,    std::tanh(F(a)))                            \
  X(Function, Asinh,          "asinh",     1, Real,    std::asinh(F(a)))                           \
  X(Function, Acosh,          "acosh",     1, Real,    std::acosh(F(a)))                           \
  X(Function, Atanh,          "atanh",     1, Real,    std::atanh(F(a)))                           \
  X(Function, SinPi,          "sinpi",     1, Real,    internal::SinPi(F(a)))                      \
  X(Function, CosPi,          "cospi",     1, Real,    internal::CosPi(F(a)))                      \
  X(Function, J0,             "j0",        1, Real,    F(BesselJ(0, F(a))))                        \
  X(Function, J1,             "j1",        1, Real,    F(BesselJ(1, F(a))))                        \
  X(Function, Y0,             "y0",        1, Real,    F(BesselY(0, F(a))))                        \
  X(Function, Y1,             "y1",        1, Real,    F(BesselY(1, F(a))))                        \
  X(Function, I0,             "i0",        1, Real,    F(BesselI(0, F(a))))                        \
  X(Function, I1,             "i1",        1, Real,    F(BesselI(1, F(a))))                        \
  X(Function, Digamma,        "digamma",   1, Real,    F(internal::Digamma(F(a))))                 \
  X(Function, ErfInv,         "erfinv",    1, Real,    F(InverseErf(F(a))))                        \
  X(Function, Jn,             "jn",        2, Real,    F(BesselJ(F(a), F(b))))                     \
  X(Function, Yn,             "yn",        2, Real,    F(BesselY(F(a), F(b))))                     \
  X(Function, Floor,          "floor",     1, Integer, floor(a))                                   \
  X(Function, Ceil,           "ceil",      1, Integer, ceil(a))                                    \
  X(Function, Trunc,          "trunc",     1, Integer, trunc(a))                                   \
  X(Function, Round,          "round",     1, Integer, round(a))                                   \
  X(Function, Rint,           "rint",      1, Integer, rint(a))                                    \
  X(Function, IsNan,          "isnan",     1, Truth,   std::isnan(F(a)))                           \
  X(Function, IsInf,          "isinf",     1, Truth,   std::isinf(F(a)))                           \
  X(Function, IsFinite,       "isfinite",  1, Truth,   std::isfinite(F(a)))                        \
  X(Function, Signbit,        "signbit",   1, Truth,   std::signbit(F(a)))                         \
  X(Function, Pow,            "pow",       2, Real,    std::pow(F(a), F(b)))                       \
  X(Function, Atan2,          "atan2",     2, Real,    std::atan2(F(a), F(b)))                     \
  X(Function, Hypot,          "hypot",     2, Real,    std::hypot(F(a), F(b)))                     \
  X(Function, Fmod,           "fmod",      2, Widest,  fmod(a, b))                                 \
  X(Function, Remainder,      "remainder", 2, Widest,  std::remainder(F(a), F(b)))                 \
  X(Function, Fmin,           "fmin",      2, Widest,  IsNan(b) || a < b ? a : b)                  \
  X(Function, Fmax,           "fmax",      2, Widest,  IsNan(b) || a > b ? a : b)                  \
  X(Function, Fdim,           "fdim",      2, Widest,  std::fdim(F(a), F(b)))                      \
  X(Function, Copysign,       "copysign",  2, Widest,  std::copysign(F(a), F(b)))                  \
  X(Function, Ldexp,          "ldexp",     2, Real,    F(a) * std::exp2(F(b)))                     \
  X(Function, Min,            "min",       2, Widest,  IsNan(a) || a < b ? a : b)                  \
  X(Function, Max,            "max",       2, Widest,  IsNan(a) || a > b ? a : b)                  \
  X(Function, Fma,            "fma",       3, Widest,  std::fma(F(a), F(b), F(c)))

#define THAW_INTERNAL_FOR_EACH_PROPERTY(X)                                                         \
  X(Property, DtypeMax,       "dtype_max",        0, Real,  ValueOf(dtype, dtype.max))             \
  X(Property, DtypeLowest,    "dtype_lowest",     0, Real,  ValueOf(dtype, dtype.lowest))          \
  X(Property, DtypeMinNormal, "dtype_min_normal", 0, Real,  ValueOf(dtype, dtype.min_normal))      \
  X(Property, DtypeEpsilon,   "dtype_epsilon",    0, Real,  ValueOf(dtype, dtype.epsilon))         \
  X(Property, DtypeIsInteger, "dtype_is_integer", 0, Truth, dtype.is_integral())

#define THAW_INTERNAL_FOR_EACH_CONVERSION(X)                                                       \
  X(Conversion, RoundToDtype, "round_to_dtype", 1, Widest, dtype.Round(a))                         \
  X(Conversion, Saturate,     "saturate",       1, Widest, Saturated(dtype, a))                    \
  X(Conversion, Wrap,         "wrap",           1, Widest, Wrapped(dtype, a))

// The other classes need the call, or do not evaluate each operand once, and so have their meaning
// in each reader. A member's first operand is its object.
#define THAW_INTERNAL_FOR_EACH_OPERATION(X)                                                        \
  X(Leaf,         Literal,     "",            0, Real,         )                                   \
  X(Leaf,         Element,     "",            0, Real,         ) /* A tensor. */                   \
  X(Leaf,         Scalar,      "",            0, Real,         ) /* An argument, or None. */       \
  X(Leaf,         List,        "",            0, Integer,      )                                   \
  X(Leaf,         Symbol,      "",            0, Integer,      ) /* Of the shapes. */              \
  X(Leaf,         Part,        "",            0, Real,         ) /* A name under `where`. */       \
  X(Leaf,         Tensors,     "",            0, Real,         ) /* A Tensor[]. */                 \
  X(Leaf,         Index,       "",            0, Integer,      ) /* Of a key or a range. */        \
  X(Leaf,         Result,      "",            0, Real,         ) /* An output. */                  \
  X(Access,       Item,        "[",           2, Real,         ) /* xs[t], a tensor. */            \
  X(Access,       Subscript,   "[",           2, Real,         ) /* With one or more indices. */   \
  X(Member,       Numel,       "numel",       1, Integer,      )                                   \
  X(Member,       Rank,        "dim",         1, Integer,      )                                   \
  X(Member,       Size,        "size",        2, Integer,      )                                   \
  X(Member,       Length,      "size",        1, Integer,      ) /* Of a list; 0 for None. */      \
  X(Member,       HasValue,    "has_value",   1, Truth,        )                                   \
  X(Member,       ValueOr,     "value_or",    2, Chosen,       )                                   \
  X(Logic,        Not,         "!",           1, Truth,        )                                   \
  X(Logic,        And,         "&&",          2, Truth,        )                                   \
  X(Logic,        Or,          "||",          2, Truth,        )                                   \
  X(Logic,        Select,      "?",           3, Chosen,       )                                   \
  X(Reduction,    Sum,         "sum",         1, Widest,       )                                   \
  X(Reduction,    Mean,        "mean",        1, Real,         )                                   \
  X(Reduction,    Least,       "min",         1, Widest,       )                                   \
  X(Reduction,    Greatest,    "max",         1, Widest,       )                                   \
  X(Ranged,       SumOver,     "sum",         4, Widest,       )                                   \
  X(Ranged,       ProductOver, "prod",        4, Widest,       )                                   \
  X(Ranged,       MinOver,     "min",         4, Widest,       )                                   \
  X(Ranged,       MaxOver,     "max",         4, Widest,       )                                   \
  X(Ranged,       AllOver,     "all",         4, Truth,        )                                   \
  X(Ranged,       AnyOver,     "any",         4, Truth,        )                                   \
  X(Complex,      Complex,     "complex",     2, Real,         )                                   \
  X(Complex,      RealPart,    "real",        1, Widest,       )                                   \
  X(Complex,      ImagPart,    "imag",        1, Widest,       )                                   \
  X(Complex,      Conjugate,   "conj",        1, Widest,       )                                   \
  X(Complex,      Phase,       "arg",         1, Real,         )                                   \
  THAW_INTERNAL_FOR_EACH_CONVERSION(X)                                                             \
  THAW_INTERNAL_FOR_EACH_FUNCTION(X)                                                               \
  THAW_INTERNAL_FOR_EACH_PROPERTY(X)                                                               \
  X(Distribution, Bernoulli,   "bernoulli",   1, Distribution, )                                   \
  X(Distribution, Exponential, "exponential", 1, Distribution, )                                   \
  X(Distribution, Geometric,   "geometric",   1, Distribution, )                                   \
  X(Distribution, Normal,      "normal",      2, Distribution, )                                   \
  X(Distribution, Uniform,     "uniform",     2, Distribution, )
// clang-format on

namespace thaw::internal {

// How many indices can be in scope at once, so that an evaluator can keep them in an array.
inline constexpr int kMaxIndices = 16;

enum class Operation : uint8_t {
#define THAW_X(operation_class, name, ...) k##name,
  THAW_INTERNAL_FOR_EACH_OPERATION(THAW_X)
#undef THAW_X
};

enum class OperationClass : uint8_t {
  kLeaf,
  kAccess,  // Its first operand is what it picks from, and the others say where.
  kMember,
  kLogic,       // It evaluates only the operands that it needs. Any number but zero is true.
  kFunction,    // Of its operands alone. Operators and constants are too.
  kProperty,    // Of the result's dtype or, in the front, of the row's.
  kConversion,  // To the result's dtype.
  kReduction,
  // Its operands are an index, low, high and a body, which is evaluated for each whole number with
  // low <= index < high. With none, it yields 0, 1, inf, -inf, true or false. `all` and `any` stop
  // at the first body that decides them, and `min` and `max` pass a NaN on.
  kRanged,
  kComplex,  // No reader meets these: spec/complex.h rewrites them over the reals.
  kDistribution,
};

struct OperationInfo {
  // The type of the result. A leaf has that of what it names.
  enum class Yields : uint8_t {
    kTruth,
    kInteger,
    kReal,
    kDistribution,
    kWidest,  // That of the widest operand, where a truth counts as an integer.
    kChosen,  // That of the wider of the last two operands, one of which is the result.
  };

  Operation operation;
  OperationClass operation_class;
  std::string_view name;  // Of its function in dispatch/meaning.h, and less the k its enumerator.
  std::string_view spelling;
  uint8_t arity;
  Yields yields;
};

inline constexpr OperationInfo kOperations[] = {
#define THAW_X(operation_class, name, spelling, arity, yields, ...) \
  {Operation::k##name,                                              \
   OperationClass::k##operation_class,                              \
   #name,                                                           \
   spelling,                                                        \
   arity,                                                           \
   OperationInfo::Yields::k##yields},
    THAW_INTERNAL_FOR_EACH_OPERATION(THAW_X)
#undef THAW_X
};

constexpr const OperationInfo& InfoOf(Operation operation) {
  return kOperations[static_cast<int>(operation)];
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_OPERATION_H_
