load("//tools:defs.bzl", "thaw_cc_test")

# record.py writes the data. It needs PyTorch 1.1.0, so it is no part of the build.
thaw_cc_test(
    name = "recorded_test",
    srcs = [
        "ops_test.cc",
        "recording.cc",
        "recording.h",
        "replay.h",
        "structured_test.cc",
        "tensor_api_test.cc",
    ],
    data = [
        "ops.txt",
        "structured.txt",
        "tensor_api.txt",
    ],
    deps = ["//legacy_th"],
)
