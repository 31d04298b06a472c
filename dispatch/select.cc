#include "thaw/dispatch/select.h"

#include <algorithm>

#include "thaw/core/process.h"
#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/lists.h"
#include "thaw/dispatch/process_routes.h"
#include "thaw/dispatch/shadow/shadow.h"
#include "thaw/dispatch/tally.h"
#include "thaw/dispatch/thread_routes.h"

namespace thaw::internal {
namespace {

// Whether this call is among `share` of kEveryCall. Steps of the golden ratio around a circle come
// much closer to the share than random draws do, and unlike every Nth call they fall in step with
// no loop of the caller's. Each thread, and each forked child, starts at a random point, so that
// those which make only a few calls get their share between them.
bool Draw(uint64_t share) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  constinit thread_local uint64_t phase = 0;
  constinit thread_local uint64_t started_at_fork = UINT64_MAX;
  if (const uint64_t forks = ForkCount(); forks != started_at_fork) {
    started_at_fork = forks;
    phase = FreshSeed();
  }
  phase += kGoldenRatio;
  return (phase >> 32) * Route::kEveryCall >> 32 < share;
}

// The usual routes have no names to compare.
Kernel KernelFor(const TableRow& row, const Route& route, int64_t numel) {
  if (route.kind == Route::Kind::kTiered) return row.kernel(route.SideFor(numel));
  const bool is_large =
      route.kind == Route::Kind::kThreshold && static_cast<uint64_t>(numel) >= route.amount;
  return row.kernel(route.kind == Route::Kind::kNative || is_large ? Side::kNative : Side::kLegacy);
}

// A list counts as one tensor.
int64_t LargestTensor(const ErasedCall& call) {
  int64_t numel = 0;
  for (size_t slot = 0; slot < call.operands.size(); ++slot) {
    int64_t together = 0;
    for (const TensorBase& tensor : call.tensors(slot)) together += tensor.numel();
    numel = std::max(numel, together);
  }
  return numel;
}

}  // namespace

std::span<const TensorBase> ErasedCall::tensors(size_t slot) const {
  if (slot >= op.results.size()) {
    const size_t argument = slot - op.results.size();
    if (argument >= op.parameters.size() || op.parameters[argument].type != Type::kTensor)
      return {};
    if (op.parameters[argument].is_list) return *static_cast<const TensorList*>(operands[slot]);
  }
  const auto* tensor = static_cast<const TensorBase*>(operands[slot]);
  return {tensor, tensor->defined() ? 1U : 0U};
}

const TableRow& RequireRow(const OpTable& op, Backend backend, Dtype dtype) {
  if (const TableRow* row = op.FindRow(backend, dtype)) return *row;
  std::string advice;
  for (const Hint& hint : op.hints) {
    if (hint.dtype == dtype) advice = Concat({"; ", hint.text});
  }
  Fail({op.name, ": no kernel for ", dtype, " on ", backend, advice, ". It has ",
        DescribeKernels(op)});
}

Kernel SelectKernelSlowly(const OpTable& op, Backend backend, Dtype dtype, Detour& detour) {
  const RowState& state = op.state(backend, dtype);
  const bool guarded = thread_routes != nullptr;
  if (const Kernel kernel = guarded ? nullptr : state.plain.load()) return kernel;
  const std::atomic<uint64_t>& word = state.plan;
  const TableRow& row =
      word != 0 ? op.rows[Plan::Unpack(word).row] : RequireRow(op, backend, dtype);
  if (const Kernel kernel = guarded ? ThreadRoutes::Forced(op, row) : nullptr) return kernel;
  const uint64_t packed = word;
  Plan plan = Plan::Unpack(packed);
  if (guarded) ThreadRoutes::Match(op, row).ApplyTo(plan);
  if (packed == 0 || plan.blocked) plan = ProcessRoutes::Get().Refresh(op, row);
  Route& route = plan.route;
  if (route.kind == Route::Kind::kCanary) {
    route = Draw(route.amount) ? route.Challenger() : Route::To(Side::kLegacy);
  } else if (route.kind == Route::Kind::kShadow && !Draw(route.amount)) {
    route = Route::To(Side::kLegacy);
  }
  if (plan.is_plain() && !Tally::is_on()) return KernelFor(row, route, 0);
  detour = {&row, plan.Pack()};
  return nullptr;
}

Kernel ShortenDetour(const Detour& detour, int64_t numel, bool fits_tensors) {
  const Plan plan = Plan::Unpack(detour.plan);
  if (plan.route.kind == Route::Kind::kShadow) {
    return fits_tensors ? nullptr : detour.row->kernel(Side::kLegacy);
  }
  const bool needs_more = Tally::is_on() || plan.cap != Isa::kAvx512;
  return needs_more && fits_tensors ? nullptr : KernelFor(*detour.row, plan.route, numel);
}

bool Converts(const TableRow& row, Kernel kernel, const Detour& detour, int64_t numel) {
  if (kernel == nullptr) {
    const Route route = Plan::Unpack(detour.plan).route;
    if (route.kind == Route::Kind::kShadow) return false;
    kernel = KernelFor(row, route, numel);
  }
  // A linker may fold two adapters into one, and then each does what the other does.
  return std::ranges::any_of(
      row.sides, [&](const TableSide& side) { return side.kernel == kernel && side.converts; });
}

void TakeDetour(const ErasedCall& call, const Detour& detour) {
  const TableRow& row = *detour.row;
  const Plan plan = Plan::Unpack(detour.plan);
  const int64_t numel = LargestTensor(call);
  if (Tally::is_on()) Tally::Add(call, row, plan.route.SideFor(numel));
  const IsaCap cap(plan.cap);
  if (plan.route.kind == Route::Kind::kShadow)
    return RunShadowed(call, row, plan.route.Challenger().SideFor(0));
  call.invoke(KernelFor(row, plan.route, numel), call.operands.data());
}

}  // namespace thaw::internal
