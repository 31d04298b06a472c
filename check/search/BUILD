load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

package(default_visibility = ["//check:__subpackages__"])

# Looks inside the kernels: sanitizes and traces them, and steers further cases by what it sees.
thaw_cc_library(
    name = "search",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//check/judge",
        "//check/listing",
    ],
)

thaw_cc_test(
    name = "search_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":search",
        "//check/cases:testing",
    ],
)
