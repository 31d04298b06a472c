// Holds legacy_th's ops to ops.txt, bit for bit. Two freedoms are left. The sign and payload of a
// NaN that arithmetic makes belong to the processor and libm, so any NaN matches, except under neg.
// And a line whose result rests on libm's last bits has a `slack`.
#include <gtest/gtest.h>

#include <set>
#include <tuple>
#include <type_traits>

#include "recording.h"
#include "replay.h"
#include "thaw/legacy_th/TH.h"

namespace thaw::recorded {
namespace {

// What a line is replayed with.
struct Call {
  template <typename Tensor>
  Operand<Tensor> Source() const {
    return {Elements<ElementOf<Tensor>>(input, "data"), input.Integers("size"),
            input.Integers("stride")};
  }

  // The parameters that follow the source: the numbers in `args`, and `other` for a tensor.
  template <typename Tensor, typename... Parameters, typename Op>
  auto WithArguments(const Op& op) const {
    const auto data = record.fields.contains("other") ? Elements<ElementOf<Tensor>>(record, "other")
                                                      : std::vector<ElementOf<Tensor>>();
    [[maybe_unused]] Operand<Tensor> other(data, {std::ssize(data)}, {1});
    const std::vector<uint64_t> numbers = record.Bits("args");
    size_t used = 0;
    [[maybe_unused]] const auto next = [&]<typename Parameter>(std::type_identity<Parameter>) {
      if constexpr (std::is_pointer_v<Parameter>) {
        return other.get();
      } else {
        return FromBits<Parameter>(numbers.at(used++));
      }
    };
    // Braces evaluate in order.
    return std::apply(op, std::tuple<Parameters...>{next(std::type_identity<Parameters>())...});
  }

  const Record& record;
  const Record& input;
  THGenerator* generator;
};

// Each kind of function is known by its signature.

template <typename Tensor, typename... Parameters>
void Replay(void (*op)(Tensor*, Tensor*, Parameters...), const Call& call) {
  Operand<Tensor> result;
  Operand<Tensor> source = call.Source<Tensor>();
  call.WithArguments<Tensor, Parameters...>(
      [&](auto... more) { op(result.get(), source.get(), more...); });
  result.Expect(call.record);
}

template <typename Tensor, typename... Parameters>
void Replay(void (*fill)(Tensor*, THGenerator*, Parameters...), const Call& call) {
  Operand<Tensor> self = call.Source<Tensor>();
  call.WithArguments<Tensor, Parameters...>(
      [&](auto... more) { fill(self.get(), call.generator, more...); });
  self.Expect(call.record);
}

template <typename Result, typename Tensor, typename... Parameters>
  requires std::is_arithmetic_v<Result>
void Replay(Result (*op)(Tensor*, Parameters...), const Call& call) {
  Operand<Tensor> source = call.Source<Tensor>();
  const Result result = call.WithArguments<Tensor, Parameters...>(
      [&](auto... more) { return op(source.get(), more...); });
  ExpectElements(call.record, "result", &result, 1);
}

template <typename Tensor>
void ReplayExtremes(void (*op)(Tensor*, THLongTensor*, Tensor*, int, int), const Call& call) {
  Operand<Tensor> result;
  Operand<THLongTensor> indices;
  Operand<Tensor> source = call.Source<Tensor>();
  call.WithArguments<Tensor, int, int>(
      [&](auto... more) { op(result.get(), indices.get(), source.get(), more...); });
  result.Expect(call.record);
  indices.Expect(call.record, "indices");
}

template <typename Scalar>
void ReplayBoxCox(void (*op)(int64_t, int64_t, const Scalar*, const Scalar*, const Scalar*,
                             Scalar*),
                  const Call& call) {
  auto data = Elements<Scalar>(call.record, "data");
  const auto lambda1 = Elements<Scalar>(call.record, "lambda1");
  op(std::ssize(data) / std::ssize(lambda1), std::ssize(lambda1), data.data(), lambda1.data(),
     Elements<Scalar>(call.record, "lambda2").data(), data.data());
  ExpectElements(call.record, "result", data.data(), data.size());
}

// By type and op: "Float.cadd".
using Replays = std::map<std::string, void (*)(const Call&)>;

// clang-format off
#define THAW_REPLAY(HOW, Real, NAME, FUNCTION) {#Real "." #NAME, [](const Call& call) { HOW(FUNCTION, call); }},
#define THAW_OP(Real, NAME) THAW_REPLAY(Replay, Real, NAME, legacy_TH##Real##Tensor_##NAME)
#define THAW_OPS(R, A, B, C, D) THAW_OP(R, A) THAW_OP(R, B) THAW_OP(R, C) THAW_OP(R, D)
#define THAW_COMMON_OPS(R)                                        \
  THAW_OPS(R, neg, abs, geometric, bernoulli)                     \
  THAW_OPS(R, add, sub, add_scaled, sub_scaled)                   \
  THAW_OPS(R, mul, div, fmod, pow)                                \
  THAW_OPS(R, cmul, cdiv, cfmod, cpow)                            \
  THAW_OPS(R, cmax, cmin, cmaxValue, cminValue)                   \
  THAW_OPS(R, cadd, csub, maxall, minall)                         \
  THAW_OP(R, sumall)                                              \
  THAW_REPLAY(ReplayExtremes, R, max, legacy_TH##R##Tensor_max)   \
  THAW_REPLAY(ReplayExtremes, R, min, legacy_TH##R##Tensor_min)
#define THAW_FLOATING_OPS(R)                                      \
  THAW_COMMON_OPS(R)                                              \
  THAW_OPS(R, sqrt, rsqrt, cinv, frac)                            \
  THAW_OPS(R, floor, ceil, round, trunc)                          \
  THAW_OPS(R, log2, sigmoid, renorm, histc)                       \
  THAW_OPS(R, var, std, varall, stdall)                           \
  THAW_OPS(R, meanall, uniform, normal, exponential)              \
  THAW_REPLAY(ReplayBoxCox, R, box_cox, legacy_TH##R##_batchBoxCox)

Replays AllReplays() {
  return {THAW_COMMON_OPS(Byte) THAW_COMMON_OPS(Char) THAW_COMMON_OPS(Short) THAW_COMMON_OPS(Int)
          THAW_COMMON_OPS(Long) THAW_FLOATING_OPS(Float) THAW_FLOATING_OPS(Double)};
}
// clang-format on

TEST(RecordedOps, MatchPyTorch11) {
  const Replays replays = AllReplays();
  std::set<std::string> replayed;
  THGenerator generator{};
  Record input;
  for (const Record& record : ReadRecording("ops.txt")) {
    if (record.kind == "seed") THRandom_manualSeed(&generator, record.Integer("value"));
    if (record.fields.contains("type")) input = record;
    if (!record.fields.contains("result")) continue;
    const std::string name = input.fields.at("type") + "." + record.kind;
    ASSERT_TRUE(replays.contains(name)) << record.place << ": no " << name;
    replays.at(name)({record, input, &generator});
    replayed.insert(name);
  }
  for (const auto& [name, replay] : replays) {
    EXPECT_TRUE(replayed.contains(name)) << "nothing is recorded for " << name;
  }
}

}  // namespace
}  // namespace thaw::recorded
