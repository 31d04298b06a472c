load("//tools:defs.bzl", "if_cuda", "thaw_cc_test", "thaw_cuda_library")

thaw_cuda_library(
    name = "cuda",
    srcs = glob(
        ["*.cu"],
        exclude = ["*_testing.cu"],
    ),
    hdrs = glob(["*.cuh"]),
    visibility = ["//aten_native:__subpackages__"],
    deps = [
        "//aten_native:common",
        "//aten_native/math",
        "//aten_native/prototypes",
        "//third_party/cublas",
    ],
)

thaw_cuda_library(
    name = "formulas_testing",
    testonly = True,
    srcs = ["formulas_testing.cu"],
    hdrs = ["formulas_testing.h"],
    deps = [":cuda"],
)

# Without nvcc there are no kernels to link, and so no cases.
thaw_cc_test(
    name = "kernels_cuda_test",
    size = "medium",
    srcs = if_cuda(glob(["*_cuda_test.cc"])),
    deps = [
        ":formulas_testing",
        "//aten_native",
        "//aten_native:testing",
        "//aten_native/suite",
    ],
)
