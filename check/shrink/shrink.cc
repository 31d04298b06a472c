#include "thaw/check/shrink/shrink.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/history.h"
#include "thaw/check/cases/narrow.h"
#include "thaw/check/cases/pieces.h"
#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/work.h"

namespace thaw::check {
namespace {

using internal::Number;

// The budget is counted in work and not in time, so that every run gives the same case.
constexpr int kMostAttempts = 400;
constexpr int64_t kMostElementsTried = 12 << 20;
// A term of a nested loop costs less than an element. Beyond so many for each element, the count is
// more likely that of a formula than of a kernel, as with a DFT.
constexpr double kTermsToElement = 128;
constexpr double kMostTermsOfElement = 1024;
// From here, counted in elements, small parts of a sample are tried before large ones.
constexpr int64_t kCostlyAttempt = 1 << 14;
// However large a sample is, there are enough attempts to find that a tiny part of it will do.
constexpr int kFewestAttempts = 6;
// How many ranges of one tensor are tried with plain values, as they are halved and halved again.
constexpr size_t kMostRanges = 40;

// The op's `cases` or its reference may fail on a sample that the plan never drew. That is no
// reason to lose the finding.
template <typename Attempt>
bool FalseOnError(const Attempt& attempt) {
  try {
    return attempt();
  } catch (const Error&) {
    return false;
  }
}

// What an attempt on the sample costs, in elements.
int64_t AttemptCost(const Sample& sample) {
  // Its neighbours are run too.
  constexpr int64_t kCallsUnderLikeLegacy = 16;
  if (sample.op->rows[0].has_contract(spec::Contract::Kind::kLikeLegacy))
    return kCallsUnderLikeLegacy * sample.size();
  if (!HasTiles(*sample.op) && !IsIndexed(*sample.op)) return sample.size();
  const double work = std::min(WorkOf(sample), kMostTermsOfElement * ElementsOf(sample));
  return std::max(sample.size(), static_cast<int64_t>(work / kTermsToElement));
}

class Shrinker {
 public:
  Shrinker(Lead& lead, const Sampler& sampler, const Retrial& retrial)
      : lead_(lead), sampler_(sampler), retrial_(retrial) {}

  // What is left of a trial is what the fault needs.
  void SimplifyTrial() {
    const auto reset = [&](auto part, const auto& plain) {
      Trial trial = lead_.trial;
      if (std::exchange(part(trial), plain) != plain) Try(lead_.sample, trial);
    };
    for (size_t slot = 0; slot < lead_.trial.patterns.size(); ++slot) {
      reset([slot](Trial& trial) -> auto& { return trial.patterns[slot]; }, Pattern::kContiguous);
    }
    const auto setting = [&]<typename T>(T cases::Settings::* member) {
      reset([member](Trial& trial) -> auto& { return trial.settings.*member; },
            cases::Settings().*member);
    };
    reset([](Trial& trial) -> auto& { return trial.form; }, Trial::Plain(lead_.sample, {}).form);
    reset([](Trial& trial) -> auto& { return trial.script; }, std::vector<uint32_t>());
    setting(&cases::Settings::alias);
    setting(&cases::Settings::promoted);
    setting(&cases::Settings::threads);
    setting(&cases::Settings::isa);
    setting(&cases::Settings::stream);
    setting(&cases::Settings::guard);
    setting(&cases::Settings::default_generator);
    if (lead_.trial.settings.between == cases::Between::kNothing) {
      setting(&cases::Settings::calls);
    }
    const auto fails = [&](const Trial& trial) { return Try(lead_.sample, trial); };
    while (std::ranges::any_of(WithShorterPast(lead_.trial), fails)) continue;
  }

  void ShrinkSizes() {
    if (HasTiles(*lead_.sample.op)) ShrinkAllAxes();
    for (const auto& [name, size] : FreeAxes(lead_.sample)) ShrinkAxis(name);
    if (lead_.sample.op->kind != spec::Kind::kElementwise) return;
    Sample flat = lead_.sample;
    bool changed = false;
    for (Input& input : flat.inputs) {
      if (input.tensor() == nullptr || input.tensor()->dim() < 2) continue;
      input = {.value = input.tensor()->view({input.tensor()->numel()})};
      changed = true;
    }
    if (changed) TrySample(flat);
  }

  // The user's `cases` may have given the values a structure, which this would break.
  void SimplifyValues() {
    if (lead_.sample.op->cases.contains(lead_.sample.dtype)) return;
    for (size_t i = 0; i < lead_.sample.inputs.size(); ++i) {
      const Input input = lead_.sample.inputs[i];
      if (const auto* real = std::get_if<double>(&input.value)) SimplifyScalar(i, *real);
      if (const auto* z = std::get_if<Complex128>(&input.value)) SimplifyComplex(i, *z);
      if (input.tensor() != nullptr && !input.blank) SimplifyTensor(i);
    }
  }

 private:
  bool spent() const {
    return attempts_ >= kMostAttempts || retrial_.is_spent() ||
           (elements_ > kMostElementsTried && attempts_ >= kFewestAttempts);
  }

  // Takes the case as the new lead if it fails in the same way.
  bool Try(const Sample& sample, Trial trial) {
    if (spent() || std::ranges::count(UsableForms(sample), trial.form) == 0) return false;
    if (!CanBeCut(sample, trial.pieces)) return false;
    ++attempts_;
    elements_ += AttemptCost(sample) * (trial.settings.calls + trial.settings.run_up);
    trial.Lay(sample);
    return FalseOnError([&] {
      std::optional<Lead> same = retrial_.fails(sample, trial);
      if (same) lead_ = std::move(*same);
      return same.has_value();
    });
  }

  // The sample may have been cut from the lead's, at `start` along `axis`.
  bool TrySample(Sample sample, const std::string& axis = {}, int64_t start = 0) {
    if (spent() || !Bind(sample) || !SizesAreInDomain(sample)) return false;
    if (!axis.empty() || !Conforms(sample)) ConformTensors(sample, axis, start);
    return FalseOnError([&] { return retrial_.prepare(sample); }) && Try(sample, lead_.trial);
  }

  // Cuts those other symbols that must follow the ones that are `fixed`, as in `M == N`.
  Sample WithOthersFitted(Sample part, std::set<std::string> fixed) const {
    for (const spec::Argument& argument : part.op->arguments) {
      if (!part.symbols.contains(argument.name)) fixed.insert(argument.name);
    }
    Sample fitted = part;
    Random random(0);
    sampler_.fitter().Fit(fitted, {.fixed = std::move(fixed)}, random);
    for (const auto& [name, size] : fitted.symbols) {
      if (size < part.symbols.at(name)) part = Narrowed(part, name, 0, size);
    }
    return part;
  }

  // Most faults of a large sample need only that each size is past some tile. The parts that show
  // which one are cheap beside the whole.
  void ShrinkAllAxes() {
    for (int64_t most = 1; most < lead_.sample.size(); most = 2 * most - (most > 1 ? 1 : 0)) {
      Sample part = lead_.sample;
      std::string cut;
      for (const auto& [name, size] : FreeAxes(lead_.sample)) {
        const int64_t length = SizeRange::Of(*part.op, name).Nearest(most);
        if (length >= size) continue;
        part = Narrowed(part, name, 0, length);
        cut = name;
      }
      if (cut.empty() || TrySample(WithOthersFitted(std::move(part), {}), cut)) return;
    }
  }

  // Where along an axis the wrong element is, if the output has that axis.
  std::optional<int64_t> Culprit(const std::string& name) const {
    const Site& site = lead_.finding.site;
    const auto output = std::ranges::find(lead_.sample.outputs, site.output, &Output::name);
    if (!site.index || output == lead_.sample.outputs.end()) return std::nullopt;
    int64_t offset = 0;
    for (size_t d = 0; d < output->sizes.size(); ++d) {
      offset = offset * output->sizes[d] + (*site.index)[d];
    }
    for (size_t d = output->axes.size(); d-- > 0; offset /= output->axes[d].size) {
      if (output->axes[d].name == name) return offset % output->axes[d].size;
    }
    return std::nullopt;
  }

  // Tries the wrong element alone and as the last, and then takes ever smaller bites off either
  // end.
  void ShrinkAxis(const std::string& name) {
    int64_t size = FreeAxes(lead_.sample)[name];
    const auto keep = [&](int64_t start, int64_t length) {
      if (spent()) return false;
      const Sample part = WithOthersFitted(Narrowed(lead_.sample, name, start, length), {name});
      if (!TrySample(part, name, start)) return false;
      size = length;
      return true;
    };
    const int64_t culprit = Culprit(name).value_or(0);
    if (size > 1 && keep(culprit, 1)) return;
    // A long sample affords few attempts, and a fault at a place seldom needs what comes after it.
    if (culprit > 0 && culprit + 1 < size) keep(0, culprit + 1);
    if (HasTiles(*lead_.sample.op) && AttemptCost(lead_.sample) > kCostlyAttempt) {
      // Just past a tile, if the tile itself will not do, is as small as is worth the wait.
      for (int64_t tile = 2; tile < size; tile *= 2) {
        if (keep(0, tile)) break;
        if (tile + 1 == size || keep(0, tile + 1)) return;
      }
    }
    for (auto bite = static_cast<int64_t>(std::bit_floor<uint64_t>(size)); bite > 0; bite /= 2) {
      while (size > bite && (keep(0, size - bite) || keep(bite, size - bite))) continue;
    }
  }

  // Replaces elements of one input by `simpler` of them. False if that changes none or passes.
  template <typename F>
  bool TryValues(size_t argument, int64_t first, int64_t count, F simpler) {
    if (spent()) return false;
    Sample sample = lead_.sample;
    const TensorBase whole = sample.inputs[argument].tensor()->clone();
    const TensorBase tensor = internal::PartsOf(whole);
    bool changed = false;
    for (int64_t i = first; i < first + count; ++i) {
      const Number x = NumberAt(tensor, i);
      const Number y = internal::DtypeInfo::Of(tensor.dtype()).Round(simpler(x));
      if (y == x || std::isnan(y) || !sampler_.values(argument)->Contains(y)) continue;
      SetNumber(tensor, i, y);
      changed = true;
    }
    sample.inputs[argument].value = whole;
    sample.inputs[argument].repeated = 0;
    return changed && Conforms(sample) && Try(sample, lead_.trial);
  }

  static Number Shortened(Number x, int bits) {
    if (x == 0 || !std::isfinite(x)) return x;
    return std::ldexp(std::trunc(std::ldexp(x, bits - 1 - std::ilogb(x))),
                      std::ilogb(x) + 1 - bits);
  }

  void SimplifyTensor(size_t argument) {
    const int64_t count = internal::PartsOf(*lead_.sample.inputs[argument].tensor()).numel();
    // No look at the elements can tell whether other values would be as well conditioned.
    if (lead_.sample.op->arguments[argument].structure.is_conditioned()) return;
    const Values& values = *sampler_.values(argument);
    const Number one = std::clamp(Number{1}, values.low(), values.high());
    std::vector<std::pair<int64_t, int64_t>> ranges = {{0, count}};
    for (size_t i = 0; i < ranges.size() && i < kMostRanges; ++i) {
      const auto [first, length] = ranges[i];
      if (TryValues(argument, first, length, [&](Number) { return one; }) || length < 2) continue;
      if (TryValues(argument, first, length, [](Number) { return Number{0}; })) continue;
      ranges.insert(ranges.end(), {{first, length / 2}, {first + length / 2, length - length / 2}});
    }
    for (const int bits : {1, 3, 8}) {
      if (TryValues(argument, 0, count, [&](Number x) { return Shortened(x, bits); })) break;
    }
  }

  void SimplifyScalar(size_t argument, double value) {
    for (const Number simpler : {Number{1}, Shortened(value, 1), Shortened(value, 4)}) {
      if (simpler == value) return;
      if (std::isnan(simpler) || !sampler_.values(argument)->Contains(simpler)) continue;
      Sample sample = lead_.sample;
      sample.inputs[argument].value = static_cast<double>(simpler);
      if (TrySample(sample)) return;
    }
  }

  void SimplifyComplex(size_t argument, Complex128 z) {
    const auto shortened = [&](int bits) {
      return Complex128(static_cast<double>(Shortened(z.real, bits)),
                        static_cast<double>(Shortened(z.imag, bits)));
    };
    const Values& values = *sampler_.values(argument);
    for (const Complex128 simpler :
         {Complex128(1, 0), Complex128(0, 1), shortened(1), shortened(4)}) {
      if (simpler == z) return;
      if (!values.Contains(simpler.real) || !values.Contains(simpler.imag)) continue;
      Sample sample = lead_.sample;
      sample.inputs[argument].value = simpler;
      if (TrySample(sample)) return;
    }
  }

  Lead& lead_;
  const Sampler& sampler_;
  const Retrial& retrial_;
  int attempts_ = 0;
  int64_t elements_ = 0;
};

}  // namespace

Lead Shrink(Lead lead, const Sampler& sampler, const Retrial& retrial) {
  Shrinker shrinker(lead, sampler, retrial);
  shrinker.ShrinkSizes();
  shrinker.SimplifyTrial();
  shrinker.ShrinkSizes();
  shrinker.SimplifyValues();
  return lead;
}

Lead ShrinkSizes(Lead lead, const Sampler& sampler, const Retrial& retrial) {
  Shrinker(lead, sampler, retrial).ShrinkSizes();
  return lead;
}

}  // namespace thaw::check
