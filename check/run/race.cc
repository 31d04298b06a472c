#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <ctime>
#include <memory>
#include <new>
#include <thread>
#include <utility>

#include "thaw/check/run/call.h"
#include "thaw/check/run/excerpt.h"
#include "thaw/check/run/gpu.h"
#include "thaw/check/run/timed_calls.h"
#include "thaw/dispatch/python.h"
#include "thaw/dispatch/thread_routes.h"

namespace thaw::check {
namespace {

// A batch is long beside the clock's tick, and short beside the scheduler's, so that on a busy
// machine most batches run undisturbed.
constexpr double kCpuBatchSeconds = 50e-6;
constexpr double kGpuBatchSeconds = 200e-6;
constexpr int kMostPairs = 5;
constexpr double kRoundSeconds = 1e-3;
constexpr double kLongCallSeconds = 5e-3;

double Time(Backend backend, const std::function<void()>& work) {
  constexpr double kTick = 1e-9;
  if (backend == Backend::kCuda) return std::max(TimeOnGpu(work), kTick);
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::max(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                  kTick);
}

double ThreadSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// A call of that side has run out of memory.
struct Starvation {
  Side side;
};

// Times one request in pairs of batches, a batch for each side, and keeps a witness of the last.
//
// Both batches of a pair get one edition of the values, and no other pair gets it; the editions
// count down to 0. The pairs go up and down the sets in turn. So every other batch starts on the
// memory on which that side's last one ended, where a kernel that remembers its last call would
// take it for the same.
class Race {
 public:
  Race(const Bundle& bundle, const TimingRequest& request)
      : request_(request), workload_(request.workload) {
    const bool has_native = request.heat.sides.native;
    calls_.native = calls_.legacy =
        std::make_shared<TimedCalls>(bundle, request, has_native ? Side::kNative : Side::kLegacy);
    if (has_native && request.heat.sides.legacy && request.habits.legacy != request.habits.native) {
      calls_.legacy = std::make_shared<TimedCalls>(bundle, request, Side::kLegacy);
    }
    // Done later, this would move the memory that an adapter's copies get, and so set the call that
    // is verified apart from the others. It also shows a `cases` that fails, before any kernel can.
    witness_.arguments = calls_.native->DrawWatched(0);
    calls_.native->FillWatched(witness_.arguments, 0);
  }

  // Warms the side up, and chooses how many calls its batches have.
  void Calibrate(Side side) {
    const double wanted = request_.backend == Backend::kCuda ? kGpuBatchSeconds : kCpuBatchSeconds;
    const auto batch = [&] {
      warm_up_edition_ -= 2;
      return Batch(side, warm_up_edition_, /*rising=*/false);
    };
    batch_size_[side] = 1;
    double each = batch();
    if (each < kLongCallSeconds || workload_.call.size() < 1 << 16) each = std::min(each, batch());
    for (int i = 0; i < 2 && each < wanted && batch_size_[side] < calls_[side]->size(); ++i) {
      batch_size_[side] = std::min(static_cast<size_t>(wanted / each + 1), calls_[side]->size());
      each = std::min(each, batch());
    }
    pair_seconds_ += each * static_cast<double>(batch_size_[side]);
  }

  Round RunRound(int rounds_to_come) {
    const int fewest = request_.heat.rounds == 1 ? watched_pairs() : 1;
    const auto pairs =
        static_cast<int>(std::clamp<double>(kRoundSeconds / pair_seconds_, fewest, kMostPairs));
    BySide<std::vector<double>> seconds;
    std::vector<double> speedups;
    for (int i = 0; i < pairs; ++i) {
      const BySide<double> pair = RunPair((rounds_to_come + 1) * pairs - i - 1);
      for (const Side side : internal::kBothSides) seconds[side].push_back(pair[side]);
      speedups.push_back(request_.heat.sides.native ? pair.legacy / pair.native : 0);
    }
    return {{Median(seconds.legacy), Median(seconds.native)}, Median(speedups)};
  }

  Witness TakeWitness() {
    std::vector<TensorBase*> tensors;
    for (Value& argument : witness_.arguments) {
      auto* tensor = std::get_if<TensorBase>(&argument);
      if (tensor == nullptr) continue;
      if (workload_.excerpt == Excerpt::kWindows) *tensor = Windows(*tensor);
      tensors.push_back(tensor);
    }
    if (workload_.excerpt != Excerpt::kNoRepeats) return std::move(witness_);
    for (const Side side : internal::kBothSides) {
      for (std::vector<TensorBase>& outputs : witness_.outputs[side]) {
        // One of the wrong shape stays whole, for the judges to find.
        for (TensorBase& output : outputs) {
          if (output.sizes() == tensors[0]->sizes()) tensors.push_back(&output);
        }
      }
    }
    DropRepeats(tensors, kPeriod);
    return std::move(witness_);
  }

 private:
  int watched_pairs() const { return workload_.draws ? 2 : 1; }

  // On an even turn the last pair rises, and native goes first in it. Nothing in memory then holds
  // the answer, not even a buffer that the sides' adapters have both used.
  BySide<double> RunPair(int pairs_to_come) {
    const bool rising = (request_.heat.turn + pairs_to_come) % 2 == 0;
    const Side first = rising ? Side::kNative : Side::kLegacy;
    BySide<double> seconds;
    for (const Side side : {first, Other(first)}) {
      if (request_.heat.sides[side]) seconds[side] = Batch(side, pairs_to_come, rising);
    }
    return seconds;
  }

  // The seconds for one call.
  double Batch(Side side, int edition, bool rising) {
    const bool watched = edition >= 0 && edition < watched_pairs();
    const size_t size = batch_size_[side];
    for (size_t set = watched ? 1 : 0; set < size; ++set) calls_[side]->Fill(set, edition);
    if (watched) calls_[side]->FillWatched(witness_.arguments, edition);
    const internal::ThreadRoutes route(calls_[side]->op(), request_.names[side]);
    const internal::FreshResults fresh(workload_.form != internal::Form::kOut &&
                                       !IsInplace(workload_.form));
    double seconds = 0;
    try {
      seconds = Time(request_.backend, [&] {
        for (size_t i = 0; i < size; ++i) calls_[side]->Make(rising ? i : size - 1 - i);
      });
    } catch (const internal::OutOfMemoryError&) {
      throw Starvation{side};
    } catch (const std::bad_alloc&) {
      throw Starvation{side};
    }
    std::fesetenv(FE_DFL_ENV);  // One side's flush-to-zero must not speed up the other.
    if (watched) Keep(side);
    return seconds / static_cast<double>(size);
  }

  void Keep(Side side) {
    for (TensorBase& output : witness_.outputs[side].emplace_back(calls_[side]->Outputs())) {
      output = workload_.excerpt == Excerpt::kWindows
                   ? Windows(output)
                   : TensorBase::empty(output.sizes(), output.dtype()).copy_(output);
    }
  }

  const TimingRequest& request_;
  const Workload& workload_;
  BySide<std::shared_ptr<TimedCalls>> calls_;  // One for both, if they take the same layouts.
  BySide<size_t> batch_size_;
  double pair_seconds_ = 0;
  int warm_up_edition_ = 1;  // Odd, so that it never has the run of the last pair.
  Witness witness_;
};

// Returns whether the side took the arguments.
bool TryOut(Race& race, Side side, const std::function<void(Step)>& tell) {
  tell({Step::Kind::kCalling, side});
  try {
    race.Calibrate(side);
    return true;
  } catch (const internal::OutOfMemoryError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    tell({Step::Kind::kRefused, side, error.what()});
    return false;
  }
}

}  // namespace

void MeasureKernels(const Bundle& bundle, const TimingRequest& request,
                    const std::function<void(Step)>& tell) try {
  set_isa_ceiling(request.isa);
  SetThreads(request.heat.setting.threads);
  const double start = ThreadSeconds();
  Race race(bundle, request);
  const double setup_seconds = ThreadSeconds() - start;
  // Native first, so that a death of legacy's shows that native can do what legacy cannot.
  bool taken = true;
  for (const Side side : {Side::kNative, Side::kLegacy}) {
    if (request.heat.sides[side]) taken &= TryOut(race, side, tell);
  }
  tell({Step::Kind::kCalling});
  if (!taken) return tell({Step::Kind::kDone});
  for (int to_come = request.heat.rounds - 1; to_come >= 0; --to_come) {
    tell({.kind = Step::Kind::kRound, .round = race.RunRound(to_come)});
  }
  tell({.kind = Step::Kind::kDone, .setup_seconds = setup_seconds, .witness = race.TakeWitness()});
} catch (const Starvation& starvation) {
  tell({Step::Kind::kOutOfMemory, starvation.side});
} catch (const internal::OutOfMemoryError&) {
  tell({Step::Kind::kOutOfMemory});
} catch (const std::bad_alloc&) {
  tell({Step::Kind::kOutOfMemory});
} catch (const std::exception& error) {
  tell({.kind = Step::Kind::kBroken, .error = error.what()});
}

double MeasureBandwidth(const CopyRequest& request) try {
  const bool gpu = request.backend == Backend::kCuda;
  const int64_t bytes = int64_t{gpu ? 1024 : 256} << 20;
  const TensorBase from = TensorBase::empty({bytes}, Dtype::kUInt8, request.backend);
  const TensorBase to = TensorBase::empty({bytes}, Dtype::kUInt8, request.backend);
  const int64_t share = bytes / request.threads;
  const auto on_each_thread = [&](auto work) {
    std::vector<std::jthread> threads;
    threads.reserve(request.threads);
    for (int i = 0; i < request.threads; ++i) {
      threads.emplace_back(work, to.data_ptr<uint8_t>() + i * share,
                           from.data_ptr<uint8_t>() + i * share);
    }
  };
  // Untouched pages are all the same page.
  if (!gpu) {
    on_each_thread([&](uint8_t* /*target*/, uint8_t* source) { std::memset(source, 1, share); });
  }
  double least = INFINITY;
  for (int i = 0; i < 5; ++i) {
    least = std::min(least, Time(request.backend, [&] {
                       if (gpu) {
                         to.copy_(from);
                       } else {
                         on_each_thread([&](uint8_t* target, uint8_t* source) {
                           std::memcpy(target, source, share);
                         });
                       }
                     }));
  }
  return 2 * static_cast<double>(bytes) / least;
} catch (const internal::OutOfMemoryError&) {
  return 0;
}

}  // namespace thaw::check
