load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

package(default_visibility = [
    "//check:__subpackages__",
    "//fuzz:__pkg__",
])

# Arguments, the ways to pass them, and saved cases.
thaw_cc_library(
    name = "cases",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["testing.h"],
    ),
    deps = [
        "//check/oracle",
        "//check/run:protocol",
        "//check/structure",
    ],
)

thaw_cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    deps = [":cases"],
)

thaw_cc_test(
    name = "sampler_test",
    size = "medium",
    srcs = glob(["*_test.cc"]),
    shard_count = 4,  # Under the sanitizers it takes minutes.
    deps = [":testing"],
)
