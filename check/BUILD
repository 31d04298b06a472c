load("//tools:defs.bzl", "thaw_cc_library")

package(default_visibility = ["//tools:check_and_up"])

thaw_cc_library(
    name = "bundle",
    hdrs = ["bundle.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//dispatch",
        "//spec:source_header",
    ],
)

_PARTS = [
    "corpus.h",
    "mixed_dtypes.h",
    "record_compare.h",
    "row_run.h",
    "tiers.h",
]

thaw_cc_library(
    name = "parts",
    hdrs = _PARTS,
    visibility = ["//visibility:private"],
)

# The engine. Its dependents can include nothing of cases/, oracle/, judge/ or shrink/.
thaw_cc_library(
    name = "check",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "gtest.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = _PARTS + [
            "bundle.h",
            "gtest.h",
        ],
    ),
    implementation_deps = [
        ":parts",
        "//check/judge",
        "//check/search",
        "//check/shrink",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//check/report",
        "//check/run:subject",
        "//check/run:worker",
    ],
)

# The main of a generated parity test.
thaw_cc_library(
    name = "gtest",
    testonly = True,
    srcs = ["gtest.cc"],
    hdrs = ["gtest.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":check",
        "@thaw_deps//:gtest",
    ],
)
