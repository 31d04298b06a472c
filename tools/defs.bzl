"""The cc_* rules with thaw's own flags and header layout. Internal to thaw.

The flags are here and not in .bazelrc so that they also hold when thaw is another workspace's
dependency. Legacy and native kernels get the same ones.
"""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@thaw_cuda//:config.bzl", "NVCC")
load(":cuda.bzl", "NVCC_COPTS", "cuda_objects")

# Contraction is off because results are promised bit for bit: every FMA is written out.
_HOST_COPTS = ["-O3", "-ffp-contract=off", "-Wall", "-Wextra"] + [
    # GCC 12 sees overlap in `"text" + std::string()` (its bug 105329). Clang lacks the warning.
    "-Wno-restrict",
    "-Wno-unknown-warning-option",
]

# For code that runs once, where optimising is most of the time that it takes to compile.
UNOPTIMISED = ["-O0", "-U_FORTIFY_SOURCE"]

# How far the framework is optimised: a package has the level of the nearest folder that is listed.
# A newcomer waits for all of it to compile, so a level is only as high as pays for itself.
_FULL = []  # It runs for each element, or in each call of a user's program.
_BRISK = [
    # For each case, or each op of a large file.
    "-O1",
    # At this level GCC 12 takes empty sets and optionals for uninitialised.
    "-Wno-maybe-uninitialized",
]
_LEVELS = {
    "c_api": _FULL,
    "check": _BRISK,
    "check/build": UNOPTIMISED,
    "check/judge": _FULL,
    "check/oracle": _FULL,
    "check/report": UNOPTIMISED,
    "cli": UNOPTIMISED,
    "codegen": _BRISK,
    "core": _FULL,
    "core/yaml": _BRISK,
    "dispatch": _FULL,
    "dispatch/cases": _BRISK,
    "evidence": UNOPTIMISED,
    "evidence/bench": _BRISK,
    "spec": _BRISK,
}

# Most of a file's time goes on the templates that its neighbours use too, so the framework's are
# compiled up to this many at a time. .ci/local_names.py keeps their file-local names apart.
_BATCH_SIZE = 16

_BATCH_COPTS = [
    # GCC takes all but a batch's first file for headers.
    "-Wno-subobject-linkage",
    # It would spend a tenth of its time collecting garbage. Clang has no use for the flag.
    "--param=ggc-min-heapsize=800000",
    "-Wno-unused-command-line-argument",
]

# Whether thaw is being built for itself, and not as another workspace's dependency.
_IS_MAIN = not Label("//tools").repo_name

def if_cuda(value, otherwise = []):
    """Returns `value` where nvcc was found, and `otherwise` where it was not."""
    return value if NVCC else otherwise

def _is_c(srcs):
    return any([source.endswith(".c") for source in srcs])

def _if_strict(flags):
    """A newer compiler's new warning must break nobody's build but that of thaw's own CI."""
    return select({Label("//tools:strict"): flags, "//conditions:default": []})

def language_copts(srcs = []):
    """Returns the flags that decide what `srcs`, either all C or all C++, are compiled to."""
    return ["-std=c11" if _is_c(srcs) else "-std=c++20"] + _HOST_COPTS

def thaw_copts(srcs = []):
    """Returns all the compiler flags for `srcs`."""
    return language_copts(srcs) + _if_strict(["-Werror"])

def _precompiled(name):
    return ["-include", "$(BINDIR)/tools/precompiled/%s/%s.h" % (name, name)]

def compile_attributes(srcs, copts):
    """The attributes that say how a cc_library is compiled.

    Args:
      srcs: its C or C++ files.
      copts: further flags.

    Returns:
      `copts`, and `additional_compiler_inputs` if there are any.
    """

    # No precompiled header suits OpenMP's flags, or another instruction set's.
    is_unusual = any([flag == "-fopenmp" or flag.startswith("-march") for flag in copts])
    if not _IS_MAIN or not srcs or _is_c(srcs) or is_unusual:
        return {"copts": thaw_copts(srcs) + copts}
    return {
        "additional_compiler_inputs": [Label("//tools/precompiled:library")],
        "copts": thaw_copts(srcs) + _precompiled("library") + copts,
    }

def _level():
    """Returns the flags of this package's level, or None outside the framework."""
    folders = [folder for folder in _LEVELS if (native.package_name() + "/").startswith(folder + "/")]
    return _LEVELS[max(folders)] if folders else None

def _in_batches(name, srcs, testonly):
    """Returns `srcs`, with its C++ files joined into a few."""
    files = sorted([source for source in srcs if source.endswith(".cc")])
    if len(files) < 2:
        return srcs
    count = (len(files) - 1) // _BATCH_SIZE + 1
    batches = ["%s_batch%d.cc" % (name, i) for i in range(count)]
    for i, batch in enumerate(batches):
        native.genrule(
            name = batch.removesuffix(".cc"),
            srcs = files[i * len(files) // count:(i + 1) * len(files) // count],
            outs = [batch],
            cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) >$@""",
            testonly = testonly,
            visibility = ["//visibility:private"],
        )
    others = [source for source in srcs if source not in files]
    return others + select({Label("//tools/precompiled:unbatched"): files, "//conditions:default": batches})

def thaw_cc_library(name, srcs = [], copts = [], optimised = False, **kwargs):
    """A cc_library whose headers are included as "thaw/PACKAGE/FILE".

    Args:
      name: the target's name.
      srcs: C or C++ files. The framework's C++ is compiled in batches, at its folder's level.
      copts: further flags.
      optimised: whether it is optimised fully, whatever its folder's level.
      **kwargs: passed to cc_library.
    """
    level = None if _is_c(srcs) or optimised else _level()
    attributes = compile_attributes(srcs, copts if level == None else copts + level + _BATCH_COPTS)
    kwargs.setdefault("include_prefix", "thaw/" + native.package_name())
    kwargs.setdefault("strip_include_prefix", "/" + native.package_name())
    cc_library(
        name = name,
        srcs = srcs if level == None else _in_batches(name, srcs, kwargs.get("testonly")),
        linkstatic = True,
        **(attributes | kwargs)
    )

def thaw_cc_binary(name, srcs = [], copts = [], **kwargs):
    """A cc_binary."""
    cc_binary(name = name, srcs = srcs, copts = thaw_copts(srcs) + copts, **kwargs)

def thaw_cc_test(name, srcs = [], copts = [], deps = [], size = "small", **kwargs):
    """A GoogleTest program; its `main` is supplied."""
    kwargs.setdefault("visibility", ["//:__pkg__"])  # For the test suites.
    cc_test(
        name = name,
        srcs = srcs,
        copts = thaw_copts(srcs) + UNOPTIMISED + (_precompiled("test") if _IS_MAIN else []) + copts,
        deps = deps + ["//tools/precompiled:for_tests", "@thaw_deps//:gtest_main"],
        linkstatic = True,
        size = size,
        **kwargs
    )

def thaw_cuda_library(name, srcs = [], hdrs = [], deps = [], copts = [], **kwargs):
    """A library of .cu files. Without nvcc only its headers remain.

    Args:
      name: the target's name.
      srcs: .cu files.
      hdrs: every header of the package that they or dependents include.
      deps: cc_library targets.
      copts: further flags for nvcc.
      **kwargs: passed to cc_library.
    """
    testonly = kwargs.get("testonly")
    headers = name + "_headers"
    thaw_cc_library(
        name = headers,
        hdrs = hdrs,
        deps = deps + ["@thaw_cuda//:runtime"],
        testonly = testonly,
    )
    if NVCC:
        cuda_objects(
            name = name + "_objects",
            srcs = srcs,
            deps = [headers],
            copts = NVCC_COPTS + _if_strict(["-Werror=all-warnings"]) + copts,
            testonly = testonly,
        )
    cc_library(
        name = name,
        srcs = if_cuda([name + "_objects"]),
        deps = [headers],
        linkstatic = True,
        **kwargs
    )
