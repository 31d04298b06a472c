#ifndef THAW_CHECK_CASES_WORKLOAD_H_
#define THAW_CHECK_CASES_WORKLOAD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/run/timing_protocol.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// No tensor of a workload has more.
inline constexpr int64_t kMostTimed = int64_t{1} << 40;

// Arguments for the row, from the declaration alone, with a largest tensor as near to
// each of `sizes` as its shapes, domain and requirements allow. They rise strictly in size.
std::vector<Workload> PlanWorkloads(const spec::Op& op, const spec::Row& row,
                                    const std::vector<int64_t>& sizes, Style style = {});

// Arguments with the sizes of that entry of the op's `sizes`; nothing if it takes none such.
std::optional<Workload> DeclaredWorkload(const spec::Op& op, const spec::Row& row, size_t entry,
                                         Style style = {});

// Arguments with the shapes and the scalars of that call.
std::optional<Workload> WorkloadLike(const spec::Op& op, const spec::Row& row, const Call& call,
                                     Style style = {});

// "a[8, 8] x[8]".
std::string DescribeShapes(const spec::Op& op, const Workload& workload);

// Makes the values so small that a sum of them fits any floating-point dtype, as far as the domain
// allows. False if that changes none.
bool Damp(const spec::Op& op, const spec::Row& row, Workload& workload);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_WORKLOAD_H_
