#include "thaw/check/stopwatch.h"

#include <algorithm>
#include <utility>

#include "thaw/check/judge/examiner.h"
#include "thaw/check/run/channel.h"
#include "thaw/check/run/habits.h"

namespace thaw::check {

Stopwatch::Stopwatch(const Subject& subject, double timeout)
    : channel_(std::make_unique<Channel>(OutfitOf(subject, /*in_python=*/false, Cores::kOwn))),
      in_python_(std::make_unique<Channel>(OutfitOf(subject, /*in_python=*/true, Cores::kOwn))),
      any_((subject.is_interpreted() ? in_python_ : channel_).get()),
      crew_(std::make_unique<Crew>(subject, timeout)) {}

Stopwatch::~Stopwatch() = default;

Channel& Stopwatch::ChannelFor(const spec::Row& row) {
  const auto is_python = [](const spec::Implementation& side) {
    return side.binding.python() != nullptr;
  };
  return std::ranges::any_of(row.sides, is_python) ? *in_python_ : *channel_;
}

std::string Stopwatch::PythonSources() { return in_python_->Ask<std::string>(SourcesRequest()); }

void Stopwatch::Dismiss() {
  channel_->Dismiss();
  in_python_->Dismiss();
}

void Stopwatch::DismissJudges() { crew_->DismissAll(); }

std::string Stopwatch::GpuName() { return any_->Ask<std::string>(GpuRequest()); }

std::vector<std::string> Stopwatch::SharedObjects(std::vector<std::string> libraries) {
  return channel_->Ask<std::vector<std::string>>(SurveyRequest{std::move(libraries)});
}

double Stopwatch::Bandwidth(Backend backend, int threads) {
  return any_->Ask<double>(CopyRequest{backend, threads});
}

std::string Stopwatch::WhyNotRun(const RowKey& key) {
  Channel& channel = ChannelFor(*key.row);
  auto why = channel.Ask<std::string>(InquiryAbout(*key.op, *key.row));
  for (const spec::Implementation& side : key.row->sides) {
    if (why.empty() && side.binding.python() != nullptr && !side.is_candidate())
      ImportIn(channel, side.name, key.name());
  }
  return why;
}

Verification Stopwatch::Verify(const Rung& rung, Witness& witness) try {
  return check::Verify(*rung.key().op, *rung.key().row, rung.workload(), std::move(witness),
                       *crew_);
} catch (const std::exception&) {
  crew_->DismissAll();
  throw;
}

std::vector<ExportCost> Stopwatch::MeasureExports(const Rung& rung) {
  const auto [op, row] = rung.key();
  int64_t numel = 1;
  for (const Input& input : rung.workload().call.inputs) {
    int64_t own = 1;
    for (const Axis& axis : input.axes)
      own *= axis.name.starts_with(internal::kEllipsis) ? axis.size : 1;
    numel = std::max(numel, own);
  }
  return ChannelFor(*row).Ask<std::vector<ExportCost>>(ExportRequest{
      {op->full_name, {}, row->backend, current_isa(), rung.workload()}, op->symbols, numel});
}

Measurement Stopwatch::Measure(const Rung& rung, const Heat& heat, double patience) {
  const auto [op, row] = rung.key();
  TimingRequest request = {op->full_name, {}, row->backend, current_isa(), rung.workload(), heat};
  for (const Side role : internal::kBothSides) {
    if (!heat.sides[role]) continue;
    request.names[role] = row->side(role)->name;
    request.habits[role] = HabitsOf(*op, *row->binding(role));
  }
  Channel& channel = ChannelFor(*row);
  channel.Send(request);
  Measurement measurement;
  std::optional<Side> running;
  bool calling = false;
  while (!measurement.death) {
    std::optional<Step> told = channel.Receive<Step>(patience + (calling ? 0 : Channel::kPatience));
    Step step = told ? std::move(*told) : Step{Step::Kind::kBroken};
    switch (step.kind) {
      case Step::Kind::kCalling:
        calling = true;
        running = step.side;
        break;
      case Step::Kind::kRefused:
        measurement.refusals[*step.side] = step.error;
        break;
      case Step::Kind::kRound:
        measurement.rounds.push_back(step.round);
        break;
      case Step::Kind::kDone:
      case Step::Kind::kOutOfMemory:
        measurement.setup_seconds = step.setup_seconds;
        if (step.witness) measurement.witness = std::make_shared<Witness>(std::move(*step.witness));
        measurement.out_of_memory = step.kind == Step::Kind::kOutOfMemory;
        measurement.starved = step.side;
        return measurement;
      case Step::Kind::kBroken:
        measurement.death = {running, told ? "fails: " + step.error : channel.death().message};
        break;
    }
  }
  channel.Dismiss();
  THAW_CHECK(calling || !request.workload.has_cases, request.op, ": its `cases` ",
             measurement.death->message);
  return measurement;
}

}  // namespace thaw::check
