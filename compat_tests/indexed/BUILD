load("//:defs.bzl", "thaw_library")
load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")
load("//tools:python.bzl", "thaw_py_test")

package(default_testonly = True)

thaw_cc_library(
    name = "kernels",
    hdrs = ["kernels.h"],
)

# Index notation, `axis` and computed sizes, in a program and in a check.
thaw_library(
    name = "indexed",
    srcs = ["ops.yaml"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    tags = ["manual"],
    deps = [":kernels"],
)

thaw_cc_test(
    name = "program_test",
    srcs = ["program_test.cc"],
    deps = [
        ":indexed",
        ":kernels",
        "//core:testing",
    ],
)

thaw_py_test(
    name = "check_test",
    srcs = ["check_test.py"],
    data = [":indexed_thaw"],
)
