# These need the libraries of environment.yml, so test.sh runs them, and not Bazel.
filegroup(
    name = "declarations",
    srcs = glob(["*.yaml"]),
    visibility = ["//examples/cookbook:__pkg__"],
)
