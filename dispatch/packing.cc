#include "thaw/dispatch/packing.h"

#include <algorithm>
#include <numeric>

#include "thaw/core/overlap.h"
#include "thaw/core/storage_hook.h"
#include "thaw/dispatch/shapes.h"

namespace thaw::internal {
namespace {

// The struct that a C compiler would make of the fields. Everything here counts bytes.
struct StructLayout {
  explicit StructLayout(std::span<const PackedField> fields)
      : leading(fields[0].tensor.sizes().first(fields[0].tensor.dim() - fields[0].rank)) {
    int64_t widest = 1;
    const auto align = [&](int64_t multiple) { size += (multiple - size % multiple) % multiple; };
    for (const PackedField& field : fields) {
      const int64_t alignment = element_size(PartDtype(field.tensor.dtype()));
      widest = std::max(widest, alignment);
      align(alignment);
      offsets.push_back(size);
      lengths.push_back(Product(field.tensor.sizes().last(field.rank)) *
                        field.tensor.element_size());
      size += lengths.back();
    }
    align(widest);
  }

  int64_t count() const { return Product(leading); }
  bool has_padding() const { return std::reduce(lengths.begin(), lengths.end()) < size; }

  // The strides of a field that lies in the structs, if its elements' size divides theirs.
  Dims StridesOf(const PackedField& field) const {
    Dims strides = ContiguousStrides(leading);
    for (int64_t& stride : strides) stride *= size / field.tensor.element_size();
    for (const int64_t stride : ContiguousStrides(field.tensor.sizes().last(field.rank))) {
      strides.push_back(stride);
    }
    return strides;
  }

  // The bytes of field `i`, with a row for each struct.
  TensorBase Column(const TensorBase& structs, size_t i) const {
    return structs.narrow(1, offsets[i], lengths[i]);
  }

  // The same of a contiguous tensor.
  TensorBase Rows(const TensorBase& tensor, size_t i) const {
    return TensorBase::from_blob(tensor.data_ptr(), {count(), lengths[i]}, Dtype::kUInt8,
                                 {.device = tensor.device(), .deleter = [tensor] {}});
  }

  Dims leading;
  Dims offsets;
  Dims lengths;
  int64_t size = 0;
};

bool LieInterleaved(std::span<const PackedField> fields, const StructLayout& layout) {
  // The kernel's struct may ask for more alignment than its fields do, though seldom for this much.
  constexpr int64_t kVectorBytes = 16;
  const auto first = reinterpret_cast<uintptr_t>(fields[0].tensor.data_ptr());
  if (layout.count() == 0 || first % std::gcd(layout.size, kVectorBytes) != 0) return false;
  for (size_t i = 0; i < fields.size(); ++i) {
    const TensorBase& tensor = fields[i].tensor;
    if (reinterpret_cast<uintptr_t>(tensor.data_ptr()) != first + layout.offsets[i] ||
        layout.size % tensor.element_size() != 0) {
      return false;
    }
    const Dims strides = layout.StridesOf(fields[i]);
    for (size_t d = 0; d < strides.size(); ++d) {
      if (tensor.sizes()[d] > 1 && tensor.strides()[d] != strides[d]) return false;
    }
  }
  return true;
}

bool IsWritten(const PackedField& field) {
  return field.access == Access::kWrite || field.access == Access::kReadWrite;
}

}  // namespace

std::vector<TensorBase> EmptyInterleaved(std::span<const PackedField> fields) {
  const StructLayout layout(fields);
  const TensorBase structs =
      TensorBase::empty({layout.count(), layout.size}, Dtype::kUInt8, fields[0].tensor.device());
  std::vector<TensorBase> tensors;
  for (size_t i = 0; i < fields.size(); ++i) {
    const TensorBase& model = fields[i].tensor;
    if (std::gcd(layout.size, layout.offsets[i]) % model.element_size() != 0) return {};
    const Dims strides = layout.StridesOf(fields[i]);
    tensors.push_back(TensorBase::from_blob(
        layout.Column(structs, i).data_ptr(), model.sizes(), model.dtype(),
        {.device = model.device(), .strides = IntArrayRef(strides), .deleter = [structs] {}}));
  }
  return tensors;
}

void StructPointer::Check(size_t size, size_t alignment) const {
  THAW_CHECK(size == size_, op_, ": the tensors of ", name_, " make a struct of ", size_,
             " bytes, but the kernel takes one of ", size);
  THAW_CHECK(reinterpret_cast<uintptr_t>(first_) % alignment == 0, op_, ": the kernel needs ",
             name_, " to be aligned to ", alignment, " bytes");
}

Packed::Packed(std::string_view op, std::string_view name,
               std::initializer_list<PackedField> fields, std::initializer_list<Named> apart)
    : numel(op, 0), bytes(op, 0), fields_(fields) {
  const StructLayout layout(fields_);
  numel = Size(op, layout.count());
  bytes = numel * layout.size;
  data.op_ = op;
  data.name_ = name;
  data.first_ = fields_[0].tensor.data_ptr();
  data.size_ = layout.size;

  // A kernel that writes one field may store the whole struct, with its other fields and padding.
  const bool writes = std::ranges::any_of(fields_, IsWritten);
  const auto can_share = [&](const PackedField& field) {
    if (writes) return IsWritten(field) && !layout.has_padding();
    return field.access == Access::kRead && !MayOverlapAny(field.tensor, apart);
  };
  if (LieInterleaved(fields_, layout) && std::ranges::all_of(fields_, can_share)) return;

  copy_ =
      TensorBase::empty({layout.count(), layout.size}, Dtype::kUInt8, fields_[0].tensor.device());
  data.first_ = copy_.data_ptr();
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].access == Access::kWrite) continue;
    layout.Column(copy_, i).copy_(layout.Rows(fields_[i].tensor.contiguous(), i));
  }
}

void Packed::WriteBack() const {
  if (!copy_.defined()) return;
  const StructLayout layout(fields_);
  // The checker passes tensors apart, so only here can it be seen what the kernel would have done
  // to the inputs of a caller who has them interleaved.
  const bool watched = HasStorageHook() && std::ranges::all_of(fields_, [](const auto& field) {
                         return field.access == Access::kRead;
                       });
  for (size_t i = 0; i < fields_.size(); ++i) {
    const TensorBase& tensor = fields_[i].tensor;
    if (IsWritten(fields_[i])) {
      const Staged staged(tensor, {.access = Access::kWrite, .strides = Strides::kNamed});
      layout.Rows(staged.get(), i).copy_(layout.Column(copy_, i));
      staged.WriteBack();
    } else if (watched) {
      THAW_CHECK(layout.Column(copy_, i).to_vector<uint8_t>() ==
                     layout.Rows(tensor.contiguous(), i).to_vector<uint8_t>(),
                 data.op_, ": the kernel changes its input ", fields_[i].name);
    }
  }
}

}  // namespace thaw::internal
