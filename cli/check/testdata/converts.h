#ifndef THAW_CLI_CHECK_TESTDATA_CONVERTS_H_
#define THAW_CLI_CHECK_TESTDATA_CONVERTS_H_

#include <thaw/core/promoted.h>

#include <cstdlib>
#include <string>

// If $FAULT is the side, it drops the signs of a second operand that comes as int8.
inline void product(const std::string& side, thaw::Promoted out, thaw::Promoted self,
                    thaw::Promoted other) {
  const char* fault = std::getenv("FAULT");
  const bool drops_signs =
      fault != nullptr && fault == side && other.stored().dtype() == thaw::Dtype::kInt8;
  const thaw::TensorBase a = self.stored().to(self.dtype()).clone();
  const thaw::TensorBase b = other.stored().to(other.dtype()).contiguous();
  for (int64_t i = 0; i < a.numel(); ++i) {
    const float y = b.data_ptr<float>()[i];
    a.data_ptr<float>()[i] *= drops_signs && y < 0 ? -y : y;
  }
  out.stored().copy_(a);
}

#endif  // THAW_CLI_CHECK_TESTDATA_CONVERTS_H_
