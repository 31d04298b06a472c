// The ways to cut a stream into pieces, for a binding with `chunks`.

#ifndef THAW_CHECK_CASES_PIECES_H_
#define THAW_CHECK_CASES_PIECES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "thaw/check/cases/trial.h"

namespace thaw::check {

// Of one call. Each piece is guarded and inspected, which takes some microseconds.
inline constexpr int64_t kMostPieces = 1 << 14;

// Whether those lengths, as Passing::pieces, make few enough pieces that each meet `requires`. The
// `domain` is that of the whole stream.
bool CanBeCut(const Sample& sample, std::span<const int64_t> lengths);

// It adds none unless a side of the row has `chunks`.
void AddTrialsInPieces(const Sample& sample, const spec::Row& row, Isa best,
                       std::vector<Trial>& trials);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_PIECES_H_
