// Samples that have the shapes of another, and values that follow from its values.

#ifndef THAW_CHECK_CASES_VARIANTS_H_
#define THAW_CHECK_CASES_VARIANTS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Multiplies each real element by a factor, as far as the sample stays one that a kernel must take.
// With `only`, the other arguments stay as they are.
Sample Moved(Sample sample,
             const std::function<internal::Number(const internal::DtypeInfo&)>& next_factor,
             std::optional<size_t> only = std::nullopt);

// Multiplies each tensor that Moved leaves alone for its structure by one factor, if that keeps it.
Sample Rescaled(Sample sample,
                const std::function<internal::Number(const internal::DtypeInfo&)>& next_factor);

// The others take no care of the domain, so they are for a reference alone.

// Keeps that many significant bits of each real element.
Sample WithDigits(Sample sample, int digits, bool truncates);

// Makes every real element zero that is at that place along the axis.
Sample WithZerosAt(Sample sample, const std::string& axis, int64_t place);

// Moves the elements of a contiguous tensor with those axes one place on along `axis`, and the last
// to the front.
TensorBase Rolled(const TensorBase& tensor, const std::vector<Axis>& axes, const std::string& axis);

// Those of them that are among the first `length` along `axis`, contiguous.
TensorBase Leading(const TensorBase& tensor, const std::vector<Axis>& axes, const std::string& axis,
                   int64_t length);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_VARIANTS_H_
