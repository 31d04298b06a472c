#include "thaw/check/run/runner.h"

#include <mutex>
#include <utility>

#include "thaw/check/run/sanitizers.h"

namespace thaw::check {
namespace {

// How many timeouts a call gets. A GPU's first also makes a context, and may compile the kernels.
double Allowance(Backend backend, const Call& call, const Passing& passing) {
  constexpr double kElementsInTimeout = 1 << 19;
  const double earlier = passing.settings.run_up + passing.settings.reuses;
  const double calls = passing.settings.calls + earlier + (passing.pieces.empty() ? 0 : 1);
  return (backend == Backend::kCuda ? 3 : 1) + (call.stretched ? 60 : 0) +
         static_cast<double>(call.size()) * calls / kElementsInTimeout;
}

// Contexts that use a GPU at once are switched at every copy and launch, which takes longer than a
// small call does. So those take turns. A large one spends most of its time on the host.
std::unique_lock<std::mutex> AwaitTurn(Backend backend, const Call& call) {
  static std::mutex gpu;
  const bool waits = backend == Backend::kCuda && call.size() < 1 << 16;
  return waits ? std::unique_lock(gpu) : std::unique_lock<std::mutex>();
}

}  // namespace

Inquiry InquiryAbout(const spec::Op& op, const spec::Row& row) {
  Inquiry inquiry = {op.full_name, {}, row.backend, row.dtype};
  for (const spec::Implementation& side : row.sides) inquiry.sides.push_back(side.name);
  return inquiry;
}

void ImportIn(Channel& channel, const std::string& side, const RowName& row) {
  const auto trouble =
      channel.Ask<std::string>(ImportRequest{row.op, side, row.backend, row.dtype});
  THAW_CHECK(trouble.empty(), trouble);
}

std::vector<Reply> Runner::Run(const std::string& op, Backend backend, const Call& call,
                               const std::vector<Passing>& passings, double timeout, double grace) {
  const std::unique_lock turn = AwaitTurn(backend, call);
  channel_.Send(KernelRequest{op, side_, backend, call, passings});
  std::vector<Reply> replies;
  int distinct = 0;
  for (const Passing& passing : passings) {
    std::optional<Reply> got =
        channel_.Receive<Reply>(timeout * Allowance(backend, call, passing) + grace);
    const Reply& reply =
        replies.emplace_back(got ? std::move(*got) : Reply{distinct, Outcome{channel_.death()}});
    if (!reply.outcome) continue;
    ++distinct;
    if (const std::optional<Fault>& fault = reply.outcome->fault; fault && fault->fatal) {
      PutDown();
      THAW_CHECK(!fault->is_ours, "at a case of ", call.size(), " elements, thaw's worker ",
                 fault->message);
      break;
    }
  }
  return replies;
}

Runner::Swept Runner::Sweep(const SweepRequest& request, double timeout) {
  const KernelRequest& model = request.calls[0];
  const double patience = timeout * Allowance(model.backend, model.call, model.passings[0]);
  Swept swept = {.distance = request.mesh.distance};
  swept.outcomes.resize(request.calls.size());
  channel_.Send(request);
  for (; swept.cleared < std::ssize(request.chunks); ++swept.cleared) {
    for (std::optional<Outcome>& outcome : swept.outcomes) {
      const std::optional<Reply> reply = channel_.Receive<Reply>(patience);
      outcome = reply ? reply->outcome : Outcome{channel_.death()};
      if (!outcome) continue;
      const Fault& fault = outcome->fault.value();
      THAW_CHECK(!fault.is_ours, "in a sweep, thaw's worker ", fault.message);
      PutDown();
      return swept;
    }
    const std::optional<SweepReply> reply = channel_.Receive<SweepReply>(Channel::kPatience);
    if (!reply) return swept;
    if (!reply->sifted.is_in_doubt) {
      swept.distance = reply->sifted.distance;
      continue;
    }
    for (size_t i = 0; i < reply->results.size(); ++i) {
      swept.outcomes[i] = {.outputs = {reply->results[i]}};
    }
    return swept;
  }
  return swept;
}

Reply Runner::Sanitize(const std::string& op, Backend backend, const Call& call,
                       const Passing& passing, int64_t most_blocks, double timeout, double grace) {
  const std::unique_lock turn = AwaitTurn(backend, call);
  channel_.Send(KernelRequest{op, side_, backend, call, {passing}, /*steps=*/false, most_blocks});
  std::optional<Reply> got =
      channel_.Receive<Reply>(timeout * Allowance(backend, call, passing) + grace);
  Reply reply = got ? std::move(*got) : Reply{0, Outcome{channel_.death()}};
  std::optional<Fault>& fault = reply.outcome.value().fault;
  const Aside aside = channel_.aside();
  const bool has_ended = (fault && fault->fatal) || (reply.trace && reply.trace->is_cut);
  if (has_ended) Dismiss();
  std::optional<Fault> report = ExplainGpuReport(passing.settings.sanitizer, aside.printed);
  if (aside.alarm) {
    report =
        ExplainAlarm(*aside.alarm, workshop_->List(FindEntry({op, backend, call.dtype}).object));
  }
  if (report) {
    report->fatal |= has_ended;
    fault = std::move(report);
  }
  if (fault && fault->fatal) PutDown();
  if (fault && fault->is_ours) internal::Fail({trouble_ = fault->message});
  return reply;
}

const EntryPoint& Runner::FindEntry(const RowName& row) {
  if (row != last_row_) {
    last_entry_ = channel_.Ask<EntryPoint>(EntryRequest{row.op, side_, row.backend, row.dtype});
    last_row_ = row;
  }
  return last_entry_;
}

Harvest Runner::Step(const std::string& op, const Call& call, const Passing& passing,
                     double timeout) {
  channel_.Send(KernelRequest{op, side_, Backend::kCpu, call, {passing}, /*steps=*/true});
  const std::optional<Reply> reply = channel_.Receive<Reply>(timeout);
  if (reply && reply->outcome.value().fault) Dismiss();
  return reply ? reply->harvest.value() : Harvest();
}

}  // namespace thaw::check
