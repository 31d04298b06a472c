#include "thaw/dispatch/table.h"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace thaw::internal {
namespace {

// Whatever the segment's own alignment: mold joins notes that are aligned to 4 bytes and to 8 in
// one, and the latter have no padding.
constexpr size_t PaddedInNote(size_t bytes) { return (bytes + 3) / 4 * 4; }

// The program, or a shared object.
class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {}

  void AddLibraries(std::vector<const Library*>& libraries) const {
    for (const ElfW(Phdr) & segment : segments_) {
      if (segment.p_type != PT_NOTE) continue;
      ReadNotes({At(segment.p_vaddr), segment.p_memsz}, libraries);
    }
  }

 private:
  const char* At(ElfW(Addr) address) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    return reinterpret_cast<const char*>(base_ + address);
  }

  // Reads the notes that THAW_INTERNAL_PUBLISH_LIBRARY wrote into one segment.
  void ReadNotes(std::span<const char> segment, std::vector<const Library*>& libraries) const {
    constexpr std::string_view kOwner("thaw", sizeof("thaw"));
    ElfW(Nhdr) header;
    for (size_t at = 0; at + sizeof(header) <= segment.size();) {
      std::memcpy(&header, &segment[at], sizeof(header));
      const size_t owner = at + sizeof(header);
      const size_t body = PaddedInNote(owner + header.n_namesz);
      at = PaddedInNote(body + header.n_descsz);
      struct {
        int32_t to_library;
        int32_t to_header;  // From 4 bytes further on.
      } note{};
      if (at > segment.size() || header.n_descsz != sizeof(note) ||
          std::string_view(&segment[owner], header.n_namesz) != kOwner) {
        continue;
      }
      std::memcpy(&note, &segment[body], sizeof(note));
      if (const Library* library = Find(int64_t{note.to_library} - note.to_header - 4)) {
        libraries.push_back(library);
      }
    }
  }

  // The library that was linked `offset` bytes after the ELF header, if it uses this dispatcher. In
  // a program at a fixed address, patchelf makes room by moving that header down some pages.
  const Library* Find(int64_t offset) const {
    constexpr int kPage = 4096;
    const int most_pages = base_ == 0 ? 16 : 0;
    const auto first = std::ranges::find(segments_, ElfW(Word){PT_LOAD}, &ElfW(Phdr)::p_type);
    for (int64_t pages = 0; pages <= most_pages; ++pages) {
      const ElfW(Addr) address = first->p_vaddr + pages * kPage + offset;
      if (HoldsLibrary(address)) return reinterpret_cast<const Library*>(At(address));
    }
    return nullptr;
  }

  bool HoldsLibrary(ElfW(Addr) address) const {
    const auto holds = [&](const ElfW(Phdr) & segment) {
      return segment.p_type == PT_LOAD && address >= segment.p_vaddr &&
             address + sizeof(Library) <= segment.p_vaddr + segment.p_memsz;
    };
    return std::ranges::any_of(segments_, holds) &&
           reinterpret_cast<const Library*>(At(address))->runtime == &kThisRuntime;
  }

  ElfW(Addr) base_;
  std::span<const ElfW(Phdr)> segments_;
};

struct MadeLibraries {
  static MadeLibraries& Get() {
    static auto* const made = new MadeLibraries;
    return *made;
  }

  std::mutex mutex;
  std::vector<const Library*> all;
};

}  // namespace

const char kThisRuntime = 0;

Kernel TableRow::kernel(std::string_view name) const {
  const auto found = std::ranges::find(sides, name, &TableSide::name);
  return found == sides.end() ? nullptr : found->kernel;
}

const TableRow* OpTable::FindRow(Backend backend, Dtype dtype) const {
  for (const TableRow& row : rows) {
    if (row.backend == backend && row.dtype == dtype) return &row;
  }
  return nullptr;
}

const OpTable* Library::FindOp(std::string_view full_name) const {
  for (const OpTable* op : ops) {
    if (op->full_name == full_name) return op;
  }
  return nullptr;
}

std::vector<const Library*> LoadedLibraries() {
  std::vector<const Library*> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* found) {
        LoadedObject(*object).AddLibraries(*static_cast<std::vector<const Library*>*>(found));
        return 0;
      },
      &libraries);
  MadeLibraries& made = MadeLibraries::Get();
  const std::scoped_lock lock(made.mutex);
  libraries.insert(libraries.end(), made.all.begin(), made.all.end());
  return libraries;
}

void PublishLibrary(const Library& library) {
  MadeLibraries& made = MadeLibraries::Get();
  const std::scoped_lock lock(made.mutex);
  made.all.push_back(&library);
}

}  // namespace thaw::internal
