// masked_select and nonzero.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cpu/copy.h"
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
        size_(tensor.numel()),
        starts_(CeilDiv(tensor.numel(), kPart) + 1) {
    ParallelFor(std::ssize(starts_) - 1, kPartsForThread, [&](int64_t begin, int64_t end) {
      for (int64_t part = begin; part < end; ++part) {
        starts_[part + 1] = Count(part * kPart, std::min(tensor.numel(), (part + 1) * kPart));
      }
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  int64_t total() const { return starts_.back(); }

  // Calls visit(i, n) for the elements i that are set, in order, where n of those before are. Each
  // part gets its own make_visit().
  template <class MakeVisit>
  void Walk(const MakeVisit& make_visit) const {
    ParallelFor(std::ssize(starts_) - 1, kPartsForThread, [&](int64_t begin, int64_t end) {
      for (int64_t part = begin; part < end; ++part) {
        auto visit = make_visit();
        const int64_t last = starts_[part + 1];
        for (int64_t first = part * kPart, n = starts_[part]; n < last; first += kWordBits) {
          for (uint64_t bits = BitsFrom(first); bits != 0; bits &= bits - 1) {
            visit(first + std::countr_zero(bits), n++);
          }
        }
      }
    });
  }

 private:
  static constexpr int64_t kWordBits = 64;

  // A bit for each of the next elements.
  uint64_t BitsFrom(int64_t first) const {
    uint8_t flags[kWordBits] = {};
    const auto read = [&](int64_t count) {
      for (int64_t i = 0; i < count; ++i) flags[i] = (words_[first + i] & magnitude_) != 0 ? 1 : 0;
    };
    first + kWordBits <= size_ ? read(kWordBits) : read(size_ - first);
    constexpr uint64_t kGathersLowBits = 0x0102040810204080;  // Of eight bytes, in the top one.
    uint64_t bits = 0;
    for (int i = 0; i < kWordBits; i += 8) {
      uint64_t eight;
      std::memcpy(&eight, flags + i, sizeof eight);
      bits |= eight * kGathersLowBits >> 56 << i;
    }
    return bits;
  }

  int64_t Count(int64_t begin, int64_t end) const {
    uint16_t count = 0;
    for (int64_t i = begin; i < end; ++i) count += (words_[i] & magnitude_) != 0 ? 1 : 0;
    return count;
  }

  const Word* words_;
  Word magnitude_;
  int64_t size_;
  std::vector<int64_t> starts_;
};

// Writes the indices of elements that come in rising order.
template <int kRank>
class IndexWriter {
 public:
  IndexWriter(IntArrayRef sizes, int64_t* rows)
      : sizes_(sizes), rank_(kRank > 0 ? kRank : std::ssize(sizes)), rows_(rows) {}

  void operator()(int64_t element, int64_t row) {
    const int64_t rank = kRank > 0 ? kRank : rank_;
    const int64_t length = sizes_[rank - 1];
    if (element - line_start_ >= length) {
      int64_t carry = element - line_start_ < 2 * length ? 1 : (element - line_start_) / length;
      line_start_ += carry * length;
      for (int64_t d = rank - 2; d >= 0; --d) {
        index_[d] += carry;
        if (index_[d] < sizes_[d]) break;
        carry = index_[d] / sizes_[d];
        index_[d] %= sizes_[d];
      }
    }
    for (int64_t d = 0; d < rank - 1; ++d) rows_[row * rank + d] = index_[d];
    rows_[row * rank + rank - 1] = element - line_start_;
  }

 private:
  IntArrayRef sizes_;
  int64_t rank_;
  int64_t* rows_;
  int64_t line_start_ = 0;  // The first element that has all of `index_`.
  int64_t index_[kRank > 0 ? kRank : kMaxRank] = {};
};

template <int kRank, class Word>
void WriteIndices(const Flags<Word>& flags, IntArrayRef sizes, int64_t* rows) {
  flags.Walk([=] { return IndexWriter<kRank>(sizes, rows); });
}

}  // namespace

int64_t masked_select(const TensorBase& out, const TensorBase& self, const TensorBase& mask) {
  const TensorBase source = Packed(self);
  const TensorBase packed_mask = Packed(mask);
  const Flags<uint8_t> flags(packed_mask);
  const TensorBase used = out.narrow(0, 0, flags.total());
  const PackedResult result(used);
  VisitWord(self.element_size(), [&]<class Word>(Word) {
    flags.Walk([to = result.data<Word>(), from = static_cast<const Word*>(source.data_ptr())] {
      return [=](int64_t i, int64_t n) { to[n] = from[i]; };
    });
  });
  result.Deliver();
  return flags.total();
}

int64_t nonzero(const TensorBase& out, const TensorBase& self) {
  const TensorBase source = Packed(self);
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
