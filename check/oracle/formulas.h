#ifndef THAW_CHECK_ORACLE_FORMULAS_H_
#define THAW_CHECK_ORACLE_FORMULAS_H_

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/batch.h"
#include "thaw/check/oracle/real_sample.h"

namespace thaw::check {

// The expressions that speak of one output of one sample, lined up with it. They are one program,
// so that they share their reductions and a Position means the same to each.
class Formulas {
 public:
  // The op's reference, if that is an expression, and `clauses`. Throws if they do not line up.
  Formulas(const Sample& sample, size_t output, const std::vector<const spec::Expr*>& clauses);

  const Sample& sample() const { return sample_; }
  size_t output() const { return output_; }
  const internal::DtypeInfo& format() const { return program_.format(); }
  const Frame& frame() const { return frame_; }
  Evaluator& evaluator() { return evaluator_; }

  // Whether the frame places every input element that a result depends on.
  bool places_inputs() const;

  // How many terms a result may be made of, each of which may add a rounding error.
  int64_t terms() const;

  Program::Id Condition(const spec::Expr& expr) const { return ids_.at(&expr); }
  // Throws, and calls it `what`, unless it has one value for each element of the output.
  Program::Id PerElement(const spec::Expr& expr, const char* what) const;
  // Of a complex output, that gives the real part of `expr`. This is the clause for its imaginary
  // part, and null for a real output.
  const spec::Expr* ImaginaryPartOf(const spec::Expr& expr) const;

  // Whether it varies between the input elements that make up one result.
  bool IsReduced(Program::Id id) const { return !frame_.output.varies && evaluator_.varies(id); }

  // Whether the hardware's double has too few digits to judge the output by.
  bool needs_long_double() const { return format().digits > 32; }

  // As far as it is quickly known. That costs next to nothing within the last run of Over.
  Bounds Glance(Program::Id id, Position at);

  template <typename T>
  void Over(Program::Id id, const Run& run, Ball<T>* to) {
    run_ = run;
    const typename Batch<T>::Column column = Evaluate<T>(id, run);
    for (int64_t i = 0; i < run.count; ++i) to[i] = column[i];
  }

  // The elements of a tensor that is shaped like the output.
  template <typename T>
  void Load(const TensorBase& tensor, const Run& run, Ball<T>* to) const {
    std::get<Batch<T>>(batches_).Load(tensor, frame_.output, run, to);
  }

 private:
  Frame Compile(const std::vector<const spec::Expr*>& clauses);

  template <typename T>
  typename Batch<T>::Column Evaluate(Program::Id id, const Run& run) {
    auto& batch = std::get<Batch<T>>(batches_);
    batch.Reduce(id, run.start.group);
    return batch.At(id, run);
  }

  const Sample& sample_;
  size_t output_;
  std::unique_ptr<RealSample> real_;  // What the program sees, if the op has complex numbers.
  Program program_;
  std::map<const spec::Expr*, Program::Id> ids_;
  Frame frame_;
  Evaluator evaluator_;
  std::tuple<Batch<double>, Batch<long double>> batches_;
  Run run_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_FORMULAS_H_
