load("//tools:defs.bzl", "thaw_cc_library")

package(default_visibility = ["//check:__subpackages__"])

# Gives tensors their declared structure, for the sampler and for the worker that times kernels.
thaw_cc_library(
    name = "structure",
    srcs = [
        "conditioned.cc",
        "impose.cc",
    ],
    hdrs = [
        "conditioned.h",
        "impose.h",
    ],
    deps = [
        "//check/oracle",
        "//check/run:protocol",
    ],
)
