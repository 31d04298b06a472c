"""Writes declarations as YAML."""

import json
import numbers
import os
import re
from collections.abc import Mapping

_PLAIN = re.compile(r"[A-Za-z_][\w.]*")
_PLAIN_ON_ITS_LINE = re.compile(r"[A-Za-z_][^:#\"'\x00-\x1f\x7f-\U0010ffff]*[\w)\]]")
_NOT_TEXT = {"null", "true", "false", "yes", "no", "on", "off"}
_WIDEST = 76


def _flow(value: object, plain: re.Pattern[str] = _PLAIN) -> str:
    match value:
        case None | bool():
            return json.dumps(value)
        case str():
            is_plain = plain.fullmatch(value) and value.lower() not in _NOT_TEXT
            return value if is_plain else json.dumps(value, ensure_ascii=False)
        case numbers.Integral():
            return str(int(value))
        case numbers.Real():
            return repr(float(value))
        case Mapping():
            return (
                "{" + ", ".join(f"{_flow(key)}: {_flow(each)}" for key, each in value.items()) + "}"
            )
        case list() | tuple():
            return "[" + ", ".join(map(_flow, value)) + "]"
        case os.PathLike():
            return _flow(os.fsdecode(value))
    if type(value).__name__ == "dtype" or type(value).__name__.endswith("DType"):
        return _flow(str(value))
    if isinstance(value, type) and value.__module__.startswith(("numpy", "jax")):
        return _flow(value.__name__)
    raise TypeError(f"a declaration cannot hold a {type(value).__name__}: {value!r}")


def _lines(entries: Mapping[object, object]) -> list[str]:
    lines = []
    for key, value in entries.items():
        text = _flow(value, _PLAIN_ON_ITS_LINE)
        if isinstance(value, Mapping) and len(text) > _WIDEST:
            lines += [f"{_flow(key)}:", *(f"  {line}" for line in _lines(value))]
        elif (
            key == "ops"
            and isinstance(value, list | tuple)
            and value
            and all(isinstance(op, Mapping) and op for op in value)
        ):
            lines += [
                "ops:",
                *(
                    ("  - " if i == 0 else "    ") + line
                    for op in value
                    for i, line in enumerate(_lines(op))
                ),
            ]
        else:
            lines.append(f"{_flow(key)}: {text}")
    return lines


def dump(declarations: Mapping[str, object]) -> str:
    return "".join(f"{line}\n" for line in _lines(dict(declarations.items())))
