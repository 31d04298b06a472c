#include <algorithm>
#include <cmath>

#include "thaw/check/cases/sampler.h"
#include "thaw/check/check.h"
#include "thaw/check/judge/examiner.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr int kMostBands = 32;
constexpr int64_t kElementsInBand = 521;  // Past the size at which an input may be broadcast.
constexpr int64_t kLargestProfiled = 1 << 16;

class Profiler {
 public:
  Profiler(const RowKey& key, Crew& crew)
      : op_(*key.op), row_(*key.row), crew_(crew), sampler_(op_, row_, kDefaultSeed) {}

  Profile ByMagnitude(int argument) {
    const Values& values = *sampler_.values(argument);
    const internal::DtypeInfo& format =
        internal::DtypeInfo::Of(op_.arguments[argument].dtype.value_or(row_.dtype));
    const Number most = std::log2(std::min(std::max(-values.low(), values.high()), format.max));
    const Number least = std::log2(std::max({format.Ulp(0), values.low(), -values.high()}));
    const int bands =
        most < least ? 0 : std::clamp(static_cast<int>(4 * (most - least)), 1, kMostBands);
    Random random(0);
    for (int band = 0; band < bands; ++band) {
      const auto magnitude = [&](Number part) {
        return std::exp2(least + (most - least) * (band + part) / bands);
      };
      std::optional<Sample> sample =
          sampler_.Make({{kElementsInBand}, 0, Fill::kModerate, argument}, 0);
      if (!sample || sample->inputs[argument].tensor() == nullptr) break;
      const TensorBase tensor = internal::PartsOf(*sample->inputs[argument].tensor());
      for (int64_t i = 0; i < tensor.numel(); ++i) {
        SetNumber(tensor, i, values.Admit(random.Sign() * magnitude(random.Unit()), random));
      }
      if (!Add(static_cast<double>(magnitude(0.5)), *sample)) break;
    }
    return {"|" + op_.arguments[argument].name + "|", entries_};
  }

  Profile BySize() {
    const int last = std::max(0, static_cast<int>(ShapeVariables(op_).size()) - 1);
    for (int64_t size = 2; size <= kLargestProfiled; size *= 2) {
      std::optional<Sample> sample = sampler_.Make({{size}, last, Fill::kModerate, -1, 0}, 0);
      const double input = sample ? static_cast<double>(sample->size()) : 0;
      if (input <= (entries_.empty() ? 0 : entries_.back().input)) continue;
      if (!Add(input, *sample)) break;
    }
    return {"elements", entries_};
  }

 private:
  // Returns whether it is safe to go on.
  bool Add(double input, Sample& sample) {
    Ledger ledger(op_, row_);
    Examiner examiner(crew_, ledger);
    if (!examiner.Prepare(sample)) return true;
    examiner.Examine(sample, {Trial::Plain(sample, current_isa())});
    const RowReport row = ledger.Finish({});
    Profile::Entry& entry = entries_.emplace_back(Profile::Entry{input});
    for (const Side side : internal::kBothSides) {
      if (row.sides[side].worst) entry.error[side] = row.sides[side].worst->error;
    }
    if (!op_.has_reference()) entry.distance = row.worst_distance;
    return !examiner.has_died(Side::kLegacy) && !examiner.has_died(Side::kNative) &&
           !examiner.IsTooSlow(sample);
  }

  const spec::Op& op_;
  const spec::Row& row_;
  Crew& crew_;
  Sampler sampler_;
  std::vector<Profile::Entry> entries_;
};

}  // namespace

Profile MeasureProfile(const Subject& subject, const RowKey& key, const Options& options) {
  const spec::Op& op = *key.op;
  if (op.kind == spec::Kind::kRandom) return {};
  const auto first = std::ranges::find(op.arguments, spec::Type::kTensor, &spec::Argument::type);
  Crew crew(subject, options.timeout);
  Profiler profiler(key, crew);
  return op.kind == spec::Kind::kElementwise && first != op.arguments.end() && op.cases.empty()
             ? profiler.ByMagnitude(static_cast<int>(first - op.arguments.begin()))
             : profiler.BySize();
}

}  // namespace thaw::check
