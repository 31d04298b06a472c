// The first of those expressions, as the generator writes them for a front and for shadow.

#ifndef THAW_CHECK_AGREEMENT_TESTS_COMPILED_H_
#define THAW_CHECK_AGREEMENT_TESTS_COMPILED_H_

#include <optional>
#include <span>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/promises.h"

namespace thaw::check {

// The names that a front has in scope.
struct FrontScope {
  static constexpr struct {
    std::string_view name;
  } kOp = {"f"};

  // Nothing for a conversion, which a front may not use.
  std::optional<internal::Real> Evaluate(int index) const;

  TensorBase x;
  int64_t k;
  double p;
  bool flag;
  std::optional<int64_t> o;
  Dims dims;
  int64_t M = x.size(0);
  int64_t N = x.size(1);
  TensorBase thaw_call = x;  // Only its dtype() is asked for.
};

std::span<const internal::Term> CompiledTerms();

}  // namespace thaw::check

#endif  // THAW_CHECK_AGREEMENT_TESTS_COMPILED_H_
