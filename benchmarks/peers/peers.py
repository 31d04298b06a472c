"""Times thaw beside its peers and beside the memory's ceilings, and prints a Markdown table.

It needs thaw's wheel, PyTorch, NumPy and SciPy, 8 GB of memory, and the outputs of
`./bazelw build //benchmarks/peers`. JAX and MKL take part if they are there.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import itertools
import os
import re
import sys
import tempfile
from pathlib import Path

import compiled
import cpu_rows
import cuda_rows
import numpy as np
import overhead
import scipy
import torch
from measure import HEADER, processor_name, table_row
from mkl_peer import Mkl

CHECKOUT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", default="", help='a regular expression to find in "WORK | ON"')
    parser.add_argument("--avx2", action="store_true", help="hold every library to AVX2")
    parser.add_argument("--mkl", type=Path, help="the path of libmkl_rt.so")
    parser.add_argument(
        "--built",
        type=Path,
        default=CHECKOUT / "bazel-bin/benchmarks/peers",
        help="the folder with the outputs of //benchmarks/peers",
    )
    return parser.parse_args()


def restart_held_to_avx2() -> None:
    """Each library reads its variable as it is loaded."""
    features = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    variables = {
        "THAW_ISA": "avx2",
        "ATEN_CPU_CAPABILITY": "avx2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": " ".join(f for f in features if re.search("512|V4", f)),
    }
    os.execve(sys.executable, sys.orig_argv, os.environ | variables)


def main() -> None:
    arguments = parse_arguments()
    if arguments.avx2 and os.environ.get("ATEN_CPU_CAPABILITY") != "avx2":
        restart_held_to_avx2()
    if not (arguments.built / "thaw_calls").exists():
        sys.exit(f"{arguments.built} has no thaw_calls: run ./bazelw build //benchmarks/peers")

    processor = Path("/proc/cpuinfo").read_text()
    isa = "avx512" if "avx512bw" in processor and not arguments.avx2 else "avx2"
    cores = len(os.sched_getaffinity(0))
    has_gpu = torch.cuda.is_available() and (arguments.built / "libceilings_cuda.so").exists()
    print(f"CPU: {processor_name()}, {cores} threads")
    print(f"GPU: {torch.cuda.get_device_name() if has_gpu else 'none, so its rows were not run'}")
    print(f"PyTorch {torch.__version__}, NumPy {np.__version__}, SciPy {scipy.__version__}")
    absent = ["JAX"] * (not compiled.HAS_JAX) + ["MKL"] * (not arguments.mkl)
    print(f"Peers that are absent: {', '.join(absent) or 'none'}\n")
    print(HEADER)

    mkl = Mkl(arguments.mkl) if arguments.mkl else None
    wanted = re.compile(arguments.rows).search
    with tempfile.TemporaryDirectory() as scratch:
        for result, target in itertools.chain(
            cpu_rows.rows(arguments.built, isa, mkl, sorted({1, cores}), wanted),
            cuda_rows.rows(arguments.built, wanted) if has_gpu else [],
            overhead.rows(arguments.built, Path(scratch), has_gpu, wanted),
        ):
            print(table_row(result, target), flush=True)


if __name__ == "__main__":
    main()
