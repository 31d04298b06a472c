#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "thaw/check/cases/work.h"
#include "thaw/check/search/effort.h"
#include "thaw/check/search/tactics.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr int kMostEdits = 4;
constexpr int kBitsOfLength = 10;
constexpr double kMostWorkEdited = 1 << 18;

constexpr std::array kDrawnFills = {Fill::kModerate, Fill::kSpecials, Fill::kAnyBinade,
                                    Fill::kRound,    Fill::kUniform,  Fill::kNearOne,
                                    Fill::kSmall};

class RandomEditor {
 public:
  explicit RandomEditor(Lab& lab)
      : lab_(lab), editor_(lab.editor()), random_(lab.random()), sizes_(lab.dictionary().Sizes(2)) {
    std::erase_if(sizes_, [](int64_t size) { return size > 8 << kBitsOfLength; });
  }

  void TryOne() {
    Editor::Edited sample = Start();
    for (int64_t edits = random_.Between(1, kMostEdits); sample && edits > 0; --edits) {
      const Editor::Edited edited = Edit(*sample);
      if (edited && WorkOf(*edited) <= kMostWorkEdited) sample = edited;
    }
    const std::vector<Trial> trials = sample && WorkOf(*sample) <= kMostWorkEdited
                                          ? PlanTrials(*sample, lab_.row(), current_isa())
                                          : std::vector<Trial>();
    if (trials.empty()) return lab_.Spend(kEffortOfCall);
    lab_.Try({*sample, random_.Pick(trials)});
  }

 private:
  int64_t Length() { return random_.Between(1, int64_t{2} << random_.Below(kBitsOfLength)); }

  Editor::Edited Start() {
    if (!lab_.finds().empty() && !random_.OneIn(3)) return random_.Pick(lab_.finds()).found.sample;
    return editor_.Drawn(random_.OneIn(3) ? Dims{random_.Between(1, 9), Length()} : Dims{Length()});
  }

  // A constant, a neighbour, or what would make one if it were squared, inverted or scaled by
  // another. Otherwise, any value.
  Number Draw(const Knob& knob) {
    if (knob.kind == Knob::Kind::kSize) {
      if (sizes_.empty() || random_.OneIn(3)) return static_cast<Number>(Length());
      const int64_t size = random_.Pick(sizes_);
      return static_cast<Number>(!random_.OneIn(3)  ? size
                                 : random_.OneIn(2) ? size + 1
                                                    : size * random_.Between(2, 4));
    }
    const auto [known, is_new] = constants_.try_emplace(knob.place);
    if (is_new) {
      const auto reach = random_.OneIn(4) ? Dictionary::Reach::kAll : Dictionary::Reach::kLikely;
      known->second = lab_.dictionary().For(*knob.values, reach, random_);
    }
    const std::vector<Number>& constants = known->second;
    if (constants.empty() || random_.OneIn(4))
      return knob.values->Draw(random_.Pick(kDrawnFills), random_);
    const Number x = random_.Pick(constants);
    const Number y = random_.Pick(constants);
    const std::array derived = {std::sqrt(std::fabs(x)), 1 / x, x / y, x * y, x + y};
    const Number chosen = knob.Nearest(random_.OneIn(4) ? random_.Pick(derived) : x);
    return random_.OneIn(4) ? knob.Beside(chosen, random_.OneIn(2) ? 1 : -1) : chosen;
  }

  Editor::Edited Edit(const Sample& sample) {
    if (random_.OneIn(8)) return editor_.Refilled(sample, std::nullopt);
    if (!sample.inputs.empty() && random_.OneIn(4)) {
      Editor::Edited flipped =
          editor_.WithFlagFlipped(sample, random_.Below(std::ssize(sample.inputs)));
      if (flipped) return flipped;
    }
    std::vector<Knob> knobs = editor_.KnobsOf(sample);
    std::erase_if(knobs, [](const Knob& knob) { return knob.kind == Knob::Kind::kElements; });
    if (knobs.empty()) return std::nullopt;
    const Knob& knob = random_.Pick(knobs);
    if (knob.kind != Knob::Kind::kTensor || random_.OneIn(4)) {
      return editor_.Turned(sample, knob, Draw(knob));
    }
    const int64_t odds = int64_t{1} << random_.Below(6);
    return editor_.Rewritten(sample, knob.place, [&](int64_t /*place*/, Number old) {
      return random_.OneIn(odds) ? Draw(knob) : old;
    });
  }

  Lab& lab_;
  Editor& editor_;
  Random& random_;
  std::vector<int64_t> sizes_;
  std::map<size_t, std::vector<Number>> constants_;  // By argument.
};

}  // namespace

void TryAtRandom(Lab& lab) {
  RandomEditor editor(lab);
  while (!lab.is_spent()) editor.TryOne();
}

}  // namespace thaw::check
