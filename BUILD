load("//python/wheel:defs.bzl", "thaw_wheel")
load("//tools/dist:defs.bzl", "distribution")

exports_files([
    "environment.yml",
    "pyproject.toml",
])

# The command with the bundled ops. //cli:thaw has none, and builds far sooner.
alias(
    name = "thaw",
    actual = "//ops:ops_thaw",
    visibility = ["//visibility:public"],
)

thaw_wheel(
    name = "wheel",
    # Packing it imports the module, and Python has no sanitizer.
    tags = ["no_sanitizer"],
    visibility = ["//:__subpackages__"],
)

distribution(
    name = "dist",
    out = "thaw.tar.gz",
)

# The unit tests of the framework, which all pass with --config=asan.
test_suite(
    name = "framework_tests",
    tests = [
        ":runtime_tests",
        "//check/agreement_tests:agreement_test",
        "//check/build:plan_test",
        "//check/cases:sampler_test",
        "//check/judge:judge_test",
        "//check/listing:listing_test",
        "//check/oracle:oracle_test",
        "//check/report:report_test",
        "//check/search:search_test",
        "//codegen:codegen_test",
        "//dispatch/call_tests:call_test",
        "//dispatch/cases:cases_test",
        "//dispatch/compare:compare_test",
        "//spec:spec_test",
    ],
)

# Those of tensors, routes and the C ABI, which run in a user's program. CI sanitizes them.
test_suite(
    name = "runtime_tests",
    tests = [
        ":thread_tests",
        "//c_api:c_api_test",
        "//dispatch:shapes_test",
        "//dispatch/tests:allocation_test",
        "//dispatch/tests:device_test",
        "//dispatch/tests:dispatch_test",
    ],
)

# Those in which threads run at once. CI runs them with --config=tsan too.
test_suite(
    name = "thread_tests",
    tests = [
        "//aten_native/cpu:parallel_test",
        "//core:core_test",
        "//dispatch/tests:threads_test",
    ],
)
