#include "thaw/aten_native/cuda/reduce_plan.cuh"

namespace thaw::native::cuda::reduction {
namespace {

constexpr int kIn = ReductionIterator::kIn;
constexpr int kLogWarp = 5;
constexpr int kLogBlock = 8;
static_assert(1 << kLogWarp == kWarpSize && 1 << kLogBlock == kBlockSize);

// Whether every run starts and ends between packs.
bool RunsAreWholePacks(const ReductionIterator& iterator) {
  const Axis run = iterator.reduced[0];
  auto bits = reinterpret_cast<uintptr_t>(iterator.data[kIn]) | run.size * run.strides[kIn];
  for (int d = 1; d < iterator.reduced.rank(); ++d) bits |= iterator.reduced[d].strides[kIn];
  for (int d = 0; d < iterator.kept.rank(); ++d) bits |= iterator.kept[d].strides[kIn];
  return bits % kPackBytes == 0;
}

}  // namespace

Plan::Plan(const ReductionIterator& iterator, int64_t element_size, int leaf, int64_t partial_bytes,
           int resident_blocks)
    : outputs(iterator.kept.count()),
      run_size(iterator.reduced[0].size),
      run_stride(iterator.reduced[0].strides[kIn]) {
  const int64_t kept_stride = iterator.kept[0].strides[kIn];
  const bool along_runs = kept_stride == 0 || run_stride < kept_stride;
  const bool whole_packs = RunsAreWholePacks(iterator);
  packed = run_stride == element_size && (whole_packs || run_size >= 8 * leaf);

  // A warp's lanes go to the outputs first if those are what lies side by side, and else to a team.
  const int spare_lanes =
      along_runs ? kLogWarp : std::max(0, kLogWarp - CeilLog2(iterator.kept[0].size));
  log_team = std::min(spare_lanes, CeilLog2(CeilDiv(run_size, leaf)));

  // More workers cost more merges, so an output gets only as many as it takes to fill the GPU a few
  // times over. Beside a short reduction the merges weigh more, and even a team may be too many.
  const int64_t resident = int64_t{internal::CudaMultiprocessors()} * resident_blocks;
  const int64_t enough = 3 * resident;
  const bool is_short = along_runs && iterator.reduced.count() <= 4 * kWarpSize * leaf;
  const int filling = CeilLog2(CeilDiv(enough * kBlockSize / (is_short ? 2 : 1), outputs));
  if (is_short) {
    constexpr int64_t kLeastLoadBytes = 64;  // Of a team at once: two sectors.
    const int coalescing = CeilLog2(kLeastLoadBytes / (packed ? kPackBytes : element_size));
    log_team = std::min(log_team, std::max(filling, coalescing));
  }
  const int64_t runs = run_size == 0 ? 0 : iterator.reduced.count() / run_size;
  tiles_per_run = Divisor(std::max<int64_t>(1, CeilDiv(run_size, leaf << log_team)));
  tile_leaves = runs * tiles_per_run.value() << log_team;
  leaves = tile_leaves + (packed && !whole_packs ? runs : 0);

  const int most_workers = along_runs ? kLogBlock : kLogBlock - kLogWarp + spare_lanes;
  const int wanted = std::min(filling, CeilLog2(leaves));
  block = {std::clamp(wanted, log_team, most_workers), along_runs};

  const int64_t blocks = CeilDiv(outputs, block.outputs());

  const int64_t scratch_limit = iterator.reduced.count() / (128 * partial_bytes / element_size);
  const int64_t most_splits =
      std::max<int64_t>(1, std::min(leaves / (2 * block.workers()), scratch_limit));
  if (blocks <= resident / 8) {
    // Blocks that all fit at once also finish at once, and leave the fewest results to merge. A few
    // leaves a worker take less time than the second launch would.
    splits = leaves <= 8 * block.workers() ? 1 : std::min(resident / blocks, most_splits);
    return;
  }
  // The blocks run in waves, of which the last should be nearly full. Merging costs about a leaf.
  const auto duration = [&](int64_t n) {
    return CeilDiv(blocks * n, resident) * (CeilDiv(leaves, n * block.workers()) + 1);
  };
  splits = 1;
  for (int64_t n = 2; n <= std::min(most_splits, 2 * enough / blocks); ++n) {
    if (duration(n) < duration(splits)) splits = n;
  }
}

}  // namespace thaw::native::cuda::reduction
