#include "thaw/dispatch/shadow/judge.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "thaw/core/parts.h"
#include "thaw/dispatch/cases/saved_case.h"

namespace thaw::internal::shadow {
namespace {

// With all the digits that its dtype needs. `tensor` is contiguous and on the CPU.
std::string Spell(const TensorBase& tensor, int64_t element) {
  if (is_complex(tensor.dtype())) {
    const TensorBase parts = PartsOf(tensor);
    const std::string imag = Spell(parts, 2 * element + 1);
    return Concat({Spell(parts, 2 * element), imag.starts_with('-') ? "" : "+", imag, "i"});
  }
  if (Element(tensor, element).is_nan()) return "nan";
  return cases::FormatElements(tensor.as_strided({1}, {1}, element));
}

std::string Roughly(Number x) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<double>(x),
                                       std::chars_format::general, 3)
                             .ptr};
}

bool AllPassInAnyLayout(const Sieve& sieve, const TensorBase& a, const TensorBase& b,
                        Copier& copier) {
  if (HasNoGaps(a) && a.strides() == b.strides()) return AllPass(sieve, a, b);
  const TensorBase packed = copier.Contiguous(a);
  return AllPass(sieve, packed, a.is_same(b) ? packed : copier.Contiguous(b));
}

// The elements that fail a sieve, in order. Where the budget may not reach to them all, the one on
// which the sides are furthest apart comes first.
class Suspects {
 public:
  Suspects(const Sieve& sieve, const TensorBase& a, const TensorBase& b, bool worst_first)
      : sieve_(sieve), a_(a), b_(b) {
    Number widest = -1;
    for (int64_t i = worst_first ? From(0) : a.numel(); i < a.numel(); i = From(i + 1)) {
      const Number gap = (Element(a, i) - Element(b, i)).modulus();
      if (gap <= widest) continue;
      worst_ = i;
      if (std::isnan(gap)) break;
      widest = gap;
    }
  }

  int64_t First() const { return worst_ < 0 ? From(0) : worst_; }

  // Past the last, it is the number of elements.
  int64_t After(int64_t element) const {
    const int64_t next = From(element == worst_ ? 0 : element + 1);
    return next == worst_ ? From(next + 1) : next;
  }

 private:
  int64_t From(int64_t start) const { return FindFailure(sieve_, a_, b_, start); }

  const Sieve& sieve_;
  const TensorBase& a_;
  const TensorBase& b_;
  int64_t worst_ = -1;
};

Assessment Agreed(int64_t elements) {
  return {elements > 0 ? Assessment::Kind::kAgreed : Assessment::Kind::kNothingCompared};
}

}  // namespace

bool Judge::IsWhollyExcused() const {
  TermEvaluator evaluator(op_, inputs_, output_);
  return std::ranges::any_of(promises_.excuses, [&](const Excuse& excuse) {
    return Covers(excuse) && excuse.instead == nullptr && !excuse.when.varies() &&
           evaluator.Holds(excuse.when);
  });
}

bool Judge::IsExcused(TermEvaluator& evaluator, int64_t element) const {
  return std::ranges::any_of(promises_.excuses, [&](const Excuse& excuse) {
    return Covers(excuse) && excuse.when.varies() && evaluator.Holds(excuse.when, element);
  });
}

bool Judge::IsPartlyExcused() const {
  if (IsWhollyExcused()) return true;
  // A random op's conditions are about what it draws, and native has drawn nothing.
  if (promises_.is_random || promises_.excuses.empty()) return false;
  const Operands host = copier_.InputsOnHost(op_, inputs_);
  TermEvaluator evaluator(op_, host, output_);
  for (int64_t i = 0; i < AsTensor(host[output_])->numel(); ++i) {
    if (IsExcused(evaluator, i)) return true;
  }
  return false;
}

const Bound& Judge::BoundOf(Side side) const {
  return *std::ranges::find_if(promises_.bounds, [&](const Bound& bound) {
    return (bound.rows & row_) != 0 && bound.output == output_ && bound.side == side;
  });
}

Assessment Judge::Compare(const TensorBase& legacy, const TensorBase& native) const try {
  const auto allows_any = [&](Side side) { return BoundOf(side).kind == Bound::Kind::kAny; };
  if (std::ranges::any_of(kBothSides, allows_any)) return {Assessment::Kind::kNothingCompared};
  if (legacy.sizes() != native.sizes()) {  // Each has decided its own.
    if (IsPartlyExcused()) return {Assessment::Kind::kNothingCompared};
    return {Assessment::Kind::kMismatch,
            {.message = Concat({NameAt(op_, output_), " has shape ", legacy.sizes(),
                                " from legacy and ", native.sizes(), " from native"})}};
  }
  Leeway leeway(BoundOf(Side::kLegacy), BoundOf(Side::kNative));
  TermEvaluator scalars(op_, inputs_, output_);
  Sieve sieve = leeway.MakeSieve(scalars);
  if (AllPassInAnyLayout(sieve, legacy, native, copier_)) return Agreed(native.numel());

  const Operands host = copier_.InputsOnHost(op_, inputs_);
  const TensorBase a = copier_.ContiguousOnHost(legacy);
  const TensorBase b = copier_.ContiguousOnHost(native);
  std::string basis;
  if (leeway.is_auto()) {
    const CheapBound cheap = CheapBound::Of(op_, host, a);
    leeway.Assume(cheap);
    sieve = leeway.MakeSieve(scalars);
    basis = " under " + cheap.Describe();
  }
  TermEvaluator evaluator(op_, host, output_);
  int64_t excused = 0;
  bool undecided = false;
  std::optional<bool> any_infinity;
  const Suspects suspects(sieve, a, b, /*worst_first=*/!promises_.shapes.empty());
  for (int64_t i = suspects.First(); i < a.numel(); i = suspects.After(i)) {
    if (!outside_.empty() && outside_[i]) continue;
    const auto [kind, allowed] = leeway.Rule(Element(a, i), Element(b, i), evaluator, i);
    if (kind == Ruling::Kind::kAgree) continue;
    const bool is_moot = !leeway.is_exact() &&
                         (Element(a, i).is_only_nan() || Element(b, i).is_only_nan()) &&
                         MayReadComplexInfinity(host, i, any_infinity);
    if (IsExcused(evaluator, i)) {
      ++excused;
    } else if (kind == Ruling::Kind::kUndecided || is_moot) {
      undecided = true;
    } else {
      std::string message = Concat({Name(i), " is ", Spell(a, i), " from legacy and ", Spell(b, i),
                                    " from native", DescribeInputs(host, i)});
      if (allowed > 0) message += "; they may differ by " + Roughly(allowed) + basis;
      return {Assessment::Kind::kMismatch, {.message = message, .element = i}};
    }
  }
  return undecided ? Assessment{Assessment::Kind::kUndecided} : Agreed(a.numel() - excused);
} catch (const TooCostly&) {
  return {Assessment::Kind::kUndecided};
}

bool Judge::MayReadComplexInfinity(const Operands& host, int64_t element,
                                   std::optional<bool>& anywhere) const {
  const auto has_complex = [](const Value& value) {
    return AsTensor(value) != nullptr && is_complex(AsTensor(value)->dtype());
  };
  if (std::ranges::none_of(host, has_complex)) return false;
  if (anywhere) return *anywhere;
  const bool separable = promises_.kind == Promises::Kind::kSeparable;
  bool found = false;
  for (size_t slot = 0; slot < host.size(); ++slot) {
    found = found || AsPoint(host[slot]).is_infinite();
    const TensorBase* tensor = IsInput(op_, host, slot) ? AsTensor(host[slot]) : nullptr;
    if (tensor == nullptr) continue;
    const int64_t end = separable ? element + 1 : tensor->numel();
    for (int64_t i = separable ? element : 0; i < end && !found; ++i) {
      found = Element(*tensor, i).is_infinite();
    }
  }
  if (!separable) anywhere = found;
  return found;
}

const Law* Judge::FindLaw(TermEvaluator& evaluator) const {
  for (const Excuse& excuse : promises_.excuses) {
    if (Covers(excuse) && !excuse.when.varies() && evaluator.Holds(excuse.when)) {
      return excuse.instead;
    }
  }
  const auto found = std::ranges::find(promises_.laws, output_, &Law::output);
  return found == promises_.laws.end() ? nullptr : &*found;
}

Assessment Judge::CheckSupport(const TensorBase& native) const {
  TermEvaluator scalars(op_, inputs_, output_);
  const Law* law = FindLaw(scalars);
  const std::optional<WithinRange> support =
      law == nullptr ? std::nullopt : SupportOf(*law, scalars);
  if (!support) return {Assessment::Kind::kNothingCompared};
  if (AllPassInAnyLayout(*support, native, native, copier_)) return Agreed(native.numel());

  // In a condition, the tensor that is filled stands for the value drawn.
  const TensorBase drawn = copier_.ContiguousOnHost(native);
  Operands host = inputs_;
  host[output_] = drawn;
  host = copier_.InputsOnHost(op_, host);
  TermEvaluator evaluator(op_, host, output_);
  int64_t excused = 0;
  for (int64_t i = FindFailure(*support, drawn, drawn, 0); i < drawn.numel();
       i = FindFailure(*support, drawn, drawn, i + 1)) {
    if (!IsExcused(evaluator, i)) {
      const std::string message =
          Concat({"native drew ", Spell(drawn, i), " for ", Name(i), ", which is not ",
                  support->whole ? "a whole number " : "", "in [", Roughly(support->low), ", ",
                  Roughly(support->high), "]"});
      return {Assessment::Kind::kMismatch, {.message = message, .element = i}};
    }
    ++excused;
  }
  return Agreed(drawn.numel() - excused);
}

std::string Judge::Name(int64_t element) const {
  std::string name(NameAt(op_, output_));
  Dims index = AsTensor(inputs_[output_])->sizes();
  if (const auto list = inputs_.members.find(output_); list != inputs_.members.end()) {
    const size_t member = MemberAt(list->second, element);
    name += Concat({"[", member, "]"});
    index = list->second[member].sizes;
    element -= list->second[member].start;
  }
  for (size_t d = index.size(); d-- > 0;) {
    const int64_t size = index[d];
    index[d] = element % size;
    element /= size;
  }
  return Concat({name, index.empty() ? "" : to_string(IntArrayRef(index))});
}

std::string Judge::DescribeInputs(const Operands& host, int64_t element) const {
  std::string text;
  for (size_t slot = 0; promises_.kind == Promises::Kind::kSeparable && slot < host.size();
       ++slot) {
    if (!IsInput(op_, host, slot)) continue;
    text += Concat({text.empty() ? ", for " : ", ", NameAt(op_, slot), " = ",
                    Spell(*AsTensor(host[slot]), element)});
  }
  return text;
}

}  // namespace thaw::internal::shadow
