// The elements of a large output that are judged, when the true values of all would cost too much.

#ifndef THAW_CHECK_JUDGE_SUBSET_H_
#define THAW_CHECK_JUDGE_SUBSET_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "thaw/check/judge/ledger.h"

namespace thaw::check {

// About how many elements of the output the oracle can afford; nothing if it can afford them all.
// That depends on the declaration and the sample's shapes alone.
std::optional<int64_t> AffordableResults(const Sample& sample, size_t output, const Ledger& ledger);

// Marks about `count` elements of the output, by their offsets. `results` are what the sides gave
// for it, each once, and every element of them is looked at.
//
// Each dimension is cut into bands, which are single rows or columns if the count allows. From each
// band come the elements at which the results are furthest apart, both outright and for their size,
// the largest element, the smallest, and one at random. So a lone wrong element is chosen wherever
// it is, unless every result has it and it looks ordinary. The rest are the corners, the element
// that the sample has `watched`, places on the edges and the seams of likely tiles, and random
// runs.
std::vector<bool> ChooseSubset(const Sample& sample, size_t output,
                               const std::vector<TensorBase>& results, int64_t count);

// Has the lead's sample watch the element that was wrong, if a later subset might leave it out.
void Watch(Lead& lead, const Ledger& ledger);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_SUBSET_H_
