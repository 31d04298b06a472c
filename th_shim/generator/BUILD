load("//tools:defs.bzl", "UNOPTIMISED", "thaw_cc_binary", "thaw_cc_library")

thaw_cc_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    deps = ["//codegen"],
)

thaw_cc_binary(
    name = "generate",
    srcs = glob(["*.cc"]),
    copts = UNOPTIMISED,
    visibility = ["//th_shim:__pkg__"],
    deps = [":headers"],
)
