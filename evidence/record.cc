#include "thaw/evidence/record.h"

#include <algorithm>
#include <filesystem>

namespace thaw::evidence {

std::map<const spec::FileDecl*, std::vector<check::RowKey>> RowsToRecord(
    const check::Subject& subject, const check::Selection& selection) {
  std::map<const spec::FileDecl*, std::vector<check::RowKey>> by_file;
  for (const check::RowKey& key : Select(subject, selection)) {
    if (!key.row->has(Side::kLegacy)) continue;
    const spec::FileDecl& file =
        *std::ranges::find_if(subject.declarations().files, [&](const spec::FileDecl& each) {
          return std::ranges::count(each.ops, key.op->full_name, &spec::Op::full_name) > 0;
        });
    THAW_CHECK(std::filesystem::exists(file.path), "cannot find ", file.path,
               ", which its record goes beside; run this at the root of its workspace");
    std::vector<check::RowKey>& keys = by_file[&file];
    if (keys.empty() || keys.back().name().declared() != key.name().declared()) keys.push_back(key);
  }
  THAW_CHECK(!by_file.empty(), "there is no legacy kernel to record");
  return by_file;
}

check::Recording RecordUpdate::Add(const check::RowKey& key) {
  check::Recording recording =
      RecordLegacy(subject_, key, FindRow(before_.rows(), key.name().declared()), options_);
  if (!recording.row.lines.empty()) rows_.emplace_back(key, recording.row);
  return recording;
}

std::string RecordUpdate::Merge() const {
  check::RecordFile record(file_);
  for (auto [key, row] : rows_) {
    // Another run may have recorded the same row meanwhile, from other cases.
    const check::RecordedRow* now = FindRow(record.rows(), key.name().declared());
    const check::RecordedRow* then = FindRow(before_.rows(), key.name().declared());
    if (now != nullptr && (then == nullptr || !now->HasCasesOf(*then))) {
      row = RecordLegacy(subject_, key, now, options_).row;
    }
    if (!row.lines.empty()) record.Put(std::move(row));
  }
  return record.ToText();
}

}  // namespace thaw::evidence
