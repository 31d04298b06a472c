load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@thaw_deps//:config.bzl", "PREFIX")
load("//:defs.bzl", "thaw_library")
load("//tools:python.bzl", "thaw_py_test")

cc_library(
    name = "libraries",
    # zlib is not linked: the bindings open it, and the loader has to find it.
    linkopts = ["-Wl,--disable-new-dtags,-rpath,%s/lib" % PREFIX],
    deps = ["@thaw_deps//:checksums"],
)

thaw_library(
    name = "checksums",
    srcs = ["ops.yaml"],
    deps = [":libraries"],
)

# For LD_PRELOAD.
cc_binary(
    name = "libchecksums_preload.so",
    linkshared = True,
    deps = [":checksums"],
)

thaw_py_test(
    name = "preload_test",
    size = "small",
    srcs = ["preload_test.py"],
    data = [
        ":checksums_thaw",
        ":libchecksums_preload.so",
    ],
    # A sanitizer's runtime must be loaded first.
    tags = ["no_sanitizer"],
)
