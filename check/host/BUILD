# The Python half of a Python binding. The command holds a copy, and so does the wheel.
filegroup(
    name = "files",
    srcs = glob(["thaw_host/*.py"]),
    visibility = [
        "//check/build:__pkg__",
        "//python/wheel:__pkg__",
    ],
)
