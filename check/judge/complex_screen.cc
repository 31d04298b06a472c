#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/judge/screen.h"

namespace thaw::check {
namespace {

template <typename T>
class ComplexScreen final : public Screen {
 public:
  explicit ComplexScreen(Formulas& formulas) : formulas_(formulas), format_(formulas.format()) {}

  void Aim(const Run& run, Entrant& entrant, Oracle& standard) override {
    count_ = run.count;
    terms_ = entrant.terms;
    got_.Load(run, entrant.values);
    truths_.Load(run, standard);
    if (terms_->ulps() >= 0) formulas_.Over(terms_->ulps(), run, ulps_.data());
    if (terms_->scale() >= 0) formulas_.Over(terms_->scale(), run, scales_.data());
    if (terms_->is_auto()) terms_->allowance()->Over(run, allowances_.data());
    for (int64_t i = 0; i < count_; ++i) shots_[i] = ShotAt(i);
  }

  const std::vector<Doubt>& Sift(double record) override {
    doubts_.clear();
    for (int64_t i = 0; i < count_; ++i) {
      const Shot& shot = shots_[i];
      const T error = shot.farthest / shot.ulp;
      if (shot.meets && error <= record) continue;
      doubts_.push_back({i, static_cast<double>(std::isnan(error) ? kNever : error)});
    }
    return doubts_;
  }

  Most ToleranceUsed(double most, int sides) const override {
    Most used;
    for (int64_t i = 0; i < count_; ++i) {
      const T share = (shots_[i].nearest / sides - shots_[i].rounding) / shots_[i].allowed;
      if (shots_[i].allowed > 0 && share > used.figure && share <= most) {
        used = {static_cast<double>(share), i};
      }
    }
    return used;
  }

  Most Distance(const Run& run, const Pairing& pairing) override {
    const Program::Id scale = pairing.native->terms->scale();
    if (scale >= 0) formulas_.Over(scale, run, scales_.data());
    Buffers legacy;
    Buffers native;
    legacy.Load(run, pairing.legacy->values);
    native.Load(run, pairing.native->values);
    Number most = 0;
    int64_t place = 0;
    for (int64_t i = 0; i < run.count; ++i) {
      const Point p = legacy.Middle(i);
      const Point q = native.Middle(i);
      if (p == q || !p.is_finite() || !q.is_finite()) continue;
      const bool scaled = scale >= 0 && scales_[i].finite();
      const Number size = scaled ? scales_[i].mid : std::min(p.modulus(), q.modulus());
      const Number distance = (p - q).modulus() / format_.Ulp(size);
      if (distance <= most) continue;
      most = distance;
      place = i;
    }
    return {static_cast<double>(most), place};
  }

 private:
  using B = Ball<T>;
  using Buffer = std::array<B, Run::kLongest>;
  static constexpr T kNever = B::Limits::infinity();
  static constexpr T kDown = 1 - 8 * B::kEpsilon;  // Covers the rounding of these few operations.

  struct Buffers {
    void Load(const Run& run, Oracle& oracle) {
      oracle.Over(run, real.data());
      oracle.imaginary()->Over(run, imag.data());
    }
    Point Middle(int64_t i) const { return {real[i].mid, imag[i].mid}; }

    Buffer real;
    Buffer imag;
  };

  // How one result stands to its true value.
  struct Shot {
    bool meets = false;  // Surely.
    T nearest = 0;       // Bounds on the modulus of its error.
    T farthest = kNever;
    T ulp = 1;  // No more than the true one.
    T allowed = 0;
    T rounding = 0;  // What `auto` adds to that.
  };

  static T Least(B x) { return std::max(std::fabs(x.mid) - x.radius, T{0}); }
  static bool IsSingular(B x) { return x.exact() && !std::isfinite(x.mid); }

  // Whether one part is surely the true one, rounded to nearest.
  bool IsRounded(T got, B truth) const {
    if (truth.exact() && got == truth.mid) return std::signbit(got) == std::signbit(truth.mid);
    return truth.has_sign() && truth.mid != 0 &&
           std::fabs(got - truth.mid) + truth.radius <= format_.Ulp(Least(truth)) / 2 * kDown;
  }

  Shot ShotAt(int64_t i) const {
    const spec::Contract& contract = terms_->contract();
    const bool is_exact = contract.kind == spec::Contract::Kind::kExact;
    const B a = truths_.real[i];
    const B b = truths_.imag[i];
    const T x = got_.real[i].mid;
    const T y = got_.imag[i].mid;
    if (!std::isfinite(x) || !std::isfinite(y)) {
      const bool alike = !is_exact && (IsSingular(a) || IsSingular(b));
      return alike ? Shot{.meets = true, .farthest = 0} : Shot();
    }
    const T least = std::hypot(Least(a), Least(b)) * kDown;
    if (!a.finite() || !b.finite() || !(least + a.radius + b.radius <= format_.max)) return {};

    const T gap = std::hypot(x - a.mid, y - b.mid);
    const T size = terms_->scale() < 0 ? least : scales_[i].finite() ? Least(scales_[i]) : 0;
    Shot shot = {.nearest = gap - a.radius - b.radius,
                 .farthest = gap + a.radius + b.radius,
                 .ulp = static_cast<T>(format_.Ulp(size))};
    if (terms_->is_auto()) {
      const Number tolerance = std::max<Number>(allowances_[i], 0);
      const Number most =
          terms_->doubts_gross_errors() ? std::min(tolerance, Terms::Gross(least)) : tolerance;
      shot.meets = shot.farthest <= terms_->WithRounding(most, least) * kDown;
      shot.allowed = static_cast<T>(tolerance);
      shot.rounding = static_cast<T>(terms_->WithRounding(tolerance, least) - tolerance);
      return shot;
    }
    shot.allowed = terms_->ulps() >= 0       ? (ulps_[i].mid - ulps_[i].radius) * shot.ulp
                   : terms_->has_tolerance() ? contract.atol + contract.rtol * least
                   : terms_->is_rival()      ? kNever
                                             : 0;
    shot.meets =
        is_exact ? IsRounded(x, a) && IsRounded(y, b) : shot.farthest <= shot.allowed * kDown;
    return shot;
  }

  Formulas& formulas_;
  const internal::DtypeInfo& format_;
  const Terms* terms_ = nullptr;
  int64_t count_ = 0;
  Buffers got_;
  Buffers truths_;
  Buffer ulps_;
  Buffer scales_;
  std::array<Number, Run::kLongest> allowances_;
  std::array<Shot, Run::kLongest> shots_;
  std::vector<Doubt> doubts_;
};

}  // namespace

std::unique_ptr<Screen> Screen::MakeComplex(Formulas& formulas) {
  if (formulas.needs_long_double()) return std::make_unique<ComplexScreen<long double>>(formulas);
  return std::make_unique<ComplexScreen<double>>(formulas);
}

}  // namespace thaw::check
