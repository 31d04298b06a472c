#include "thaw/check/cases/fill.h"

#include <algorithm>
#include <array>

#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/patterns.h"
#include "thaw/check/structure/impose.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

// A zero stride is an unusual way of passing, which short tensors show as well as long ones do.
constexpr int64_t kTooLongToRepeat = 2048;
constexpr int kRepeated = 8;  // The odds against it.

constexpr std::array kMixedFills = {Fill::kModerate,  Fill::kModerate, Fill::kPositive,
                                    Fill::kSpecials,  Fill::kNearOne,  Fill::kSmall,
                                    Fill::kAnyBinade, Fill::kScaled,   Fill::kRound};

// The fills for numbers would give an index little but its first hundred values.
constexpr std::array kIndexFills = {Fill::kNoise,   Fill::kNoise, Fill::kNoise,    Fill::kRising,
                                    Fill::kFalling, Fill::kTies,  Fill::kCounting, Fill::kEnds};

class Filler {
 public:
  Filler(const Recipe& recipe, const std::vector<std::optional<Values>>& values, Sample& sample,
         Random& random)
      : recipe_(recipe), op_(*sample.op), usual_(values), sample_(sample), random_(random) {
    for (size_t i = 0; i < values.size(); ++i) {
      const TensorBase* tensor = sample.inputs[i].tensor();
      computed_.push_back(tensor == nullptr ? std::nullopt : ComputedValues(sample, i));
      // An empty tensor's domain may be empty too.
      if (tensor != nullptr && values[i] && !ValuesAt(i).empty()) {
        tensors_.push_back(static_cast<int>(i));
      }
    }
  }

  void Run() && {
    if (recipe_.fill == Fill::kEveryValue || recipe_.fill == Fill::kMultiples) {
      FillAgainstScalars();
    } else {
      // Shared, so that dominant factors meet.
      const Random seams = random_.Fork(sample_.seed);
      for (const int i : tensors_) FillOne(i, seams);
      if (recipe_.related) Relate(recipe_.focus);
    }
    for (const int i : tensors_) {
      const Mould mould = {op_.arguments[i].structure, ValuesAt(i).low(), ValuesAt(i).high()};
      if (mould.structure.empty()) continue;
      AsWritten(sample_, i, [&](const TensorBase& tensor) { Impose(mould, tensor, random_); });
    }
  }

 private:
  const Values& ValuesAt(size_t i) const {
    return computed_[i] ? *computed_[i] : usual_[i].value();
  }
  TensorBase PartsAt(int i) const { return internal::PartsOf(*sample_.inputs[i].tensor()); }

  void FillAgainstScalars() {
    std::vector<internal::Number> factors;
    for (const auto& [argument, value] : recipe_.pinned) factors.push_back(value);
    int64_t stride = 1;
    for (const int i : tensors_) {
      if (recipe_.fill == Fill::kMultiples) {
        ValuesAt(i).WriteMultiples(PartsAt(i), factors, random_);
      } else {
        ValuesAt(i).WriteInOrder(PartsAt(i), recipe_.place, stride);
        stride *= ValuesAt(i).Length(Fill::kSweep);
      }
    }
  }

  void FillOne(int i, const Random& seams) {
    const spec::Argument& argument = op_.arguments[i];
    const Values& values = ValuesAt(i);
    if (recipe_.pinned.contains(i)) {
      return FillWith(PartsAt(i), std::clamp(recipe_.pinned.at(i), values.low(), values.high()));
    }
    if (recipe_.end && recipe_.end->key == argument.name) {
      return FillWith(PartsAt(i), recipe_.end->is_high ? values.high() : values.low());
    }
    Fill fill = recipe_.fill.value_or(random_.Pick(kMixedFills));
    int64_t place = recipe_.place;
    if (recipe_.focus >= 0 && recipe_.focus != i &&
        op_.arguments[recipe_.focus].type == spec::Type::kTensor) {
      fill = random_.OneIn(2) ? Fill::kModerate : Fill::kPositive;
      place = -1;
    }
    if (fill == Fill::kOneEnd && recipe_.focus < 0) {
      place >>= std::min<int64_t>(std::ranges::find(tensors_, i) - tensors_.begin(), 62);
    } else if (recipe_.focus != i && IsIndex(op_, i, sample_.dtype)) {
      fill = random_.Pick(kIndexFills);
    }

    if (recipe_.likeness && values.format().is_integral() && !IsPattern(fill)) {
      fill = op_.domain.contains(argument.name) || values.dtype() == Dtype::kBool ? Fill::kUniform
                                                                                  : Fill::kModerate;
    }

    Input& input = sample_.inputs[i];
    const TensorBase& whole = *input.tensor();
    if (recipe_.focus < 0 && !IsPattern(fill) && argument.structure.empty() && whole.numel() > 1 &&
        whole.numel() < kTooLongToRepeat && random_.OneIn(kRepeated)) {
      Dims distinct = whole.sizes();
      const int64_t d = random_.Below(whole.dim());
      distinct[d] = 1;
      input.repeated = uint64_t{1} << d;
      const TensorBase source = TensorBase::empty(distinct, whole.dtype());
      Write(i, fill, place, source, seams);
      whole.copy_(source);
      return;
    }
    AsWritten(sample_, i, [&](const TensorBase& tensor) { Write(i, fill, place, tensor, seams); });
  }

  void Write(int i, Fill fill, int64_t place, const TensorBase& tensor, const Random& seams) {
    const Values& values = ValuesAt(i);
    const TensorBase parts = internal::PartsOf(tensor);
    const auto typical = op_.typical.find(op_.arguments[i].name);
    if (recipe_.likeness && (!values.format().is_integral() || typical != op_.typical.end())) {
      const bool departs =
          (recipe_.focus < 0 || recipe_.focus == i) && !values.format().is_integral();
      WriteTypical(departs ? *recipe_.likeness : Likeness(),
                   typical != op_.typical.end() ? typical->second : spec::Range{-1, 1}, values,
                   parts, random_);
    } else if (IsPattern(fill)) {
      WritePattern(fill, std::max<int64_t>(place, 0), values, parts, random_);
    } else if (place >= 0) {
      values.WriteChosen(fill, parts, place, random_);
    } else {
      values.Write(fill, parts, random_, seams);
    }
  }

  void Relate(int model) {
    if (sample_.inputs[model].tensor() == nullptr) return;
    for (const int i : tensors_) {
      if (i != model) ValuesAt(i).Relate(PartsAt(model), PartsAt(i), random_);
    }
  }

  const Recipe& recipe_;
  const spec::Op& op_;
  const std::vector<std::optional<Values>>& usual_;
  std::vector<std::optional<Values>> computed_;  // By argument.
  std::vector<int> tensors_;                     // The arguments that are to be filled.
  Sample& sample_;
  Random& random_;
};

}  // namespace

void FillInputs(const Recipe& recipe, const std::vector<std::optional<Values>>& values,
                Sample& sample, Random& random) {
  Filler(recipe, values, sample, random).Run();
}

}  // namespace thaw::check
