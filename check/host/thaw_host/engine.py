"""The functions of dispatch/python_host.h, and the memory that crosses them."""

import ctypes
import enum
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_void_p, py_object
from typing import Any

_Host = ctypes.CFUNCTYPE(None, c_char_p, c_void_p)

# A capsule keeps the address of its name, and not a copy.
_FRESH = b"dltensor"
_USED = b"used_dltensor"


def _declare(library: ctypes.CDLL, name: str, result: Any, *parameters: Any) -> Any:
    function = library[name]
    function.restype, function.argtypes = result, parameters
    return function


_new_capsule = _declare(ctypes.pythonapi, "PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
_open_capsule = _declare(ctypes.pythonapi, "PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
_rename_capsule = _declare(ctypes.pythonapi, "PyCapsule_SetName", c_int, py_object, c_char_p)


class Failure(enum.IntEnum):
    NONE = 0
    RAISED = 1
    OUT_OF_MEMORY = 2
    NO_ARRAY = 3
    REUSED = 4


class Loan:
    """A tensor of thaw's. It goes back when this is dropped, unless a library has taken it over."""

    def __init__(
        self,
        engine: "Engine",
        managed: int,
        address: int,
        dtype: str,
        sizes: list[int],
        strides: list[int],
    ) -> None:
        self._release = engine.release
        self._managed: int | None = managed
        self.address = address
        self.dtype = dtype
        self.sizes = sizes
        self.strides = strides

    def __del__(self) -> None:
        if self._managed is not None:
            self._release(self._managed)

    def hand_over(self) -> object:
        """A DLPack capsule, which must be consumed."""
        managed, self._managed = self._managed, None
        return _new_capsule(managed, _FRESH, None)


class Engine:
    def __init__(self, path: str, mode: int = ctypes.RTLD_LOCAL) -> None:
        self._library = library = ctypes.CDLL(path, mode)
        self._give = _declare(library, "thawpy_give", None, c_void_p, c_void_p, c_char_p, c_void_p)
        self._give_number = _declare(library, "thawpy_give_number", None, c_void_p, c_char_p)
        self._say = _declare(library, "thawpy_say", None, c_void_p, c_int, c_char_p)
        self._allocate = _declare(library, "thawpy_allocate", c_void_p, c_int64, c_int)
        self._data = _declare(library, "thawpy_data", c_void_p, c_void_p)
        self.release = _declare(library, "thawpy_release", None, c_void_p)
        self.is_checking: Callable[[], int] = _declare(library, "thawpy_is_checking", c_int)

    def attach(self, host: Callable[[bytes, int], None]) -> None:
        callback = _Host(host)
        ctypes.pythonapi.Py_IncRef(py_object(callback))  # The engine keeps it to the end.
        _declare(self._library, "thawpy_attach", None, _Host)(callback)

    def serve(self) -> None:
        """Makes this process a worker, and does not return."""
        self._library.thawpy_serve()

    def give(
        self, answer: int, capsule: object, dtype: str | None = None, source: object = None
    ) -> None:
        managed = _open_capsule(capsule, _FRESH)
        _rename_capsule(capsule, _USED)
        self._give(
            answer, managed, dtype and dtype.encode(), None if source is None else id(source)
        )

    def give_number(self, answer: int, number: complex) -> None:
        self._give_number(answer, f"{number.real!r} {number.imag!r}".encode())

    def say(self, answer: int, text: str, failure: Failure = Failure.NONE) -> None:
        self._say(answer, failure, text.replace("\0", " ").encode(errors="backslashreplace"))

    def allocate(self, count: int, on_gpu: bool) -> Loan | None:
        """That many poisoned bytes between guards, if a check is under way on this thread."""
        managed = self._allocate(count, on_gpu)
        return Loan(self, managed, self._data(managed), "uint8", [count], [1]) if managed else None
