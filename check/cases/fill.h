#ifndef THAW_CHECK_CASES_FILL_H_
#define THAW_CHECK_CASES_FILL_H_

#include <optional>
#include <vector>

#include "thaw/check/cases/recipes.h"
#include "thaw/check/cases/values.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/random.h"

namespace thaw::check {

// Writes the elements of a sketch's tensors as the recipe asks, within their domains and with their
// structures. `values` has an entry for each argument. It is not for a random op.
void FillInputs(const Recipe& recipe, const std::vector<std::optional<Values>>& values,
                Sample& sample, Random& random);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_FILL_H_
