load("//tools:python.bzl", "thaw_py_test")

thaw_py_test(
    name = "tutorial_test",
    srcs = ["tutorial_test.py"],
    data = [
        "python-tutorial.md",
        "tutorial.md",
        "//:dist",
        "//:wheel",
    ],
    # It links the archive as a user would, without a sanitizer's runtime.
    tags = ["no_sanitizer"],
)

exports_files(
    ["op-reference.md"],
    visibility = ["//docs/reference:__pkg__"],
)

exports_files(
    ["cookbook.md"],
    visibility = ["//examples/cookbook:__pkg__"],
)
