// Covers two of the loops, the columns and the rows, with tiles that fit the first-level cache. The
// output's smallest stride is along the columns.

#include "thaw/aten_native/cpu/tiles.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "thaw/aten_native/cpu/cache.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/cpu/strided_copy.h"

namespace thaw::native::cpu {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kTileBytes = 16 << 10;
// A row of this size is worth a call of its own. Shorter ones are packed together.
constexpr int64_t kLongRowBytes = 256;

// A run of this size hides the cost of its call, and has enough whole lines to stream.
constexpr int64_t kLongRunBytes = 8 * kLongRowBytes;

constexpr int64_t kCollidingStride = 2048;

// Copies packed memory. Whole cache lines of `to` pass the caches by.
void StreamBytes(std::byte* to, const std::byte* from, int64_t bytes) {
  const hn::Full128<uint8_t> d;
  int64_t done = std::min(bytes, BytesToLine(to));
  if (done > 0) std::memcpy(to, from, done);
  for (; done + kCacheLine <= bytes; done += kCacheLine) {
    for (int64_t i = 0; i < kCacheLine; i += hn::MaxLanes(d)) {
      hn::Stream(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + done + i)), d,
                 reinterpret_cast<uint8_t*>(to + done + i));
    }
  }
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
}

struct Tile {
  Pointers rows;  // Each operand, at the tile's first row and the tensor's first column.
  int64_t index;  // Of that element.
  int64_t column;
  int64_t height;
};

class Tiling {
 public:
  Tiling(const TensorIterator& iterator, const RunKernel& kernel)
      : iterator_(iterator), kernel_(kernel), columns_(iterator.axes[0]) {
    const int transposed = iterator.TransposedAxis();
    const int row_axis = std::max(transposed, 1);
    rows_ = iterator.axes[row_axis];
    for (int d = 1; d < iterator.axes.rank(); ++d) {
      if (d != row_axis) planes_.Append(iterator.axes[d]);
    }

    const int64_t widest = std::ranges::max(iterator.element_sizes);
    const int64_t capacity = kTileBytes / widest;
    const bool can_stream =
        columns_.strides[0] == widest && kernel.sizes[0] == widest && ShouldStream(iterator);
    transposed_ = transposed != 0;
    turned_ = transposed_ && can_stream && iterator.order == Order::kMemory &&
              rows_.size >= kTileBytes / kLongRowBytes && columns_.size * widest > kLongRowBytes;
    width_ =
        std::min(columns_.size,
                 transposed_ ? std::max(kLongRowBytes / widest, capacity / rows_.size) : capacity);
    height_ = std::min(rows_.size, capacity / width_);
    across_ = CeilDiv(columns_.size, width_);
    down_ = CeilDiv(rows_.size, height_);
    const bool spares_buffer = kernel.takes_rows && !can_stream && RepeatsAlongRows();
    const bool joined =
        width_ * widest < (spares_buffer ? 2 * kLongRowBytes : kLongRunBytes) && RowsJoinCheaply();
    by_rows_ = width_ * widest >= kLongRowBytes && !joined;
    in_place_ = !transposed_ && by_rows_ && kernel.takes_rows && AreRowsPackedOrRepeated();
    stream_ = can_stream && (joined ? height_ : 1) * width_ * widest >= kLongRunBytes;
    // A transposition writes many rows at once, which must not crowd into a few sets of the cache.
    const bool rows_collide = transposed_ && rows_.strides[0] % kCollidingStride == 0;
    copied_ = kernel.only_copies && !stream_ && !rows_collide;
  }

  void RunAll(int64_t grain) const {
    ParallelFor(across_ * down_ * planes_.count(), CeilDiv(grain, width_ * height_),
                [this](int64_t begin, int64_t end) { RunRange(begin, end); });
  }

 private:
  struct Buffers {
    std::byte* operator[](int k) { return bytes[k]; }

    // With room for a turned tile's extra columns.
    alignas(kCacheLine)
        std::byte bytes[kMaxOperands][kTileBytes + kTileBytes / kLongRowBytes * kCacheLine];
    // The elements that each input's buffer holds. Those of a broadcast input serve many tiles.
    struct {
      const std::byte* corner;
      int64_t width;
      int64_t height;
    } held[kMaxOperands] = {};
  };

  // Whether a tile can be one run at little cost: the output's rows adjoin, and each input's either
  // adjoin or need their buffer anyway, or are one row that is copied once for many tiles.
  bool RowsJoinCheaply() const {
    if (transposed_) return false;
    for (int k = 0; k < iterator_.operands; ++k) {
      const bool packed = columns_.strides[k] == kernel_.sizes[k];
      const bool adjoin = packed && rows_.strides[k] == width_ * kernel_.sizes[k];
      if (!adjoin && (k == 0 || (packed && (rows_.strides[k] != 0 || down_ < 4)))) return false;
    }
    return true;
  }

  bool RepeatsAlongRows() const {
    return std::ranges::count(std::span(columns_.strides).first(iterator_.operands), 0) > 0;
  }

  bool AreRowsPackedOrRepeated() const {
    for (int k = 0; k < iterator_.operands; ++k) {
      if (columns_.strides[k] != kernel_.sizes[k] && columns_.strides[k] != 0) return false;
    }
    return true;
  }

  void RunRange(int64_t begin, int64_t end) const {
    Buffers buffers;
    const int64_t inner_count = turned_ ? down_ : across_;
    const int64_t outer_count = turned_ ? across_ : down_;
    int64_t inner = begin % inner_count;
    int64_t outer = begin / inner_count % outer_count;
    int64_t plane = begin / inner_count / outer_count;
    Cursor cursor(planes_, plane);
    for (int64_t number = begin; number < end; ++number) {
      const int64_t row = (turned_ ? inner : outer) * height_;
      Tile tile{iterator_.data, (plane * rows_.size + row) * columns_.size,
                (turned_ ? outer : inner) * width_, std::min(height_, rows_.size - row)};
      for (int k = 0; k < iterator_.operands; ++k) {
        tile.rows[k] += cursor.offsets()[k] + row * rows_.strides[k];
      }
      turned_     ? RunTurned(tile, buffers)
      : in_place_ ? RunRows(tile)
      : copied_   ? CopyTile(tile)
                  : RunTile(tile, buffers);
      if (++inner < inner_count) continue;
      inner = 0;
      if (++outer < outer_count) continue;
      outer = 0;
      ++plane;
      cursor.Next();
    }
    if (stream_ || turned_) hwy::FlushStream();
  }

  Plane InTensor(const Tile& tile, int k, int64_t column) const {
    return {tile.rows[k] + column * columns_.strides[k], columns_.strides[k], rows_.strides[k]};
  }

  Plane InBuffer(Buffers& buffers, int k, int64_t width) const {
    return {buffers[k], kernel_.sizes[k], width * kernel_.sizes[k]};
  }

  void Stage(Plane input, int k, int64_t height, int64_t width, Buffers& buffers) const {
    auto& held = buffers.held[k];
    if (held.corner == input.data && held.width == width && held.height >= height) return;
    CopyPlane(InBuffer(buffers, k, width), input, height, width, kernel_.sizes[k]);
    held = {input.data, width, height};
  }

  // For long rows that are read where they lie.
  void RunRows(const Tile& tile) const {
    Run run{{}, std::min(width_, columns_.size - tile.column), tile.index + tile.column, stream_};
    for (int k = 0; k < iterator_.operands; ++k) {
      run.data[k] = InTensor(tile, k, tile.column).data;
      run.repeats[k] = columns_.strides[k] == 0;
    }
    if (!stream_ && tile.height > 1) {
      run.rows = tile.height;
      run.row_strides = rows_.strides;
      return kernel_.function(kernel_.context, run);
    }
    for (int64_t row = 0; row < tile.height; ++row) {
      kernel_(run);
      for (int k = 0; k < kMaxOperands; ++k) run.data[k] += rows_.strides[k];
      run.index += columns_.size;
    }
  }

  void CopyTile(const Tile& tile) const {
    const int64_t width = std::min(width_, columns_.size - tile.column);
    const Plane next = InTensor(tile, 0, tile.column + width);
    for (int64_t row = 0; transposed_ && by_rows_ && row < tile.height; ++row) {
      Prefetch(next.data + row * next.row_stride, kLongRowBytes);
    }
    CopyPlane(InTensor(tile, 0, tile.column), InTensor(tile, 1, tile.column), tile.height, width,
              kernel_.sizes[0]);
  }

  // Operands that are not packed as the kernel needs them go through their buffers.
  void RunTile(const Tile& tile, Buffers& buffers) const {
    const int64_t width = std::min(width_, columns_.size - tile.column);
    Run run{{}, by_rows_ ? width : width * tile.height, tile.index + tile.column, stream_};
    Offsets row_strides{};
    for (int k = 0; k < iterator_.operands; ++k) {
      Plane plane = InTensor(tile, k, tile.column);
      const Plane buffer = InBuffer(buffers, k, width);
      if (plane.column_stride != buffer.column_stride ||
          (!by_rows_ && tile.height > 1 && plane.row_stride != buffer.row_stride)) {
        const bool repeats = k > 1 && plane == InTensor(tile, k - 1, tile.column) &&
                             kernel_.sizes[k] == kernel_.sizes[k - 1];
        if (k > 0 && !repeats) Stage(plane, k, tile.height, width, buffers);
        plane = buffer;
        if (repeats) plane.data = run.data[k - 1];
      }
      run.data[k] = plane.data;
      row_strides[k] = plane.row_stride;
    }

    const bool is_staged = run.data[0] == buffers[0];
    const int64_t calls = by_rows_ ? tile.height : 1;
    const int64_t columns_a_call = CeilDiv(width, calls);
    for (int64_t call = 0; call < calls; ++call) {
      if (transposed_ && by_rows_) {
        PrefetchColumns(tile, tile.column + width + call * columns_a_call, columns_a_call, 0);
        if (!is_staged) Prefetch(run.data[0] + width * kernel_.sizes[0], kLongRowBytes);
      }
      kernel_(run);
      for (int k = 0; k < kMaxOperands; ++k) run.data[k] += row_strides[k];
      run.index += columns_.size;
    }
    if (is_staged) {
      CopyPlane(InTensor(tile, 0, tile.column), InBuffer(buffers, 0, width), tile.height, width,
                kernel_.sizes[0]);
    }
  }

  // Whether the output's rows all start at the same place in a cache line.
  bool HasEvenRows() const { return rows_.strides[0] % kCacheLine == 0; }

  // For a large output and a transposed input. Whole cache lines can be streamed to anywhere at the
  // same cost, so these tiles follow the input down its packed columns. Each row of
  // a tile is shifted to the right until it starts on a line.
  void RunTurned(const Tile& tile, Buffers& buffers) const {
    const int64_t size = kernel_.sizes[0];
    // In bytes from the start of a row.
    const auto edge = [&](int64_t column, int64_t shift) {
      return column == 0 ? 0 : std::min(column * size + shift, columns_.size * size);
    };
    const int64_t least_shift = HasEvenRows() ? BytesToLine(tile.rows[0]) : 0;
    const int64_t first = edge(tile.column, least_shift) / size;
    const int64_t width =
        edge(tile.column + width_, HasEvenRows() ? least_shift : kCacheLine) / size - first;
    if (width == 0) return;

    Run run{{}, width * tile.height, 0, false};
    for (int k = 1; k < iterator_.operands; ++k) {
      CopyPlane(InBuffer(buffers, k, width), InTensor(tile, k, first), tile.height, width,
                kernel_.sizes[k]);
      run.data[k] = buffers[k];
    }
    run.data[0] = buffers[kernel_.sizes[1] == size ? 1 : 0];  // In place, it takes less cache.
    kernel_(run);

    // The next tile is fetched while this one is written, a little with each row.
    int64_t fetched = 0;
    for (int64_t row = 0; row < tile.height; ++row) {
      for (; fetched * tile.height < (row + 1) * width; ++fetched) {
        PrefetchColumns(tile, first + fetched, 1, height_);
      }
      std::byte* out = tile.rows[0] + row * rows_.strides[0];
      const int64_t begin = edge(tile.column, BytesToLine(out));
      StreamBytes(out + begin, run.data[0] + (row * width - first) * size + begin,
                  edge(tile.column + width_, BytesToLine(out)) - begin);
    }
  }

  // A transposed input's columns are too short, in one tile, for the processor to see what comes
  // next. This fetches a tile's height of some, from `row` of `tile` down. They need not exist.
  void PrefetchColumns(const Tile& tile, int64_t first, int64_t count, int64_t row) const {
    for (int k = 1; k < iterator_.operands; ++k) {
      if (rows_.strides[k] != kernel_.sizes[k]) continue;
      for (int64_t column = first; column < first + count; ++column) {
        const std::byte* start = InTensor(tile, k, column).data + row * kernel_.sizes[k];
        // A line that is shared with the tile above has come with that one.
        Prefetch(start + (row > 0 ? kCacheLine - 1 : 0), height_ * kernel_.sizes[k]);
      }
    }
  }

  const TensorIterator& iterator_;
  const RunKernel& kernel_;
  Axis columns_;
  Axis rows_{};
  Axes planes_;        // All the other loops.
  int64_t width_ = 0;  // Of a tile, in elements.
  int64_t height_ = 0;
  int64_t across_ = 0;  // Of a plane, in tiles.
  int64_t down_ = 0;
  bool transposed_ = false;
  bool turned_ = false;
  bool by_rows_ = false;
  bool in_place_ = false;
  bool stream_ = false;
  bool copied_ = false;
};

}  // namespace

void RunTiles(const TensorIterator& iterator, int64_t grain, const RunKernel& kernel) {
  Tiling(iterator, kernel).RunAll(grain);
}

}  // namespace thaw::native::cpu
