load("//tools:defs.bzl", "thaw_cc_library", "thaw_cc_test")

thaw_cc_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    copts = ["-fopenmp"],
    linkopts = ["-fopenmp"],
    deps = [
        "//core",
        "//core:thread_team",
    ],
)

thaw_cc_test(
    name = "parallel_test",
    srcs = ["parallel_test.cc"],
    deps = [
        ":parallel",
        "//core:process_testing",
        "//core:testing",
    ],
)

[
    thaw_cc_library(
        name = "blas_" + isa,
        srcs = ["blas.cc"],
        hdrs = ["blas.h"],
        copts = flags + [
            "-DTHAW_BLAS_ISA=" + isa,
            "-DEigen=thaw_eigen_" + isa,
            "-O2",
            "-ffp-contract=fast",
            # GCC 12 takes the lanes that its own intrinsics leave undefined for a mistake.
            "-Wno-maybe-uninitialized",
            "-Wno-uninitialized",
        ],
        deps = ["@thaw_deps//:eigen"],
    )
    for isa, flags in [
        ("baseline", []),
        (
            "avx2",
            ["-march=x86-64-v3"],
        ),
        (
            "avx512",
            ["-march=x86-64-v4"],
        ),
    ]
]

thaw_cc_library(
    name = "cpu",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "blas.cc",
            "parallel.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "blas.h",
            "parallel.h",
        ],
    ),
    visibility = ["//aten_native:__subpackages__"],
    deps = [
        ":blas_avx2",
        ":blas_avx512",
        ":blas_baseline",
        ":parallel",
        "//aten_native:common",
        "//aten_native/math",
        "//aten_native/prototypes",
        "@thaw_deps//:highway",
    ],
)

thaw_cc_test(
    name = "cpu_test",
    size = "medium",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["parallel_test.cc"],
    ),
    deps = [
        ":cpu",
        "//aten_native:testing",
        "//aten_native/suite",
    ],
)
