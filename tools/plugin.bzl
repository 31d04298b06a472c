"""Links the thaw command, and a prebuilt plugin for it. Internal to thaw."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_binary", "cc_common")
load(":cc_info.bzl", "linker_inputs")

_EXPORTS = Label("//cli:exports.lds")

# For a program that loads plugins, or is one. Not every linker takes patterns on its command line.
HOST_ATTRIBUTES = {
    "additional_linker_inputs": [_EXPORTS],
    "linkopts": ["-Wl,--dynamic-list=$(location %s)" % _EXPORTS],
}

def _linking(inputs):
    context = cc_common.create_linking_context(linker_inputs = depset(inputs, order = "topological"))
    return CcInfo(linking_context = context)

def _without_runtime_impl(ctx):
    # The command holds the whole of each alwayslink library. A plugin has its own copy of the
    # others, which keep no state that the two must share.
    lent = {
        each.owner: None
        for each in linker_inputs([ctx.attr._runtime])
        if any([library.alwayslink for library in each.libraries])
    }
    return [
        _linking([each for each in linker_inputs(ctx.attr.deps) if each.owner not in lent]),
        DefaultInfo(runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps])),
    ]

without_runtime = rule(
    implementation = _without_runtime_impl,
    doc = "Links what `deps` do, less what the command lends to a plugin.",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "_runtime": attr.label(default = "//dispatch"),
    },
)

def _search_paths_impl(ctx):
    return _linking([
        cc_common.create_linker_input(owner = each.owner, user_link_flags = each.user_link_flags)
        for each in linker_inputs(ctx.attr.deps)
        if any(["-rpath" in flag for flag in each.user_link_flags])
    ])

_search_paths = rule(
    implementation = _search_paths_impl,
    doc = "The link flags of `deps` that say where the loader finds shared libraries.",
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)

def _link_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.file.target)
    return DefaultInfo(files = depset([link]), runfiles = ctx.runfiles([link]))

_link = rule(
    implementation = _link_impl,
    doc = "A symbolic link of the target's name.",
    attrs = {"target": attr.label(allow_single_file = True)},
)

def thaw_command(name, bundle = None, **kwargs):
    """The thaw command.

    Args:
      name: the program's name.
      bundle: a library with generated code and its kernels. It becomes the plugin `name.so`, which
        the command finds beside itself when it is given no file.
      **kwargs: attributes such as visibility, tags and testonly.
    """
    private = dict(kwargs, visibility = ["//visibility:private"])
    if bundle:
        without_runtime(name = name + "_kernels", deps = [bundle], **private)
        cc_binary(
            name = name + ".so",
            # Its own definitions come first, as they would in a program.
            linkopts = ["-Wl,-Bsymbolic"],
            linkshared = True,
            deps = [name + "_kernels"],
            **private
        )

        # It is the command's runtime that opens a binding's `library`.
        _search_paths(name = name + "_search_paths", deps = [bundle], **private)
    _link(name = name + "-python.so", target = Label("//cli:libthaw_worker.so"), **private)
    cc_binary(
        name = name,
        data = [name + "-python.so"] + ([name + ".so"] if bundle else []),
        deps = [Label("//cli:main"), Label("//cli:old_hypot")] + ([name + "_search_paths"] if bundle else []),
        **(HOST_ATTRIBUTES | kwargs)
    )
