"""Timing, targets and the table."""

import math
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Does the work so many times, and returns once it is finished.
Batch = Callable[[int], object]

BATCH_SECONDS = 0.002
ROUND_SECONDS = 0.005
# What a launch costs drifts by a third within a second, so short calls take many turns.
ROUNDS = 10
FEWEST_ROUNDS = 3
# A call this long varies little, and is timed only twice; or once, if a rival is thrice as fast.
LONG_SECONDS = 0.25


def processor_name() -> str:
    return str(re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0])


def repeated(call: Callable[[], object], finish: Callable[[], object] = lambda: None) -> Batch:
    def batch(count: int) -> None:
        for _ in range(count):
            call()
        finish()

    return batch


def seconds_of(batch: Batch, count: int) -> float:
    start = time.perf_counter()
    batch(count)
    return (time.perf_counter() - start) / count


def fastest_in_round(batch: Batch, estimate: float) -> float:
    end = time.perf_counter() + ROUND_SECONDS
    best = estimate
    while True:
        best = min(best, seconds_of(batch, max(1, round(BATCH_SECONDS / best))))
        if time.perf_counter() > end:
            return best


def race(batches: Mapping[str, Batch], rivals: Sequence[str] = ()) -> dict[str, float]:
    """The seconds of each one's fastest batch. They take turns, to share the noise."""
    best = {name: seconds_of(batch, 1) for name, batch in batches.items()}
    for turn in range(ROUNDS):
        leader = min((best[name] for name in rivals), default=math.inf)
        for name, batch in batches.items():
            longest = LONG_SECONDS if turn < FEWEST_ROUNDS else ROUND_SECONDS
            if best[name] < longest or (turn == 0 and best[name] < 3 * leader):
                best[name] = fastest_in_round(batch, best[name])
    return best


@dataclass(frozen=True)
class Result:
    work: str
    where: str
    thaw: float  # Seconds, as are the next two.
    peers: Mapping[str, float]
    ceiling: float | None = None
    unit: tuple[str, float] = ("µs", 1e-6)

    def ratio(self) -> float:
        """How many times as fast as the fastest peer thaw is."""
        return min(self.peers.values()) / self.thaw

    @property
    def share(self) -> float:
        return self.ceiling / self.thaw if self.ceiling else 0


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable[[Result], bool]


def times(ratio: float) -> Target:
    return Target(f"{ratio:g}x", lambda r: r.ratio() >= ratio)


# Within 2%, which is how far two runs of one contender differ.
LEVEL = Target("level", lambda r: r.ratio() >= 0.98)

HEADER = """\
| Work | On | thaw | Peers | Ratio | Of ceiling | Target | Met |
|---|---|--:|---|--:|--:|---|---|"""


def table_row(result: Result, target: Target) -> str:
    unit, scale = result.unit
    peers = sorted(result.peers.items(), key=lambda peer: peer[1])
    fields = [
        result.work,
        result.where,
        f"{result.thaw / scale:.3g} {unit}",
        ", ".join(f"{name} {float(f'{seconds / scale:.3g}'):g}" for name, seconds in peers),
        f"{result.ratio():.2f}",
        f"{result.share:.0%}" if result.ceiling else "",
        target.text,
        "yes" if target.is_met(result) else "**no**",
    ]
    return f"| {' | '.join(fields)} |"
