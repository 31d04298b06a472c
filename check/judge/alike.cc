#include <algorithm>
#include <cmath>

#include "thaw/check/judge/ledger.h"

namespace thaw::check {
namespace {

// Two sides that are this much nearer to each other than to the truth have made the same mistake.
constexpr internal::Number kNearer = 16;

const Quantity* FindResult(const Finding& finding, std::string_view name) {
  const auto found = std::ranges::find(finding.site.results, name, &Quantity::name);
  return found == finding.site.results.end() ? nullptr : &*found;
}

bool ShowsOneWrongValue(const Finding& finding) {
  const Quantity* legacy = FindResult(finding, "legacy");
  const Quantity* native = FindResult(finding, "native");
  const Quantity* truth = FindResult(finding, "true");
  if (legacy == nullptr || native == nullptr || truth == nullptr) return false;
  const internal::Point x = legacy->point();
  const internal::Point y = native->point();
  return x == y || (x.is_nan() && y.is_nan()) ||
         kNearer * (x - y).modulus() < (x - truth->point()).modulus();
}

// A message less the places and the counts in it, which each side's own shrinking decides.
std::string Gist(std::string message) {
  std::erase_if(message, [](char c) { return c >= '0' && c <= '9'; });
  return message;
}

bool AreAlike(const Finding& legacy, const Finding& native) {
  if (legacy.side != Side::kLegacy || native.side != Side::kNative ||
      legacy.symptom != native.symptom) {
    return false;
  }
  if (legacy.symptom == Symptom::kValue) {
    return ShowsOneWrongValue(legacy) || ShowsOneWrongValue(native);
  }
  // No two kernels draw the same numbers, and each words its errors in its own way.
  return legacy.symptom == Symptom::kDistribution || legacy.symptom == Symptom::kSupport ||
         legacy.symptom == Symptom::kError || Gist(legacy.message) == Gist(native.message);
}

std::string_view OtherSuspects(Symptom symptom) {
  switch (symptom) {
    case Symptom::kValue:
    case Symptom::kDistribution:
    case Symptom::kSupport:
      return "the reference or the contract";
    case Symptom::kEnsures:
      return "the condition";
    default:
      return "the shapes or the domain";
  }
}

}  // namespace

std::string WhyBothFail(const std::vector<Finding>& findings) {
  for (const Finding& legacy : findings) {
    const auto is_alike = [&](const Finding& native) { return AreAlike(legacy, native); };
    if (std::ranges::none_of(findings, is_alike)) continue;
    return internal::Concat({"both sides fail alike (", legacy.symptom,
                             "), so the fault may be in the bindings, ",
                             OtherSuspects(legacy.symptom), ", and not in the kernels"});
  }
  return "";
}

}  // namespace thaw::check
