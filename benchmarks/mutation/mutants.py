"""Every small edit of a few fixed kinds to the functions of a C file.

The rules see only tokens, and choose nothing. So some mutants do not compile and others change
nothing, and it is left to the compiler to say which.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|//.*|(?s:/\*.*?\*/)|^[ \t]*#(?:.*\\\n)*.*', re.MULTILINE)
TOKEN = re.compile(r"\.?\d(?:[eE][-+]|[\w.])*|\w+|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/<>=!]=|\S")
INTEGER = re.compile(r"(0[xX][\da-fA-F]+|0|[1-9]\d*)([uUlL]*)")
REAL = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)([fFlL]?)")

PAIRS = ["< <=", "> >=", "== !=", "&& ||", "+ -", "* /", "+= -=", "*= /=", "++ --", "<< >>"]
SWAPS = {old: new for a, b in map(str.split, PAIRS) for old, new in ((a, b), (b, a))}
# A gross error, and one that a loose tolerance would hide.
FACTORS = (2, 1.001)
# What takes one turn off a loop, by the comparison in its condition.
SHORTER = {"<": " - 1", "<=": " - 1", ">": " + 1", ">=": " + 1"}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int  # Of the parentheses around it. A parenthesis is outside its own pair.


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutant:
    id: str  # Without a line number, so that a label outlasts edits elsewhere in the file.
    ops: tuple[str, ...]  # Those that run the mutated function.
    source: str


def code_of(source: str) -> str:
    """With comments, strings and directives blanked out, and every offset kept."""
    return NOT_CODE.sub(lambda match: re.sub(".", " ", match[0]), source)


def tokens_of(code: str) -> Iterator[Token]:
    depth = 0
    for match in TOKEN.finditer(code):
        depth -= match[0] == ")"
        yield Token(match[0], match.start(), match.end(), depth)
        depth += match[0] == "("


def bodies_of(code: str) -> dict[str, list[Token]]:
    """The tokens of each function, from its opening brace on."""
    tokens = list(tokens_of(code))
    bodies = {}
    name, first, braces = "", 0, 0
    for i, token in enumerate(tokens):
        if braces == 0 and token.text == "(" and token.depth == 0:
            name = tokens[i - 1].text
        if braces == 0 and token.text == "{":
            first = i
        braces += (token.text == "{") - (token.text == "}")
        if braces == 0 and token.text == "}" and tokens[first - 1].text == ")":
            bodies[name] = tokens[first:i]
    return bodies


def replacements(body: list[Token]) -> Iterator[Edit]:
    for text, start, end, _ in body:
        if text in SWAPS:
            yield Edit(start, end, SWAPS[text])
        elif number := INTEGER.fullmatch(text):
            for value in int(number[1], 0) + 1, int(number[1], 0) - 1:
                yield Edit(start, end, f"{value}{number[2]}")
        elif number := REAL.fullmatch(text):
            real = float(number[1])
            for scaled in [real * factor for factor in FACTORS] if real else [1, -1]:
                yield Edit(start, end, f"{float(f'{scaled:.15g}')}{number[2]}")


def loop_bounds(body: list[Token]) -> Iterator[Edit]:
    for i in (i for i, token in enumerate(body) if token.text == "for"):
        first, second = [j for j in range(i, len(body)) if body[j].text == ";"][:2]
        # A start that is a bare number is raised by one as a constant.
        if first > i + 2 and not (body[first - 2].text == "=" and body[first - 1].text.isdigit()):
            yield Edit(body[first].start, body[first].start, " + 1")
        change = ""
        for j in range(first + 1, second + 1):
            if body[j].depth == body[first].depth:
                if change and body[j].text in ("&&", "||", ";"):
                    yield Edit(body[j - 1].end, body[j - 1].end, change)
                    change = ""
                change = SHORTER.get(body[j].text, change)


def dropped_statements(body: list[Token]) -> Iterator[Edit]:
    """Each keeps its semicolon, so that an `if` or a loop does not take the next as its body."""
    first = 0
    for i, token in enumerate(body):
        if token.depth > 0:
            continue
        if token.text == ";" and first < i:
            yield Edit(body[first].start, token.start, "")
        ends_header = token.text == ")" and body[first].text in ("for", "if", "while", "switch")
        if ends_header or token.text in (";", "{", "}", "else", "do"):
            first = i + 1


def ops_by_function(declarations: str, bodies: dict[str, list[Token]]) -> dict[str, list[str]]:
    """The ops whose native bindings name each function, or name one that leads to it."""
    ops: dict[str, list[str]] = {name: [] for name in bodies}
    for entry in re.split(r"^ *- func: *", declarations, flags=re.MULTILINE)[1:]:
        op = re.split(r"\W", entry)[0]
        bindings = re.finditer(r"^( +)native:.*(\n\1 .*)*", entry, re.MULTILINE)
        names = [name for binding in bindings for name in re.findall(r"\w+", binding[0])]
        while names:
            name = names.pop()
            if name in bodies and op not in ops[name]:
                ops[name].append(op)
                names += [token.text for token in bodies[name]]
    return ops


def describe(code: str, edit: Edit) -> str:
    left = code[: edit.start].rpartition("\n")[2]
    right = code[edit.end :].partition("\n")[0]
    before, after = left + code[edit.start : edit.end] + right, left + edit.text + right
    return " ".join(f"{before} => {after}".split())


def mutants_of(source: str, declarations: str) -> Iterator[Mutant]:
    """Of the functions that some op runs."""
    code = code_of(source)
    bodies = bodies_of(code)
    seen: Counter[str] = Counter()
    for function, ops in ops_by_function(declarations, bodies).items():
        body = bodies[function] if ops else []
        for edit in sorted(chain(replacements(body), loop_bounds(body), dropped_statements(body))):
            name = f"{function}: {describe(code, edit)}"
            seen[name] += 1
            yield Mutant(
                id=name if seen[name] == 1 else f"{name} #{seen[name]}",
                ops=tuple(ops),
                source=source[: edit.start] + edit.text + source[edit.end :],
            )
