#include "thaw/dispatch/tally.h"

#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "thaw/core/file.h"
#include "thaw/core/json.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/rules.h"
#include "thaw/dispatch/shadow/values.h"

namespace thaw::internal {
namespace {

// Of one row. Beyond it a new shape is kept only if it is the largest, in place of a rare one.
constexpr size_t kMostShapes = 1024;
constexpr size_t kMostShapesMebibytes = 64;

struct Sighting {
  std::string call;  // As the file has it, less its count. Its real scalars are the first call's.
  uint64_t count = 0;
};

struct RowTally {
  std::map<std::string, uint64_t> candidates;
  std::map<std::vector<int64_t>, Sighting> shapes;
  int64_t largest = 0;
};

struct Tallies {
  // A forked child starts afresh, or its parent's calls would be saved twice.
  static Tallies*& Current() {
    static Tallies* current = [] {
      pthread_atfork(nullptr, nullptr, [] { Current() = new Tallies; });
      return new Tallies;
    }();
    return current;
  }

  std::mutex mutex;
  std::map<const TableRow*, RowTally> rows;
};

Json SizesJson(IntArrayRef sizes) { return std::vector(sizes.begin(), sizes.end()); }

Json ScalarJson(const Value& value) {
  const auto real = [](double x) { return std::isfinite(x) ? Json(x) : Json(Concat({x})); };
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* list = std::get_if<Dims>(&value)) return SizesJson(*list);
  if (const auto* number = std::get_if<double>(&value)) return real(*number);
  if (const auto* z = std::get_if<Complex128>(&value)) return real(z->real);
  Json list;
  if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
    list = Json::array();
    for (const double x : *reals) list.push_back(real(x));
  }
  return list;
}

std::string CallJson(const ErasedCall& call, const TableRow& row, const shadow::Operands& values) {
  Json arguments = Json::object();
  for (size_t i = 0; i < call.op.parameters.size(); ++i) {
    const Parameter& parameter = call.op.parameters[i];
    const size_t slot = call.op.results.size() + i;
    if (parameter.type == Type::kGenerator || parameter.type == Type::kDevice) continue;
    Json& json = arguments[parameter.name] = ScalarJson(values[slot]);
    if (parameter.is_list) json["members"] = Json::array();
    for (const TensorBase& tensor : call.tensors(slot)) {
      parameter.is_list ? json["members"].push_back(SizesJson(tensor.sizes()))
                        : void(json["sizes"] = SizesJson(tensor.sizes()));
    }
    if (IsChoice(parameter.type) && json.is_number() && json < parameter.choices.size()) {
      json = {{"text", parameter.choices[json.get<size_t>()]}};
    }
  }
  return DumpJson({{"op", QualifiedName(call.op)},
                   {"backend", to_string(row.backend)},
                   {"dtype", to_string(row.dtype)},
                   {"arguments", arguments}});
}

// The sizes and the whole numbers. Real ones, such as a learning rate, may differ in every call.
std::vector<int64_t> KeyOf(const ErasedCall& call, const shadow::Operands& values, int64_t& numel) {
  std::vector<int64_t> key;
  const auto add = [&](IntArrayRef numbers) {
    key.push_back(std::ssize(numbers));
    key.insert(key.end(), numbers.begin(), numbers.end());
  };
  for (size_t slot = 0; slot < values.size(); ++slot) {
    const auto* flag = std::get_if<bool>(&values[slot]);
    key.push_back(flag != nullptr ? int64_t{*flag} : std::ssize(call.tensors(slot)));
    add(IntsOf(values[slot]));
    for (const TensorBase& tensor : call.tensors(slot)) {
      add(tensor.sizes());
      numel = std::max(numel, tensor.numel());
    }
  }
  return key;
}

void AddShapes(const ErasedCall& call, const TableRow& row) {
  const shadow::Operands values = shadow::OperandsOf(call);
  int64_t numel = 0;
  std::vector<int64_t> key = KeyOf(call, values, numel);
  Tallies& tallies = *Tallies::Current();
  const std::scoped_lock lock(tallies.mutex);
  RowTally& tally = tallies.rows[&row];
  if (!tally.shapes.contains(key) && tally.shapes.size() == kMostShapes) {
    if (numel <= tally.largest) return;
    tally.shapes.erase(std::ranges::min_element(
        tally.shapes, {}, [](const auto& entry) { return entry.second.count; }));
  }
  tally.largest = std::max(tally.largest, numel);
  Sighting& sighting = tally.shapes[std::move(key)];
  if (sighting.count++ == 0) sighting.call = CallJson(call, row, values);
}

// The count of each call in a file that SaveShapes has written.
std::map<std::string, uint64_t> ReadSavedShapes(const std::string& path) {
  std::map<std::string, uint64_t> counts;
  const std::string text =
      std::filesystem::exists(path) ? ReadFile(path, kMostShapesMebibytes) : "";
  try {
    Json file = text.empty() ? Json{{"format", Tally::kShapesFormat}, {"calls", Json::array()}}
                             : Json::parse(text);
    THAW_CHECK(file.at("format") == Tally::kShapesFormat, "it has another format");
    for (Json& call : file.at("calls")) {
      const auto count = call.at("count").get<uint64_t>();
      call.erase("count");
      counts[DumpJson(call)] += count;
    }
  } catch (const std::exception& error) {
    Fail({path, " is not a file of shapes, and is left as it is: ", error.what()});
  }
  return counts;
}

}  // namespace

void Tally::Switch(Subject subject, bool on) { on ? subjects_ |= subject : subjects_ &= ~subject; }

void Tally::FollowEnvironment() {
  static const std::string* const path = [] {
    const std::string_view name = Trim(Variable("THAW_SHAPES_FILE"));
    if (name.empty()) return static_cast<std::string*>(nullptr);
    Switch(kShapes, true);
    std::atexit([] {
      try {
        SaveShapes(*path);
      } catch (const std::exception& error) {
        std::fprintf(stderr, "thaw: THAW_SHAPES_FILE: %s\n", error.what());
      }
    });
    return new std::string(std::filesystem::absolute(name));
  }();
}

void Tally::Add(const ErasedCall& call, const TableRow& row, std::string_view side) {
  const uint8_t subjects = subjects_.load(std::memory_order_relaxed);
  if ((subjects & kShapes) != 0) AddShapes(call, row);
  if ((subjects & kCalls) == 0) return;
  const Side role = side == "legacy" ? Side::kLegacy : Side::kNative;
  call.op.state(row.backend, row.dtype)
      .calls[static_cast<int>(role)]
      .fetch_add(1, std::memory_order_relaxed);
  if (side == to_string(role)) return;
  Tallies& tallies = *Tallies::Current();
  const std::scoped_lock lock(tallies.mutex);
  ++tallies.rows[&row].candidates[std::string(side)];
}

std::map<std::string, uint64_t> Tally::CallsOfCandidates(const TableRow& row) {
  Tallies& tallies = *Tallies::Current();
  const std::scoped_lock lock(tallies.mutex);
  const auto found = tallies.rows.find(&row);
  return found == tallies.rows.end() ? std::map<std::string, uint64_t>() : found->second.candidates;
}

void Tally::Reset() {
  Tallies& tallies = *Tallies::Current();
  const std::scoped_lock lock(tallies.mutex);
  tallies.rows.clear();
}

void Tally::SaveShapes(const std::string& path) {
  const FolderLock folder(std::filesystem::absolute(path).parent_path());
  std::map<std::string, uint64_t> counts = ReadSavedShapes(path);
  Tallies& tallies = *Tallies::Current();
  const std::scoped_lock lock(tallies.mutex);
  for (const auto& [row, tally] : tallies.rows) {
    for (const auto& [key, sighting] : tally.shapes) counts[sighting.call] += sighting.count;
  }
  std::vector<std::string> lines;
  lines.reserve(counts.size());
  for (const auto& [call, count] : counts) {
    lines.push_back(Concat({"\n  {\"count\":", count, ",", call.substr(1)}));
  }
  ReplaceFile(
      path, Concat({"{\"format\": ", kShapesFormat, ", \"calls\": [", Join(lines, ","), "\n]}\n"}));
  for (auto& [row, tally] : tallies.rows) tally.shapes.clear();
}

}  // namespace thaw::internal
