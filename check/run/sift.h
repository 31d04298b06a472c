// A quick look at the results of a sweep, on the device that has them. Like the judges' Screen it
// never condemns one: a chunk that it does not clear goes to the judges whole.

#ifndef THAW_CHECK_RUN_SIFT_H_
#define THAW_CHECK_RUN_SIFT_H_

#include <cstdint>

#include "thaw/check/oracle/ruler.h"
#include "thaw/check/oracle/tape.h"

namespace thaw::check {

// Legacy, and native on each instruction set.
inline constexpr int kMostSweptCalls = 4;

// What a chunk's results are held to. With an empty one, only the inputs are looked at.
struct Mesh {
  struct Standard {
    int ulps;       // The step that gives the contract's bound.
    double record;  // A greater error than this, in ULP, is news.
  };

  Tape tape;
  int truth = 0;  // The step that gives it.
  int calls = 0;
  Standard standards[kMostSweptCalls] = {};
  bool has_both_sides = false;  // Then legacy's call is the first, and is paired with the second.
  double distance = 0;          // The greatest between those two so far, in ULP.
};

// The floats whose bit patterns run from `first` up, and what each call has made of them.
struct SweptChunk {
  uint32_t first;
  int64_t count;
  uint32_t* inputs;
  const float* results[kMostSweptCalls];
};

struct Sifted {
  bool is_in_doubt = false;
  bool has_input_changed = false;
  double distance = 0;  // As the mesh's, with this chunk.
};

void CountOnHost(const SweptChunk& chunk);
Sifted SiftOnHost(const Mesh& mesh, const SweptChunk& chunk);

// On the default stream. The second waits for it.
void CountOnGpu(const SweptChunk& chunk);
Sifted SiftOnGpu(const Mesh& mesh, const SweptChunk& chunk);

// The ULP that a result may be off, and be of no interest.
constexpr double QuietUlps(Ball<double> ulps, double record) {
  const double allowed = (ulps.mid - ulps.radius) * Ruler<double>::kDown;
  return record < allowed ? record : allowed;
}

constexpr bool IsQuiet(const Ruler<double>& ruler, double got, Ball<double> truth, double ulps) {
  const double distance = ruler.Distance(got, truth);
  return ruler.IsInRange(truth) & (distance <= ulps * ruler.FloatUlp(ruler.Least(truth))) &
         (distance <= ruler.max());
}

// Whether two results are more than so many ULP apart. A lone NaN is.
constexpr bool AreFurther(const Ruler<double>& ruler, double p, double q, double ulps) {
  const double least = std::fabs(q) < std::fabs(p) ? std::fabs(q) : std::fabs(p);
  return (p != q) & ((p == p) | (q == q)) & !(std::fabs(p - q) <= ulps * ruler.FloatUlp(least));
}

constexpr double UlpsApart(const Ruler<double>& ruler, double p, double q) {
  const double apart = std::fabs(p - q) / ruler.FloatUlp(std::fmin(std::fabs(p), std::fabs(q)));
  return apart == apart ? apart : Ball<double>::Limits::infinity();
}

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_SIFT_H_
