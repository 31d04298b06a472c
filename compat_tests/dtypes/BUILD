load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "dtypes_test",
    srcs = ["dtypes_test.py"],
    # The command compiles the kernels, as it does a user's.
    data = [
        "kernels.h",
        "ops.yaml",
        "//cli:thaw",
    ],
    tags = ["thorough"],
)
