#include "thaw/check/judge/observation.h"

#include <algorithm>
#include <cmath>

namespace thaw::check {

Trials SharedTrials(const Observation& legacy, const Observation& native) {
  Trials shared;
  if (legacy.side != Side::kLegacy || native.side != Side::kNative) return shared;
  for (const Trial* trial : legacy.trials) {
    if (std::ranges::count(native.trials, trial) > 0) shared.push_back(trial);
  }
  return shared;
}

const Trial* FindTwin(const Observation& a, const Observation& b) {
  if (a.side != b.side || &a == &b || a.outcome.fault || b.outcome.fault) return nullptr;
  for (const Trial* trial : a.trials) {
    const auto is_twin = [&](const Trial* other) { return trial->IsTwinOf(*other); };
    if (std::ranges::any_of(b.trials, is_twin)) return trial;
  }
  return nullptr;
}

bool IsPoison(Element element, const Trial& trial) {
  const auto* bytes = static_cast<const uint8_t*>(element.data());
  const int64_t size = element.info().size / (element.info().is_complex() ? 2 : 1);
  const auto is_poison = [&](const uint8_t* part) {
    return std::count(part, part + size, PoisonByte(trial.settings.poison)) == size;
  };
  return is_poison(bytes) || (element.info().is_complex() && is_poison(bytes + size));
}

Element Decoy(Element got) {
  const internal::DtypeInfo& format = got.info();
  const auto far = [&](internal::Number x) {
    return x - format.lowest > format.max - x ? format.lowest : format.max;
  };
  return Element::Of(got.dtype(), {far(got.point().real), far(got.point().imag)});
}

bool IsSameValue(Element a, Element b) {
  const auto same = [](internal::Number x, internal::Number y) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  };
  return a == b || (same(a.point().real, b.point().real) && same(a.point().imag, b.point().imag));
}

bool IsSameKind(Element a, Element b) {
  if (a.info().is_complex()) return a.point().is_finite() == b.point().is_finite();
  const auto kind = [](internal::Number x) {
    return std::isfinite(x) && x != 0 ? FP_NORMAL : std::fpclassify(x);
  };
  return kind(a.value()) == kind(b.value()) &&
         (std::isnan(a.value()) || std::signbit(a.value()) == std::signbit(b.value()));
}

}  // namespace thaw::check
