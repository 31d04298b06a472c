#include "thaw/dispatch/promotion.h"

#include <algorithm>
#include <concepts>
#include <limits>
#include <utility>

#include "thaw/core/cuda_memory.h"
#include "thaw/core/dtype_info.h"
#include "thaw/core/promoted.h"

namespace thaw::internal {
namespace {

constexpr bool IsHalf(Dtype dtype) { return is_floating_point(dtype) && element_size(dtype) == 2; }

bool IsFloat8(Dtype dtype) { return is_floating_point(dtype) && element_size(dtype) == 1; }

// The complex dtype that a float is computed in. Any other dtype is its own.
Dtype AsComplex(Dtype dtype) {
  if (!is_floating_point(dtype)) return dtype;
  return dtype == Dtype::kFloat64 ? Dtype::kComplex128 : Dtype::kComplex64;
}

template <typename T>
TensorBase ZeroDim(T element) {
  TensorBase tensor = TensorBase::empty({}, dtype_of<T>);
  *tensor.data_ptr<T>() = element;
  return tensor;
}

template <typename T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

// Throws if `dtype` is one of integers, and cannot hold `value`.
template <Integer Given>
void CheckFits(const OpTable& op, const Piece& name, Given value, Dtype dtype) {
  VisitDtype(dtype, [&]<typename T>(std::type_identity<T>) {
    if constexpr (Integer<T>) {
      THAW_CHECK(std::in_range<T>(value), op.name, ": ", name, " must be within the range of ",
                 dtype, ", from ", std::numeric_limits<T>::lowest(), " to ",
                 std::numeric_limits<T>::max(), "; got ", value);
    }
  });
}

// A 0-dim tensor of integers counts as a number does, and so its dtype may be wider than the row's.
void CheckFits(const OpTable& op, const FrontInput& input, Dtype row) {
  const TensorBase& tensor = input.tensor;
  if (tensor.dim() > 0 || CategoryOf(row) != Category::kInteger ||
      CommonDtype(tensor.dtype(), row) == row)
    return;
  THAW_CHECK(!tensor.is_cuda() || !CudaIsCapturing(), op.name, ": ", input.name, " is ",
             tensor.dtype(), " and must be read to see whether it fits ", row,
             ", which cannot be captured in a CUDA graph; convert it first");
  VisitDtype(tensor.dtype(), [&]<typename T>(std::type_identity<T>) {
    if constexpr (Integer<T>) CheckFits(op, input.name, tensor.item<T>(), row);
  });
}

std::optional<Dtype> Prefer(std::optional<Dtype> first, std::optional<Dtype> second) {
  if (first && second && is_complex(*second)) first = AsComplex(*first);
  return !first || (second && CategoryOf(*second) > CategoryOf(*first)) ? second : first;
}

}  // namespace

std::optional<Dtype> CommonDtype(Dtype a, Dtype b) {
  if (a == b) return a;
  // As in PyTorch: such a value means little without its scale, so it is converted on purpose.
  if (IsFloat8(a) || IsFloat8(b)) return std::nullopt;
  if (is_complex(a) || is_complex(b)) {
    a = AsComplex(a);
    b = AsComplex(b);
  }
  if (CategoryOf(a) != CategoryOf(b)) return CategoryOf(a) > CategoryOf(b) ? a : b;
  const DtypeInfo& first = DtypeInfo::Of(a);
  const DtypeInfo& second = DtypeInfo::Of(b);
  // As in PyTorch, the only unsigned integer that is promoted is the byte.
  const auto stands_alone = [](const DtypeInfo& info) { return info.lowest == 0 && info.size > 1; };
  if (stands_alone(first) || stands_alone(second)) return std::nullopt;
  if (first.Holds(second)) return a;
  if (second.Holds(first)) return b;
  for (const Dtype dtype : kAllDtypes) {
    if (DtypeInfo::Of(dtype).Holds(first) && DtypeInfo::Of(dtype).Holds(second)) return dtype;
  }
  return std::nullopt;
}

void ResultType::Join(std::optional<Dtype>& into, Dtype dtype) const {
  const std::optional<Dtype> common = CommonDtype(into.value_or(dtype), dtype);
  THAW_CHECK(common.has_value(), op_.name, ": ", into.value_or(dtype), " and ", dtype,
             " have no common dtype; convert one of them");
  into = common;
}

void ResultType::Add(const TensorBase& tensor) {
  Join(tensor.dim() == 0 ? zero_dim_ : tensors_, tensor.dtype());
}

void ResultType::Add(const Scalar& number) {
  const Dtype integral = number.is_bool() ? Dtype::kBool : Dtype::kInt64;
  const Dtype inexact = number.is_complex() ? Dtype::kComplex64 : Dtype::kFloat32;
  Join(numbers_, number.is_integral() ? integral : inexact);
}

Dtype ResultType::Get() const {
  const Dtype dtype = Prefer(tensors_, Prefer(zero_dim_, numbers_)).value_or(Dtype::kFloat32);
  return floating_ && IsIntegral(dtype) ? Dtype::kFloat32 : dtype;
}

TensorBase ResultType::Wrap(const Scalar& number) const {
  if (number.is_integral()) CheckFits(op_, "the number", number.to_int64(), Get());
  return VisitDtype(Get(), [&]<typename T>(std::type_identity<T>) {
    const T element = number.to<T>();
    // Beside tensors of halves, the Promoter keeps a float's precision.
    if constexpr (IsHalf(dtype_of<T>)) {
      if (tensors_ == dtype_of<T> && static_cast<float>(element) != number.to<float>()) {
        return ZeroDim(number.to<float>());
      }
    }
    return ZeroDim(element);
  });
}

TensorBase AsOperand(const OpTable& op, const Scalar& number, const TensorBase& other) {
  THAW_CHECK(other.defined(), op.name, ": the tensor is undefined");
  ResultType type(op);
  type.Add(number);
  type.Add(other);
  return type.Wrap(number);
}

void KeepInRow(const OpTable& op, std::span<Value> arguments) {
  const auto is_mask = [&](const Value& value) {
    const auto* tensor = std::get_if<TensorBase>(&value);
    return tensor != nullptr && tensor->dtype() == Dtype::kBool &&
           op.parameters[&value - arguments.data()].is_operand();
  };
  if (op.promotion == Promotion::kNone || std::ranges::none_of(arguments, is_mask)) return;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const auto* integer = std::get_if<int64_t>(&arguments[i]);
    if (integer != nullptr && op.parameters[i].type == Type::kScalar) arguments[i] = *integer != 0;
  }
}

Promoter::Promoter(const OpTable& op, Destination destination, std::span<const FrontInput> tensors,
                   std::initializer_list<ScalarInput> scalars, const PromotionRules& rules)
    : destination_(destination) {
  ResultType type(op, rules.floating);
  for (const FrontInput& input : tensors) {
    THAW_CHECK(input.tensor.defined(), op.name, ": ", input.name, " is undefined");
    if (!input.dtype) type.Add(input.tensor);
    if (input.tensor.is_cuda() && !row_.device.is_cuda()) row_.device = input.tensor.device();
  }
  for (const ScalarInput& scalar : scalars) {
    if (scalar.parameter.is_operand() && scalar.value) type.Add(*scalar.value);
  }
  row_.dtype = type.Get();
  result_dtype_ = rules.result.value_or(row_.dtype);
  // A scale such as 65536 does not fit a half, though its products with halves may.
  const auto is_wider = [&](const FrontInput& input) {
    return !input.dtype && input.tensor.dim() == 0 && input.tensor.dtype() != result_dtype_;
  };
  if (IsHalf(row_.dtype) && !rules.result && std::ranges::any_of(tensors, is_wider) &&
      op.FindRow(row_.device.backend, Dtype::kFloat32) != nullptr) {
    row_.dtype = Dtype::kFloat32;
  }
  for (const auto& [parameter, value] : scalars) {
    if (!value || !IsIntegral(row_.dtype)) continue;
    THAW_CHECK(value->is_integral(), op.name, ": ", parameter.name,
               " must be an integer, since the tensors are ", row_.dtype, "; got ", *value);
    CheckFits(op, parameter.name, value->to_int64(), row_.dtype);
  }
  for (const FrontInput& input : tensors) {
    const bool converts = !input.dtype && input.tensor.dtype() != row_.dtype;
    if (converts) CheckFits(op, input, row_.dtype);
    is_idle_ &= !converts && input.tensor.device() == row_.device;
  }
  const TensorBase& given = destination.get();
  const Dtype computed = rules.result.value_or(row_.dtype);
  casts_ = (given.defined() ? given.dtype() : result_dtype_) != computed;
  is_idle_ &= !casts_;
  if (is_idle_) return;
  ChooseKernel(op, tensors);
  const Dtype stored = given.defined() ? given.dtype() : result_dtype_;
  if (row_.converts && !rules.result && computed == Dtype::kFloat32 && IsHalf(stored)) {
    row_.stored_result = stored;
    casts_ = false;
  }
  if (destination.fresh_ != nullptr) return;
  THAW_CHECK(given.defined(), op.name, ": ", destination.Name(op.results[0]), " is undefined");

  // The rest of the front may see only copies.
  THAW_CHECK(CategoryOf(given.dtype()) >= CategoryOf(computed), op.name, ": the result is ",
             result_dtype_, ", and cannot be cast to ", given.dtype(), " for ",
             destination.Name(op.results[0]));
  for (const ScalarInput& scalar : scalars) {
    if (!rules.result && scalar.value && scalar.value->is_integral()) {
      CheckFits(op, scalar.parameter.name, scalar.value->to_int64(), given.dtype());
    }
  }
  destination.Check(op, op.results[0], row_.device, BroadcastSizes(op, tensors), tensors);
}

void Promoter::ChooseKernel(const OpTable& op, std::span<const FrontInput> tensors) {
  row_.kernel = SelectKernel(op, row_.device.backend, row_.dtype, row_.detour);
  const auto is_usual = [](const FrontInput& x) { return IsConvertedByKernels(x.tensor.dtype()); };
  if (!IsConvertedByKernels(row_.dtype) || !std::ranges::all_of(tensors, is_usual)) return;
  int64_t numel = 1;  // Only a detour may depend on it.
  for (const int64_t size : row_.kernel == nullptr ? BroadcastSizes(op, tensors) : Dims()) {
    if (__builtin_mul_overflow(numel, size, &numel)) return;
  }
  row_.converts =
      Converts(RequireRow(op, row_.device.backend, row_.dtype), row_.kernel, row_.detour, numel);
}

TensorBase Promoter::Convert(const TensorBase& tensor, bool is_operand) const {
  if (!tensor.defined() || row_.converts) return tensor;
  const Dtype dtype = is_operand ? row_.dtype : tensor.dtype();
  if (row_.device.is_cuda() && !tensor.is_cuda() && tensor.dim() == 0) {
    // Unlike a copy between devices, this does not wait, and can be captured in a graph.
    const TensorBase host = tensor.to(dtype);
    TensorBase copy = TensorBase::empty({}, dtype, row_.device);
    const CudaDeviceGuard guard(row_.device.index);
    CudaStoreElement(copy.data_ptr(), host.data_ptr(), host.element_size());
    return copy;
  }
  return tensor.dtype() == dtype ? tensor : EmptyLike(tensor, dtype).copy_(tensor);
}

void Promoter::Deliver() const {
  if (!casts_) return;
  if (destination_.fresh_ != nullptr) {
    *destination_.fresh_ = EmptyLike(uncast_, result_dtype_).copy_(uncast_);
    return;
  }
  const TensorBase& given = destination_.get();
  if (given.sizes() != uncast_.sizes()) destination_.Resize(EmptyLike(uncast_, given.dtype()));
  given.copy_(uncast_);
}

}  // namespace thaw::internal
