load("//:defs.bzl", "thaw_library")
load("//tools:defs.bzl", "thaw_cc_library")
load("//tools:python.bzl", "thaw_py_test")

thaw_cc_library(
    name = "kernels",
    testonly = True,
    hdrs = ["kernels.h"],
)

thaw_library(
    name = "alone",
    testonly = True,
    srcs = ["alone.yaml"],
    tags = ["manual"],
    deps = [":kernels"],
)

thaw_py_test(
    name = "verdicts_test",
    size = "large",
    srcs = ["verdicts_test.py"],
    # The command compiles the kernels, as it does a user's.
    data = [
        "kernels.h",
        "ops.yaml",
        ":alone_parity_test",
        "//cli:thaw",
    ],
    tags = ["thorough"],
)
