exports_files(["README.md"])

genrule(
    name = "generate",
    srcs = [
        "package/_core.pyi",
        "//ops:declarations",
        "//python/generator",
    ],
    outs = [
        "op_table.cc",
        "_core.pyi",
    ],
    # The generator is not among the `tools`, which would build all of codegen a second time.
    cmd = "$(location //python/generator) $(OUTS) $(location package/_core.pyi) $(locations //ops:declarations)",
    visibility = [":__subpackages__"],
)

# What the wheel holds besides the extension.
filegroup(
    name = "package",
    srcs = glob(["package/**/*.py"]) + [
        "_core.pyi",
        "package/py.typed",
    ],
    visibility = ["//python/wheel:__pkg__"],
)
