#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "thaw/check/judge/describe.h"
#include "thaw/check/search/effort.h"
#include "thaw/check/search/tactics.h"

namespace thaw::check {
namespace {

using internal::Number;

// An elementwise op tries a neighbour of the summit in each element of a call, and so needs fewer.
constexpr int64_t kNeighboursInCall = 256;
constexpr int kPatienceOfElementwise = 8;  // Calls in a row that gain nothing.
constexpr int kPatienceOfOthers = 64;

class Climber {
 public:
  Climber(Lab& lab, size_t output, Summit start)
      : lab_(lab),
        editor_(lab.editor()),
        random_(lab.random()),
        output_(output),
        best_(std::move(start)),
        is_elementwise_(best_.sample.op->kind == spec::Kind::kElementwise) {}

  Summit Run() && {
    const int patience = is_elementwise_ ? kPatienceOfElementwise : kPatienceOfOthers;
    for (int idle = 0; idle < patience && !lab_.is_spent(); ++idle) {
      const Editor::Edited sample = is_elementwise_ ? AroundElement() : NearSample(best_.sample);
      if (!sample) {
        lab_.Spend(kEffortOfCall);
        continue;
      }
      const Case next = Case{{}, best_.trial}.With(*sample);
      Summits::ByOutput summits = lab_.Judge(next.sample, {next.trial});
      if (!(summits[output_].height > best_.height)) continue;
      best_ = std::move(summits[output_]);
      idle = -1;
    }
    return std::move(best_);
  }

 private:
  // A step of any size from the value's own down to an ULP.
  Number Nudged(const Knob& knob, Number x, int bits) {
    if (!std::isfinite(x)) return x;
    const Number step = std::ldexp((x == 0 ? 1 : x) * random_.Sign() * 2 * random_.Unit(), -bits);
    const Number moved = knob.Nearest(x + step);
    return moved != x ? moved : knob.Beside(x, step > 0 ? 1 : -1);
  }

  int AnyBits(const Knob& knob) {
    return static_cast<int>(random_.Below(knob.values->format().digits));
  }

  std::vector<Knob> KnobsOfValues(const Sample& sample) const {
    std::vector<Knob> knobs = editor_.KnobsOf(sample);
    std::erase_if(knobs, [](const Knob& knob) {
      return knob.kind == Knob::Kind::kSize || knob.kind == Knob::Kind::kElements;
    });
    return knobs;
  }

  // One scalar or tensor is moved: a few of its elements, or each, or all of them together.
  Editor::Edited NearSample(const Sample& sample) {
    const std::vector<Knob> knobs = KnobsOfValues(sample);
    if (knobs.empty()) return std::nullopt;
    const Knob& knob = random_.Pick(knobs);
    const int bits = AnyBits(knob) / (random_.OneIn(2) ? 1 : 4);
    if (knob.kind == Knob::Kind::kScalar)
      return editor_.Turned(sample, knob, Nudged(knob, knob.value, bits));
    const Number factor = random_.OneIn(4) ? std::exp2(std::ldexp(random_.Sign(), 1 - bits)) : 0;
    const int64_t count = sample.inputs[knob.place].tensor()->numel();
    const int64_t odds = random_.Pick(std::array<int64_t, 3>{1, 4, (count + 1) / 2});
    return editor_.Rewritten(sample, knob.place, [&](int64_t /*place*/, Number old) {
      if (factor != 0) return std::isfinite(old) ? knob.Nearest(old * factor) : old;
      return random_.OneIn(odds) ? Nudged(knob, old, bits) : old;
    });
  }

  // Where the summit's element comes from in an input, which may be broadcast.
  int64_t OffsetIn(const TensorBase& input) const {
    const Dims index = Unravel(best_.offset, best_.sample.outputs[output_].sizes, best_.sample);
    int64_t offset = 0;
    for (int64_t d = 0; d < input.dim(); ++d) {
      const int64_t aligned = d + std::ssize(index) - input.dim();
      offset = offset * input.size(d) + (aligned < 0 ? 0 : index[aligned] % input.size(d));
    }
    return offset;
  }

  Editor::Edited AroundElement() {
    Editor::Edited sample = editor_.WithDims(best_.sample, {kNeighboursInCall});
    if (!sample)
      return best_.sample.size() <= Summits::kLargestClimbed ? NearSample(best_.sample)
                                                             : std::nullopt;
    const std::vector<Knob> knobs = KnobsOfValues(*sample);
    const auto odds = std::ranges::count(knobs, Knob::Kind::kTensor, &Knob::kind);
    for (const Knob& knob : knobs) {
      if (!sample) break;
      if (knob.kind == Knob::Kind::kScalar) {
        if (random_.OneIn(4))
          sample = editor_.Turned(*sample, knob, Nudged(knob, knob.value, AnyBits(knob)));
        continue;
      }
      const TensorBase& input = *best_.sample.inputs[knob.place].tensor();
      const TensorBase parts = internal::PartsOf(input);
      const int64_t width = parts.numel() / input.numel();
      const int64_t first = width * OffsetIn(input);
      sample = editor_.Rewritten(*sample, knob.place, [&](int64_t place, Number /*old*/) {
        const Number x = NumberAt(parts, first + place % width);
        return random_.OneIn(odds) ? Nudged(knob, x, AnyBits(knob)) : x;
      });
    }
    return sample;
  }

  Lab& lab_;
  Editor& editor_;
  Random& random_;
  size_t output_;
  Summit best_;
  bool is_elementwise_;
};

}  // namespace

Summit Climb(Lab& lab, size_t output, Summit start) {
  return Climber(lab, output, std::move(start)).Run();
}

}  // namespace thaw::check
