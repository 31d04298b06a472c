#include <sys/mman.h>
#include <unistd.h>

#include <limits>
#include <numeric>
#include <vector>

#include "thaw/aten_native/cpu/copy.h"
#include "thaw/aten_native/cpu/runs.h"
#include "thaw/aten_native/prototypes/binary.h"
#include "thaw/aten_native/prototypes/reductions.h"
#include "thaw/aten_native/prototypes/unary.h"
#include "thaw/aten_native/suite/suite.h"
#include "thaw/core/cpu.h"

namespace thaw::native::cpu {
namespace {

// Whole numbers from 1 to 113, which every dtype holds.
TensorBase Counted(const Dims& sizes, Dtype dtype) {
  const TensorBase tensor = TensorBase::empty(sizes, Dtype::kFloat64);
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    tensor.data_ptr<double>()[i] = static_cast<double>(i * 7 % 113 + 1);
  }
  return tensor.to(dtype);
}

std::vector<double> Values(const TensorBase& tensor) {
  return tensor.to(Dtype::kFloat64).to_vector<double>();
}

TEST(Copy, TransposesWhateverTheVectorsLeaveOver) {
  for (const Dtype dtype : {Dtype::kUInt8, Dtype::kFloat16, Dtype::kFloat32, Dtype::kFloat64}) {
    for (const int64_t columns : {2, 7, 16, 33, 127, 300, 2048}) {
      for (const int64_t rows : {2, 17, 70}) {
        const TensorBase from = Counted({columns, rows}, dtype).transpose(0, 1);
        suite::ForEachCpuSetting([&](bool /*first*/) {
          const TensorBase to = Counted({rows, columns}, dtype);
          Copy(to, from);
          EXPECT_EQ(Values(to), Values(from)) << rows << " x " << columns;
        });
      }
    }
  }
}

TEST(Map, DoesEachElementOfARowOnceInPlaceAndKeepsOutOfTheGaps) {
  constexpr int64_t kRows = 5;
  for (const Dtype dtype : {Dtype::kFloat16, Dtype::kFloat32}) {
    for (const int64_t columns : {64, 77, 129, 300}) {
      const TensorBase column = Counted({kRows, 1}, dtype);
      std::vector<double> expected = suite::ToDoubles(Counted({kRows, columns + 1}, dtype));
      const std::vector<double> terms = suite::ToDoubles(column);
      for (int64_t i = 0; i < std::ssize(expected); ++i) {
        if (i % (columns + 1) < columns) expected[i] += terms[i / (columns + 1)];
      }
      suite::ForEachCpuSetting([&](bool /*first*/) {
        for (const bool in_place : {false, true}) {
          const TensorBase padded = Counted({kRows, columns + 1}, dtype);
          const TensorBase out = padded.narrow(1, 0, columns);
          add(out, in_place ? out : out.contiguous(), column, 1);
          EXPECT_EQ(suite::ToDoubles(padded), expected) << columns << " columns";
        }
      });
    }
  }
}

TEST(Map, MultipliesHalvesByASingleFloatThatNoHalfHolds) {
  const TensorBase halves = suite::FromDoubles({0x1p-10, -0x3p-14, 1}, Dtype::kFloat16);
  const TensorBase factor = suite::FromDoubles({0x1p20}, Dtype::kFloat32).expand({3});
  suite::ForEachCpuSetting([&](bool /*first*/) {
    const TensorBase out = TensorBase::empty({3}, Dtype::kFloat16);
    mul({out, Dtype::kFloat32}, {halves, Dtype::kFloat32}, factor);
    EXPECT_THAT(suite::ToDoubles(out),
                ::testing::ElementsAre(1024, -192, std::numeric_limits<double>::infinity()));
  });
}

TEST(ReduceRun, TakesEachElementOnceAtEveryShortLength) {
  for (const Dtype dtype : {Dtype::kInt8, Dtype::kFloat16, Dtype::kFloat32, Dtype::kFloat64}) {
    for (int64_t length = 1; length <= 100; ++length) {
      // Each row has a single 1, in a place of its own.
      std::vector<double> identity(length * length, 0);
      for (int64_t i = 0; i < length; ++i) identity[i * (length + 1)] = 1;
      const TensorBase rows = TensorBase::from_vector(identity).view({length, length}).to(dtype);
      suite::ForEachCpuSetting([&](bool /*first*/) {
        const TensorBase greatest = TensorBase::empty({length}, dtype);
        const TensorBase sums =
            TensorBase::empty({length}, is_floating_point(dtype) ? dtype : Dtype::kInt64);
        amax(greatest, rows, 1);
        sum(sums, rows, 1);
        EXPECT_THAT(Values(greatest), ::testing::Each(1)) << "length " << length;
        EXPECT_THAT(Values(sums), ::testing::Each(1)) << "length " << length;
      });
    }
  }
}

TEST(ForEachRun, NumbersTheElementsOfAnyLayoutInLogicalOrder) {
  std::mt19937_64 random(3);
  for (const Dims& sizes : {Dims{}, Dims{5000}, Dims{3, 2500}, Dims{7, 300, 5}, Dims{2, 60, 50}}) {
    for (int trial = 0; trial < 10; ++trial) {
      const auto layout = suite::Layout::Random(sizes, random);
      const TensorBase out = layout.View(TensorBase::empty({layout.buffer_size}, Dtype::kInt64));
      ForEachRun(TensorIterator(out, {}, Order::kLogical), 1000, [](const cpu::Run& run) {
        auto* first = reinterpret_cast<int64_t*>(run.data[0]);
        std::iota(first, first + run.count, run.index);
      });
      std::vector<int64_t> expected(out.numel());
      std::iota(expected.begin(), expected.end(), 0);
      ASSERT_EQ(out.to_vector<int64_t>(), expected) << layout;
    }
  }
}

TEST(LargeTensors, OffsetsHaveMoreThan32Bits) {
  constexpr int64_t kStride = (int64_t{1} << 32) + 1;
  constexpr size_t kBytes = (kStride + 2) * sizeof(Float16);
  // Only the two pages that are touched take any memory.
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "not enough address space";
  const Dims strides = {kStride, 1};
  const TensorBase x =
      TensorBase::from_blob(memory, {2, 2}, Dtype::kFloat16,
                            {.strides = strides, .deleter = [memory] { munmap(memory, kBytes); }});
  x.copy_(suite::FromDoubles({1, 2, 3, 6}, Dtype::kFloat16).view({2, 2}));
  neg(x, x);
  EXPECT_THAT(suite::ToDoubles(x), ::testing::ElementsAre(-1, -2, -3, -6));
  const TensorBase out = TensorBase::empty({2}, Dtype::kFloat16);
  var(out, x, 0, 0);
  EXPECT_THAT(suite::ToDoubles(out), ::testing::ElementsAre(1, 4));
}

TEST(LargeTensors, VarCountsBeyond32Bits) {
  std::vector<float> row(4096, 1);
  std::fill_n(row.begin(), 2048, 3);
  const TensorBase x = TensorBase::from_vector(row).expand({(1 << 20) + 1, 4096});
  const TensorBase out = TensorBase::empty({});
  var(out, x, std::nullopt, static_cast<double>(x.numel()) / 2);
  EXPECT_EQ(out.item<float>(), 2);
}

}  // namespace
}  // namespace thaw::native::cpu
