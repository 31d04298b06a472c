load("//third_party:repositories.bzl", "CUDA_INCLUDE_FOLDERS", "CUDA_LIBRARY_FOLDERS")
load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")
load("//tools:embed.bzl", "embedded_files")
load("//tools:python.bzl", "thaw_py_test")

embedded_files(
    name = "headers",
    srcs = [
        "openmp_order.inc",
        "//core:cuda_check.cc",
    ],
    declared_in = "thaw/check/build/plan.h",
    function = "thaw::build::RuntimeHeaders",
    headers_of = ["//check:bundle"],
)

embedded_files(
    name = "host",
    srcs = ["//check/host:files"],
    declared_in = "thaw/check/build/python.h",
    function = "thaw::build::HostFiles",
)

# Starts compilers, and the workers too.
thaw_cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    visibility = ["//check/run:__pkg__"],
    deps = ["//core:process"],
)

# Compiles a user's files into a plugin.
thaw_cc_library(
    name = "build",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "process.cc",
        ],
    ) + [
        ":headers",
        ":host",
    ],
    hdrs = glob(
        ["*.h"],
        exclude = ["process.h"],
    ),
    local_defines = [
        "THAW_CUDA_INCLUDE_FOLDERS='\"%s\"'" % ":".join(CUDA_INCLUDE_FOLDERS),
        "THAW_CUDA_LIBRARY_FOLDERS='\"%s\"'" % ":".join(CUDA_LIBRARY_FOLDERS),
    ],
    visibility = [
        "//cli:__subpackages__",
        "//evidence:__subpackages__",
    ],
    deps = [
        ":process",
        "//check/listing",
        "//check/run",
        "//codegen",
        "//dispatch",
        "@thaw_deps//:boost_hash",
    ],
)

thaw_cc_test(
    name = "plan_test",
    srcs = glob(["*_test.cc"]),
    deps = [":build"],
)

thaw_py_test(
    name = "build_test",
    srcs = ["build_test.py"],
    data = [
        "//cli:thaw",
        "//examples/c_library:files",
        "//examples/cuda_pair:files",
    ],
    tags = ["thorough"],
)
