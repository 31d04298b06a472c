load("//tools:python.bzl", "thaw_py_test")
load(":defs.bzl", "shared_library")

package(default_visibility = ["//:__pkg__"])

exports_files([
    "licences.py",
    "pack.py",
])

# What a user's own thaw_library needs.
shared_library(
    name = "thaw_runtime",
    exports = "thaw.lds",
    deps = ["//c_api"],
)

# It repeats the runtime, so that -lthaw alone is enough. In a program that has both, the loader
# binds every use to the same copy; that is why neither is linked with -Bsymbolic.
shared_library(
    name = "thaw",
    exports = "thaw.lds",
    deps = [
        "//c_api",
        "//ops",
    ],
)

# TH's tensor functions are hidden in libthaw.so, where they cannot clash with another TH. The shim
# exports a copy of its own.
shared_library(
    name = "thaw_th",
    on_top_of = [":thaw"],
    exports = "th.lds",
    deps = [
        "//legacy_th",
        "//th_shim",
    ],
)

# Apart from the last, since it defines the symbol `state`, which a program of TH's may use otherwise.
shared_library(
    name = "thaw_thc",
    on_top_of = [
        ":thaw",
        ":thaw_th",
    ],
    exports = "thc.lds",
    deps = [
        "//th_shim:entry",
        "//th_shim:thc_shim",
    ],
)

# The command, for CMake's thaw_library to link.
shared_library(
    name = "thaw_command",
    linkopts = [],
    on_top_of = [":thaw_runtime"],
    exports = "thaw.lds",
    deps = ["//cli:main"],
)

filegroup(
    name = "cmake_files",
    srcs = glob(["cmake/*"]),
)

filegroup(
    name = "pkgconfig_files",
    srcs = glob(["pkgconfig/*"]),
)

thaw_py_test(
    name = "dist_test",
    size = "medium",
    srcs = ["dist_test.py"],
    data = [
        "//:dist",
        "//examples/embed_c:files",
        "//examples/embed_cpp:files",
        "//examples/old_th_program:files",
    ],
    # It links the archive as a user would, without a sanitizer's runtime.
    tags = ["no_sanitizer"],
)
