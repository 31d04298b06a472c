// The lists of one sample: how long each is, the sizes of a Tensor[]'s members, and the entries of
// a list of numbers.

#ifndef THAW_CHECK_CASES_LISTS_H_
#define THAW_CHECK_CASES_LISTS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/recipes.h"
#include "thaw/check/cases/values.h"

namespace thaw::check {

// The lengths that may be tested of a list and, for a Tensor[], of those that are as long as it.
std::pair<int64_t, int64_t> LengthsOf(const spec::Op& op, const spec::Argument& list);

// The sizes of the members of an op's Tensor[] arguments.
class MemberSizes {
 public:
  // `sizes` has the dimensions of each shape variable. One member gets those of a size that differs
  // between members, and the others no more. It draws nothing for an op with no such list.
  MemberSizes(const spec::Op& op, const Recipe& recipe, std::map<std::string, Dims> sizes,
              Random& random);

  // Lists of `length` members, as far as their domains allow, that all have these sizes.
  MemberSizes(const spec::Op& op, int64_t length, std::map<std::string, Dims> sizes);

  // By Argument::list_index.
  const std::map<std::string, int64_t>& lengths() const { return lengths_; }

  // Nothing if a computed size is negative, or the members have more than `most` elements.
  std::optional<cases::Members> Of(const spec::Argument& list, const Sample& sample,
                                   int64_t most) const;

 private:
  std::map<std::string, Dims> sizes_;
  std::map<std::string, int64_t> lengths_;
  std::map<std::string, std::vector<Dims>> by_member_;  // Of the sizes that differ.
};

// Gives each list of numbers its length, and entries that differ from each other. A requirement may
// well ask for the length of a Tensor[] or the size of a symbol, so those are among the lengths.
void DrawNumberLists(const Recipe& recipe, const std::vector<std::optional<Values>>& values,
                     const MemberSizes& members, Sample& sample, Random& random);

// Whether an argument is a list that DrawNumberLists is for. An `int[]` with a default and no
// domain keeps that default, since nothing says what else it might hold.
bool IsDrawnList(const spec::Op& op, const spec::Argument& argument);

// The list with only the elements in [start, start + length) along an axis, which is its index or
// one of its members'. A member that is too short for that keeps at most `length`.
void NarrowList(const spec::Argument& list, const std::string& axis, int64_t start, int64_t length,
                Input& input);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_LISTS_H_
