#include "thaw/check/oracle/contractor.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "thaw/check/oracle/misuse.h"

namespace thaw::check {
namespace {

constexpr int64_t kMostBytesKept = int64_t{192} << 20;  // An operand of 4,096 by 4,096, and more.
constexpr int64_t kLongestStrand = int64_t{1} << 24;

template <typename T>
struct DotProduct {
  // Each product is rounded, and then added to at most kRun others in its accumulator, and the
  // accumulators in pairs. Each of those roundings is within half an epsilon.
  static constexpr int kAccumulators = std::is_same_v<T, double> ? 8 : 2;  // What registers hold.
  static constexpr int kRun = 8;
  static constexpr T kEpsilons = T{1 + kRun + 3} / 2 + 1;

  DotProduct(const T* a, const T* b, int64_t count) {
    constexpr int64_t kBlock = int64_t{kAccumulators} * kRun;
    T errors = 0;
    for (int64_t first = 0; first < count; first += kBlock) {
      std::array<T, kAccumulators> sums = {};
      std::array<T, kAccumulators> magnitudes = {};
      const auto add = [&](int64_t i, int accumulator) {
        const T product = a[i] * b[i];
        sums[accumulator] += product;
        magnitudes[accumulator] += std::fabs(product);
      };
      const int64_t end = std::min(count, first + kBlock);
      int64_t i = first;
      for (; i + kAccumulators <= end; i += kAccumulators) {
        for (int k = 0; k < kAccumulators; ++k) add(i + k, k);
      }
      for (int k = 0; k < kAccumulators; ++k) {
        if (i + k < end) add(i + k, k);
      }
      for (int half = kAccumulators / 2; half > 0; half /= 2) {
        for (int k = 0; k < half; ++k) {
          sums[k] += sums[k + half];
          magnitudes[k] += magnitudes[k + half];
        }
      }
      const T next = sum + sums[0];
      errors += SumError(sum, sums[0], next);
      sum = next;
      magnitude += magnitudes[0];
    }
    sum += errors;
    const int64_t blocks = count / kBlock + 1;
    slack = (static_cast<T>(blocks) + kEpsilons) * Ball<T>::kEpsilon;
  }

  // The blocks are summed with compensation, which leaves an error of the second order.
  T error() const {
    return magnitude * (kEpsilons * Ball<T>::kEpsilon + slack * slack) * (1 + slack);
  }
  T most() const { return magnitude * (1 + slack); }

  T sum = 0;
  T magnitude = 0;  // The sum of those of the products.
  T slack;          // A bound on the relative error of that.
};

}  // namespace

template <typename Value>
void Contractor<Value>::Strand::Append(Column<Value> values, int64_t count) {
  static constexpr T kLeastSafe = std::is_same_v<T, double> ? T{0x1p-400} : T{0x1p-1074};
  const int64_t first = std::ssize(mids);
  mids.resize(first + count);
  T* to = mids.data() + first;
  bool is_plain = true;
  for (int64_t i = 0; i < count; ++i) {
    const T size = std::fabs(values[i].mid);
    to[i] = values[i].mid;
    is_plain &=
        values[i].exact() && size < Value::Limits::infinity() && (size >= kLeastSafe || size == 0);
  }
  for (int64_t i = 0; i < count && fraction == kNever; ++i) {
    if (!Numbers<Value>::Whole(values[i])) fraction = first + i;
  }
  if (is_plain && radii.empty()) return;
  for (int64_t i = 0; i < count; ++i) {
    const Value x = values[i];
    if (x.is_nan()) nan = std::min(nan, first + i);
    if (!x.finite()) irregular = std::min(irregular, first + i);
    if (!x.exact()) inexact = std::min(inexact, first + i);
    if (x.mid != 0 && std::fabs(x.mid) < kLeastSafe) tiny = std::min(tiny, first + i);
  }
  if (inexact == kNever) return;
  radii.resize(first + count);
  for (int64_t i = 0; i < count; ++i) radii[first + i] = values[i].radius;
}

template <typename Value>
void Contractor<Value>::Sum(Program::Id id, Scope& scope, int64_t count, int64_t* lows,
                            const int64_t* highs, Value* totals) {
  if (refused_.contains(id)) return;
  const IndexedProgram& program = machine_.program();
  const Contraction& contraction = *program.loop(id).contraction;
  Box box = {.rank = contraction.nest.size(), .variables = {}, .lows = {}, .lengths = {}};
  for (size_t d = 0; d < box.rank; ++d)
    box.variables[d] = program.loop(contraction.nest[d]).variable;
  if (depth_ == spares_.size()) spares_.emplace_back();
  struct Nested {
    ~Nested() { --depth; }
    size_t& depth;
  } const nested = {++depth_};

  // This reads more than the formula does: the ends of a range inside an empty one, and a factor
  // where the guard on the other fails. Only the plain loop can tell what is really wrong.
  try {
    std::vector<ByLane<int64_t>> ends(2 * (box.rank - 1));
    for (size_t d = 1; d < box.rank; ++d) {
      machine_.Ends(contraction.nest[d], scope, count, ends[2 * d - 2].data(),
                    ends[2 * d - 1].data());
    }
    for (int64_t lane = 0; lane < count; ++lane) {
      box.terms = 1;
      for (size_t d = 0; d < box.rank; ++d) {
        const int64_t low = d == 0 ? lows[lane] : ends[2 * d - 2][lane];
        const int64_t high = d == 0 ? highs[lane] : ends[2 * d - 1][lane];
        box.lows[d] = low;
        box.lengths[d] = low == Machine<Value>::kUnsure || high <= low ? 0 : high - low;
        box.terms = std::min(box.terms * box.lengths[d], kLongestStrand + 1);
      }
      if (box.terms < kShortest || box.terms > kLongestStrand) continue;
      if (const std::optional<Value> total = SumOver(contraction, box, scope, lane)) {
        totals[lane] = *total;
        lows[lane] = highs[lane];
      }
    }
  } catch (const Misuse&) {
    refused_.insert(id);
  }
}

template <typename Value>
std::optional<Value> Contractor<Value>::SumOver(const Contraction& contraction, const Box& box,
                                                const Scope& scope, int64_t lane) {
  std::array<Strand, 2>& spares = spares_[depth_ - 1];
  Value total = {0, 0};
  for (const Contraction::Product& product : contraction.products) {
    const Strand& a = StrandOf(product.factors[0], contraction.bound, box, scope, lane, spares[0]);
    const Strand& b = StrandOf(product.factors[1], contraction.bound, box, scope, lane, spares[1]);
    if (!product.is_guarded && std::min(a.nan, b.nan) < box.terms) {
      return Value{Value::Limits::quiet_NaN(), 0};
    }
    const std::optional<Value> sum = Multiply(a, b, box.terms, product.is_magnitude);
    if (!sum) return std::nullopt;
    total = total + (product.is_negated ? -*sum : *sum);
  }
  return total;
}

template <typename Value>
const typename Contractor<Value>::Strand& Contractor<Value>::StrandOf(Contraction::Factor factor,
                                                                      Variables bound,
                                                                      const Box& box,
                                                                      const Scope& scope,
                                                                      int64_t lane, Strand& spare) {
  const Variables variables = machine_.program().facts(factor.id).variables;
  Strand* strand = nullptr;
  if (factor.is_reused) {
    // Its own variables, and the box but for its outermost length.
    std::array<int64_t, size_t{4} * kVariables> key;
    size_t length = 0;
    for (size_t d = 0; d < box.rank; ++d) {
      key[length++] = (variables & Only(box.variables[d])) != 0 ? box.lows[d] : 0;
      if (d > 0) key[length++] = box.lengths[d];
      if (d > 0) key[length++] = box.variables[d];
    }
    ForEachVariable(variables & ~bound, [&](int v) { key[length++] = scope.At(v, lane); });
    auto place = shelves_.find({factor.id, bound});
    if (place == shelves_.end())
      place = shelves_.emplace(std::pair(factor.id, bound), Shelf{Numbering(length)}).first;
    Shelf& shelf = place->second;
    const bool has_room = kept_ * static_cast<int64_t>(sizeof(T)) < kMostBytesKept;
    const int number =
        has_room ? shelf.numbering.Add(key.data()) : shelf.numbering.Find(key.data());
    if (number == std::ssize(shelf.strands)) {
      shelf.strands.emplace_back();
      kept_ += (sizeof(Strand) + length * sizeof(int64_t)) / sizeof(T);
    }
    if (number >= 0) strand = &shelf.strands[number];
  }
  if (strand == nullptr) {
    spare.mids.clear();
    spare.radii.clear();
    spare = {std::move(spare.mids), std::move(spare.radii)};
    Extend(spare, factor.id, bound, box, scope, lane);
    return spare;
  }
  if (const int64_t had = std::ssize(strand->mids); had < box.terms) {
    if (had == 0) strand->mids.reserve(box.terms);
    Extend(*strand, factor.id, bound, box, scope, lane);
    kept_ += (box.terms - had) * (strand->radii.empty() ? 1 : 2);
  }
  return *strand;
}

template <typename Value>
void Contractor<Value>::Extend(Strand& strand, Program::Id factor, Variables bound, const Box& box,
                               const Scope& scope, int64_t lane) {
  const Variables variables = machine_.program().facts(factor).variables;
  for (int64_t first = std::ssize(strand.mids); first < box.terms; first += Lanes::kMost) {
    const int64_t count = std::min(Lanes::kMost, box.terms - first);
    const typename Machine<Value>::Inner inner(machine_, count);
    inner->Copy(variables & ~bound, scope, lane);
    int64_t run = 1;  // The terms that go by before this range's variable moves on.
    for (size_t d = box.rank; d-- > 0; run *= box.lengths[d]) {
      const int64_t low = box.lows[d];
      if (box.rank == 1) {
        inner->Set(box.variables[d], [&](int64_t i) { return low + first + i; });
        continue;
      }
      int64_t place = first / run % box.lengths[d];
      int64_t within = first % run - 1;
      inner->Set(box.variables[d], [&](int64_t) {
        if (++within == run) {
          within = 0;
          if (++place == box.lengths[d]) place = 0;
        }
        return low + place;
      });
    }
    strand.Append(machine_.Evaluate(factor, *inner), count);
  }
}

template <typename Value>
std::optional<Value> Contractor<Value>::Multiply(const Strand& a, const Strand& b, int64_t terms,
                                                 bool is_magnitude) {
  if (std::min(a.irregular, b.irregular) < terms) return std::nullopt;
  const DotProduct<T> dot(a.mids.data(), b.mids.data(), terms);
  const T mid = is_magnitude ? dot.magnitude : dot.sum;
  const bool are_whole = std::min(a.fraction, b.fraction) >= terms;
  if (are_whole && dot.magnitude < Value::kLastWhole) return Value{mid, 0};
  if (dot.magnitude == 0 && std::min({a.inexact, b.inexact, a.tiny, b.tiny}) >= terms) {
    return Value{0, 0};
  }
  T radius = is_magnitude ? dot.most() * dot.slack : dot.error();
  const auto add = [&](const std::vector<T>& x, const std::vector<T>& y) {
    radius += DotProduct<T>(x.data(), y.data(), terms).most();
  };
  if (a.inexact < terms) add(a.radii, b.mids);
  if (b.inexact < terms) add(b.radii, a.mids);
  if (a.inexact < terms && b.inexact < terms) add(a.radii, b.radii);
  const Value total = Value::Rounded(mid, radius);
  return total.finite() ? std::optional(total) : std::nullopt;
}

template class Contractor<Ball<double>>;
template class Contractor<Ball<Number>>;

}  // namespace thaw::check
