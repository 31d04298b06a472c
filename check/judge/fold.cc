#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/judge/ledger.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

bool IsAboutValues(Symptom symptom) {
  return symptom == Symptom::kValue || symptom == Symptom::kDisagreement;
}

// Whether the result is another value altogether, and not a poor approximation.
bool IsGross(const Finding& finding) {
  const std::vector<Quantity>& results = finding.site.results;
  return std::ranges::any_of(results, [&](const Quantity& a) {
    return std::ranges::any_of(results, [x = a.point()](const Quantity& b) {
      const Point y = b.point();
      return x != y && !((x - y).modulus() <= std::max(x.modulus(), y.modulus()) / 16);
    });
  });
}

// A kernel that computes the wrong thing gets the special values wrong too. One that is only
// inaccurate overflows in the wrong place, but makes and loses no NaN.
bool Explains(const Lead& cause, const Lead& other) {
  const Finding& first = cause.finding;
  const Finding& second = other.finding;
  if (second.symptom == Symptom::kDisagreement && first.symptom == Symptom::kValue) {
    return first.side == Side::kNative;
  }
  if (first.symptom != second.symptom || first.side != second.side) return false;
  // Shrinking can show that wrong values of several manners have one of these causes.
  if (first.symptom == Symptom::kUnwritten || first.symptom == Symptom::kUnstable) return true;
  return IsAboutValues(first.symptom) && cause.charge.manner == Manner::kOff &&
         (other.charge.manner != Manner::kNan || IsGross(first));
}

void TakeIn(Finding other, Finding& finding) {
  // The last lead is the twins' own if they had one, and came from the smallest sample.
  if (!IsAboutValues(finding.symptom)) std::swap(finding, other);
  finding.cases = std::max(finding.cases, other.cases);
  finding.forms |= other.forms;
  if (other.symptom == Symptom::kValue) {
    finding.message += "; it also " + other.message.substr(0, other.message.find(';'));
  }
}

// For a kernel that is right on ordinary numbers, the one case that is shown may not be all.
std::string WhereItFails(const Lead& lead) {
  constexpr std::string_view kNames[] = {"", "negative", "subnormal", "zero", "infinite", "NaN"};
  if (lead.finding.symptom != Symptom::kValue || lead.inputs.size() < 2 ||
      lead.inputs.contains(InputClass::kOrdinary)) {
    return "";
  }
  std::vector<std::string> names;
  names.reserve(lead.inputs.size());
  for (const InputClass inputs : lead.inputs) names.emplace_back(kNames[static_cast<int>(inputs)]);
  return "; it fails for these inputs: " + internal::Join(names);
}

}  // namespace

std::vector<Finding> Fold(std::vector<Lead> leads) {
  std::vector<Lead> kept;
  for (Lead& lead : leads) {
    const auto cause =
        std::ranges::find_if(kept, [&](const Lead& other) { return Explains(other, lead); });
    if (cause == kept.end()) {
      kept.push_back(std::move(lead));
    } else {
      cause->inputs.merge(lead.inputs);
      TakeIn(std::move(lead.finding), cause->finding);
    }
  }
  std::vector<Finding> findings;
  findings.reserve(kept.size());
  for (Lead& lead : kept) {
    lead.finding.message += WhereItFails(lead);
    findings.push_back(std::move(lead.finding));
  }
  return findings;
}

}  // namespace thaw::check
