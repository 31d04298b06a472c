#include "thaw/check/tiers.h"

#include <algorithm>

#include "thaw/check/cases/bind.h"
#include "thaw/check/oracle/oracle.h"

namespace thaw::check {
namespace {

using spec::Kind;

constexpr int64_t kFirstIndex = int64_t{1} << 20;  // After every planned sample.
constexpr int kModelAttempts = 16;

// Each block is constant, so an element from the wrong block shows, and the case is short as text.
// The repeated block is near zero, so that a reduction still feels the others.
TensorBase Blocks(Dtype dtype, const Values& values, Random& random) {
  constexpr Number kNearZero = 0x1p-12L;
  const TensorBase tensor = TensorBase::empty({Stretch::kKept}, dtype);
  for (int64_t block = 0; block < Stretch::kBlocks; ++block) {
    const Number x = block == 0 ? kNearZero : static_cast<Number>(3 * block * block);
    FillWith(tensor.narrow(0, block * Stretch::kBlock, Stretch::kBlock), values.Admit(x, random));
  }
  return tensor;
}

std::optional<Sample> Stretched(const Sampler& sampler, const spec::Op& op) {
  constexpr int64_t kLength = 4096;  // Marks the tensors to stretch: no small symbol is as long.
  std::optional<Sample> sample = FlatSample(sampler, kLength);
  // The user's hooks would see the tensors as they are kept, and not as a kernel does.
  if (!sample || (op.has_reference() && !AnswersEveryCase(op)) || !op.cases.empty() ||
      !op.ensures.empty() || HasIndices(op)) {
    return std::nullopt;
  }
  Random random(sample->seed);
  for (size_t i = 0; i < sample->inputs.size(); ++i) {
    Input& input = sample->inputs[i];
    if (input.tensor() == nullptr || input.tensor()->numel() != kLength) continue;
    // The repeated block would be read after it has been written.
    if (op.arguments[i].mutated && !input.blank) return std::nullopt;
    input = {.value = Blocks(input.tensor()->dtype(), sampler.values(i).value(), random)};
  }
  sample->stretched = true;
  sample->index += int64_t{1} << 16;  // After every chunk of a sweep.
  if (!Bind(*sample) || !SizesAreInDomain(*sample) || sample->size() != Stretch::kKept) {
    return std::nullopt;
  }
  // Without a reference, an element of a custom op may depend on its place.
  const auto suits = [&](const Output& output) {
    return Product(output.sizes) == 1 || (output.sizes == Dims{Stretch::kKept} &&
                                          (op.kind != Kind::kCustom || op.has_reference()));
  };
  return std::ranges::all_of(sample->outputs, suits) ? sample : std::nullopt;
}

}  // namespace

std::optional<Sample> FlatSample(const Sampler& sampler, int64_t length) {
  for (int64_t index = 0; index < kModelAttempts; ++index) {
    std::optional<Sample> sample = sampler.Make({.shape = {length},
                                                 .fill = Fill::kPositive,
                                                 .reduced = 0,
                                                 .variant = Recipe::kMiddleVariants.back()},
                                                kFirstIndex + index);
    const auto suits = [&](const Input& input) {
      return input.tensor() == nullptr || (input.tensor()->dim() <= 1 && !input.members);
    };
    if (sample && std::ranges::all_of(sample->inputs, suits)) return sample;
  }
  return std::nullopt;
}

void ExamineHuge(const Sampler& sampler, Examiner& examiner, Ledger& ledger) {
  const std::optional<Sample> sample = Stretched(sampler, ledger.op());
  if (!sample) {
    return ledger.Remark("no huge case: the op's shapes, domain or hooks do not allow one");
  }
  const bool cpu = ledger.row().backend == Backend::kCpu;
  Trial trial = Trial::Plain(*sample, cpu ? current_isa() : Isa::kBaseline);
  if (cpu) trial.settings.threads = 2;
  examiner.Examine(*sample, {trial});
}

}  // namespace thaw::check
