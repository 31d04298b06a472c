#ifndef THAW_CHECK_ORACLE_GIVEN_ORACLE_H_
#define THAW_CHECK_ORACLE_GIVEN_ORACLE_H_

#include <memory>
#include <utility>

#include "thaw/check/oracle/oracle.h"
#include "thaw/core/element.h"

namespace thaw::check {

// Values that are taken as true: those of a record, or of one side while another is held to it.
class GivenOracle : public Oracle {
 public:
  // `values` is contiguous, and shaped like the output.
  GivenOracle(const Formulas& formulas, TensorBase values)
      : formulas_(formulas), values_(std::move(values)), real_(values_) {
    if (!is_complex(values_.dtype())) return;
    real_ = internal::RealParts(values_).contiguous();
    imaginary_ =
        std::make_shared<GivenOracle>(formulas, internal::ImaginaryParts(values_).contiguous());
  }

  internal::Element ElementAt(Position at) const {
    return internal::Element::At(values_.data_ptr(), values_.dtype(), formulas_.frame().output(at));
  }

  Bounds At(Position at, int /*tier*/) final { return Bounds::Exactly(Approximate(at)); }
  void Over(const Run& run, Ball<double>* to) final { formulas_.Load(real_, run, to); }
  void Over(const Run& run, Ball<long double>* to) final { formulas_.Load(real_, run, to); }
  Number Approximate(Position at) final { return ElementAt(at).point().real; }
  Oracle* imaginary() final { return imaginary_.get(); }

 private:
  const Formulas& formulas_;
  TensorBase values_;
  TensorBase real_;
  std::shared_ptr<GivenOracle> imaginary_;
};

// Has a reference that is the user's code work on float64 or complex128 copies of the sample. Its
// results have no bounds, so the floating-point exceptions that it raises must tell where they are
// unreliable.
Consultation ConsultCall(const Sample& sample, const Invoke& invoke);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_GIVEN_ORACLE_H_
