"""Intel MKL's vector maths, in its high-accuracy mode, and its random numbers."""

# mypy: disable-error-code="import-not-found, import-untyped"

import ctypes
from pathlib import Path

import numpy as np
from measure import Batch, repeated

# From mkl_vml_defines.h and mkl_vsl_defines.h.
VML_HA = 2
VSL_BRNG_PHILOX4X32X10 = 16 << 20
VSL_RNG_METHOD_GEOMETRIC_ICDF = 0


class Mkl:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        self.stream = ctypes.c_void_p()
        if status := self.library.vslNewStream(
            ctypes.byref(self.stream), VSL_BRNG_PHILOX4X32X10, 1
        ):
            raise RuntimeError(f"vslNewStream failed with status {status}")

    def set_num_threads(self, threads: int) -> None:
        self.library.MKL_Set_Num_Threads(threads)

    def log2(self, x: np.ndarray, out: np.ndarray) -> Batch:
        function = self.library.vmsLog2 if x.dtype == np.float32 else self.library.vmdLog2
        arguments = (x.size, *map(address, (x, out)), ctypes.c_int64(VML_HA))
        return repeated(lambda: function(*arguments))

    def geometric(self, out: np.ndarray) -> Batch:
        """It writes int32, which is all that it can, into the start of `out`."""
        arguments = (VSL_RNG_METHOD_GEOMETRIC_ICDF, self.stream, out.size, address(out))
        chance = ctypes.c_double(0.2)

        def draw() -> None:
            if status := self.library.viRngGeometric(*arguments, chance):
                raise RuntimeError(f"viRngGeometric failed with status {status}")

        return repeated(draw)


def address(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)
