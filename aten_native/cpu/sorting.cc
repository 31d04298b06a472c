// sort and topk. Both give the first elements of each slice in a stable order.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "hwy/highway.h"
#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/ordering.h"
#include "thaw/aten_native/slices.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

// Sorts slices of one length, in memory that it keeps for the next. Index is an unsigned integer
// that holds the length, and Key is as wide.
template <class Key>
class Sorter {
 public:
  using Index = Key;

  Sorter(int64_t length, int64_t key_bytes)
      : length_(length),
        key_bytes_(static_cast<int>(key_bytes)),
        keys_(new Key[length]),
        items_(new Item[2 * length]) {}

  // The caller fills these in before each call of First.
  Key* keys() { return keys_.get(); }

  struct Item {
    bool operator<(const Item& other) const {
      return key != other.key ? key < other.key : index < other.index;
    }

    Key key;
    Index index;
  };

  // At least the first `count`, in order.
  const Item* First(int64_t count) {
    if (count * kFewOfMany <= length_)
      return count <= kMostInserted ? SelectFew(count) : Select(count);
    return length_ <= kMostRanked ? SortByRank() : SortByDigits();
  }

 private:
  static constexpr int64_t kFewOfMany = 16;
  static constexpr int64_t kMostRanked = 256 / sizeof(Key);
  static constexpr int64_t kMostInserted = 16;
  static constexpr int64_t kBlock = 32;
  static constexpr int kDigits = 256;

  // An element's place is the number that come before it, which vectors count with no branch.
  const Item* SortByRank() {
    const Key* const keys = keys_.get();
    const auto length = static_cast<Index>(length_);
    for (Index i = 0; i < length; ++i) {
      Index rank = 0;
      for (Index j = 0; j < length; ++j)
        rank += (keys[j] < keys[i]) | ((keys[j] == keys[i]) & (j < i));
      items_[rank] = {keys[i], i};
    }
    return items_.get();
  }

  // A radix sort, from the last byte to the first.
  const Item* SortByDigits() {
    std::array<std::array<Index, kDigits>, sizeof(Key)> counts = {};
    Item* from = items_.get();
    Item* to = from + length_;
    for (int64_t i = 0; i < length_; ++i) {
      const Key key = keys_[i];
      from[i] = {key, static_cast<Index>(i)};
      for (int byte = 0; byte < int{sizeof(Key)}; ++byte) {
        if (byte < key_bytes_) ++counts[byte][key >> 8 * byte & (kDigits - 1)];
      }
    }
    for (int byte = 0; byte < key_bytes_; ++byte) {
      std::array<Index, kDigits>& next = counts[byte];
      const int shift = 8 * byte;
      if (next[from[0].key >> shift & (kDigits - 1)] == static_cast<Index>(length_)) continue;
      Index start = 0;
      for (Index& count : next) start += std::exchange(count, start);
      for (int64_t i = 0; i < length_; ++i) {
        const Item item = from[i];
        to[next[item.key >> shift & (kDigits - 1)]++] = item;
      }
      std::swap(from, to);
    }
    return from;
  }

  static bool HasLess(const Key* block, Key bar) {
    const hwy::HWY_NAMESPACE::CappedTag<Key, kBlock> tag;
    auto least = LoadU(tag, block);
    for (size_t i = Lanes(tag); i < kBlock; i += Lanes(tag))
      least = Min(least, LoadU(tag, block + i));
    return !AllFalse(tag, Lt(least, Set(tag, bar)));
  }

  // Keeps the best so far in order.
  const Item* SelectFew(int64_t count) {
    Item* const kept = items_.get();
    const Key* const keys = keys_.get();
    const auto insert = [&](int64_t place, int64_t i) {
      for (; place > 0 && keys[i] < kept[place - 1].key; --place) kept[place] = kept[place - 1];
      kept[place] = {keys[i], static_cast<Index>(i)};
    };
    for (int64_t i = 0; i < count; ++i) insert(i, i);
    for (int64_t start = count; start < length_; start += kBlock) {
      const int64_t end = std::min(length_, start + kBlock);
      if (end - start == kBlock && !HasLess(keys + start, kept[count - 1].key)) continue;
      for (int64_t i = start; i < end; ++i) {
        if (keys[i] < kept[count - 1].key) insert(count - 1, i);
      }
    }
    return kept;
  }

  // Keeps the elements that beat a bar, and now and then raises the bar to the last of the best so
  // far. Most blocks then have nothing to keep.
  const Item* Select(int64_t count) {
    Item* const kept = items_.get();
    const Key* const keys = keys_.get();
    int64_t size = 0;
    for (; size < count; ++size) kept[size] = {keys[size], static_cast<Index>(size)};
    Key bar = *std::max_element(keys, keys + count);
    for (int64_t start = count; start < length_; start += kBlock) {
      const int64_t end = std::min(length_, start + kBlock);
      if (end - start == kBlock && !HasLess(keys + start, bar)) continue;
      for (int64_t i = start; i < end; ++i) {
        kept[size] = {keys[i], static_cast<Index>(i)};
        size += keys[i] < bar ? 1 : 0;
      }
      if (size < 2 * count + kBlock / 2) continue;
      std::nth_element(kept, kept + count - 1, kept + size);
      size = count;
      bar = kept[count - 1].key;
    }
    std::nth_element(kept, kept + count - 1, kept + size);
    std::sort(kept, kept + count);
    return kept;
  }

  int64_t length_;
  int key_bytes_;
  std::unique_ptr<Key[]> keys_;
  std::unique_ptr<Item[]> items_;
};

template <class Key, class Word>
void SortSlices(Keys<Word> order, const Word* words, const Slices& slices, int64_t count,
                Word* values, int64_t* indices) {
  constexpr int64_t kGrain = 1 << 12;
  ParallelFor(slices.count(), CeilDiv(kGrain, slices.length), [=](int64_t begin, int64_t end) {
    Sorter<Key> sorter(slices.length, sizeof(Word));
    Key* const keys = sorter.keys();
    for (int64_t slice = begin; slice < end; ++slice) {
      const Word* const from = words + slices.Start(slice, slices.length);
      if (slices.inner == 1) {
        for (int64_t i = 0; i < slices.length; ++i) keys[i] = order(from[i]);
      } else {
        for (int64_t i = 0; i < slices.length; ++i) keys[i] = order(from[i * slices.inner]);
      }
      const auto* const items = sorter.First(count);
      for (int64_t i = 0, to = slices.Start(slice, count); i < count; ++i, to += slices.inner) {
        const auto key = static_cast<Word>(items[i].key);
        const auto index = static_cast<int64_t>(items[i].index);
        values[to] = order.IsOfOnePattern(key) ? order.PatternOf(key) : from[index * slices.inner];
        indices[to] = index;
      }
    }
  });
}

void First(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
           bool descending) {
  if (values.numel() == 0) return;
  const TensorBase source = self.contiguous();
  const PackedResult elements(values);
  const PackedResult places(indices);
  const Slices slices(self, dim);
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    auto sort = SortSlices<uint64_t, Word>;
    if constexpr (sizeof(Word) <= sizeof(uint32_t)) {
      if (slices.length <= std::numeric_limits<uint32_t>::max()) sort = SortSlices<uint32_t, Word>;
    }
    sort(Keys<Word>::ForSorting(self.dtype(), descending),
         static_cast<const Word*>(source.data_ptr()), slices, values.size(dim),
         elements.data<Word>(), places.data<int64_t>());
  });
  elements.Deliver();
  places.Deliver();
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void sort(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool descending) {
  THAW_FOR_CURRENT_ISA(First)(values, indices, self, dim, descending);
}

void topk(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool largest) {
  THAW_FOR_CURRENT_ISA(First)(values, indices, self, dim, largest);
}

}  // namespace thaw::native::cpu
#endif
