// For the shims' tests.

#ifndef THAW_TH_SHIM_TESTING_H_
#define THAW_TH_SHIM_TESTING_H_

#include <TH/TH.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csetjmp>
#include <memory>
#include <string>
#include <vector>

#include "thaw/thaw.h"

namespace thaw::th_shim::testing {

struct Owned {
  Owned(THFloatTensor* tensor = THFloatTensor_new()) : tensor(tensor, THFloatTensor_free) {}
  operator THFloatTensor*() const { return tensor.get(); }
  std::shared_ptr<THFloatTensor> tensor;
};

inline Owned Vector(const std::vector<float>& values) {
  Owned tensor = THFloatTensor_newWithSize1d(std::ssize(values));
  std::ranges::copy(values, THFloatTensor_data(tensor));
  return tensor;
}

inline std::vector<float> Values(THFloatTensor* tensor) {
  const Owned packed = THFloatTensor_newContiguous(tensor);
  const float* data = THFloatTensor_data(packed);
  return {data, data + THFloatTensor_nElement(packed)};
}

inline std::vector<int64_t> Sizes(THFloatTensor* tensor) {
  return {tensor->shape.size, tensor->shape.size + tensor->shape.nDimension};
}

// NOLINTBEGIN(cert-err52-cpp,modernize-avoid-setjmp-longjmp): old handlers do just this.
inline std::jmp_buf recovery;
inline std::string raised;

// What `body` gives TH's handlers.
template <typename F>
std::string Raised(const F& body) {
  raised.clear();
  THSetErrorHandler(
      [](const char* message, void*) {
        raised = std::string("error: ") + message;
        std::longjmp(recovery, 1);
      },
      nullptr);
  THSetArgErrorHandler(
      [](int number, const char* message, void*) {
        raised = "argument " + std::to_string(number) + ": " + message;
        std::longjmp(recovery, 1);
      },
      nullptr);
  if (setjmp(recovery) == 0) body();
  THSetErrorHandler(nullptr, nullptr);
  THSetArgErrorHandler(nullptr, nullptr);
  EXPECT_EQ(std::current_exception(), nullptr);
  return raised;
}
// NOLINTEND(cert-err52-cpp,modernize-avoid-setjmp-longjmp)

class OnEachRoute : public ::testing::TestWithParam<const char*> {
  const RouteGuard route_{GetParam()};
};

}  // namespace thaw::th_shim::testing

#endif  // THAW_TH_SHIM_TESTING_H_
