#include "thaw/check/seen_shapes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/case_file.h"
#include "thaw/check/report/words.h"
#include "thaw/core/file.h"

namespace thaw::check {
namespace {

constexpr int64_t kLargestKept = 4;

SeenShapes::OfRow ChooseShapes(const spec::Op& op, std::vector<CountedCall> calls) {
  SeenShapes::OfRow row = {{op.full_name, calls[0].backend, calls[0].dtype}};
  std::ranges::stable_sort(calls, std::greater(), &CountedCall::size);
  std::stable_sort(calls.begin() + std::min(kLargestKept, std::ssize(calls)), calls.end(),
                   [](const CountedCall& a, const CountedCall& b) { return a.count > b.count; });
  std::vector<std::string> misfits;
  for (const CountedCall& call : calls) {
    try {
      const Sample sample = OutlineOf(call, op);
      if (const std::optional<Refusal> refusal = OutsideDomain(sample))
        internal::Fail({refusal->reason});
      row.calls.push_back(sample);
    } catch (const Error& error) {
      misfits.emplace_back(error.what());
    }
  }
  if (!misfits.empty()) {
    row.remarks.push_back(
        internal::Concat({"the declaration does not allow ", Count(std::ssize(misfits), "shape"),
                          " that the program used: ", misfits[0]}));
  }
  if (row.calls.size() > SeenShapes::kMostInRow) {
    row.remarks.push_back(
        internal::Concat({"of the program's ", row.calls.size(), " shapes, the ",
                          SeenShapes::kMostInRow, " largest and commonest were used"}));
    row.calls.resize(SeenShapes::kMostInRow);
  }
  return row;
}

}  // namespace

SeenShapes::SeenShapes(const std::string& path, const spec::Declarations& declarations) {
  std::map<std::tuple<std::string, Backend, Dtype>, std::vector<CountedCall>> by_row;
  for (CountedCall& call : ParseShapes({path, internal::ReadFile(path, /*max_mib=*/64)})) {
    if (!call.name_space.empty() && call.name_space != declarations.name_space) continue;
    by_row[{call.op, call.backend, call.dtype}].push_back(std::move(call));
  }
  for (const spec::Op* op : declarations.ops()) {
    for (const spec::Row& row : op->rows) {
      const auto found = by_row.find({op->full_name, row.backend, row.dtype});
      if (found != by_row.end()) rows_.push_back(ChooseShapes(*op, std::move(found->second)));
    }
  }
  THAW_CHECK(!rows_.empty(), path, " has no call of any op of ", declarations.name_space);
}

}  // namespace thaw::check
