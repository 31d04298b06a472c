#include "thaw/check/listing/coverage.h"

#include <algorithm>

namespace thaw::check {
namespace {

using Code = std::span<const Listing::Instruction>;
using enum Listing::Kind;

// Which instructions can follow `first`, with or without going on past a mark. No exception is
// thrown on the way.
std::set<size_t> Flow(Code code, size_t first, bool past_marks) {
  std::set<size_t> seen;
  std::vector<size_t> open = {first};
  while (!open.empty()) {
    const size_t i = open.back();
    open.pop_back();
    if (i >= code.size() || (code[i].kind == kMark && i != first && !past_marks)) continue;
    if (!seen.insert(i).second) continue;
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

}  // namespace

Tallies TallyLines(const Listing& listing, const std::vector<const Listing::Function*>& functions,
                   const std::set<uint64_t>& reached) {
  Tallies lines;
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
      for (const size_t i : Flow(code, mark, /*past_marks=*/false)) {
        if (counts(code[i])) lines[listing.line(code[i].line)].ran |= ran;
      }
      if (!ran && counts(code[mark])) lines[listing.line(code[mark].line)].has_idle_branch = true;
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
