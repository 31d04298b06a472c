load("//tools:defs.bzl", "thaw_cc_library")
load("//tools:python.bzl", "thaw_py_test")

thaw_cc_library(
    name = "check",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//check",
        "//check/build",
        "//check/report",
        "//cli:verb",
        "//core:json",
        "//evidence/bench",
    ],
)

thaw_py_test(
    name = "check_test",
    srcs = ["check_test.py"],
    data = glob(["testdata/*"]) + ["//cli:thaw"],
    tags = ["thorough"],
)
