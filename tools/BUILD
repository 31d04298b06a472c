load(":cuda.bzl", "cuda_archs_flag")

# sm_NN is machine code for that GPU; compute_NN is PTX, which runs on that GPU and all later ones.
cuda_archs_flag(
    name = "cuda_archs",
    build_setting_default = [
        "compute_75",
        "sm_90",
    ],
    visibility = ["//visibility:public"],
)

# --config=strict, under which warnings are errors.
config_setting(
    name = "strict",
    define_values = {"thaw_warnings": "errors"},
    visibility = ["//visibility:public"],
)

exports_files(["pytest_fixtures.py"])

# The framework, lowest layer first, as in docs/architecture.md.
LAYERS = [
    "core",
    "dispatch",
    "c_api",
    "spec",
    "codegen",
    "check",
    "evidence",
    "cli",
]

# Who may use a layer's insides: itself, those that follow it, and the fuzzers. The bundled migration
# is in none of these groups, and so sees only what any user does.
[
    package_group(
        name = layer + "_and_up",
        packages = ["//%s/..." % folder for folder in LAYERS[i:] + ["fuzz"]],
    )
    for i, layer in enumerate(LAYERS)
]

# Build steps that write something from the declarations.
package_group(
    name = "generators",
    packages = [
        "//aten_native/prototypes",
        "//docs/...",
        "//python/generator",
        "//th_shim/generator",
    ],
)

# Every workspace and package but the framework's, which names no op and knows nothing of TH.
package_group(
    name = "users",
    packages = ["public"] + ["-//%s/..." % layer for layer in LAYERS],
)
