#include "kernels.h"

#include <complex>
#include <numbers>
#include <span>

#include "arithmetic.h"

using namespace tolerance;

namespace {

using Row = std::span<float>;
using Complex = std::complex<float>;

void ForEachRow(const char* dtype, const void* x, void* out, int64_t rows, int64_t n,
                const auto& change) {
  Floats values = Load(dtype, x, rows * n);
  for (int64_t row = 0; row < rows; ++row) change(Row(values).subspan(row * n, n));
  Store(dtype, values, out);
}

Floats Map(Row row, const auto& function) {
  Floats values(row.size());
  std::ranges::transform(row, values.begin(), function);
  return values;
}

float Shift(Way way, Row row) {
  if (way == "unshifted"_way) return 0;
  float most = way == "shift_from_zero"_way ? 0 : -INFINITY;
  for (const float x :
       way == "shift_by_head"_way ? row.first(std::min<size_t>(row.size(), 32)) : row) {
    most = std::fmax(most, x);
  }
  return most;
}

void Normalise(Way way, Row row) {
  const float shift = Shift(way, row);
  float total = 0;
  if (way == "online"_way || way == "online_unscaled"_way) {
    float most = -INFINITY;
    for (const float x : row) {
      if (x == -INFINITY) continue;
      const float next = std::fmax(most, x);
      total = total * (way == "online"_way ? std::exp(most - next) : 1) + std::exp(x - next);
      most = next;
    }
  } else {
    total = Sum(way, Map(row, [&](float x) { return Exp(way, x - shift); }));
  }
  if (way == "padded_total"_way) total += 1e-4F;
  for (float& x : row) {
    const float power = Exp(way, x - shift);
    x = way == "reciprocal"_way ? power * (1 / total) : power / total;
  }
}

float InverseRoot(Way way, float square) {
  constexpr float kEpsilon = 1e-5F;
  if (way == "epsilon_outside"_way) return 1 / (std::sqrt(square) + kEpsilon);
  const float padded = square + (way == "other_epsilon"_way ? 1e-6F : kEpsilon);
  if (way == "root_of_reciprocal"_way) return std::sqrt(1 / padded);
  return way == "rough_root"_way ? ToTf32(1 / std::sqrt(padded)) : 1 / std::sqrt(padded);
}

// One result of attention, from a row of scores.
float Weigh(Way way, Row scores, const auto& value) {
  const int64_t n = std::ssize(scores);
  if (way != "flash"_way && way != "flash_unscaled"_way) {
    const float shift = Shift(way, scores);
    Floats weights = Map(scores, [&](float x) { return Exp(way, x - shift); });
    const float total = Sum("plain"_way, weights);
    const bool is_early = way == "normalised_first"_way;
    for (int64_t j = 0; j < n; ++j) {
      const float weight = is_early ? weights[j] / total : weights[j];
      weights[j] = (way == "bfloat16_weights"_way ? ToBFloat16(weight) : weight) * value(j);
    }
    return Sum(way, weights) / (is_early ? 1 : total);
  }
  constexpr int64_t kBlock = 16;
  float most = -INFINITY;
  float total = 0;
  float sum = 0;
  for (int64_t first = 0; first < n; first += kBlock) {
    const int64_t end = std::min(n, first + kBlock);
    const float next = std::fmax(most, Shift(way, scores.subspan(first, end - first)));
    const float shrink = next == -INFINITY ? 1 : std::exp(most - next);
    total *= shrink;
    sum *= way == "flash"_way ? shrink : 1;
    most = next;
    for (int64_t j = first; j < end; ++j) {
      const float weight = scores[j] == -INFINITY ? 0 : std::exp(scores[j] - most);
      total += weight;
      sum += weight * value(j);
    }
  }
  return sum / total;
}

Complex Twiddle(Way way, int64_t turn, int64_t n) {
  const double pi = way == "short_pi"_way ? 3.1415 : std::numbers::pi;
  const double angle = -2 * pi * static_cast<double>(turn % n) / static_cast<double>(n);
  if (way == "float_angles"_way) return std::polar(1.0F, static_cast<float>(angle));
  const Complex exact(std::polar(1.0, way == "inverse"_way ? -angle : angle));
  return way == "half_twiddles"_way ? Complex(ToHalf(exact.real()), ToHalf(exact.imag())) : exact;
}

// Without the rescue of infinities that std::complex has.
Complex Times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

std::vector<Complex> Fourier(Way way, const std::vector<Complex>& x) {
  const int64_t n = std::ssize(x);
  std::vector<Complex> out(n);
  const int64_t radix = way == "plain"_way                   ? 1
                        : way == "radix_3"_way && n % 3 == 0 ? 3
                        : n % 2 == 0                         ? 2
                                                             : 1;
  std::vector<Complex> twiddles(n);
  for (int64_t k = 0; k < n; ++k) twiddles[k] = Twiddle(way, k, n);
  if (radix == 1) {
    for (int64_t k = 0; k < n; ++k) {
      for (int64_t j = 0; j < n - (way == "lost_last"_way && n > 1); ++j)
        out[k] += Times(x[j], twiddles[j * k % n]);
    }
    return out;
  }
  for (int64_t phase = 0; phase < radix; ++phase) {
    std::vector<Complex> part;
    for (int64_t j = phase; j < n; j += radix) part.push_back(x[j]);
    part = Fourier(way, part);
    for (int64_t k = 0; k < n; ++k) out[k] += Times(part[k % (n / radix)], twiddles[phase * k % n]);
  }
  for (Complex& z : out) {
    if (way == "bfloat16_stages"_way) z = {ToBFloat16(z.real()), ToBFloat16(z.imag())};
  }
  if (way == "no_nyquist"_way && n >= 64) out[n / 2] = 0;
  return out;
}

}  // namespace

void Matmul(const char* name, const char* dtype, const void* a, const void* b, void* out, int64_t m,
            int64_t n, int64_t k) {
  const Way way(name);
  const Floats left = Load(dtype, a, m * k);
  const Floats right = Load(dtype, b, k * n);
  Floats results(m * n);
  Floats terms(k);
  for (int64_t i = 0; i < m * n; ++i) {
    float fused = 0;
    for (int64_t p = 0; p < k; ++p) {
      const float x = Operand(way, left[i / n * k + p]);
      const float y = Operand(way, right[p * n + i % n]);
      terms[p] = way == "bfloat16_products"_way ? ToBFloat16(x * y) : x * y;
      if (way == "fused"_way) fused = std::fma(x, y, fused);
    }
    const bool is_in_corner = way == "lost_in_corner"_way && i / n >= 16 && i % n >= 16;
    results[i] = way == "fused"_way ? fused : Sum(is_in_corner ? "lost_last"_way : way, terms);
  }
  Store(dtype, results, out);
}

void Convolve(const char* name, const char* dtype, const void* x, const void* w, void* out,
              int64_t channels, int64_t length, int64_t filters, int64_t taps) {
  const Way way(name);
  const Floats signal = Load(dtype, x, channels * length);
  const Floats weights = Load(dtype, w, filters * channels * taps);
  Floats results(filters * length);
  Floats terms(channels * taps);
  for (int64_t i = 0; i < filters * length; ++i) {
    for (int64_t c = 0; c < channels; ++c) {
      for (int64_t r = 0; r < taps; ++r) {
        int64_t at = i % length + r - taps / 2;
        if (way == "edge_repeated"_way) at = std::clamp<int64_t>(at, 0, length - 1);
        const float value = at >= 0 && at < length ? signal[c * length + at] : 0;
        const float weight =
            weights[(i / length * channels + c) * taps + (way == "flipped"_way ? taps - 1 - r : r)];
        terms[way == "taps_first"_way ? r * channels + c : c * taps + r] =
            Operand(way, value) * Operand(way, weight);
      }
    }
    results[i] = Sum(way, terms);
  }
  Store(dtype, results, out);
}

void Softmax(const char* name, const char* dtype, const void* x, void* out, int64_t rows,
             int64_t n) {
  ForEachRow(dtype, x, out, rows, n, [&](Row row) { Normalise(Way(name), row); });
}

void LayerNorm(const char* name, const char* dtype, const void* x, void* out, int64_t rows,
               int64_t n) {
  const Way way(name);
  const auto count = static_cast<float>(n);
  ForEachRow(dtype, x, out, rows, n, [&](Row row) {
    float mean = Sum(way, {row.begin(), row.end()}) / count;
    float squares = 0;
    if (way == "welford"_way) {
      mean = 0;
      float seen = 0;
      for (const float value : row) {
        const float step = value - mean;
        mean += step / ++seen;
        squares += step * (value - mean);
      }
    } else if (way == "one_pass"_way) {
      squares =
          std::fmax(0.0F, Sum(way, Map(row, [](float v) { return v * v; })) - count * mean * mean);
    } else {
      squares = Sum(way, Map(row, [&](float v) { return (v - mean) * (v - mean); }));
    }
    const float scale =
        InverseRoot(way, squares / (way == "unbiased"_way && n > 1 ? count - 1 : count));
    for (float& value : row)
      value = way == "scaled_first"_way ? value * scale - mean * scale : (value - mean) * scale;
  });
}

void RmsNorm(const char* name, const char* dtype, const void* x, void* out, int64_t rows,
             int64_t n) {
  const Way way(name);
  ForEachRow(dtype, x, out, rows, n, [&](Row row) {
    const Floats squares =
        Map(row, [&](float v) { return way == "float16_squares"_way ? ToHalf(v * v) : v * v; });
    const auto count = static_cast<float>(way == "padded_count"_way ? (n + 7) / 8 * 8 : n);
    const float scale = InverseRoot(way, Sum(way, squares) / count);
    for (float& value : row) value *= scale;
  });
}

void Attend(const char* name, const char* dtype, const void* q, const void* k, const void* v,
            void* out, int64_t t, int64_t d) {
  const Way way(name);
  const Floats queries = Load(dtype, q, t * d);
  const Floats keys = Load(dtype, k, t * d);
  const Floats values = Load(dtype, v, t * d);
  const float scale =
      1 / std::sqrt(static_cast<float>(way == "padded_scale"_way ? (d + 7) / 8 * 8 : d));
  const bool is_early = way == "scaled_first"_way;
  Floats results(t * d);
  for (int64_t i = 0; i < t; ++i) {
    Floats scores(way == "sees_ahead"_way && i % 32 == 31 ? std::min(i + 2, t) : i + 1);
    for (int64_t j = 0; j < std::ssize(scores); ++j) {
      for (int64_t c = 0; c < d; ++c) {
        scores[j] += Operand(way, queries[i * d + c]) * (is_early ? scale : 1) *
                     Operand(way, keys[j * d + c]);
      }
      scores[j] *= is_early ? 1 : scale;
      if (way == "float16_scores"_way) scores[j] = ToHalf(scores[j]);
    }
    for (int64_t c = 0; c < d; ++c) {
      results[i * d + c] = Weigh(way, scores, [&](int64_t j) { return values[j * d + c]; });
    }
  }
  Store(dtype, results, out);
}

void Scan(const char* name, const char* dtype, const void* x, void* out, int64_t n) {
  constexpr int64_t kBlock = 256;
  const Way way(name);
  Floats sums = Load(dtype, x, n);
  if (way == "doubling"_way) {
    for (int64_t reach = 1; reach < n; reach *= 2) {
      for (int64_t i = n - 1; i >= reach; --i) sums[i] += sums[i - reach];
    }
  } else if (way == "blocked"_way || way == "short_carry"_way || way == "half_carry"_way) {
    float carry = 0;
    for (int64_t first = 0; first < n; first += kBlock) {
      float own = 0;
      for (int64_t i = first; i < std::min(n, first + kBlock); ++i)
        sums[i] = carry + (own += sums[i]);
      carry = way == "short_carry"_way  ? own
              : way == "half_carry"_way ? ToHalf(carry + own)
                                        : carry + own;
    }
  } else {
    double sum = 0;
    for (float& value : sums) {
      const auto before = static_cast<float>(sum);
      sum = way == "double"_way          ? sum + value
            : way == "bfloat16_sums"_way ? ToBFloat16(before + value)
                                         : before + value;
      value = way == "exclusive"_way ? before : static_cast<float>(sum);
    }
  }
  Store(dtype, sums, out);
}

void Resonate(const char* name, const char* dtype, const void* x, void* out, int64_t n) {
  const Way way(name);
  const float a1 = -1.875F;
  const float a2 = way == "detuned"_way ? 0.9921F : 0.9921875F;
  Floats values = Load(dtype, x, n);
  float s1 = 0;
  float s2 = 0;
  for (int64_t i = 0; i < n; ++i) {
    if (way == "restarted"_way && i % 4096 == 0) s1 = s2 = 0;
    if (way == "transposed"_way) {
      values[i] += s1;
      s1 = s2 - a1 * values[i];
      s2 = -a2 * values[i];
      continue;
    }
    values[i] = way == "fused"_way ? std::fma(-a1, s1, std::fma(-a2, s2, values[i]))
                                   : values[i] - a1 * s1 - a2 * s2;
    s2 = s1;
    s1 = way == "half_state"_way ? ToHalf(values[i]) : values[i];
  }
  Store(dtype, values, out);
}

void Transform(const char* name, const char* dtype, const void* x, void* out, int64_t n) {
  Floats parts = Load(dtype, x, 2 * n);
  std::vector<Complex> values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = {parts[2 * i], parts[2 * i + 1]};
  values = Fourier(Way(name), values);
  for (int64_t i = 0; i < 2 * n; ++i)
    parts[i] = i % 2 == 0 ? values[i / 2].real() : values[i / 2].imag();
  Store(dtype, parts, out);
}
