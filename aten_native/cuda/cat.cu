// cat. One launch copies many tensors, in the widest words that all of them allow.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/copy.cuh"
#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/prototypes/indexing.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cuda {
namespace {

constexpr int kSteps = 4;

// A tensor of packed rows, which go into longer ones. All of these count words.
struct Member {
  const char* from;
  int64_t words;
  Divisor row;
  int64_t gap;  // From the end of a row to the start of the next.
  int64_t start;
  int64_t first_block;
};

template <int kMostMembers>
struct Members {
  char* to;
  int64_t row;
  int count;
  Member members[kMostMembers];
};

template <class Word, int kMostMembers>
__global__ void __launch_bounds__(kBlockSize)
    CopyMembers(const __grid_constant__ Members<kMostMembers> all) {
  int number = 0;
  for (int step = kMostMembers / 2; step > 0; step /= 2) {
    if (number + step < all.count && all.members[number + step].first_block <= blockIdx.x)
      number += step;
  }
  const Member& member = all.members[number];
  const int64_t first = (blockIdx.x - member.first_block) * kSteps * kBlockSize + threadIdx.x;
  Word words[kSteps];
  for (int s = 0; s < kSteps; ++s) {
    const int64_t i = first + s * kBlockSize;
    if (i < member.words)
      words[s] =
          reinterpret_cast<const Word*>(member.from)[i + member.row.Quotient(i) * member.gap];
  }
  for (int s = 0; s < kSteps; ++s) {
    const int64_t i = first + s * kBlockSize;
    if (i < member.words)
      reinterpret_cast<Word*>(
          all.to)[i + member.start + member.row.Quotient(i) * (all.row - member.row.value())] =
          words[s];
  }
}

// The bytes between one row and the next, where a row is all from `dim` on. There are none unless
// the rows are packed and evenly spaced.
std::optional<int64_t> GapOf(const TensorBase& tensor, int64_t dim) {
  if (tensor.is_contiguous()) return 0;
  int64_t gap = 0;
  int64_t next_stride = 1;
  bool has_gap = false;
  for (int64_t d = tensor.dim() - 1; d >= 0; --d) {
    if (tensor.size(d) == 1) continue;
    if (d < dim && !std::exchange(has_gap, true)) {
      gap = tensor.stride(d) - next_stride;
    } else if (tensor.stride(d) != next_stride) {
      return std::nullopt;
    }
    next_stride = tensor.stride(d) * tensor.size(d);
  }
  return gap * tensor.element_size();
}

template <int kMostMembers>
void CopyPacked(const TensorBase& out, const TensorList& tensors, int64_t dim) {
  const int64_t step = Slices(out, dim).inner * out.element_size();
  uint64_t bits = reinterpret_cast<uintptr_t>(out.data_ptr()) | sizeof(uint4);
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() > 0)
      bits |= reinterpret_cast<uintptr_t>(tensor.data_ptr()) | tensor.size(dim) * step |
              GapOf(tensor, dim).value_or(0);
  }
  const int64_t word = int64_t{1} << std::countr_zero(bits);
  Members<kMostMembers> all = {
      static_cast<char*>(out.data_ptr()), out.size(dim) * step / word, 0, {}};
  int64_t start = 0;
  int64_t blocks = 0;
  const auto launch = [&]<class Word>(Word) {
    Launch(CopyMembers<Word, kMostMembers>, {blocks}, all);
  };
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() > 0) {
      const int64_t words = tensor.numel() * tensor.element_size() / word;
      const int64_t row = tensor.size(dim) * step / word;
      all.members[all.count++] = {static_cast<const char*>(tensor.data_ptr()), words, Divisor(row),
                                  GapOf(tensor, dim).value_or(0) / word,       start, blocks};
      start += row;
      blocks += CeilDiv(words, kSteps * kBlockSize);
    }
    if (all.count < kMostMembers && &tensor != &tensors.back()) continue;
    word == sizeof(uint4) ? launch(uint4{}) : VisitWord(word, launch);
    all.count = 0;
    blocks = 0;
  }
}

}  // namespace

void cat(const TensorBase& out, const TensorList& tensors, int64_t dim) {
  const auto has_rows = [&](const TensorBase& member) { return GapOf(member, dim).has_value(); };
  if (out.is_contiguous() && std::ranges::all_of(tensors, has_rows)) {
    // A launch takes longer the more bytes its parameters have.
    return tensors.size() <= 4 ? CopyPacked<4>(out, tensors, dim)
                               : CopyPacked<32>(out, tensors, dim);
  }
  CatParts parts(out, dim);
  for (const TensorBase& member : tensors) CopyElements(parts.Next(member), member);
}

}  // namespace thaw::native::cuda
