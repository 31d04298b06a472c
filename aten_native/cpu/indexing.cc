// index_select, gather, the scatters and cat.

#include "thaw/aten_native/indexing.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "thaw/aten_native/cpu/conversion.h"
#include "thaw/aten_native/cpu/copy.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/indexing.h"
#include "thaw/aten_native/slices.h"
#include "thaw/core/cpu.h"
#include "thaw/core/overlap.h"

namespace thaw::native::cpu {
namespace {

constexpr int64_t kGrain = 1 << 14;

// One pass of the innermost loop.
struct Line {
  template <class T>
  T& Walked(int64_t i) const {
    return *reinterpret_cast<T*>(data[IndexedLoops::kWalked] +
                                 i * axis.strides[IndexedLoops::kWalked]);
  }
  int64_t Index(int64_t i) const {
    return *reinterpret_cast<const int64_t*>(data[IndexedLoops::kIndex] +
                                             i * axis.strides[IndexedLoops::kIndex]);
  }
  template <class T>
  T& Addressed(int64_t i, int64_t index) const {
    return *reinterpret_cast<T*>(data[IndexedLoops::kAddressed] +
                                 i * axis.strides[IndexedLoops::kAddressed] + index * stride);
  }

  // Calls visit(walked element, addressed element) for each step. `check` gives an index back.
  template <class T, class Check, class Visit>
  void Follow(const Check& check, const Visit& visit) const {
    constexpr int64_t kSize = sizeof(T);
    const int64_t count = axis.size;
    if (axis.strides[IndexedLoops::kWalked] == kSize &&
        axis.strides[IndexedLoops::kIndex] == sizeof(int64_t) &&
        axis.strides[IndexedLoops::kAddressed] == 0 && stride == kSize) {
      T* const walked = &Walked<T>(0);
      T* const row = &Addressed<T>(0, 0);
      const auto* const indices = reinterpret_cast<const int64_t*>(data[IndexedLoops::kIndex]);
#pragma GCC unroll 8
      for (int64_t i = 0; i < count; ++i) visit(walked[i], row[check(indices[i])]);
      return;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) visit(Walked<T>(i), Addressed<T>(i, check(Index(i))));
  }

  Pointers data;
  Axis axis;
  int64_t stride;
};

// Threads share out one loop. Where the addressed tensor is written, it is not a loop along which
// two indices could name one element.
template <class Visit>
void ForEachLine(const IndexedLoops& loops, bool writes_addressed, const Visit& visit) {
  const Axes& axes = loops.axes;
  if (axes.count() == 0) return;
  constexpr int64_t kEnoughSteps = 64;
  int shared = axes.rank();
  for (int d = axes.rank() - 1; d >= 0 && axes[shared].size < kEnoughSteps; --d) {
    const bool may_collide = writes_addressed && axes[d].strides[IndexedLoops::kAddressed] == 0;
    if (!may_collide && axes[d].size > axes[shared].size) shared = d;
  }
  const Axis cut = axes[shared];
  ParallelFor(cut.size, CeilDiv(kGrain, axes.count() / cut.size), [&](int64_t begin, int64_t end) {
    Axes outer;
    for (int d = 1; d < axes.rank(); ++d)
      outer.Append(d == shared ? Axis{end - begin, cut.strides} : axes[d]);
    Line line = {{}, shared == 0 ? Axis{end - begin, cut.strides} : axes[0], loops.stride};
    Cursor cursor(outer, 0);
    for (int64_t left = outer.count(); left > 0; --left, cursor.Next()) {
      for (int k = 0; k <= IndexedLoops::kAddressed; ++k)
        line.data[k] = loops.data[k] + begin * cut.strides[k] + cursor.offsets()[k];
      visit(line);
    }
  });
}

bool IsInRange(int64_t index, int64_t length) {
  return static_cast<uint64_t>(index) < static_cast<uint64_t>(length);
}

struct Checked {
  int64_t operator()(int64_t index) const {
    if (!IsInRange(index, length)) RefuseIndex(op, index, length);
    return index;
  }

  std::string_view op;
  int64_t length;
};

void CheckIndices(std::string_view op, const TensorBase& index, int64_t length) {
  const TensorBase distinct = internal::Unexpanded(index).contiguous();
  const int64_t* const indices = distinct.data_ptr<int64_t>();
  ParallelFor(distinct.numel(), 4 * kGrain, [=](int64_t begin, int64_t end) {
    // Either term is negative for an index out of range, and neither needs a comparison.
    uint64_t signs = 0;
    for (int64_t i = begin; i < end; ++i)
      signs |= static_cast<uint64_t>(indices[i]) | (static_cast<uint64_t>(length - 1) - indices[i]);
    if (static_cast<int64_t>(signs) >= 0) return;
    RefuseIndex(op,
                *std::find_if(indices + begin, indices + end,
                              [=](int64_t i) { return !IsInRange(i, length); }),
                length);
  });
}

void Gather(std::string_view op, const TensorBase& out, const TensorBase& self, int64_t dim,
            const TensorBase& index) {
  const IndexedLoops loops(out, index, self, dim);
  const Checked checked = {op, loops.length};
  if (out.numel() == 0) return CheckIndices(op, index, loops.length);
  VisitWord(loops.element_size, [&]<class Word>(Word) {
    if (loops.MovesRuns()) {
      return ForEachLine(loops, false, [=](const Line& line) {
        std::memcpy(&line.Walked<Word>(0), &line.Addressed<Word>(0, checked(line.Index(0))),
                    line.axis.size * sizeof(Word));
      });
    }
    ForEachLine(loops, false, [=](const Line line) {
      line.Follow<Word>(Checked(checked), [](Word& to, Word from) { to = from; });
    });
  });
}

// `combine` gives an element of the result from its old value and one of the source.
template <class T, class Combine>
void ScatterWith(const IndexedLoops& loops, Checked checked, Combine combine) {
  const bool moves_runs = loops.MovesRuns();
  ForEachLine(loops, true, [=](const Line line) {
    if (moves_runs) {
      T* __restrict const to = &line.Addressed<T>(0, checked(line.Index(0)));
      const T* __restrict const from = &line.Walked<T>(0);
      for (int64_t i = 0; i < line.axis.size; ++i) to[i] = combine(to[i], from[i]);
      return;
    }
    line.Follow<T>(Checked(checked), [combine](T from, T& to) { to = combine(to, from); });
  });
}

// One at a time, halves would take far longer to convert than to add.
void AddRunsOfHalves(const IndexedLoops& loops, Checked checked, Dtype dtype, float factor) {
  constexpr int64_t kMost = Conversion::kMostElements;
  const Conversion widen(Dtype::kFloat32, dtype);
  const Conversion narrow(dtype, Dtype::kFloat32);
  ForEachLine(loops, true, [&](const Line& line) {
    uint16_t* const to = &line.Addressed<uint16_t>(0, checked(line.Index(0)));
    for (int64_t start = 0; start < line.axis.size; start += kMost) {
      const int64_t count = std::min(kMost, line.axis.size - start);
      alignas(kCacheLine) float sums[kMost];
      alignas(kCacheLine) float terms[kMost];
      widen(sums, to + start, count);
      widen(terms, &line.Walked<uint16_t>(start), count);
      for (int64_t i = 0; i < count; ++i) sums[i] += factor * terms[i];
      narrow(to + start, sums, count);
    }
  });
}

void Add(const IndexedLoops& loops, Checked checked, Dtype dtype, const Scalar& alpha) {
  if (dtype == Dtype::kBool) {
    return ScatterWith<uint8_t>(loops, checked, [any = alpha != 0](uint8_t sum, uint8_t x) {
      return sum != 0 || (any && x != 0);
    });
  }
  if (IsHalf(dtype) && loops.MovesRuns()) {
    return AddRunsOfHalves(loops, checked, dtype, alpha.to<float>());
  }
  if (is_floating_point(dtype)) {
    return VisitFloating(dtype, [&]<class T>(T) {
      ScatterWith<T>(loops, checked, [factor = alpha.to<Computed<T>>()](T sum, T x) {
        return T(sum + factor * x);
      });
    });
  }
  const auto factor = static_cast<uint64_t>(alpha.to_int64());
  VisitWord(loops.element_size, [&]<class Word>(Word) {
    ScatterWith<Word>(loops, checked,
                      [=](Word sum, Word x) { return static_cast<Word>(sum + factor * x); });
  });
}

// Adds `alpha` times the source, or with none replaces. If an index is wrong, `self` is left as it
// was.
void Scatter(std::string_view op, const TensorBase& out, const TensorBase& self, int64_t dim,
             const TensorBase& index, const TensorBase& source,
             const std::optional<Scalar>& alpha) {
  const Checked checked = {op, self.size(dim)};
  if (source.numel() == 0 || internal::SameElements(out, self))
    CheckIndices(op, index, checked.length);
  const TensorBase places = internal::ApartFrom(out, index);
  const TensorBase elements = internal::ApartFrom(out, source);
  Copy(out, self);
  const IndexedLoops loops(elements, places, out, dim);
  if (alpha) return Add(loops, checked, out.dtype(), *alpha);
  VisitWord(loops.element_size, [&]<class Word>(Word) {
    ScatterWith<Word>(loops, checked, [](Word /*old*/, Word x) { return x; });
  });
}

// Copies the pieces of packed tensors in the order of `out`, with no views, unless they are too
// short for that, or so long that they should pass the caches by.
bool JoinPacked(const TensorBase& out, const TensorList& tensors, int64_t dim) {
  constexpr int64_t kShortestPiece = 32;
  constexpr int64_t kGrainBytes = 128 << 10;
  const int64_t bytes = out.numel() * out.element_size();
  const auto is_packed = [](const TensorBase& tensor) { return tensor.is_contiguous(); };
  if (bytes == 0 || bytes >= kUncachedBytes || !is_packed(out) ||
      !std::ranges::all_of(tensors, is_packed)) {
    return false;
  }
  const int64_t rows = Slices(out, dim).outer;
  if (rows > 1 && bytes < rows * std::ssize(tensors) * kShortestPiece) return false;
  const int64_t row_bytes = bytes / rows;
  const int64_t step_bytes = row_bytes / out.size(dim);
  auto* const to = static_cast<std::byte*>(out.data_ptr());
  ParallelFor(bytes, kGrainBytes, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin / row_bytes, start = row * row_bytes; start < end; ++row) {
      for (const TensorBase& member : tensors) {
        const int64_t piece = member.numel() == 0 ? 0 : member.sizes()[dim] * step_bytes;
        const int64_t first = std::max(start, begin);
        const int64_t last = std::min(start + piece, end);
        const auto* const from = static_cast<const std::byte*>(member.data_ptr());
        if (first < last)
          std::memcpy(to + first, from + row * piece + (first - start), last - first);
        start += piece;
      }
    }
  });
  return true;
}

}  // namespace

void index_select(const TensorBase& out, const TensorBase& self, int64_t dim,
                  const TensorBase& index) {
  Gather("index_select", out, self, dim, index);
}

void gather(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index) {
  Gather("gather", out, self, dim, index);
}

void scatter(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
             const TensorBase& src) {
  Scatter("scatter", out, self, dim, index, src, std::nullopt);
}

void scatter(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
             const Scalar& value) {
  Scatter("scatter", out, self, dim, index, Repeated(value, self, index.sizes()), std::nullopt);
}

void scatter_add(const TensorBase& out, const TensorBase& self, int64_t dim,
                 const TensorBase& index, const TensorBase& src) {
  Scatter("scatter_add", out, self, dim, index, src, 1);
}

void index_add(const TensorBase& out, const TensorBase& self, int64_t dim, const TensorBase& index,
               const TensorBase& source, const Scalar& alpha) {
  Scatter("index_add", out, self, dim, index, source, FactorFor(out.dtype(), alpha));
}

void cat(const TensorBase& out, const TensorList& tensors, int64_t dim) {
  if (JoinPacked(out, tensors, dim)) return;
  CatParts parts(out, dim);
  for (const TensorBase& member : tensors) Copy(parts.Next(member), member);
}

}  // namespace thaw::native::cpu
