load("//tools:defs.bzl", "if_cuda", "thaw_cc_binary", "thaw_cuda_library")

_LEVELS = {
    "avx2": "x86-64-v3",
    "avx512": "x86-64-v4",
}

# What peers.py needs besides Python packages. It is for x86-64 with glibc 2.35 or later, so none of
# it is part of //...
filegroup(
    name = "peers",
    srcs = [
        ":libeigen_avx2.so",
        ":libeigen_avx512.so",
        ":libloops_avx2.so",
        ":libloops_avx512.so",
        ":thaw_calls",
    ] + if_cuda([":libceilings_cuda.so"]),
    tags = ["manual"],
)

[
    thaw_cc_binary(
        name = "libloops_%s.so" % isa,
        srcs = ["loops.cc"],
        copts = [
            "-fopenmp",
            "-march=" + level,
        ],
        linkopts = [
            "-fopenmp",
            "-lmvec",
        ],
        linkshared = True,
        tags = ["manual"],
        deps = ["@thaw_deps//:sleef"],
    )
    for isa, level in _LEVELS.items()
]

[
    thaw_cc_binary(
        name = "libeigen_%s.so" % isa,
        srcs = ["eigen.cc"],
        copts = [
            "-march=" + level,
            "-Wno-maybe-uninitialized",
        ],
        linkshared = True,
        tags = ["manual"],
        deps = ["@thaw_deps//:eigen"],
    )
    for isa, level in _LEVELS.items()
]

thaw_cuda_library(
    name = "ceilings_cuda",
    srcs = ["ceilings.cu"],
    hdrs = ["ceilings.h"],
    tags = ["manual"],
    alwayslink = True,
)

thaw_cuda_library(
    name = "cub_peer",
    srcs = ["cub_peer.cu"],
    tags = ["manual"],
    alwayslink = True,
)

thaw_cc_binary(
    name = "libceilings_cuda.so",
    linkshared = True,
    tags = ["manual"],
    deps = [
        ":ceilings_cuda",
        ":cub_peer",
    ],
)

thaw_cc_binary(
    name = "thaw_calls",
    srcs = [
        "call_time.h",
        "thaw_calls.cc",
    ],
    tags = ["manual"],
    deps = [
        ":ceilings_cuda",
        "//ops",
    ],
)
