// Bounds on the errors of a recurrence that do not explode.
//
// In y[i] = x[i] + 1.99 * y[i - 1] - 0.998 * y[i - 2], an interval more than doubles at each step,
// since it forgets that the errors of the two elements are nearly the same. Here each error is kept
// as a linear function of the rounding errors that have gone before: g · u, where u has an entry in
// [-1, 1] for each of n steps. So |g · u| <= |g| sqrt(n), and the errors of the elements that are
// still in use lie together in an ellipsoid. Rotating u keeps its length, and brings g down to as
// many entries as there are such elements.
//
// The bound is sqrt(n) times the standard deviation that independent errors would have. It holds
// for any coefficients, and stays small wherever the recurrence is stable.

#ifndef THAW_CHECK_ORACLE_ELLIPSOIDS_H_
#define THAW_CHECK_ORACLE_ELLIPSOIDS_H_

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "thaw/check/oracle/real.h"

namespace thaw::check {

class Ellipsoids {
 public:
  // How many elements can be in use together. One that is forgotten counts as a fresh error.
  static constexpr int kMostInUse = 64;

  // An earlier element's error, times a coefficient.
  struct Term {
    int element;  // As Add gave it. Negative if its error is related to no other.
    Number radius;
    Bounds coefficient;
    bool is_feedback;  // Whether that element's successors may depend on the new one.
  };

  struct Element {
    int number;     // Negative if it is not kept track of.
    Number radius;  // A bound on its error.
  };

  // A new element, whose error is the sum of the terms and of one that is at most `residual`.
  Element Add(std::span<const Term> terms, Number residual);

 private:
  static constexpr size_t kMostMembers = size_t{2} * kMostInUse;

  struct Member {
    int element;
    std::vector<Number> row;  // g, less any zeros at its end.
    Number norm;              // At least |g|.
    Number slack = 0;         // A bound on what its error has besides g · u.
    int age = 0;              // How many later elements depend on it.
    std::bitset<kMostMembers> ancestors = {};
  };

  // Elements whose errors are related.
  struct Group {
    std::vector<Member> members = {};
    size_t columns = 0;
    Number mass = 0;    // At least |u|^2.
    int64_t steps = 0;  // Of Add.
    int reach = 2;      // The greatest age at which a member has been seen to be used.
    size_t most = 8;    // The members that it may have before the old ones are forgotten.
  };

  struct Place {
    int group;
    int64_t birth = 0;  // Once it is forgotten, the group's steps less the age that it would have.
  };

  // Null if it has been forgotten.
  Member* Find(int element);
  int Join(std::span<const Term> terms);
  void Merge(int from, int into);
  void Compress(Group& group);

  std::vector<Group> groups_;
  std::vector<Place> places_;  // By element.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_ELLIPSOIDS_H_
