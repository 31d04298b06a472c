#include "thaw/check/judge/screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "thaw/check/oracle/ruler.h"

namespace thaw::check {
namespace {

using spec::Contract;

template <typename T>
class ScreenIn : public Screen {
 public:
  using B = Ball<T>;

  explicit ScreenIn(Formulas& formulas) : formulas_(formulas), ruler_(formulas.format()) {}

  void Aim(const Run& run, Entrant& entrant, Oracle& standard) override {
    count_ = run.count;
    entrant.values.Over(run, got_.data());
    const Terms& terms = *entrant.terms;
    const Contract& contract = terms.contract();
    const Aimed aimed = {run.start,     &standard,         terms.ulps(),
                         terms.scale(), contract.kind,     contract.rtol,
                         contract.atol, terms.allowance(), terms.doubts_gross_errors()};
    if (std::exchange(aimed_, aimed) == aimed) return;
    standard.Over(run, truths_.data());
    if (terms.ulps() >= 0) formulas_.Over(terms.ulps(), run, ulps_.data());
    if (terms.scale() >= 0) formulas_.Over(terms.scale(), run, scales_.data());
    if (terms.is_auto()) terms.allowance()->Over(run, allowances_.data());
    for (int64_t i = 0; i < count_; ++i) targets_[i] = TargetAt(i, terms);
  }

  const std::vector<Doubt>& Sift(double record) override {
    doubts_.clear();
    const T most = record;
    for (int64_t i = 0; i < count_; ++i) {
      const T got = got_[i].mid;
      const B truth = truths_[i];
      const T ulp = targets_[i].ulp;
      const T allowed = targets_[i].allowed;
      if (std::isnan(got) && truth.is_nan() && record >= 0) continue;
      const T distance = ruler_.Distance(got, truth);
      if (distance <= std::min(allowed, most * ulp)) continue;
      const T error = ruler_.IsPlainlyRight(got, truth) ? 0
                      : allowed >= 0                    ? distance / ulp
                                                        : kNever;
      if (error != 0 || record < 0) {
        doubts_.push_back({i, static_cast<double>(std::isnan(error) ? kNever : error)});
      }
    }
    return doubts_;
  }

  Most ToleranceUsed(double most, int sides) const override {
    Most used;
    for (int64_t i = 0; i < count_; ++i) {
      const Target& target = targets_[i];
      const T error = std::fabs(got_[i].mid - truths_[i].mid) - truths_[i].radius;
      const T share = (error / sides - target.rounding) / target.tolerance;
      if (target.tolerance > 0 && share > used.figure && share <= most) {
        used = {static_cast<double>(share), i};
      }
    }
    return used;
  }

  Most Distance(const Run& run, const Pairing& pairing) override {
    const Program::Id scale = pairing.native->terms->scale();
    if (scale >= 0) formulas_.Over(scale, run, scales_.data());
    Buffer legacy;
    Buffer native;
    pairing.legacy->values.Over(run, legacy.data());
    pairing.native->values.Over(run, native.data());
    T most = 0;
    int64_t place = 0;
    for (int64_t i = 0; i < run.count; ++i) {
      const T p = legacy[i].mid;
      const T q = native[i].mid;
      if (p == q || (std::isnan(p) && std::isnan(q))) continue;
      const bool scaled = scale >= 0 && scales_[i].finite();
      const T ulp =
          ruler_.Ulp(scaled ? std::fabs(scales_[i].mid) : std::min(std::fabs(p), std::fabs(q)));
      const T distance = std::fabs(p - q);
      if (distance <= most * ulp) continue;
      most = std::isnan(distance) ? kNever : distance / ulp;
      place = i;
    }
    return {static_cast<double>(most), place};
  }

 private:
  using Buffer = std::array<B, Run::kLongest>;
  static constexpr T kNever = B::Limits::infinity();
  static constexpr T kDown = Ruler<T>::kDown;

  // What one element is held to.
  struct Target {
    T ulp;      // No more than the true one.
    T allowed;  // A distance that surely meets the contract; negative if there is none.
    T tolerance = 0;
    T rounding = 0;  // What `auto` adds to that, which is no measure of a kernel.
  };

  // What the targets were worked out for. Most results of a run are held to the same ones.
  struct Aimed {
    Position start;
    const Oracle* standard;
    Program::Id ulps;
    Program::Id scale;
    Contract::Kind kind;
    double rtol;
    double atol;
    const Allowance* allowance;
    bool doubts_gross_errors;
    friend bool operator==(const Aimed&, const Aimed&) = default;
  };

  Target TargetAt(int64_t i, const Terms& terms) const {
    const B truth = truths_[i];
    // Under a tolerance, the sign of a zero does not matter.
    const T most = ruler_.Most(truth);
    if (!ruler_.IsInRange(truth) && !(most == 0 && terms.has_tolerance())) return {1, -1};
    const T ulp = ruler_.Ulp(terms.scale() < 0     ? ruler_.Least(truth)
                             : scales_[i].finite() ? ruler_.Least(scales_[i])
                                                   : 0);
    if (terms.is_auto()) {
      const auto tolerance = static_cast<T>(std::max<Number>(allowances_[i], 0));
      const T allowed = std::min(tolerance + ulp / 2,
                                 terms.doubts_gross_errors()
                                     ? static_cast<T>(Terms::Gross(ruler_.Least(truth))) + ulp / 2
                                     : ruler_.max());
      return {ulp, allowed * kDown, tolerance, ruler_.Ulp(most + tolerance) / 2};
    }
    const Contract& contract = terms.contract();
    const T allowed = terms.ulps() >= 0       ? (ulps_[i].mid - ulps_[i].radius) * ulp
                      : terms.has_tolerance() ? contract.atol + contract.rtol * ruler_.Least(truth)
                      : terms.is_rival()      ? ruler_.max()
                                              : ulp / 2;
    return {ulp, allowed >= 0 ? std::min(allowed, ruler_.max()) * kDown : -1, allowed};
  }

  Formulas& formulas_;
  Ruler<T> ruler_;
  std::optional<Aimed> aimed_;
  int64_t count_ = 0;
  Buffer got_;  // Every result is exact in T.
  Buffer truths_;
  Buffer ulps_;
  Buffer scales_;
  std::array<Number, Run::kLongest> allowances_;
  std::array<Target, Run::kLongest> targets_;
  std::vector<Doubt> doubts_;
};

}  // namespace

std::unique_ptr<Screen> Screen::Make(Formulas& formulas) {
  if (formulas.format().is_complex()) return MakeComplex(formulas);
  if (formulas.needs_long_double()) return std::make_unique<ScreenIn<long double>>(formulas);
  return std::make_unique<ScreenIn<double>>(formulas);
}

}  // namespace thaw::check
