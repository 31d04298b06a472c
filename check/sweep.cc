// The exhaustive sweep. Where it can, a worker makes each chunk and sifts the results by itself,
// and only the chunks that it leaves in doubt come to the judges.

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <span>

#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/terms.h"
#include "thaw/check/run/crew.h"
#include "thaw/check/tiers.h"

namespace thaw::check {
namespace {

// A chunk's copies fit in a core's cache. On a GPU, fewer calls matter more.
constexpr int64_t kChunkOnCpu = int64_t{1} << 17;
constexpr int64_t kChunkOnGpu = int64_t{1} << 19;
constexpr int64_t kPatterns = int64_t{1} << 32;
constexpr int64_t kChunksInBatch = 32;
constexpr int64_t kShortestPiece = 256;  // In shorter ones, a sweep would take hours.

// How many of a chunk's patterns are in the domain. A chunk is monotone, so only those at the ends
// of the domain are mixed.
enum class Share : uint8_t { kNone, kSome, kAll };

Share ShareOf(int64_t first, int64_t length, const Values& values) {
  const uint32_t ends[] = {static_cast<uint32_t>(first), static_cast<uint32_t>(first + length - 1)};
  const Number a = internal::Load(ends, values.dtype(), 0);
  const Number b = internal::Load(ends, values.dtype(), 1);
  if (values.Contains(a) && values.Contains(b)) return Share::kAll;
  return std::min(a, b) > values.high() || std::max(a, b) < values.low() ? Share::kNone
                                                                         : Share::kSome;
}

TensorBase PatternsInDomain(int64_t first, int64_t length, const Values& values) {
  const Share share = ShareOf(first, length, values);
  const TensorBase all = TensorBase::empty({share == Share::kNone ? 0 : length}, values.dtype());
  auto* const bits = static_cast<uint32_t*>(all.data_ptr());
  int64_t kept = 0;
  for (int64_t i = 0, count = all.numel(); i < count; ++i) {
    bits[kept] = static_cast<uint32_t>(first + i);
    if (share == Share::kAll || values.Contains(internal::Load(bits, values.dtype(), kept))) ++kept;
  }
  return all.narrow(0, 0, kept);
}

class Sweep {
 public:
  Sweep(const Sample& model, size_t argument, const Values& values, int64_t length,
        const Options& options, Ledger& ledger)
      : model_(model),
        argument_(argument),
        values_(values),
        length_(length),
        options_(options),
        ledger_(ledger),
        row_(ledger.row()) {
    const Isa best = row_.backend == Backend::kCpu ? current_isa() : Isa::kBaseline;
    for (int level = static_cast<int>(best); level >= 0; --level) {
      trials_.push_back(Trial::Plain(model, static_cast<Isa>(level)));
    }
    if (CanBeSifted()) PlanSifting();
  }

  int64_t batches() const { return kPatterns / length_ / kChunksInBatch; }

  // Whether the judges have had so much to do that they need more cores.
  bool is_slow() const { return !request_ || judged_ > 4 * kChunksInBatch; }

  void Run(int64_t batch, Crew& crew, Examiner& examiner) {
    std::vector<uint32_t> whole;
    for (int64_t i = 0; i < kChunksInBatch; ++i) {
      const uint32_t first = FirstOf(batch * kChunksInBatch + i);
      if (request_ && ShareOf(first, length_, values_) == Share::kAll) {
        whole.push_back(first);
      } else {
        Examine(first, examiner);
      }
    }
    for (std::span<const uint32_t> left = whole; !left.empty();) {
      left = left.subspan(Sift(left, crew, examiner));
    }
    const std::scoped_lock lock(mutex_);
    if (!options_.on_progress) return;
    options_.on_progress(
        internal::Concat({model_.op->full_name, " ", row_.backend, " ", values_.dtype()}),
        static_cast<double>(++done_) / static_cast<double>(batches()));
  }

 private:
  struct SweptCall {
    const spec::Implementation* side;
    const Trial* trial;
  };

  // Errors rise and fall smoothly. In a scrambled order, few chunks have the worst so far.
  uint32_t FirstOf(int64_t turn) const {
    constexpr uint32_t kOddGoldenRatio = 0x9e3779b9;
    const int bits = std::countr_zero(static_cast<uint64_t>(length_));
    return static_cast<uint32_t>(turn) * (kOddGoldenRatio >> bits | 1) << bits;
  }

  bool CanBeSifted() const {
    const spec::Op& op = *model_.op;
    const auto is_in_ulps = [&](const spec::Implementation& side) {
      const spec::Contract& contract = row_.contracts(side.role)[0];
      using enum spec::Contract::Kind;
      return (contract.kind == kExact || contract.kind == kUlp) && !contract.scale &&
             op.invariants(side.role).empty();
    };
    const internal::Form form = trials_[0].form;
    return values_.dtype() == Dtype::kFloat32 && model_.size() == length_ &&
           model_.outputs.size() == 1 && model_.outputs[0].dtype == Dtype::kFloat32 &&
           model_.outputs[0].argument < 0 && form != internal::Form::kOut && !IsInplace(form) &&
           !op.reference.empty() && !op.has_complex && op.ensures.empty() &&
           !WithFloatScalars(model_) && std::ranges::all_of(row_.sides, is_in_ulps);
  }

  // Leaves `request_` empty if a formula does not fit on a tape.
  void PlanSifting() {
    Formulas formulas(model_, 0, ClausesOf(ledger_, 0));
    SweepRequest request;
    request.length = length_;
    Mesh& mesh = request.mesh;
    bool fits = formulas.frame().flat;
    const auto add = [&](const spec::Expr& formula, const char* what) {
      const Program::Id id = formulas.PerElement(formula, what);
      const auto place =
          Formulas::IsIndexed(id) ? std::nullopt : mesh.tape.Add(formulas.evaluator(), id);
      fits &= place.has_value();
      return place.value_or(0);
    };
    const int half = mesh.tape.Add({Primitive::kConstant, {}, {0.5, 0}}).value();
    mesh.truth = add(model_.op->reference[0], "reference");
    Call call = model_;
    call.inputs[argument_].blank = true;
    for (const Side role : internal::kBothSides) {
      if (!row_.has(role)) continue;
      const spec::Contract& contract = row_.contracts(role)[0];
      const int ulps =
          contract.kind == spec::Contract::Kind::kUlp ? add(contract.ulp, "ulp bound") : half;
      for (const Trial& trial :
           std::span(trials_).first(role == Side::kLegacy ? 1 : trials_.size())) {
        calls_.push_back({row_.side(role), &trial});
        request.calls.push_back(
            {model_.op->full_name, row_.side(role)->name, row_.backend, call, {trial}});
        mesh.standards[mesh.calls++].ulps = ulps;
      }
    }
    mesh.has_both_sides = row_.sides.size() == 2;
    if (fits) request_ = std::move(request);
  }

  // The worker that has every side at hand.
  Runner& RunnerForAll(Crew& crew) const {
    const spec::Implementation* host = calls_.back().side;
    for (const spec::Implementation& side : row_.sides) {
      if (side.binding.python() != nullptr) host = &side;
    }
    Runner& runner = crew.runner(*host);
    for (const spec::Implementation& side : row_.sides) {
      if (side.binding.python() == nullptr) continue;
      runner.Import({model_.op->full_name, row_.backend, row_.dtype}, side.name);
    }
    return runner;
  }

  // Deals with the first few chunks, and returns how many.
  size_t Sift(std::span<const uint32_t> chunks, Crew& crew, Examiner& examiner) {
    // A side that keeps failing is left to the examiner, which knows when to give it up.
    constexpr int kMostFaults = 3;
    if (faults_ >= kMostFaults) {
      Examine(chunks[0], examiner);
      return 1;
    }
    SweepRequest request = request_.value();
    request.chunks.assign(chunks.begin(), chunks.end());
    request.mesh.distance = distance_;
    for (size_t i = 0; i < calls_.size(); ++i) {
      const double worst = ledger_.Worst(calls_[i].side->role, 0, {calls_[i].trial});
      request.mesh.standards[i].record = worst < 0 ? -1 : worst + Ledger::kResolution;
    }
    const Runner::Swept swept = RunnerForAll(crew).Sweep(request, crew.timeout());
    for (int64_t i = 0; i < swept.cleared; ++i) ledger_.CountCases(trials_);
    if (swept.cleared > 0) ledger_.CountSwept(swept.cleared * length_);
    if (swept.distance > distance_) ledger_.NoteDistance(distance_ = swept.distance);
    if (swept.cleared == std::ssize(chunks)) return chunks.size();
    Reexamine(chunks[swept.cleared], swept.outcomes, examiner);
    return swept.cleared + 1;
  }

  // With the sides apart. What a side did in the sifting is judged too if it does not recur, since
  // a fault need not come every time.
  void Reexamine(uint32_t first, const std::vector<std::optional<Outcome>>& earlier,
                 Examiner& examiner) {
    const Sample sample = SampleOf(first, PatternsInDomain(first, length_, values_));
    const std::vector<Observation> again = ExaminePiece(sample, length_, examiner);
    const auto is_fault = [](const Observation& seen) { return seen.outcome.fault.has_value(); };
    for (size_t i = 0; i < calls_.size(); ++i) {
      if (!earlier[i]) continue;
      const Observation seen = {calls_[i].side->role, *earlier[i], {calls_[i].trial}};
      faults_ += is_fault(seen) ? 1 : 0;
      const auto explains = [&](const Observation& other) {
        if (other.side == seen.side) return is_fault(other) || other.outcome == seen.outcome;
        // One side's crash or stray write may be what has spoilt the other's call. But the input
        // was whole when this call began.
        return is_fault(seen) && is_fault(other) &&
               seen.outcome.fault.value().symptom != Symptom::kInputChanged;
      };
      if (std::ranges::none_of(again, explains)) examiner.Judge(sample, {seen});
    }
  }

  Sample SampleOf(uint32_t first, const TensorBase& elements) const {
    Sample sample = model_;
    sample.index += first / length_;
    sample.inputs[argument_].value = elements;
    return sample;
  }

  std::vector<Observation> ExaminePiece(const Sample& sample, int64_t length, Examiner& examiner) {
    ++judged_;
    std::vector<Observation> observations =
        examiner.Examine(sample, trials_, /*legacy_once=*/AnswersEveryCase(*sample.op));
    if (!observations.empty()) ledger_.CountSwept(length);
    return observations;
  }

  // In pieces of a size that the op takes.
  void Examine(uint32_t first, Examiner& examiner) {
    const TensorBase chunk = PatternsInDomain(first, length_, values_);
    const int64_t most = model_.inputs[argument_].tensor()->numel();
    for (int64_t start = 0; start < chunk.numel(); start += most) {
      const int64_t length = std::min(most, chunk.numel() - start);
      // A short piece is filled up with its first value.
      TensorBase piece = chunk.narrow(0, start, length);
      if (length < most) {
        piece = TensorBase::empty({most}, chunk.dtype()).copy_(chunk.narrow(0, start, 1));
        piece.narrow(0, 0, length).copy_(chunk.narrow(0, start, length));
      }
      ExaminePiece(SampleOf(first, piece), length, examiner);
    }
  }

  const Sample& model_;
  size_t argument_;
  const Values& values_;
  int64_t length_;
  const Options& options_;
  Ledger& ledger_;
  const spec::Row& row_;
  std::vector<Trial> trials_;
  std::optional<SweepRequest> request_;  // But for its chunks and records.
  std::vector<SweptCall> calls_;         // As the request's.

  std::atomic<double> distance_ = 0;
  std::atomic<int64_t> judged_ = 0;
  std::atomic<int> faults_ = 0;
  std::mutex mutex_;
  int64_t done_ = 0;  // Batches.
};

}  // namespace

void SweepExhaustively(const Subject& subject, const Sampler& sampler, const Options& options,
                       Crew& crew, Ledger& ledger) {
  const spec::Op& op = ledger.op();
  const auto is_tensor = [](const spec::Argument& argument) {
    return argument.type == spec::Type::kTensor;
  };
  const size_t argument = std::ranges::find_if(op.arguments, is_tensor) - op.arguments.begin();
  const bool unary = op.kind == spec::Kind::kElementwise &&
                     std::ranges::count_if(op.arguments, is_tensor) == 1 &&
                     op.arguments[argument].is_one_tensor();
  const Dtype dtype = unary ? op.arguments[argument].dtype.value_or(ledger.row().dtype) : Dtype();
  if (unary && element_size(dtype) <= Values::kMostBytesSwept) return;  // Every run sweeps these.
  const bool cpu = ledger.row().backend == Backend::kCpu;
  const int64_t length = cpu ? kChunkOnCpu : kChunkOnGpu;
  std::optional<Sample> model = unary && element_size(dtype) == sizeof(uint32_t) && op.cases.empty()
                                    ? FlatSample(sampler, length)
                                    : std::nullopt;
  if (!model || model->size() < kShortestPiece) {
    return ledger.Remark(
        "not swept: that needs an elementwise op of one 32-bit tensor, which may be long");
  }
  model->inputs[argument].repeated = 0;

  static std::mutex one_at_a_time;  // Each sweep has every core.
  const std::scoped_lock turn(one_at_a_time);
  Sweep sweep(*model, argument, sampler.values(argument).value(), length, options, ledger);
  // One worker keeps a GPU busy, and more would only take turns on it.
  int64_t alone = 0;
  for (Examiner examiner(crew, ledger); !cpu && alone < sweep.batches() && !sweep.is_slow();) {
    sweep.Run(alone++, crew, examiner);
  }
  const int64_t left = sweep.batches() - alone;
  InParallel(subject, options.timeout, options.jobs, left, cpu ? left : 2 * kMostCrewsOnGpu,
             [&](Crew& own, const std::function<int64_t()>& next) {
               Examiner examiner(own, ledger);
               for (int64_t batch = next(); batch >= 0; batch = next()) {
                 sweep.Run(alone + batch, own, examiner);
               }
             });
}

}  // namespace thaw::check
