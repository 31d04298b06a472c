"""What the bridge needs of an array library."""

import abc
import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from .engine import Engine, Loan


class Arrays(abc.ABC):
    # The functions that return new memory, as (owner, name, whether they clear it).
    allocators: ClassVar[tuple[tuple[Any, str, bool], ...]] = ()

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @abc.abstractmethod
    def take(self, loan: Loan, on_gpu: bool) -> Any:
        """An array in the loan's memory."""

    @abc.abstractmethod
    def give(self, answer: int, array: Any) -> None:
        """Adds the array to the results."""

    @abc.abstractmethod
    def is_array(self, value: object) -> bool: ...

    @abc.abstractmethod
    def dtype(self, name: str) -> object: ...

    @abc.abstractmethod
    def device(self, name: str) -> object: ...

    @abc.abstractmethod
    def generator(self, seed: int, on_gpu: bool) -> object: ...

    def running(
        self, stream: int | None, loans: list[Loan]
    ) -> contextlib.AbstractContextManager[object]:
        """The setting of a call. `stream` is None on the CPU."""
        return contextlib.nullcontext()

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(error, MemoryError)

    def address(self, array: Any) -> int | None:
        """Of the first element, if there is one and it could be written."""
        return None

    def bits(self, array: Any) -> Any:
        """A copy to give to `has_bits`."""
        return array

    def has_bits(self, array: Any, bits: Any) -> bool:
        return True

    def guard(self, array: Any, allocate: Callable[[int, bool], Loan | None], clear: bool) -> Any:
        """An array like this new one, in memory from `allocate` if that will do."""
        return array

    @contextlib.contextmanager
    def guarding(self) -> Iterator[None]:
        """Puts what a kernel allocates under the check's poison and guards."""
        bytes_left, arrays_left = 128 << 20, 32

        def allocate(count: int, on_gpu: bool) -> Loan | None:
            nonlocal bytes_left, arrays_left
            if not 0 < count <= bytes_left or arrays_left == 0:
                return None
            bytes_left, arrays_left = bytes_left - count, arrays_left - 1
            return self.engine.allocate(count, on_gpu)

        def guarded(original: Callable[..., Any], clear: bool) -> Callable[..., Any]:
            @functools.wraps(original)
            def function(*arguments: Any, **keywords: Any) -> Any:
                array = original(*arguments, **keywords)
                return array if "out" in keywords else self.guard(array, allocate, clear)

            return function

        with contextlib.ExitStack() as undo:
            for owner, name, clear in self.allocators:
                original = getattr(owner, name)
                undo.callback(setattr, owner, name, original)
                setattr(owner, name, guarded(original, clear))
            yield


@functools.cache
def arrays_of(library: str, engine: Engine) -> Arrays:
    """`library` is "numpy", "torch" or "jax", and is imported only now."""
    arrays: Arrays = importlib.import_module(f".{library}_arrays", __package__).Library(engine)
    return arrays
