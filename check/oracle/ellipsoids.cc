#include "thaw/check/oracle/ellipsoids.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace thaw::check {
namespace {

constexpr Number kUnitError = std::numeric_limits<Number>::epsilon();
// Covers the rounding of a few thousand sums and products of positive numbers.
constexpr Number kUpwards = 1 + 0x1p-48L;
// Between these, no square overflows, and what underflows is far below the last digit of a norm.
constexpr Number kLeastError = 0x1p-7000L;
constexpr Number kLargestError = 0x1p7000L;
constexpr Number kNegligible = 0x1p-8000L;

Number NormOf(const std::vector<Number>& row) {
  Number squares = 0;
  for (const Number x : row) squares += x * x;
  return std::sqrt(squares) * kUpwards;
}

}  // namespace

Ellipsoids::Member* Ellipsoids::Find(int element) {
  if (element < 0) return nullptr;
  std::vector<Member>& members = groups_[places_[element].group].members;
  const auto member = std::ranges::find(members, element, &Member::element);
  return member == members.end() ? nullptr : &*member;
}

// The group for a new element, which has as many of the terms' elements as can be had.
int Ellipsoids::Join(std::span<const Term> terms) {
  int joined = -1;
  for (const bool feedback : {true, false}) {
    for (const Term& term : terms) {
      if (term.element < 0 || term.is_feedback != feedback) continue;
      const Place place = places_[term.element];
      Group& group = groups_[place.group];
      const Member* member = Find(term.element);
      const int64_t age = member != nullptr ? member->age : group.steps - place.birth;
      if (age < kMostInUse && (feedback || member != nullptr)) {
        group.reach = std::max(group.reach, static_cast<int>(age) + 1);
      }
      if (member == nullptr || place.group == joined) continue;
      if (joined < 0) {
        joined = place.group;
      } else if (groups_[joined].members.size() + group.members.size() < kMostMembers) {
        Merge(place.group, joined);
      }
    }
  }
  if (joined < 0) groups_.emplace_back();
  return joined < 0 ? static_cast<int>(groups_.size()) - 1 : joined;
}

void Ellipsoids::Merge(int from, int into) {
  Group source = std::exchange(groups_[from], {.members = {}, .steps = groups_[from].steps});
  Group& group = groups_[into];
  const size_t before = group.members.size();
  for (Member& member : source.members) {
    member.row.insert(member.row.begin(), group.columns, 0);
    member.ancestors <<= before;
    places_[member.element].group = into;
    group.members.push_back(std::move(member));
  }
  group.columns += source.columns;
  group.mass += source.mass;
  group.reach = std::max(group.reach, source.reach);
  group.most = std::min(group.most + source.most, kMostMembers);
}

Ellipsoids::Element Ellipsoids::Add(std::span<const Term> terms, Number residual) {
  const auto most = [](const Term& term) {
    return std::max(-term.coefficient.low, term.coefficient.high);
  };
  Number plain = residual;
  Number gain = 0;
  bool is_related = false;
  for (const Term& term : terms) {
    plain += most(term) * term.radius;
    gain += most(term);
    is_related |= term.element >= 0;
  }
  plain = plain * kUpwards + kLeastError;
  if ((gain <= 1 && !is_related) || !(plain < kLargestError)) return {-1, plain};

  const int joined = Join(terms);
  Group& group = groups_[joined];
  const Number length = std::sqrt(group.mass) * kUpwards;
  const auto element = static_cast<int>(places_.size());
  Member added = {element, std::vector<Number>(group.columns + 1), 0};
  Number fresh = residual;
  for (const Term& term : terms) {
    const bool is_here = term.element >= 0 && places_[term.element].group == joined;
    const Member* member = is_here ? Find(term.element) : nullptr;
    if (member == nullptr) {
      fresh += most(term) * term.radius;
      continue;
    }
    const Number factor = term.coefficient.low;
    for (size_t k = 0; k < member->row.size(); ++k) added.row[k] += factor * member->row[k];
    const Number rounding =
        static_cast<Number>(terms.size() + 1) * kUnitError * member->norm * length;
    fresh += (term.coefficient.high - factor) * term.radius +
             std::fabs(factor) * (member->slack + rounding);
    added.ancestors |= member->ancestors;
    added.ancestors.set(member - group.members.data());
  }
  added.row.back() = fresh * kUpwards + kLeastError;
  added.norm = NormOf(added.row);
  if (!(added.norm < kLargestError)) return {-1, plain};

  for (size_t i = 0; i < group.members.size(); ++i) group.members[i].age += added.ancestors[i];
  ++group.columns;
  ++group.mass;
  ++group.steps;
  const Number radius = std::min(plain, added.norm * std::sqrt(group.mass) * kUpwards);
  places_.push_back({joined});
  group.members.push_back(std::move(added));
  if (group.members.size() >= group.most) Compress(group);
  return {element, radius};
}

// Forgets the members that are too old to be used again, and makes the rows of the rest triangular.
void Ellipsoids::Compress(Group& group) {
  constexpr size_t kLeastRoom = 6;
  std::vector<size_t> kept;
  for (size_t i = 0; i < group.members.size(); ++i) {
    const Member& member = group.members[i];
    places_[member.element].birth = group.steps - member.age;
    if (member.age < group.reach) kept.push_back(i);
  }
  if (kept.size() > kMostInUse) kept.erase(kept.begin(), kept.end() - kMostInUse);
  std::vector<Member> members;
  members.reserve(group.members.size());
  for (const size_t old : kept) {
    Member& member = members.emplace_back(std::move(group.members[old]));
    const std::bitset<kMostMembers> ancestors = std::exchange(member.ancestors, {});
    for (size_t i = 0; i < kept.size(); ++i) member.ancestors[i] = ancestors[kept[i]];
    member.row.resize(group.columns);
  }

  int64_t rotations = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    for (size_t k = i + 1; k < group.columns; ++k) {
      const Number a = members[i].row[i];
      const Number b = members[i].row[k];
      if (std::fabs(b) < kNegligible) continue;
      const Number inverse = 1 / std::sqrt(a * a + b * b);
      const Number cosine = a * inverse;
      const Number sine = b * inverse;
      for (Member& member : std::span(members).subspan(i)) {
        const Number x = member.row[i];
        const Number y = member.row[k];
        member.row[i] = cosine * x + sine * y;
        member.row[k] = cosine * y - sine * x;
      }
      ++rotations;
    }
    members[i].row.resize(std::min(i + 1, group.columns));
  }
  // A computed rotation moves a row by under 6 epsilons of its norm from where an exact one would
  // (Higham, Accuracy and Stability of Numerical Algorithms, lemma 19.8), and so does the zero that
  // it leaves.
  const Number drift = static_cast<Number>(12 * (rotations + 1)) * kUnitError;
  for (Member& member : members) {
    member.slack = (member.slack + drift * member.norm * std::sqrt(group.mass)) * kUpwards;
    member.norm *= (1 + drift) * kUpwards;
  }
  group.columns = std::min(group.columns, members.size());
  group.most = members.size() + std::max(members.size(), kLeastRoom);
  group.members = std::move(members);
}

}  // namespace thaw::check
