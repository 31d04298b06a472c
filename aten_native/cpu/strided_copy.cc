#include "thaw/aten_native/cpu/strided_copy.h"

#include <array>
#include <cstring>
#include <utility>

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "hwy/highway.h"
#include "thaw/aten_native/dtypes.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

Plane At(Plane plane, int64_t row, int64_t column) {
  plane.data += row * plane.row_stride + column * plane.column_stride;
  return plane;
}

template <class Word>
void CopyElements(Plane to, Plane from, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
#pragma GCC unroll 4
    for (int64_t column = 0; column < columns; ++column) {
      std::memcpy(At(to, row, column).data, At(from, row, column).data, sizeof(Word));
    }
  }
}

// Fills packed rows from rows that are packed too, or with kRepeats from one element each. It takes
// the widest vectors that a row holds, the last of which overlaps the one before.
template <class Word, bool kRepeats, int64_t kLanes = hn::MaxLanes(hn::ScalableTag<Word>())>
void FillRows(Plane to, Plane from, int64_t rows, int64_t columns) {
  if constexpr (kLanes > 1) {
    if (columns < kLanes) return FillRows<Word, kRepeats, kLanes / 2>(to, from, rows, columns);
  }
  const hn::CappedTag<Word, kLanes> d;
  for (int64_t row = 0; row < rows; ++row) {
    auto* const out = reinterpret_cast<Word*>(At(to, row, 0).data);
    const auto* const in = reinterpret_cast<const Word*>(At(from, row, 0).data);
    Word element = 0;
    if constexpr (kRepeats) std::memcpy(&element, in, sizeof element);
    const auto move = [&](int64_t i) HWY_ATTR {
      hn::StoreU(kRepeats ? hn::Set(d, element) : hn::LoadU(d, in + i), d, out + i);
    };
    for (int64_t i = 0; i < columns - kLanes; i += kLanes) {
      move(i);
      asm volatile("");  // GCC would call memcpy or memset for each row.
    }
    move(columns - kLanes);
  }
}

// A vector whose blocks of 16 bytes are `stride` bytes apart in memory.
template <class D>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const std::byte* from, int64_t stride) {
  constexpr int64_t kBlocks = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlocks == 1) {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBlocks(half, from + kBlocks / 2 * stride, stride),
                       LoadBlocks(half, from, stride));
  }
}

// Copies squares whose side is 16 bytes from packed columns to packed rows, as many side by side as
// a vector has blocks.
template <class D, class Word = hn::TFromD<D>>
HWY_INLINE void TransposeSquares(D d, Plane to, Plane from) {
  constexpr int kSide = 16 / sizeof(Word);
  std::array<hn::Vec<D>, kSide> lines;
  for (int i = 0; i < kSide; ++i) {
    lines[i] = LoadBlocks(d, At(from, 0, i).data, kSide * from.column_stride);
  }
  // Each round rotates the bits of (line, lane) by one place, until the two have changed places.
  for (int round = 1; round < kSide; round *= 2) {
    const auto old = lines;
    for (int i = 0; i < kSide / 2; ++i) {
      lines[2 * i] = hn::InterleaveLower(d, old[i], old[i + kSide / 2]);
      lines[2 * i + 1] = hn::InterleaveUpper(d, old[i], old[i + kSide / 2]);
    }
  }
  for (int i = 0; i < kSide; ++i) {
    hn::StoreU(lines[i], d, reinterpret_cast<Word*>(At(to, i, 0).data));
  }
}

// The columns that vectors of kLanes leave over go to narrower ones.
template <class Word, int64_t kLanes = hn::MaxLanes(hn::ScalableTag<Word>())>
void Transpose(Plane to, Plane from, int64_t rows, int64_t columns) {
  constexpr int64_t kSide = 16 / sizeof(Word);
  if constexpr (kLanes < kSide) {
    CopyElements<Word>(to, from, rows, columns);
  } else {
    const int64_t whole_rows = rows / kSide * kSide;
    const int64_t whole_columns = columns / kLanes * kLanes;
    for (int64_t column = 0; column < whole_columns; column += kLanes) {
      for (int64_t row = 0; row < whole_rows; row += kSide) {
        TransposeSquares(hn::CappedTag<Word, kLanes>(), At(to, row, column), At(from, row, column));
      }
    }
    CopyElements<Word>(At(to, whole_rows, 0), At(from, whole_rows, 0), rows - whole_rows,
                       whole_columns);
    if (whole_columns == columns) return;
    Transpose<Word, kLanes / 2>(At(to, 0, whole_columns), At(from, 0, whole_columns), rows,
                                columns - whole_columns);
  }
}

void CopyAnyPlane(Plane to, Plane from, int64_t rows, int64_t columns, int64_t element_size) {
  if (columns == 0) return;
  VisitWord(element_size, [&]<class Word>(Word) HWY_ATTR {
    constexpr int64_t kSize = sizeof(Word);
    if (to.column_stride == kSize && from.column_stride == kSize) {
      FillRows<Word, false>(to, from, rows, columns);
    } else if (to.column_stride == kSize && from.column_stride == 0) {
      FillRows<Word, true>(to, from, rows, columns);
    } else if (to.column_stride == kSize && from.row_stride == kSize && columns * kSize >= 16) {
      Transpose<Word>(to, from, rows, columns);
    } else {
      if (columns < 8 && rows > columns) {  // The longer side makes the better inner loop.
        std::swap(rows, columns);
        std::swap(to.row_stride, to.column_stride);
        std::swap(from.row_stride, from.column_stride);
      }
      CopyElements<Word>(to, from, rows, columns);
    }
  });
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void CopyPlane(Plane to, Plane from, int64_t rows, int64_t columns, int64_t element_size) {
  THAW_FOR_CURRENT_ISA(CopyAnyPlane)(to, from, rows, columns, element_size);
}

}  // namespace thaw::native::cpu
#endif
