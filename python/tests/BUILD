load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "wheel_test",
    srcs = glob(["*.py"]),
    data = ["//:wheel"],
    # A sanitizer must be in the program from its start, and Python has none.
    tags = ["no_sanitizer"],
)
