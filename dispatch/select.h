// Choosing the kernel for a call.

#ifndef THAW_DISPATCH_SELECT_H_
#define THAW_DISPATCH_SELECT_H_

#include <atomic>
#include <cstdint>

#include "thaw/dispatch/table.h"

namespace thaw::internal {

// Minus the number of RouteGuards on all threads, so that one test of sign covers it and the
// kernel. While there are none a call does not read thread_routes, which in a shared object would
// cost a function call.
extern constinit std::atomic<intptr_t> guard_balance;

// This thread's innermost RouteGuard, or null.
class ThreadRoutes;
extern constinit thread_local ThreadRoutes* thread_routes;

// What is left to do for a call that is counted, capped, shadowed, or routed by its size.
struct Detour {
  const TableRow* row;
  uint64_t plan;  // A packed Plan, in which a share of calls has been drawn already.
};

// Throws, and says what there is, if the op has no such row.
const TableRow& RequireRow(const OpTable& op, Backend backend, Dtype dtype);

Kernel SelectKernelSlowly(const OpTable& op, Backend backend, Dtype dtype, Detour& detour);

// Whether a call need do nothing but call the kernel that it has read from RowState::plain.
inline bool IsPlain(Kernel kernel) {
  return (reinterpret_cast<intptr_t>(kernel) | guard_balance.load(std::memory_order_relaxed)) > 0;
}

// The kernel to call; or null, having filled in `detour`. Throws if there is no kernel. It takes a
// lock only on the first call into a library.
inline Kernel SelectKernel(const OpTable& op, Backend backend, Dtype dtype, Detour& detour) {
  const Kernel kernel = op.state(backend, dtype).plain.load(std::memory_order_acquire);
  if (IsPlain(kernel)) [[likely]]
    return kernel;
  return SelectKernelSlowly(op, backend, dtype, detour);
}

// The kernel that a detour leads to, if it needs only the size of the call's largest tensor to get
// there; otherwise null. Without `fits_tensors` there is always one, and the call is not shadowed.
Kernel ShortenDetour(const Detour& detour, int64_t numel, bool fits_tensors);

// Whether the kernel that was selected, or the one that its detour leads to, `converts`. Shadow's
// copies are always of the row's dtype.
bool Converts(const TableRow& row, Kernel kernel, const Detour& detour, int64_t numel);

// A call of an adapter, with its type erased.
struct ErasedCall {
  using Invoke = void (*)(Kernel kernel, const void* const* operands);

  // The tensors at a slot: one, a list's members, or none.
  std::span<const TensorBase> tensors(size_t slot) const;

  const OpTable& op;
  // The address of each of the adapter's arguments: the results, the schema's, the shape symbols.
  std::span<const void* const> operands;
  Invoke invoke;
};

void TakeDetour(const ErasedCall& call, const Detour& detour);

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SELECT_H_
