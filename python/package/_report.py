"""What a check has found."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The JSON report leaves these out where they would be empty.
_LISTS = ("remarks", "sanitizers", "isas")
_OPTIONAL = (
    "candidate",
    "note",
    "coverage",
    "legacy_coverage",
    "tolerance_used",
    "legacy_worst",
    "native_worst",
    "legacy_finite_error",
    "native_finite_error",
    "location",
    "case",
    "replay",
    "reproducer",
    "call",
    "cases",
    "settings",
    "output",
    "index",
    "element",
    "inputs",
)


class Record(dict[str, Any]):
    """An object of the JSON report, whose fields are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in _LISTS or name in _OPTIONAL:
            return self.get(name, [] if name in _LISTS else None)
        raise AttributeError(f"there is no field {name!r}; there are {', '.join(self)}")


class Report:
    """Printing it gives the table and the findings. It is true if the check has passed."""

    def __init__(self, json: Record, text: str) -> None:
        self.json = json
        self.passed: bool = json["passed"]
        self.results: list[Record] = json["results"]
        # These are from `compare`: what it inferred, as YAML, and the rows of `thaw bench`.
        self.declaration: str | None = None
        self.timing: list[Record] | None = None
        self.speedup: float | None = None
        self._text = text

    @property
    def findings(self) -> list[Record]:
        """Those of every row."""
        return [finding for row in self.results for finding in row["findings"]]

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(f"thaw's check failed\n\n{self}")

    def write_declaration(self, path: str | os.PathLike[str]) -> None:
        """Writes what `compare` inferred to a new file, for you to edit and to give to `check`."""
        if self.declaration is None:
            raise ValueError("only a report of `compare` has a declaration to write")
        with Path(path).open("x", encoding="utf-8") as file:
            file.write(self.declaration)

    def _add_reproducers(
        self, write: Callable[[Record, Record], str | None], keep_replay: bool
    ) -> None:
        for row in self.results:
            for finding in row["findings"]:
                line = f"    {finding.replay}\n"
                if finding.case is None or (code := write(row, finding)) is None:
                    continue
                finding["reproducer"] = code
                lines = "".join(f"      {each}\n" for each in code.splitlines())
                self._text = self._text.replace(
                    line, f"{line if keep_replay else ''}    to reproduce it:\n{lines}"
                )
                if not keep_replay:
                    del finding["replay"]

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    __repr__ = __str__
