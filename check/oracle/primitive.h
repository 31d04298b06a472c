// What the oracle reduces each operation of an expression to: the few that it can put bounds on.

#ifndef THAW_CHECK_ORACLE_PRIMITIVE_H_
#define THAW_CHECK_ORACLE_PRIMITIVE_H_

#include <cstdint>

// X(enumerator, name in <cmath>, function with MPFR's signature)
#define THAW_FOR_EACH_UNARY_PRIMITIVE(X) \
  X(kSqrt, sqrt, mpfr_sqrt)              \
  X(kCbrt, cbrt, mpfr_cbrt)              \
  X(kExp, exp, mpfr_exp)                 \
  X(kExp2, exp2, mpfr_exp2)              \
  X(kExp10, exp10, mpfr_exp10)           \
  X(kExpm1, expm1, mpfr_expm1)           \
  X(kLog, log, mpfr_log)                 \
  X(kLog2, log2, mpfr_log2)              \
  X(kLog10, log10, mpfr_log10)           \
  X(kLog1p, log1p, mpfr_log1p)           \
  X(kErf, erf, mpfr_erf)                 \
  X(kErfc, erfc, mpfr_erfc)              \
  X(kTgamma, tgamma, mpfr_gamma)         \
  X(kLgamma, lgamma, LogAbsGamma)        \
  X(kSin, sin, mpfr_sin)                 \
  X(kCos, cos, mpfr_cos)                 \
  X(kTan, tan, mpfr_tan)                 \
  X(kAsin, asin, mpfr_asin)              \
  X(kAcos, acos, mpfr_acos)              \
  X(kAtan, atan, mpfr_atan)              \
  X(kSinh, sinh, mpfr_sinh)              \
  X(kCosh, cosh, mpfr_cosh)              \
  X(kTanh, tanh, mpfr_tanh)              \
  X(kAsinh, asinh, mpfr_asinh)           \
  X(kAcosh, acosh, mpfr_acosh)           \
  X(kAtanh, atanh, mpfr_atanh)           \
  X(kFloor, floor, mpfr_rint_floor)      \
  X(kCeil, ceil, mpfr_rint_ceil)         \
  X(kTrunc, trunc, mpfr_rint_trunc)      \
  X(kRound, round, mpfr_rint_round)      \
  X(kRint, rint, mpfr_rint_roundeven)

#define THAW_FOR_EACH_BINARY_PRIMITIVE(X) \
  X(kPow, pow, mpfr_pow)                  \
  X(kAtan2, atan2, mpfr_atan2)            \
  X(kHypot, hypot, mpfr_hypot)            \
  X(kFmod, fmod, mpfr_fmod)               \
  X(kRemainder, remainder, mpfr_remainder)

namespace thaw::check {

// clang-format off
enum class Primitive : uint8_t {
#define THAW_X(enumerator, name, mpfr) enumerator,
  THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
  kSinPi, kCosPi,
  kI0, kI1, kDigamma, kErfInv,  // These, kJn and kYn are in special.h.
  THAW_FOR_EACH_BINARY_PRIMITIVE(THAW_X)
#undef THAW_X
  kJn, kYn,
  kAdd, kMultiply, kDivide,

  // These never round. A truth value is 0 or 1, and kMin and kMax pass a NaN on.
  kNegate, kAbs, kIsNan, kSignbit, kLess, kLessOrEqual, kEqual, kMin, kMax, kAnd, kOr, kXor,

  // wrap(a * b) and wrap(pow(a, b)) of integers, however many digits the true value has.
  kWrappedProduct, kWrappedPower,

  kRoundToDtype, kWrap,

  // For bounds on errors: any number from -|a| to |a|, and exactly the most that |a| may be.
  kNoise, kReach,

  // These are the evaluator's own.
  kConstant, kLiteral, kElement, kWeight, kSelect,

  // Those of index notation, which only an IndexedProgram has.
  kAffine, kLoad, kCell, kRange,

  kReduceSum, kReduceMin, kReduceMax,
};
// clang-format on

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_PRIMITIVE_H_
