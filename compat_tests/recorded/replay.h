// Tensors made from a recorded line, and compared with one.

#ifndef THAW_COMPAT_TESTS_RECORDED_REPLAY_H_
#define THAW_COMPAT_TESTS_RECORDED_REPLAY_H_

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "recording.h"
#include "thaw/legacy_th/TH.h"

namespace thaw::recorded {

static_assert(std::endian::native == std::endian::little, "bit patterns are copied bytewise");

template <typename Tensor>
using ElementOf = std::remove_pointer_t<decltype(std::declval<Tensor>().storage->data)>;

template <typename Scalar>
Scalar FromBits(uint64_t bits) {
  Scalar value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename Scalar>
std::vector<Scalar> Elements(const Record& record, const std::string& key) {
  std::vector<Scalar> elements;
  for (const uint64_t bits : record.Bits(key)) elements.push_back(FromBits<Scalar>(bits));
  return elements;
}

template <typename Scalar>
bool Matches(const Record& record, Scalar got, Scalar recorded) {
  if (record.kind != "neg" && std::isnan(got) && std::isnan(recorded)) return true;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point.
  if (std::memcmp(&got, &recorded, sizeof got) == 0) return true;
  if (!record.fields.contains("slack")) return false;
  const double epsilons = static_cast<double>(record.Integer("slack"));
  return std::fabs(static_cast<double>(got) / recorded - 1) <=
         epsilons * std::numeric_limits<Scalar>::epsilon();
}

template <typename Scalar>
void ExpectElements(const Record& record, const char* key, const Scalar* got, size_t count) {
  const std::vector<Scalar> recorded = Elements<Scalar>(record, key);
  ASSERT_EQ(count, recorded.size()) << record.place;
  for (size_t i = 0; i < count; ++i) {
    EXPECT_TRUE(Matches(record, got[i], recorded[i]))
        << record.place << ": " << key << "[" << i << "] is " << std::hexfloat << +got[i]
        << ", and PyTorch gave " << +recorded[i];
  }
}

// A tensor that borrows the elements of a line, or that owns those of a result.
template <typename Tensor>
class Operand {
 public:
  // Empty, for a result.
  Operand() : Operand({}, {0}, {1}) { storage_.borrowed = 0; }
  Operand(std::vector<ElementOf<Tensor>> data, const std::vector<int64_t>& size,
          const std::vector<int64_t>& stride)
      : data_(std::move(data)) {
    storage_ = {.data = data_.data(), .size = std::ssize(data_), .refcount = 1, .borrowed = 1};
    THShape_init(&tensor_.shape, 0, static_cast<int>(size.size()), size.data(), stride.data());
  }
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand() {
    if (storage_.borrowed == 0) std::free(storage_.data);
  }

  Tensor* get() { return &tensor_; }

  // Compares the whole storage, so that a write between the elements of a view shows too.
  void Expect(const Record& record, const char* key = "result") const {
    const THShape& shape = tensor_.shape;
    EXPECT_EQ(std::vector<int64_t>(shape.size, shape.size + shape.nDimension),
              record.Integers("size"))
        << record.place;
    ExpectElements(record, key, storage_.data, storage_.size);
  }

 private:
  std::vector<ElementOf<Tensor>> data_;
  std::remove_pointer_t<decltype(Tensor::storage)> storage_;
  Tensor tensor_ = {.storage = &storage_, .refcount = 1, .shape = {}};
};

}  // namespace thaw::recorded

#endif  // THAW_COMPAT_TESTS_RECORDED_REPLAY_H_
