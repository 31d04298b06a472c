// Whether a formula is a sum of products, as a matrix product, a convolution and a scan are. Only
// then is it known how any careful kernel computes it: by adding up products in some order. So a
// term that is zero costs no rounding, and small integers give an exact result.

#ifndef THAW_CHECK_ORACLE_LINEARITY_H_
#define THAW_CHECK_ORACLE_LINEARITY_H_

#include <map>
#include <vector>

#include "thaw/check/oracle/derivation.h"
#include "thaw/check/oracle/precision.h"

namespace thaw::check {

class Linearity {
 public:
  using Id = Derivation::Id;

  // `parts` are the formula of a real result, or those of the two parts of a complex one.
  Linearity(Derivation& nodes, const std::vector<Id>& parts);

  bool is_sum_of_products() const { return is_sum_of_products_; }

  // A condition under which every order of working out the formula is exact; kNone if there is
  // none.
  Id IsExact(const Precision& precision);

  // 0 where the node is surely zero for any kernel, and elsewhere 1.
  Id Support(Id id);

 private:
  bool IsStep(Id id, bool may_divide);
  bool IsSmallAndWhole(Id id, const Precision& precision);
  // The formula with every sign dropped, which no partial result exceeds.
  Id Magnitude(Id id);

  Derivation& nodes_;
  std::vector<Id> parts_;
  bool is_sum_of_products_;
  std::map<Id, Id> magnitudes_;
  Derivation::Copies magnitude_tables_;
  std::map<const void*, bool> has_zeros_;  // By a tensor's address.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_LINEARITY_H_
