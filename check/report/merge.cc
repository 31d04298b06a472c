#include <algorithm>
#include <map>

#include "thaw/check/report/result.h"
#include "thaw/core/error.h"

namespace thaw::check {
namespace {

// Puts back what a saved row leaves out of whether it has failed.
RowReport AsJudged(RowReport row, const Report& shard) {
  row.sides.native.present = !shard.passed();
  return row;
}

}  // namespace

Report Merge(const std::vector<Report>& shards, const std::vector<std::string>& paths) {
  const Report& first = shards[0];
  std::map<int64_t, size_t> places;
  for (size_t i = 0; i < shards.size(); ++i) {
    const Report& each = shards[i];
    THAW_CHECK(each.shard, paths[i],
               " is not the report of a shard; make it with `thaw check --shard I/N`");
    const auto same = [&](bool is_same, const char* what) {
      THAW_CHECK(is_same, paths[0], " and ", paths[i], " are not of one run: they differ in ",
                 what);
    };
    same(each.name_space == first.name_space, "their namespace");
    same(each.build == first.build, "their build");
    same(each.seed == first.seed, "their seed");
    same(each.shard->count == first.shard->count, "the number of shards");
    same(each.shard->rows == first.shard->rows, "the rows that were selected");
    const auto [earlier, is_new] = places.emplace(each.shard->index, i);
    THAW_CHECK(is_new, paths[earlier->second], " and ", paths[i], " are the same shard");
  }
  const auto [index, count, rows] = first.shard.value();
  for (int64_t i = 0; i < count; ++i) {
    THAW_CHECK(places.contains(i), "the report of shard ", i + 1, "/", count, " is missing");
  }
  Report whole = {.name_space = first.name_space, .seed = first.seed, .build = first.build};
  for (int64_t i = 0; i < rows; ++i) {
    const size_t place = places.at(i % count);
    THAW_CHECK(i / count < std::ssize(shards[place].rows), paths[place], " lacks some of its rows");
    const RowReport& row = shards[place].rows[i / count];
    THAW_CHECK(FindRow(whole.rows, row.name) == nullptr, "several of the reports have ", row.name);
    whole.rows.push_back(AsJudged(row, shards[place]));
  }
  whole.require_cuda = std::ranges::any_of(shards, &Report::require_cuda);
  whole.saved_as_passed = std::ranges::all_of(shards, &Report::passed) &&
                          std::ranges::any_of(whole.rows, &RowReport::was_checked);
  return whole;
}

}  // namespace thaw::check
