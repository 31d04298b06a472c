load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

package(default_visibility = [
    ":__subpackages__",
    "//cli:__subpackages__",
])

# What is measured, and how it is summed up.
thaw_cc_library(
    name = "figures",
    srcs = [
        "ranking.cc",
        "timings.cc",
        "words.cc",
    ],
    hdrs = [
        "ranking.h",
        "timings.h",
        "words.h",
    ],
    deps = [
        "//check/report",
        "@thaw_deps//:fmt",
    ],
)

thaw_cc_library(
    name = "decision",
    srcs = [
        "decision.cc",
        "promoted_routes.cc",
    ],
    hdrs = [
        "decision.h",
        "promoted_routes.h",
    ],
    deps = [
        ":figures",
        "//check/build",
        "//core/yaml",
        "//dispatch",
        "//spec",
    ],
)

# What bench, promote, record and status do, for any front end.
thaw_cc_library(
    name = "evidence",
    srcs = [
        "gather.cc",
        "promote.cc",
        "record.cc",
        "status.cc",
    ],
    hdrs = [
        "gather.h",
        "record.h",
    ],
    deps = [
        ":decision",
        "//check",
        "//check/build",
        "//evidence/bench",
        "//evidence/report",
    ],
)

thaw_cc_test(
    name = "evidence_test",
    srcs = glob(["*_test.cc"]),
    deps = [":decision"],
)
