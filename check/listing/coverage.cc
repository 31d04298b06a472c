#include "thaw/check/listing/coverage.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

namespace thaw::check {
namespace {

using Code = std::span<const Listing::Instruction>;
using enum Listing::Kind;

// Which instructions can follow `first`, up to and with the next marks, or on past them. No
// exception is thrown on the way.
std::set<size_t> Flow(Code code, size_t first, bool past_marks) {
  std::set<size_t> seen;
  std::vector<size_t> open = {first};
  while (!open.empty()) {
    const size_t i = open.back();
    open.pop_back();
    if (i >= code.size() || !seen.insert(i).second || (code[i].kind == kMark && !past_marks))
      continue;
    const Listing::Kind kind = code[i].kind;
    if ((kind == kJump || kind == kBranch) && code[i].target <= code.back().at) {
      open.push_back(PlaceOfInstruction(code, code[i].target));
    }
    for (size_t to = 0; kind == kComputedJump && past_marks && to < code.size(); ++to) {
      open.push_back(to);
    }
    if (kind != kJump && kind != kComputedJump && kind != kReturn) open.push_back(i + 1);
  }
  return seen;
}

// Whether the block is there only for when a check has failed.
bool OnlyComplains(Code code, size_t mark) {
  const auto first = std::ranges::find_if(code.subspan(mark + 1), [](const auto& each) {
    return each.kind != kPlain && each.kind != kFiller;
  });
  return first != code.end() && first->kind == kComplaint;
}

// The last branch of a block that has run, if the block has never gone to one of those that can
// follow it. An `if` without an `else` has no block for the way that skips it. A follower that
// `is_listed` as a line of its own that never ran has been reported already.
std::optional<size_t> FindOneWayBranch(Code code, const std::set<size_t>& block,
                                       const std::set<uint64_t>& followers,
                                       const std::function<bool(size_t)>& is_listed) {
  std::optional<size_t> branch;
  int taken = 0;
  int idle = 0;
  for (const size_t i : block) {
    if (code[i].kind == kBranch) branch = i;
    if (code[i].kind != kMark || i + 1 == code.size() || OnlyComplains(code, i)) continue;
    if (followers.contains(code[i + 1].at)) {
      ++taken;
    } else if (!is_listed(i)) {
      ++idle;
    }
  }
  return taken > 0 && idle > 0 ? branch : std::nullopt;
}

}  // namespace

Tallies TallyLines(const Listing& listing, const std::vector<const Listing::Function*>& functions,
                   const Flows& reached) {
  Tallies lines;
  std::vector<std::pair<const Listing::Function*, size_t>> blocks;  // That have run.
  const auto counts = [&](const Listing::Instruction& each) {
    return each.line >= 0 && !listing.line(each.line).is_binding && each.kind != kJump &&
           each.kind != kFiller;
  };
  for (const Listing::Function* function : functions) {
    const Code code = function->code;
    if (std::ranges::none_of(code, counts)) continue;
    // The rest runs only if something throws, and most of it is the compiler's own cleaning up.
    const std::set<size_t> usual = Flow(code, 0, /*past_marks=*/true);
    for (size_t mark = 0; mark + 1 < code.size(); ++mark) {
      if (code[mark].kind != kMark || OnlyComplains(code, mark)) continue;
      const bool ran = reached.contains(code[mark + 1].at);
      if (!ran && !usual.contains(mark)) continue;
      const std::set<size_t> block = Flow(code, mark + 1, /*past_marks=*/false);
      if (counts(code[mark])) lines[listing.line(code[mark].line)].ran |= ran;
      for (const size_t i : block) {
        if (counts(code[i]) && code[i].kind != kMark) lines[listing.line(code[i].line)].ran |= ran;
      }
      if (ran) blocks.emplace_back(function, mark);
    }
  }
  for (const auto& [function, mark] : blocks) {
    const Code code = function->code;
    const auto is_listed = [&](size_t i) {
      return counts(code[i]) && !lines[listing.line(code[i].line)].ran;
    };
    const std::optional<size_t> branch = FindOneWayBranch(
        code, Flow(code, mark + 1, /*past_marks=*/false), reached.at(code[mark + 1].at), is_listed);
    if (branch && counts(code[*branch]) && !function->padded_lines.contains(code[*branch].line)) {
      lines[listing.line(code[*branch].line)].has_idle_branch = true;
    }
  }
  return lines;
}

Coverage SumUp(const Tallies& own, const Tallies& others) {
  Coverage coverage;
  for (const auto& [line, tally] : own) {
    if (!tally.ran && others.contains(line) && others.at(line).ran) continue;
    ++coverage.lines;
    coverage.lines_reached += tally.ran ? 1 : 0;
    if (!tally.ran) coverage.unreached.push_back(to_string(line));
    if (tally.ran && tally.has_idle_branch) coverage.partly_reached.push_back(to_string(line));
  }
  return coverage;
}

std::vector<std::string> UnmarkedFunctions(const std::vector<const Listing::Function*>& functions) {
  std::vector<std::string> names;
  for (const Listing::Function* function : functions) {
    // Names that start so are the compiler's own, such as __mulsc3.
    const bool is_users = !function->name.starts_with("__") && !function->name.starts_with("_ZNS");
    if (is_users && std::ranges::count(function->code, kMark, &Listing::Instruction::kind) == 0) {
      names.push_back(function->name);
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace thaw::check
