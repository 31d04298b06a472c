#include "thaw/check/judge/insights.h"

#include <algorithm>

#include "thaw/core/text.h"

namespace thaw::check {

bool Weaknesses::IsCaught(const Decoy& decoy) const {
  const std::scoped_lock lock(mutex_);
  return caught_.contains(decoy) && caught_.at(decoy);
}

void Weaknesses::Note(const Decoy& decoy, bool is_caught) {
  const std::scoped_lock lock(mutex_);
  caught_[decoy] |= is_caught;
}

std::vector<std::string> Weaknesses::List() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::vector<std::string>> by_output;
  for (const auto& [decoy, is_caught] : caught_) {
    if (!is_caught) by_output[decoy.first].push_back(decoy.second);
  }
  std::vector<std::string> list;
  list.reserve(by_output.size());
  for (const auto& [output, decoys] : by_output)
    list.push_back(internal::Join(decoys, " or ") + " for " + output);
  return list;
}

// The first samples are tiny, and many guesses fit those. So the later ones must be ever longer.
bool Diagnoses::Wants(Side side, int64_t terms) const {
  constexpr int kOfAnyLength = 4;
  const std::scoped_lock lock(mutex_);
  return polls_[side].samples < kOfAnyLength || terms >= 2 * polls_[side].most_terms;
}

void Diagnoses::Vote(Side side, int64_t terms, const std::vector<std::string>& guesses) {
  const std::scoped_lock lock(mutex_);
  Poll& poll = polls_[side];
  ++poll.samples;
  poll.most_terms = std::max({poll.most_terms, terms, int64_t{1}});
  for (const std::string& guess : guesses) {
    const auto known = std::ranges::find(poll.votes, guess, &std::pair<std::string, int>::first);
    ++(known == poll.votes.end() ? poll.votes.emplace_back(guess, 0) : *known).second;
  }
}

bool Diagnoses::MayBeRounding(Side side) const {
  const std::scoped_lock lock(mutex_);
  return polls_[side].is_rounding != false;
}

void Diagnoses::NoteRounding(Side side, bool explains_sample) {
  const std::scoped_lock lock(mutex_);
  polls_[side].is_rounding = polls_[side].is_rounding.value_or(true) && explains_sample;
}

// A sample with extreme values may fit no guess, so three in four must.
std::string Diagnoses::Of(Side side) const {
  const std::scoped_lock lock(mutex_);
  const Poll& poll = polls_[side];
  if (poll.is_rounding == true) return "that is rounding alone, which `contract: auto` allows";
  const auto best = std::ranges::max_element(poll.votes, {}, &std::pair<std::string, int>::second);
  return best != poll.votes.end() && 4 * best->second >= 3 * poll.samples
             ? "it looks " + best->first
             : "";
}

}  // namespace thaw::check
