#include "thaw/check/cases/trial.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "thaw/check/cases/arranged.h"
#include "thaw/check/cases/geometry.h"
#include "thaw/check/cases/history.h"
#include "thaw/check/cases/pieces.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

using cases::Between;
using cases::Guard;
using cases::Poison;
using cases::StreamKind;
using internal::Form;
using enum Pattern;

constexpr std::array kPatterns = {kMisaligned, kTransposed, kStepped,
                                  kContiguous, kPadded,     kReversed};
constexpr std::array kThreads = {2, 3, 1, 7, 4};

// Sizes from which a sample gets fewer trials.
constexpr int64_t kLarge = 5000;
constexpr int64_t kVeryLarge = 100000;

// `repeated` marks the dimensions that kBroadcast may give a stride of zero.
cases::Arrangement LayoutOf(IntArrayRef sizes, Pattern pattern, uint64_t repeated, Random random) {
  const auto rank = std::ssize(sizes);
  Dims order(rank);  // From the innermost dimension out.
  std::iota(std::reverse_iterator(order.end()), std::reverse_iterator(order.begin()), 0);
  if (pattern == kFortran || pattern == kPaddedFortran) std::ranges::reverse(order);
  if ((pattern == kColumns || pattern == kPaddedColumns) && rank > 1) std::swap(order[0], order[1]);
  const bool padded = pattern == kPadded || pattern == kPaddedColumns || pattern == kPaddedFortran;
  cases::Arrangement layout = {.strides = Dims(rank)};
  if (pattern == kMisaligned) layout.misalignment = random.OneIn(2) ? 1 : random.Between(1, 15);
  int64_t extent = pattern == kStepped ? random.Between(2, 3) : 1;
  if (pattern == kBackward) extent = -random.Between(1, 3);
  if (pattern == kTransposed && rank > 1) {
    std::swap(order[0], order[random.Between(1, rank - 1)]);
    std::swap(order[random.Between(1, rank - 1)], order[random.Between(1, rank - 1)]);
  }
  for (const int64_t d : order) {
    if (pattern == kBroadcast && (repeated >> d & 1) != 0) continue;
    const bool reversed =
        pattern == kReversed && (d == order[0] ? rank == 1 || !random.OneIn(3) : random.OneIn(2));
    layout.strides[d] = reversed ? -extent : extent;
    extent *= std::max<int64_t>(sizes[d], 1);
    if (padded && (d == order[0] || random.OneIn(3))) extent += random.Between(1, 3);
  }
  return layout;
}

// Words that put a uniform at an end of its range, however it is made from them.
std::vector<uint32_t> ExtremeWords(int64_t kind, Random& random) {
  constexpr std::array<uint32_t, 10> kWords = {0,          0xffffffff, 0x80000000, 0x7fffffff,
                                               1,          0xffffff80, 0x000000ff, 0xffffff00,
                                               0x00ffffff, 0xfffffffe};
  std::vector<uint32_t> words(64);
  for (uint32_t& word : words) {
    word = kind < 4 ? kWords[kind] : kWords[random.Below(kind == 4 ? 2 : std::ssize(kWords))];
  }
  return words;
}

class TrialPlanner {
 public:
  TrialPlanner(const Sample& sample, const spec::Row& row, Isa best)
      : sample_(sample),
        row_(row),
        cpu_(row.backend == Backend::kCpu),
        best_(cpu_ ? best : Isa::kBaseline),
        size_(sample.size()),
        forms_(UsableForms(sample)),
        random_(sample.seed) {}

  std::vector<Trial> Plan() && {
    if (forms_.empty()) return {};
    if (sample_.draws > size_ && size_ > 0) {
      AddSeries();
    } else if (sample_.brief) {
      for (int level = static_cast<int>(best_); level >= 0; --level)
        Add(static_cast<Isa>(level), level);
    } else if (!sample_.op->typical.empty()) {
      AddFew();
    } else if (size_ > kMostPlanned) {
      AddPlain();  // A layout with gaps would take several times the memory.
    } else {
      AddPlain();
      const bool draws = sample_.op->kind == spec::Kind::kRandom;
      const int mixed = size_ > (draws ? kLarge : kVeryLarge) ? 1 : size_ > kLarge || !cpu_ ? 3 : 5;
      for (int i = 0; i < mixed; ++i) AddMixed(i);
      if (draws && size_ > 0) AddGeneratorTrials();
      if (!draws && size_ <= kVeryLarge) AddAliased();
      AddArrangedTrials(sample_, row_, best_, trials_);
    }
    if (!sample_.brief) {
      AddTrialsInPieces(sample_, row_, best_, trials_);
      AddTrialsOfUsedPlans(sample_, row_, best_, trials_);
    }
    for (Trial& trial : trials_) trial.Lay(sample_);
    return std::move(trials_);
  }

 private:
  Trial& Add(Isa isa, int64_t turn) {
    Trial& trial = trials_.emplace_back(Trial::Plain(sample_, isa));
    trial.form = forms_[(sample_.index + turn) % std::ssize(forms_)];
    return trial;
  }

  // Each instruction set meets both guards, unless the sample is large: then they take turns, and
  // all but the best have threads.
  void AddPlain() {
    for (int level = static_cast<int>(best_); level >= 0; --level) {
      const auto isa = static_cast<Isa>(level);
      if (size_ <= kLarge || isa == best_) Add(isa, level);
      cases::Settings& settings = Add(isa, level + 1).settings;
      settings.guard = Guard::kEnd;
      settings.poison = Poison::kNumber;
      if (size_ > kLarge && cpu_) settings.threads = kThreads[(sample_.index + level) % 2];
    }
    if (size_ <= kVeryLarge) trials_.push_back(trials_[0].Twin());
  }

  // The samples take turns at the instruction sets and the guards.
  void AddFew() {
    const int64_t levels = static_cast<int>(best_) + 1;
    cases::Settings& settings = Add(static_cast<Isa>(sample_.index % levels), 0).settings;
    if (sample_.index % 2 == 1) settings.guard = Guard::kEnd;
    if (size_ > kMostPlanned) return;
    if (size_ <= kVeryLarge) trials_.push_back(trials_[0].Twin());
    for (int i = 0; i < (size_ > kLarge ? 1 : 2); ++i) AddMixed(i);
  }

  // The tensors share a pattern, or else each gets its own.
  void AddMixed(int i) {
    Random random = random_.Fork(i);
    const int levels = static_cast<int>(best_) + 1;
    Trial& trial = Add(static_cast<Isa>(levels - 1 - random.Below(5) / 2 % levels), i + 2);
    trial.details = random.Bits();
    const Pattern common = kPatterns[(sample_.index + i / 2) % std::ssize(kPatterns)];
    for (size_t slot = 0; slot < trial.patterns.size(); ++slot) {
      Pattern& pattern = trial.patterns[slot];
      pattern = i % 2 == 0 ? common : random.Pick(kPatterns);
      if (slot >= sample_.inputs.size()) {
        if (random.OneIn(5)) pattern = kEmpty;
      } else if (sample_.inputs[slot].repeated != 0 && !sample_.op->arguments[slot].mutated &&
                 !(IsInplace(trial.form) && slot == 0) && !random.OneIn(3)) {
        pattern = kBroadcast;
      }
    }
    cases::Settings& settings = trial.settings;
    const bool misaligned = std::ranges::count(trial.patterns, kMisaligned) > 0;
    settings.guard = misaligned || random.OneIn(3) ? Guard::kStart : Guard::kEnd;
    settings.poison = random.OneIn(2) ? Poison::kNan : Poison::kNumber;
    settings.default_generator = random.OneIn(3);
    if (cpu_) {
      settings.threads = size_ > kVeryLarge ? 7 : kThreads[i];
    } else if (i != 1) {
      const bool held = i == 0 && (size_ > kLarge || random.OneIn(4));
      settings.stream = held ? StreamKind::kHeld : StreamKind::kOwn;
    }
  }

  // The inputs take turns as `out`. The in-place form reaches only the first, and may be lacking.
  void AddAliased() {
    const auto takes = [](const spec::Implementation& side) { return side.binding.alias; };
    if (std::ranges::none_of(row_.sides, takes) || std::ranges::count(forms_, Form::kOut) == 0) {
      return;
    }
    Trial trial = Trial::Plain(sample_, best_);
    trial.form = Form::kOut;
    const auto count = std::ssize(sample_.inputs);
    for (int64_t turn = 0; turn < count; ++turn) {
      trial.settings.alias = static_cast<int>((sample_.index + turn) % count);
      if (trial.CanAlias(sample_, trial.settings.alias)) return trials_.push_back(trial);
    }
  }

  // Many calls, whose draws must be as good together as those of one.
  void AddSeries() {
    for (const Isa isa : {best_, Isa::kBaseline}) {
      cases::Settings& settings = Add(isa, 0).settings;
      settings.calls = static_cast<int>(
          std::min<int64_t>((sample_.draws + size_ - 1) / size_, cpu_ ? 4096 : 512));
      settings.default_generator = isa != best_;
      if (best_ == Isa::kBaseline) break;
    }
  }

  void AddGeneratorTrials() {
    if (size_ > kVeryLarge) return;
    for (const Between between : {Between::kNothing, Between::kSameSeed, Between::kNewSeed}) {
      if ((sample_.index + static_cast<int>(between)) % 3 != 0) continue;
      cases::Settings& settings = Add(best_, 0).settings;
      settings.calls = 2;
      settings.between = between;
      settings.threads = cpu_ && between == Between::kNothing ? 3 : 1;
      settings.default_generator = sample_.index % 2 == 0;
    }
    if (std::ranges::none_of(row_.sides, [](const auto& side) { return side.binding.takes_words; }))
      return;
    for (int64_t kind = 0; kind < 6; ++kind) {
      if (size_ > kLarge ? kind < 2 : (sample_.index + kind) % 2 == 0) {
        Add(best_, 0).script = ExtremeWords(kind, random_);
      }
    }
  }

  const Sample& sample_;
  const spec::Row& row_;
  bool cpu_;
  Isa best_;
  int64_t size_;
  std::vector<Form> forms_;
  Random random_;
  std::vector<Trial> trials_;
};

}  // namespace

Trial Trial::Plain(const Sample& sample, Isa isa) {
  Trial trial;
  const std::vector<Form> forms = UsableForms(sample);
  trial.form = forms.empty() ? sample.op->forms[0] : forms[0];
  trial.settings.isa = isa;
  trial.patterns.assign(sample.inputs.size() + sample.op->results.size(), kContiguous);
  trial.Lay(sample);
  return trial;
}

void Trial::Lay(const Sample& sample) {
  layouts.assign(patterns.size(), std::nullopt);
  for (size_t slot = 0; slot < patterns.size(); ++slot) {
    const Random random = Random(details).Fork(slot);
    if (slot >= sample.inputs.size()) {
      if (patterns[slot] == kEmpty) continue;
      const Output& output = sample.outputs[slot - sample.inputs.size()];
      layouts[slot] = LayoutOf(output.sizes, patterns[slot], 0, random);
    } else if (const Input& input = sample.inputs[slot]; input.tensor() != nullptr) {
      layouts[slot] = LayoutOf(input.tensor()->sizes(), patterns[slot], input.repeated, random);
    }
  }
  if (settings.alias >= 0 && !CanAlias(sample, settings.alias)) settings.alias = -1;
}

bool Trial::CanAlias(const Sample& sample, int argument) const {
  if (form != Form::kOut || sample.stretched || argument >= std::ssize(sample.inputs)) return false;
  const TensorBase* input = sample.inputs[argument].tensor();
  const Output& out = sample.outputs[0];
  return input != nullptr && !sample.op->arguments[argument].mutated &&
         !sample.op->arguments[argument].is_list && input->dtype() == out.dtype &&
         input->sizes() == out.sizes;
}

Trial Trial::Twin() const {
  Trial twin = *this;
  twin.settings.poison = settings.poison == Poison::kNan ? Poison::kNumber : Poison::kNan;
  return twin;
}

bool Trial::IsTwinOf(const Trial& other) const {
  const auto rest = [](const Trial& trial) {
    const cases::Settings& s = trial.settings;
    return std::tie(trial.form, trial.patterns, trial.details, trial.script, s.isa, s.threads,
                    s.stream, s.guard, s.default_generator, s.calls, s.between, s.alias,
                    trial.pieces, s.run_up, s.reuses, s.reuses_reversed, s.promoted, s.stored);
  };
  return settings.poison != other.settings.poison && rest(*this) == rest(other);
}

std::vector<Form> UsableForms(const Sample& sample) {
  std::vector<Form> forms = sample.op->forms;
  if (sample.op->results.empty()) return forms;
  const TensorBase* self = sample.inputs.empty() ? nullptr : sample.inputs[0].tensor();
  const Output& result = sample.outputs[0];
  if (self == nullptr || self->dtype() != result.dtype || self->sizes() != result.sizes ||
      sample.stretched) {
    std::erase_if(forms, IsInplace);
  }
  return forms;
}

std::vector<Trial> PlanTrials(const Sample& sample, const spec::Row& row, Isa best) {
  return TrialPlanner(sample, row, best).Plan();
}

bool IsSeeded(const spec::Op& op, const spec::Binding& binding) {
  return binding.takes_words ||
         std::ranges::count(op.arguments, spec::Type::kGenerator, &spec::Argument::type) > 0;
}

}  // namespace thaw::check
