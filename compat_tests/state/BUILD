load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "state_test",
    size = "large",
    srcs = ["state_test.py"],
    # The command compiles the kernels, as it does a user's.
    data = [
        "kernels.c",
        "kernels.h",
        "ops.yaml",
        "//cli:thaw",
    ],
    tags = ["thorough"],
)
