// Running and timing kernels, in a worker. Nothing else in the engine calls one.

#ifndef THAW_CHECK_RUN_CALL_H_
#define THAW_CHECK_RUN_CALL_H_

#include <cstddef>
#include <functional>
#include <span>

#include "thaw/check/bundle.h"
#include "thaw/check/run/protocol.h"
#include "thaw/check/run/timing_protocol.h"
#include "thaw/dispatch/table.h"

namespace thaw::check {

// Sets thaw's threads, and OpenMP's, from which a user's kernel takes its own.
void SetThreads(int count);

// It changes the process's CPU settings, and reseeds the default generator.
Outcome RunKernel(const internal::OpTable& op, const KernelRequest& request,
                  const Passing& passing);

// Likewise, for an op of one tensor, which is `resident` on the row's device. The result stays
// there.
Outcome RunResident(const internal::OpTable& op, const KernelRequest& request,
                    const TensorBase& resident);

// If `address` is in a guard of the running call, says what the kernel did and returns the length
// of that text; otherwise 0. For a signal handler.
size_t DescribeTrespass(const void* address, const char* verb, std::span<char> text);

// Times the kernels. It changes the process's CPU settings too.
void MeasureKernels(const Bundle& bundle, const TimingRequest& request,
                    const std::function<void(Step)>& tell);

std::vector<ExportCost> MeasureExports(const Bundle& bundle, const ExportRequest& request);

// The best of a few copies that are too large for any cache.
double MeasureBandwidth(const CopyRequest& request);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_CALL_H_
