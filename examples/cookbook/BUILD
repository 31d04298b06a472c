load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "cookbook_test",
    size = "large",
    srcs = ["cookbook_test.py"],
    # The command compiles the kernels, as it does a user's.
    data = glob(
        ["*.*"],
        exclude = ["*.py"],
    ) + [
        "//cli:thaw",
        "//docs:cookbook.md",
        "//examples/libraries:declarations",
    ],
    tags = ["thorough"],
)
