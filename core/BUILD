load("//tools:defs.bzl", "if_cuda", "thaw_cc_library", "thaw_cc_test", "thaw_cuda_library")

package(default_visibility = ["//tools:core_and_up"])

genrule(
    name = "config",
    srcs = ["config.h.in"],
    outs = ["config.h"],
    cmd = "sed s/@WITH_CUDA@/%s/ $< >$@" % if_cuda("1", "0"),
)

# What needs no device: errors, dtypes, shapes. The generator links this alone.
thaw_cc_library(
    name = "types",
    srcs = [
        "device.cc",
        "dims.cc",
        "dtype_info.cc",
        "error.cc",
        "file.cc",
        "text.cc",
    ],
    hdrs = [
        "complex.h",
        "config.h",
        "device.h",
        "dims.h",
        "dtype.h",
        "dtype_info.h",
        "element.h",
        "error.h",
        "file.h",
        "half.h",
        "mistakes.h",
        "point.h",
        "scalar.h",
        "side.h",
        "text.h",
        "version.h",
    ],
    visibility = [
        "//tools:core_and_up",
        "//tools:generators",
    ],
    alwayslink = True,
)

thaw_cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        ":types",
        "@thaw_deps//:json",
    ],
    alwayslink = True,  # The runtime lends it to the thaw command.
)

thaw_cc_library(
    name = "process",
    srcs = [
        "cores.cc",
        "process.cc",
    ],
    hdrs = [
        "cores.h",
        "process.h",
    ],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    deps = [":types"],
    alwayslink = True,
)

thaw_cuda_library(
    name = "cuda_copy",
    srcs = ["cuda_copy.cu"],
    hdrs = [
        "convert.h",
        "cuda.h",
        "cuda_check.h",
        "cuda_memory.h",
    ],
    visibility = ["//visibility:private"],
    deps = [":types"],
)

# Not alwayslink, since each plugin must have its own.
thaw_cc_library(
    name = "cuda_check",
    srcs = if_cuda(["cuda_check.cc"]),
    visibility = ["//visibility:private"],
    deps = [":cuda_copy"],
)

exports_files(
    ["cuda_check.cc"],
    visibility = ["//check/build:__pkg__"],
)

thaw_cc_library(
    name = "core",
    srcs = [
        "cpu.cc",
        "cuda_stream.cc",
        "dlpack.cc",
        "generator.cc",
        "host_memory.cc",
        "overlap.cc",
        "parts.cc",
        "storage.cc",
        "tensor_base.cc",
        "tensor_copy.cc",
        "tensor_views.cc",
    ] + if_cuda(
        [
            "cuda_allocator.cc",
            "cuda_runtime.cc",
        ],
        ["cuda_absent.cc"],
    ),
    hdrs = [
        "cpu.h",
        "dlpack.h",
        "generator.h",
        "host_memory.h",
        "overlap.h",
        "parts.h",
        "promoted.h",
        "ref.h",
        "storage.h",
        "storage_hook.h",
        "tensor_base.h",
        "tensor_methods.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":cuda_check",
        ":cuda_copy",
        ":process",
        ":types",
        "@thaw_deps//:dlpack",
    ],
    alwayslink = True,  # The thaw command lends all of it to the kernels that it loads.
)

thaw_cc_library(
    name = "thread_team",
    srcs = ["thread_team.cc"],
    hdrs = ["thread_team.h"],
    linkopts = ["-pthread"],
    visibility = [
        "//aten_native/cpu:__pkg__",
        "//core/tests:__pkg__",
        "//ops/bridge:__pkg__",
    ],
    deps = [":process"],
)

thaw_cc_library(
    name = "process_testing",
    testonly = True,
    hdrs = ["process_testing.h"],
    visibility = ["//:__subpackages__"],
)

thaw_cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":core",
        "@thaw_deps//:gtest",
    ],
)

thaw_cc_test(
    name = "core_test",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["cuda_test.cc"],
    ),
    deps = [
        ":json",
        ":process",
        ":testing",
    ],
)

thaw_cc_test(
    name = "core_cuda_test",
    srcs = ["cuda_test.cc"],
    deps = [":testing"],
)
