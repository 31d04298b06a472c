#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "thaw/check/oracle/batch.h"
#include "thaw/check/run/sift.h"
#include "thaw/core/cpu.h"

namespace thaw::check {
namespace {

// Its loops have no branches, so that the compiler makes vectors of them.
class HostSifter {
 public:
  HostSifter(const Mesh& mesh, const SweptChunk& chunk)
      : mesh_(mesh), chunk_(chunk), values_(mesh.tape.count) {}

  [[gnu::always_inline]] Sifted Sift() {
    Sifted sifted = {.distance = mesh_.distance};
    uint32_t changed = 0;
    for (uint32_t i = 0; i < chunk_.count; ++i) changed |= chunk_.inputs[i] ^ (chunk_.first + i);
    sifted.is_in_doubt = sifted.has_input_changed = changed != 0;
    for (int64_t start = 0; start < chunk_.count && !sifted.is_in_doubt; start += kLength) {
      Evaluate(start);
      for (int call = 0; call < mesh_.calls; ++call) sifted.is_in_doubt |= !Clears(call, start);
      if (mesh_.has_both_sides) Compare(start, sifted.distance);
    }
    return sifted;
  }

 private:
  using B = Ball<double>;
  static constexpr int64_t kLength = Run::kLongest;

  [[gnu::always_inline]] void Evaluate(int64_t start) {
    for (int place = 0; place < mesh_.tape.count; ++place) {
      const auto& [operation, operands, constant] = mesh_.tape.steps[place];
      B* const to = values_[place].data();
      const auto operand = [&, &operands = operands](int i) { return values_[operands[i]].data(); };
      if (operation == Primitive::kConstant) {
        if (start == 0) values_[place].fill(constant);
      } else if (operation == Primitive::kElement) {
        const uint32_t* const bits = chunk_.inputs + start;
        for (int64_t i = 0; i < kLength; ++i) to[i] = {std::bit_cast<float>(bits[i]), 0};
      } else if (operation == Primitive::kSelect) {
        for (int64_t i = 0; i < kLength; ++i) {
          to[i] = Choose(operand(0)[i], operand(1)[i], operand(2)[i]);
        }
      } else {
        Batch<double>::Map(operation, {operand(0), -1}, {operand(1), -1}, format_, kLength, to);
      }
    }
  }

  [[gnu::always_inline]] bool Clears(int call, int64_t start) const {
    const Ruler<double> ruler = ruler_;
    const auto [place, record] = mesh_.standards[call];
    const float* const got = chunk_.results[call] + start;
    const B* const truths = values_[mesh_.truth].data();
    const B* const ulps = values_[place].data();
    int64_t cleared = 0;
    // Nearly every run is either all NaN or all ordinary.
    if (truths[0].is_nan()) {
      for (int64_t i = 0; i < kLength; ++i) cleared += ruler.AreNan(got[i], truths[i]);
    } else if (mesh_.tape.steps[place].operation == Primitive::kConstant) {
      const double quiet = QuietUlps(ulps[0], record);
      for (int64_t i = 0; i < kLength; ++i) cleared += IsQuiet(ruler, got[i], truths[i], quiet);
    }
    if (cleared == kLength) return true;
    cleared = 0;
    for (int64_t i = 0; i < kLength; ++i) {
      const bool is_quiet = IsQuiet(ruler, got[i], truths[i], QuietUlps(ulps[i], record));
      cleared += is_quiet | ruler.IsPlainlyRight(got[i], truths[i]);
    }
    return cleared == kLength;
  }

  [[gnu::always_inline]] void Compare(int64_t start, double& distance) const {
    const Ruler<double> ruler = ruler_;
    const float* const p = chunk_.results[0] + start;
    const float* const q = chunk_.results[1] + start;
    int64_t further = 0;
    for (int64_t i = 0; i < kLength; ++i) further += AreFurther(ruler, p[i], q[i], distance);
    for (int64_t i = 0; further > 0 && i < kLength; ++i) {
      if (AreFurther(ruler, p[i], q[i], distance)) {
        distance = std::max(distance, UlpsApart(ruler, p[i], q[i]));
      }
    }
  }

  const Mesh& mesh_;
  const SweptChunk& chunk_;
  const internal::DtypeInfo& format_ = internal::DtypeInfo::Of(Dtype::kFloat32);
  Ruler<double> ruler_{format_};
  std::vector<std::array<B, kLength>> values_;
};

#ifdef __x86_64__
[[gnu::target("avx2")]] Sifted SiftWithAvx2(HostSifter& sifter) { return sifter.Sift(); }

[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw")]] Sifted SiftWithAvx512(HostSifter& sifter) {
  return sifter.Sift();
}
#endif

}  // namespace

void CountOnHost(const SweptChunk& chunk) {
  std::iota(chunk.inputs, chunk.inputs + chunk.count, chunk.first);
}

Sifted SiftOnHost(const Mesh& mesh, const SweptChunk& chunk) {
  HostSifter sifter(mesh, chunk);
#ifdef __x86_64__
  if (supported_isa() == Isa::kAvx512) return SiftWithAvx512(sifter);
  if (supported_isa() == Isa::kAvx2) return SiftWithAvx2(sifter);
#endif
  return sifter.Sift();
}

}  // namespace thaw::check
