#include "thaw/core/tensor_convert.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstddef>

#include "thaw/core/convert.h"
#include "thaw/core/cpu.h"

namespace thaw::internal {
namespace {

// Each of these two converts what it can with the processor's instructions, and says how many.
#ifdef __x86_64__
[[gnu::target("f16c")]] int64_t ConvertVectors(float* to, const Float16* from, int64_t count) {
  const int64_t whole = count & -8;
  for (int64_t i = 0; i < whole; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
    _mm256_storeu_ps(to + i, _mm256_cvtph_ps(halves));
  }
  return whole;
}

[[gnu::target("f16c")]] int64_t ConvertVectors(Float16* to, const float* from, int64_t count) {
  const int64_t whole = count & -8;
  for (int64_t i = 0; i < whole; i += 8) {
    const __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), halves);
  }
  return whole;
}
#endif

template <typename From, typename To>
void ConvertEach(To* __restrict to, const Stored<From>* __restrict from, int64_t count) {
  int64_t i = 0;
  if constexpr (requires { ConvertVectors(to, from, count); }) {
    if (current_isa() >= Isa::kAvx2) i = ConvertVectors(to, from, count);
  }
  for (; i < count; ++i) to[i] = Narrow<To>(Widen<From>(from[i]));
}

template <typename W>
[[gnu::noinline]] void Store(void* to, Dtype dtype, const W* wide, int64_t count) {
  VisitDtype(dtype, [&]<typename T>(std::type_identity<T>) {
    ConvertEach<W>(static_cast<T*>(to), wide, count);
  });
}

}  // namespace

void ConvertRun(void* to, Dtype to_dtype, const void* from, Dtype from_dtype, int64_t count) {
  VisitDtype(from_dtype, [&]<typename T>(std::type_identity<T>) {
    const auto* elements = static_cast<const Stored<T>*>(from);
    if constexpr (std::is_same_v<T, Wide<T>>) {
      Store(to, to_dtype, elements, count);
    } else if (to_dtype == dtype_of<Wide<T>>) {
      ConvertEach<T>(static_cast<Wide<T>*>(to), elements, count);
    } else {
      constexpr int64_t kTile = 512;
      Wide<T> wide[kTile];
      for (int64_t start = 0; start < count; start += kTile) {
        const int64_t length = std::min(kTile, count - start);
        ConvertEach<T>(wide, elements + start, length);
        Store(static_cast<std::byte*>(to) + start * element_size(to_dtype), to_dtype, wide, length);
      }
    }
  });
}

}  // namespace thaw::internal
