#ifndef THAW_DISPATCH_TESTS_TESTING_H_
#define THAW_DISPATCH_TESTS_TESTING_H_

#include <annex/annex.h>
#include <lab/lab.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

#include "thaw/core/testing.h"
#include "thaw/dispatch/tests/kernels.h"

namespace thaw::testing {

using ::lab::Tensor;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline constexpr Backend kCpu = Backend::kCpu;
inline constexpr Dtype kFloat32 = Dtype::kFloat32;

inline Tensor Floats(const std::vector<float>& values) { return Tensor::from_vector(values); }

// 0, 1, 2 and so on.
inline Tensor Ramp(IntArrayRef sizes) {
  Tensor tensor = Tensor::empty(sizes);
  std::iota(tensor.data_ptr<float>(), tensor.data_ptr<float>() + tensor.numel(), 0);
  return tensor;
}

// A tensor of one element with these low bits. `imag` has those of an imaginary part.
inline Tensor ElementOfBits(Dtype dtype, uint64_t real, uint64_t imag) {
  Tensor tensor = Tensor::empty({1}, dtype);
  const int64_t size = element_size(internal::PartDtype(dtype));
  std::memcpy(tensor.data_ptr(), &real, size);
  if (is_complex(dtype)) std::memcpy(static_cast<char*>(tensor.data_ptr()) + size, &imag, size);
  return tensor;
}

inline std::vector<float> Values(const TensorBase& tensor) { return tensor.to_vector<float>(); }

// The side whose kernel `call` runs.
template <typename Call>
Side SideOf(const Call& call) {
  const int before = kernels::trace.native_calls;
  call();
  return kernels::trace.native_calls > before ? Side::kNative : Side::kLegacy;
}

inline Side SideOfTwice(int64_t numel = 1, Dtype dtype = kFloat32) {
  std::vector<double> zeros(numel);
  return SideOf([&] { (void)lab::twice(Tensor::from_blob(zeros.data(), {numel}, dtype)); });
}

// Starts each test from the declared routes, with a folder of its own, and collects mismatches.
class DispatchTest : public ::testing::Test {
 protected:
  DispatchTest() {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
    load_routes("");
    set_routes("");
    set_call_counting(false);
    reset_call_counts();
    set_shadow_options(
        {.on_mismatch = [this](const Mismatch& found) { mismatches_.push_back(found); }});
    kernels::trace = {};
    kernels::spoil = nullptr;
  }

  std::string Write(std::string_view bytes, const std::string& name = "routes.yaml") const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  // The messages of the mismatches since the last call.
  std::vector<std::string> Reports() {
    std::vector<std::string> messages;
    for (const Mismatch& mismatch : std::exchange(mismatches_, {})) {
      messages.push_back(mismatch.message);
    }
    return messages;
  }

  const std::filesystem::path folder_ = std::filesystem::path(::testing::TempDir()) / "a folder";
  std::vector<Mismatch> mismatches_;
};

}  // namespace thaw::testing

#endif  // THAW_DISPATCH_TESTS_TESTING_H_
