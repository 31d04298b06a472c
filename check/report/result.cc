#include "thaw/check/report/result.h"

#include <algorithm>
#include <cstdlib>

#include "thaw/core/error.h"

namespace thaw::check {

internal::Point Quantity::point() const {
  if (const auto* element = std::get_if<internal::Element>(&content)) return element->point();
  if (const auto* exact = std::get_if<internal::Point>(&content)) return *exact;
  char* rest = nullptr;
  const internal::Number real = std::strtold(std::get<Numeral>(content).hex.c_str(), &rest);
  return *rest == '\0' ? internal::Point(real) : internal::Point(real, std::strtold(rest, nullptr));
}

std::string to_string(const RowName& name) {
  return internal::Concat({name.title(), " ", name.backend, " ", name.dtype});
}

bool RowReport::Shows(Symptom symptom) const {
  return std::ranges::count(findings, symptom, &Finding::symptom) > 0;
}

bool RowReport::Blames(std::optional<Side> side) const {
  return std::ranges::count(findings, side, &Finding::side) > 0;
}

const Waiver* RowReport::FindWaiver(Side side) const {
  const auto waiver = std::ranges::find(waivers, side, &Waiver::side);
  return waiver == waivers.end() ? nullptr : &*waiver;
}

bool RowReport::failed() const {
  return !findings.empty() || stopped || (verdict == Verdict::kUnchecked && sides.native.present);
}

bool Report::Fails(const RowReport& row) const {
  return row.failed() ||
         (require_cuda && row.name.backend == Backend::kCuda && row.verdict == Verdict::kNotRun);
}

bool Report::passed() const {
  return std::ranges::none_of(rows, [&](const RowReport& row) { return Fails(row); }) &&
         saved_as_passed.value_or(checked_elsewhere ||
                                  std::ranges::any_of(rows, &RowReport::was_checked));
}

}  // namespace thaw::check
