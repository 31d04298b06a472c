// Changing a sample into others that the op takes too.

#ifndef THAW_CHECK_SEARCH_EDITOR_H_
#define THAW_CHECK_SEARCH_EDITOR_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "thaw/check/cases/sampler.h"
#include "thaw/check/cases/trial.h"

namespace thaw::check {

struct Case {
  // Another sample, which is passed as nearly in the same way as it can be.
  Case With(Sample other) const;

  Sample sample;
  Trial trial;
};

// One number of a sample.
struct Knob {
  using Number = internal::Number;

  enum class Kind : uint8_t {
    kSize,
    kScalar,
    kElements,  // Those of a tensor that have `value`.
    kTensor,    // All of them. `value` is the first.
  };

  // What it can be turned to that is nearest to `x`.
  Number Nearest(Number x) const;
  // The next above `x`, or with a negative `way` the next below.
  Number Beside(Number x, int way) const;
  // About half of the values between the two are on either side of it.
  Number Halfway(Number a, Number b) const;
  bool IsLike(const Knob& other) const {
    return kind == other.kind && place == other.place && variable == other.variable;
  }
  bool is_whole() const { return values == nullptr || values->format().is_integral(); }

  Kind kind;
  Number value;
  size_t place;                    // An argument, or a dimension of `...`.
  const Values* values = nullptr;  // Null for a size.
  std::string variable = {};       // Of a size; one of ShapeVariables.
};

// Each edit gives nothing unless the result is within the declaration: its shapes, domains,
// requirements and structures. So whatever a search finds is a fault.
class Editor {
 public:
  using Number = internal::Number;
  using Edited = std::optional<Sample>;

  // `prepare` is Examiner::Prepare.
  Editor(const Sampler& sampler, std::function<bool(Sample&)> prepare)
      : sampler_(sampler), prepare_(std::move(prepare)), next_index_(2 * sampler.size()) {}

  // Ordinary values, with rows of about that length in the argument, which is present.
  Edited Plain(int argument, int64_t length);

  // As the plan would draw one of that shape.
  Edited Drawn(const Dims& shape);

  // Whether the argument is a tensor whose elements can be chosen, or else such a scalar.
  bool IsFreeTensor(const Sample& sample, size_t argument) const;
  bool IsFreeScalar(const Sample& sample, size_t argument) const;

  // Of the elements there are a few, and those that are among `hints` but for their signs.
  std::vector<Knob> KnobsOf(const Sample& sample, const std::set<Number>& hints = {}) const;

  // Other sizes follow a size if they must. The values stay, and are repeated to fill more room.
  Edited Turned(const Sample& sample, const Knob& knob, Number x);

  Edited WithFlagFlipped(const Sample& sample, size_t argument);

  // `change` gets the place and the value of each element, or of each part of a complex one. What
  // it gives outside the domain is not taken.
  Edited Rewritten(const Sample& sample, size_t argument,
                   const std::function<Number(int64_t, Number)>& change);

  // With new values in all its tensors, of any kind if none is named.
  Edited Refilled(const Sample& sample, std::optional<Fill> fill);

  // As Narrowed.
  Edited Part(const Sample& sample, const std::string& axis, int64_t start, int64_t length);

  // An elementwise op's sample with those dimensions in each of its tensors.
  Edited WithDims(const Sample& sample, const Dims& dims);

  // A sample that comes from elsewhere; nothing if it is outside the domain.
  Edited Admitted(Sample sample);

 private:
  Edited Redrawn(const Sample& wish, const Dims& dims, std::optional<Fill> fill);
  Edited Reshaped(Sample wish, const Dims& dims, const std::string& fixed);
  Edited Finished(Sample sample, const std::string& axis = {}, int64_t start = 0);
  bool IsInDomain(const Sample& sample) const;

  const Sampler& sampler_;
  std::function<bool(Sample&)> prepare_;
  int64_t next_index_;  // Past those of the plan and of what follows it.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_EDITOR_H_
