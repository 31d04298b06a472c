load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:defs.bzl", "thaw_cc_library")
load("//tools:plugin.bzl", "thaw_command")

package(default_visibility = [":__subpackages__"])

exports_files([
    "exports.lds",
    "worker.lds",
])

# What a Python loads, to serve any of the commands as a worker. It is the wheel's runtime too.
cc_binary(
    name = "libthaw_worker.so",
    additional_linker_inputs = ["worker.lds"],
    linkopts = [
        "-Wl,--version-script=$(location worker.lds),-u,thawpy_serve,-Bsymbolic",
        "-Wl,-soname,thaw-python.so",
        # The Python's C++ library may be older than the compiler's.
        "-l:libstdc++.a",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        ":old_hypot",
        "//check/run",
    ],
)

# It holds no ops, and needs nothing of the bundled ones.
thaw_command(
    name = "thaw",
    visibility = ["//visibility:public"],
)

thaw_cc_library(
    name = "old_hypot",
    srcs = ["old_hypot.c"],
    linkopts = ["-Wl,--wrap=hypot"],
    visibility = ["//visibility:public"],
    alwayslink = True,
)

thaw_cc_library(
    name = "verb",
    srcs = [
        "report_file.cc",
        "verb.cc",
    ],
    hdrs = [
        "report_file.h",
        "verb.h",
        "verbs.h",
    ],
    deps = ["//core:types"],
)

thaw_cc_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//cli/check",
        "//cli/evidence",
        "//cli/generate",
        "//cli/rollout",
        "//cli/schemas",
        "//spec",
        "@thaw_deps//:cli11",
    ],
)
