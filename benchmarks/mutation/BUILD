load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "mutants_test",
    size = "small",
    srcs = ["mutants_test.py"],
    data = ["mutants.py"],
)
