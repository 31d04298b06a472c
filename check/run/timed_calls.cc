#include "thaw/check/run/timed_calls.h"

#include <algorithm>
#include <cstring>

#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/arguments.h"
#include "thaw/check/run/habits.h"
#include "thaw/check/structure/impose.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/promotion.h"

namespace thaw::check {
namespace {

// All the sets together stay in a near cache, unless one alone is too large for that.
constexpr int64_t kBytesOnCpu = int64_t{1} << 16;
constexpr int64_t kBytesOnGpu = int64_t{1} << 25;
constexpr int64_t kMostSets = 64;

// A shorter tensor would be little but outliers.
constexpr int64_t kShortestWithOutliers = 16;

// Repeats `run` through `flat`, from its element `start` on. Both have one dimension.
void Tile(const TensorBase& flat, const TensorBase& run, int64_t start) {
  const int64_t period = run.numel();
  const int64_t head = std::min(flat.numel(), period - start);
  const int64_t repeats = (flat.numel() - head) / period;
  const int64_t tail = (flat.numel() - head) % period;
  flat.narrow(0, 0, head).copy_(run.narrow(0, start, head));
  if (repeats > 0) flat.narrow(0, head, repeats * period).view({repeats, period}).copy_(run);
  if (tail > 0) flat.narrow(0, flat.numel() - tail, tail).copy_(run.narrow(0, 0, tail));
}

// Takes one of the two runs by `parity`, and starts it anywhere.
void Tile(const TensorBase& tensor, const TensorBase& runs, size_t parity, Random& random) {
  if (tensor.numel() == 0) return;
  Tile(tensor.view({tensor.numel()}), runs.select(0, static_cast<int64_t>(parity % 2)),
       random.Below(runs.size(1)));
}

void GiveStructure(const TensorBase& tensor, const Supply& supply, Random& random) {
  const Mould mould = {{supply.traits}, NumberAt(supply.ends, 0), NumberAt(supply.ends, 1)};
  AlongAxis(tensor, supply.axis, [&](const TensorBase& rows) { Impose(mould, rows, random); });
}

void Spoil(const TensorBase& tensor) {
  if (!tensor.defined()) return;
  const TensorBase element = TensorBase::empty({}, tensor.dtype());
  std::memset(element.data_ptr(), PoisonByte(kTimedPoison), element.element_size());
  tensor.copy_(element.to(tensor.device()));
}

bool IsGenerator(const internal::OpTable& op, size_t argument) {
  return op.parameters[argument].type == internal::Type::kGenerator;
}

}  // namespace

TimedCalls::TimedCalls(const Bundle& bundle, const TimingRequest& request, Side side)
    : op_(*bundle.library->FindOp(request.op)),
      request_(request),
      workload_(request.workload),
      generator_(RandomFor(0, 0).Bits()) {
  if (workload_.has_cases) {
    hooks_ = &*std::ranges::find(bundle.hooks, request.op, &Hooks::op);
  }
  for (const std::optional<Supply>& values : workload_.values) {
    runs_.push_back(values ? values->runs.to(request.backend) : TensorBase());
  }
  const int64_t room = request.backend == Backend::kCuda ? kBytesOnGpu : kBytesOnCpu;
  sets_.resize(
      workload_.reseeds
          ? 1
          : std::clamp<int64_t>(room / std::max<int64_t>(workload_.bytes(), 1), 1, kMostSets));
  for (Set& set : sets_) {
    for (size_t i = 0; i < runs_.size(); ++i) {
      const cases::Input& input = workload_.call.inputs[i];
      set.arguments.push_back(runs_[i].defined()
                                  ? Allocate(input.tensor()->sizes(), runs_[i].dtype())
                              : IsGenerator(op_, i) ? generator_
                                                    : input.value);
    }
    Pass(set);
    for (size_t r = 0; workload_.form == internal::Form::kOut && r < op_.results.size(); ++r) {
      set.results.push_back(
          Allocate(workload_.call.outputs[r].sizes, workload_.call.outputs[r].dtype));
    }
    set.results.resize(op_.results.size() + runs_.size());  // Mutated arguments may be returned.
    std::vector<TensorBase*> tensors;
    for (Value& argument : set.arguments) tensors.push_back(std::get_if<TensorBase>(&argument));
    for (TensorBase& result : set.results) tensors.push_back(&result);
    Rearrange(request.habits[side], request.heat.setting.strided ? 2 : 1, tensors);
  }
}

TensorBase TimedCalls::Allocate(IntArrayRef sizes, Dtype dtype) const {
  Dims strides = internal::ContiguousStrides(sizes);
  for (int64_t& stride : strides) stride *= request_.heat.setting.strided ? 2 : 1;
  return TensorBase::empty_strided(sizes, strides, dtype, request_.backend);
}

Random TimedCalls::RandomFor(size_t set, int edition) const {
  return Random(workload_.call.size()).Fork(request_.heat.turn).Fork(edition).Fork(set);
}

std::vector<Value> TimedCalls::Draw(size_t set, int edition, bool with_outliers) const {
  Random random = RandomFor(set, edition);
  std::vector<Value> arguments;
  for (size_t i = 0; i < runs_.size(); ++i) {
    const cases::Input& input = workload_.call.inputs[i];
    const std::optional<Supply>& values = workload_.values[i];
    if (!values) {
      arguments.push_back(IsGenerator(op_, i) ? Generator(0) : input.value);
      continue;
    }
    const TensorBase tensor = TensorBase::empty(input.tensor()->sizes(), values->runs.dtype());
    arguments.emplace_back(tensor);
    Tile(tensor, values->runs, set + edition, random);
    // A maximum, say, is otherwise that of the first run, and would not show that the rest is read.
    if (with_outliers && values->outliers && tensor.numel() >= kShortestWithOutliers) {
      const int64_t count = values->outliers->numel();
      tensor.view({tensor.numel()})
          .narrow(0, tensor.numel() - count - random.Below(count + 1), count)
          .copy_(*values->outliers);
    }
    if (values->traits != 0) GiveStructure(tensor, *values, random);
  }
  if (hooks_ != nullptr) {
    std::vector<Value> passed = AsPassed(op_, workload_.call, arguments, Backend::kCpu);
    hooks_->cases({passed, {}, workload_.symbols, workload_.call.dtype, Generator(random.Bits())});
    TakeNumbers(op_, passed, arguments);
  }
  return arguments;
}

void TimedCalls::Load(Set& set, const std::vector<Value>& arguments) const {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (runs_[i].defined()) {
      if (workload_.call.inputs[i].blank) continue;
      std::get<TensorBase>(set.arguments[i]).copy_(std::get<TensorBase>(arguments[i]));
    } else if (!IsGenerator(op_, i)) {
      set.arguments[i] = arguments[i];
    }
  }
  Pass(set);
}

void TimedCalls::Pass(Set& set) const {
  set.passed = AsPassed(op_, workload_.call, set.arguments, request_.backend);
  internal::KeepInRow(op_, set.passed);
}

void TimedCalls::Reseed(int edition) const {
  if (!workload_.reseeds) return;
  const uint64_t seed = RandomFor(0, edition).Bits();
  generator_.manual_seed(seed);
  manual_seed(seed);
}

void TimedCalls::Fill(size_t set, int edition) {
  Reseed(edition);
  const bool structured = std::ranges::any_of(
      workload_.values,
      [](const std::optional<Supply>& values) { return values && values->traits != 0; });
  // Both sides must get the same values, and only rows can be filled in place.
  const bool arranged = !request_.habits.legacy.empty() || !request_.habits.native.empty();
  if (hooks_ != nullptr || structured || arranged)
    return Load(sets_[set], Draw(set, edition, /*with_outliers=*/false));
  Random random = RandomFor(set, edition);
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (!runs_[i].defined() || workload_.call.inputs[i].blank) continue;
    Tile(std::get<TensorBase>(sets_[set].arguments[i]), runs_[i], set + edition, random);
  }
}

std::vector<Value> TimedCalls::DrawWatched(int edition) const {
  return Draw(0, edition, /*with_outliers=*/true);
}

void TimedCalls::FillWatched(const std::vector<Value>& arguments, int edition) {
  Set& set = sets_[0];
  // A form without an `out` gets the memory of its last result, which may be an argument.
  for (size_t r = 0; r < op_.results.size(); ++r) Spoil(set.results[r]);
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (workload_.call.inputs[i].blank) Spoil(std::get<TensorBase>(set.arguments[i]));
  }
  Load(set, arguments);
  Reseed(edition);
}

void TimedCalls::Make(size_t set) {
  auto& [arguments, passed, results] = sets_[set];
  // So that the next result can have the same memory.
  if (workload_.form != internal::Form::kOut) {
    std::fill_n(results.begin(), op_.results.size(), TensorBase());
  }
  internal::CallBoxed(op_, workload_.form, passed, results);
}

const Value* TimedCalls::FindArgument(std::string_view name) const {
  const auto found = std::ranges::find(op_.parameters, name, &internal::Parameter::name);
  return found == op_.parameters.end() ? nullptr : &sets_[0].passed[found - op_.parameters.begin()];
}

std::vector<TensorBase> TimedCalls::Outputs() const {
  const auto& [arguments, passed, results] = sets_[0];
  std::vector<TensorBase> outputs;
  for (const cases::Output& output : workload_.call.outputs) {
    if (output.argument < 0) {
      outputs.push_back(AsComputed(results[outputs.size()], output));
    } else {
      const auto* written = std::get_if<TensorBase>(&arguments[output.argument]);
      outputs.push_back(written != nullptr ? *written : NoOutput(output));
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!workload_.call.outputs[i].ignored) continue;
    outputs[i] = cases::Outline(outputs[i].sizes(), outputs[i].dtype());
  }
  return outputs;
}

}  // namespace thaw::check
