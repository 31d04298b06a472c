load("//:defs.bzl", "thaw_library")
load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")
load("//tools:python.bzl", "thaw_py_test")

package(default_testonly = True)

thaw_cc_library(
    name = "kernels",
    hdrs = ["kernels.h"],
)

# `auto`, `invariant` and weak contracts, in a check and under shadow.
thaw_library(
    name = "derived",
    srcs = ["ops.yaml"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    tags = ["manual"],
    deps = [":kernels"],
)

thaw_cc_test(
    name = "shadow_test",
    srcs = ["shadow_test.cc"],
    deps = [
        ":derived",
        ":kernels",
    ],
)

thaw_py_test(
    name = "check_test",
    srcs = ["check_test.py"],
    data = [":derived_thaw"],
)
