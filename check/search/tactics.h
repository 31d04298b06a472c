// The ways of searching. Each goes on until it is done, or the lab's allowance is spent.

#ifndef THAW_CHECK_SEARCH_TACTICS_H_
#define THAW_CHECK_SEARCH_TACTICS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>

#include "thaw/check/search/lab.h"

namespace thaw::check {

// Follows up the fresh finds. It makes each small, tries it with other values, sizes and layouts,
// and turns its knobs until each comparison that it meets has found its operands equal.
class Steering {
 public:
  explicit Steering(Lab& lab) : lab_(lab) {}

  void Run();

  // Lets it try again at the gates that it has given up on.
  void Forget() { attempts_.clear(); }

 private:
  struct Attempt {
    std::optional<Case> made = std::nullopt;  // Unless the op does not take it.
    Reading reading = {};
  };

  void Reduce(Find& find);
  void Vary(const Find& find);
  bool IsWorthTrying(const Gate& gate, const Comparison& comparison);
  void Steer(const Case& start);
  void Turn(const Case& start, const Knob& knob, const Reading& first, const std::set<Gate>& gates);
  Attempt Read(const Case& start, const Knob& knob, internal::Number x, std::optional<Side> side);
  // Turns another knob, so that the operands of the comparison at `site` are equal.
  Attempt Equalise(Attempt attempt, const Knob& turned, Side side, uint32_t site);
  void TryArithmetic(const Case& start, const Knob& knob, const Gate& gate, const Comparison& at);

  Lab& lab_;
  std::map<Gate, int> attempts_;
};

// Each constant of the dictionary and its neighbours: in the tensors, in one lane and in all; as
// each scalar; and as each size.
void TryConstantsInTensors(Lab& lab);
void TryConstantsAsScalars(Lab& lab);
void TryConstantsAsSizes(Lab& lab);

// A few changes at a time, at random, for conditions that take several at once.
void TryAtRandom(Lab& lab);

// Moves the inputs for as long as the error grows, and returns where that ends.
Summit Climb(Lab& lab, size_t output, Summit start);

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_TACTICS_H_
