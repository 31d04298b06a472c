// Plans: a binding's `ctx`, kept from one call for the next under `keep`.

#ifndef THAW_DISPATCH_PLANS_H_
#define THAW_DISPATCH_PLANS_H_

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"

namespace thaw::internal {

struct KeptPlan;

// One binding's plans that no call is using. It is constant-initialised and never destroyed.
class PlanShelf {
 public:
  // Beyond this many, the one that was used longest ago is torn down. It is what a program that
  // takes turns between a few sizes on a few threads needs, and plans can be large.
  static constexpr size_t kMostPlans = 32;

  // Tears the shelf's plans down when it is destroyed. It is made after the first plan, and so goes
  // before whatever the kernel's library has set up for that.
  class Closer {
   public:
    explicit Closer(PlanShelf& shelf) : shelf_(shelf) {}
    Closer(const Closer&) = delete;
    Closer& operator=(const Closer&) = delete;
    ~Closer();

   private:
    PlanShelf& shelf_;
  };

 private:
  friend class PlanLease;
  std::vector<KeptPlan*>* plans_ = nullptr;  // The one that was used last comes last.
};

// No plan that was made until now is used again. It gives the checker a call with no past.
void ForgetPlans();

// All that must be the same for two calls to share a plan.
class PlanKey {
 public:
  // A plan belongs to its device and, on a GPU, to the current stream, where its work is queued.
  template <typename... Ts>
  explicit PlanKey(Device device, const Ts&... values) : device_(device) {
    (Add(values), ...);
  }

 private:
  friend class PlanLease;

  void Add(const Scalar& scalar);
  void Add(const TensorBase& tensor);  // Its sizes and strides.

  template <typename T>
  void Add(const T& value) {
    if constexpr (requires { value.has_value(); }) {
      Add(value.has_value());
      if (value.has_value()) Add(*value);
    } else if constexpr (requires { value.begin(); }) {
      Add(value.size());
      for (const auto& entry : value) Add(entry);
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
    }
  }

  Device device_;
  std::string bytes_;
};

// One call's hold on a plan. No other call has that plan meanwhile, so it may have working memory.
class PlanLease {
 public:
  // A tensor whose memory `setup` is given. Like LayoutNeeds::pad, `pad` counts elements.
  struct Shown {
    const TensorBase& tensor;
    int64_t pad;
  };

  // Takes a plan that was made with this key, for tensors that were aligned and aliased as these
  // are, if there is one.
  // In Python the caller and the runtime each have a C++ library, which counts its own exceptions.
  PlanLease(
      PlanShelf& shelf, PlanKey key, std::vector<Shown> shown,
      int (*callers_exceptions)() = [] { return std::uncaught_exceptions(); });
  PlanLease(const PlanLease&) = delete;
  PlanLease& operator=(const PlanLease&) = delete;
  // Shelves the plan, or tears it down if an exception is ending the call.
  ~PlanLease();

  // The context, which `setup` makes and returns by Keep() if there is none yet. No two of the
  // process's setups and teardowns run at once, since planners such as FFTW's cannot.
  template <typename Setup, typename Teardown>
  auto& Context(const Setup& setup, Teardown teardown) {
    using Kept = typename decltype(setup())::element_type;
    if (context() == nullptr) {
      Make(setup, [teardown](void* kept) { teardown(*static_cast<Kept*>(kept)); });
    }
    return *static_cast<Kept*>(context());
  }

  // For `setup`: a copy of one of the tensors that are shown, which lasts as long as the plan. A
  // planner may write all over it, and may hold on to it.
  const TensorBase& stand_in(size_t index) const;

 private:
  void* context() const;
  int CountExceptions() const;
  void Make(const std::function<std::shared_ptr<void>()>& setup,
            std::function<void(void*)> teardown);

  PlanShelf& shelf_;
  std::vector<Shown> shown_;
  std::unique_ptr<KeptPlan> plan_;
  int (*callers_exceptions_)();
  int exceptions_;
};

// Moves a context to where it will stay.
template <typename T>
auto Keep(T& context) {
  return std::make_shared<std::remove_const_t<T>>(std::move(context));
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PLANS_H_
