// The timed calls of one workload, and the arguments that they are given.

#ifndef THAW_CHECK_RUN_TIMED_CALLS_H_
#define THAW_CHECK_RUN_TIMED_CALLS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "thaw/check/bundle.h"
#include "thaw/check/run/random.h"
#include "thaw/check/run/timing_protocol.h"

namespace thaw::check {

// Several sets of arguments and results on the device, so that the calls of a batch can each have
// values of their own, which are put in place before the clock starts. The first set is the one
// whose results are kept.
class TimedCalls {
 public:
  // The tensors lie as `side` takes them.
  TimedCalls(const Bundle& bundle, const TimingRequest& request, Side side);

  const internal::OpTable& op() const { return op_; }

  // The most calls that a batch can have.
  size_t size() const { return sets_.size(); }

  // Gives a set the values of that edition. Those of neighbouring sets, and those of one set in
  // successive editions, differ in their order and in their range, so that even their sums differ.
  void Fill(size_t set, int edition);

  // The arguments of the first set in that edition, on the host, with the outliers near their ends.
  std::vector<Value> DrawWatched(int edition) const;

  // Gives the first set those arguments, and poisons what its call is to write.
  void FillWatched(const std::vector<Value>& arguments, int edition);

  void Make(size_t set);

  // Of the first set, as the op takes it. Null if there is no such argument.
  const Value* FindArgument(std::string_view name) const;

  // What the last call of the first set wrote, in the order of Op::outputs().
  std::vector<TensorBase> Outputs() const;

 private:
  struct Set {
    std::vector<Value> arguments;  // As a Call has them.
    std::vector<Value> passed;     // As the op takes them.
    std::vector<TensorBase> results;
  };

  TensorBase Allocate(IntArrayRef sizes, Dtype dtype) const;
  Random RandomFor(size_t set, int edition) const;
  std::vector<Value> Draw(size_t set, int edition, bool with_outliers) const;
  void Pass(Set& set) const;
  void Load(Set& set, const std::vector<Value>& arguments) const;
  void Reseed(int edition) const;

  const internal::OpTable& op_;
  const TimingRequest& request_;
  const Workload& workload_;
  const Hooks* hooks_ = nullptr;  // Null unless the op has `cases`.
  Generator generator_;
  std::vector<TensorBase> runs_;  // Of each tensor argument, on the device.
  std::vector<Set> sets_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_TIMED_CALLS_H_
