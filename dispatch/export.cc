#include "thaw/dispatch/export.h"

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "thaw/core/overlap.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {
namespace {

void PrintCurrentException(const char* symbol) noexcept {
  try {
    throw;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "thaw: in a call of %s: %s\n", symbol, error.what());
  } catch (...) {
    std::fprintf(stderr, "thaw: in a call of %s: the kernel threw an exception\n", symbol);
  }
}

}  // namespace

void FailOutOfRange(const OpTable& op, const char* name, long double value) {
  if (value < 0)
    Fail({op.name, ": ", name, " must not be negative, got ", static_cast<int64_t>(value)});
  Fail({op.name, ": ", name, " must be below 2^63, got ", static_cast<uint64_t>(value)});
}

TensorBase ViewOfArray(void* data, IntArrayRef sizes, Dtype dtype, Order order) {
  const Dims strides = DenseStrides(sizes, order);
  return TensorBase::from_blob(data, sizes, dtype, {.strides = IntArrayRef(strides)});
}

TensorBase ClearOf(const TensorBase& output, const TensorBase& input) {
  if (!output.defined() || !input.defined() || SameElements(output, input)) return input;
  return ApartFrom(output, input);
}

void AbortInExport(const char* symbol) noexcept {
  PrintCurrentException(symbol);
  std::abort();
}

void ReportInExport(const char* symbol, std::atomic_flag& has_reported) noexcept {
  if (!has_reported.test_and_set()) PrintCurrentException(symbol);
}

}  // namespace thaw::internal
