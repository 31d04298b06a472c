#ifndef THAW_CHECK_CASES_ROW_CHOICE_H_
#define THAW_CHECK_CASES_ROW_CHOICE_H_

#include <optional>

#include "thaw/check/cases/bind.h"

namespace thaw::check {

// Gives the ScalarType that chooses the op's row the sample's dtype. Refuses a sample that the
// front would take to another row, for want of a tensor, and one that lacks a string that nothing
// names.
std::optional<Refusal> LeadToRow(Backend backend, Sample& sample);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_ROW_CHOICE_H_
