#include "thaw/check/tiers.h"

#include <algorithm>
#include <mutex>

#include "thaw/check/cases/bind.h"
#include "thaw/check/oracle/oracle.h"
#include "thaw/check/run/crew.h"

namespace thaw::check {
namespace {

using spec::Kind;

// A chunk's copies fit in a core's cache. On a GPU, fewer calls matter more.
constexpr int64_t kChunkOnCpu = int64_t{1} << 17;
constexpr int64_t kChunkOnGpu = int64_t{1} << 19;
constexpr int64_t kPatterns = int64_t{1} << 32;
constexpr int64_t kFirstIndex = int64_t{1} << 20;  // After every planned sample.
constexpr int kModelAttempts = 16;
constexpr int64_t kShortestPiece = 256;  // In shorter ones, a sweep would take hours.

// A sample with ordinary scalars, whose tensors all have one dimension or none.
std::optional<Sample> Model(const Sampler& sampler, int64_t length) {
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

// The bit patterns of one chunk that are in the domain.
TensorBase Chunk(int64_t chunk, int64_t length, Dtype dtype, const Values& values) {
  TensorBase all = TensorBase::empty({length}, dtype);
  auto* bits = static_cast<uint32_t*>(all.data_ptr());
  for (int64_t i = 0; i < length; ++i) bits[i] = static_cast<uint32_t>(chunk * length + i);
  const auto within = [&](int64_t i) { return values.Contains(internal::Load(bits, dtype, i)); };
  // A chunk is monotone, and only the chunks at the ends of the domain are mixed.
  const Number first = internal::Load(bits, dtype, 0);
  const Number last = internal::Load(bits, dtype, length - 1);
  if (within(0) && within(length - 1)) return all;
  if (std::min(first, last) > values.high() || std::max(first, last) < values.low()) {
    return all.narrow(0, 0, 0);
  }
  int64_t kept = 0;
  for (int64_t i = 0; i < length; ++i) {
    if (within(i)) bits[kept++] = bits[i];
  }
  return all.narrow(0, 0, kept);
}

// Sweeps one chunk in pieces of a size that the op takes.
void SweepChunk(Sample sample, size_t argument, const TensorBase& chunk, Examiner& examiner,
                Ledger& ledger) {
  const int64_t most = sample.inputs[argument].tensor()->numel();
  const Isa best = ledger.row().backend == Backend::kCpu ? current_isa() : Isa::kBaseline;
  for (int64_t start = 0; start < chunk.numel(); start += most) {
    const int64_t length = std::min(most, chunk.numel() - start);
    // A short piece is filled up with its first value.
    TensorBase piece = chunk.narrow(0, start, length);
    if (length < most) {
      piece = TensorBase::empty({most}, chunk.dtype()).copy_(chunk.narrow(0, start, 1));
      piece.narrow(0, 0, length).copy_(chunk.narrow(0, start, length));
    }
    sample.inputs[argument].value = piece;
    std::vector<Trial> trials;
    for (int level = static_cast<int>(best); level >= 0; --level) {
      trials.push_back(Trial::Plain(sample, static_cast<Isa>(level)));
    }
    if (!examiner.Examine(sample, trials, /*legacy_once=*/AnswersEveryCase(*sample.op)).empty()) {
      ledger.CountSwept(length);
    }
  }
}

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
  std::optional<Sample> sample = Model(sampler, kLength);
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
  sample->index += 2 * (kPatterns / kChunkOnCpu);  // After every chunk of a sweep.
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

void SweepExhaustively(const Subject& subject, const Sampler& sampler, const Options& options,
                       Ledger& ledger) {
  const spec::Op& op = ledger.op();
  const auto is_tensor = [](const spec::Argument& argument) {
    return argument.type == spec::Type::kTensor;
  };
  const size_t argument = std::ranges::find_if(op.arguments, is_tensor) - op.arguments.begin();
  const bool unary = op.kind == Kind::kElementwise &&
                     std::ranges::count_if(op.arguments, is_tensor) == 1 &&
                     op.arguments[argument].is_one_tensor();
  const Dtype dtype = unary ? op.arguments[argument].dtype.value_or(ledger.row().dtype) : Dtype();
  if (unary && element_size(dtype) <= Values::kMostBytesSwept) return;  // Every run sweeps these.
  const bool cpu = ledger.row().backend == Backend::kCpu;
  const int64_t length = cpu ? kChunkOnCpu : kChunkOnGpu;
  const int64_t chunks = kPatterns / length;
  std::optional<Sample> model = unary && element_size(dtype) == sizeof(uint32_t) && op.cases.empty()
                                    ? Model(sampler, length)
                                    : std::nullopt;
  if (!model || model->size() < kShortestPiece) {
    return ledger.Remark(
        "not swept: that needs an elementwise op of one 32-bit tensor, which may be long");
  }
  model->inputs[argument].repeated = 0;

  static std::mutex one_at_a_time;  // Each sweep has every core.
  const std::scoped_lock turn(one_at_a_time);
  const std::string title = internal::Concat({op.full_name, " ", ledger.row().backend, " ", dtype});
  const int64_t most = cpu ? chunks : 2 * kMostCrewsOnGpu;
  std::mutex mutex;
  int64_t done = 0;
  InParallel(subject, options.timeout, options.jobs, chunks, most,
             [&](Crew& crew, const std::function<int64_t()>& next) {
               Examiner examiner(crew, ledger);
               Sample sample = *model;
               for (int64_t chunk = next(); chunk >= 0; chunk = next()) {
                 sample.index = model->index + chunk;
                 SweepChunk(sample, argument,
                            Chunk(chunk, length, dtype, sampler.values(argument).value()), examiner,
                            ledger);
                 const std::scoped_lock lock(mutex);
                 if (options.on_progress)
                   options.on_progress(title, static_cast<double>(++done) / chunks);
               }
             });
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
