#include "thaw/check/oracle/formulas.h"

#include <algorithm>

namespace thaw::check {

Formulas::Formulas(const Sample& sample, size_t output,
                   const std::vector<const spec::Expr*>& clauses)
    : sample_(sample),
      output_(output),
      real_(sample.op->has_complex ? std::make_unique<RealSample>(sample, clauses) : nullptr),
      program_(real_ ? real_->sample() : sample, sample.outputs[output].dtype),
      frame_(Compile(clauses)),
      evaluator_(program_, frame_),
      batches_(evaluator_, evaluator_) {}

Frame Formulas::Compile(const std::vector<const spec::Expr*>& clauses) {
  const spec::Op& op = *sample().op;
  const auto add = [&](const spec::Expr& expr) {
    ids_[&expr] = program_.Add(real_ ? real_->RealPartOf(expr) : expr);
    if (const spec::Expr* imaginary = ImaginaryPartOf(expr)) {
      ids_[imaginary] = program_.Add(*imaginary);
    }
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

int64_t Formulas::terms() const {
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
