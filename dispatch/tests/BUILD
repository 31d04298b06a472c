load("//:defs.bzl", "thaw_library")
load("//tools:defs.bzl", "thaw_cc_binary", "thaw_cc_library", "thaw_cc_test", "thaw_cuda_library")
load("//tools:python.bzl", "thaw_py_test")

package(
    default_testonly = True,
    default_visibility = ["//visibility:private"],
)

thaw_cc_library(
    name = "kernels",
    hdrs = ["kernels.h"],
    deps = ["//core"],
)

thaw_cuda_library(
    name = "gpu_kernels",
    testonly = True,
    srcs = ["gpu_kernels.cu"],
    hdrs = ["gpu_kernels.h"],
    deps = ["//core"],
)

[
    thaw_library(
        name = library,
        srcs = [library + ".yaml"],
        copts = [
            "-O0",
            "-U_FORTIFY_SOURCE",
        ],
        # These kernels are props, and not worth a parity test.
        tags = ["manual"],
        deps = [":kernels"] + deps,
    )
    for library, deps in {
        "annex": [":gpu_kernels"],
        "lab": [],
    }.items()
]

thaw_cc_library(
    name = "exported_kernels",
    hdrs = ["exported_kernels.h"],
)

# Optimised, since a test counts its instructions.
thaw_library(
    name = "exported",
    srcs = ["exported.yaml"],
    tags = ["manual"],
    deps = [":exported_kernels"],
)

thaw_cc_library(
    name = "testing",
    hdrs = ["testing.h"],
    deps = [
        ":annex",
        ":lab",
        "//core:testing",
    ],
)

thaw_cc_test(
    name = "dispatch_test",
    srcs = [
        "export_test.cc",
        "fitting_test.cc",
        "front_test.cc",
        "routes_file_test.cc",
        "routes_test.cc",
        "shadow_judge_test.cc",
        "shadow_test.cc",
        "size_test.cc",
        "staging_test.cc",
    ],
    data = ["routes_v1.yaml"],
    deps = [
        ":exported",
        ":testing",
        "//core:process_testing",
    ],
)

# It replaces operator new.
thaw_cc_test(
    name = "allocation_test",
    srcs = ["allocation_test.cc"],
    deps = [
        ":exported",
        ":testing",
    ],
)

thaw_cc_test(
    name = "threads_test",
    size = "medium",
    srcs = ["threads_test.cc"],
    deps = [":testing"],
)

thaw_cc_test(
    name = "shadow_cuda_test",
    srcs = ["shadow_cuda_test.cc"],
    deps = [":testing"],
)

thaw_cc_test(
    name = "device_test",
    srcs = ["device_test.cc"],
    # The test stands in for these functions of the CUDA runtime.
    linkopts = ["-Wl,--wrap=cuda" + function for function in [
        "GetDevice",
        "GetDeviceCount",
        "GetLastError",
        "Malloc",
        "MemcpyAsync",
        "MemsetAsync",
        "SetDevice",
        "StreamGetDevice",
        "StreamGetId",
        "StreamIsCapturing",
        "StreamSynchronize",
        "ThreadExchangeStreamCaptureMode",
    ]],
    deps = [":testing"],
)

thaw_cc_binary(
    name = "program",
    srcs = ["program.cc"],
    copts = ["-O1"],
    deps = [":lab"],
)

thaw_py_test(
    name = "environment_test",
    size = "small",
    srcs = ["environment_test.py"],
    data = [
        "routes_v1.yaml",
        ":lab_thaw",
        ":program",
    ],
)
