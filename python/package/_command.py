"""Runs the thaw command that comes with the package."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ._core import Error

PROGRAM = Path(__file__).resolve().with_name("_engine") / "thaw"
RUNTIME = PROGRAM.with_name("thaw-python.so")
_PROGRESS = ("checking: ", "sweeping ")


def _environment() -> dict[str, str]:
    return {"THAW_PYTHON": sys.executable, **os.environ}


def main() -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(PROGRAM, ["thaw", *sys.argv[1:]], _environment())


def run(arguments: Sequence[str], declarations: str = "", nursery: int | None = None) -> str:
    """Returns what it prints, whether or not it has a finding. It reads `declarations` as `-`."""
    environment = _environment()
    # A pytest that Bazel shards would otherwise get a share of each of its checks.
    environment.pop("TEST_TOTAL_SHARDS", None)
    if nursery is not None:
        environment["THAW_NURSERY"] = str(nursery)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(declarations.encode(errors="surrogateescape"))
        given.seek(0)
        complaints = []
        with subprocess.Popen(
            ["thaw", *arguments],
            executable=PROGRAM,
            env=environment,
            stdin=given,
            stdout=printed,
            stderr=subprocess.PIPE,
            pass_fds=[] if nursery is None else [nursery],
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    if line.startswith(_PROGRESS):
                        print("thaw:", line, end="", file=sys.stderr)
                    else:
                        complaints.append(line)
            except BaseException:
                process.kill()
                raise
        if process.returncode not in (0, 1):
            raise Error(
                "".join(complaints).strip().removeprefix("thaw: ")
                or f"the thaw command ended with status {process.returncode}"
            )
        printed.seek(0)
        return printed.read().decode(errors="replace")
