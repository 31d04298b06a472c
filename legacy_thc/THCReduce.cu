#include <cmath>
#include <limits>

#include "thaw/legacy_thc/THCReduceAll.cuh"
#include "thaw/legacy_thc/THCReduceDim.cuh"
#include "thaw/legacy_thc/THCVisit.cuh"

namespace legacy_thc {
namespace {

template <typename Sum>
struct Total {
  // Unsigned arithmetic wraps, where signed would be undefined.
  using Partial = std::conditional_t<std::is_integral_v<Sum>, uint64_t, Sum>;

  constexpr Partial none() const { return 0; }
  __device__ Partial of(Sum x) const { return static_cast<Partial>(x); }
  __device__ Partial merge(Partial a, Partial b) const { return a + b; }
  __device__ Sum finish(Partial total) const { return static_cast<Sum>(total) / divisor; }

  Sum divisor = 1;
};

template <typename Sum>
struct SquaredDistances : Total<Sum> {
  __device__ Sum of(Sum x) const { return (x - mean) * (x - mean); }

  Sum mean;
};

// A NaN beats any number.
template <typename Number>
struct Extreme {
  using Partial = decltype(+Number());  // A warp cannot pass anything narrower than int.
  using Limits = std::numeric_limits<Partial>;

  constexpr Partial none() const {
    if constexpr (Limits::has_infinity) {
      return greatest ? -Limits::infinity() : Limits::infinity();
    } else {
      return greatest ? Limits::min() : Limits::max();
    }
  }
  __device__ Partial of(Number x) const { return x; }
  __device__ Partial merge(Partial a, Partial b) const {
    if constexpr (Limits::has_quiet_NaN) {
      if (isnan(a)) return a;
    }
    return (greatest ? a > b : a < b) ? a : b;
  }
  __device__ Partial finish(Partial extreme) const { return extreme; }

  bool greatest;
};

// Finds the first element of each slice that is the extreme in r, which then takes its sign of
// zero.
template <typename Tensor>
void locate(THCState* state, Tensor* r, THCudaLongTensor* indices, const Tensor* t, int dimension) {
  using Unsigned = unsigned long long;  // NOLINT(google-runtime-int): it is what atomicMin takes.
  auto* const extremes = dataOf(r);
  auto* const places = reinterpret_cast<Unsigned*>(dataOf(indices));
  const auto* const elements = dataOf(t);
  const THShape all = lastAxis(t->shape, dimension);
  const int64_t length = all.size[all.nDimension - 1];
  const int64_t stride = all.stride[all.nDimension - 1];
  const auto spread = [&](const THShape& shape, int64_t size) {
    THShape along = shape;
    if (along.nDimension < all.nDimension) THShape_unsqueeze1d(&along, &along, dimension);
    return repeated(lastAxis(along, dimension), all.nDimension - 1, size);
  };
  visit(state, indices->shape, indices->shape, indices->shape,
        [=] __device__(int64_t, int64_t i, int64_t, int64_t) { places[i] = length - 1; });
  visit(state, all, spread(r->shape, length), spread(indices->shape, length),
        [=] __device__(int64_t n, int64_t x, int64_t e, int64_t i) {
          const auto element = widen(elements[x]);
          if (element == widen(extremes[e]) || element != element)
            atomicMin(places + i, static_cast<Unsigned>(n % length));
        });
  visit(state, repeated(all, all.nDimension - 1, 1), spread(r->shape, 1), spread(indices->shape, 1),
        [=] __device__(int64_t, int64_t x, int64_t e, int64_t i) {
          extremes[e] = elements[x + static_cast<int64_t>(places[i]) * stride];
        });
}

constexpr int64_t divisor(int64_t count, bool biased) {
  return biased || count == 0 ? count : count - 1;
}

// The update of Chan, Golub and LeVeque.
template <typename Sum>
struct PairwiseVariance {
  struct Partial {
    int64_t count;
    Sum mean;
    Sum squares;  // Of the distances from the mean.
  };

  constexpr Partial none() const { return {}; }

  __device__ Partial of(Sum x) const { return {1, x, 0}; }

  __device__ Partial merge(Partial a, Partial b) const {
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    const int64_t count = a.count + b.count;
    const Sum distance = b.mean - a.mean;
    const Sum share = static_cast<Sum>(b.count) / static_cast<Sum>(count);
    return {count, a.mean + distance * share,
            a.squares + b.squares + distance * distance * static_cast<Sum>(a.count) * share};
  }

  __device__ Sum finish(Partial total) const {
    const Sum variance = total.squares / static_cast<Sum>(divisor(total.count, biased));
    return takeRoot ? sqrt(variance) : variance;
  }

  bool biased;
  bool takeRoot;
};

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCReduce.inc"
#include "thaw/legacy_th/THEachType.h"
