#ifndef THAW_CHECK_ORACLE_REAL_SAMPLE_H_
#define THAW_CHECK_ORACLE_REAL_SAMPLE_H_

#include <map>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/frame.h"
#include "thaw/spec/complex.h"

namespace thaw::check {

// A sample of an op that has complex numbers, as a sample of one that has none, which is all that
// the oracle's arithmetic sees. That op has the same arguments, and after them a real one for each
// part of a complex one that is read. Its reference gives the real parts.
class RealSample {
 public:
  // Rewrites the op's reference and `clauses`. Under `ensures`, `results` are a side's.
  RealSample(const Sample& sample, const std::vector<const spec::Expr*>& clauses,
             const std::vector<TensorBase>* results = nullptr);
  RealSample(const RealSample&) = delete;

  const Sample& sample() const { return sample_; }

  // Of one of the clauses, or of an output's reference in the declared op.
  const spec::Expr& RealPartOf(const spec::Expr& expr) const;
  // Null for any other expression.
  const spec::Expr* ImaginaryPartOf(const spec::Expr& expr) const;

  // Gives each complex input the place that its parts have in a frame of this sample.
  void PlaceSources(Frame& frame) const;

  // Likewise for the offsets of the elements that are read, by argument.
  void GatherParts(std::vector<std::vector<int64_t>>& offsets) const;

 private:
  using Source = std::tuple<spec::Operation, int, spec::Component>;

  // Makes each leaf that stands for a part name an argument of its own.
  void Separate(spec::Expr& expr);
  void AddArgument(const spec::Expr& leaf);

  const spec::Op& declared_;
  const std::vector<TensorBase>* results_;
  spec::Op op_;
  Sample sample_;
  std::map<const spec::Expr*, spec::Parts> parts_;
  std::vector<Source> sources_;  // Of the arguments that are added.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_REAL_SAMPLE_H_
