"""Answers the engine's requests to load and to call a Python function."""

import contextlib
import hashlib
import json
import traceback
from pathlib import Path
from typing import Any

from . import targets
from .arrays import Arrays, arrays_of
from .engine import Engine, Failure, Loan

# Frames in these say nothing of where a kernel went wrong.
_NOT_THE_USERS = (
    str(Path(__file__).parent),
    "/site-packages/",
    "/dist-packages/",
    "/thaw/_",
    "<frozen",
)
_LONGEST_MESSAGE = 400


class _BadResultError(Exception):
    def __init__(self, failure: Failure, text: str) -> None:
        super().__init__(text)
        self.failure = failure


def describe(error: BaseException) -> str:
    """One line, with the last place in the user's own code."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    # Triton's compiler quotes the source first.
    text = (lines[-1] if type(error).__name__ == "CompilationError" else lines[0]) if lines else ""
    frames = traceback.StackSummary.extract(
        traceback.walk_tb(error.__traceback__), lookup_lines=False
    )
    own = [frame for frame in frames if not any(part in frame.filename for part in _NOT_THE_USERS)]
    place = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
    return f"{type(error).__name__}{': ' if text else ''}{text[:_LONGEST_MESSAGE]}{place}"


def _as_results(returned: Any, count: int) -> list[Any]:
    if count == 0:  # It may hand back the argument that it wrote.
        return []
    results = list(returned) if isinstance(returned, tuple | list) else [returned]
    if len(results) != count:
        raise _BadResultError(Failure.NO_ARRAY, f"returns {len(results)} results, not {count}")
    return results


class Bridge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # The results of each function's last call, by address, and the bits that they had.
        self._last: dict[str, dict[int, tuple[Any, Any]]] = {}
        engine.attach(self._answer)

    def _answer(self, request: bytes, answer: int) -> None:
        loans: list[Loan] = []

        def lend(item: dict[str, Any]) -> Any:
            if not isinstance(item.get("tensor"), list) or len(item) > 1:
                return item
            loans.append(Loan(self._engine, *item["tensor"]))
            return loans[-1]

        arrays = None
        try:
            verb, folder, target, library, *rest = json.loads(
                request.decode(errors="surrogateescape"), object_hook=lend, strict=False
            )
            if verb == "survey":
                self._engine.say(answer, targets.survey(folder, target))
                return
            arrays = arrays_of(library, self._engine)
            function = targets.resolve(folder, target)
            if verb == "call":
                self._call(answer, arrays, function, target, loans, *rest)
        except _BadResultError as error:
            self._engine.say(answer, str(error), error.failure)
        except (
            BaseException
        ) as error:  # ctypes would print it, and the call would seem to have worked.
            is_memory = arrays is not None and arrays.is_out_of_memory(error)
            self._engine.say(
                answer, describe(error), Failure.OUT_OF_MEMORY if is_memory else Failure.RAISED
            )

    def _call(
        self,
        answer: int,
        arrays: Arrays,
        function: Any,
        target: str,
        loans: list[Loan],
        stream: int | None,
        count: int,
        positional: list[Any],
        keywords: dict[str, Any],
    ) -> None:
        on_gpu = stream is not None

        def convert(value: Any) -> Any:
            match value:
                case Loan():
                    return arrays.take(value, on_gpu)
                case list():
                    return [convert(each) for each in value]
                case {"complex": [real, imag]}:
                    return complex(real, imag)
                case {"dtype": name}:
                    return arrays.dtype(name)
                case {"device": name}:
                    return arrays.device(name)
                case {"generator": state}:
                    return arrays.generator(
                        int.from_bytes(hashlib.sha256(repr(state).encode()).digest()[:7]), on_gpu
                    )
            return value

        is_checking = self._engine.is_checking()
        with arrays.running(stream, loans):
            positional = convert(positional)
            keywords = {name: convert(value) for name, value in keywords.items()}
            with arrays.guarding() if is_checking else contextlib.nullcontext():
                results = _as_results(function(*positional, **keywords), count)
            for result in results:
                self._give(answer, arrays, result)
            if is_checking:
                self._watch(arrays, target, [each for each in results if arrays.is_array(each)])

    def _give(self, answer: int, arrays: Arrays, result: Any) -> None:
        if arrays.is_array(result):
            try:
                arrays.give(answer, result)
            except (TypeError, BufferError) as error:
                raise _BadResultError(
                    Failure.NO_ARRAY, f"returns an array that thaw cannot take: {error}"
                ) from error
        elif isinstance(result, int | float | complex):
            self._engine.give_number(answer, result)
        else:
            what = (
                "None" if result is None else f"a {type(result).__module__}.{type(result).__name__}"
            )
            raise _BadResultError(
                Failure.NO_ARRAY, f"returns {what.replace('builtins.', '')} in place of an array"
            )

    def _watch(self, arrays: Arrays, target: str, results: list[Any]) -> None:
        """The last results are still held, so no allocator can have reused their memory."""
        last = self._last.get(target, {})
        now = {address: each for each in results if (address := arrays.address(each)) is not None}
        self._last[target] = {address: (each, arrays.bits(each)) for address, each in now.items()}
        if not all(arrays.has_bits(*last[address]) for address in now.keys() & last.keys()):
            raise _BadResultError(Failure.REUSED, "writes over what an earlier call returned")
