// `candidates`: further kernels that are checked as native is.

#include <algorithm>
#include <iterator>

#include "thaw/spec/read.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {

void CheckCandidateName(const Text& name) {
  constexpr size_t kLongestCandidateName = 100;
  constexpr std::string_view kWordsOfRoutes = " legacy native canary shadow avx512 avx2 baseline ";
  if (kWordsOfRoutes.find(" " + internal::Lower(name.text) + " ") != std::string_view::npos) {
    FailAt(name.at, {"routes already use the word ", name.text, "; expected another name"});
  }
  if (name.text.empty() || name.text.size() > kLongestCandidateName ||
      LeadingIdentifier(name.text) != name.text) {
    FailAt(name.at, {"expected a candidate's name, of up to ", kLongestCandidateName,
                     " letters, digits and _, got \"", name.text, "\""});
  }
}

void SeparateCandidates(Op& op) {
  for (Row& row : op.rows) {
    const auto first = std::ranges::find_if(row.sides, &Implementation::is_candidate);
    std::vector<Implementation> candidates(first, row.sides.end());
    row.sides.erase(first, row.sides.end());
    for (const Implementation& candidate : candidates) {
      Row& own = op.candidate_rows.emplace_back(row);
      std::erase_if(own.sides,
                    [](const Implementation& side) { return side.role == Side::kNative; });
      own.sides.push_back(candidate);
    }
    row.candidates = std::move(candidates);
  }
}

}  // namespace thaw::spec
