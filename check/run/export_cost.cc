// What a C function under `export` adds to a call of its kernel.

#include <algorithm>
#include <chrono>
#include <limits>

#include "thaw/check/run/call.h"
#include "thaw/check/run/timed_calls.h"
#include "thaw/dispatch/export.h"

namespace thaw::check {
namespace {

double SecondsOfOne(internal::RepeatedCall call, std::span<const Value> values, int64_t count) {
  const auto start = std::chrono::steady_clock::now();
  call(values, count);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         static_cast<double>(count);
}

Value ValueNamed(std::string_view name, const TimedCalls& calls, const ExportRequest& request) {
  if (const Value* argument = calls.FindArgument(name)) return *argument;
  const std::span<const char* const> results = calls.op().results;
  if (const auto result = std::ranges::find(results, name); result != results.end()) {
    return calls.Outputs()[result - results.begin()];
  }
  const auto symbol = std::ranges::find(request.symbols, name);
  if (symbol == request.symbols.end()) return request.numel;
  return request.timing.workload.symbols[symbol - request.symbols.begin()];
}

}  // namespace

// The difference is a few nanoseconds, which only the fastest of many batches shows.
std::vector<ExportCost> MeasureExports(const Bundle& bundle, const ExportRequest& request) {
  constexpr int kBatches = 50;
  constexpr double kBatchSeconds = 200e-6;
  TimedCalls calls(bundle, request.timing, Side::kLegacy);
  std::vector<ExportCost> costs;
  for (const internal::ExportedFunction& function : calls.op().exports->functions) {
    if (function.dtype != request.timing.workload.call.dtype) continue;
    calls.Fill(0, 0);
    calls.Make(0);
    std::vector<Value> values;
    for (const std::string_view name : function.parameters)
      values.push_back(ValueNamed(name, calls, request));
    const auto count =
        static_cast<int64_t>(kBatchSeconds / SecondsOfOne(function.routed, values, 16)) + 1;
    double routed = std::numeric_limits<double>::infinity();
    double unrouted = routed;
    for (int batch = 0; batch < kBatches; ++batch) {
      routed = std::min(routed, SecondsOfOne(function.routed, values, count));
      unrouted = std::min(unrouted, SecondsOfOne(function.unrouted, values, count));
    }
    costs.push_back({routed, unrouted});
  }
  return costs;
}

}  // namespace thaw::check
