// How a row shares out its time when the user's code is slow. Samples that are cheap for everyone
// get all their trials, and never come here for leave.

#ifndef THAW_CHECK_JUDGE_PACE_H_
#define THAW_CHECK_JUDGE_PACE_H_

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Whatever runs the user's code.
enum class Party : uint8_t { kLegacy, kNative, kReference, kCases };

constexpr Party PartyOf(Side side) {
  return side == Side::kLegacy ? Party::kLegacy : Party::kNative;
}

// What a sample asks of whoever runs it, counted from its shapes.
struct Load {
  static Load Of(const Sample& sample);

  // Whether it visits each element many times, as a matrix product does.
  bool is_nested() const;

  double work = 0;      // In innermost terms.
  double elements = 0;  // Of all its tensors.
  int64_t size = 0;     // Of the largest.
};

// The claim that a costly sample has on a row's time.
enum class Priority : uint8_t {
  kSpare,     // It is run while time is left.
  kRung,      // Of the ladder to the largest sample. It is run unless one call would take too long.
  kDeclared,  // Under `sizes`.
};

// How much a party matters to the judging of a sample.
enum class Need : uint8_t {
  kHelpful,  // Another judges every element.
  kNeeded,   // Without it some elements would be held to nothing.
  kTested,   // It is what the row speaks for.
};

// Threads may share one.
class Pace {
 public:
  // The quickest of a party's calls on one sample, and all of them, in seconds of processor time.
  void Note(Party party, const Load& load, double quickest, double all);

  // The seconds that one call will take, by those that were noted.
  double Predict(Party party, const Load& load) const;

  bool IsSlow(Party party, const Load& load) const;

  // Whether the sample should wait until the cheap ones are done, and then ask for a Grant.
  bool IsCostly(const Load& load) const;

  // How many of the calls that are `wanted` on a costly sample the party is to make; maybe none.
  int64_t Grant(Party party, Need need, const Load& load, Priority priority, int64_t wanted);

  // Whether the party has been refused a sample, and has taken none that asks as much as this.
  bool IsBeyond(Party party, const Load& load) const;

  // A sentence for each party that was given less than all.
  std::vector<std::string> Remarks() const;

 private:
  // How long calls take, against one measure of their samples.
  class Curve {
   public:
    void Add(double measure, double seconds);
    // Drops what was far slower for no more work, as a call is that imports or starts a GPU.
    void ForgetStartUp(double measure, double seconds);
    // With `may_bend`, time may grow faster than the measure does.
    double Predict(double measure, bool may_bend) const;
    // Whether any call has been long enough to predict others by.
    bool is_telling() const { return is_telling_; }
    // How badly it has predicted those calls.
    double misfit() const { return misfit_; }

   private:
    // The sums over the calls whose measure has one power of two.
    struct Octave {
      double measure = 0;
      double seconds = 0;
      double count = 0;
    };

    std::map<int, Octave> octaves_;
    bool is_telling_ = false;
    double misfit_ = 0;
  };

  struct Account {
    // Without a formula the work is a guess, which the elements may beat, as in a histogram.
    Curve by_work;
    Curve by_elements;
    Load largest;          // That it has run.
    double refused = 0;    // The most work of a sample that it was spared.
    int64_t asked = 0;     // Costly samples,
    int64_t granted = 0;   // those that it got,
    int64_t thinned = 0;   // and those that it got with fewer trials.
    double on_rungs = 0;   // Seconds.
    double on_spares = 0;  // Likewise.
    double* paying = nullptr;
    bool has_started = false;
  };

  static double Predict(const Account& account, const Load& load);
  int64_t Afford(const Account& account, Need need, const Load& load, Priority priority) const;

  mutable std::mutex mutex_;
  std::array<Account, 4> accounts_;  // By party.
  double handled_ = 0;               // The elements of the costly samples so far.
};

// A costly sample's place in the order in which they are taken.
struct Appointment {
  int64_t index;  // In the row's plan.
  Load load;
  Priority priority = Priority::kSpare;
};

// Makes rungs of the largest and of ever smaller ones, and puts them first with the smallest ahead,
// so that each is predicted from the last. The spares follow in an order that gives each size about
// the same time, wherever it is cut short.
std::vector<Appointment> Arrange(std::vector<Appointment> costly);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_PACE_H_
