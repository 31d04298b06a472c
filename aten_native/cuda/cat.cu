// cat. One launch copies many tensors, in the widest words that all of them allow.

#include <algorithm>
#include <bit>
#include <cstdint>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/prototypes/indexing.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cuda {
namespace {

constexpr int kMostMembers = 32;
constexpr int kSteps = 4;

// A contiguous tensor, whose rows go into longer ones. All of these count words.
struct Member {
  const char* from;
  int64_t words;
  Divisor row;
  int64_t start;
  int64_t first_block;
};

struct Members {
  char* to;
  int64_t row;
  int count;
  Member members[kMostMembers];
};

template <class Word>
__global__ void __launch_bounds__(kBlockSize) CopyMembers(const __grid_constant__ Members all) {
  int number = 0;
  for (int step = kMostMembers / 2; step > 0; step /= 2) {
    if (number + step < all.count && all.members[number + step].first_block <= blockIdx.x)
      number += step;
  }
  const Member& member = all.members[number];
  const int64_t first = (blockIdx.x - member.first_block) * kSteps * kBlockSize + threadIdx.x;
  Word words[kSteps];
  for (int s = 0; s < kSteps; ++s) {
    if (first + s * kBlockSize < member.words)
      words[s] = reinterpret_cast<const Word*>(member.from)[first + s * kBlockSize];
  }
  for (int s = 0; s < kSteps; ++s) {
    const int64_t i = first + s * kBlockSize;
    if (i < member.words)
      reinterpret_cast<Word*>(
          all.to)[i + member.start + member.row.Quotient(i) * (all.row - member.row.value())] =
          words[s];
  }
}

void CopyPacked(const TensorBase& out, const TensorList& tensors, int64_t dim) {
  const int64_t step = Slices(out, dim).inner * out.element_size();
  uint64_t bits = reinterpret_cast<uintptr_t>(out.data_ptr()) | sizeof(uint4);
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() > 0)
      bits |= reinterpret_cast<uintptr_t>(tensor.data_ptr()) | tensor.size(dim) * step;
  }
  const int64_t word = int64_t{1} << std::countr_zero(bits);
  Members all = {static_cast<char*>(out.data_ptr()), out.size(dim) * step / word, 0, {}};
  int64_t start = 0;
  int64_t blocks = 0;
  const auto launch = [&]<class Word>(Word) { Launch(CopyMembers<Word>, {blocks}, all); };
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() > 0) {
      const int64_t words = tensor.numel() * tensor.element_size() / word;
      const int64_t row = tensor.size(dim) * step / word;
      all.members[all.count++] = {static_cast<const char*>(tensor.data_ptr()), words, Divisor(row),
                                  start, blocks};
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
  if (out.is_contiguous() && std::ranges::all_of(tensors, &TensorBase::is_contiguous))
    return CopyPacked(out, tensors, dim);
  CatParts parts(out, dim);
  for (const TensorBase& member : tensors) parts.Next(member).copy_(member);
}

}  // namespace thaw::native::cuda
