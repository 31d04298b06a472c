"""Builds the wheel. Internal to thaw."""

load("@thaw_cuda//:config.bzl", "NVCC")
load("@thaw_deps//:config.bzl", "PREFIX")
load("//tools:python.bzl", "PYTHON")

def _wheel_impl(ctx):
    # A folder, since the wheel's name says which glibc the extension turned out to need.
    folder = ctx.actions.declare_directory(ctx.label.name)
    arguments = ctx.actions.args()
    arguments.add_all(["-B", "-s", ctx.files._scripts[0]])
    arguments.add("--out", folder.path)
    arguments.add("--environment", PREFIX)
    arguments.add("--extension", ctx.file._extension)
    arguments.add("--command", ctx.executable._command)
    arguments.add("--description", ctx.file._description)
    if NVCC:
        arguments.add("--nvcc", NVCC)
    for file in ctx.files._package:
        name = file.short_path.removeprefix("check/host/").replace("python/package/", "thaw/").replace("python/", "thaw/")
        arguments.add_all(["--file", file, name])
    ctx.actions.run(
        executable = PYTHON,
        arguments = [arguments],
        inputs = depset(
            ctx.files._scripts + ctx.files._package + [ctx.file._extension, ctx.file._description],
            transitive = [ctx.attr._command[DefaultInfo].default_runfiles.files],
        ),
        outputs = [folder],
        mnemonic = "ThawWheel",
        progress_message = "Packing the wheel",
        env = {"PYTHONPATH": ctx.files._scripts[1].dirname},
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles([folder]))

thaw_wheel = rule(
    implementation = _wheel_impl,
    doc = "A folder of the target's name that holds thaw-*.whl.",
    attrs = {
        "_command": attr.label(default = "//:thaw", executable = True, cfg = "target"),
        "_description": attr.label(default = "//python:README.md", allow_single_file = True),
        "_extension": attr.label(default = "//python/extension:_core.abi3.so", allow_single_file = True),
        "_package": attr.label_list(default = ["//python:package", "//check/host:files"]),
        "_scripts": attr.label_list(
            default = ["//python/wheel:build_wheel.py", "//tools/dist:licences.py", "//python/wheel:binaries.py"],
            allow_files = True,
        ),
    },
)
