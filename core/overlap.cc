// Two elements coincide when sum(step[i] * k[i]) = target has a solution with each k[i] in
// [0, count[i]]. That is hard in general, but a search from the largest step down, pruned by range
// and by divisibility, ends almost at once for the views that slicing makes.

#include "thaw/core/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace thaw::internal {
namespace {

class Equation {
 public:
  // Adds the term step * k, for k in [first, last].
  void Add(int64_t step, int64_t first, int64_t last) {
    if (step < 0) return Add(-step, -last, -first);
    constant_ += step * first;
    if (step == 0 || first == last) return;
    const size_t at = std::ranges::lower_bound(steps_, step) - steps_.begin();
    if (at == steps_.size() || steps_[at] != step) {
      steps_.insert(at, step);
      counts_.insert(at, 0);
    }
    counts_[at] += last - first;
  }

  bool MayEqual(int64_t target) {
    for (size_t i = 0; i < steps_.size(); ++i) {
      reach_.push_back(reach_.back() + steps_[i] * counts_[i]);
      divisors_.push_back(std::gcd(divisors_.back(), steps_[i]));
    }
    return Search(steps_.size(), target - constant_);
  }

 private:
  // Whether the first `terms` terms can sum to `target`.
  bool Search(size_t terms, int64_t target) {
    if (target == 0 || --budget_ < 0) return true;
    if (target < 0 || target > reach_[terms] || target % divisors_[terms] != 0) return false;
    const int64_t step = steps_[terms - 1];
    for (int64_t k = std::min(counts_[terms - 1], target / step);
         k >= 0 && target - k * step <= reach_[terms - 1]; --k) {
      if (Search(terms - 1, target - k * step)) return true;
    }
    return false;
  }

  Dims steps_;  // Rising.
  Dims counts_;
  Dims reach_ = {0};     // reach_[n] is the greatest sum of the first n terms,
  Dims divisors_ = {0};  // and divisors_[n] divides every such sum.
  int64_t constant_ = 0;
  int64_t budget_ = 1 << 20;
};

// Adds `sign` times the offset of any byte of the tensor.
void AddBytes(Equation& equation, const TensorBase& tensor, int64_t sign) {
  const int64_t element = tensor.element_size();
  equation.Add(sign, 0, element - 1);
  for (size_t d = 0; d < tensor.sizes().size(); ++d) {
    const int64_t size = tensor.sizes()[d];
    if (size > 1) equation.Add(sign * tensor.strides()[d] * element, 0, size - 1);
  }
}

}  // namespace

bool MayOverlapItself(const TensorBase& tensor) {
  if (tensor.is_contiguous()) return false;
  const IntArrayRef sizes = tensor.sizes();
  // Two indices differ first in some dimension: there by a positive amount, and behind it by any.
  for (size_t first = 0; first < sizes.size(); ++first) {
    if (sizes[first] == 1) continue;
    Equation equation;
    equation.Add(tensor.strides()[first], 1, sizes[first] - 1);
    for (size_t d = first + 1; d < sizes.size(); ++d) {
      if (sizes[d] > 1) equation.Add(tensor.strides()[d], 1 - sizes[d], sizes[d] - 1);
    }
    if (equation.MayEqual(0)) return true;
  }
  return false;
}

bool SameElements(const TensorBase& a, const TensorBase& b) {
  if (a.is_same(b)) return true;
  if (a.data_ptr() != b.data_ptr() || a.device() != b.device() ||
      a.element_size() != b.element_size() || a.sizes() != b.sizes()) {
    return false;
  }
  for (size_t d = 0; d < a.sizes().size(); ++d) {
    if (a.sizes()[d] > 1 && a.strides()[d] != b.strides()[d]) return false;
  }
  return true;
}

TensorBase Unexpanded(const TensorBase& tensor) {
  TensorBase view = tensor;
  for (int64_t d = 0; d < tensor.dim(); ++d) {
    if (tensor.stride(d) == 0 && tensor.size(d) > 1) view = view.narrow(d, 0, 1);
  }
  return view;
}

bool MayOverlapWithinRange(const TensorBase& a, const TensorBase& b) {
  if (a.device() != b.device() || a.numel() == 0 || b.numel() == 0) return false;
  if (a.data_ptr() == b.data_ptr() || (a.is_contiguous() && b.is_contiguous())) return true;
  Equation equation;
  AddBytes(equation, a, 1);
  AddBytes(equation, b, -1);
  return equation.MayEqual(b.internal_impl()->data - a.internal_impl()->data);
}

}  // namespace thaw::internal
