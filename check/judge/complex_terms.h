#ifndef THAW_CHECK_JUDGE_COMPLEX_TERMS_H_
#define THAW_CHECK_JUDGE_COMPLEX_TERMS_H_

#include "thaw/check/oracle/formulas.h"
#include "thaw/core/element.h"
#include "thaw/dispatch/compare/complex_contract.h"

namespace thaw::check {

// As contract::Judge, for a real or a complex result of an op that computes with complex numbers.
// Right kernels disagree about infinities there: C makes 1 / inf 0 and |inf + nan i| infinite,
// where Fortran and vector code give NaN. So, but under `exact`, an infinite input lets NaN stand
// for any value.
contract::Judgement JudgeInComplexOp(internal::Element got, const contract::Box& truth,
                                     contract::Criterion rule, const spec::Contract& contract,
                                     const Formulas& formulas, Position at);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_COMPLEX_TERMS_H_
