// Each kernel serves both sides. It takes the terms of a sum in another order for native, which has
// a fault wherever INDEXED_FAULTS is set.

#ifndef THAW_COMPAT_TESTS_INDEXED_KERNELS_H_
#define THAW_COMPAT_TESTS_INDEXED_KERNELS_H_

#include <cstdint>
#include <cstdlib>

namespace kernels {

inline bool faulty = std::getenv("INDEXED_FAULTS") != nullptr;

// The fault reads b as if it were never transposed.
inline void Product(bool native, const float* a, const float* b, float* out, int64_t rows,
                    int64_t columns, int64_t depth, bool ta, bool tb) {
  tb = tb && !(native && faulty);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < columns; ++j) {
      double sum = 0;
      for (int64_t step = 0; step < depth; ++step) {
        const int64_t k = native ? depth - 1 - step : step;
        sum += a[ta ? k * rows + i : i * depth + k] * b[tb ? j * depth + k : k * columns + j];
      }
      out[i * columns + j] = static_cast<float>(sum);
    }
  }
}

// The fault takes every axis for the last.
inline void Scan(bool native, const float* x, float* out, const int64_t* sizes, int64_t rank,
                 int64_t dim) {
  if (native && faulty) dim = rank - 1;
  int64_t outer = 1;
  int64_t inner = 1;
  for (int64_t d = 0; d < dim; ++d) outer *= sizes[d];
  for (int64_t d = dim + 1; d < rank; ++d) inner *= sizes[d];
  for (int64_t line = 0; line < outer * inner; ++line) {
    double wide = 0;
    float narrow = 0;
    for (int64_t i = 0; i < sizes[dim]; ++i) {
      const int64_t at = (line / inner * sizes[dim] + i) * inner + line % inner;
      wide += x[at];
      narrow += x[at];
      out[at] = native ? static_cast<float>(wide) : narrow;
    }
  }
}

// The fault ignores the gap between the taps.
inline void Filter(bool native, const int32_t* x, const int32_t* w, int32_t* out, int64_t length,
                   int64_t taps, int64_t gap) {
  if (native && faulty) gap = 1;
  for (int64_t i = 0; i < length; ++i) {
    out[i] = 0;
    for (int64_t k = 0; k < taps; ++k) out[i] += x[i + k * gap] * w[k];
  }
}

// The fault cannot reach the table's last entry.
inline void Gather(bool native, const float* table, const int64_t* index, float* out,
                   int64_t entries, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    out[i] = table[native && faulty && index[i] == entries - 1 ? 0 : index[i]];
  }
}

}  // namespace kernels

#endif  // THAW_COMPAT_TESTS_INDEXED_KERNELS_H_
