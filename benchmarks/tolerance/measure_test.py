"""A sample of the measurement: the rewrites that are hardest to tell apart."""

import subprocess
import sys

from pytest_fixtures import ROOT

HONEST = [
    "long_matmul_split_float32",
    "softmax_online_float16",
    "layer_norm_welford_float32",
    "attention_flash_float32",
    "biquad_transposed_float32",
    "fft_radix_2_bfloat16",
]
FAULTY = ["long_matmul_tf32_float32", "softmax_unshifted_float32", "layer_norm_one_pass_float32"]


def test_no_false_alarm_and_no_miss():
    script = ROOT / "benchmarks/tolerance/measure.py"
    options = ["--thaw", ROOT / "cli/thaw", "--seeds", "1", "--only", "|".join(HONEST + FAULTY)]
    output = subprocess.check_output(
        [sys.executable, "-B", script, *options, "--no-torch", "kernels.cc"],
        text=True,
    )
    assert output.endswith(f"| All | {len(HONEST)} | 0 | {len(FAULTY)} | {len(FAULTY)} |\n"), output
