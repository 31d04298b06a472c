#include "thaw/check/run/harvest.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/run/operands.h"

namespace thaw::check {
namespace {

constexpr size_t kBytesOfTable = 128;  // So much is read where code takes an address.

// A part of a loaded object that comes from its file.
struct Segment {
  std::string object;  // Empty for the program.
  uintptr_t base = 0;
  uintptr_t begin = 0;
  uintptr_t end = 0;
};

std::vector<Segment> LoadedSegments() {
  std::vector<Segment> segments;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* list) {
        for (const ElfW(Phdr) & header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (header.p_type != PT_LOAD || (header.p_flags & PF_R) == 0) continue;
          const uintptr_t begin = object->dlpi_addr + header.p_vaddr;
          static_cast<std::vector<Segment>*>(list)->push_back(
              {object->dlpi_name, object->dlpi_addr, begin, begin + header.p_filesz});
        }
        return 0;
      },
      &segments);
  return segments;
}

const Segment* SegmentOf(const void* pointer, const std::vector<Segment>& segments) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto found = std::ranges::find_if(
      segments, [&](const Segment& each) { return address >= each.begin && address < each.end; });
  return found == segments.end() ? nullptr : &*found;
}

class Harvester {
 public:
  explicit Harvester(const std::byte* adapter)
      : segments_(LoadedSegments()), home_(*SegmentOf(adapter, segments_)) {}

  const Segment& home() const { return home_; }

  // Leaves out the object that holds the code, unless that is the side's own.
  void Overlook(const void* code) { overlooked_ = SegmentOf(code, segments_); }

  // Whether the code is the side's own, or a library's that it has chosen.
  bool Visit(const void* code) {
    constexpr std::array kOfLanguages = {"libc.so",     "ld-linux",    "libstdc++", "libc++",
                                         "libgcc_s",    "libgomp",     "libomp",    "libpthread",
                                         "libgfortran", "linux-vdso.", "libdl.so",  "librt.so"};
    const Segment* segment = SegmentOf(code, segments_);
    if (segment == nullptr) return false;
    if (segment->base == home_.base) return true;
    if (segment == overlooked_) return false;
    const std::string name = std::filesystem::path(segment->object).filename();
    const auto names = [&](const char* prefix) { return name.starts_with(prefix); };
    if (name.empty() || std::ranges::any_of(kOfLanguages, names)) return false;
    libraries_.insert(name);
    return true;
  }

  void Read([[maybe_unused]] const std::byte* instruction) {
#ifdef __x86_64__
    const Operands operands = DecodeOperands(instruction);
    if (operands.immediate) words_.insert({static_cast<uint64_t>(*operands.immediate), true});
    const Segment* segment = SegmentOf(operands.data, segments_);
    if (segment == nullptr) return;
    const size_t bytes = std::min(operands.takes_address ? kBytesOfTable : sizeof(uint64_t),
                                  segment->end - reinterpret_cast<uintptr_t>(operands.data));
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
      const Word word = Peek(operands.data + at, std::min(sizeof(uint64_t), bytes - at));
      if (operands.takes_address && IsText(word.bits)) break;
      if (!IsPointer(word.bits)) words_.insert(word);
    }
#endif
  }

  Harvest Finish() const {
    return {{words_.begin(), words_.end()}, {libraries_.begin(), libraries_.end()}};
  }

 private:
  // It may read the padding between two constants.
  [[gnu::no_sanitize_address]] static Word Peek(const volatile std::byte* from, size_t bytes) {
    Word word;
    for (size_t i = 0; i < bytes; ++i) word.bits |= static_cast<uint64_t>(from[i]) << 8 * i;
    return word;
  }

  // Pointers differ from run to run.
  static bool IsPointer(uint64_t bits) { return bits >> 40 >= 0x55 && bits >> 47 == 0; }

  // Most of the addresses that code takes are those of messages.
  static bool IsText(uint64_t bits) {
    for (int i = 0; i < 4; ++i, bits >>= 8) {
      if ((bits & 0xff) < ' ' || (bits & 0xff) > '~') return false;
    }
    return true;
  }

  std::vector<Segment> segments_;
  Segment home_;
  const Segment* overlooked_ = nullptr;
  std::set<Word> words_;
  std::set<std::string> libraries_;
};

}  // namespace

EntryPoint EntryPointOf(const std::byte* adapter) {
  const Segment home = Harvester(adapter).home();
  return {home.object, reinterpret_cast<uintptr_t>(adapter) - home.base};
}

uintptr_t BaseOf(const std::byte* adapter) {
  Dl_info found = {};
  dladdr(adapter, &found);
  return reinterpret_cast<uintptr_t>(found.dli_fbase);
}

Harvest HarvestListed(const std::byte* adapter, const HarvestRequest& request) {
  Harvester harvester(adapter);
  const EntryPoint entry = EntryPointOf(adapter);
  for (const uint64_t address : request.instructions) {
    harvester.Read(adapter - entry.address + address);
  }
  void* object = dlopen(entry.object.c_str(), RTLD_NOW | RTLD_NOLOAD);
  for (const std::string& name : request.imports) harvester.Visit(dlsym(object, name.c_str()));
  return harvester.Finish();
}

Harvest HarvestSteps(const std::byte* adapter, std::span<const std::byte* const> steps) {
  Harvester harvester(adapter);
  const auto first = std::ranges::find(steps, adapter);
  if (first != steps.begin())
    harvester.Overlook(first[-1]);  // The dispatcher, which it returns to.
  for (const std::byte* instruction : std::set(first, steps.end())) {
    if (harvester.Visit(instruction)) harvester.Read(instruction);
  }
  return harvester.Finish();
}

}  // namespace thaw::check
