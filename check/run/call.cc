#include "thaw/check/run/call.h"

#include <dlfcn.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <new>

#include "thaw/check/oracle/stretch.h"
#include "thaw/check/run/arguments.h"
#include "thaw/check/run/cutter.h"
#include "thaw/check/run/float_mode.h"
#include "thaw/check/run/gpu.h"
#include "thaw/check/run/history.h"
#include "thaw/check/run/placed_list.h"
#include "thaw/check/run/placement.h"
#include "thaw/check/run/stepper.h"
#include "thaw/core/storage_hook.h"
#include "thaw/dispatch/binding.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/decided_size.h"
#include "thaw/dispatch/plans.h"
#include "thaw/dispatch/promotion.h"
#include "thaw/dispatch/python.h"
#include "thaw/dispatch/thread_routes.h"

namespace thaw::check {
namespace {

using cases::Between;
using cases::StreamKind;
using internal::Concat;
using internal::Form;

// Never destroyed, since the allocator keeps blocks that were used on it.
cuda::Stream OwnStream() {
  static const auto* const stream = new internal::OwnedCudaStream;
  return stream->get();
}

// One call, with its arguments in memory of their own.
class GuardedCall {
 public:
  static inline GuardedCall* running = nullptr;

  GuardedCall(const internal::OpTable& op, const KernelRequest& request, const Call& call,
              const Passing& passing, const Generator& generator,
              const TensorBase* resident = nullptr)
      : op_(op),
        resident_(resident),
        request_(request),
        call_(call),
        passing_(passing),
        options_{request.backend, passing.settings.guard, PoisonByte(passing.settings.poison),
                 call_.stretched},
        placed_(passing.layouts.size()) {
    for (size_t i = 0; i < op.parameters.size(); ++i) {
      const internal::Parameter& parameter = op.parameters[i];
      const bool takes_generator = parameter.type == internal::Type::kGenerator &&
                                   !(passing.settings.default_generator && parameter.optional);
      const cases::Input& input = call_.inputs[i];
      arguments_.push_back(
          input.members               ? PlaceList(i, parameter.name, input)
          : input.tensor() != nullptr ? Place(i, parameter.name, AsStored(op, call_, passing, i))
          : takes_generator           ? generator
                                      : AsPassed(parameter, input, input.value, request.backend));
    }
    results_.resize(placed_.size());  // Mutated arguments may be returned.
    for (size_t r = 0; passing.form == Form::kOut && r < op.results.size(); ++r) {
      const cases::Output& out = call_.outputs[r];
      results_[r] = r == 0 && passing.settings.alias >= 0
                        ? placed_[passing.settings.alias]->tensor()
                        : Place(arguments_.size() + r, op.results[r],
                                {.value = cases::Outline(out.sizes, out.dtype), .blank = true});
    }
    if (call_.dtype == Dtype::kBool) internal::KeepInRow(op, arguments_);
  }

  Outcome Run() {
    return Conclude(Invoke([&] { CallOnce(); }));
  }

  // Calls the op up to Settings::run_up times on the same memory, for as long as that leaves a
  // state within its ranges. An error ends the run too, and is left for the next call to show.
  Outcome RunUp() {
    std::vector<TensorBase> state;
    for (const cases::Carried& each : call_.carried)
      state.push_back(*call_.inputs[each.argument].tensor());
    int made = 0;
    std::optional<Fault> fault = Invoke([&] {
      internal::SetStorageHook(nullptr);  // Thousands of results would each keep their guards.
      for (; made < passing_.settings.run_up; ++made) {
        CallOnce();
        if (!TakeState(call_.carried, arguments_, state)) break;
        RestoreData();
      }
    });
    Outcome outcome = Conclude(fault.value_or(Fault{Symptom::kError, ""}));
    if (outcome.fault->symptom != Symptom::kError) return outcome;
    return {.run_up = made, .state = state};
  }

  const std::list<Placement>& placements() const { return placements_; }

 private:
  void CallOnce() {
    const Stepping stepping(request_.steps);
    internal::CallBoxed(op_, passing_.form, arguments_, results_);
  }

  // Puts back the inputs that a call overwrites, but for those that are carried on.
  void RestoreData() const {
    for (int i = 0; i < std::ssize(arguments_); ++i) {
      const bool is_carried = std::ranges::count(call_.carried, i, &cases::Carried::argument) > 0;
      if (placed_[i] != nullptr && OutputAt(i) >= 0 && !is_carried) placed_[i]->Deliver();
    }
  }

  Outcome Conclude(std::optional<Fault> fault) {
    if (shortage_) std::rethrow_exception(shortage_);
    if (request_.backend == Backend::kCuda) {
      if (const std::optional<Fault> lost = FinishOnGpu()) return {lost};
    }
    if (fault && fault->symptom != Symptom::kError) return {fault};
    if (request_.backend == Backend::kCuda) {
      for (Placement& placement : placements_) placement.Fetch();
      cuda::synchronize();
    }
    Outcome outcome;
    // Refusing a call is no licence to write where it must not.
    if (const std::optional<Fault> stray = Inspect(outcome)) fault = stray;
    if (!fault) fault = TakeResults(outcome);
    return fault ? Outcome{fault} : outcome;
  }

  TensorBase Place(size_t index, const char* name, const cases::Input& input) {
    if (resident_ != nullptr) return *resident_;
    const std::optional<cases::Arrangement>& layout = passing_.layouts[index];
    if (!layout) return TensorBase::empty({0}, input.tensor()->dtype(), request_.backend);
    placed_[index] = &placements_.emplace_back(name, input, *layout, options_);
    return placed_[index]->tensor();
  }

  Value PlaceList(size_t index, const char* name, const cases::Input& input) {
    return lists_
        .try_emplace(index, name, input, passing_.layouts[index].value(), options_, placements_)
        .first->second.tensors();
  }

  static internal::Ref<internal::Storage> Allocate(int64_t bytes, Device device) try {
    const Stepping stepping(false);
    Placement::Options options = running->options_;
    options.backend = device.backend;
    const Placement& placement = running->placements_.emplace_back(bytes, options);
    // Filling that memory has taken a kernel too.
    if (device.backend == Backend::kCuda) running->PoisonShared();
    return internal::Storage::Borrow(placement.data(), bytes, [region = placement.region()] {});
  } catch (const std::bad_alloc&) {
    running->shortage_ = std::current_exception();
    throw;
  }

  // A sanitizer would take longer over it than over the kernel, whose results it does not show.
  void PoisonShared() const {
    if (passing_.settings.sanitizer == cases::Sanitizer::kNone) PoisonSharedMemory(options_.poison);
  }

  std::optional<Fault> Invoke(const std::function<void()>& calls) {
    std::optional<StreamHold> hold;
    if (passing_.settings.stream == StreamKind::kHeld) {
      for (Placement& placement : placements_) placement.Stage();
      hold.emplace();
    }
    for (const Placement& placement : placements_) placement.Deliver();
    if (request_.backend == Backend::kCuda) PoisonShared();
    // Without this, a kernel on the wrong stream would fail by chance, and not only when held.
    if (request_.backend == Backend::kCuda && !hold) cuda::synchronize();

    std::optional<Fault> fault;
    running = this;
    internal::WordScript() = passing_.script;
    internal::SetStorageHook(Allocate);
    GuardedCutter cutter(passing_.pieces, options_, placements_, Allocate);
    internal::Cutter::Current() = passing_.pieces.empty() ? nullptr : &cutter;
    // Native runs as it will in a program. Legacy shows what the mode costs, whoever has set it.
    const FloatMode& mode = role() == Side::kLegacy ? FloatMode::Standard() : ModeOnLoad();
    mode.Set();
    try {
      calls();
    } catch (const internal::DecidedSizeError& error) {
      fault = {Symptom::kShape, error.deed()};
    } catch (const internal::ReusedResultError& error) {
      fault = {Symptom::kUnstable, error.what()};
    } catch (const std::exception& error) {
      fault = {Symptom::kError, Concat({kRefuses, error.what()})};
    } catch (...) {
      fault = {Symptom::kError, "throws something that is not a std::exception"};
    }
    const std::string_view changed = FloatMode::Current().Difference(mode);
    FloatMode::Standard().Set();
    if (!changed.empty()) fault = {Symptom::kEnvironment, Concat({"leaves ", changed, " changed"})};
    internal::Cutter::Current() = nullptr;
    cutter.Abandon();
    if (cutter.fault()) fault = cutter.fault();
    internal::SetStorageHook(nullptr);
    internal::WordScript() = {};
    running = nullptr;
    return fault;
  }

  Side role() const {
    const std::span sides = op_.FindRow(request_.backend, call_.dtype)->sides;
    return std::ranges::find(sides, request_.side, &internal::TableSide::name)->role;
  }

  // Which output the op writes to the tensor that has that layout; negative if none.
  int OutputAt(size_t index) const {
    const bool is_out = (IsInplace(passing_.form) && index == 0 && !op_.results.empty()) ||
                        static_cast<int>(index) == passing_.settings.alias;
    if (is_out) return 0;
    if (index >= arguments_.size()) return static_cast<int>(index - arguments_.size());
    const auto mutated =
        std::ranges::find(call_.outputs, static_cast<int>(index), &cases::Output::argument);
    return mutated == call_.outputs.end() ? -1 : static_cast<int>(mutated - call_.outputs.begin());
  }

  std::optional<Fault> CheckShape(const cases::Output& output, const TensorBase& result) const {
    if (!result.defined()) return Fault{Symptom::kShape, "returns no " + output.name};
    const bool stretched = call_.stretched && output.sizes == Dims{Stretch::kKept};
    Dims sizes = stretched ? Dims{Stretch::kSeen} : output.sizes;
    if (output.decided >= 0 && result.dim() > 0) sizes[0] = std::min(sizes[0], result.size(0));
    if (result.sizes() == sizes && result.dtype() == output.dtype) return std::nullopt;
    return Fault{Symptom::kShape,
                 Concat({"returns ", output.name, " as ", result.dtype(), result.sizes(), ", not ",
                         output.dtype, IntArrayRef(sizes)})};
  }

  // Takes the outputs that were passed in, and looks for any other write.
  std::optional<Fault> Inspect(Outcome& outcome) {
    outcome.outputs.resize(call_.outputs.size());
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (!op_.parameters[i].mutated || placed_[i] != nullptr) continue;
      outcome.outputs[OutputAt(i)] =
          lists_.contains(i) ? lists_.at(i).TakeElements() : NoOutput(call_.outputs[OutputAt(i)]);
    }
    for (size_t i = 0; i < placed_.size(); ++i) {
      if (placed_[i] == nullptr) continue;
      if (OutputAt(i) >= 0) outcome.outputs[OutputAt(i)] = placed_[i]->TakeElements();
      std::optional<Fault> fault = placed_[i]->Inspect();
      if (fault && fault->symptom == Symptom::kInputChanged && OutputAt(i) >= 0) {
        return Fault{Symptom::kOutOfBounds,
                     Concat({"writes between the elements of ", placed_[i]->name()})};
      }
      if (fault) return fault;
    }
    for (Placement& placement : placements_) {
      if (std::ranges::count(placed_, &placement) > 0) continue;
      if (std::optional<Fault> fault = placement.Inspect()) return fault;
    }
    return std::nullopt;
  }

  // Takes the outputs that the op has allocated.
  std::optional<Fault> TakeResults(Outcome& outcome) {
    for (size_t r = 0; r < op_.results.size(); ++r) {
      const TensorBase result = AsComputed(results_[r], call_.outputs[r]);
      if (auto fault = CheckShape(call_.outputs[r], result)) return fault;
      if (TensorBase& taken = outcome.outputs[r]; taken.defined()) {
        if (call_.outputs[r].decided >= 0) taken = taken.narrow(0, 0, result.size(0));
        continue;
      }
      if (resident_ != nullptr) {
        outcome.outputs[r] = result.contiguous();
        continue;
      }
      const auto home = std::ranges::find(placements_, result.data_ptr(), &Placement::data);
      outcome.outputs[r] =
          home != placements_.end() ? home->TakeResult(result) : result.to(Backend::kCpu).clone();
    }
    // Two calls that differ only in what means nothing have one outcome.
    for (size_t i = 0; i < call_.outputs.size(); ++i) {
      const TensorBase& output = outcome.outputs[i];
      if (call_.outputs[i].ignored) output.copy_(cases::Outline(output.sizes(), output.dtype()));
    }
    return std::nullopt;
  }

  const internal::OpTable& op_;
  const TensorBase* resident_;
  const KernelRequest& request_;
  const Call& call_;
  const Passing& passing_;
  Placement::Options options_;
  std::list<Placement> placements_;
  std::vector<Placement*> placed_;      // As Passing::layouts.
  std::map<size_t, PlacedList> lists_;  // By argument.
  std::vector<Value> arguments_;
  std::vector<TensorBase> results_;
  std::exception_ptr shortage_;  // If there was no guarded memory to give the op.
};

// The last call of a run, with the state that it was given.
Outcome RunWithState(const internal::OpTable& op, const KernelRequest& request,
                     const Passing& passing, const Generator& generator) {
  Outcome before = GuardedCall(op, request, request.call, passing, generator).RunUp();
  if (before.fault) return before;
  const Call last = WithState(request.call, before.state);
  Outcome outcome = GuardedCall(op, request, last, passing, generator).Run();
  outcome.run_up = before.run_up;
  outcome.state = before.state;
  return outcome;
}

// A call whose plan has been used. The call before it keeps its memory, so that no address recurs.
Outcome RunWithUsedPlan(const internal::OpTable& op, const KernelRequest& request,
                        const Passing& passing, const Generator& generator) {
  const Call other = passing.settings.reuses_reversed ? Reversed(request.call) : request.call;
  std::unique_ptr<GuardedCall> last;
  for (int to_come = passing.settings.reuses;; --to_come) {
    generator.manual_seed(request.call.seed);
    generator.set_offset(request.call.offset);
    last = std::make_unique<GuardedCall>(op, request, to_come % 2 == 0 ? request.call : other,
                                         passing, generator);
    Outcome outcome = last->Run();
    if (to_come == 0 || (outcome.fault && outcome.fault->symptom != Symptom::kError))
      return outcome;
  }
}

Outcome RunSeries(const internal::OpTable& op, const KernelRequest& request,
                  const Passing& passing) {
  const cases::Settings& settings = passing.settings;
  const Generator own(request.call.seed);
  const Generator& generator = settings.default_generator ? default_generator() : own;
  manual_seed(request.call.seed);
  generator.set_offset(request.call.offset);
  internal::ForgetPlans();
  if (settings.run_up > 0) return RunWithState(op, request, passing, generator);
  if (settings.reuses > 0) return RunWithUsedPlan(op, request, passing, generator);
  if (settings.calls == 1) return GuardedCall(op, request, request.call, passing, generator).Run();

  Outcome joined;
  for (int call = 0; call < settings.calls; ++call) {
    Outcome outcome = GuardedCall(op, request, request.call, passing, generator).Run();
    if (outcome.fault) return outcome;
    for (size_t i = 0; i < outcome.outputs.size(); ++i) {
      const TensorBase part = outcome.outputs[i].view({outcome.outputs[i].numel()});
      if (call == 0) {
        joined.outputs.push_back(TensorBase::empty({settings.calls * part.numel()}, part.dtype()));
      }
      joined.outputs[i].narrow(0, call * part.numel(), part.numel()).copy_(part);
    }
    if (settings.between == Between::kSameSeed) generator.manual_seed(request.call.seed);
    if (settings.between == Between::kNewSeed) {
      generator.manual_seed((generator.seed() + 1) * 0x9e3779b97f4a7c15);
    }
  }
  return joined;
}

// The route and the stream hold while it is in scope.
class CallSettings {
 public:
  CallSettings(const internal::OpTable& op, const KernelRequest& request, const Passing& passing)
      : route_(op, request.side),
        stream_(passing.settings.stream != StreamKind::kDefault ? OwnStream() : nullptr) {
    set_isa_ceiling(passing.settings.isa);
    SetThreads(passing.settings.threads);
  }

 private:
  internal::ThreadRoutes route_;
  cuda::StreamGuard stream_;
};

}  // namespace

void SetThreads(int count) {
  set_num_threads(count);
  using Setter = void (*)(int);
  static const Setter set_openmp_threads = []() -> Setter {
    for (const char* name : {"libgomp.so.1", "libomp.so.5", "libomp.so", "libiomp5.so"}) {
      if (void* library = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) {
        return reinterpret_cast<Setter>(dlsym(library, "omp_set_num_threads"));
      }
    }
    return nullptr;
  }();
  if (set_openmp_threads != nullptr) set_openmp_threads(count);
}

Outcome RunKernel(const internal::OpTable& op, const KernelRequest& request,
                  const Passing& passing) {
  const CallSettings settings(op, request, passing);
  return RunSeries(op, request, passing);
}

Outcome RunResident(const internal::OpTable& op, const KernelRequest& request,
                    const TensorBase& resident) {
  const Passing& passing = request.passings[0];
  const CallSettings settings(op, request, passing);
  internal::ForgetPlans();
  return GuardedCall(op, request, request.call, passing, Generator(request.call.seed), &resident)
      .Run();
}

size_t DescribeTrespass(const void* address, const char* verb, std::span<char> text) {
  if (GuardedCall::running == nullptr) return 0;
  for (const Placement& placement : GuardedCall::running->placements()) {
    const std::optional<int64_t> bytes = placement.Overshoot(address);
    if (!bytes) continue;
    const int length =
        std::snprintf(text.data(), text.size(), "%s %s of %s, at byte %+" PRId64 " from it", verb,
                      *bytes < 0 ? "before the start" : "past the end", placement.name(), *bytes);
    return std::min<size_t>(length, text.size() - 1);
  }
  return 0;
}

}  // namespace thaw::check
