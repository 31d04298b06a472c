#include "thaw/check/oracle/estimate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "thaw/check/oracle/contractor.h"
#include "thaw/check/oracle/interval.h"

namespace thaw::check {
namespace {

using enum Primitive;

// The values that each variable takes.
using Spans = std::array<Interval<Number>, kVariables>;

// In nanoseconds on an x86 server, for balls of double.
constexpr double kForArithmetic = 3;
constexpr double kForFunction = 30;
constexpr double kForCell = 10;
constexpr double kForResult = 40;
constexpr double kForProduct = 0.4;  // A term of a Contraction.
constexpr double kForContraction = 60;
constexpr double kOneLaneFactor = 12;  // A recurrence has only one lane to spread its overhead on.
constexpr double kLongDoubleFactor = 4;

double WidthOf(const Interval<Number>& x) {
  return static_cast<double>(std::max<Number>(x.high - x.low + 1, 0));
}

class Estimator {
 public:
  explicit Estimator(const IndexedProgram& program) : program_(program) {
    for (const Input& input : program.sample().inputs) {
      if (input.tensor() == nullptr) continue;
      for (const int64_t size : input.tensor()->sizes())
        longest_ = std::max<Number>(longest_, size);
    }
  }

  // Evaluates the nodes that many times. Returns the longest chain of the first.
  double Add(const std::vector<Program::Id>& roots, const Spans& spans, double times) {
    Visit visit = {spans, times, &own_};
    double chain = 1;
    for (size_t i = 0; i < roots.size(); ++i) {
      const double own = Walk(roots[i], visit);
      if (i == 0) chain = own;
      counts_terms_ = false;
    }
    return chain;
  }

  double own() const { return own_; }
  double shared() const { return shared_; }
  double terms() const { return terms_; }

 private:
  // A scope, as a Machine has them.
  struct Visit {
    Spans spans;
    double times;
    double* account;
    double price = 1;
    std::map<Program::Id, double> chains = {};
  };

  struct Charged {
    double cells = -1;
    double chain = 1;
  };

  // An index that depends on elements may be anywhere in a dimension.
  Interval<Number> SpanOf(Program::Id id, const Spans& spans, int depth = 0) const {
    constexpr int kDeepest = 6;
    const Program::Instruction& node = program_.nodes()[id];
    const auto [a, b, c] = node.operands;
    const auto operand = [&](Program::Id of) { return SpanOf(of, spans, depth + 1); };
    Interval<Number> span = {0, longest_};
    if (node.operation == kConstant) {
      span = {node.value, node.value};
    } else if (node.operation == kAffine) {
      const Affine& form = program_.form(id);
      span = Arithmetic<Number>::Exactly(form.constant);
      ForEachVariable(program_.facts(id).variables, [&](int v) {
        const Number first = form.slopes[v] * spans[v].low;
        const Number last = form.slopes[v] * spans[v].high;
        span = {span.low + std::min(first, last), span.high + std::max(first, last)};
      });
    } else if (depth < kDeepest && node.operation == kSelect) {
      span = Arithmetic<Number>::Hull(operand(b), operand(c));
    } else if (depth < kDeepest && node.operation <= kWrap) {
      span = Arithmetic<Number>::Apply(node.operation, operand(a), operand(b < 0 ? a : b),
                                       program_.format());
    }
    const bool is_finite = std::isfinite(span.low) && std::isfinite(span.high);
    return is_finite ? span : Interval<Number>{0, longest_};
  }

  // Sets the span of the range's variable, and returns its length where the others are midway.
  double Enter(Program::Id range, Spans& spans) const {
    const auto [low, high, body] = program_.nodes()[range].operands;
    Spans middle = spans;
    for (Interval<Number>& x : middle) x.low = x.high = std::ceil((x.low + x.high) / 2);
    const Number length = SpanOf(high, middle).high - SpanOf(low, middle).low;
    const Number first = SpanOf(low, spans).low;
    spans[program_.loop(range).variable] = {first, std::max(first, SpanOf(high, spans).high - 1)};
    return static_cast<double>(std::max<Number>(length, 0));
  }

  static double Volume(Variables variables, const Spans& spans) {
    double volume = 1;
    ForEachVariable(variables, [&](int v) { volume *= WidthOf(spans[v]); });
    return volume;
  }

  // Returns the most terms that lie on one way to the node's value.
  double Walk(Program::Id id, Visit& visit) {
    if (const auto known = visit.chains.find(id); known != visit.chains.end()) return known->second;
    const Program::Instruction& node = program_.nodes()[id];
    const double times =
        program_.facts(id).variables == 0 ? std::min(visit.times, 1.0) : visit.times;
    double chain = 1;
    if (node.operation == kRange) {
      chain = WalkRange(id, visit, times);
    } else if (node.operation == kLoad || node.operation == kCell) {
      for (const Program::Id index : program_.access(id).indices) {
        if (program_.nodes()[index].operation != kAffine) Walk(index, visit);
      }
      if (node.operation == kCell) chain = WalkTable(program_.access(id), visit.spans, times);
    } else {
      for (const Program::Id operand : node.operands) {
        if (operand >= 0) chain = std::max(chain, Walk(operand, visit));
      }
    }
    const double cost = node.operation < kAdd     ? kForFunction
                        : node.operation == kCell ? kForCell
                                                  : kForArithmetic;
    *visit.account += times * cost * visit.price;
    return visit.chains[id] = chain;
  }

  double WalkRange(Program::Id id, const Visit& outer, double times) {
    Visit visit = {outer.spans, times, outer.account, outer.price};
    const bool is_sum = program_.loop(id).operation == spec::Operation::kSumOver;
    double length = 1;
    Program::Id body = id;
    do {
      length *= Enter(body, visit.spans);
      body = program_.nodes()[body].operands[2];
    } while (is_sum && program_.nodes()[body].operation == kRange &&
             program_.loop(body).operation == spec::Operation::kSumOver);
    visit.times *= length;
    if (counts_terms_) terms_ = std::max(terms_, visit.times);
    const std::optional<Contraction>& contraction = program_.loop(id).contraction;
    if (!contraction || length < Contractor<Ball<double>>::kShortest) {
      *visit.account += visit.times * kForArithmetic * visit.price;
      return length + Walk(body, visit) - 1;
    }
    double chain = 1;
    for (const Contraction::Product& product : contraction->products) {
      *visit.account += times * kForContraction + visit.times * kForProduct;
      for (const Contraction::Factor& factor : product.factors) {
        const Variables variables = program_.facts(factor.id).variables & ~contraction->bound;
        const double strands = std::min(times, Volume(variables, outer.spans));
        const bool is_new = !factor.is_reused || strands_.insert(factor.id).second;
        Visit fill = {visit.spans, is_new ? strands * length : 0,
                      factor.is_reused ? &shared_ : visit.account};
        chain = std::max(chain, Walk(factor.id, fill));
      }
    }
    return length + chain - 1;
  }

  double WalkTable(const Access& access, const Spans& outer, double reads) {
    const Table& table = program_.tables()[access.from];
    Visit visit = {outer, 0, &shared_};
    auto index = access.indices.begin();
    double steps = 1;
    ForEachVariable(table.variables & ~Only(kPointVariable), [&](int v) {
      Interval<Number>& span = visit.spans[v] = SpanOf(*index++, outer);
      if (table.period > 0) span = {0, static_cast<Number>(table.period)};
      if ((table.steps & Only(v)) == 0) return;
      // It goes back to the start or, from there, on to the end.
      span = {0, span.high > 0 ? span.high : longest_};
      steps *= WidthOf(span);
    });
    const double cells = std::min(Volume(table.variables, visit.spans), reads * steps);
    Charged& charged = tables_[access.from];
    const bool is_open = table.cycle >= 0 && std::ranges::count(open_, access.from) > 0;
    // Another use counts only if it needs many more cells, so that a table is seldom walked again.
    if (is_open || cells <= 2 * charged.cells || (charged.cells >= 0 && cells == 0))
      return charged.chain;
    visit.times = cells - std::max(charged.cells, 0.0);
    charged.cells = cells;
    if (table.cycle >= 0) visit.price = kOneLaneFactor * (program_.has_feedback() ? 2 : 1);
    if (counts_terms_) terms_ = std::max(terms_, cells);
    shared_ += visit.times * kForCell * visit.price;
    const auto same_cycle = [&](int other) {
      return program_.tables()[other].cycle == table.cycle;
    };
    const bool is_first = std::ranges::none_of(open_, same_cycle);
    open_.push_back(access.from);
    const double chain = Walk(table.body, visit) * (is_first ? steps : 1);
    open_.pop_back();
    return charged.chain = std::min(chain, std::max(terms_, chain / steps));
  }

  const IndexedProgram& program_;
  Number longest_ = 1;  // Of the inputs' dimensions.
  double own_ = 0;
  double shared_ = 0;
  double terms_ = 0;
  bool counts_terms_ = true;
  std::map<int, Charged> tables_;
  std::vector<int> open_;
  std::set<Program::Id> strands_;
};

Work Estimate(const IndexedProgram& program, const std::vector<Program::Id>& roots, Spans spans,
              double results, Dtype dtype) {
  constexpr int kMostDigitsForDouble = 32;
  const double price =
      internal::DtypeInfo::Of(dtype).digits > kMostDigitsForDouble ? kLongDoubleFactor : 1;
  if (results == 0) return {};
  Estimator all(program);
  const double chain = all.Add(roots, spans, results);
  for (Interval<Number>& x : spans) x.low = x.high = std::ceil((x.low + x.high) / 2);
  Estimator one(program);
  one.Add(roots, spans, 1);
  const double each = (all.own() / results + kForResult) * price;
  return {.results = results,
          .each = each,
          .shared = all.shared() * price,
          .alone = std::max(each, (one.own() + one.shared() + kForResult) * price),
          .terms = std::max(all.terms(), results),
          .chain = std::max(chain, 1.0)};
}

}  // namespace

Work EstimateOutput(const IndexedProgram& program, size_t output,
                    const std::vector<Program::Id>& roots) {
  const Source& source = program.output(output);
  Spans spans = {};
  spans[kPointVariable].high = Product(program.implied()) - 1;
  const int first = VariableOf(source.is_list ? 1 : 0);
  if (source.is_list) spans[VariableOf(0)].high = std::ssize(source.views) - 1;
  for (const View& view : source.views) {
    for (size_t d = 0; d < view.sizes.size(); ++d) {
      spans[first + d].high = std::max<Number>(spans[first + d].high, view.sizes[d] - 1);
    }
  }
  const Output& own = program.sample().outputs[output];
  return Estimate(program, roots, spans, static_cast<double>(Product(own.sizes)), own.dtype);
}

Work EstimateCondition(const IndexedProgram& program, Program::Id root) {
  const int64_t points = program.facts(root).variables != 0 ? Product(program.implied()) : 1;
  Spans spans = {};
  spans[kPointVariable].high = points - 1;
  return Estimate(program, {root}, spans, static_cast<double>(points), program.sample().dtype);
}

}  // namespace thaw::check
