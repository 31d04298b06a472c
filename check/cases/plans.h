// The parts of a row's plan that only some ops have. Each function appends its recipes to `plan`,
// which is the sampler's own.

#ifndef THAW_CHECK_CASES_PLANS_H_
#define THAW_CHECK_CASES_PLANS_H_

#include <string>
#include <vector>

#include "thaw/check/cases/sampler.h"

namespace thaw::check {

// In place of all the others, for an op that has `typical`.
void PlanTypical(const Sampler& sampler, const spec::Row& row, std::vector<Recipe>& plan);

// Masks, ties, indices, lone terms, long runs of extremes and compressible bytes.
void PlanPatterns(const Sampler& sampler, std::vector<Recipe>& plan);

// Whether a kernel of the op is likely to work in tiles: it has several sizes, and a result may
// depend on elements in other places than its own.
bool HasTiles(const spec::Op& op);

// For such an op, shapes in which several sizes are beyond a tile at once.
void PlanTiles(const Sampler& sampler, std::vector<Recipe>& plan);

// Two samples for each entry of `sizes`. Throws if the op takes none with those sizes.
void PlanDeclaredSizes(const Sampler& sampler, std::vector<Recipe>& plan);

// The sizes of an entry of `sizes`, and modest ones for the variables that it does not name.
Lengths DeclaredLengths(const spec::Op& op, size_t entry);

// "{D: 128, T: 512}".
std::string DescribeEntry(const spec::Op& op, size_t entry);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_PLANS_H_
