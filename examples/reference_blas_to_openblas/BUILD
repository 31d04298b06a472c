load("@rules_cc//cc:defs.bzl", "cc_library")
load("@thaw_deps//:config.bzl", "PREFIX")
load("//:defs.bzl", "thaw_library")

cc_library(
    name = "interface",
    hdrs = ["blas.h"],
    # Neither library is linked: each binding opens its own, and the loader has to find it.
    # The older kind of path also holds when a sanitizer is the one that calls dlopen.
    linkopts = ["-Wl,--disable-new-dtags,-rpath,%s/lib" % PREFIX],
)

thaw_library(
    name = "blas",
    srcs = ["ops.yaml"],
    deps = [":interface"],
)
