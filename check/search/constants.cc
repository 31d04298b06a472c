#include <algorithm>
#include <array>
#include <utility>

#include "thaw/check/search/tactics.h"

namespace thaw::check {
namespace {

using internal::Number;
using Reach = Dictionary::Reach;

constexpr int64_t kPlainLength = 67;  // Four of the widest vectors of floats, and a tail.
constexpr int64_t kBytesInRun = 256;  // Those four vectors.
constexpr int64_t kLongestTogether = 1 << 14;
constexpr int64_t kLeastUnplanned = 65;  // The plan has every length below it.

// How a constant is put into a stretch of elements. The most telling come first.
struct Manoeuvre {
  enum class Lanes : uint8_t { kAll, kOne, kUpToNext };

  Lanes lanes;
  int way = 0;  // To the neighbour that is taken in its place.
};
using enum Manoeuvre::Lanes;
constexpr std::array<Manoeuvre, 7> kManoeuvres = {
    {{kAll}, {kOne}, {kUpToNext}, {kAll, -1}, {kAll, 1}, {kOne, -1}, {kOne, 1}}};

// The constants for one tensor, and the stretches that can be made of them.
class Stretches {
 public:
  Stretches(Lab& lab, size_t argument, Reach reach)
      : knob_{Knob::Kind::kTensor, 0, argument, &lab.sampler().values(argument).value()},
        random_(lab.random()),
        constants_(lab.dictionary().For(*knob_.values, reach, random_)) {
    // So that there is a stretch on either side of zero, and one below the least constant.
    if (constants_.empty()) return;
    constants_.insert(constants_.end(), {knob_.Nearest(0), knob_.Nearest(4 * constants_[0])});
    std::ranges::sort(constants_);
    constants_.erase(std::ranges::unique(constants_).begin(), constants_.end());
  }

  int64_t count() const { return std::ssize(constants_) * std::ssize(kManoeuvres); }
  int64_t constants() const { return std::ssize(constants_); }

  // What stretch `index` has at `place` among `length` elements, where there was `old`.
  Number At(int64_t index, int64_t place, int64_t length, Number old) {
    const auto [lanes, way] = kManoeuvres[index / constants()];
    const int64_t which = index % constants();
    const Number x = constants_[which];
    if (lanes == kUpToNext) {
      const Number next = which + 1 < constants() ? constants_[which + 1] : knob_.Nearest(4 * x);
      return x + (next - x) * random_.Unit();
    }
    if (lanes == kOne && place != Random(index).Below(length)) return old;
    return way == 0 ? x : knob_.Beside(x, way);
  }

 private:
  Knob knob_;
  Random& random_;
  std::vector<Number> constants_;
};

// An elementwise op takes many stretches in one sample.
void TryStretchesTogether(Lab& lab, size_t argument, Stretches& stretches) {
  const int64_t run = kBytesInRun / lab.sampler().values(argument)->format().size;
  const Editor::Edited plain = lab.editor().Plain(
      static_cast<int>(argument), std::min(stretches.count() * run, kLongestTogether));
  if (!plain || !lab.editor().IsFreeTensor(*plain, argument)) return;
  const int64_t held = internal::PartsOf(*plain->inputs[argument].tensor()).numel() / run;
  for (int64_t first = 0; held > 1 && first < stretches.count() && !lab.is_spent(); first += held) {
    Editor::Edited sample = lab.editor().Rewritten(*plain, argument, [&](int64_t k, Number old) {
      return stretches.At((first + k / run) % stretches.count(), k % run, run, old);
    });
    if (!sample) continue;
    sample->brief = true;
    const std::vector<Trial> trials = PlanTrials(*sample, lab.row(), current_isa());
    if (!trials.empty()) lab.Trace({*sample, trials[0]});
    lab.Judge(*sample, trials);
  }
}

template <typename T>
void Shuffle(std::vector<T>& items, Random& random) {
  for (int64_t i = std::ssize(items); i > 1; --i) std::swap(items[i - 1], items[random.Below(i)]);
}

}  // namespace

void TryConstantsInTensors(Lab& lab) {
  struct Target {
    size_t argument;
    Sample plain;
    Stretches stretches;
  };
  const spec::Op& op = lab.sampler().op();
  std::vector<Target> targets;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].type != spec::Type::kTensor) continue;
    const Editor::Edited plain = lab.editor().Plain(static_cast<int>(i), kPlainLength);
    if (!plain || !lab.editor().IsFreeTensor(*plain, i)) continue;
    targets.push_back({i, *plain, Stretches(lab, i, Reach::kLikely)});
    if (op.kind == spec::Kind::kElementwise) TryStretchesTogether(lab, i, targets.back().stretches);
  }
  // A kernel may also ask something of a whole tensor, so each stretch gets one to itself.
  for (int64_t turn = 0; turn < std::ssize(kManoeuvres); ++turn) {
    const auto [lanes, way] = kManoeuvres[turn];
    if (op.kind == spec::Kind::kElementwise && (lanes == kOne || way != 0)) continue;
    std::vector<std::pair<Target*, int64_t>> stretches;
    for (Target& target : targets) {
      const int64_t count = target.stretches.constants();
      for (int64_t i = 0; i < count; ++i) stretches.emplace_back(&target, turn * count + i);
    }
    Shuffle(stretches, lab.random());
    for (const auto& [target, index] : stretches) {
      if (lab.is_spent()) return;
      const int64_t length =
          internal::PartsOf(*target->plain.inputs[target->argument].tensor()).numel();
      const auto write = [&, target = target, index = index](int64_t k, Number old) {
        return target->stretches.At(index, k, length, old);
      };
      if (Editor::Edited sample = lab.editor().Rewritten(target->plain, target->argument, write)) {
        lab.Try(lab.PlainCase(std::move(*sample)));
      }
    }
  }
  for (const Target& target : targets) {
    if (op.kind != spec::Kind::kElementwise || lab.is_spent()) return;
    Stretches all(lab, target.argument, Reach::kAll);
    TryStretchesTogether(lab, target.argument, all);
  }
}

void TryConstantsAsScalars(Lab& lab) {
  const Editor::Edited plain = lab.editor().Plain(-1, kPlainLength);
  if (!plain) return;
  for (const int way : {0, -1, 1}) {
    std::vector<std::pair<Knob, Number>> settings;
    for (const Knob& knob : lab.editor().KnobsOf(*plain)) {
      if (knob.kind != Knob::Kind::kScalar) continue;
      for (const Number x : lab.dictionary().For(*knob.values, Reach::kLikely, lab.random())) {
        settings.emplace_back(knob, way == 0 ? x : knob.Beside(x, way));
      }
    }
    Shuffle(settings, lab.random());
    for (const auto& [knob, x] : settings) {
      if (lab.is_spent()) return;
      if (Editor::Edited sample = lab.editor().Turned(*plain, knob, x)) {
        lab.Try(lab.PlainCase(std::move(*sample)));
      }
    }
  }
}

// The smallest come first, since they cost least. A compiler turns `n >= 100` into `n > 99`.
void TryConstantsAsSizes(Lab& lab) {
  const Editor::Edited plain = lab.editor().Plain(-1, 3);
  if (!plain) return;
  const std::vector<Knob> knobs = lab.editor().KnobsOf(*plain);
  for (const int64_t size : lab.dictionary().Sizes(kLeastUnplanned)) {
    for (const Knob& knob : knobs) {
      for (const int64_t x : {size, size + 1, size - 1}) {
        if (knob.kind != Knob::Kind::kSize || lab.is_spent()) break;
        Editor::Edited sample = lab.editor().Turned(*plain, knob, static_cast<Number>(x));
        if (sample) sample = lab.editor().Refilled(*sample, Fill::kModerate);
        if (sample) lab.Try(lab.PlainCase(std::move(*sample)));
      }
    }
  }
}

}  // namespace thaw::check
