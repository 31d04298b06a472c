"""The shared libraries of the distribution, and its archive."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@thaw_cuda//:config.bzl", "NVCC")
load("@thaw_deps//:config.bzl", "PREFIX")
load("//tools:cc_info.bzl", "compilation_context", "include_name", "linker_inputs")
load("//tools:python.bzl", "PYTHON")

# Rises when a release breaks programs that were linked against an earlier one.
_SONAME_VERSION = "0"

_SharedInfo = provider("A shared library.", fields = ["file", "soname", "contents"])

def _whole(ctx, library):
    return cc_common.create_library_to_link(
        actions = ctx.actions,
        pic_static_library = library.pic_static_library or library.static_library,
        alwayslink = True,
    )

def _shared_library_impl(ctx):
    direct = [dep.label for dep in ctx.attr.deps]
    elsewhere = [label for base in ctx.attr.on_top_of for label in base[_SharedInfo].contents]
    inputs = linker_inputs(ctx.attr.deps)
    foreign = [each for each in inputs if each.owner.repo_name != ctx.label.repo_name]
    own = [
        each
        for each in inputs
        if each not in foreign and (each.owner in direct or each.owner not in elsewhere)
    ]

    # thaw's own objects all go in. From other people's archives, only what they need does.
    whole = cc_common.create_linker_input(
        owner = ctx.label,
        libraries = depset([_whole(ctx, library) for each in own for library in each.libraries]),
    )
    bases = [base[_SharedInfo].file for base in ctx.attr.on_top_of]
    soname = "lib%s.so.%s" % (ctx.label.name, _SONAME_VERSION)
    toolchain = find_cc_toolchain(ctx)
    outputs = cc_common.link(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain),
        output_type = "dynamic_library",
        linking_contexts = [cc_common.create_linking_context(linker_inputs = depset([whole] + foreign, order = "topological"))],
        additional_inputs = bases + [ctx.file.exports],
        user_link_flags = [base.path for base in bases] + ctx.attr.linkopts + [
            "-Wl,-rpath,$ORIGIN:$ORIGIN/thaw",
            "-Wl,-soname," + soname,
            "-Wl,--version-script," + ctx.file.exports.path,
        ] + [flag for each in own for flag in each.user_link_flags],
    )
    file = outputs.library_to_link.resolved_symlink_dynamic_library
    return [
        DefaultInfo(files = depset([file])),
        _SharedInfo(file = file, soname = soname, contents = [each.owner for each in own]),
    ]

shared_library = rule(
    implementation = _shared_library_impl,
    doc = "libNAME.so, with the whole of `deps` and of thaw's libraries below them.",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "exports": attr.label(allow_single_file = True, doc = "A linker version script."),
        "linkopts": attr.string_list(default = ["-Wl,-z,defs"]),
        "on_top_of": attr.label_list(
            providers = [_SharedInfo],
            doc = "What these hold is left to them, unless it is named in `deps` itself.",
        ),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)

def _generated_header(file):
    return ["--file", file.path, "include/" + file.tree_relative_path]

def _archive_impl(ctx):
    command = ctx.executable.command
    args = ctx.actions.args()
    args.add_all([ctx.file._pack, "--out", ctx.outputs.out, "--environment", PREFIX])
    args.add_all(["--nvcc", NVCC] if NVCC else [])
    args.add_all(["--command", command, "--packages"] + ctx.attr.packages)
    inputs = [ctx.file._pack, ctx.file._licences, command]

    for library in ctx.attr.libraries:
        args.add_all(["--library", library[_SharedInfo].file, library[_SharedInfo].soname])
        inputs.append(library[_SharedInfo].file)
    for file in ctx.attr.command[DefaultInfo].default_runfiles.files.to_list():
        if "_solib" in file.path:
            args.add_all(["--file", file, "lib/thaw/" + file.basename])
            inputs.append(file)
        elif file.path in (command.path + ".so", command.path + "-python.so"):
            inputs.append(file)
    for link, target in ctx.attr.links.items():
        args.add_all(["--link", link, target])
    for template, folder in ctx.attr.templates.items():
        for file in template.files.to_list():
            args.add_all(["--template", file, folder + "/" + file.basename.removesuffix(".in")])
            inputs.append(file)

    args.add_all("--entry-points", ctx.attr.entry_points)
    for file in compilation_context(ctx.attr.headers_of).headers.to_list():
        name = include_name(file)
        if file.is_directory:
            args.add_all([file], map_each = _generated_header)
            inputs.append(file)
        elif name and name.startswith(("TH/", "THC/", "dlpack/", "thaw/")):
            args.add_all(["--header", file, name])
            inputs.append(file)

    ctx.actions.run(
        executable = PYTHON,
        arguments = ["-B", "-E", "-s", args],
        inputs = inputs,
        outputs = [ctx.outputs.out],
        mnemonic = "ThawPack",
        progress_message = "Packing %{output}",
    )

archive = rule(
    implementation = _archive_impl,
    doc = "A .tar.gz that works wherever it is unpacked.",
    attrs = {
        "command": attr.label(executable = True, cfg = "target", doc = "With its plugin."),
        "entry_points": attr.string_list(doc = "Patterns of the headers to ship, with all that they include."),
        "headers_of": attr.label_list(providers = [CcInfo]),
        "libraries": attr.label_list(providers = [_SharedInfo]),
        "links": attr.string_dict(doc = "Further symbolic links, and their targets."),
        "out": attr.output(),
        "packages": attr.string_list(doc = "The conda packages whose licences to ship."),
        "templates": attr.label_keyed_string_dict(allow_files = True, doc = "With their folders."),
        "_licences": attr.label(default = "//tools/dist:licences.py", allow_single_file = True),
        "_pack": attr.label(default = "//tools/dist:pack.py", allow_single_file = True),
    },
)

def distribution(name, out):
    """The archive. It is a macro so that the root package, where `out` belongs, can call it."""
    archive(
        name = name,
        out = out,
        command = "//:thaw",
        entry_points = [
            "TH/*",
            "THC/*",
            "thaw/c_api.h",
            "thaw/core/dlpack.h",
            "thaw/core/version.h",
            # For generated code.
            "thaw/dispatch/adapter.h",
            "thaw/dispatch/api.h",
            "thaw/dispatch/boxed.h",
            "thaw/dispatch/export.h",
            "thaw/dispatch/front.h",
            "thaw/dispatch/front_arguments.h",
            "thaw/dispatch/leniency.h",
            "thaw/dispatch/promises.h",
            "thaw/dispatch/promotion.h",
            "thaw/dispatch/python.h",
            "thaw/dispatch/real.h",
            "thaw/dispatch/room.h",
            "thaw/dispatch/shapes.h",
            "thaw/check/bundle.h",
        ],
        headers_of = ["//c_api", "//check:bundle", "//th_shim:thc_shim"],
        libraries = ["//tools/dist:thaw", "//tools/dist:thaw_command", "//tools/dist:thaw_runtime", "//tools/dist:thaw_th", "//tools/dist:thaw_thc"],
        links = {"bin/thaw": "../libexec/thaw", "lib/libTH.so": "libthaw_th.so", "lib/libTHC.so": "libthaw_thc.so"},
        packages = [
            "cli11",
            "dlpack",
            "eigen",
            "fmt",
            "gmp",
            "libboost-headers",
            "libhwy",
            "mpfr",
            "nlohmann_json",
            "sleef",
            "yaml",
        ],
        templates = {"//tools/dist:cmake_files": "lib/cmake/thaw", "//tools/dist:pkgconfig_files": "lib/pkgconfig"},
        visibility = ["//visibility:public"],
    )
