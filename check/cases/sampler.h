#ifndef THAW_CHECK_CASES_SAMPLER_H_
#define THAW_CHECK_CASES_SAMPLER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/fit.h"
#include "thaw/check/cases/geometry.h"
#include "thaw/check/cases/lists.h"
#include "thaw/check/cases/recipes.h"
#include "thaw/check/cases/values.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/random.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// The samples of one row, made from the declaration alone. Each depends only on the seed and on its
// index, so any one can be made again by itself.
class Sampler {
 public:
  Sampler(const spec::Op& op, const spec::Row& row, uint64_t seed);

  // A sample's shapes and scalars, which cost little however large it is.
  struct Sketch {
    std::optional<Sample> sample = std::nullopt;  // Its tensors may hold anything.
    Outline outline = {};
    std::map<std::string, int> refusals = {};  // How many attempts failed for each reason.
  };

  const spec::Op& op() const { return *op_; }

  // Small samples come first, then those that complete the declared domain, and `sizes` last.
  int64_t size() const { return std::ssize(recipes_); }

  // Nothing if no arguments near the recipe meet the op's requirements.
  std::optional<Sample> Make(int64_t index) const { return Make(recipes_[index], index); }
  std::optional<Sample> Make(const Recipe& recipe, int64_t index) const;

  // Ordinary values in a sample that is bound, and whose tensors are outlines.
  Sample MakeLike(Sample outline, int64_t index) const;

  // What Make starts from.
  Sketch MakeSketch(int64_t index) const { return MakeSketch(recipes_[index], index); }
  Sketch MakeSketch(const Recipe& recipe, int64_t index) const;

  // A sentence for each part of a declared domain that the samples leave out, such as "N was tried
  // up to 16777216, of the 4000000000 that its domain allows".
  std::vector<std::string> Shortfalls() const { return shortfalls_; }

  // Why Make gives nothing: the cap that was hit, or the constraint that refused the samples. Empty
  // if it gives a sample.
  std::string WhyNoCases() const;

  const Fitter& fitter() const { return fitter_; }

  // Nothing for a flag or a generator. A computed end is left open: see ComputedValues.
  const std::optional<Values>& values(size_t argument) const { return values_[argument]; }

 private:
  struct Caps {
    int64_t elements = 0;  // Of one tensor.
    int64_t bytes = 0;     // Of them all.
  };

  void MakeRoomForSmallest();
  Caps CapsOf(const Recipe& recipe) const;
  Sketch MakeSketch(const Recipe& recipe, int64_t index, Random& random) const;
  std::optional<Refusal> Shape(const Recipe& recipe, int attempt, Geometry& geometry,
                               Sample& sample, Random& random) const;
  void DrawScalars(const Recipe& recipe, int attempt, Sample& sample, Random& random) const;
  void PinScalars(const Recipe& recipe, Sample& sample) const;
  void DrawBoundedScalars(const Recipe& recipe, bool anew, Sample& sample, Random& random) const;
  void FitSizes(const Recipe& recipe, int attempt, Sample& sample, Random& random) const;
  bool PlaceAxis(const Recipe& recipe, bool is_first, Dims& sizes, Sample& sample,
                 Random& random) const;
  std::optional<Refusal> ShapeInputs(const Recipe& recipe, const Geometry& geometry,
                                     const MemberSizes& members, Sample& sample,
                                     Random& random) const;
  void FillParameters(const Recipe& recipe, Sample& sample, Random& random) const;

  const spec::Op* op_;
  Backend backend_;
  Dtype dtype_;
  Random random_;
  std::vector<std::string> variables_;
  Fitter fitter_;
  Caps room_;                                  // What the op's smallest sample needs.
  std::vector<std::optional<Values>> values_;  // For each argument.
  std::vector<Recipe> recipes_;
  std::vector<std::string> shortfalls_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_SAMPLER_H_
