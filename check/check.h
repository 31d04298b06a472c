// The parity engine: legacy against native against the reference.
//
// A Sampler makes arguments from the declaration, and Trials say how to pass them. An Examiner has
// a Crew of worker processes make the calls, and the judges hold the outcomes to the contracts. A
// Ledger gathers what they find; each finding is shrunk; and the result is a RowReport.

#ifndef THAW_CHECK_CHECK_H_
#define THAW_CHECK_CHECK_H_

#include <optional>
#include <string>
#include <vector>

#include "thaw/check/options.h"
#include "thaw/check/report/result.h"
#include "thaw/check/run/subject.h"
#include "thaw/spec/model.h"

namespace thaw::check {

struct RowKey {
  RowName name() const { return {op->full_name, row->backend, row->dtype, row->candidate()}; }

  const spec::Op* op;
  const spec::Row* row;
};

struct Selection {
  std::string op = "*";  // A glob.
  std::optional<Backend> backend = std::nullopt;
  std::optional<Dtype> dtype = std::nullopt;
  std::string candidate = "*";  // A glob, for which a row without one is "native".
};

// Throws an Error that says why if there are no such rows.
std::vector<RowKey> Select(const Subject& subject, const Selection& selection);

// If Bazel has split the test that is running.
std::optional<Shard> ShardOfTest();

// All of them if there is no shard.
std::vector<RowKey> RowsOf(const std::optional<Shard>& shard, const std::vector<RowKey>& rows);

// Whether this machine has the row's device.
bool CanRunHere(const RowKey& key);

// Checks the rows, and the cases that are saved beside their declarations. Kernels run in other
// processes only; see worker.h. Throws an Error if the kernels or those cases cannot be loaded. Any
// other error stops only its own row.
Report Check(const Subject& subject, const std::vector<RowKey>& rows, const Options& options = {});

// Runs one case again. Throws an Error if the subject cannot take it.
Report Replay(const Subject& subject, const cases::SavedCase& saved, const Options& options = {});

// By the magnitude of the first input for an elementwise op, and by size for the others.
Profile MeasureProfile(const Subject& subject, const RowKey& key, const Options& options = {});

}  // namespace thaw::check

#endif  // THAW_CHECK_CHECK_H_
