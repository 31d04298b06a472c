#include "thaw/check/oracle/batch.h"

#include <algorithm>

#include "thaw/check/oracle/interval.h"

namespace thaw::check {
namespace {

using Id = Program::Id;
using enum Primitive;

template <typename T>
Ball<T> Special(Primitive operation, Ball<T> a, Ball<T> b) {
  const Bounds x = a.bounds();
  const Bounds y = b.bounds();
  return Ball<T>::Of(ToBounds(Arithmetic<Number>::Apply(operation, {x.low, x.high}, {y.low, y.high},
                                                        internal::DtypeInfo::Of(Dtype::kFloat64))));
}

template <typename T>
Ball<T> Convert(Primitive operation, Ball<T> x, const internal::DtypeInfo& format) {
  using B = Ball<T>;
  if (operation == kWrap && format.is_floating()) return x;
  if (!x.exact() && !x.finite()) return B::Unknown();
  if (std::is_same_v<T, double> && &format == &internal::DtypeInfo::Of(Dtype::kFloat32) &&
      x.has_sign()) {
    return RoundedToFloat(x);
  }
  const Number rounded = format.Round(x.low());
  if (!x.exact() &&
      (rounded != format.Round(x.high()) || (format.is_floating() && !x.has_sign()))) {
    return B::Unknown();
  }
  if (operation != kWrap) return {static_cast<T>(rounded), 0};
  const Number period = format.max - format.lowest + 1;
  const Number rest = std::fabs(rounded) < period ? rounded : std::fmod(rounded, period);
  const Number wrapped = rest < format.lowest ? rest + period
                         : rest > format.max  ? rest - period
                                              : rest;
  return std::fabs(wrapped) <= Ball<T>::kLastWhole ? B{static_cast<T>(wrapped), 0} : B::Unknown();
}

template <typename T>
Ball<T> Bitwise(Primitive operation, Ball<T> a, Ball<T> b) {
  const auto bits = [&](auto x, auto y) {
    return operation == kAnd ? x & y : operation == kOr ? x | y : x ^ y;
  };
  const auto small = [](Ball<T> x) {
    return x.exact() && std::fabs(x.mid) < T{0x1p52} &&
           x.mid == static_cast<T>(static_cast<int64_t>(x.mid));
  };
  if (!small(a) || !small(b)) {
    const auto is_word = [](Ball<T> x) {
      return x.exact() && std::fabs(x.mid) < Ball<T>::kLastWhole && x.mid == std::rint(x.mid);
    };
    if (!is_word(a) || !is_word(b)) return Ball<T>::Unknown();
    return {static_cast<T>(bits(static_cast<__int128>(a.mid), static_cast<__int128>(b.mid))), 0};
  }
  return {static_cast<T>(bits(static_cast<int64_t>(a.mid), static_cast<int64_t>(b.mid))), 0};
}

}  // namespace

template <typename T>
void Batch<T>::MapPlain(Primitive operation, Column a, Column b, int64_t count, Ball<T>* to) {
  VisitPlain<T>(operation, [&](auto f) {
    for (int64_t i = 0; i < count; ++i) to[i] = f(a[i], b[i]);
  });
}

template <typename T>
void Batch<T>::MapOthers(Primitive operation, Column a, Column b, const internal::DtypeInfo& format,
                         int64_t count, Ball<T>* to) {
  using B = Ball<T>;
  const auto each = [&](auto f) {
    for (int64_t i = 0; i < count; ++i) to[i] = f(a[i], b[i]);
  };
  switch (operation) {
    case kAnd:
    case kOr:
    case kXor:
      return each([&](B x, B y) { return Bitwise(operation, x, y); });
    case kWrappedProduct:
    case kWrappedPower:
      return each(
          [&](B x, B y) { return B::Of(WrapInWords(operation, x.bounds(), y.bounds(), format)); });
    case kRoundToDtype:
    case kWrap:
      return each([&](B x, B) { return Convert(operation, x, format); });
    case kNoise:
      return each(
          [](B x, B) { return x.finite() ? B{0, std::max(x.high(), -x.low())} : B::Unknown(); });
    case kReach:
      return each(
          [](B x, B) { return x.finite() ? B{std::max(x.high(), -x.low()), 0} : B::Unknown(); });
    default:
      break;
  }
  const LibraryFunction<T> function = FindFunction<T>(operation);
  if (function == nullptr) return each([&](B x, B y) { return Special(operation, x, y); });
  BallFunction<T, LibraryFunction<T>>(operation, function).Map(a, b, count, to);
}

template <typename T>
Batch<T>::Batch(Evaluator& evaluator)
    : evaluator_(evaluator),
      program_(evaluator.program()),
      frame_(evaluator.frame()),
      caches_(program_.nodes().size()) {}

template <typename T>
void Batch<T>::Reduce(Id id, int64_t group) {
  for (const Id reduction : evaluator_.reductions(id)) At(reduction, {{group, 0}, 1});
}

template <typename T>
typename Batch<T>::Column Batch<T>::At(Id id, const Run& run) {
  const bool constant = evaluator_.is_constant(id);
  const bool varies = !constant && (frame_.flat || evaluator_.varies(id));
  const Run own = varies ? run : Run{{constant ? 0 : run.start.group, 0}, 1};
  Cache& cache = caches_[id];
  if (cache.start != own.start || cache.count != own.count) {
    if (std::ssize(cache.values) < own.count) cache.values.resize(own.count);
    if (constant) {
      cache.values[0] = Ball<T>::Of(evaluator_.At(id, {}, 0));
    } else {
      Compute(program_.nodes()[id], own, cache.values.data());
    }
    cache.start = own.start;
    cache.count = own.count;
  }
  return {cache.values.data(), varies ? -1 : 0};
}

template <typename T>
void Batch<T>::Load(const TensorBase& tensor, const Frame::Map& map, const Run& run,
                    Ball<T>* to) const {
  const Frame::Offsets& along = frame_.flat ? map.groups : map.members;
  const int64_t first = frame_.flat ? run.start.group : run.start.member;
  internal::VisitRealDtype(tensor.dtype(), [&]<typename E>(std::type_identity<E>) {
    using Stored = std::conditional_t<std::is_same_v<E, bool>, uint8_t, E>;
    const Stored* data = static_cast<const Stored*>(tensor.data_ptr()) +
                         (frame_.flat ? 0 : map.groups[run.start.group]);
    for (int64_t i = 0; i < run.count; ++i) {
      const auto x = static_cast<T>(data[along[first + i]]);
      constexpr bool kFits = std::numeric_limits<E>::digits <= Ball<T>::Limits::digits;
      to[i] = kFits || std::fabs(x) < T{0x1p53} ? Ball<T>{x, 0} : Ball<T>::Rounded(x, 0);
    }
  });
}

template <typename T>
void Batch<T>::Compute(const Program::Instruction& node, const Run& run, Ball<T>* to) {
  const auto [a, b, c] = node.operands;
  switch (node.operation) {
    case kElement:
      return Load(*program_.sample().inputs[node.input].tensor(), frame_.inputs[node.input], run,
                  to);
    case kWeight:
      for (int64_t i = 0; i < run.count; ++i) {
        to[i] = {static_cast<T>(Weight(run.start.member + i)), 0};
      }
      return;
    case kSelect: {
      const Column condition = At(a, run);
      for (int64_t i = 0; i < run.count; ++i) to[i] = Ball<T>::Unknown();
      for (const bool branch : {true, false}) {
        Column values;  // Not evaluated unless it is taken.
        for (int64_t i = 0; i < run.count; ++i) {
          if (!condition[i].has_sign() || (condition[i].mid != 0) != branch) continue;
          if (values.data == nullptr) values = At(branch ? b : c, run);
          to[i] = values[i];
        }
      }
      return;
    }
    case kReduceSum:
      *to = Sum(a, run.start.group);
      return;
    case kReduceMin:
    case kReduceMax:
      *to = Extreme(a, run.start.group, node.operation == kReduceMax);
      return;
    default:
      return Map(node.operation, At(a, run), At(b < 0 ? a : b, run), program_.format(), run.count,
                 to);
  }
}

// Compensated, so that it is as tight for a million terms as for two.
template <typename T>
Ball<T> Batch<T>::Sum(Id term, int64_t group) {
  using B = Ball<T>;
  B singular = {0, 0};
  T sum = 0;
  T errors = 0;
  T error_magnitudes = 0;
  T radii = 0;
  for (int64_t member = 0; member < frame_.members; member += Run::kLongest) {
    const Run run = {{group, member}, std::min(Run::kLongest, frame_.members - member)};
    const Column terms = At(term, run);
    for (int64_t i = 0; i < run.count; ++i) {
      const B x = terms[i];
      if (!x.finite()) {
        singular = singular + x;
        continue;
      }
      const T next = sum + x.mid;
      const T error = SumError(sum, x.mid, next);
      sum = next;
      errors += error;
      error_magnitudes += std::fabs(error);
      radii += x.radius;
    }
    if (singular.is_nan()) return singular;
  }
  if (!std::isfinite(sum)) return B::Unknown();
  const T slack = static_cast<T>(frame_.members + 2) * B::kEpsilon;
  const bool exact = radii == 0 && error_magnitudes == 0;
  return singular +
         (exact ? B{sum, 0}
                : B::Rounded(sum + errors, radii * (1 + slack) + error_magnitudes * slack));
}

template <typename T>
Ball<T> Batch<T>::Extreme(Id term, int64_t group, bool greatest) {
  Ball<T> most = {-Ball<T>::Limits::infinity(), 0};
  for (int64_t member = 0; member < frame_.members; member += Run::kLongest) {
    const Run run = {{group, member}, std::min(Run::kLongest, frame_.members - member)};
    const Column terms = At(term, run);
    for (int64_t i = 0; i < run.count; ++i) most = Max(most, greatest ? terms[i] : -terms[i]);
  }
  return greatest ? most : -most;
}

template class Batch<double>;
template class Batch<long double>;

}  // namespace thaw::check
