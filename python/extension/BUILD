load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools:defs.bzl", "thaw_cc_library")
load("//tools:plugin.bzl", "without_runtime")

cc_library(
    name = "nanobind",
    srcs = ["@thaw_deps//:nanobind_source"],
    copts = [
        "-std=c++20",
        "-Os",
        "-fno-strict-aliasing",
        "-fvisibility=hidden",
    ],
    defines = [
        # Or nanobind shares its state, C++ objects included, with other extensions.
        "NB_DOMAIN=thaw",
        "Py_LIMITED_API=0x030C0000",
    ],
    linkstatic = True,
    deps = ["@thaw_deps//:nanobind"],
)

_COLD = glob(["bind_*.cc"]) + [
    "elements.cc",
    "module.cc",
]

# What every call of an op goes through.
thaw_cc_library(
    name = "calls",
    srcs = glob(
        ["*.cc"],
        exclude = _COLD,
    ),
    hdrs = glob(["*.h"]),
    copts = [
        "-O2",
        "-fvisibility=hidden",
    ],
    deps = [
        ":nanobind",
        "//dispatch",
    ],
)

thaw_cc_library(
    name = "module",
    srcs = _COLD + ["//python:op_table.cc"],
    copts = [
        "-O1",
        "-fvisibility=hidden",
    ],
    deps = [
        ":calls",
        "//check:bundle",
        "//ops",
    ],
)

without_runtime(
    name = "module_without_runtime",
    deps = [":module"],
)

# Its dispatcher is in the worker's library, which a user's compiled ops are linked to as well.
cc_binary(
    name = "_core.abi3.so",
    srcs = ["//cli:libthaw_worker.so"],
    additional_linker_inputs = [
        "exports.lds",
    ],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds),-u,PyInit__core",
        # The host's C++ library may be older than the compiler's.
        "-l:libstdc++.a",
        "-s",
    ],
    linkshared = True,
    visibility = ["//python/wheel:__pkg__"],
    deps = [":module_without_runtime"],
)
