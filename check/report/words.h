// Numbers and findings, as every form of a report words them.

#ifndef THAW_CHECK_REPORT_WORDS_H_
#define THAW_CHECK_REPORT_WORDS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/check/report/result.h"

namespace thaw::check {

// "1 element", "4096 elements".
std::string Count(int64_t count, std::string_view noun);

// An error or a distance.
std::string FormatError(double error, int digits = 3);

// "0x1f".
std::string Hex(uint64_t bits);

Numeral Spell(const Quantity& quantity);
inline std::string Decimal(const Quantity& quantity) { return Spell(quantity).decimal; }

// With the digits that an element of `dtype` would get. It need not be one.
Numeral Spell(internal::Number x, Dtype dtype);

// The inputs, and then the results.
std::vector<Quantity> QuantitiesOf(const Site& site);

// Who a finding's message is about. In a disagreement it is native that differs.
inline Side Blamed(const Finding& finding) { return finding.side.value_or(Side::kNative); }

// "native is 3.5 ULP off; the contract allows 1".
std::string to_string(const Finding& finding);

// "2 lines not reached", of native. Empty if all of it ran, or if it was not traced.
std::string CountUnreached(const RowReport& row);

// The lines themselves, as a remark. Empty if there are none.
std::string ListUnreached(Side side, const Coverage& coverage);

// Several lines, each of which ends in a newline.
std::string Explain(const RowReport& row, const Finding& finding);

// Any bytes, as they must be written to stay text in XML or HTML, in an element or in a quoted
// attribute.
std::string EscapeMarkup(std::string_view text);

}  // namespace thaw::check

#endif  // THAW_CHECK_REPORT_WORDS_H_
