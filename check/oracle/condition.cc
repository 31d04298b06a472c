#include "thaw/check/oracle/condition.h"

#include <algorithm>
#include <array>
#include <optional>
#include <random>

#include "thaw/check/oracle/estimate.h"
#include "thaw/check/oracle/formulas.h"
#include "thaw/check/oracle/indexed_evaluator.h"
#include "thaw/check/oracle/misuse.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

// A value for each variable.
using Point = std::array<int64_t, kVariables>;

bool HasSpecialInput(const Sample& sample) {
  return std::ranges::any_of(sample.inputs, [](const Input& input) {
    if (input.tensor() == nullptr) return std::isinf(internal::AsNumber(input.value));
    return !AllNumbers(internal::PartsOf(*input.tensor()),
                       [](Number x) { return std::isfinite(x); });
  });
}

// It runs the loops of the outermost `all`s itself, so that it can skip places, and name one.
class Decider {
 public:
  Decider(const Sample& sample, const spec::Expr& condition, const std::vector<TensorBase>& results)
      : evaluator_(sample, &results),
        program_(evaluator_.program()),
        body_(program_.AddCondition(condition)),
        work_(EstimateCondition(program_, body_)),
        random_(sample.seed) {
    evaluator_.Earn(work_);
    points_ = program_.facts(body_).variables != 0 ? Product(program_.implied()) : 1;
    while (program_.nodes()[body_].operation == Primitive::kRange &&
           program_.loop(body_).operation == spec::Operation::kAllOver) {
      loops_.push_back(body_);
      body_ = program_.nodes()[body_].operands[2];
    }
  }

  Decision Decide(double affordable) && {
    constexpr double kFewest = 16;
    Point point = {};
    Survey();
    const double share = affordable / work_.total();
    Visit(0, point, share < 1 ? std::max(share * places_[0], kFewest) : INFINITY);
    Flush();
    if (!has_failed() && undecided_ > 0) decision_.answer = Decision::Answer::kUndecided;
    return std::move(decision_);
  }

 private:
  // Beyond this many undecided places, only the quickest arithmetic looks for a failure.
  static constexpr int kMostUndecided = 64;

  IndexedEvaluator::Where LanesAt(const Point* points) const {
    return [this, points](Lanes& lanes) {
      for (size_t level = 0; level <= loops_.size(); ++level) {
        const int variable = VariableAt(level);
        lanes.Set(variable, [&](int64_t i) { return points[i][variable]; });
      }
    };
  }

  bool has_failed() const { return decision_.answer == Decision::Answer::kFails; }

  // Level 0 is the implied dimensions, and each later one a loop.
  int VariableAt(size_t level) const {
    return level == 0 ? kPointVariable : program_.loop(loops_[level - 1]).variable;
  }

  // Nothing if they are not known, or are no ends for a loop.
  std::optional<std::pair<int64_t, int64_t>> Ends(size_t level, const Point& point) try {
    constexpr Number kFarthest = 1 << 28;
    if (level == 0) return std::pair(int64_t{0}, points_);
    std::array<int64_t, 2> ends = {};
    for (size_t i = 0; i < ends.size(); ++i) {
      const Program::Id id = program_.nodes()[loops_[level - 1]].operands[i];
      const Program::Instruction& node = program_.nodes()[id];
      const Bounds x = node.operation == Primitive::kConstant
                           ? Bounds::Exactly(node.value)
                           : evaluator_.At(id, LanesAt(&point), 0);
      if (x.low != x.high || !(std::fabs(x.low) <= kFarthest)) return std::nullopt;
      ends[i] = static_cast<int64_t>(x.low);
    }
    return std::pair(ends[0], std::max(ends[0], ends[1]));
  } catch (const Misuse&) {
    return std::nullopt;
  }

  // Guesses how many places there are from each level on, by the lengths halfway along.
  void Survey() {
    Point point = {};
    places_.assign(loops_.size() + 2, 1);
    for (size_t level = 0; level <= loops_.size(); ++level) {
      const auto [low, high] = Ends(level, point).value_or(std::pair(0, 0));
      if (low == high) break;
      point[VariableAt(level)] = low + (high - low) / 2;
      for (size_t outer = 0; outer <= level; ++outer)
        places_[outer] *= static_cast<double>(high - low);
    }
  }

  // Tries about `quota` places.
  void Visit(size_t level, Point& point, double quota) {
    if (level > loops_.size()) {
      waiting_.push_back(point);
      if (std::ssize(waiting_) == Lanes::kMost) Flush();
      return;
    }
    const std::optional<std::pair<int64_t, int64_t>> ends = Ends(level, point);
    if (!ends) {
      Flush();
      if (!has_failed()) Settle(loops_[level - 1], point, level - 1);
      return;
    }
    const auto [low, high] = *ends;
    const auto later = static_cast<double>(loops_.size() - level);
    const double inner = std::min(places_[level + 1], std::pow(quota, later / (later + 1)));
    constexpr int64_t kFewest = 3;  // The first, the last and one between.
    const auto count = static_cast<int64_t>(std::min(
        static_cast<double>(high - low), std::max<double>(std::ceil(quota / inner), kFewest)));
    decision_.partial |= count < high - low;
    const double each = quota / static_cast<double>(count);
    for (int64_t i = 0; i < count && !has_failed(); ++i) {
      if (count == high - low) {
        point[VariableAt(level)] = low + i;
        Visit(level + 1, point, each);
        continue;
      }
      // One from each of `count` equal stretches.
      const int64_t first = low + (high - low) * i / count;
      const int64_t length = low + (high - low) * (i + 1) / count - first;
      point[VariableAt(level)] = i == 0 || length == 1 ? first
                                 : i + 1 == count
                                     ? high - 1
                                     : first + static_cast<int64_t>(random_() % length);
      Visit(level + 1, point, each);
    }
  }

  void Flush() {
    std::vector<Point>& points = flushed_;
    points.clear();
    points.swap(waiting_);
    if (points.empty()) return;
    ByLane<Ball<double>> values;
    try {
      evaluator_.Over(body_, LanesAt(points.data()), std::ssize(points), values.data());
    } catch (const Misuse&) {
      values.fill(Ball<double>::Unknown());
      undecided_ = std::min(undecided_, 1);
    }
    for (size_t i = 0; i < points.size() && !has_failed(); ++i) {
      const bool is_known = values[i].has_sign();
      if (is_known ? values[i].mid == 0 : undecided_ < kMostUndecided) {
        Settle(body_, points[i], loops_.size());
      }
    }
  }

  // Decides a node at a place where the first `loops` have their values.
  void Settle(Program::Id id, const Point& point, size_t loops) {
    try {
      const std::optional<bool> holds = Holds(id, point, /*is_strict=*/false);
      if (holds == true) return;
      // With infinities among the arguments, a formula can fail by breaking down.
      if (!holds || (HasSpecialInput(program_.sample()) && Holds(id, point, true) != false)) {
        ++undecided_;
        return;
      }
    } catch (const Misuse& misuse) {
      if (!misuse.is_of_result()) throw;
      decision_.misuse = misuse.problem();
    }
    Testify(id, point, loops);
  }

  std::optional<bool> Holds(Program::Id id, const Point& point, bool is_strict) {
    for (int tier = 0; tier < (is_strict ? 2 : std::ssize(kTierBits)); ++tier) {
      const Bounds x = evaluator_.At(id, LanesAt(&point), tier, is_strict);
      if (const std::optional<bool> holds = Arithmetic<Number>::Truth({x.low, x.high}))
        return holds;
    }
    return std::nullopt;
  }

  void Testify(Program::Id id, const Point& point, size_t loops) {
    constexpr size_t kMostReadings = 8;
    decision_.answer = Decision::Answer::kFails;
    if (points_ > 1) {
      decision_.implied = program_.implied();
      int64_t rest = point[kPointVariable];
      for (size_t d = decision_.implied.size(); d-- > 0; rest /= program_.implied()[d]) {
        decision_.implied[d] = rest % program_.implied()[d];
      }
    }
    for (const Program::Id each : std::span(loops_).first(loops)) {
      const Loop& loop = program_.loop(each);
      decision_.indices.emplace_back(loop.written->operands[0].text, point[loop.variable]);
    }
    std::vector<Read> reads;
    for (const Read& read : evaluator_.Trace(id, LanesAt(&point))) {
      const Source& source = program_.source(read.source);
      const auto of_source = std::ranges::count(reads, read.source, &Read::source);
      if (reads.size() == kMostReadings) break;
      if (std::max(source.argument, source.output) < 0 || std::ranges::count(reads, read) > 0 ||
          of_source == kMostReadings / 2) {
        continue;
      }
      reads.push_back(read);
      decision_.readings.push_back(ReadingOf(source, read.offset));
    }
  }

  Reading ReadingOf(const Source& source, int64_t offset) const {
    if (!source.is_list) return {source.name, source.tensor, offset, source.output};
    const Sample& sample = program_.sample();
    const int argument =
        source.output >= 0 ? sample.outputs[source.output].argument : source.argument;
    const cases::Members& members = *sample.inputs[argument].members;
    const size_t place = MemberAt(members, offset);
    return {internal::Concat({source.name, "[", place, "]"}),
            cases::Parted(source.tensor, members)[place], offset - members[place].start,
            source.output};
  }

  IndexedEvaluator evaluator_;
  IndexedProgram& program_;
  Program::Id body_;
  Work work_;
  std::mt19937_64 random_;
  int64_t points_;
  std::vector<Program::Id> loops_;
  std::vector<double> places_;  // By level.
  std::vector<Point> waiting_;
  std::vector<Point> flushed_;
  int undecided_ = 0;
  Decision decision_;
};

}  // namespace

Decision Decide(const Sample& sample, const spec::Expr& condition,
                const std::vector<TensorBase>& results, double affordable) {
  if (!sample.op->has_complex) return Decider(sample, condition, results).Decide(affordable);
  const RealSample real(sample, {&condition}, &results);
  return Decider(real.sample(), real.RealPartOf(condition), results).Decide(affordable);
}

bool HoldsForSomeElement(const Sample& sample, size_t output, const spec::Expr& clause) {
  Formulas formulas(sample, output, {&clause});
  const Program::Id id = formulas.Condition(clause);
  const Frame& frame = formulas.frame();
  const int64_t length = frame.flat ? frame.groups : frame.outputs_per_group();
  ByLane<Ball<double>> values;
  for (int64_t group = 0; group < (frame.flat ? 1 : frame.groups); ++group) {
    const auto place = [&](int64_t i) { return frame.flat ? Position{i, 0} : Position{group, i}; };
    for (int64_t first = 0; first < length; first += Run::kLongest) {
      const Run run = {place(first), std::min(Run::kLongest, length - first)};
      formulas.Over(id, run, values.data());
      for (int64_t i = 0; i < run.count; ++i) {
        const bool is_false = values[i].exact() && values[i].mid == 0;
        if (!is_false && formulas.Holds(id, place(first + i))) return true;
      }
    }
  }
  return false;
}

}  // namespace thaw::check
