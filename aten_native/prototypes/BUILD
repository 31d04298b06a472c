load("//tools:defs.bzl", "UNOPTIMISED", "thaw_cc_binary", "thaw_cc_library")
load(":defs.bzl", "prototype_headers")

# thaw/aten_native/prototypes/unary.h for ops/unary.yaml, and so on.
thaw_cc_library(
    name = "prototypes",
    hdrs = [":headers"],
    visibility = ["//aten_native:__subpackages__"],
    deps = [
        "//aten_native:common",
        "//core",
        "//dispatch",
    ],
)

prototype_headers(
    name = "headers",
    srcs = ["//ops:declarations"],
)

thaw_cc_binary(
    name = "generate",
    srcs = ["generate.cc"],
    copts = UNOPTIMISED,
    deps = ["//codegen"],
)
