"""Tells the engine when a worker is compiling, which may take minutes and is no hang."""

import os
import sys
import threading
import time
from types import FrameType

# As in check/run/process.cc.
SIGN = b"\x05"
LONGEST_COMPILATION = 600
# A thread with a frame in one of these is importing or compiling.
_COMPILERS = (
    "<frozen importlib",
    "/jax/_src/compiler.py",
    "/numba/core/compiler",
    "/torch/_dynamo/convert_frame.py",
    "/torch/_inductor/compile_fx.py",
    "/torch/utils/cpp_extension.py",
    "/triton/compiler/",
    "/triton/runtime/build.py",
)


def _is_compiling(frame: FrameType | None) -> bool:
    while frame is not None and not any(part in frame.f_code.co_filename for part in _COMPILERS):
        frame = frame.f_back
    return frame is not None


def _watch() -> None:
    while True:
        time.sleep(0.5)
        if any(map(_is_compiling, sys._current_frames().values())):
            os.write(2, SIGN)


def start() -> None:
    threading.Thread(target=_watch, daemon=True).start()
