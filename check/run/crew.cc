#include "thaw/check/run/crew.h"

#include <mpfr.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "thaw/check/run/sanitizers.h"
#include "thaw/core/cores.h"

namespace thaw::check {
namespace {

constexpr double kTimeoutsOfHook = 6;  // It is written to be plain, not quick.

}  // namespace

Runner* Crew::runner(const spec::Implementation& side, cases::Sanitizer sanitizer) {
  const bool in_python = side.binding.python() != nullptr;
  if (in_python && sanitizer != cases::Sanitizer::kNone) return nullptr;
  const std::tuple key(side.name, sanitizer, in_python);
  if (const auto known = runners_.find(key); known != runners_.end()) return &known->second;
  std::optional<Outfit> outfit = in_python ? OutfitOf(subject_, in_python)
                                           : OutfitFor(sanitizer, subject_.plugin(), workshop());
  if (!outfit) return nullptr;
  return &runners_.try_emplace(key, std::move(*outfit), side.name, workshop()).first->second;
}

bool Crew::HasSanitizer(cases::Sanitizer sanitizer) const {
  return OutfitFor(sanitizer, subject_.plugin(), workshop()) &&
         (IsOnGpu(sanitizer) || !workshop()->Build(sanitizer).runtimes.empty());
}

void Crew::Import(const spec::Op& op, const spec::Row& row) {
  const RowName name = {op.full_name, row.backend, row.dtype};
  for (const spec::Implementation& side : row.sides) {
    if (side.binding.python() != nullptr && !side.is_candidate()) runner(side).Import(name);
  }
  if (op.reference_call && op.reference_call->python() != nullptr)
    ImportIn(python_hooks_, "", name);
}

HookReply Crew::RunHook(const spec::Op& op, const HookRequest& request, double grace) {
  const char* hook = request.is_reference ? "`reference`" : "`cases`";
  const bool in_python = request.is_reference && op.reference_call.value().python() != nullptr;
  Channel& channel = in_python ? python_hooks_ : hooks_;
  channel.Send(request);
  std::optional<HookReply> reply = channel.Receive<HookReply>(kTimeoutsOfHook * timeout_ + grace);
  // An error on a GPU may have spoilt its context.
  if (reply && !reply->error.empty() && request.backend == Backend::kCuda) channel.Dismiss();
  const Fault& death = channel.death();
  THAW_CHECK(reply, request.op, death.is_ours ? ": the worker for its " : ": its ", hook, " ",
             death.message);
  THAW_CHECK(reply->error.empty(), request.op, ": its ", hook, " failed: ", reply->error);
  return std::move(*reply);
}

ConditionReply Crew::RunCondition(const std::string& giver, const ConditionRequest& request,
                                  double grace) {
  Channel& channel = conditions_.try_emplace(giver, Outfit{subject_.plugin()}).first->second;
  channel.Send(request);
  std::optional<ConditionReply> reply =
      channel.Receive<ConditionReply>(kTimeoutsOfHook * timeout_ + grace);
  if (reply) return std::move(*reply);
  THAW_CHECK(!channel.death().is_ours, request.op, ": the worker for its `ensures` ",
             channel.death().message);
  ++deaths_of_conditions_;
  return {.failure = channel.death()};
}

void Crew::DismissCandidate(const std::string& name) {
  conditions_.erase(name);
  std::erase_if(runners_, [&](const auto& entry) { return std::get<0>(entry.first) == name; });
}

void Crew::DismissRunners() {
  conditions_.clear();
  for (auto& [side, runner] : runners_) runner.Dismiss();
}

void Crew::DismissAll() {
  DismissRunners();
  hooks_.Dismiss();
  python_hooks_.Dismiss();
}

int Crew::deaths() const {
  int deaths = deaths_of_conditions_;
  for (const auto& [side, runner] : runners_) deaths += runner.deaths();
  return deaths;
}

void InParallel(const Subject& subject, double timeout, int jobs, int64_t count, int64_t most,
                const std::function<void(Crew&, const std::function<int64_t()>&)>& work) {
  std::atomic<int64_t> taken = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto next = [&] {
    const int64_t index = taken++;
    return index < count && !failed ? index : -1;
  };
  const auto run = [&] {
    try {
      Crew crew(subject, timeout);
      work(crew, next);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);  // The reference's constants, which each thread keeps.
  };
  {
    std::vector<std::jthread> threads(
        std::min<int64_t>({count, most, jobs > 0 ? jobs : internal::UsableCores()}));
    for (std::jthread& thread : threads) thread = std::jthread(run);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace thaw::check
