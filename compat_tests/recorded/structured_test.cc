// Holds legacy_th's comparisons, masks, scans, sorts, indexing and products to structured.txt, bit
// for bit.
#include <gtest/gtest.h>

#include <memory>
#include <set>
#include <utility>

#include "recording.h"
#include "replay.h"
#include "thaw/legacy_th/TH.h"

namespace thaw::recorded {
namespace {

// The argument at one place of a line.
template <typename Parameter>
class Given {
 public:
  Given(const Record& record, size_t place)
      : value_(Elements<Parameter>(record, std::to_string(place)).at(0)) {}
  Parameter get() const { return value_; }
  void Expect() const {}

 private:
  Parameter value_;
};

template <typename Tensor>
class Given<Tensor*> {
 public:
  Given(const Record& record, size_t place) : record_(record), key_(std::to_string(place)) {
    tensor_ = record.fields.contains(key_)
                  ? std::make_shared<Operand<Tensor>>(Elements<ElementOf<Tensor>>(record, key_),
                                                      record.Integers(key_ + ".size"),
                                                      record.Integers(key_ + ".stride"))
                  : std::make_shared<Operand<Tensor>>();
  }

  Tensor* get() const { return tensor_->get(); }

  void Expect() const {
    if (!record_.fields.contains(key_ + ".result")) return;
    EXPECT_EQ(std::vector<int64_t>(get()->size, get()->size + get()->nDimension),
              record_.Integers(key_ + ".result_size"))
        << record_.place;
    ExpectElements(record_, (key_ + ".result").c_str(), get()->storage->data,
                   THShape_nElement(&get()->shape));
  }

 private:
  const Record& record_;
  std::string key_;
  std::shared_ptr<Operand<Tensor>> tensor_;
};

template <typename Result, typename... Parameters>
void Replay(Result (*op)(Parameters...), const Record& record) {
  [&]<size_t... kPlaces>(std::index_sequence<kPlaces...>) {
    [&](const Given<Parameters>&... given) {
      if constexpr (std::is_void_v<Result>) {
        op(given.get()...);
      } else {
        const Result returned = op(given.get()...);
        ExpectElements(record, "returned", &returned, 1);
      }
      (given.Expect(), ...);
    }({record, kPlaces}...);
  }(std::index_sequence_for<Parameters...>());
}

// As TH's `cat`, of two tensors.
template <auto kCatArray, typename Tensor>
void Cat(Tensor* r, Tensor* a, Tensor* b, int dimension) {
  Tensor* inputs[] = {a, b};
  kCatArray(r, inputs, 2, dimension);
}

// By type and op: "Float.sort".
using Replays = std::map<std::string, void (*)(const Record&)>;

// clang-format off
#define THAW_OP(R, NAME) {#R "." #NAME, [](const Record& record) { Replay(legacy_TH##R##Tensor_##NAME, record); }},
#define THAW_OPS(R, A, B, C, D) THAW_OP(R, A) THAW_OP(R, B) THAW_OP(R, C) THAW_OP(R, D)
#define THAW_STRUCTURED(R)                                       \
  THAW_OPS(R, eqValue, neValue, ltValue, leValue)                \
  THAW_OPS(R, gtValue, geValue, eqTensor, neTensor)              \
  THAW_OPS(R, ltTensor, leTensor, gtTensor, geTensor)            \
  THAW_OPS(R, clamp, maskedFill, maskedSelect, nonzero)          \
  THAW_OPS(R, cumsum, cumprod, sort, topk)                       \
  THAW_OPS(R, indexSelect, indexAdd, gather, scatter)            \
  THAW_OPS(R, dot, addmv, addmm, baddbmm)                        \
  THAW_OP(R, scatterAdd) THAW_OP(R, scatterFill)                 \
  {#R ".cat", [](const Record& record) { Replay(Cat<legacy_TH##R##Tensor_catArray, TH##R##Tensor>, record); }},

Replays AllReplays() {
  return {THAW_STRUCTURED(Byte) THAW_STRUCTURED(Int) THAW_STRUCTURED(Long) THAW_STRUCTURED(Float) THAW_STRUCTURED(Double)};
}
// clang-format on

TEST(RecordedStructuredOps, MatchPyTorch11) {
  const Replays replays = AllReplays();
  std::set<std::string> replayed;
  for (const Record& record : ReadRecording("structured.txt")) {
    const std::string name = record.fields.at("type") + "." + record.kind;
    ASSERT_TRUE(replays.contains(name)) << record.place << ": no " << name;
    replays.at(name)(record);
    replayed.insert(name);
  }
  EXPECT_EQ(replayed.size(), replays.size());
}

}  // namespace
}  // namespace thaw::recorded
