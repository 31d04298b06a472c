#include "thaw/dispatch/plans.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#if THAW_WITH_CUDA
#include "thaw/core/cuda_check.h"
#endif

namespace thaw::internal {
namespace {

// A planner may choose its code by how far an address is from a multiple of the widest vector.
constexpr uintptr_t kWidestVector = 64;
// A stand-in is as far from a multiple of this as its tensor is. It is what CUDA aligns to.
constexpr int64_t kStandInBoundary = 256;

constinit std::atomic<uint64_t> plan_generation = 0;
constinit std::mutex shelves_mutex;  // It is never held while the user's code runs.
constinit std::mutex planning_mutex;

// Held while a setup or a teardown runs, which may call another op that has plans.
class Planning {
 public:
  Planning() { Enter(); }
  Planning(const Planning&) = delete;
  Planning& operator=(const Planning&) = delete;
  ~Planning() { Leave(); }

  static void Enter() {
    if (depth++ == 0) planning_mutex.lock();
  }
  static void Leave() {
    if (--depth == 0) planning_mutex.unlock();
  }

 private:
  static inline constinit thread_local int depth = 0;
};

// A child would otherwise inherit a lock that a thread which it lacks is holding.
[[gnu::constructor]] void HoldPlansAcrossFork() {
  const auto hold = [] {
    Planning::Enter();
    shelves_mutex.lock();
  };
  const auto release = [] {
    shelves_mutex.unlock();
    Planning::Leave();
  };
  pthread_atfork(hold, release, release);
}

// The plan's stream may be gone by now, and its last call's work may not be.
void AwaitPlansDevice([[maybe_unused]] Device device) {
#if THAW_WITH_CUDA
  if (device.is_cuda()) THAW_CUDA_CHECK(cudaDeviceSynchronize());
#endif
}

// A copy with the same strides and alignment.
TensorBase MakeStandIn(const TensorBase& tensor, int64_t pad) {
  const TensorImpl& layout = *tensor.internal_impl();
  const int64_t span = layout.high - layout.low;
  const TensorBase memory = TensorBase::empty(
      {kStandInBoundary + span + pad * tensor.element_size()}, Dtype::kUInt8, tensor.device());
  std::byte* lowest = layout.data + layout.low;
  const auto start = static_cast<int64_t>(
      (reinterpret_cast<uintptr_t>(lowest) - reinterpret_cast<uintptr_t>(memory.data_ptr())) %
      kStandInBoundary);
  if (span > 0) {
    memory.narrow(0, start, span)
        .copy_(TensorBase::from_blob(lowest, {span}, Dtype::kUInt8, {.device = tensor.device()}));
  }
  return TensorBase::from_blob(
      static_cast<std::byte*>(memory.data_ptr()) + start - layout.low, tensor.sizes(),
      tensor.dtype(),
      {.device = tensor.device(), .strides = tensor.strides(), .deleter = [memory] {}});
}

// The place of the first tensor that starts where the one at `index` does.
size_t FirstAlias(const std::vector<PlanLease::Shown>& shown, size_t index) {
  const TensorBase& tensor = shown[index].tensor;
  const auto same = [&](const PlanLease::Shown& other) {
    return other.tensor.defined() && other.tensor.data_ptr() == tensor.data_ptr() &&
           other.tensor.dtype() == tensor.dtype() && other.tensor.sizes() == tensor.sizes();
  };
  return std::ranges::find_if(shown, same) - shown.begin();
}

}  // namespace

struct KeptPlan {
  KeptPlan(Device on, std::string bytes) : device(on), key(std::move(bytes)) {}
  KeptPlan(const KeptPlan&) = delete;
  KeptPlan& operator=(const KeptPlan&) = delete;

  ~KeptPlan() {
    if (context == nullptr) return;
    try {
      std::optional<CudaDeviceGuard> guard;
      if (device.is_cuda()) guard.emplace(device.index);
      AwaitPlansDevice(device);
      const Planning planning;
      teardown(context.get());
      context.reset();
    } catch (const std::exception&) {
      return;  // The GPU has failed or is gone. The plan is no part of the call that drops it.
    }
  }

  Device device;
  std::string key;
  uint64_t generation = plan_generation;
  std::vector<TensorBase> stand_ins;
  std::shared_ptr<void> context;
  std::function<void(void*)> teardown;
};

PlanShelf::Closer::~Closer() {
  std::unique_ptr<std::vector<KeptPlan*>> plans;
  {
    const std::scoped_lock lock(shelves_mutex);
    plans.reset(std::exchange(shelf_.plans_, nullptr));
  }
  for (size_t i = 0; plans != nullptr && i < plans->size(); ++i) delete (*plans)[i];
}

void ForgetPlans() { ++plan_generation; }

void PlanKey::Add(const Scalar& scalar) {
  Add(scalar.is_integral());
  scalar.is_integral() ? Add(scalar.to_int64()) : Add(scalar.to_complex());
}

void PlanKey::Add(const TensorBase& tensor) {
  Add(tensor.defined());
  if (!tensor.defined()) return;
  Add(tensor.sizes());
  Add(tensor.strides());
}

PlanLease::PlanLease(PlanShelf& shelf, PlanKey key, std::vector<Shown> shown,
                     int (*callers_exceptions)())
    : shelf_(shelf),
      shown_(std::move(shown)),
      callers_exceptions_(callers_exceptions),
      exceptions_(CountExceptions()) {
  if (key.device_.is_cuda()) key.Add(reinterpret_cast<uintptr_t>(cuda::current_stream()));
  for (size_t i = 0; i < shown_.size(); ++i) {
    if (!shown_[i].tensor.defined()) continue;
    key.Add(reinterpret_cast<uintptr_t>(shown_[i].tensor.data_ptr()) % kWidestVector);
    key.Add(FirstAlias(shown_, i));
  }
  const std::scoped_lock lock(shelves_mutex);
  for (size_t i = shelf.plans_ == nullptr ? 0 : shelf.plans_->size(); i-- > 0;) {
    KeptPlan* plan = (*shelf.plans_)[i];
    if (plan->key == key.bytes_ && plan->device == key.device_ &&
        plan->generation == plan_generation) {
      plan_.reset(plan);
      shelf.plans_->erase(shelf.plans_->begin() + static_cast<ptrdiff_t>(i));
      return;
    }
  }
  plan_ = std::make_unique<KeptPlan>(key.device_, std::move(key.bytes_));
}

int PlanLease::CountExceptions() const {
  return std::uncaught_exceptions() + callers_exceptions_();
}

PlanLease::~PlanLease() {
  if (plan_->context == nullptr || CountExceptions() > exceptions_) return;
  std::unique_ptr<KeptPlan> dropped;  // It is torn down once the lock is free.
  const std::scoped_lock lock(shelves_mutex);
  if (shelf_.plans_ == nullptr) shelf_.plans_ = new (std::nothrow) std::vector<KeptPlan*>;
  if (shelf_.plans_ == nullptr) return;
  std::vector<KeptPlan*>& plans = *shelf_.plans_;
  plans.push_back(plan_.release());
  if (plans.size() > PlanShelf::kMostPlans || plans[0]->generation != plan_generation) {
    dropped.reset(plans[0]);
    plans.erase(plans.begin());
  }
}

const TensorBase& PlanLease::stand_in(size_t index) const { return plan_->stand_ins[index]; }

void* PlanLease::context() const { return plan_->context.get(); }

void PlanLease::Make(const std::function<std::shared_ptr<void>()>& setup,
                     std::function<void(void*)> teardown) {
  std::vector<TensorBase>& stand_ins = plan_->stand_ins;
  for (const auto& [tensor, pad] : shown_) {
    const size_t first = tensor.defined() ? FirstAlias(shown_, stand_ins.size()) : 0;
    stand_ins.push_back(!tensor.defined()          ? tensor
                        : first < stand_ins.size() ? stand_ins[first]
                                                   : MakeStandIn(tensor, pad));
  }
  plan_->teardown = std::move(teardown);
  const Planning planning;
  plan_->context = setup();
}

}  // namespace thaw::internal
