load("//:defs.bzl", "thaw_library")

# <thaw/thaw.h>. The bundled ops go through the same macro as anyone's.
thaw_library(
    name = "ops",
    srcs = glob(["*.yaml"]),
    shard_count = 4,
    visibility = ["//tools:users"],
    deps = [
        "//aten_native",
        "//ops/bridge:th",
        "//ops/bridge:thc",
        "//ops/checking",
    ],
)

filegroup(
    name = "declarations",
    srcs = glob(["*.yaml"]),
    visibility = ["//:__subpackages__"],
)
