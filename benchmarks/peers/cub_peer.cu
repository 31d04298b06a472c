// Seed ops in float32, made of CUB's device-wide algorithms. Each returns CUDA's status.

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>

namespace {

struct Negate {
  __device__ float operator()(float x) const { return -x; }
};

struct Log2 {
  __device__ float operator()(float x) const { return log2f(x); }
};

struct WithSquare {
  __device__ double2 operator()(double x) const { return {x, x * x}; }
};

struct AddBoth {
  __device__ double2 operator()(double2 a, double2 b) const { return {a.x + b.x, a.y + b.y}; }
};

}  // namespace

extern "C" int cub_neg(float* out, const float* in, int64_t bytes) {
  return cub::DeviceTransform::Transform(in, out, bytes / 4, Negate());
}

extern "C" int cub_log2(float* out, const float* in, int64_t bytes) {
  return cub::DeviceTransform::Transform(in, out, bytes / 4, Log2());
}

// Only the sums of the elements and of their squares, which are most of the work. The rest of `out`
// is its scratch.
extern "C" int cub_std(double2* out, const float* in, int64_t bytes) {
  size_t scratch_bytes = bytes - sizeof(double2);
  return cub::DeviceReduce::TransformReduce(out + 1, scratch_bytes, in, out, bytes / 4, AddBoth(),
                                            WithSquare(), double2{0, 0});
}
