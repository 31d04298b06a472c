// The places at which an indexed formula is evaluated together.

#ifndef THAW_CHECK_ORACLE_LANES_H_
#define THAW_CHECK_ORACLE_LANES_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "thaw/dispatch/operation.h"

namespace thaw::check {

// A variable is the point of the implied dimensions, or an index in its slot.
inline constexpr int kPointVariable = 0;
inline constexpr int kVariables = 1 + internal::kMaxIndices;
constexpr int VariableOf(int slot) { return 1 + slot; }

using Variables = uint32_t;  // A bit for each.
constexpr Variables Only(int variable) { return Variables{1} << variable; }

template <typename Visit>
void ForEachVariable(Variables variables, const Visit& visit) {
  for (; variables != 0; variables &= variables - 1) visit(std::countr_zero(variables));
}

// A value of each variable for each lane. Only those that are about to be used are set.
class Lanes {
 public:
  static constexpr int64_t kMost = 256;
  using Lane = uint8_t;

  int64_t count() const { return count_; }
  // Whether any of them may differ between lanes, and whether each that does rises by one a lane.
  bool Vary(Variables variables) const { return (variables & varying_) != 0; }
  bool RiseEvenly(Variables variables) const { return (variables & varying_ & ~rising_) == 0; }

  int64_t At(int variable, int64_t lane) const {
    return values_[variable][Vary(Only(variable)) ? lane : 0];
  }

  const int64_t* values(int variable) const { return values_[variable].data(); }  // If it varies.

  void Reset(int64_t count) {
    count_ = count;
    varying_ = rising_ = 0;
  }

  void Fix(int variable, int64_t value) { values_[variable][0] = value; }

  // Sets it to `value(lane)`.
  template <typename F>
  void Set(int variable, const F& value) {
    int64_t* to = values_[variable].data();
    const int64_t first = to[0] = value(0);
    int64_t differs = 0;
    int64_t strays = 0;
    for (int64_t lane = 1, count = count_; lane < count; ++lane) {
      to[lane] = value(lane);
      differs |= to[lane] - first;
      strays |= to[lane] - first - lane;
    }
    if (differs != 0) varying_ |= Only(variable);
    if (strays == 0) rising_ |= Only(variable);
  }

  // Sets these variables as they are in one lane of `from`, or in the lanes that are picked.
  void Copy(Variables variables, const Lanes& from, int64_t lane) {
    ForEachVariable(variables, [&](int variable) { Fix(variable, from.At(variable, lane)); });
  }
  void Copy(Variables variables, const Lanes& from, const Lane* picks) {
    Copy(variables & ~from.varying_, from, int64_t{0});
    ForEachVariable(variables & from.varying_, [&](int variable) {
      Set(variable, [&](int64_t lane) { return from.values_[variable][picks[lane]]; });
    });
  }

 private:
  int64_t count_ = 0;
  Variables varying_ = 0;
  Variables rising_ = 0;
  std::array<std::array<int64_t, kMost>, kVariables> values_;
};

template <typename T>
using ByLane = std::array<T, Lanes::kMost>;

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_LANES_H_
