load("//tools:defs.bzl", "if_cuda", "thaw_cc_library", "thaw_cc_test", "thaw_cuda_library")

package(default_visibility = ["//check:__subpackages__"])

_PROTOCOL = [
    "protocol.h",
    "random.h",
    "timing_protocol.h",
]

# Each program that links the engine must be able to serve as one of its workers.
thaw_cc_library(
    name = "worker",
    hdrs = ["worker.h"],
)

thaw_cc_library(
    name = "subject",
    srcs = [
        "interpreted.cc",
        "subject.cc",
    ],
    hdrs = [
        "interpreted.h",
        "subject.h",
        "workshop.h",
    ],
    deps = [
        "//check:bundle",
        "//dispatch/cases",
        "//spec",
    ],
)

thaw_cc_library(
    name = "protocol",
    hdrs = _PROTOCOL,
    deps = ["//check/report:result"],
)

thaw_cuda_library(
    name = "sift_gpu",
    srcs = ["sift_gpu.cu"],
    hdrs = ["sift.h"],
    # A ball's radius counts on each product being rounded.
    copts = ["-fmad=false"],
    deps = ["//check/oracle"],
)

# It runs for each of 2^32 elements, and so is optimised fully.
thaw_cc_library(
    name = "sift",
    srcs = ["sift_host.cc"],
    optimised = True,
    deps = [":sift_gpu"],
)

# The workers that run and time kernels, and the engine's end of them.
thaw_cc_library(
    name = "run",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "interpreted.cc",
            "sift_host.cc",
            "subject.cc",
            if_cuda("gpu_absent.cc", "gpu.cc"),
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = _PROTOCOL + [
            "interpreted.h",
            "sift.h",
            "subject.h",
            "worker.h",
            "workshop.h",
        ],
    ),
    visibility = [
        "//check:__subpackages__",
        "//cli:__pkg__",
        "//python/wheel:__pkg__",
    ],
    deps = [
        ":protocol",
        ":sift",
        ":subject",
        ":worker",
        "//check/build:process",
        "//check/listing",
        "//check/oracle",
        "//check/structure",
        "@thaw_cuda//:runtime",
    ],
)

thaw_cc_test(
    name = "run_test",
    srcs = glob(["*_test.cc"]),
    linkopts = ["-rdynamic"],  # It is its own plugin.
    deps = [":run"],
)
