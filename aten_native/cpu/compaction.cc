// masked_select and nonzero.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/prototypes/selection.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cpu {
namespace {

// Its counts fit 16 bits, so that a vector holds many.
constexpr int64_t kPart = 1 << 14;
constexpr int64_t kPartsForThread = 4;

// The elements of a contiguous tensor, counted in parts, so that each part knows where its own go.
template <class Word>
class Flags {
 public:
  explicit Flags(const TensorBase& tensor)
      : words_(static_cast<const Word*>(tensor.data_ptr())),
        magnitude_(static_cast<Word>(MagnitudeBits(tensor.dtype()))),
        starts_(CeilDiv(tensor.numel(), kPart) + 1) {
    ParallelFor(std::ssize(starts_) - 1, kPartsForThread, [&](int64_t begin, int64_t end) {
      for (int64_t part = begin; part < end; ++part) {
        starts_[part + 1] = Count(part * kPart, std::min(tensor.numel(), (part + 1) * kPart));
      }
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  int64_t total() const { return starts_.back(); }

  // Calls visit(i, n) for the elements i in order, where n of those before are set. It leaves
  // out the ones after a part's last that is set, so whatever is written at n is written over by
  // the same thread, and there is no branch to guess. Each part gets make_visit(first element).
  template <class MakeVisit>
  void Walk(const MakeVisit& make_visit) const {
    ParallelFor(std::ssize(starts_) - 1, kPartsForThread, [&](int64_t begin, int64_t end) {
      const Word* const words = words_;
      const Word magnitude = magnitude_;
      for (int64_t part = begin; part < end; ++part) {
        auto visit = make_visit(part * kPart);
        const int64_t last = starts_[part + 1];
        for (int64_t i = part * kPart, n = starts_[part]; n < last; ++i) {
          const bool is_set = (words[i] & magnitude) != 0;
          visit(i, n);
          n += is_set ? 1 : 0;
        }
      }
    });
  }

 private:
  int64_t Count(int64_t begin, int64_t end) const {
    uint16_t count = 0;
    for (int64_t i = begin; i < end; ++i) count += (words_[i] & magnitude_) != 0 ? 1 : 0;
    return count;
  }

  const Word* words_;
  Word magnitude_;
  std::vector<int64_t> starts_;
};

// Writes the indices of one element after another.
template <int kRank>
class IndexWriter {
 public:
  IndexWriter(IntArrayRef sizes, int64_t first, int64_t* rows)
      : sizes_(sizes),
        rank_(kRank > 0 ? kRank : std::ssize(sizes)),
        rows_(rows),
        length_(sizes.back()) {
    for (int64_t d = rank_ - 1; d >= 0; first /= sizes[d--]) index_[d] = first % sizes[d];
    last_ = index_[rank_ - 1];
  }

  void operator()(int64_t /*element*/, int64_t row) {
    const int64_t rank = kRank > 0 ? kRank : rank_;
    for (int64_t d = 0; d < rank - 1; ++d) rows_[row * rank + d] = index_[d];
    rows_[row * rank + rank - 1] = last_;
    if (++last_ < length_) return;
    last_ = 0;
    for (int64_t d = rank - 2; d >= 0 && ++index_[d] == sizes_[d]; --d) index_[d] = 0;
  }

 private:
  IntArrayRef sizes_;
  int64_t rank_;
  int64_t* rows_;
  int64_t length_;
  int64_t last_;
  int64_t index_[kRank > 0 ? kRank : kMaxRank];
};

template <int kRank, class Word>
void WriteIndices(const Flags<Word>& flags, IntArrayRef sizes, int64_t* rows) {
  flags.Walk([=](int64_t first) { return IndexWriter<kRank>(sizes, first, rows); });
}

}  // namespace

int64_t masked_select(const TensorBase& out, const TensorBase& self, const TensorBase& mask) {
  const TensorBase source = self.contiguous();
  const TensorBase packed_mask = mask.contiguous();
  const Flags<uint8_t> flags(packed_mask);
  const TensorBase used = out.narrow(0, 0, flags.total());
  const PackedResult result(used);
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    flags.Walk([to = result.data<Word>(), from = static_cast<const Word*>(source.data_ptr())](
                   int64_t /*first*/) { return [=](int64_t i, int64_t n) { to[n] = from[i]; }; });
  });
  result.Deliver();
  return flags.total();
}

int64_t nonzero(const TensorBase& out, const TensorBase& self) {
  const TensorBase source = self.contiguous();
  int64_t total = 0;
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    const Flags<Word> flags(source);
    total = flags.total();
    if (self.dim() == 0) return;
    const TensorBase used = out.narrow(0, 0, total);
    const PackedResult result(used);
    const auto write = self.dim() == 1   ? WriteIndices<1, Word>
                       : self.dim() == 2 ? WriteIndices<2, Word>
                                         : WriteIndices<0, Word>;
    write(flags, self.sizes(), result.data<int64_t>());
    result.Deliver();
  });
  return total;
}

}  // namespace thaw::native::cpu
