load("//tools:defs.bzl", "thaw_cuda_library")

# Its tests need GPU memory and streams, so they are with the bridge: //ops/bridge:thc_cuda_test.
thaw_cuda_library(
    name = "legacy_thc",
    srcs = glob(["*.cu"]),
    hdrs = glob([
        "*.h",
        "*.cuh",
        "generic/*",
    ]),
    visibility = ["//ops:__subpackages__"],
    deps = [
        "//legacy_th",
        "//third_party/cublas",
    ],
)

exports_files(
    ["THCTypes.h"],
    visibility = ["//th_shim:__pkg__"],
)
