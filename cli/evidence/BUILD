load("//:defs.bzl", "thaw_library")
load("//tools:defs.bzl", "thaw_cc_library")
load("//tools:python.bzl", "thaw_py_test")

thaw_cc_library(
    name = "evidence",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//check",
        "//check/build",
        "//check/report",
        "//cli:verb",
        "//cli/check",
        "//evidence",
        "//evidence/bench",
        "//evidence/report",
    ],
)

thaw_cc_library(
    name = "retired_kernels",
    testonly = True,
    srcs = ["testdata/retiring/new.c"],
    hdrs = ["testdata/retiring/kernels.h"],
)

thaw_library(
    name = "retired",
    testonly = True,
    srcs = ["testdata/retiring/retired.yaml"],
    deps = [":retired_kernels"],
)

thaw_py_test(
    name = "evidence_test",
    srcs = glob(
        ["*.py"],
        exclude = ["bundled_test.py"],
    ),
    data = glob(["testdata/**"]) + [
        ":retired_parity_test",
        "//cli:thaw",
        "//evidence/report:samples",
    ],
    tags = ["thorough"],
)

thaw_py_test(
    name = "bundled_test",
    srcs = ["bundled_test.py"],
    data = ["//:thaw"],
)
