// Cases, as a finding shows them.

#ifndef THAW_CHECK_JUDGE_DESCRIBE_H_
#define THAW_CHECK_JUDGE_DESCRIBE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "thaw/check/cases/trial.h"
#include "thaw/check/oracle/formulas.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/report/result.h"

namespace thaw::check {

std::string DescribeCall(const Sample& sample, const Trial& trial);
std::string DescribeSettings(const Trial& trial, Backend backend);

// The index of element `offset` of a row-major tensor of the sample, as a kernel sees it.
Dims Unravel(int64_t offset, IntArrayRef sizes, const Sample& sample);

// "x[2, 0]", or "xs[1][0]" in a list, for that element of a tensor of the sample.
std::string NameOfElement(const std::string& tensor, int64_t offset, IntArrayRef sizes,
                          const Sample& sample);

// Makes the site speak of that element of an output, which a side gave those sizes.
void Place(Site& site, const Output& output, int64_t offset, IntArrayRef sizes,
           const Sample& sample);

// The elements that a finding shows: a few of each input, the oddest first. Shrinking has made
// plain those that do not matter.
std::vector<Quantity> ExhibitInputs(const Sample& sample);

// Likewise, of those that the element of the output at `at` may depend on.
std::vector<Quantity> ExhibitInputs(const Formulas& formulas, Position at);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_DESCRIBE_H_
