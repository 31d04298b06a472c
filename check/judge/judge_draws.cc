#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "thaw/check/judge/cohort.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/judge/statistics.h"
#include "thaw/check/oracle/evaluator.h"
#include "thaw/check/report/words.h"

namespace thaw::check {
namespace {

using cases::Between;
using internal::Concat;

// With fewer draws a gap is mostly chance, and is tested but not reported as the worst error.
constexpr size_t kManyDraws = 1 << 15;
// With fewer, two sides could pass for alike even if their draws had no value in common.
constexpr size_t kEnoughDraws = 256;
// The last draws of so few calls are not worth a test of their own.
constexpr int64_t kFewCalls = 16;
// Each call of a reference is a message to a worker and back.
constexpr int kMostCallsOfReference = 256;

// What is wrong with some draws.
struct Complaint {
  Symptom symptom;
  std::string message;
  int64_t draw = -1;
};

// A cohort's share of an observation.
struct Haul {
  Side side() const { return observation->side; }
  // Scripted words give draws that are possible, but not likely.
  bool is_scripted() const { return fair.empty(); }

  const Observation* observation;
  std::vector<double> draws;
  Trials fair;  // Those without a script.
};

bool SameBits(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b);
}

class DrawJudge {
 public:
  DrawJudge(const Sample& sample, size_t output, const Cohort& cohort, Ledger& ledger)
      : sample_(sample),
        index_(output),
        output_(sample.outputs[output]),
        reference_(DistributionOf(*sample.op, output)),
        cohort_(cohort),
        ledger_(ledger) {}

  // `model` has the draws of a reference that is a call, if there is one.
  void Judge(const std::vector<Observation>& observations, DrawSpan model) {
    std::vector<Haul> hauls;
    for (const Observation& observation : observations) {
      if (observation.outcome.fault) continue;
      Haul& haul = hauls.emplace_back(Haul{
          &observation, cohort_.Gather(observation.outcome.outputs[index_]), observation.trials});
      std::erase_if(haul.fair, [](const Trial* trial) { return !trial->script.empty(); });
    }
    for (const Haul& haul : hauls) JudgeSeeding(haul, hauls);
    const bool has_reference = reference_ != nullptr || !model.empty();
    const bool both_drew = !hauls.empty() && hauls.front().side() != hauls.back().side();
    bool compared = false;
    for (Haul& haul : hauls) {
      if (std::ranges::all_of(haul.observation->trials, Repeats)) haul.draws.resize(cohort_.size);
      if (reference_ != nullptr) JudgeAgainstReference(haul);
      if (!model.empty() && !haul.is_scripted()) JudgeAgainstModel(haul, model);
      if (!haul.is_scripted()) JudgeIndependence(haul);
      if (!has_reference && !both_drew) NoteProbe(haul, Obstacle::kAlone);
    }
    for (const Haul& legacy : hauls) {
      for (const Haul& native : hauls) {
        const Trials trials = SharedTrials(*legacy.observation, *native.observation);
        if (trials.empty() || legacy.draws.size() != native.draws.size()) continue;
        // With a reference, one pair is enough to give the distance.
        if (has_reference && (std::exchange(compared, true) || legacy.draws.size() < kManyDraws)) {
          continue;
        }
        Compare(legacy, native, has_reference ? Trials() : trials);
      }
    }
  }

 private:
  static bool Repeats(const Trial* trial) { return trial->settings.between == Between::kSameSeed; }

  // In a condition, a tensor that the op only writes stands for the value drawn.
  bool IsAboutDraws(const spec::Divergence& divergence) const {
    return divergence.when && output_.argument >= 0 && sample_.inputs[output_.argument].blank &&
           divergence.when->reads.arguments.contains(output_.name);
  }

  bool Holds(const spec::Divergence& divergence, std::optional<Number> drawn = std::nullopt) const {
    if (!divergence.when) return true;
    Program program(cohort_.parameters, output_.dtype);
    if (drawn) program.Define(output_.argument, *drawn);
    const Program::Id id = program.Add(*divergence.when);
    return std::fabs(EvaluateOnce(program, id)) > 0;
  }

  // Such a divergence lets a value appear. How often it does is still held to the distribution.
  bool ExcuseDraw(Side side, Number value) {
    for (const int i : ledger_.divergences(side)) {
      const spec::Divergence& divergence = sample_.op->divergences[i];
      if (!IsAboutDraws(divergence) || !Holds(divergence, value)) continue;
      ledger_.Waive(i);
      return true;
    }
    return false;
  }

  // The first draw that the distribution cannot give, and that no divergence lets pass.
  std::optional<int64_t> FindImpossible(const Haul& haul, const Distribution& distribution) {
    const auto least = static_cast<double>(distribution.least());
    const auto most = static_cast<double>(distribution.most());
    const bool whole = !distribution.is_discrete() || internal::IsIntegral(output_.dtype);
    double excused = NAN;
    for (int64_t i = 0; i < std::ssize(haul.draws); ++i) {
      const double x = haul.draws[i];
      if ((x >= least && x <= most && (whole || x == std::floor(x))) || x == excused) continue;
      if (haul.is_scripted() && distribution.Allows(x)) continue;
      if (!ExcuseDraw(haul.side(), x)) return i;
      excused = x;
    }
    return std::nullopt;
  }

  // The last draw of each call, which a loop may treat apart.
  std::vector<double> Lasts(const Haul& haul) const {
    std::vector<double> lasts;
    for (int64_t i = cohort_.size - 1; i < std::ssize(haul.draws); i += cohort_.size) {
      lasts.push_back(haul.draws[i]);
    }
    return lasts;
  }

  std::optional<Complaint> Test(const Haul& haul, const spec::Expr& expr, GoodnessOfFit& fit) {
    const std::optional<Distribution> distribution =
        Distribution::Make(expr, cohort_.parameters, output_.dtype);
    if (!distribution) {
      return Complaint{Symptom::kDistribution,
                       "is held to " + to_string(expr) + ", which is undefined here"};
    }
    if (!haul.is_scripted()) fit = GoodnessOfFit::Of(haul.draws, *distribution);
    if (const std::optional<int64_t> draw = FindImpossible(haul, *distribution)) {
      return Complaint{Symptom::kSupport, "draws a value that " + to_string(expr) + " cannot give",
                       *draw};
    }
    const bool series = !haul.is_scripted() && std::ssize(haul.draws) > kFewCalls * cohort_.size;
    const GoodnessOfFit worst =
        series && fit.surprise <= kAlarming ? GoodnessOfFit::Of(Lasts(haul), *distribution) : fit;
    if (worst.surprise <= kAlarming) return std::nullopt;
    const auto show = [&](Number x) { return Spell(x, output_.dtype).decimal; };
    const std::string range =
        std::isinf(worst.above) ? "at most " + show(worst.upto)
                                : Concat({"in (", show(worst.above), ", ", show(worst.upto), "]"});
    const double mean =
        std::reduce(haul.draws.begin(), haul.draws.end()) / static_cast<double>(haul.draws.size());
    return Complaint{
        Symptom::kDistribution,
        Concat({"does not follow ", to_string(expr), ": ", FormatError(worst.observed, 4), " of ",
                fit.surprise > kAlarming ? "the draws" : "the calls' last draws", " are ", range,
                ", where ", FormatError(worst.expected, 4), " should be; the mean is ",
                FormatError(mean, 4)})};
  }

  // Whether a divergence covers the draws. If one applies and they break its own reference, that
  // becomes the complaint.
  bool Excuse(const Haul& haul, Complaint& complaint) {
    bool excused = false;
    for (const int i : ledger_.divergences(haul.side())) {
      const spec::Divergence& divergence = sample_.op->divergences[i];
      if (IsAboutDraws(divergence) || !Holds(divergence)) continue;
      // Another distribution is no excuse for draws that depend on each other.
      const bool of_values =
          complaint.symptom != Symptom::kDependence && complaint.symptom != Symptom::kSeeding;
      if (divergence.reference && !of_values) continue;
      GoodnessOfFit fit;
      const std::optional<Complaint> own =
          divergence.reference ? Test(haul, *divergence.reference, fit) : std::nullopt;
      if (own) {
        complaint = *own;
      } else {
        ledger_.Waive(i);
        excused = true;
      }
    }
    return excused;
  }

  // Returns whether it was excused.
  bool Complain(const Haul& haul, const Trials& trials, Complaint complaint) {
    if (Excuse(haul, complaint)) return true;
    ledger_.Report({complaint.symptom, haul.side()}, sample_, trials, [&](Finding& finding) {
      finding.message = complaint.message;
      if (complaint.draw < 0) return;
      finding.site.output = output_.name;
      finding.site.index = Unravel(cohort_.Offset(complaint.draw), output_.sizes, sample_);
      finding.site.results = {
          {std::string(to_string(haul.side())), Spell(haul.draws[complaint.draw], output_.dtype)}};
    });
    return false;
  }

  // Whether a divergence applies to the cohort; with `any_draws`, one that has no reference.
  bool IsDeclared(Side side, bool any_draws = false) const {
    return std::ranges::any_of(ledger_.divergences(side), [&](int i) {
      const spec::Divergence& divergence = sample_.op->divergences[i];
      return !IsAboutDraws(divergence) && !(any_draws && divergence.reference) && Holds(divergence);
    });
  }

  void NoteProbe(const Haul& haul, Obstacle obstacle) {
    if (haul.side() != ledger_.tested() || haul.is_scripted()) return;
    ledger_.NoteProbe({index_, sample_.size(), true, obstacle}, haul.fair);
  }

  void JudgeAgainstReference(const Haul& haul) {
    NoteProbe(haul, IsDeclared(haul.side(), true) ? Obstacle::kWaived : Obstacle::kNone);
    GoodnessOfFit fit;
    const Trials& trials = haul.is_scripted() ? haul.observation->trials : haul.fair;
    if (const std::optional<Complaint> complaint = Test(haul, *reference_, fit)) {
      if (Complain(haul, trials, *complaint)) return;
    } else if (fit.surprise > kSuspicious) {
      Suspect(haul, fit.surprise);
    }
    if (haul.draws.size() >= kManyDraws && !haul.is_scripted()) {
      ledger_.NoteError(haul.side(), index_, fit.gap, sample_, trials, [](Finding&) {});
    }
  }

  void JudgeAgainstModel(const Haul& haul, DrawSpan model) {
    const size_t count = std::min(model.size(), haul.draws.size());
    const GoodnessOfFit fit =
        GoodnessOfFit::Between(model.first(count), DrawSpan(haul.draws).first(count));
    if (count >= kEnoughDraws) {
      NoteProbe(haul, IsDeclared(haul.side(), true) ? Obstacle::kWaived : Obstacle::kNone);
    }
    if (fit.surprise > AlarmingBetween(static_cast<int64_t>(count))) {
      const std::string message =
          "draws from a distribution that is " + FormatError(fit.gap) + " from the reference's";
      if (Complain(haul, haul.fair, {Symptom::kDistribution, message})) return;
    } else if (fit.surprise > kSuspicious) {
      Suspect(haul, fit.surprise);
    }
    if (count >= kManyDraws) {
      ledger_.NoteError(haul.side(), index_, fit.gap, sample_, haul.fair, [](Finding&) {});
    }
  }

  void Suspect(const Haul& haul, double surprise) {
    if (!IsDeclared(haul.side()) && !Repeats(haul.fair[0])) {
      ledger_.Suspect(haul.side(), surprise, sample_, *haul.fair[0]);
    }
  }

  void JudgeIndependence(const Haul& haul) {
    const Dependence dependence = Dependence::Of(haul.draws, cohort_.size);
    if (dependence.surprise <= kAlarming) return;
    Trials trials = haul.fair;
    if (std::ssize(haul.draws) > cohort_.size) std::erase_if(trials, Repeats);
    if (trials.empty()) return;
    Complain(
        haul, trials,
        {Symptom::kDependence,
         Concat({"repeats or correlates its draws: each tells of the one ", dependence.lag,
                 " later",
                 trials[0]->settings.calls > 1 ? ", counting through successive calls" : ""})});
  }

  // A disagreement is reported for `trials`, if there are any.
  void Compare(const Haul& legacy, const Haul& native, const Trials& trials) {
    Complaint complaint = {Symptom::kDisagreement,
                           "and legacy disagree on whether every draw is finite"};
    if (legacy.is_scripted() || native.is_scripted()) {
      const auto finite = [](double x) { return std::isfinite(x); };
      if (std::ranges::all_of(legacy.draws, finite) == std::ranges::all_of(native.draws, finite)) {
        return;
      }
    } else {
      const GoodnessOfFit fit = GoodnessOfFit::Between(legacy.draws, native.draws);
      if (legacy.draws.size() >= kManyDraws) ledger_.NoteDistance(fit.gap);
      if (trials.empty()) return;
      if (legacy.draws.size() >= kEnoughDraws) {
        const bool waived = IsDeclared(Side::kLegacy) || IsDeclared(Side::kNative, true);
        NoteProbe(native, waived ? Obstacle::kWaived : Obstacle::kNone);
      }
      if (fit.surprise > kSuspicious) Suspect(native, fit.surprise);
      if (fit.surprise <= AlarmingBetween(std::ssize(legacy.draws))) return;
      complaint.message =
          "and legacy draw from distributions that are " + FormatError(fit.gap) + " apart";
    }
    if (trials.empty()) return;
    Complaint ignored = complaint;
    const bool legacy_excused = Excuse(legacy, ignored);
    if (Excuse(native, ignored) || legacy_excused) return;
    ledger_.Report({Symptom::kDisagreement, std::nullopt}, sample_, trials,
                   [&](Finding& finding) { finding.message = complaint.message; });
  }

  // The same seed must give the same draws, in a new generator and in one that has been used.
  void JudgeSeeding(const Haul& haul, const std::vector<Haul>& hauls) {
    const spec::Binding* binding = ledger_.row().binding(haul.side());
    if (!binding || !IsSeeded(*sample_.op, *binding)) return;
    const auto compare = [&](const Trial* trial, DrawSpan first, DrawSpan second) {
      const int64_t i = std::ranges::mismatch(first, second, SameBits).in1 - first.begin();
      if (i == std::ssize(first)) return;
      const TensorBase& values = haul.observation->outcome.outputs[index_];
      const Element drawn = Element::At(values.data_ptr(), values.dtype(), cohort_.Offset(i));
      const bool unwritten = !Repeats(trial) && IsPoison(drawn, *trial);
      Complain(haul, {trial},
               unwritten ? Complaint{Symptom::kUnwritten, "leaves an element unwritten", i}
                         : Complaint{Symptom::kSeeding,
                                     "draws other values when it is given the same seed again", i});
    };
    const DrawSpan draws = haul.draws;
    for (const Trial* trial : haul.observation->trials) {
      if (Repeats(trial)) compare(trial, draws.first(cohort_.size), draws.last(cohort_.size));
    }
    for (const Haul& other : hauls) {
      const Trial* trial = FindTwin(*haul.observation, *other.observation);
      if (trial != nullptr) compare(trial, draws, other.draws);
    }
  }

  const Sample& sample_;
  size_t index_;
  const Output& output_;
  const spec::Expr* reference_;  // May be null.
  const Cohort& cohort_;
  Ledger& ledger_;
};

}  // namespace

void JudgeDraws(const Sample& sample, size_t output, const std::vector<Observation>& observations,
                const Consultation& reference, Ledger& ledger) {
  const int64_t size = Product(sample.outputs[output].sizes);
  if (size == 0) return;
  std::optional<TensorBase> drawn;
  if (reference.draw) {
    int calls = 1;
    for (const Observation& observation : observations) {
      calls = std::max(calls, observation.trials[0]->settings.calls);
    }
    drawn = reference.draw(output, std::min(calls, kMostCallsOfReference));
  }
  for (const Cohort& cohort : Cohort::Of(sample, sample.outputs[output])) {
    if (HasValidDistributions(cohort.parameters)) {
      DrawJudge(sample, output, cohort, ledger)
          .Judge(observations, drawn ? cohort.Gather(*drawn) : std::vector<double>());
    }
  }
}

}  // namespace thaw::check
