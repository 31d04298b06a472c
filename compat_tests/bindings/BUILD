load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "bindings_test",
    size = "medium",
    srcs = ["bindings_test.py"],
    # The command compiles the kernels, as it does a user's.
    data = [
        "kernels.c",
        "kernels.h",
        "kinds.f90",
        "ops.yaml",
        "routines.f90",
        "//cli:thaw",
    ],
)
