load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test", "thaw_cuda_library")

package(default_visibility = ["//tools:dispatch_and_up"])

thaw_cuda_library(
    name = "sieve_cuda",
    srcs = ["shadow/sieve_cuda.cu"],
    hdrs = ["shadow/sieve.h"],
    visibility = ["//visibility:private"],
    deps = ["//core"],
    alwayslink = True,
)

# The operations of an expression, which the declarations' reader knows too.
thaw_cc_library(
    name = "operation",
    hdrs = ["operation.h"],
)

thaw_cc_library(
    name = "value",
    hdrs = [
        "lists.h",
        "value.h",
    ],
    deps = ["//core"],
)

thaw_cc_library(
    name = "shapes",
    srcs = [
        "list_shapes.cc",
        "shapes.cc",
    ],
    hdrs = [
        "list_shapes.h",
        "order.h",
        "shapes.h",
        "structure.h",
    ],
    deps = ["//core:types"],
    alwayslink = True,
)

thaw_cc_test(
    name = "shapes_test",
    srcs = ["shapes_test.cc"],
    deps = [":shapes"],
)

# What generated code links, in any workspace.
thaw_cc_library(
    name = "dispatch",
    srcs = glob(
        [
            "*.cc",
            "shadow/*.cc",
        ],
        exclude = [
            "*_test.cc",
            "list_shapes.cc",
            "shapes.cc",
        ],
    ),
    hdrs = glob(
        [
            "*.h",
            "shadow/*.h",
        ],
        exclude = [
            "list_shapes.h",
            "lists.h",
            "operation.h",
            "order.h",
            "shadow/sieve.h",
            "shapes.h",
            "structure.h",
            "value.h",
        ],
    ),
    linkopts = ["-ldl"],
    visibility = ["//visibility:public"],
    deps = [
        ":operation",
        ":shapes",
        ":sieve_cuda",
        ":value",
        "//core",
        "//core/yaml",
        "//dispatch/cases",
        "//dispatch/compare",
    ],
    alwayslink = True,  # The thaw command lends all of it to the kernels that it loads.
)
