load("//tools:python.bzl", "thaw_py_test")

# Holds today's code to the releases. No file in the folders here is ever written again.
thaw_py_test(
    name = "released_test",
    srcs = glob(["*.py"]),
    data = glob([
        "*.toml",
        "first/**",
        "grown/**",
        "second/**",
    ]) + [
        "//cli:thaw",
        "//ops:declarations",
    ],
)
