// Counting calls, by their kernel and by their shapes.

#ifndef THAW_DISPATCH_TALLY_H_
#define THAW_DISPATCH_TALLY_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "thaw/dispatch/select.h"

namespace thaw::internal {

class Tally {
 public:
  enum Subject : uint8_t { kCalls = 1, kShapes = 2 };

  static constexpr int kShapesFormat = 1;

  // Whether each call must take a detour, to be added.
  static bool is_on() { return subjects_.load(std::memory_order_relaxed) != 0; }

  // The routes must then be published again.
  static void Switch(Subject subject, bool on);

  // Turns kShapes on if THAW_SHAPES_FILE is set, and adds them to that file as the process exits.
  static void FollowEnvironment();

  static void Add(const ErasedCall& call, const TableRow& row, std::string_view side);

  static std::map<std::string, uint64_t> CallsOfCandidates(const TableRow& row);

  // Forgets the candidates' calls and the shapes.
  static void Reset();

  // Adds the shapes to those that the file has, and forgets them. docs/rollout.md has the format.
  static void SaveShapes(const std::string& path);

 private:
  static constinit inline std::atomic<uint8_t> subjects_ = 0;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_TALLY_H_
