"""The share of mechanical mutants of the examples' native kernels that `thaw check` catches.

survivors.json gives the id of each mutant that rightly passes, with {"label": ..., "reason": ...}.
The label is `equivalent` or `within_contract`. These are model-labelled. Any other survivor is a
miss. The exit status is 1 if there is a false alarm or a stale label.

A mutant takes about 5 processor-seconds. Results are kept by id, so start a new file of them after
changing a kernel or its declaration.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import filter as matching
from itertools import count
from pathlib import Path

from mutants import Mutant, mutants_of

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Each has an ops.yaml, and its native kernels in new.c.
EXAMPLES = {
    "c_library": ROOT / "examples/c_library",
    "cookbook": ROOT / "examples/cookbook",
    "starter": ROOT / "cli/generate/starter",
}
CAUGHT = ("native_wrong", "both_wrong", "differ")
LABELS = ("equivalent", "within_contract")
STAGES = {"blind": ["--blind"], "default": []}


class Results:
    """By id: the digest of its `object`, and its verdict in each stage. A later line prevails."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.lock = threading.Lock()
        self.of: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for line in map(json.loads, file.read_text().splitlines() if file.exists() else []):
            self.of[line["id"]] |= line

    def add(self, mutant: Mutant, key: str, value: str) -> None:
        with self.lock, self.file.open("a") as lines:
            self.of[mutant.id][key] = value
            print(json.dumps({"id": mutant.id, key: value}), file=lines)

    def caught_by(self, mutant: Mutant) -> str | None:
        return next((stage for stage in STAGES if self.of[mutant.id].get(stage) in CAUGHT), None)


def example_of(mutant: Mutant) -> str:
    return mutant.id.partition("/")[0]


def source_of(example: str) -> str:
    return (EXAMPLES[example] / "new.c").read_text()


def all_mutants() -> Iterator[Mutant]:
    for example, folder in EXAMPLES.items():
        for mutant in mutants_of(source_of(example), (folder / "ops.yaml").read_text()):
            yield replace(mutant, id=f"{example}/{mutant.id}")


def sample(mutants: list[Mutant], size: int | None, seed: int) -> list[Mutant]:
    """Drawn by a hash of the id, so that a larger sample or an edited file keeps the old draws."""
    drawn = sorted(mutants, key=lambda each: hashlib.sha256(f"{seed} {each.id}".encode()).digest())
    ids = {each.id for each in drawn[:size]}
    return [each for each in mutants if each.id in ids]


def object_digest(example: str, source: str) -> str:
    """Empty if it does not compile. A function that has lost its `return` is taken not to."""
    command = ["cc", "-O2", "-Werror=return-type", f"-I{EXAMPLES[example]}", "-xc", "-c", "-"]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "new.o"
        result = subprocess.run(
            [*command, "-o", output], input=source.encode(), capture_output=True
        )
        return "" if result.returncode else hashlib.sha256(output.read_bytes()).hexdigest()[:16]


class Checker:
    def __init__(self, thaw: str, scratch: Path, results: Results) -> None:
        self.thaw = thaw
        self.scratch = scratch
        self.results = results
        self.numbers = count()
        self.worker = threading.local()

    def verdict(self, mutant: Mutant, op: str, stage: str) -> str:
        # A worker keeps to one path, so that thaw's cache has everything but the mutated file.
        if not hasattr(self.worker, "folder"):
            self.worker.folder = self.scratch / str(next(self.numbers))
        example = example_of(mutant)
        folder = self.worker.folder / example
        shutil.copytree(
            EXAMPLES[example], folder, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        (folder / "new.c").write_text(mutant.source)
        command = [self.thaw, "check", str(folder / "ops.yaml"), "--op", op, "--backend", "cpu"]
        result = subprocess.run(
            [*command, "--jobs", "1", "--timeout", "2", "--json", "-", *STAGES[stage]],
            env=os.environ | {"THAW_CACHE_DIR": str(self.scratch / "cache")},
            capture_output=True,
            text=True,
        )
        if result.returncode == 2 and not result.stdout:
            raise SystemExit(f"{mutant.id}\n{result.stderr}")
        if not result.stdout:
            return "no_report"
        return worst([row["verdict"] for row in json.loads(result.stdout)["results"]])

    def check(self, mutant: Mutant, stage: str) -> None:
        verdicts: list[str] = []
        for op in mutant.ops:
            verdicts.append(self.verdict(mutant, op, stage))
            if verdicts[-1] in CAUGHT:
                break
        self.results.add(mutant, stage, worst(verdicts))


def worst(verdicts: list[str]) -> str:
    return max(verdicts, key=lambda verdict: (verdict in CAUGHT, verdict != "match"))


def distinct(mutants: list[Mutant], results: Results, pool: ThreadPoolExecutor) -> list[Mutant]:
    """Those that compile, to code that neither the original nor an earlier one has."""

    def compile_once(mutant: Mutant) -> str:
        if "object" not in results.of[mutant.id]:
            results.add(mutant, "object", object_digest(example_of(mutant), mutant.source))
        return results.of[mutant.id]["object"]

    seen = {object_digest(example, source_of(example)) for example in EXAMPLES}
    if "" in seen:
        raise SystemExit("cc cannot compile the unmutated kernels")
    kept = []
    for mutant, digest in zip(mutants, pool.map(compile_once, mutants), strict=True):
        if digest and digest not in seen:
            seen.add(digest)
            kept.append(mutant)
    return kept


def table(outcomes: dict[Mutant, str]) -> Iterator[str]:
    """An outcome is the stage that caught the mutant, or its label, or `missed`."""

    def line(title: str, counts: Counter[str]) -> str:
        caught = [counts["blind"], counts["blind"] + counts["default"]]
        survivors = [counts[outcome] for outcome in (*LABELS, "missed")]
        faulty = caught[1] + counts["missed"]
        shares = [f"{each / faulty:.1%}" if faulty else "-" for each in caught]
        cells = [title, counts.total(), *caught, *survivors, *shares]
        return "| " + " | ".join(map(str, cells)) + " |"

    yield (
        "| Example | Mutants | Caught blind | Caught by default | Equivalent | Within contract "
        "| Missed | Share, blind | Share, default |\n" + "|---" * 9 + "|"
    )
    for example in EXAMPLES:
        if counts := Counter(outcomes[each] for each in outcomes if example_of(each) == example):
            yield line(example, counts)
    yield line("All", Counter(outcomes.values()))


def read_labels() -> dict[str, str]:
    entries = json.loads((HERE / "survivors.json").read_text())
    for name, entry in entries.items():
        if entry.get("label") not in LABELS or not entry.get("reason"):
            raise SystemExit(f"survivors.json: {name!r} needs a reason, and a label in {LABELS}")
    return {name: entry["label"] for name, entry in entries.items()}


def measure(options: argparse.Namespace, scratch: Path) -> bool:
    labels = read_labels()
    results = Results(options.results or scratch / "results.jsonl")
    checker = Checker(options.thaw, scratch, results)
    everything = list(all_mutants())
    drawn = sample(everything, options.sample, options.seed)
    chosen = [each for each in drawn if matching(each.ops, options.only)]
    ops = sorted({(example_of(each), op) for each in chosen for op in each.ops})
    originals = [Mutant(f"{example}/{op}", (op,), source_of(example)) for example, op in ops]

    with ThreadPoolExecutor(options.jobs) as pool:

        def run(mutants: list[Mutant], stage: str, again: bool) -> None:
            due = [each for each in mutants if again or stage not in results.of[each.id]]
            list(pool.map(lambda each: checker.check(each, stage), due))

        # The default check has all of the blind one's cases, so it answers for both.
        run(originals, "default", options.again)
        alarms = [each for each in originals if results.of[each.id]["default"] != "match"]
        print(f"{len(alarms)} false alarms on {len(originals)} ops", flush=True)
        for each in alarms:
            print(f"false alarm: {each.id} is {results.of[each.id]['default']}")
        if alarms:
            return False  # Every mutant of such an op would seem to be caught.
        mutants = distinct(chosen, results, pool)
        print(f"{len(chosen)} of {len(everything)} edits give {len(mutants)} mutants", flush=True)
        run(mutants, "blind", again=False)
        run([each for each in mutants if not results.caught_by(each)], "default", options.again)

    outcomes = {each: results.caught_by(each) or labels.get(each.id, "missed") for each in mutants}
    print(*table(outcomes), sep="\n")
    for each in mutants:
        if outcomes[each] == "missed":
            print(f"missed ({results.of[each.id]['default']}): {each.id}")
    stale = labels.keys() - {each.id for each in everything if not results.caught_by(each)}
    for name in sorted(stale):
        print(f"labelled, but caught or gone: {name}")
    return not stale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thaw", default="thaw", help="the command")
    parser.add_argument("--jobs", type=int, default=1, help="how many checks to run at a time")
    parser.add_argument("--sample", type=int, help="how many edits to draw, before any is skipped")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--only", default="*", help="a glob: those of the sample that its ops run")
    parser.add_argument("--results", type=Path, help="a JSON-lines file to resume and append to")
    parser.add_argument("--again", action="store_true", help="recheck survivors and right kernels")
    parser.add_argument("--scratch", type=Path, help="a folder that keeps the builds between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.scratch or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        raise SystemExit(0 if measure(options, scratch) else 1)


if __name__ == "__main__":
    main()
