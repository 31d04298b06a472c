load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

# Also builds without Bazel: cc -std=c11 -O3 -ffp-contract=off -fopenmp -c *.c
thaw_cc_library(
    name = "legacy_th",
    srcs = glob(["*.c"]),
    hdrs = glob([
        "TH*.h",
        "generic/*",
    ]),
    copts = [
        # An error handler may throw.
        "-fexceptions",
        "-fopenmp",
    ],
    linkopts = [
        "-fopenmp",
        "-lm",
    ],
    visibility = [
        "//compat_tests:__subpackages__",
        "//legacy_thc:__pkg__",
        "//ops:__subpackages__",
        "//th_shim:__pkg__",
        "//tools/dist:__pkg__",
    ],
)

# What the shim has too.
filegroup(
    name = "headers",
    srcs = glob([
        "TH*.h",
        "generic/*.h",
    ]),
    visibility = ["//th_shim:__pkg__"],
)

exports_files(
    ["generic/THTensor.h"],
    visibility = ["//th_shim:__pkg__"],
)

thaw_cc_test(
    name = "legacy_th_test",
    srcs = glob(["*_test.cc"]) + ["testing.h"],
    deps = [":legacy_th"],
)
