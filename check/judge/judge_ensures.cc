#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/cases/decided.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/oracle/condition.h"
#include "thaw/check/oracle/work.h"
#include "thaw/core/parts.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;
using Results = std::vector<TensorBase>;

// A condition that is quadratic or worse gets this much of the oracle's work on each result, in its
// unit of about a nanosecond. It depends on the shapes alone, so a replay tries the same indices.
constexpr double kLeastForCondition = 1e7;
constexpr double kForEachElement = 20;

// A decoy needs no thorough search, since all of it or one of its ends is wrong.
constexpr double kForDecoy = 1e6;

// What became of the conditions on the results of one call.
struct Review {
  bool is_broken() const { return broken.has_value(); }
  bool is_decided() const {
    return std::ranges::count(extents, Assurance::Extent::kUndecided) == 0;
  }

  std::vector<Assurance::Extent> extents = {};  // Of those before the one that is broken.
  std::optional<size_t> broken = std::nullopt;
  Decision witness = {};
  std::optional<Fault> failure = std::nullopt;  // If that is a call, and gave no answer.
};

// The results of each of the calls that an outcome joins.
std::vector<Results> CallsOf(const Sample& sample, const Observation& observation) {
  const int calls = observation.trials[0]->settings.calls;
  if (calls == 1) return {observation.outcome.outputs};
  std::vector<Results> all(calls);
  for (size_t output = 0; output < sample.outputs.size(); ++output) {
    const Dims& sizes = sample.outputs[output].sizes;
    const TensorBase& joined = observation.outcome.outputs[output];
    for (int call = 0; call < calls; ++call) {
      all[call].push_back(joined.narrow(0, call * Product(sizes), Product(sizes)).view(sizes));
    }
  }
  return all;
}

// Copies of the results in which one output is far from right: everywhere, at its start, and at its
// end.
std::vector<Results> DecoysOf(const Results& results, size_t output) {
  std::vector<Results> decoys;
  const int64_t count = internal::PartsOf(results[output]).numel();
  for (const auto& [first, end] :
       {std::pair<int64_t, int64_t>(0, count), {0, 1}, {count - 1, count}}) {
    TensorBase& wrong = decoys.emplace_back(results)[output];
    wrong = wrong.clone();
    const TensorBase parts = internal::PartsOf(wrong);
    for (int64_t i = first; i < end; ++i) {
      SetNumber(parts, i, Decoy(Element::At(parts.data_ptr(), parts.dtype(), i)).value());
    }
  }
  return decoys;
}

class EnsuresJudge {
 public:
  EnsuresJudge(const Sample& sample, const AskCondition& ask, Ledger& ledger)
      : sample_(sample), op_(*sample.op), ask_(ask), ledger_(ledger) {}

  void Judge(const std::vector<Observation>& observations) {
    std::vector<std::pair<const Observation*, Review>> reviews;
    for (const Observation& observation : observations) {
      if (observation.outcome.fault || IsUnstable(observation.side)) continue;
      const auto same = std::ranges::find_if(
          reviews, [&](const auto& known) { return known.first->outcome == observation.outcome; });
      reviews.emplace_back(&observation,
                           same != reviews.end() ? same->second : ReviewCalls(observation));
    }
    const bool any_taken =
        std::ranges::any_of(reviews, [](const auto& each) { return !each.second.is_broken(); });
    for (const auto& [observation, review] : reviews) {
      const Side side = observation->side;
      if (side == ledger_.tested()) Vouch(*observation, review);
      if (!review.is_broken()) continue;
      if (const std::optional<int> excuse = FindWaiverOfResults(sample_, side, ledger_)) {
        ledger_.Waive(*excuse);
      } else if (review.failure && !any_taken) {
        // Such a side may be giving garbage here too, and the row has failed already.
        if (!ledger_.HasCharged({Symptom::kEnsures, side})) FailOnEveryResult(review);
      } else {
        ledger_.Report({Symptom::kEnsures, side}, sample_, observation->trials,
                       [&](Finding& finding) { Describe(review, finding); });
      }
    }
  }

 private:
  // Whatever conditions such a side breaks would be echoes of that.
  bool IsUnstable(Side side) const {
    return ledger_.HasCharged({Symptom::kUnwritten, side}) ||
           ledger_.HasCharged({Symptom::kUnstable, side});
  }

  double Affordable(const spec::Expr& condition) const {
    const Load load = Load::Of(sample_);
    const Load own = {WorkOfCondition(sample_, condition).terms, load.elements};
    return own.is_nested() ? std::max(kLeastForCondition, kForEachElement * load.elements)
                           : INFINITY;
  }

  // A condition is not tried once one before it is broken, and so may count on those. Without a
  // `side`, the results are a decoy.
  Review ReviewResults(const Sample& given, std::optional<Side> side,
                       const Results& results) const {
    using enum Assurance::Extent;
    const Sample sample =
        op_.decided.empty() ? given : WithDecided(given, DecidedBy(given, results));
    Review review;
    for (size_t i = 0; i < op_.ensures.size() && !review.is_broken(); ++i) {
      if (const std::optional<spec::Expr>& condition = op_.ensures[i].condition) {
        review.witness =
            Decide(sample, *condition, results, side ? Affordable(*condition) : kForDecoy);
      } else {
        const ConditionReply reply = ask_(side, i, sample, results);
        review.witness = {reply.holds ? Decision::Answer::kHolds : Decision::Answer::kFails};
        review.failure = reply.failure;
      }
      if (review.witness.answer == Decision::Answer::kFails) {
        review.broken = i;
      } else {
        const bool is_open = review.witness.answer == Decision::Answer::kUndecided;
        review.extents.push_back(is_open ? kUndecided : review.witness.partial ? kPart : kWhole);
      }
    }
    return review;
  }

  // The first call that breaks a condition, or else the first that leaves one undecided. A kernel
  // may take a real scalar as a double or as a float, and is right if it is right for either.
  Review ReviewCalls(const Observation& observation) const {
    std::optional<Review> worst;
    for (const Results& results : CallsOf(sample_, observation)) {
      Review review = ReviewResults(sample_, observation.side, results);
      if (review.is_broken() && !review.failure) {
        if (const std::optional<Sample> narrowed = WithFloatScalars(sample_)) {
          review = ReviewResults(*narrowed, observation.side, results);
        }
      }
      if (review.is_broken()) return review;
      if (!worst || (worst->is_decided() && !review.is_decided())) worst = std::move(review);
    }
    return worst.value_or(Review());
  }

  // Enters how far these results count as checked.
  void Vouch(const Observation& observation, const Review& review) const {
    Assurance& assurance = ledger_.assurance();
    for (size_t i = 0; i < review.extents.size(); ++i) {
      assurance.Note(i, review.extents[i], sample_.size());
    }
    const bool is_waived = FindWaiverOfResults(sample_, observation.side, ledger_).has_value();
    for (size_t output = 0; output < sample_.outputs.size(); ++output) {
      if (sample_.outputs[output].ignored || observation.outcome.outputs[output].numel() == 0 ||
          !ledger_.NeedsProbe(output, sample_, observation.trials)) {
        continue;
      }
      if (!is_waived && !review.is_broken() && assurance.TakeAttempt(output) &&
          ObjectsToDecoy(CallsOf(sample_, observation)[0], output)) {
        assurance.NoteGuard(output);
      }
      const Obstacle obstacle = is_waived                   ? Obstacle::kWaived
                                : !assurance.Guards(output) ? Obstacle::kUnguarded
                                : !review.is_decided()      ? Obstacle::kUnsettled
                                                            : Obstacle::kNone;
      // An output that has a contract has been probed for that, and keeps what stood in its way.
      if (obstacle == Obstacle::kNone || ledger_.row().allows_any(observation.side, output)) {
        ledger_.NoteProbe({output, sample_.size(), /*is_finite=*/true, obstacle},
                          observation.trials);
      }
    }
  }

  bool ObjectsToDecoy(const Results& results, size_t output) const {
    return std::ranges::any_of(DecoysOf(results, output), [&](const Results& decoy) {
      return ReviewResults(sample_, std::nullopt, decoy).is_broken();
    });
  }

  // Nothing shows that the call can take these arguments at all.
  [[noreturn]] void FailOnEveryResult(const Review& review) const {
    internal::Fail({op_.full_name, ": ", Quoted(op_.ensures[review.broken.value()]),
                    " under `ensures` ", review.failure.value().message, ", for ",
                    DescribeCall(sample_, Trial::Plain(sample_, {})),
                    "; it took no side's results there, so either it or they may be at fault"});
  }

  void Describe(const Review& review, Finding& finding) const {
    const spec::Postcondition& condition = op_.ensures[review.broken.value()];
    const Decision& witness = review.witness;
    std::vector<std::string> where;
    if (!witness.implied.empty())
      where.push_back("... = " + to_string(IntArrayRef(witness.implied)));
    for (const auto& [name, value] : witness.indices) where.push_back(Concat({name, " = ", value}));
    finding.message = "breaks " + Quoted(condition);
    if (!where.empty()) finding.message += " at " + internal::Join(where);
    if (!condition.message.empty()) finding.message += ": " + condition.message;
    if (!witness.misuse.empty()) finding.message += "; " + witness.misuse;
    if (review.failure) {
      finding.message +=
          Concat({"; that call ", review.failure->message,
                  " on this result, though it takes another for the same arguments"});
    }
    Exhibit(witness, finding.site);
  }

  void Exhibit(const Decision& witness, Site& site) const {
    for (const Reading& reading : witness.readings) {
      const Dims index = Unravel(reading.offset, reading.tensor.sizes(), sample_);
      const Quantity quantity = {
          Concat({reading.name, IntArrayRef(index)}),
          Element::At(reading.tensor.data_ptr(), reading.tensor.dtype(), reading.offset)};
      (reading.output < 0 ? site.inputs : site.results).push_back(quantity);
      if (reading.output < 0 || site.index) continue;
      site.output = sample_.outputs[reading.output].name;
      site.index = index;
    }
    if (site.inputs.empty()) site.inputs = ExhibitInputs(sample_);
  }

  const Sample& sample_;
  const spec::Op& op_;
  const AskCondition& ask_;
  Ledger& ledger_;
};

// With no condition at all, such an output is held to nothing.
void NoteUnguarded(const Sample& sample, const std::vector<Observation>& observations,
                   Ledger& ledger) {
  for (const Observation& observation : observations) {
    if (observation.side != ledger.tested() || observation.outcome.fault) continue;
    for (size_t output = 0; output < sample.outputs.size(); ++output) {
      const Output& out = sample.outputs[output];
      if (out.ignored || Product(out.sizes) == 0) continue;
      if (!ledger.row().allows_any(observation.side, output)) continue;
      ledger.NoteProbe({output, sample.size(), /*is_finite=*/true, Obstacle::kUnguarded},
                       observation.trials);
    }
  }
}

}  // namespace

void JudgeEnsures(const Sample& sample, const std::vector<Observation>& observations,
                  const AskCondition& ask, Ledger& ledger) {
  if (sample.op->ensures.empty()) return NoteUnguarded(sample, observations, ledger);
  EnsuresJudge(sample, ask, ledger).Judge(observations);
}

}  // namespace thaw::check
