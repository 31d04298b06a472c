// Deciding conditions in index notation, above all those of `ensures` on what a side gave.

#ifndef THAW_CHECK_ORACLE_CONDITION_H_
#define THAW_CHECK_ORACLE_CONDITION_H_

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// An element that a formula has read.
struct Reading {
  std::string name;   // "x", "xs[2]" or "out".
  TensorBase tensor;  // Contiguous.
  int64_t offset = 0;
  int output = -1;  // Its place in Op::outputs(), if it is a side's result.
};

struct Decision {
  enum class Answer : uint8_t {
    kHolds,
    kFails,
    kUndecided,  // No precision tells, or the formula breaks down as inf - inf does.
  };

  Answer answer = Answer::kHolds;
  bool partial = false;  // Only some values of the outermost `all`s were tried.

  // The rest is a witness of the failure.
  Dims implied = {};  // Its place in the dimensions under `...`.
  std::vector<std::pair<std::string, int64_t>> indices = {};  // Of the outermost `all`s.
  std::vector<Reading> readings = {};                         // The first few that it read there.
  // If a result was used as an index that does not exist, and otherwise empty:
  // "x[out[i]] asks for index 7 in a dimension of size 5".
  std::string misuse = {};
};

// `results` are contiguous and on the CPU, in the order of Op::outputs(), and have the sizes that
// the side gave them. If the condition would cost more than `affordable`, in the unit of work.h, it
// is tried at the ends of its outermost `all`s and at random places between.
//
// Throws, with the case and the place in the file, for an index that is out of range through no
// fault of the results.
Decision Decide(const Sample& sample, const spec::Expr& condition,
                const std::vector<TensorBase>& results, double affordable = INFINITY);

// Whether a clause in index notation, such as a divergence's `when`, is known to hold for some
// element of the output.
bool HoldsForSomeElement(const Sample& sample, size_t output, const spec::Expr& clause);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_CONDITION_H_
