#include "thaw/dispatch/shadow/cases.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "thaw/core/file.h"
#include "thaw/dispatch/cases/saved_case.h"
#include "thaw/dispatch/rules.h"

namespace thaw::internal::shadow {
namespace {

constexpr int64_t kMostElements = int64_t{1} << 24;  // What `thaw replay` reads, in one tensor.
constexpr int64_t kWindow = 64;
// The values, their text, and that text again as its buffer grows.
constexpr int64_t kMemoryPerTextByte = 4;

// Earlier runs' cases count too, so a program that keeps restarting cannot fill the disk.
int64_t DiskRoom(const ShadowOptions& options) {
  int64_t room = options.max_disk_bytes;
  for (const auto& entry : std::filesystem::directory_iterator(options.directory)) {
    std::error_code gone;
    const auto bytes = static_cast<int64_t>(entry.file_size(gone));
    if (!gone && entry.path().native().ends_with(cases::kCaseSuffix)) room -= bytes;
  }
  return room;
}

// An upper bound, but for a few hundred bytes that do not depend on the size.
int64_t TextBytes(const OpTable& op, const Operands& values) {
  int64_t bytes = 0;
  for (size_t slot = 0; slot < values.size(); ++slot) {
    const TensorBase* tensor = AsTensor(values[slot]);
    if (tensor != nullptr && tensor->numel() > kMostElements) return INT64_MAX;
    if (IsInput(op, values, slot))
      bytes += tensor->numel() * (tensor->element_size() == 8 ? 25 : 16);
  }
  return bytes;
}

// The elements of a separable op's call that are around `element`.
Operands Window(const OpTable& op, Operands values, int64_t element, Copier& copier) {
  const int64_t start = element / kWindow * kWindow;
  for (size_t slot = 0; slot < values.size(); ++slot) {
    const TensorBase* tensor = AsTensor(values[slot]);
    if (tensor == nullptr) continue;
    const int64_t length = std::min(kWindow, tensor->numel() - start);
    values[slot] = IsInput(op, values, slot)
                       ? copier.Contiguous(*tensor).as_strided({length}, {1}, start)
                       : TensorBase::empty({length}, tensor->dtype());
  }
  return values;
}

Form ChooseForm(const NativeCall& call) {
  const auto has = [&](Form form) { return call.op.forms[static_cast<int>(form)] != nullptr; };
  if (call.in_place && has(Form::kInplace)) return Form::kInplace;
  if (call.in_place && has(Form::kInplaceMethod)) return Form::kInplaceMethod;
  return has(Form::kOut) ? Form::kOut : *std::ranges::find_if(kAllForms, has);
}

std::string CaseText(const NativeCall& call, const Operands& values, const std::string& note) {
  const OpTable& op = call.op;
  cases::SavedCase saved;
  saved.name_space = op.library->name;
  saved.op = op.full_name;
  saved.candidate = call.candidate;
  saved.backend = call.row.backend;
  saved.dtype = call.row.dtype;
  saved.seed = call.seed;
  saved.note = note;
  saved.passing = {.form = ChooseForm(call),
                   .settings = {.isa = current_isa(), .threads = num_threads()}};
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const Parameter& parameter = op.parameters[i];
    const size_t slot = op.results.size() + i;
    if (parameter.type == Type::kGenerator || parameter.type == Type::kDevice) continue;
    const auto* place = IsChoice(parameter.type) ? std::get_if<int64_t>(&values[slot]) : nullptr;
    THAW_CHECK(place == nullptr || *place < std::ssize(parameter.choices),
               "the declaration does not name its ", parameter.name);
    saved.AddArgument(parameter.name,
                      place == nullptr ? values[slot] : std::string(parameter.choices[*place]));
    if (parameter.is_list) saved.inputs.back().members = values.members.at(slot);
  }
  for (size_t r = 0; saved.passing.form == Form::kOut && r < op.results.size(); ++r) {
    saved.AddOut(op.results[r], *AsTensor(values[r]));
  }
  return ToJson(saved);
}

// How the paths of a row's files begin.
std::string Stem(const OpTable& op, const TableRow& row, const std::string& directory) {
  return Concat(
      {directory, "/", op.library->name, ".", op.full_name, ".", row.backend, ".", row.dtype});
}

std::string UnusedPath(const NativeCall& call, const std::string& directory) {
  for (int number = 1;; ++number) {
    std::string path = Concat(
        {Stem(call.op, call.row, directory), ".", getpid(), "-", number, cases::kCaseSuffix});
    if (!std::filesystem::exists(path)) return path;
  }
}

}  // namespace

std::string SaveCase(const NativeCall& call, const Discrepancy& finding,
                     const ShadowOptions& options, Copier& copier) {
  MakeFolder(options.directory, Audience::kOwner);  // Someone may have cleared it away.
  const int64_t room = std::min(DiskRoom(options), Copier::room() / kMemoryPerTextByte);
  Operands values = call.values;
  std::string note = "Shadow found: " + finding.message;
  if (TextBytes(call.op, values) > room) {
    THAW_CHECK(call.op.promises->kind == Promises::Kind::kSeparable,
               "it is too large for the caps");
    values = Window(call.op, values, std::max<int64_t>(finding.element, 0), copier);
    note += ". This is only a part of that call.";
  }
  copier.Charge(TextBytes(call.op, values) * kMemoryPerTextByte);
  const std::string text = CaseText(call, values, note);

  // On a file system that has no locks, each writer alone keeps to the cap.
  const FolderLock lock(options.directory);
  THAW_CHECK(std::ssize(text) <= DiskRoom(options), "the folder has reached its cap");
  std::string path = UnusedPath(call, options.directory);
  ReplaceFile(path, text, Audience::kOwner);
  return path;
}

void NoteOutsideDomain(const OpTable& op, const TableRow& row, const Limit& limit,
                       const ShadowOptions& options) {
  const std::string path = Stem(op, row, options.directory) + ".outside-domain.txt";
  if (std::filesystem::exists(path)) return;
  const bool is_symbol =
      std::cmp_greater_equal(limit.slot, op.results.size() + op.parameters.size());
  const std::string name = is_symbol ? "a size" : std::string(NameAt(op, limit.slot));
  MakeFolder(options.directory, Audience::kOwner);
  ReplaceFile(
      path,
      Concat({QualifiedName(op), " ", row.backend, " ", row.dtype, " was called with ", name,
              limit.of_numel ? ".numel" : "", " outside its domain, [", limit.low, ", ", limit.high,
              "].\n", "Neither thaw check nor shadow tries native there, but a native route would ",
              "give it such calls.\n"}),
      Audience::kOwner);
}

}  // namespace thaw::internal::shadow
