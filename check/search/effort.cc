#include "thaw/check/search/effort.h"

#include <cmath>

#include "thaw/check/cases/work.h"

namespace thaw::check {

double EffortToInspect(const Sample& sample, int64_t steps) {
  return kEffortOfCall + 0.015 * static_cast<double>(steps) + 0.02 * ElementsOf(sample);
}

double EffortToJudge(const Sample& sample) {
  double nodes = 0;
  for (const spec::Expr& formula : sample.op->reference) nodes += spec::CountNodes(formula);
  for (const spec::Part& part : sample.op->where) nodes += spec::CountNodes(part.expr);
  return 2 * kEffortOfCall + 0.03 * ElementsOf(sample) + 0.005 * WorkOf(sample) +
         0.03 * nodes * static_cast<double>(sample.size());
}

// Those that are there for their values alone are kept apart from the others of their size.
Ration::Account& Ration::AccountOf(const Sample& sample) {
  return accounts_[{std::ilogb(WorkOf(sample) + 1), sample.brief}];
}

bool Ration::Takes(const Sample& sample) {
  Account& account = AccountOf(sample);
  if (++account.passed_over < std::exp2(std::floor(account.spent / share_))) return false;
  account.passed_over = 0;
  return true;
}

}  // namespace thaw::check
