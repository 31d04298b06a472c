#include "thaw/check/oracle/formulas.h"

#include <algorithm>
#include <cmath>

#include "thaw/check/oracle/indexed_output.h"

namespace thaw::check {

Formulas::Formulas(const Sample& sample, size_t output,
                   const std::vector<const spec::Expr*>& clauses, SharedFormulas* shared)
    : sample_(sample),
      output_(output),
      real_(sample.op->has_complex ? std::make_shared<RealSample>(sample, clauses) : nullptr),
      program_(real_ ? real_->sample() : sample, sample.outputs[output].dtype),
      frame_(Compile(clauses)),
      evaluator_(program_, frame_),
      batches_(evaluator_, evaluator_) {
  if (!with_indices_.empty()) CompileIndexed(shared);
  if (!sample.op->reference.empty()) reference_ = ids_.at(&sample.op->reference[output]);
}

Formulas::Formulas(const Formulas& model, const Derive& derive)
    : sample_(model.sample_),
      output_(model.output_),
      real_(model.real_),
      program_(model.program_),
      derived_(DeriveIn(model.indexed() ? model.indexed_->program() : program_, model, derive)),
      frame_(model.frame_),
      evaluator_(program_, frame_),
      batches_(evaluator_, evaluator_) {
  if (model.indexed()) indexed_ = std::make_unique<IndexedOutput>(*model.indexed_, frame_);
}

Formulas::~Formulas() = default;

Program::Id Formulas::DeriveIn(Program& program, const Formulas& model, const Derive& derive) {
  const Program::Id first = model.indexed() ? kFirstIndexed : 0;
  std::vector<Program::Id> parts = {model.reference_ - first};
  if (const spec::Expr* imaginary = ImaginaryPartOf(sample_.op->reference[output_])) {
    // One that has no indices beside a real part that has is a constant.
    const Program::Id id = model.ids_.at(imaginary);
    if (IsIndexed(id) == model.indexed()) parts.push_back(id - first);
  }
  return first + derive(program, parts);
}

void Formulas::Add(const spec::Expr& name, const spec::Expr& expr) {
  if (expr.reads.indexed) {
    with_indices_.emplace_back(&name, &expr);
  } else {
    ids_[&name] = program_.Add(expr);
  }
}

void Formulas::CompileIndexed(SharedFormulas* shared) {
  SharedFormulas own;
  SharedFormulas& evaluator = shared != nullptr && !real_ ? *shared : own;
  if (!evaluator) evaluator = std::make_shared<IndexedEvaluator>(program_.sample());
  std::vector<const spec::Expr*> formulas;
  for (const auto& [name, expr] : with_indices_) formulas.push_back(expr);
  indexed_ = std::make_unique<IndexedOutput>(evaluator, output_, frame_, formulas);
  for (size_t i = 0; i < with_indices_.size(); ++i) {
    ids_[with_indices_[i].first] = kFirstIndexed + indexed_->ids()[i];
  }
}

Frame Formulas::Compile(const std::vector<const spec::Expr*>& clauses) {
  const spec::Op& op = *sample().op;
  const auto add = [&](const spec::Expr& expr) {
    Add(expr, real_ ? real_->RealPartOf(expr) : expr);
    if (const spec::Expr* imaginary = ImaginaryPartOf(expr)) Add(*imaginary, *imaginary);
  };
  if (!op.reference.empty()) {
    add(op.reference[output_]);
  } else if (op.kind == spec::Kind::kElementwise) {
    for (int i = 0; i < std::ssize(op.arguments); ++i) {
      if (sample().inputs[i].tensor() != nullptr) program_.AddElement(i);
    }
  }
  for (const spec::Expr* clause : clauses) add(*clause);
  Frame frame = Frame::Align(program_, sample().outputs[output_]);
  if (real_) real_->PlaceSources(frame);
  return frame;
}

const spec::Expr* Formulas::ImaginaryPartOf(const spec::Expr& expr) const {
  return format().is_complex() ? real_->ImaginaryPartOf(expr) : nullptr;
}

bool Formulas::places_inputs() const {
  return !sample().op->reference.empty() || sample().op->kind == spec::Kind::kElementwise;
}

std::vector<std::vector<int64_t>> Formulas::InputsAt(Position at) const {
  std::vector<std::vector<int64_t>> inputs = indexed_->Inputs(reference_ - kFirstIndexed, at);
  if (real_) real_->GatherParts(inputs);
  return inputs;
}

bool Formulas::is_long() const {
  constexpr int64_t kLongReduction = 256;
  return indexed_ != nullptr || frame_.members >= kLongReduction;
}

int64_t Formulas::terms() const {
  if (indexed()) return std::llround(indexed_->work().chain);
  if (!places_inputs()) return sample().size();
  return sample().op->reference.empty() ? 1 : std::max<int64_t>(frame_.members, 1);
}

Program::Id Formulas::PerElement(const spec::Expr& expr, const char* what) const {
  const Program::Id id = ids_.at(&expr);
  if (IsReduced(id)) {
    spec::FailAt(sample().op->schema.at,
                 {"the ", what, " of ", sample().outputs[output_].name, " varies along a ",
                  "dimension that it lacks; reduce it with sum, mean, min or max"});
  }
  return id;
}

int Formulas::tiers() const {
  return indexed_ ? std::min(indexed_->tiers(), evaluator_.tiers()) : evaluator_.tiers();
}

Bounds Formulas::At(Program::Id id, Position at, int tier) {
  return IsIndexed(id) ? indexed_->At(id - kFirstIndexed, at, tier) : evaluator_.At(id, at, tier);
}

bool Formulas::Holds(Program::Id id, Position at) {
  if (!IsIndexed(id)) return evaluator_.Holds(id, at);
  for (int tier = 0; tier < tiers(); ++tier) {
    const Bounds x = At(id, at, tier);
    if (x.low > 0 || x.high < 0) return true;
    if (x.is_nan() || (x.low == 0 && x.high == 0)) break;
  }
  return false;
}

bool Formulas::BreaksDown(Program::Id id, Position at) {
  return indexed_->BreaksDown(id - kFirstIndexed, at);
}

template <typename T>
const Ball<T>* Formulas::EvaluateIndexed(Program::Id id, const Run& run) {
  return indexed_->Over<T>(id - kFirstIndexed, run);
}

template const Ball<double>* Formulas::EvaluateIndexed(Program::Id, const Run&);
template const Ball<long double>* Formulas::EvaluateIndexed(Program::Id, const Run&);

Bounds Formulas::Glance(Program::Id id, Position at) {
  int64_t place = frame_.flat ? at.group - run_.start.group : at.member - run_.start.member;
  if (place < 0 || place >= run_.count || (!frame_.flat && at.group != run_.start.group)) {
    run_ = {at, 1};
    place = 0;
  }
  return needs_long_double() ? Evaluate<long double>(id, run_)[place].bounds()
                             : Evaluate<double>(id, run_)[place].bounds();
}

}  // namespace thaw::check
