#ifndef THAW_CHECK_JUDGE_COMPLEX_TERMS_H_
#define THAW_CHECK_JUDGE_COMPLEX_TERMS_H_

#include <optional>

#include "thaw/check/oracle/formulas.h"
#include "thaw/core/element.h"
#include "thaw/dispatch/compare/complex_contract.h"

namespace thaw::check {

// Judges a real or a complex result of a row that has complex tensors. Right kernels disagree about
// infinities there: C makes 1 / inf 0 and |inf + nan i| infinite, where Fortran and vector code
// give NaN. So, but under `exact`, an infinite input lets NaN stand for any value.
class ComplexTerms {
 public:
  // Nothing if the sample has no complex tensor.
  static std::optional<ComplexTerms> Of(const Formulas& formulas, const spec::Contract& contract);

  contract::Judgement Judge(internal::Element got, const contract::Box& truth,
                            contract::Criterion rule, Position at);

 private:
  ComplexTerms(const Formulas& formulas, const spec::Contract& contract)
      : formulas_(formulas), kind_(contract.kind) {}

  // Whether a result depends on one element of each input, which the frame knows.
  bool IsByElement() const;
  bool MayReadInfinity(Position at);

  const Formulas& formulas_;
  spec::Contract::Kind kind_;
  std::optional<bool> has_infinity_ = std::nullopt;  // Anywhere in the sample.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_COMPLEX_TERMS_H_
