// What a declaration asks of a sample's values that depends on the sample: the computed ends of a
// domain, such as [0, V - 1], and a tensor's structure.

#ifndef THAW_CHECK_CASES_CONFORM_H_
#define THAW_CHECK_CASES_CONFORM_H_

#include <functional>
#include <optional>
#include <string>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/values.h"
#include "thaw/check/oracle/sample.h"

namespace thaw::check {

inline bool IsNumber(const Value& value) {
  return std::holds_alternative<int64_t>(value) || std::holds_alternative<double>(value);
}

// The range of a key of the op's `domain`. An end that cannot be computed is NaN.
spec::Range DomainIn(const Sample& sample, const std::string& key);

// The values of an argument that has a computed end, which may be none at all. Nothing for another.
std::optional<Values> ComputedValues(const Sample& sample, size_t argument);

// Whether the argument is a tensor of integers that picks from another or counts its elements.
bool IsIndex(const spec::Op& op, size_t argument, Dtype row);

// The part of OutsideDomain that is about these. It reads no element.
std::optional<Refusal> OutsideComputedDomain(const Sample& sample);

// Whether the elements of a bound sample are within their computed ends, and have their structures.
bool Conforms(const Sample& sample);

// Which dimension of a tensor argument is the last as its shape is written.
int64_t AxisOf(const Sample& sample, size_t argument);

// Calls `change` with a tensor argument as its shape is written, which is with the op's axis last.
// That is contiguous, and what is written to it goes to the argument.
void AsWritten(const Sample& sample, size_t argument,
               const std::function<void(const TensorBase&)>& change);

// Moves the scalars of a part that was cut from a sample within their computed ends.
void ConformScalars(Sample& part);

// Likewise for the elements of a part that is bound and in the domain, which also get their
// structures back. The part starts at `start` along `axis`, and so indices into that count from
// there. Tensors that change are replaced by copies.
void ConformTensors(Sample& part, const std::string& axis, int64_t start);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_CONFORM_H_
