load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

package(default_visibility = ["//check:__subpackages__"])

# A compiled kernel's machine code, and the source lines that it came from.
thaw_cc_library(
    name = "listing",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = ["//check/report:result"],
)

thaw_cc_test(
    name = "listing_test",
    srcs = glob(["*_test.cc"]),
    deps = [":listing"],
)
