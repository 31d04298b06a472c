load("//tools:python.bzl", "thaw_py_test")

# Holds today's code to the first release. Nothing under first/ or grown/ is ever written again.
thaw_py_test(
    name = "released_test",
    srcs = glob(["*.py"]),
    data = glob([
        "*.toml",
        "first/**",
        "grown/**",
    ]) + [
        "//cli:thaw",
        "//ops:declarations",
    ],
)
