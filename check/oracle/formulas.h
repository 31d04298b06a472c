#ifndef THAW_CHECK_ORACLE_FORMULAS_H_
#define THAW_CHECK_ORACLE_FORMULAS_H_

#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/batch.h"
#include "thaw/check/oracle/real_sample.h"

namespace thaw::check {

class IndexedEvaluator;
class IndexedOutput;

// What the outputs of one sample have in common. It starts empty, and must not outlive the sample.
using SharedFormulas = std::shared_ptr<IndexedEvaluator>;

// The expressions that speak of one output of one sample, lined up with it. A Position means the
// same to each. Those without indices are one program, and share their reductions; those in index
// notation are another.
class Formulas {
 public:
  // The op's reference, if that is an expression, and `clauses`. Throws if they do not line up.
  Formulas(const Sample& sample, size_t output, const std::vector<const spec::Expr*>& clauses,
           SharedFormulas* shared = nullptr);
  // Those of `model` that have no indices, and a node that is made from the reference's formula:
  // from its one part, or from its real and its imaginary one.
  using Derive = std::function<Program::Id(Program&, const std::vector<Program::Id>& parts)>;
  Formulas(const Formulas& model, const Derive& derive);
  ~Formulas();

  Program::Id derived() const { return derived_; }

  const Sample& sample() const { return sample_; }
  size_t output() const { return output_; }
  const internal::DtypeInfo& format() const { return program_.format(); }
  const Frame& frame() const { return frame_; }
  Evaluator& evaluator() { return evaluator_; }  // Of those without indices.

  // Whether the reference is in index notation, so that the frame does not place its inputs.
  bool indexed() const { return reference_ >= kFirstIndexed; }
  // The offsets of the elements that such a reference reads there, for each argument.
  std::vector<std::vector<int64_t>> InputsAt(Position at) const;

  // Whether a value is far dearer to work out again than to keep from the last run.
  bool is_long() const;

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
  bool IsReduced(Program::Id id) const {
    return id < kFirstIndexed && !frame_.output.varies && evaluator_.varies(id);
  }

  // As the Evaluator's.
  int tiers() const;
  Bounds At(Program::Id id, Position at, int tier);
  bool Holds(Program::Id id, Position at);

  // For an expression in index notation: whether it is a NaN that comes only from inf - inf,
  // 0 * inf, 0 / 0 or inf / inf.
  static bool IsIndexed(Program::Id id) { return id >= kFirstIndexed; }
  bool BreaksDown(Program::Id id, Position at);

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
  // The ids of the IndexedProgram's nodes are raised by this.
  static constexpr Program::Id kFirstIndexed = 1 << 30;

  Program::Id DeriveIn(Program& program, const Formulas& model, const Derive& derive);
  Frame Compile(const std::vector<const spec::Expr*>& clauses);
  // `name` is what callers know `expr` by: itself, or the complex formula that it is a part of.
  void Add(const spec::Expr& name, const spec::Expr& expr);
  void CompileIndexed(SharedFormulas* shared);

  template <typename T>
  const Ball<T>* EvaluateIndexed(Program::Id id, const Run& run);

  template <typename T>
  typename Batch<T>::Column Evaluate(Program::Id id, const Run& run) {
    if (IsIndexed(id)) return {EvaluateIndexed<T>(id, run), -1};
    auto& batch = std::get<Batch<T>>(batches_);
    batch.Reduce(id, run.start.group);
    return batch.At(id, run);
  }

  const Sample& sample_;
  size_t output_;
  std::shared_ptr<RealSample> real_;  // What the program sees, if the op has complex numbers.
  Program program_;
  std::map<const spec::Expr*, Program::Id> ids_;
  std::vector<std::pair<const spec::Expr*, const spec::Expr*>> with_indices_;  // As Add took them.
  Program::Id derived_ = -1;
  Frame frame_;
  Evaluator evaluator_;
  std::tuple<Batch<double>, Batch<long double>> batches_;
  std::unique_ptr<IndexedOutput> indexed_;  // Null if no expression has indices.
  Program::Id reference_ = -1;
  Run run_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_FORMULAS_H_
