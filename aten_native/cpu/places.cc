// argmax and argmin, and max and min with their indices.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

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

constexpr int64_t kGrain = 1 << 16;

template <class Word>
struct Place {
  Word key;
  int64_t index;
};

template <class Word>
HWY_NOINLINE Word LeastKey(Keys<Word> keys, const Word* words, int64_t count) {
  Word least = std::numeric_limits<Word>::max();
  for (int64_t i = 0; i < count; ++i) least = std::min(least, keys(words[i]));
  return least;
}

// It finds the first block that has the least key, and then the place in that block.
template <class Word>
Place<Word> FindInRun(Keys<Word> keys, const Word* words, int64_t begin, int64_t end) {
  Place<Word> best = {keys(words[begin]), begin};
  for (const int64_t block : {int64_t{4096 / sizeof(Word)}, int64_t{128 / sizeof(Word)}}) {
    if (end - begin <= block) continue;
    best = {keys(words[begin]), begin};
    for (int64_t start = begin; start < end; start += block) {
      const Word least = LeastKey(keys, words + start, std::min(block, end - start));
      if (least < best.key) best = {least, start};
    }
    begin = best.index;
    end = std::min(end, begin + block);
  }
  best = {keys(words[begin]), begin};
  for (int64_t i = begin + 1; i < end; ++i) {
    const Word key = keys(words[i]);
    best.index = key < best.key ? i : best.index;
    best.key = std::min(key, best.key);
  }
  return best;
}

template <class Word>
int64_t FindInRow(Keys<Word> keys, const Word* words, int64_t length, bool shares) {
  if (!shares || length < 2 * kGrain) return FindInRun(keys, words, 0, length).index;
  std::vector<Place<Word>> places(CeilDiv(length, kGrain));
  ParallelFor(std::ssize(places), 1, [&](int64_t begin, int64_t end) {
    for (int64_t part = begin; part < end; ++part) {
      places[part] = FindInRun(keys, words, part * kGrain, std::min(length, (part + 1) * kGrain));
    }
  });
  return std::ranges::min_element(places, {}, &Place<Word>::key)->index;
}

constexpr int64_t kColumns = 1024;

// Within a band of rows, an index is as narrow as a key, so that both fill a vector alike.
template <class Word>
void FindInColumns(Keys<Word> keys, const Word* words, int64_t columns, const Slices& slices,
                   int64_t* indices) {
  constexpr int64_t kNone = sizeof(Word) == 1 ? 255 : 65535;
  Word least[kColumns];
  Word rows[kColumns];
  std::fill_n(least, columns, std::numeric_limits<Word>::max());
  std::fill_n(indices, columns, 0);
  for (int64_t first = 0; first < slices.length; first += kNone) {
    std::fill_n(rows, columns, kNone);
    for (int64_t row = 0; row < std::min(kNone, slices.length - first); ++row) {
      const Word* const line = words + (first + row) * slices.inner;
      for (int64_t c = 0; c < columns; ++c) {
        const Word key = keys(line[c]);
        rows[c] = key < least[c] ? static_cast<Word>(row) : rows[c];
        least[c] = std::min(key, least[c]);
      }
    }
    for (int64_t c = 0; c < columns; ++c)
      indices[c] = rows[c] == kNone ? indices[c] : first + rows[c];
  }
}

template <class Word>
void FindAll(Keys<Word> keys, const Word* words, const Slices& slices, int64_t* indices,
             Word* values) {
  const int64_t bands = CeilDiv(slices.inner, kColumns);
  const bool shares_rows = slices.outer < 4;
  const int64_t grain = slices.inner == 1 && shares_rows
                            ? slices.outer
                            : CeilDiv(kGrain, slices.length * std::min(slices.inner, kColumns));
  ParallelFor(slices.outer * bands, grain, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t outer = bands == 1 ? task : task / bands;
      const int64_t column = (task - outer * bands) * kColumns;
      const int64_t columns = std::min(kColumns, slices.inner - column);
      const Word* const start = words + outer * slices.length * slices.inner + column;
      const int64_t first = outer * slices.inner + column;
      if (slices.inner == 1) {
        indices[first] = FindInRow(keys, start, slices.length, shares_rows);
      } else {
        FindInColumns(keys, start, columns, slices, indices + first);
      }
      for (int64_t c = 0; values != nullptr && c < columns; ++c)
        values[first + c] = start[indices[first + c] * slices.inner + c];
    }
  });
}

// `values` may be undefined.
void Find(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim,
          bool greatest) {
  if (indices.numel() == 0) return;
  const TensorBase source = self.contiguous();
  const PackedResult places(indices);
  const PackedResult extremes(values.defined() ? values : places.tensor());
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    FindAll(Keys<Word>::ForExtreme(self.dtype(), greatest),
            static_cast<const Word*>(source.data_ptr()), Slices(self, dim), places.data<int64_t>(),
            values.defined() ? extremes.data<Word>() : nullptr);
  });
  places.Deliver();
  extremes.Deliver();
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void argmax(const TensorBase& out, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Find)(TensorBase(), out, self, dim, /*greatest=*/true);
}

void argmin(const TensorBase& out, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Find)(TensorBase(), out, self, dim, /*greatest=*/false);
}

void max(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Find)(values, indices, self, dim, /*greatest=*/true);
}

void min(const TensorBase& values, const TensorBase& indices, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Find)(values, indices, self, dim, /*greatest=*/false);
}

}  // namespace thaw::native::cpu
#endif
