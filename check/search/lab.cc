#include "thaw/check/search/lab.h"

#include <algorithm>
#include <iterator>

#include "thaw/check/search/effort.h"

namespace thaw::check {
namespace {

constexpr int kMostErrors = 8;

}  // namespace

Lab::Lab(const Sampler& sampler, Examiner& examiner, Ledger& ledger, uint64_t seed)
    : sampler_(sampler),
      examiner_(examiner),
      ledger_(ledger),
      editor_(sampler,
              [this](Sample& sample) {
                try {
                  return examiner_.Prepare(sample);
                } catch (const Error& error) {
                  NoteError(error);
                  return false;
                }
              }),
      random_(Random(seed).Fork(sampler.op().full_name).Fork("search")) {}

// The reference or `cases` has failed on a sample that the plan never drew. No kernel is to blame,
// and what the plan has shown still stands.
void Lab::NoteError(const Error& error) {
  if (errors_++ == 0)
    ledger_.Remark(internal::Concat({"the search passed over a case: ", error.what()}));
}

bool Lab::is_over() const {
  if (errors_ >= kMostErrors) return true;
  return deadline_ ? Clock::now() >= *deadline_ : ledger_.HasFailed(ledger_.tested());
}

Case Lab::PlainCase(Sample sample) {
  const int best = row().backend == Backend::kCpu ? static_cast<int>(current_isa()) : 0;
  const Trial trial =
      Trial::Plain(sample, static_cast<Isa>(random_.OneIn(4) ? random_.Below(best + 1) : best));
  return {std::move(sample), trial};
}

Reading Lab::Trace(const Case& each, std::optional<Side> only) {
  Reading reading;
  for (TracedSide& side : traced_) {
    if (only.value_or(side.watch().side()) == side.watch().side()) side.Run(each, reading);
  }
  if (!traced_.empty()) Spend(std::max(reading.effort, kEffortOfCall));
  Find find = {each, {}};
  std::ranges::set_difference(reading.feats, feats_, std::inserter(find.feats, find.feats.end()));
  feats_.insert(find.feats.begin(), find.feats.end());
  // Following a find to the end first is what opens one condition within another.
  if (!find.feats.empty())
    fresh_.insert(finds_.empty() ? fresh_.end() : fresh_.begin(), std::move(find));
  // Only the ordinary build can confirm that.
  if (reading.has_died) Judge(each.sample, {each.trial});
  return reading;
}

Summits::ByOutput Lab::Judge(const Sample& sample, const std::vector<Trial>& trials) {
  Spend(EffortToJudge(sample) * (1 + static_cast<double>(trials.size())) / 2);
  if (trials.empty() || examiner_.IsTooSlow(sample)) return {};
  try {
    Summits::ByOutput summits = examiner_.Scout(sample, trials);
    judged_ += std::ssize(trials);
    for (const auto& [output, summit] : summits) {
      summits_.Note(output, summit.height, summit.sample, summit.trial, summit.offset);
    }
    return summits;
  } catch (const Error& error) {
    NoteError(error);
    return {};
  }
}

void Lab::Try(const Case& each) {
  if (!Trace(each).has_died) Judge(each.sample, {each.trial});
}

}  // namespace thaw::check
