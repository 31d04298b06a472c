"""Makes the shims' include folders, and their generated functions."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# The shim has its own TH.h and ops. The rest is the preserved library's business.
_NOT_SHARED = ["TH.h", "THOps.h", "THParallel.h"]

# By TH's name for a type: its element, what TH sums it in, and its greatest value.
_TYPES = {
    "Byte": ("uint8_t", "int64_t", "UINT8_MAX"),
    "Char": ("int8_t", "int64_t", "INT8_MAX"),
    "Short": ("int16_t", "int64_t", "INT16_MAX"),
    "Int": ("int32_t", "int64_t", "INT32_MAX"),
    "Long": ("int64_t", "int64_t", "INT64_MAX"),
    "Float": ("float", "double", "FLT_MAX"),
    "Double": ("double", "double", "DBL_MAX"),
}
_GROUPS = {name + "Type": [name] for name in _TYPES} | {
    "AllTypes": _TYPES.keys(),
    "IntTypes": _TYPES.keys()[:5],
    "FloatTypes": _TYPES.keys()[5:],
}

def _for_type(library, name):
    element, total, greatest = _TYPES[name]
    macros = {
        "Real": name,
        "real": element,
        "scalar_t": element,
        "accreal": total,
        "THInf": greatest,
        "TH_CONVERT_REAL_TO_ACCREAL(x)": "((accreal)(x))",
        "TH_CONVERT_ACCREAL_TO_REAL(x)": "((real)(x))",
        "%s_REAL_IS_%s" % (library, name.upper()): "",
    }
    if library == "THC":
        macros |= {"accreal": "THCAccreal", "CReal": "Cuda" + name.replace("Float", "")}
    return (["#define %s %s" % macro for macro in macros.items()] +
            ["#include %s_GENERIC_FILE" % library] +
            ["#undef " + macro.split("(")[0] for macro in macros] + [""])

def _type_headers(ctx, folder, library):
    """THGenerateFloatTypes.h and its kin, which include a program's file once for each type."""
    headers = []
    for group, names in _GROUPS.items():
        lines = ["// Includes %s_GENERIC_FILE for %s." % (library, ", ".join(names)), ""]
        for name in names:
            lines += _for_type(library, name)
        headers.append(ctx.actions.declare_file("%s%sGenerate%s.h" % (folder, library, group)))
        ctx.actions.write(headers[-1], "\n".join(lines + ["#undef %s_GENERIC_FILE\n" % library]))
    return headers

def _link(ctx, path, target):
    link = ctx.actions.declare_file(path)
    ctx.actions.symlink(output = link, target_file = target)
    return link

def _generate(ctx, what, paths, inputs):
    outputs = [ctx.actions.declare_file(path) for path in paths]
    ctx.actions.run(
        executable = ctx.executable._generator,
        arguments = [what] + [file.path for file in outputs + inputs],
        inputs = inputs,
        outputs = outputs,
        mnemonic = "ThawGenerate",
        progress_message = "Generating %{output}",
    )
    return outputs

def _entry_points_impl(ctx):
    library = ctx.attr.library
    root = ctx.label.name + "/include/"
    folder = root + library + "/"
    ops, source = _generate(ctx, library.lower(), [folder + library + "Ops.h", ctx.label.name + "/entry_points.cc"], ctx.files.srcs)
    headers = [ops] + _type_headers(ctx, folder, library)
    headers += [_link(ctx, root + header.path.split("/include/")[-1], header) for header in ctx.files.hdrs]
    headers += [
        _link(ctx, folder + header.path.split("legacy_%s/" % library.lower())[-1], header)
        for header in ctx.files.shared
        if header.basename not in _NOT_SHARED
    ]
    if ctx.file.stateful:
        headers += _generate(ctx, "stateful", [folder + "generic/THCTensor.h", root + "thaw/th_shim/stateful.inc"], [ctx.file.stateful])
    return [
        DefaultInfo(files = depset([source])),
        CcInfo(compilation_context = cc_common.create_compilation_context(
            headers = depset(headers),
            # Programs spell it both <TH/TH.h> and "TH.h".
            system_includes = depset([ops.dirname.removesuffix("/" + library), ops.dirname]),
        )),
    ]

entry_points = rule(
    implementation = _entry_points_impl,
    doc = "Gives the source file as its output, and the headers as a C++ dependency.",
    attrs = {
        "hdrs": attr.label_list(allow_files = True, doc = "The shim's own, under include/."),
        "library": attr.string(values = ["TH", "THC"]),
        "shared": attr.label_list(allow_files = True, doc = "Headers of the preserved library."),
        "srcs": attr.label_list(allow_files = [".yaml"]),
        "stateful": attr.label(allow_single_file = True, doc = "TH's functions that THC has too."),
        "_generator": attr.label(default = "//th_shim/generator:generate", executable = True, cfg = "target"),
    },
)
