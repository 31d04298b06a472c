#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/cases/domain.h"
#include "thaw/check/cases/plans.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

using internal::Concat;
using internal::Number;
using spec::Kind;
using spec::Type;

// One end of an entry of `domain`.
struct End {
  bool IsNearer(Number x, Number than) const { return is_high ? x > than : x < than; }

  std::string key;
  bool is_high;
  Number value;  // The last that the size or the argument can have.
};

// A size, or the value of a scalar.
std::optional<Number> Measure(const Sample& sample, const std::string& key) {
  if (const std::optional<int64_t> size = SizeNamed(sample, key)) return *size;
  const spec::Argument* argument = sample.op->FindArgument(key);
  if (argument == nullptr) return std::nullopt;
  const Value& value = sample.inputs[argument - sample.op->arguments.data()].value;
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

// Moves the sizes of a valid sample towards an end, in steps that keep it valid. It needs to know
// nothing of why a step is refused: a cap, another domain, or a requirement such as `N % 8 == 0`.
class Climb {
 public:
  Climb(const Sampler& sampler, const End& end, Recipe start, int64_t index)
      : sampler_(sampler), end_(end), index_(index), recipe_(std::move(start)) {
    const Sampler::Sketch sketch = sampler.MakeSketch(recipe_, index);
    if (!sketch.sample || !Try(sketch.outline)) return;
    std::vector<Place> all;
    for (const auto& [name, sizes] : outline_.sizes) {
      for (size_t d = 0; d < sizes.size(); ++d) all.push_back({name, d});
    }
    for (const Place& place : all) Walk({place});
    if (all.size() > 1) Walk(all);  // Sizes may have to be equal.
  }

  // Nothing if there was no sample to start from.
  std::optional<Number> reached() const { return reached_; }
  const Outline& outline() const { return outline_; }
  // What stopped the last step that was refused, for each way of stepping.
  const std::map<std::string, int>& obstacles() const { return obstacles_; }

 private:
  // One dimension of a shape variable.
  struct Place {
    std::string variable;
    size_t dim;
  };

  int64_t LengthAt(const Place& place) const {
    return outline_.sizes.at(place.variable)[place.dim];
  }

  // Keeps the outline if it is valid, and nearer to the end.
  bool Try(const Outline& outline) {
    recipe_.outline = outline;
    Sampler::Sketch sketch = sampler_.MakeSketch(recipe_, index_);
    refusals_ = std::move(sketch.refusals);
    const std::optional<Number> size =
        sketch.sample ? Measure(*sketch.sample, end_.key) : std::nullopt;
    if (!size || (reached_ && !end_.IsNearer(*size, *reached_))) return false;
    reached_ = size;
    outline_ = outline;
    return true;
  }

  bool Step(const std::vector<Place>& places, int64_t distance) {
    if (reached_ == end_.value) return false;
    Outline moved = outline_;
    for (const auto& [variable, dim] : places) {
      int64_t& length = moved.sizes[variable][dim];
      length += end_.is_high ? distance : -distance;
      if (length < 0 || length > kFarthest) return false;
    }
    return Try(moved);
  }

  // Ever shorter steps: onto a multiple of a power of two, by that power, and by a multiple of the
  // first length, which has whatever other factor is required.
  void Walk(const std::vector<Place>& places) {
    const int64_t first = std::max<int64_t>(LengthAt(places[0]), 1);
    for (int64_t power = kFarthest; power > 0; power /= 2) {
      const int64_t rest = LengthAt(places[0]) % power;
      if (rest != 0) Step(places, end_.is_high ? power - rest : rest);
      Step(places, power);
      Step(places, power * first);
    }
    for (int64_t distance = kFineSteps; distance > 0; --distance) Step(places, distance);
    for (const auto& [reason, count] : refusals_) obstacles_[reason] += count;
  }

  // A symbol may be larger than any tensor, as in `[N / 8]`.
  static constexpr int64_t kFarthest = int64_t{1} << 30;
  static constexpr int64_t kFineSteps = 128;

  const Sampler& sampler_;
  const End& end_;
  int64_t index_;
  Recipe recipe_;
  std::optional<Number> reached_;
  Outline outline_;
  std::map<std::string, int> refusals_;  // Of the last outline that was tried.
  std::map<std::string, int> obstacles_;
};

class EndPlanner {
 public:
  EndPlanner(const Sampler& sampler, std::vector<Recipe>& plan)
      : sampler_(sampler), op_(sampler.op()), variables_(ShapeVariables(op_)), plan_(plan) {}

  std::vector<std::string> Plan() && {
    for (const auto& [key, range] : op_.domain) {
      if (!IsSize(key)) AddValueEnds(*op_.FindArgument(key));
    }
    if (!HasTiles(op_)) AddCorner();
    for (const bool is_high : {false, true}) {
      for (const auto& [key, range] : op_.domain) {
        const double size = is_high ? std::floor(range.high) : std::ceil(std::max(range.low, 0.0));
        if (IsSize(key) && !IsComputed(key, is_high)) AddSizeEnd({key, is_high, size});
      }
    }
    return Describe();
  }

 private:
  // An end that no recipe of its own has reached.
  struct Miss {
    End end;
    std::string obstacle;
    std::optional<Number> reached = std::nullopt;
  };

  bool IsSize(const std::string& key) const {
    return key.ends_with(".numel") || std::ranges::count(variables_, key) > 0;
  }

  // Such an end is left to PlanComputedEnds.
  bool IsComputed(const std::string& key, bool is_high) const {
    const auto ends = op_.computed_ends.find(key);
    return ends != op_.computed_ends.end() && (is_high ? ends->second.high : ends->second.low);
  }

  void AddValueEnds(const spec::Argument& argument) {
    const auto index = static_cast<int>(&argument - op_.arguments.data());
    const std::optional<Values>& values = sampler_.values(index);
    // A list of dimensions is no one value, what a random op fills is not its input, and every
    // choice is tried anyway.
    const bool draws = op_.kind == Kind::kRandom;
    if (!values || (argument.type == Type::kInts && IsReducedDims(op_, argument)) ||
        IsChoice(argument.type) || (draws && argument.mutated))
      return;
    for (const End& end :
         {End{argument.name, false, values->low()}, End{argument.name, true, values->high()}}) {
      if (IsComputed(end.key, end.is_high)) continue;
      if (IsDimension(op_, argument)) {
        misses_.push_back({end, ""});  // The plan has every dimension of its shapes already.
      } else if (!draws || std::isfinite(end.value)) {
        const Sampler::Sketch sketch = AddPinned(sampler_,
                                                 {.shape = {67},
                                                  .fill = Fill::kModerate,
                                                  .pinned = {{index, end.value}},
                                                  .at_end = true},
                                                 plan_);
        if (!sketch.sample) misses_.push_back({end, MainReasons(sketch.refusals)});
        if (sketch.sample && !argument.structure.empty() && !LastHas(index, end.value)) {
          misses_.push_back({end, "it has a structure"});
        }
      }
    }
  }

  // Whether the tensor has such an element in the sample that was planned last.
  bool LastHas(int argument, Number x) const {
    const std::optional<Sample> sample = sampler_.Make(plan_.back(), std::ssize(plan_) - 1);
    const TensorBase* tensor = sample ? sample->inputs[argument].tensor() : nullptr;
    return tensor != nullptr &&
           !AllNumbers(internal::PartsOf(*tensor), [x](Number y) { return y != x; });
  }

  // Every bounded symbol at its greatest at once, if a reference could go over all their values.
  void AddCorner() {
    Dims shape;
    double product = 1;
    int bounded = 0;
    for (const std::string& name : variables_) {
      const auto range = op_.domain.find(name);
      const bool has_end = range != op_.domain.end() && std::isfinite(range->second.high);
      const double size = has_end ? std::max(range->second.high, 1.0) : 1;
      product *= size;
      if (product > kMostPlanned) return;
      shape.push_back(static_cast<int64_t>(size));
      bounded += has_end ? 1 : 0;
    }
    if (bounded < 2) return;
    plan_.push_back({.shape = shape,
                     .variable = static_cast<int>(variables_.size()) - 1,
                     .fill = Fill::kModerate});
  }

  // Shapes from which one of the variables, or each in turn, may get to the end.
  std::vector<Recipe> Starts(const End& end) const {
    const auto length = static_cast<int64_t>(std::clamp<Number>(end.value, 0, kMostPlanned));
    // With a tensor in focus the scalars are ordinary, and leave the results worth looking at.
    const auto focus =
        static_cast<int>(std::ranges::find(op_.arguments, Type::kTensor, &spec::Argument::type) -
                         op_.arguments.begin());
    const bool has_tensor = focus < std::ssize(op_.arguments);
    std::vector<Recipe> starts;
    for (const Dims& shape : {Dims{length}, Dims{1}, Dims{12}, Dims{2, 3}}) {
      for (int v = 0; v < std::max<int>(1, static_cast<int>(variables_.size())); ++v) {
        if (std::ranges::count(variables_, end.key) > 0 && variables_[v] != end.key) continue;
        starts.push_back({.shape = shape,
                          .variable = v,
                          .fill = Fill::kModerate,
                          .focus = has_tensor ? focus : -1,
                          .reduced = 0,
                          .at_end = true});
      }
    }
    return starts;
  }

  void AddSizeEnd(const End& end) {
    Miss miss = {end, ""};
    Outline outline;
    for (const Recipe& start : std::isinf(end.value) ? std::vector<Recipe>() : Starts(end)) {
      const Climb climb(sampler_, end, start, std::ssize(plan_));
      const std::optional<Number> reached = climb.reached();
      if (!reached || (miss.reached && !end.IsNearer(*reached, *miss.reached))) continue;
      miss = {end, MainReasons(climb.obstacles()), reached};
      outline = climb.outline();
      if (reached == end.value) break;
    }
    if (miss.reached != end.value) misses_.push_back(miss);
    if (!miss.reached) return;
    // A sum shows a lost part best if its terms have one sign, and a lost element if that
    // dominates.
    const bool reduces = MayReduce(op_);
    for (const Fill fill : {reduces ? Fill::kPositive : Fill::kModerate, Fill::kSeams}) {
      plan_.push_back({.shape = {}, .fill = fill, .outline = outline, .at_end = true});
      if (!reduces || !end.is_high || *miss.reached > kMostPlanned) break;
    }
  }

  // How far the whole plan gets towards each end that was missed. False if it has no sample.
  bool Survey() {
    bool has_sample = false;
    for (int64_t index = 0; index < std::ssize(plan_); ++index) {
      const std::optional<Sample> sample = sampler_.MakeSketch(plan_[index], index).sample;
      if (!sample) continue;
      has_sample = true;
      for (Miss& miss : misses_) {
        const std::optional<Number> x = Measure(*sample, miss.end.key);
        if (x && (!miss.reached || miss.end.IsNearer(*x, *miss.reached))) miss.reached = x;
      }
    }
    return has_sample;
  }

  std::vector<std::string> Describe() {
    std::vector<std::string> sentences;
    if (misses_.empty() || !Survey()) return sentences;
    for (const auto& [end, obstacle, reached] : misses_) {
      if (reached == end.value) continue;
      std::string text =
          Concat({end.key, " was not tried at ", Spell(end.value), ", an end of its domain"});
      if (reached) {
        text = Concat({end.key, " was tried ", end.is_high ? "up" : "down", " to ", Spell(*reached),
                       std::isinf(end.value)
                           ? ", and its domain has no end"
                           : ", of the " + Spell(end.value) + " that its domain allows"});
      }
      sentences.push_back(obstacle.empty() ? text : Concat({text, ": ", obstacle}));
    }
    return sentences;
  }

  const Sampler& sampler_;
  const spec::Op& op_;
  std::vector<std::string> variables_;
  std::vector<Recipe>& plan_;
  std::vector<Miss> misses_;
};

}  // namespace

std::vector<std::string> PlanDomainEnds(const Sampler& sampler, std::vector<Recipe>& plan) {
  return EndPlanner(sampler, plan).Plan();
}

}  // namespace thaw::check
