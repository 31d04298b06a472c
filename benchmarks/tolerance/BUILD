load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "measure_test",
    size = "large",
    srcs = ["measure_test.py"],
    data = glob(
        ["*.*"],
        exclude = ["*_test.py"],
    ) + ["//cli:thaw"],
    tags = ["thorough"],
)
