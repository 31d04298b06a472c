load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "search_test",
    srcs = ["search_test.py"],
    data = [
        "kernels.c",
        "kernels.h",
        "ops.yaml",
        "//cli:thaw",
    ],
    tags = ["thorough"],
)
