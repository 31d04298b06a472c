#ifndef THAW_CHECK_SEARCH_DICTIONARY_H_
#define THAW_CHECK_SEARCH_DICTIONARY_H_

#include <cstdint>
#include <set>
#include <vector>

#include "thaw/check/cases/values.h"
#include "thaw/check/run/protocol.h"

namespace thaw::check {

// The constants of a row's kernels and declaration. A kernel changes its ways at one of them, even
// where it does so by a vector comparison, which no hook shows.
class Dictionary {
 public:
  using Number = internal::Number;

  enum class Reach : uint8_t {
    kLikely,  // Those that look as if they were meant for such a tensor.
    kAll,
  };

  void Add(Number x);
  // As each thing that it could be: an integer, a float, a double, or lanes of them.
  void Add(Word word);

  // Those that are among `values`, with both signs and in order. If there are too many, `random`
  // chooses.
  std::vector<Number> For(const Values& values, Reach reach, Random& random) const;

  // Those that could be a size of at least `least`, in order.
  std::vector<int64_t> Sizes(int64_t least) const;

 private:
  void AddBits(uint32_t bits);

  std::set<Number> floats_;
  std::set<Number> doubles_;
  std::set<Number> integers_;
  std::set<Number> unlikely_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_DICTIONARY_H_
