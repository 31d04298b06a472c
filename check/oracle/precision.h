#ifndef THAW_CHECK_ORACLE_PRECISION_H_
#define THAW_CHECK_ORACLE_PRECISION_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// The arithmetic that `auto` grants a kernel for one output.
struct Precision {
  struct Format {
    explicit Format(const spec::Precision& of)
        : digits(of.digits),
          unit(std::ldexp(internal::Number{1}, -of.digits)),
          min_normal(internal::DtypeInfo::Of(of.range).min_normal),
          max(std::min(
              internal::DtypeInfo::Of(of.range).max,
              std::ldexp(2 - 2 * unit, std::ilogb(internal::DtypeInfo::Of(of.range).max)))) {}

    int digits;
    internal::Number unit;  // The most that rounding to nearest errs by, relatively.
    internal::Number min_normal;
    internal::Number max;
  };

  Precision(const Sample& sample, size_t output, const spec::Contract& contract)
      : working(spec::WorkingPrecision(sample.dtype, sample.outputs[output].dtype)),
        accumulate(contract.accumulate ? Format(*contract.accumulate) : working) {
    if (contract.operands) operands.emplace(*contract.operands);
  }

  // What each term of a sum may cost, relatively. It is a whole ULP, since tensor cores truncate
  // and an online softmax also rescales its sum at every term.
  internal::Number per_term() const { return 2 * accumulate.unit; }

  Format working;
  Format accumulate;
  std::optional<Format> operands;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_PRECISION_H_
