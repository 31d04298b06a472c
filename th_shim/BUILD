load("//tools:defs.bzl", "if_cuda", "thaw_cc_library", "thaw_cc_test")
load(":defs.bzl", "entry_points")

# For a file that includes TH's headers by two paths. Clang looks beside only the first.
_BESIDE_TH = ["-iquote%s/legacy_th" % (package_relative_label(":th_shim").workspace_root or ".")]

# An error handler may throw, and integers wrap.
_AS_TH = [
    "-fexceptions",
    "-fwrapv",
]

entry_points(
    name = "th_entry_points",
    srcs = ["//ops:declarations"],
    hdrs = glob(["include/TH/**"]),
    library = "TH",
    shared = ["//legacy_th:headers"],
)

entry_points(
    name = "thc_entry_points",
    srcs = ["//ops:declarations"],
    hdrs = glob(["include/THC/**"]),
    library = "THC",
    shared = ["//legacy_thc:THCTypes.h"],
    stateful = "//legacy_th:generic/THTensor.h",
)

# What the generated functions are made of.
thaw_cc_library(
    name = "entry",
    srcs = [
        "entry.cc",
        "failure.cc",
        "operand.cc",
        "results.cc",
    ],
    hdrs = [
        "borrowed.h",
        "entry.h",
        "failure.h",
        "operand.h",
        "results.h",
        "stateless.h",
        "th_tensors.h",
        "thc_tensors.h",
    ] + glob(["generic/*"]),
    visibility = ["//tools/dist:__pkg__"],
    deps = [
        "//legacy_th",
        "//ops",
        "//ops/bridge:th",
    ],
)

thaw_cc_library(
    name = "wide",
    srcs = ["wide.cc"],
    hdrs = ["wide.h"],
    deps = [
        "//aten_native",
        "//core",
        "//legacy_th",
        "//ops/bridge:th",
    ],
)

thaw_cc_library(
    name = "th_ops",
    srcs = [":th_entry_points"],
    # Hundreds of functions that only pass their arguments on.
    copts = [
        "-O1",
        "-fno-inline",
    ] + _BESIDE_TH,
    deps = [
        ":entry",
        ":th_entry_points",
        ":wide",
    ],
)

# <TH/TH.h>: link it in place of TH.
thaw_cc_library(
    name = "th_shim",
    srcs = [
        "blas.c",
        "convolution.c",
        "helpers.c",
        "tensor_math.c",
    ],
    copts = _AS_TH,
    visibility = ["//tools:users"],
    deps = [":th_ops"],
)

thaw_cc_library(
    name = "thc_ops",
    srcs = [
        "thc_memory.cc",
        "thc_state.cc",
        ":thc_entry_points",
    ],
    copts = [
        "-O1",
        "-fno-inline",
    ] + _BESIDE_TH,
    deps = [
        ":entry",
        ":th_shim",
        ":thc_entry_points",
    ],
    alwayslink = True,
)

# <THC/THC.h>: link it in place of THC.
thaw_cc_library(
    name = "thc_shim",
    srcs = ["thc_tensor.c"],
    copts = _AS_TH + ["-O1"] + _BESIDE_TH,
    visibility = ["//tools:users"],
    deps = [
        ":thc_ops",
        "@thaw_cuda//:runtime",
    ],
    alwayslink = True,
)

thaw_cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    deps = [":th_shim"],
)

thaw_cc_library(
    name = "old_client",
    testonly = True,
    srcs = ["old_client/client.c"],
    hdrs = glob([
        "old_client/**/*.h",
        "old_client/**/*.inc",
    ]),
    copts = _AS_TH,
    deps = [":th_shim"],
)

thaw_cc_test(
    name = "shim_test",
    srcs = [
        "shim_test.cc",
        "structured_test.cc",
    ],
    copts = _BESIDE_TH,
    deps = [
        ":old_client",
        ":testing",
        ":wide",
        "//legacy_th",
    ],
)

thaw_cc_test(
    name = "thc_shim_cuda_test",
    srcs = if_cuda(["thc_shim_test.cc"]),
    copts = _BESIDE_TH,
    deps = [
        ":testing",
        ":thc_shim",
        "//core:testing",
    ],
)
