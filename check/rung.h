// The arguments of one size, and the search for ones whose results can show a fault.

#ifndef THAW_CHECK_RUNG_H_
#define THAW_CHECK_RUNG_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/check.h"
#include "thaw/check/report/timing.h"

namespace thaw::check {

struct Workload;

class Rung {
 public:
  // From the declaration alone, with a largest tensor as near to each of `sizes` as the op allows.
  // They rise strictly in size.
  static std::vector<Rung> Plan(const RowKey& key, const std::vector<int64_t>& sizes,
                                Style style = {});

  // That of an entry of the op's `sizes`; nothing if the op takes no such arguments.
  static std::optional<Rung> Declared(const RowKey& key, size_t entry);

  // That of a call which a program has made.
  static std::optional<Rung> Like(const RowKey& key, const cases::Call& call);

  const RowKey& key() const { return key_; }
  const Workload& workload() const { return *workload_; }

  int64_t numel() const;       // Of the largest tensor.
  int64_t bytes() const;       // Read and written by one call, if it touches each element once.
  std::string shapes() const;  // "a[8, 8] x[8]".
  double work() const { return work_; }  // Terms, in an op that has tiles; otherwise numel().
  bool is_judged_whole() const;
  bool is_usual() const { return style_.is_usual(); }

  // Whether a divergence that asks nothing of the values lets legacy fail on these arguments.
  bool MayLegacyFail() const;

  // Changes the workload for another of its size, since its results could show nothing. When there
  // is none left to try, it goes back to the first and returns false.
  bool Redraw(bool overflows);

  // Keeps the workload for good.
  void Settle() { settled_ = true; }

 private:
  Rung(const RowKey& key, Workload workload, Style style);

  RowKey key_;
  std::shared_ptr<const Workload> first_;
  Style first_style_;
  std::shared_ptr<const Workload> workload_;
  Style style_;
  double work_;
  size_t styles_tried_ = 0;
  bool keeps_shapes_ = false;
  bool damped_ = false;
  bool settled_ = false;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUNG_H_
