#include "thaw/check/search/editor.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/narrow.h"
#include "thaw/check/cases/pieces.h"
#include "thaw/check/cases/scalars.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr int64_t kMostElementKnobs = 6;  // Of one tensor.

// The dimensions that `...` stands for, which a tensor with no shape has all of.
Dims CommonDims(const Sample& sample) {
  const std::map<std::string, int64_t> axes = FreeAxes(sample);
  Dims dims;
  for (auto axis = axes.begin();
       (axis = axes.find(internal::Concat({kEllipsis, dims.size() + 1}))) != axes.end();) {
    dims.insert(0, axis->second);
  }
  return dims;
}

void FillByRepeating(const TensorBase& from, const TensorBase& to) {
  const int64_t period = from.numel() * from.element_size();
  const int64_t bytes = to.numel() * to.element_size();
  for (int64_t at = 0; at < bytes; at += period) {
    std::memcpy(static_cast<std::byte*>(to.data_ptr()) + at, from.data_ptr(),
                std::min(period, bytes - at));
  }
}

}  // namespace

Case Case::With(Sample other) const {
  Trial passing = trial;
  if (trial.patterns.empty() || std::ranges::count(UsableForms(other), trial.form) == 0 ||
      !CanBeCut(other, trial.pieces)) {
    passing = Trial::Plain(other, trial.settings.isa);
    passing.settings.threads = trial.settings.threads;
  }
  passing.Lay(other);
  return {std::move(other), std::move(passing)};
}

Number Knob::Nearest(Number x) const {
  if (values == nullptr) return std::clamp<Number>(std::round(x), 0, kMostPlanned);
  const internal::DtypeInfo& format = values->format();
  return std::clamp(format.Round(x), std::max(values->low(), format.lowest),
                    std::min(values->high(), format.max)) +
         0;
}

Number Knob::Beside(Number x, int way) const {
  if (is_whole()) return Nearest(x + way);
  return Nearest(way > 0 ? values->format().Next(x) : values->format().Previous(x));
}

Number Knob::Halfway(Number a, Number b) const {
  if (a * b < 0) return 0;
  const Number least = is_whole() ? 1 : values->format().Ulp(0);
  const Number low = std::max(std::min(std::fabs(a), std::fabs(b)), least);
  const Number high = std::max(std::fabs(a), std::fabs(b));
  return Nearest(high > 4 * low ? std::copysign(std::sqrt(low * high), a + b) : (a + b) / 2);
}

bool Editor::IsFreeTensor(const Sample& sample, size_t argument) const {
  const Input& input = sample.inputs[argument];
  return input.tensor() != nullptr && input.tensor()->numel() > 0 && !input.blank &&
         sampler_.values(argument) && sample.op->kind != spec::Kind::kRandom &&
         !sample.op->arguments[argument].structure.is_conditioned();
}

bool Editor::IsFreeScalar(const Sample& sample, size_t argument) const {
  const spec::Argument& declared = sample.op->arguments[argument];
  return IsNumber(sample.inputs[argument].value) && sampler_.values(argument) &&
         sample.op->kind != spec::Kind::kRandom && !sample.symbols.contains(declared.name) &&
         !IsDimension(*sample.op, declared);
}

std::vector<Knob> Editor::KnobsOf(const Sample& sample, const std::set<Number>& hints) const {
  using enum Knob::Kind;
  std::vector<Knob> knobs;
  for (const std::string& name : ShapeVariables(*sample.op)) {
    Dims sizes = name == kEllipsis ? CommonDims(sample) : Dims{sample.symbols.at(name)};
    if (sizes.empty()) sizes = {1};
    for (size_t d = 0; d < sizes.size(); ++d) {
      knobs.push_back({kSize, static_cast<Number>(sizes[d]), d, nullptr, name});
    }
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (IsFreeScalar(sample, i)) {
      knobs.push_back(
          {kScalar, internal::AsNumber(sample.inputs[i].value), i, &*sampler_.values(i)});
    }
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (!IsFreeTensor(sample, i)) continue;
    const TensorBase parts = internal::PartsOf(*sample.inputs[i].tensor());
    std::set<Number> chosen;
    for (int64_t k = 0; k < parts.numel() && std::ssize(chosen) < kMostElementKnobs; ++k) {
      const Number x = NumberAt(parts, k);
      if (std::isfinite(x) && (k < 2 || hints.contains(std::fabs(x)))) chosen.insert(x);
    }
    const Values* values = &*sampler_.values(i);
    const Number first = NumberAt(parts, 0);
    knobs.push_back({kTensor, first, i, values});
    if (AllNumbers(parts, [&](Number x) { return x == first; })) continue;
    for (const Number x : chosen) knobs.push_back({kElements, x, i, values});
  }
  return knobs;
}

bool Editor::IsInDomain(const Sample& sample) const {
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    const auto is_within = [&](Number x) { return sampler_.values(i)->Contains(x); };
    if (IsFreeScalar(sample, i) && !is_within(internal::AsNumber(input.value))) return false;
    if (IsFreeTensor(sample, i) && !AllNumbers(*input.tensor(), is_within)) return false;
  }
  return true;
}

Editor::Edited Editor::Admitted(Sample sample) {
  sample.index = next_index_++;
  const bool is_prepared = sample.op->cases.contains(sample.dtype);
  const bool is_valid = SizesAreInDomain(sample) && sample.size() <= kMostPlanned &&
                        (is_prepared || (IsInDomain(sample) && Conforms(sample)));
  return is_valid ? Edited(std::move(sample)) : std::nullopt;
}

Editor::Edited Editor::Finished(Sample sample, const std::string& axis, int64_t start) {
  sample.index = next_index_++;
  sample.declared = sample.brief = false;
  sample.draws = 0;
  sample.watched.reset();
  if (!Bind(sample, kMostPlanned) || !SizesAreInDomain(sample)) return std::nullopt;
  if (!axis.empty() || !Conforms(sample)) ConformTensors(sample, axis, start);
  // What `cases` has made may be nothing that it expects to be given.
  if (sample.op->cases.contains(sample.dtype) && !IsInDomain(sample)) return std::nullopt;
  return prepare_(sample) ? Edited(std::move(sample)) : std::nullopt;
}

Editor::Edited Editor::Redrawn(const Sample& wish, const Dims& dims, std::optional<Fill> fill) {
  Recipe recipe = {.fill = fill};
  Outline& outline = recipe.outline.emplace();
  for (const std::string& name : ShapeVariables(*wish.op)) {
    outline.sizes[name] = name == kEllipsis ? dims : Dims{wish.symbols.at(name)};
  }
  for (int i = 0; i < std::ssize(wish.inputs); ++i) {
    const Input& input = wish.inputs[i];
    outline.scalars.push_back(input.tensor() == nullptr ? input.value : Value());
    recipe.present[i] = input.tensor() != nullptr;
    if (input.members) recipe.list_lengths[i] = std::ssize(*input.members);
  }
  return sampler_.Make(recipe, next_index_++);
}

Editor::Edited Editor::Reshaped(Sample wish, const Dims& dims, const std::string& fixed) {
  Random random(next_index_);
  sampler_.fitter().Fit(wish, {.fixed = {fixed}}, random);
  Edited sample = Redrawn(wish, dims, Fill::kModerate);
  if (!sample) return std::nullopt;
  for (size_t i = 0; i < wish.inputs.size() && !wish.op->cases.contains(wish.dtype); ++i) {
    if (!IsFreeTensor(wish, i) || !IsFreeTensor(*sample, i)) continue;
    const TensorBase& old = *wish.inputs[i].tensor();
    const TensorBase& tensor = *sample->inputs[i].tensor();
    if (old.sizes() != tensor.sizes() && !wish.op->arguments[i].structure.empty()) continue;
    FillByRepeating(old, tensor);
    sample->inputs[i].repeated = 0;
  }
  return Finished(std::move(*sample));
}

Editor::Edited Editor::Plain(int argument, int64_t length) {
  const spec::Op& op = sampler_.op();
  const int variable = argument < 0 ? 0 : InnermostVariable(op, op.arguments[argument]);
  const Edited drawn =
      sampler_.Make({{length}, variable, Fill::kModerate, argument}, next_index_++);
  return drawn ? Refilled(*drawn, Fill::kModerate) : std::nullopt;  // Which ends any broadcast.
}

Editor::Edited Editor::Drawn(const Dims& shape) {
  const auto variables = std::max<int64_t>(std::ssize(ShapeVariables(sampler_.op())), 1);
  const int64_t index = next_index_++;
  Edited drawn = sampler_.Make({shape, static_cast<int>(Random(index).Below(variables))}, index);
  return drawn ? Finished(std::move(*drawn)) : std::nullopt;
}

Editor::Edited Editor::Refilled(const Sample& sample, std::optional<Fill> fill) {
  Edited drawn = Redrawn(sample, CommonDims(sample), fill);
  return drawn ? Finished(std::move(*drawn)) : std::nullopt;
}

Editor::Edited Editor::WithDims(const Sample& sample, const Dims& dims) {
  return Reshaped(sample, dims, "");
}

Editor::Edited Editor::Part(const Sample& sample, const std::string& axis, int64_t start,
                            int64_t length) {
  return Finished(Narrowed(sample, axis, start, length), axis, start);
}

Editor::Edited Editor::Rewritten(const Sample& sample, size_t argument,
                                 const std::function<Number(int64_t, Number)>& change) {
  const Values& values = sampler_.values(argument).value();
  Sample edited = sample;
  const TensorBase tensor = sample.inputs[argument].tensor()->clone();
  const TensorBase parts = internal::PartsOf(tensor);
  for (int64_t k = 0; k < parts.numel(); ++k) {
    const Number x = values.format().Round(change(k, NumberAt(parts, k)));
    if (values.Contains(x)) SetNumber(parts, k, x);
  }
  edited.inputs[argument].value = tensor;
  edited.inputs[argument].repeated = 0;
  return Finished(std::move(edited));
}

Editor::Edited Editor::WithFlagFlipped(const Sample& sample, size_t argument) {
  const bool* flag = std::get_if<bool>(&sample.inputs[argument].value);
  const spec::Argument& declared = sample.op->arguments[argument];
  if (flag == nullptr || declared.type != spec::Type::kBool ||
      OnlyValueOfFlag(*sample.op, declared))
    return std::nullopt;
  Sample wish = sample;
  wish.inputs[argument].value = !*flag;
  return Reshaped(std::move(wish), CommonDims(sample), "");
}

Editor::Edited Editor::Turned(const Sample& sample, const Knob& knob, Number x) {
  if (knob.kind == Knob::Kind::kElements || knob.kind == Knob::Kind::kTensor) {
    if (!IsFreeTensor(sample, knob.place)) return std::nullopt;
    return Rewritten(sample, knob.place, [&](int64_t /*place*/, Number old) {
      return knob.kind == Knob::Kind::kTensor || old == knob.value ? x : old;
    });
  }
  Sample wish = sample;
  Dims dims = CommonDims(sample);
  if (knob.kind == Knob::Kind::kScalar) {
    if (!knob.values->Contains(x)) return std::nullopt;
    const spec::Argument& argument = sample.op->arguments[knob.place];
    wish.inputs[knob.place].value = AsScalar(argument, x);
    Edited edited = Finished(wish);
    return edited ? edited : Reshaped(std::move(wish), dims, argument.name);
  }
  const auto size = static_cast<int64_t>(x);
  if (knob.variable == kEllipsis) {
    if (dims.size() <= knob.place) dims.push_back(1);
    dims[std::min(knob.place, dims.size() - 1)] = size;
  } else {
    wish.symbols[knob.variable] = size;
    if (const spec::Argument* argument = sample.op->FindArgument(knob.variable)) {
      wish.inputs[argument - sample.op->arguments.data()].value = size;
    }
  }
  return Reshaped(std::move(wish), dims, knob.variable);
}

}  // namespace thaw::check
