"""Records what real PyTorch 1.1.0 does, for recorded_test to hold legacy_th to it.

On x86-64 Linux:

    micromamba create -n pytorch11 -c conda-forge pytorch-cpu=1.1.0 protobuf future six
    micromamba run -n pytorch11 python compat_tests/recorded/record.py

That rewrites the .txt files beside this script. The inputs are seeded, so the files change only
when the script does. That environment has Python 3.7, which limits the syntax here.

A line is a kind followed by key=value fields. Lists are separated by commas, and elements are
hexadecimal bit patterns. A `tensor` line is the input of the lines that follow it. The
kind of an op's line is its name, and `args` has the numbers that follow the input.
"""

from pathlib import Path
from typing import Iterable

import record_ops
import record_structured
import record_tensor_api

FORMAT = 1


def write(name: str, lines: Iterable[str]) -> None:
    header = ["# Written by record.py from PyTorch 1.1.0. Do not edit.", f"format number={FORMAT}"]
    Path(__file__).with_name(name).write_text("\n".join([*header, *lines]) + "\n")


if __name__ == "__main__":
    write("ops.txt", record_ops.lines())
    write("structured.txt", record_structured.lines())
    write("tensor_api.txt", record_tensor_api.lines())
