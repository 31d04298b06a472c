#include "thaw/check/judge/variant.h"

#include <algorithm>
#include <utility>

#include "thaw/spec/recurrences.h"

namespace thaw::check {
namespace {

bool MayAddUp(const spec::Op& op, size_t output) {
  if (op.reference.empty()) {
    const auto takes_zeros = [&](const spec::Argument& argument) {
      const auto domain = op.domain.find(argument.name);
      return argument.type != spec::Type::kTensor ||
             (argument.structure.empty() &&
              (domain == op.domain.end() || (domain->second.low <= 0 && domain->second.high >= 0)));
    };
    return op.reference_call && op.cases.empty() && std::ranges::all_of(op.arguments, takes_zeros);
  }
  using enum spec::Operation;
  return std::ranges::any_of(std::array{kSum, kMean, kSumOver}, [&](spec::Operation sum) {
    return !LeavesUsedBy(op.reference[output], sum, op).empty();
  });
}

}  // namespace

Variant::Variant(const Lineup& lineup, Sample sample, const VisitNeighbour& visit, bool with_legacy)
    : ledger_(lineup.ledger()),
      sample_(std::move(sample)),
      neighbour_(with_legacy || sample_.op->reference_call
                     ? visit(sample_)
                     : Neighbour{Consult(sample_, nullptr), {}}),
      truth_(sample_, lineup.formulas().output(), ClausesOf(ledger_, lineup.formulas().output()),
             neighbour_.reference) {}

std::optional<Element> Variant::Legacy(Position at) const {
  if (!neighbour_.legacy) return std::nullopt;
  const TensorBase& values = neighbour_.legacy->outputs[truth_.formulas.output()];
  return Element::At(values.data_ptr(), values.dtype(), truth_.formulas.frame().output(at));
}

contract::Standing Variant::Judge(Element got, const spec::Contract& contract, Position at) {
  if (oracle() == nullptr) return contract::Standing::kUndecided;
  if (!terms_) terms_.emplace(contract, truth_.formulas, oracle(), ledger_);
  return terms_->Judge(got, *oracle(), at, /*quickly=*/true).standing;
}

std::vector<Axis> SummedAxes(const Sample& sample, size_t output) {
  std::vector<Axis> axes;
  if (!MayAddUp(*sample.op, output)) return axes;
  for (const Input& input : sample.inputs) {
    for (const Axis& axis : input.axes) {
      const auto is_among = [&](const std::vector<Axis>& others) {
        return std::ranges::count(others, axis.name, &Axis::name) > 0;
      };
      if (axis.size > 0 && !is_among(sample.outputs[output].axes) && !is_among(axes))
        axes.push_back(axis);
    }
  }
  return axes;
}

}  // namespace thaw::check
