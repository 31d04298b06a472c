#include "thaw/dispatch/shadow/shadow.h"

#include <cxxabi.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <iterator>
#include <list>
#include <new>
#include <optional>
#include <utility>

#include "thaw/core/overlap.h"
#include "thaw/core/process.h"
#include "thaw/dispatch/process_routes.h"
#include "thaw/dispatch/shadow/cases.h"
#include "thaw/dispatch/shadow/domain.h"
#include "thaw/dispatch/shadow/judge.h"
#include "thaw/dispatch/shadow/settings.h"

namespace thaw::internal {
namespace shadow {
namespace {

// Set while shadow does its own work, so that the ops which native or a callback calls are not
// shadowed in turn.
constinit thread_local bool is_busy = false;

// Returns the message of what `step` throws, if it does.
template <typename Step>
std::optional<std::string> Attempt(const Step& step) {
  try {
    step();
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  } catch (const abi::__forced_unwind&) {
    throw;  // The thread is being ended.
  } catch (...) {
    return "an exception of unknown type";
  }
}

// Shadow's own work. It leaves the thread's errno, rounding mode and floating-point flags as they
// were, and sets off no trap.
class Aside {
 public:
  Aside() {
    std::feholdexcept(&environment_);
    is_busy = true;
  }
  Aside(const Aside&) = delete;
  Aside& operator=(const Aside&) = delete;
  ~Aside() {
    is_busy = false;
    std::fesetenv(&environment_);
    errno = errno_;
  }

 private:
  int errno_ = errno;
  std::fenv_t environment_{};
};

// Does `step` as shadow's own work, and returns whether it got to the end.
template <typename Step>
bool RunAside([[maybe_unused]] Backend backend, const Step& step) {
  const Aside aside;
  return !Attempt([&] {
#if THAW_WITH_CUDA
    std::optional<RelaxedCapture> relaxed;
    if (backend == Backend::kCuda) relaxed.emplace();
#endif
    step();
  });
}

// One sampled call. It is counted when it ends, and as skipped unless it has reached a verdict of
// agreement or mismatch: a method that throws, or an error from legacy, gives it up.
class ShadowedCall {
 public:
  ShadowedCall(const ErasedCall& call, const TableRow& row, std::string_view side)
      : call_(call), op_(call.op), row_(row), side_(side) {}
  ShadowedCall(const ShadowedCall&) = delete;
  ShadowedCall& operator=(const ShadowedCall&) = delete;
  ~ShadowedCall() {
    RowState& state = op_.state(row_.backend, row_.dtype);
    const bool whole = !outside_.limit;
    const bool compared =
        verdict_ == Assessment::Kind::kMismatch || (verdict_ == Assessment::Kind::kAgreed && whole);
    ++(compared ? state.compared : state.skipped);
    if (!whole) ++state.outside_domain;
  }

  // Before legacy runs. Returns whether the call is worth comparing.
  bool Prepare() {
    // A graph would replay the copies and native for ever, and nothing can be read back from it.
    if (row_.backend == Backend::kCuda && CudaIsCapturing()) return false;
    given_ = OperandsOf(call_);
    JoinLists(/*only_written=*/false);
    inputs_ = given_;
    for (size_t slot = 0; slot < given_.size(); ++slot) {
      if (IsOutput(op_, given_, slot)) outputs_.push_back(static_cast<int>(slot));
    }
    std::ranges::copy_if(outputs_, std::back_inserter(judged_),
                         [&](int output) { return !IsIgnored(output); });
    // Legacy will shorten these, and native needs all their room.
    for (const Decided& each : op_.promises->decided) {
      given_[each.output] = Given(each.output).narrow(0, 0, Given(each.output).size(0));
    }
    const auto excused = [&](int output) { return JudgeOf(output).IsWhollyExcused(); };
    if (!AdmitScalars(op_, row_.dtype, inputs_, outside_)) {
      ReportOutside();
      return false;
    }
    if (std::ranges::all_of(judged_, excused)) return false;

    // All at once, so that a call too large for the cap copies nothing.
    int64_t bytes = 0;
    for (size_t slot = 0; slot < given_.size(); ++slot) {
      if (AsTensor(given_[slot]) == nullptr) continue;
      const bool twice = IsInput(op_, given_, slot) && IsOutput(op_, given_, slot);
      bytes += Copier::Footprint(Given(slot)) * (twice ? 2 : 1);
    }
    copier_.Reserve(bytes, Given(outputs_[0]).device());
    for (size_t slot = 0; slot < given_.size(); ++slot) {
      if (IsInput(op_, given_, slot) && (Overwriter(slot) || IsMember(slot))) {
        inputs_[slot] = copier_.Copy(Given(slot));
      }
    }
    return true;
  }

  // After legacy has run.
  void Finish() {
    for (const auto& [output, slot] : op_.promises->decided) inputs_[slot] = Legacy(output).size(0);
    JoinLists(/*only_written=*/true);
    const bool admitted = AdmitElements(op_, row_.dtype, copier_, inputs_, outside_);
    if (outside_.limit) ReportOutside();
    if (!admitted) return;
    const Operands copies = CopyForNative();
    const std::optional<std::string> error = RunNative(copies);
    // Native ran as it would on its own route. The judge must not round its way, nor flush to zero.
    std::fesetenv(FE_DFL_ENV);
    const Assessment verdict = error ? JudgeFailure(*error) : Compare(copies);
    verdict_ = verdict.kind;
    if (verdict_ == Assessment::Kind::kMismatch) Report(verdict.finding);
  }

 private:
  const TensorBase& Given(size_t slot) const { return *AsTensor(given_[slot]); }

  // What legacy has left in an output.
  const TensorBase& Legacy(int output) const {
    if (given_.members.contains(output)) return Given(output);
    return *static_cast<const TensorBase*>(call_.operands[output]);
  }

  bool IsIgnored(int output) const {
    return std::ranges::any_of(op_.promises->ignored, [&](const Ignored& each) {
      return each.output == output &&
             !(each.unless && TermEvaluator(op_, inputs_, output).Holds(each.unless));
    });
  }

  // Copies the caller's lists as they are now, each into one tensor.
  void JoinLists(bool only_written) {
    for (const auto& [slot, members] : given_.members) {
      if (only_written && !ParameterAt(op_, slot)->mutated) continue;
      given_[slot] = copier_.Join(call_.tensors(slot), members, row_);
    }
  }

  // Whether a tensor is also a member of a list, and so may be written through it.
  bool IsMember(size_t input) const {
    return std::ranges::any_of(given_.members, [&](const auto& list) {
      return std::ranges::any_of(call_.tensors(list.first), [&](const TensorBase& member) {
        return MayOverlap(member, Given(input));
      });
    });
  }

  Judge JudgeOf(int output) { return {op_, row_, output, inputs_, outside_.elements, copier_}; }

  // The output that has the input's elements, if any. The front has refused a partial overlap.
  std::optional<int> Overwriter(size_t input) const {
    const auto found = std::ranges::find_if(
        outputs_, [&](int output) { return MayOverlap(Given(output), Given(input)); });
    return found == outputs_.end() ? std::nullopt : std::optional(*found);
  }

  // The inputs are copied too, since a faulty kernel may write to them. An output that is an input
  // stays one.
  Operands CopyForNative() {
    Operands copies(given_.size());
    for (size_t slot = 0; slot < given_.size(); ++slot) {
      if (!IsInput(op_, given_, slot)) continue;
      const TensorBase copy = copier_.Copy(*AsTensor(inputs_[slot]));
      copies[slot] = copy;
      const std::optional<int> output = Overwriter(slot);
      if (output && Given(*output).dtype() == copy.dtype() &&
          Given(*output).sizes() == copy.sizes()) {
        copies[*output] = copy;
      }
    }
    for (const int output : outputs_) {
      if (AsTensor(copies[output]) == nullptr) copies[output] = copier_.Blank(Given(output));
    }
    return copies;
  }

  // Returns the message of native's error, if it has one.
  std::optional<std::string> RunNative(const Operands& copies) const {
    const Generator generator(seed_);
    const DefaultGeneratorGuard guard(generator);
    std::vector<const void*> operands(call_.operands.begin(), call_.operands.end());
    for (size_t slot = 0; slot < operands.size(); ++slot) {
      if (const TensorBase* copy = AsTensor(copies[slot])) operands[slot] = copy;
      if (std::holds_alternative<Generator>(given_[slot])) operands[slot] = &generator;
    }
    std::list<TensorList> lists;
    for (const auto& [slot, members] : given_.members) {
      operands[slot] = &lists.emplace_back(Parted(*AsTensor(copies[slot]), members));
    }
    bool starved = false;
    std::optional<std::string> error = Attempt([&] {
      try {
        call_.invoke(row_.kernel(side_), operands.data());
      } catch (const std::bad_alloc&) {
        starved = true;
      } catch (const OutOfMemoryError&) {
        starved = true;
      }
    });
    // Shadow's own copies may have taken what native needed, so that is no fault of its.
    if (starved) throw std::bad_alloc();
    return error;
  }

  Assessment JudgeFailure(const std::string& error) {
    const auto excused = [&](int output) { return JudgeOf(output).IsPartlyExcused(); };
    if (std::ranges::any_of(judged_, excused)) return {Assessment::Kind::kNothingCompared};
    return {Assessment::Kind::kMismatch, {.message = "native failed: " + error}};
  }

  Assessment Compare(const Operands& copies) {
    Assessment::Kind highest = Assessment::Kind::kNothingCompared;
    for (const int output : judged_) {
      const Judge judge = JudgeOf(output);
      if (judge.IsWhollyExcused()) continue;
      const TensorBase& native = *AsTensor(copies[output]);
      Assessment verdict = op_.promises->is_random ? judge.CheckSupport(native)
                                                   : judge.Compare(Legacy(output), native);
      if (verdict.kind == Assessment::Kind::kMismatch) return verdict;
      highest = std::max(highest, verdict.kind);
    }
    return {highest};
  }

  void ReportOutside() const {
    if (!ClaimNote(row_)) return;
    const ShadowOptions options = shadow_options();
    if (options.directory.empty()) return;
    Attempt([&] { NoteOutsideDomain(op_, row_, *outside_.limit, options); });
  }

  void Report(const Discrepancy& finding) {
    ++op_.state(row_.backend, row_.dtype).mismatches;
    const ShadowOptions options = shadow_options();
    Mismatch mismatch = {.op = QualifiedName(op_),
                         .backend = row_.backend,
                         .dtype = row_.dtype,
                         .message = {},
                         .case_path = {}};
    const std::string_view candidate = side_ == "native" ? "" : side_;
    mismatch.message = Concat({mismatch.op, candidate.empty() ? "" : "=", candidate, " ",
                               row_.backend, " ", row_.dtype, ": ", finding.message});
    if (options.drop_on_mismatch) ProcessRoutes::Get().Drop(op_, mismatch.message);
    if (!options.directory.empty() && ClaimCase(row_)) {
      const size_t first = op_.results.size();
      const NativeCall call = {
          op_,   row_,     inputs_, first > 0 && IsInput(op_, given_, first) && Overwriter(first),
          seed_, candidate};
      const std::optional<std::string> error =
          Attempt([&] { mismatch.case_path = SaveCase(call, finding, options, copier_); });
      if (error) mismatch.message += " (no case was saved: " + *error + ")";
    }
    if (options.on_mismatch) Attempt([&] { options.on_mismatch(mismatch); });
  }

  const ErasedCall& call_;
  const OpTable& op_;
  const TableRow& row_;
  std::string_view side_;  // Native, or the candidate in its place.
  // Native's. Many short processes must not all try the same numbers.
  uint64_t seed_ = op_.promises->is_random ? FreshSeed() : 0;
  Copier copier_;
  Operands given_;   // The caller's own.
  Operands inputs_;  // The same, with a copy of each input that legacy overwrites.
  std::vector<int> outputs_;
  std::vector<int> judged_;  // Those of them whose contents mean something.
  Outside outside_;
  Assessment::Kind verdict_ = Assessment::Kind::kNothingCompared;
};

}  // namespace
}  // namespace shadow

void RunShadowed(const ErasedCall& call, const TableRow& row, std::string_view side) {
  if (shadow::is_busy) return call.invoke(row.kernel(Side::kLegacy), call.operands.data());
  shadow::ShadowedCall trial(call, row, side);
  bool prepared = false;
  shadow::RunAside(row.backend, [&] { prepared = trial.Prepare(); });
  call.invoke(row.kernel(Side::kLegacy), call.operands.data());
  if (prepared) shadow::RunAside(row.backend, [&] { trial.Finish(); });
}

}  // namespace thaw::internal
