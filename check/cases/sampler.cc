#include "thaw/check/cases/sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "thaw/check/cases/complex_values.h"
#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/domain.h"
#include "thaw/check/cases/fill.h"
#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/row_choice.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/oracle/distribution.h"
#include "thaw/core/text.h"
#include "thaw/spec/complex.h"

namespace thaw::check {
namespace {

using internal::Number;
using spec::Argument;
using spec::Kind;
using spec::Type;

// Each attempt at a recipe that the op refuses gives up more of its wishes.
constexpr int kAttemptsAsPlanned = 2;  // Then its variant goes, for numbers that `requires` names,
constexpr int kAttemptsNearPlan = 8;   // and then its plain scalars and its reduced dimensions.
constexpr int kAttempts = 256;

// The fitter searches in each of these attempts, for a recipe with a shape and one with lengths.
constexpr int kAttemptsFitted = 6;
constexpr int kAttemptsAtLengths = 48;

// An unusual way of passing, which short tensors show as well as long ones do.
constexpr int64_t kLongestBroadcast = 512;

// The odds against each of these.
constexpr int kAbsent = 4;
constexpr int kBroadcasting = 3;

// For all the tensors of a sample. An element counts as four bytes at least, which keeps the sample
// within what a saved case may hold.
constexpr int64_t kMostBytes = 256 << 20;

// The caps make way for an op's smallest sample if none of its tensors has more elements. That
// covers the weights of a large language model's layer.
constexpr int64_t kMostInSmallest = int64_t{1} << 26;

// Four turns through DrawParameter's ways to spread a parameter.
int AnyVariant(Random& random) { return static_cast<int>(random.Below(24)); }

// Drops leading dimensions and collapses others, leaving a shape that broadcasts to the old one.
void Collapse(Dims& sizes, Random& random) {
  for (int64_t drop = random.Below(std::ssize(sizes) + 1); drop > 0; --drop) sizes.erase(0);
  for (int64_t& size : sizes) {
    if (random.OneIn(2)) size = 1;
  }
}

// Moves `dim` into its domain, by its other spelling if that will do. False if no dimension is in
// it.
bool FitDim(int64_t& dim, int64_t rank, const Values& values, Random& random) {
  const int64_t count = std::max<int64_t>(rank, 1);
  if (!values.Contains(dim)) dim += dim < 0 ? count : -count;
  if (values.Contains(dim)) return true;
  const auto low = static_cast<int64_t>(std::max<Number>(values.low(), -count));
  const auto high = static_cast<int64_t>(std::min<Number>(values.high(), count - 1));
  if (low <= high) dim = random.Between(low, high);
  return low <= high;
}

// Without a `mask` of dimensions, they are random.
bool SpellReducedDims(std::optional<uint64_t> mask,
                      const std::vector<std::optional<Values>>& values, Sample& sample,
                      Random& random) {
  int64_t rank = 0;
  for (const Input& input : sample.inputs) {
    if (input.tensor() != nullptr) rank = std::max(rank, input.tensor()->dim());
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Argument& argument = sample.op->arguments[i];
    if (!IsReducedDims(*sample.op, argument)) continue;
    Value& value = sample.inputs[i].value;
    value = SpellDims(argument, rank, mask.value_or(random.Bits()), random);
    const auto fits = [&](int64_t& dim) {
      return !values[i] || FitDim(dim, rank, *values[i], random);
    };
    if (auto* dim = std::get_if<int64_t>(&value); dim != nullptr && !fits(*dim)) return false;
    if (auto* list = std::get_if<Dims>(&value);
        list != nullptr && !std::all_of(list->begin(), list->end(), fits)) {
      return false;
    }
  }
  return true;
}

// The tensor arguments. Those with a computed size come last, since it may be `other.size(0)`.
std::vector<size_t> TensorsInOrder(const spec::Op& op) {
  std::vector<size_t> order;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].type == Type::kTensor) order.push_back(i);
  }
  std::ranges::stable_partition(order, [&](size_t i) {
    const std::optional<spec::Shape>& shape = op.arguments[i].shape;
    return !shape ||
           std::ranges::count(*shape, spec::Extent::Kind::kExpr, &spec::Extent::kind) == 0;
  });
  return order;
}

// A tensor that a recipe is about is there.
bool IsPresent(const Recipe& recipe, int argument, Random& random) {
  if (recipe.present.contains(argument)) return recipe.present.at(argument);
  return recipe.focus == argument || recipe.pinned.contains(argument) || recipe.outline ||
         !random.OneIn(kAbsent);
}

int64_t BytesOf(const Sample& sample) {
  int64_t bytes = 0;
  const auto add = [&](int64_t count, Dtype dtype) {
    bytes += count * std::max<int64_t>(element_size(dtype), 4);
  };
  for (const Input& input : sample.inputs) {
    if (input.tensor() != nullptr) add(input.tensor()->numel(), input.tensor()->dtype());
  }
  for (const Output& output : sample.outputs) add(Product(output.sizes), output.dtype);
  return bytes;
}

// Whether the requirement depends on nothing that another attempt could change.
bool IsSettled(const Recipe& recipe, const spec::Expr& condition) {
  return !condition.reads.reduction &&
         std::ranges::all_of(spec::VariablesOf(condition), [&](const spec::Expr* variable) {
           return variable->operation == spec::Operation::kScalar &&
                  recipe.pinned.contains(variable->index);
         });
}

}  // namespace

Sampler::Sampler(const spec::Op& op, const spec::Row& row, uint64_t seed)
    : op_(&op),
      backend_(row.backend),
      dtype_(row.dtype),
      random_(Random(seed).Fork(op.full_name).Fork(to_string(row.dtype))),
      variables_(ShapeVariables(op)),
      fitter_(op) {
  for (const Argument& argument : op.arguments) values_.push_back(ValuesOf(op, argument, dtype_));
  if (op.kind == Kind::kCustom) MakeRoomForSmallest();
  if (!op.typical.empty()) {
    PlanTypical(*this, row, recipes_);
    return;
  }
  recipes_ = PlanRecipes(op, row, values_);
  shortfalls_ = PlanSmallDomains(*this, recipes_);
  PlanPatterns(*this, recipes_);
  PlanTiles(*this, recipes_);
  for (const auto planner : {PlanArguments, PlanComputedEnds, PlanDomainEnds}) {
    for (std::string& each : planner(*this, recipes_)) shortfalls_.push_back(std::move(each));
  }
  PlanDeclaredSizes(*this, recipes_);
}

void Sampler::MakeRoomForSmallest() {
  Recipe recipe;
  for (const std::string& name : ShapeVariables(*op_)) recipe.lengths[name] = 1;
  room_ = {kMostInSmallest, std::numeric_limits<int64_t>::max()};
  const std::optional<Sample> smallest = MakeSketch(recipe, 0).sample;
  room_ = smallest ? Caps{smallest->size(), 2 * BytesOf(*smallest)} : Caps();
}

Sampler::Caps Sampler::CapsOf(const Recipe& recipe) const {
  if (recipe.declared) return {kMostDeclared, std::numeric_limits<int64_t>::max()};
  return {std::max(recipe.at_end ? kMostElements : kMostPlanned, room_.elements),
          std::max(kMostBytes, room_.bytes)};
}

std::optional<Sample> Sampler::Make(const Recipe& recipe, int64_t index) const {
  Random random = random_.Fork(index);
  std::optional<Sample> sample = MakeSketch(recipe, index, random).sample;
  if (!sample) return sample;
  if (op_->kind == Kind::kRandom) {
    for (int attempt = 0; recipe.outline && attempt < kAttemptsNearPlan; ++attempt) {
      FillParameters(recipe, *sample, random);
      if (HasValidDistributions(*sample)) return sample;
    }
    return recipe.outline ? std::nullopt : sample;
  }
  FillInputs(recipe, values_, *sample, random);
  return sample;
}

Sample Sampler::MakeLike(Sample outline, int64_t index) const {
  Random random = random_.Fork(index);
  outline.seed = random.Bits();
  outline.index = index;
  outline.declared = true;
  for (Input& input : outline.inputs) {
    if (const TensorBase* tensor = input.tensor())
      input.value = TensorBase::empty(tensor->sizes(), tensor->dtype());
  }
  Recipe recipe = {.fill = Fill::kModerate};
  if (!op_->typical.empty()) recipe.likeness.emplace();
  op_->kind == Kind::kRandom ? FillParameters(recipe, outline, random)
                             : FillInputs(recipe, values_, outline, random);
  return outline;
}

Sampler::Sketch Sampler::MakeSketch(const Recipe& recipe, int64_t index) const {
  Random random = random_.Fork(index);
  return MakeSketch(recipe, index, random);
}

Sampler::Sketch Sampler::MakeSketch(const Recipe& recipe, int64_t index, Random& random) const {
  Sketch sketch;
  const int attempts = recipe.outline ? 1 : recipe.lengths.empty() ? kAttempts : kAttemptsAtLengths;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Geometry geometry(*op_, recipe, attempt, random);
    Sample sample(*op_, {.dtype = dtype_,
                         .inputs = std::vector<Input>(op_->arguments.size()),
                         .seed = random.Bits()});
    sample.symbols = geometry.symbols();
    sample.index = index;
    sample.draws = recipe.draws;
    sample.brief = recipe.brief;
    sample.declared = recipe.declared.has_value();
    if (const std::optional<Refusal> refusal = Shape(recipe, attempt, geometry, sample, random)) {
      ++sketch.refusals[refusal->reason];
      if (refusal->unmet != nullptr && !recipe.pinned.empty() &&
          IsSettled(recipe, refusal->unmet->condition)) {
        break;
      }
      continue;
    }
    sketch.outline.sizes = geometry.sizes();
    for (const Input& input : sample.inputs) {
      sketch.outline.scalars.push_back(input.tensor() == nullptr ? input.value : Value());
    }
    sketch.sample = std::move(sample);
    break;
  }
  return sketch;
}

std::optional<Refusal> Sampler::Shape(const Recipe& recipe, int attempt, Geometry& geometry,
                                      Sample& sample, Random& random) const {
  const MemberSizes members(*op_, recipe, geometry.sizes(), random);
  DrawScalars(recipe, attempt, sample, random);
  DrawNumberLists(recipe, values_, members, sample, random);
  PinScalars(recipe, sample);
  if (!recipe.outline) {
    DrawBoundedScalars(recipe, /*anew=*/true, sample, random);
    if (!recipe.lengths.empty() || attempt < kAttemptsFitted)
      FitSizes(recipe, attempt, sample, random);
    geometry.Follow(sample.symbols);
  }
  if (std::optional<Refusal> refusal = ShapeInputs(recipe, geometry, members, sample, random)) {
    return refusal;
  }
  DrawBoundedScalars(recipe, /*anew=*/false, sample, random);  // An end may be a tensor's size.
  if (std::optional<Refusal> refusal = LeadToRow(backend_, sample)) return refusal;
  if (!recipe.outline &&
      !SpellReducedDims(attempt < kAttemptsNearPlan ? recipe.reduced : std::nullopt, values_,
                        sample, random)) {
    return Refusal{"no dimension is in the domain of dim"};
  }
  const Caps caps = CapsOf(recipe);
  if (std::optional<Refusal> refusal = BindOrRefuse(sample, caps.elements)) return refusal;
  if (std::optional<Refusal> refusal = OutsideDomain(sample)) return refusal;
  if (BytesOf(sample) > caps.bytes) {
    return Refusal{
        internal::Concat({"the tensors would pass the cap of ", caps.bytes >> 20, " MiB"})};
  }
  // An outline may be long, and is sketched many times, so its parameters are left to Make.
  if (op_->kind != Kind::kRandom || recipe.outline) return std::nullopt;
  FillParameters(recipe, sample, random);
  if (HasValidDistributions(sample)) return std::nullopt;
  return Refusal{"the reference's distribution has no such parameters"};
}

std::string Sampler::WhyNoCases() const {
  std::map<std::string, int> refusals;
  for (int64_t index = 0; index < size(); ++index) {
    const Sketch sketch = MakeSketch(recipes_[index], index);
    if (sketch.sample) return {};
    for (const auto& [reason, count] : sketch.refusals) refusals[reason] += count;
  }
  return "every case was refused: " + MainReasons(refusals);
}

void Sampler::DrawScalars(const Recipe& recipe, int attempt, Sample& sample, Random& random) const {
  int flags = 0;
  bool first_parameter = true;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Argument& argument = op_->arguments[i];
    const std::optional<Values>& values = values_[i];
    Value& value = sample.inputs[i].value;
    const bool planned = recipe.variant >= 0 && attempt < kAttemptsAsPlanned;
    const bool real = argument.type == Type::kFloat || argument.type == Type::kScalar;
    if (argument.type == Type::kBool) {
      value = planned && flags < Recipe::kCountedFlags ? (recipe.variant >> flags++ & 1) != 0
                                                       : random.OneIn(2);
      if (const std::optional<bool> only = OnlyValueOfFlag(*op_, argument)) value = *only;
      if (argument.optional && random.OneIn(kAbsent)) value = {};
    } else if (argument.optional && op_->axis == static_cast<int>(i)) {
      value = int64_t{-1};
    } else if (!values || argument.type == Type::kTensor || IsReducedDims(*op_, argument) ||
               IsDrawnList(*op_, argument)) {
      continue;
    } else if (recipe.fills_scalars && real && attempt < kAttemptsNearPlan) {
      value = AsScalar(argument, values->Draw(*recipe.fill, random));
    } else if (const auto symbol = sample.symbols.find(argument.name);
               symbol != sample.symbols.end()) {
      value = symbol->second;
    } else if (const std::optional<Number> required =
                   attempt >= kAttemptsAsPlanned && !random.OneIn(3) ? DrawRequired(*op_, random)
                                                                     : std::nullopt) {
      value = AsScalar(argument, values->Admit(*required, random));
    } else if (real && op_->kind == Kind::kRandom) {
      const bool leads = planned && (std::exchange(first_parameter, false) || random.OneIn(2));
      const int variant = leads ? recipe.variant : AnyVariant(random);
      value = static_cast<double>(DrawParameter(*values, variant, random));
    } else if (recipe.focus == static_cast<int>(i) && planned) {
      value = AsScalar(argument, values->specials()[recipe.variant]);
    } else if (recipe.is_plain() && attempt < kAttemptsNearPlan) {
      value = PlainScalar(argument, *values, random);
    } else {
      value = DrawScalar(argument, *values, random);
    }
    if (spec::IsComplex(argument, dtype_)) {
      value = WithImaginaryPart(value, *values, recipe.is_plain(), random);
    }
  }
}

void Sampler::PinScalars(const Recipe& recipe, Sample& sample) const {
  for (int i = 0; i < std::ssize(sample.inputs); ++i) {
    const Argument& argument = op_->arguments[i];
    if (argument.type == Type::kTensor || sample.symbols.contains(argument.name)) continue;
    if (recipe.outline) sample.inputs[i].value = recipe.outline->scalars[i];
    const auto pinned = recipe.pinned.find(i);
    if (pinned != recipe.pinned.end()) sample.inputs[i].value = AsScalar(argument, pinned->second);
  }
}

// Draws the scalars that have a computed end: all of them, or else those that are beyond one.
void Sampler::DrawBoundedScalars(const Recipe& recipe, bool anew, Sample& sample,
                                 Random& random) const {
  for (int i = 0; i < std::ssize(sample.inputs) && !op_->computed_ends.empty(); ++i) {
    const Argument& argument = op_->arguments[i];
    Value& value = sample.inputs[i].value;
    if (!IsNumber(value) || sample.symbols.contains(argument.name) || recipe.pinned.contains(i) ||
        IsDimension(*op_, argument)) {
      continue;
    }
    const std::optional<Values> values = ComputedValues(sample, i);
    if (!values || values->empty()) continue;
    if (recipe.end && recipe.end->key == argument.name) {
      value = AsScalar(argument, recipe.end->is_high ? values->high() : values->low());
    } else if (anew || !values->Contains(internal::AsNumber(value))) {
      value = AsScalar(argument,
                       values->Draw(random.OneIn(4) ? Fill::kSpecials : Fill::kUniform, random));
    }
  }
}

void Sampler::FitSizes(const Recipe& recipe, int attempt, Sample& sample, Random& random) const {
  // Lengths are for a sample that is large, which one with an empty result is not.
  Fitter::Wish wish = {.least_size = !recipe.lengths.empty() && attempt < kAttemptsFitted ? 1 : 0};
  for (const auto& [argument, value] : recipe.pinned) {
    wish.fixed.insert(op_->arguments[argument].name);
  }
  if (recipe.declared) {
    for (const auto& [name, size] : op_->sizes[*recipe.declared]) wish.fixed.insert(name);
  }
  if (recipe.lengths.empty() && recipe.variable < std::ssize(variables_)) {
    wish.chief = variables_[recipe.variable];
  }
  fitter_.Fit(sample, wish, random);
  if (!recipe.end || !sample.symbols.contains(recipe.end->key)) return;
  const std::string& name = recipe.end->key;
  const spec::Range range = DomainIn(sample, name);
  const double end = recipe.end->is_high ? std::floor(range.high) : std::ceil(range.low);
  if (!(end <= SizeRange::kNoEnd)) return;
  sample.symbols[name] = static_cast<int64_t>(std::max(end, 0.0));
  if (const Argument* argument = op_->FindArgument(name)) {
    sample.inputs[argument - op_->arguments.data()].value = sample.symbols[name];
  }
}

// The first tensor that has the axis decides its value, unless the recipe has.
bool Sampler::PlaceAxis(const Recipe& recipe, bool is_first, Dims& sizes, Sample& sample,
                        Random& random) const {
  const int axis = op_->axis.value();
  const auto rank = std::ssize(sizes);
  Value& value = sample.inputs[axis].value;
  if (is_first && !recipe.outline && !recipe.pinned.contains(axis)) {
    int64_t dim = random.Between(-rank, rank - 1);
    if (!FitDim(dim, rank, values_[axis].value(), random)) return false;
    value = dim;
  }
  const auto* dim = std::get_if<int64_t>(&value);
  if (dim == nullptr || *dim < -rank || *dim >= rank) return false;
  MoveLastTo(*dim, sizes);
  return true;
}

std::optional<Refusal> Sampler::ShapeInputs(const Recipe& recipe, const Geometry& geometry,
                                            const MemberSizes& members, Sample& sample,
                                            Random& random) const {
  // One tensor keeps the common shape, and the first input with a product keeps its dimensions.
  std::vector<size_t> unshaped;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Argument& argument = op_->arguments[i];
    if (argument.type == Type::kTensor && !argument.shape && !argument.optional) {
      unshaped.push_back(i);
    }
  }
  const Dims common = geometry.Common();
  const int64_t most = CapsOf(recipe).elements;
  if (IsLarger(common, most)) return Refusal::TooLarge(most);
  const bool varies = !recipe.outline && recipe.pinned.empty();
  const bool broadcasts = varies && op_->kind != Kind::kCustom && !unshaped.empty() &&
                          (common.size() > 1 || Product(common) <= kLongestBroadcast) &&
                          random.OneIn(kBroadcasting);
  const size_t anchor = broadcasts ? random.Pick(unshaped) : 0;
  std::vector<std::string> seen;
  bool first_with_axis = true;

  for (const size_t i : TensorsInOrder(*op_)) {
    const Argument& argument = op_->arguments[i];
    if (argument.optional && !IsPresent(recipe, static_cast<int>(i), random)) continue;
    if (argument.is_list) {
      Input& input = sample.inputs[i];
      input.members = members.Of(argument, sample, most);
      if (!input.members) return Refusal::TooLarge(most);
      input.value =
          TensorBase::empty({ElementsIn(*input.members)}, argument.dtype.value_or(dtype_));
      continue;
    }
    std::optional<Dims> sizes = common;
    if (argument.shape) {
      const bool repeats = std::ranges::all_of(*argument.shape, [&](const spec::Extent& extent) {
        return std::ranges::count(seen, extent.source.text) > 0;
      });
      sizes = geometry.Resolve(*argument.shape, sample, varies && repeats && random.OneIn(2));
      if (!sizes) return Refusal{"the shape of " + argument.name + " has no valid size"};
      if (IsLarger(*sizes, most)) return Refusal::TooLarge(most);
      for (const spec::Extent& extent : *argument.shape) seen.push_back(extent.source.text);
      if (op_->HasAxis(argument.name) &&
          !PlaceAxis(recipe, std::exchange(first_with_axis, false), *sizes, sample, random)) {
        return Refusal{"no dimension is in the domain of the axis"};
      }
    } else if (broadcasts && i != anchor && !argument.mutated) {
      Collapse(*sizes, random);
    }
    sample.inputs[i].value = TensorBase::empty(*sizes, argument.dtype.value_or(dtype_));
  }
  return std::nullopt;
}

// The elements of a random op have one set of parameters or, in every other sample, one of two.
void Sampler::FillParameters(const Recipe& recipe, Sample& sample, Random& random) const {
  const bool mixed = recipe.variant % 2 == 0;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    Input& input = sample.inputs[i];
    const std::optional<Values>& values = values_[i];
    if (input.tensor() == nullptr || input.blank || !values) continue;
    const TensorBase& tensor = *input.tensor();
    const int variant = recipe.variant >= 0 ? recipe.variant : AnyVariant(random);
    const Number first = DrawParameter(*values, variant, random);
    const Number second = mixed ? DrawParameter(*values, AnyVariant(random), random) : first;
    Random coin(sample.seed);
    for (int64_t k = 0; k < tensor.numel(); ++k) {
      SetNumber(tensor, k, k > 0 && coin.OneIn(2) ? second : first);
    }
    input.repeated = mixed ? 0 : ~uint64_t{0};
    const auto pinned = recipe.pinned.find(static_cast<int>(i));
    if (pinned != recipe.pinned.end()) FillWith(tensor, pinned->second);
  }
}

}  // namespace thaw::check
