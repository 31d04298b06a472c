#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "thaw/check/cases/narrow.h"
#include "thaw/check/cases/work.h"
#include "thaw/check/search/solve.h"
#include "thaw/check/search/tactics.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr int kMostAttemptsAtGate = 3;  // Each from another find.
constexpr int64_t kSmallFind = 48;      // Elements. It leaves room for a vector and a tail.
// Beyond this much work, a find is tried with fewer values and is steered by its sizes and scalars.
constexpr double kLargeFind = 1 << 15;

// The fills that have no parameters, and show the most between them.
constexpr std::array kVariedFills = {Fill::kModerate,  Fill::kPositive,     Fill::kSeams,
                                     Fill::kSprinkled, Fill::kAnyBinade,    Fill::kEnds,
                                     Fill::kOffset,    Fill::kSmallIntegers};
// With a tail, with none, and past the usual blocks.
constexpr std::array<int64_t, 5> kVariedSizes = {1, 7, 32, 67, 261};

std::optional<Number> GapAt(const Reading& reading, const Gate& gate) {
  const auto found = reading.gates.find(gate);
  if (found == reading.gates.end()) return std::nullopt;
  return found->second.left - found->second.right;
}

// A neighbour shows a slope, even under a modulus. A setting further off shows one that rounding or
// a step would hide.
std::vector<Number> ProbesOf(const Knob& knob, Number x) {
  const Number far = x == 0 ? 1 : knob.is_whole() ? 2 * x + 3 : 1.375L * x;
  std::vector<Number> probes = {knob.Beside(x, 1), knob.Beside(x, -1)};
  probes.insert(knob.is_whole() ? probes.end() : probes.begin(),
                {knob.Nearest(knob.Nearest(far) == x ? x / 2 : far)});
  if (knob.kind != Knob::Kind::kSize) probes.push_back(knob.Nearest(x == 0 ? -1 : -0.625L * x));
  std::erase(probes, x);
  return probes;
}

}  // namespace

void Steering::Run() {
  while (!lab_.fresh().empty() && !lab_.is_spent()) {
    Find find = std::move(lab_.fresh().front());
    lab_.fresh().pop_front();
    lab_.finds().push_back(find);
    lab_.Judge(find.found.sample, {find.found.trial});
    Reduce(find);
    lab_.finds().back() = find;
    Vary(find);
    Steer(find.found);
  }
}

void Steering::Reduce(Find& find) {
  for (auto [axis, size] : FreeAxes(find.found.sample)) {
    const auto keeps = [&, &axis = axis](int64_t start, int64_t length) {
      const Editor::Edited part = lab_.editor().Part(find.found.sample, axis, start, length);
      if (!part) return false;
      const Case smaller = find.found.With(*part);
      if (!std::ranges::includes(lab_.Trace(smaller).feats, find.feats)) return false;
      find.found = smaller;
      return true;
    };
    while (size > 1 && find.found.sample.size() > kSmallFind && !lab_.is_spent()) {
      const int64_t half = (size + 1) / 2;
      if (!keeps(0, half) && !keeps(size - half, half)) break;
      size = half;
    }
  }
}

// New code has been run once, perhaps on values that hide what it does.
void Steering::Vary(const Find& find) {
  const Case& found = find.found;
  Editor& editor = lab_.editor();
  const bool is_thorough =
      std::ranges::any_of(find.feats, &Feat::is_block) && WorkOf(found.sample) <= kLargeFind;
  for (const Fill fill : std::span(kVariedFills).first(is_thorough ? kVariedFills.size() : 1)) {
    lab_.Try(found, editor.Refilled(found.sample, fill));
  }
  if (!is_thorough) return;
  for (const Editor::Edited& sample :
       {Editor::Edited(found.sample), editor.Refilled(found.sample, Fill::kModerate)}) {
    if (!sample) continue;
    const std::vector<Trial> trials = PlanTrials(*sample, lab_.row(), current_isa());
    for (const Trial& trial : trials) lab_.Trace({*sample, trial});
    lab_.Judge(*sample, trials);
  }
  for (const Knob& knob : editor.KnobsOf(found.sample)) {
    for (const int64_t size : kVariedSizes) {
      if (knob.kind != Knob::Kind::kSize || lab_.is_spent()) break;
      const Editor::Edited resized = editor.Turned(found.sample, knob, static_cast<Number>(size));
      if (!resized || WorkOf(*resized) > kLargeFind) continue;
      lab_.Try(found, resized);
      lab_.Try(found, editor.Refilled(*resized, Fill::kModerate));
    }
  }
}

// Once the operands have been equal, the neighbours of that case give the other outcomes.
bool Steering::IsWorthTrying(const Gate& gate, const Comparison& comparison) {
  const bool is_open =
      comparison.left != comparison.right
          ? !lab_.HasSeen({gate, Comparison::kEqual})
          : !lab_.HasSeen({gate, Comparison::kLess}) || !lab_.HasSeen({gate, Comparison::kGreater});
  return is_open && attempts_[gate]++ < kMostAttemptsAtGate;
}

void Steering::Steer(const Case& start) {
  const Reading first = lab_.Trace(start);
  std::set<Gate> gates;
  std::set<Number> operands;
  for (const auto& [gate, comparison] : first.gates) {
    if (!IsWorthTrying(gate, comparison)) continue;
    gates.insert(gate);
    operands.insert({std::fabs(comparison.left), std::fabs(comparison.right)});
  }
  if (gates.empty()) return;
  for (const Knob& knob : lab_.editor().KnobsOf(start.sample, operands)) {
    if (knob.kind == Knob::Kind::kElements && WorkOf(start.sample) > kLargeFind) continue;
    if (!lab_.is_spent()) Turn(start, knob, first, gates);
  }
}

// Only one secant step is taken, which is enough for `m == 2 * n` and for `m * n == 4087`.
Steering::Attempt Steering::Equalise(Attempt attempt, const Knob& turned, Side side,
                                     uint32_t site) {
  const auto gap_in = [&](const Reading& reading) -> std::optional<Number> {
    const auto found = reading.gates.lower_bound({side, site});
    const bool is_it =
        found != reading.gates.end() && found->first.side == side && found->first.site == site;
    return is_it ? GapAt(reading, found->first) : std::nullopt;
  };
  const std::optional<Number> gap = gap_in(attempt.reading);
  if (!attempt.made || gap.value_or(0) == 0) return attempt;
  for (const Knob& knob : lab_.editor().KnobsOf(attempt.made->sample)) {
    if (knob.kind > Knob::Kind::kScalar || knob.IsLike(turned)) continue;
    const std::vector<Number> probes = ProbesOf(knob, knob.value);
    if (probes.empty()) continue;
    const std::optional<Number> other = gap_in(Read(*attempt.made, knob, probes[0], side).reading);
    if (!other || other == gap) continue;
    const Number x = Secant({knob.value, *gap}, {probes[0], *other});
    if (knob.is_whole() && x != knob.Nearest(x)) continue;
    Attempt equalised = Read(*attempt.made, knob, knob.Nearest(x), side);
    if (gap_in(equalised.reading) == 0) return equalised;
  }
  return attempt;
}

// What no search along the knob finds: the bits under a mask, and the factors of a product.
void Steering::TryArithmetic(const Case& start, const Knob& knob, const Gate& gate,
                             const Comparison& at) {
  constexpr int kMostFactors = 3;
  constexpr Number kLargestFactored = 1 << 24;
  for (const auto& [now, wanted] : {std::pair(at.left, at.right), std::pair(at.right, at.left)}) {
    if (lab_.HasSeen({gate, Comparison::kEqual})) return;
    if (knob.kind != Knob::Kind::kSize)
      Read(start, knob, knob.Nearest(knob.value + wanted - now), gate.side);
    const bool is_product = knob.kind <= Knob::Kind::kScalar && knob.value != 0 && now != 0 &&
                            std::fmod(now, knob.value) == 0;
    if (!is_product || !(wanted > 1 && wanted < kLargestFactored)) continue;
    int tried = 0;
    for (auto factor = static_cast<int64_t>(std::sqrt(wanted)); factor > 1 && tried < kMostFactors;
         --factor) {
      if (static_cast<int64_t>(wanted) % factor != 0) continue;
      ++tried;
      Equalise(Read(start, knob, knob.Nearest(factor), gate.side), knob, gate.side, gate.site);
    }
  }
}

Steering::Attempt Steering::Read(const Case& start, const Knob& knob, Number x,
                                 std::optional<Side> side) {
  const Editor::Edited sample =
      lab_.is_spent() ? std::nullopt : lab_.editor().Turned(start.sample, knob, x);
  if (!sample) return {};
  const Case made = start.With(*sample);
  return {made, lab_.Trace(made, side)};
}

void Steering::Turn(const Case& start, const Knob& knob, const Reading& first,
                    const std::set<Gate>& gates) {
  const Number origin = std::isfinite(knob.value) ? knob.value : knob.Nearest(1);
  const bool is_as_it_was = origin == knob.value && knob.kind != Knob::Kind::kTensor;
  std::vector<std::pair<Number, Attempt>> probes = {
      {origin, is_as_it_was ? Attempt{start, first} : Read(start, knob, origin, std::nullopt)}};
  for (const Number x : ProbesOf(knob, origin))
    probes.emplace_back(x, Read(start, knob, x, std::nullopt));

  for (const Gate& gate : gates) {
    // A gate that lies behind an equality is lost as soon as one of its operands is turned.
    bool restores = gate.after != 0 && knob.kind <= Knob::Kind::kScalar;
    const auto settle = [&](const Attempt& attempt) {
      if (!restores || attempt.reading.gates.contains(gate)) return attempt;
      return Equalise(attempt, knob, gate.side, gate.after);
    };
    std::vector<Shot> shots;
    for (const auto& [x, attempt] : probes) {
      const std::optional<Number> gap = GapAt(settle(attempt).reading, gate);
      if (gap && (shots.empty() || *gap != shots[0].gap)) shots.push_back({x, *gap});
      restores &= gap || shots.size() > 1;
    }
    const auto gauge = [&](Number x) {
      return GapAt(settle(Read(start, knob, x, gate.side)).reading, gate);
    };
    for (size_t i = 1; i < shots.size() && !lab_.HasSeen({gate, Comparison::kEqual}); ++i) {
      const std::optional<Number> root = Solve(knob, shots[0], shots[i], gauge);
      if (!root) continue;
      for (const Number x : {*root, knob.Beside(*root, 1), knob.Beside(*root, -1)}) {
        const std::optional<Case> made = settle(Read(start, knob, x, std::nullopt)).made;
        if (made) lab_.Judge(made->sample, {made->trial});
      }
      break;
    }
    const Reading& at_origin = probes[0].second.reading;
    if (knob.is_whole() && shots.size() > 1 && at_origin.gates.contains(gate)) {
      TryArithmetic(start, knob, gate, at_origin.gates.at(gate));
    }
  }
}

}  // namespace thaw::check
