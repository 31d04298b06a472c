"""How often `auto` is right about honest and faulty rewrites, beside torch.testing.assert_close.

It prints the table of docs/auto.md, and then each rewrite that `auto` got wrong.
"""

import argparse
import ctypes
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rewrites import FAMILIES, Family, Rewrite, rewrites_of

HERE = Path(__file__).resolve().parent

Failures = dict[str, list[bool]]  # By a rewrite's name, and then by seed.


def build_flags(source: str) -> tuple[list[str], list[str]]:
    """For the compiler, and for the linker."""
    if source != "gpu.cc":
        return [], ["-l:libopenblas.so.0", "-lfftw3f"] if source == "libraries.cc" else []
    from torch.utils import cpp_extension

    folders = cpp_extension.library_paths("cuda")
    return [f"-I{path}" for path in cpp_extension.include_paths("cuda")], [
        *(flag for path in folders for flag in (f"-L{path}", f"-Wl,-rpath,{path}")),
        "-Wl,--no-as-needed",
        *(f"-l{name}" for name in ("cublas", "c10", "c10_cuda", "torch_cpu", "torch_cuda")),
    ]


def build(source: str, scratch: Path) -> Path:
    library = scratch / f"{source}.so"
    if not library.exists():
        compile_flags, link_flags = build_flags(source)
        command = ["c++", "-std=c++20", "-O2", "-ffp-contract=off", "-shared", "-fPIC"]
        sources = {HERE / "kernels.cc", HERE / source}
        subprocess.run([*command, *compile_flags, *sources, *link_flags, "-o", library], check=True)
    return library


def check(thaw: str, rewrites: list[Rewrite], library: Path, seeds: int) -> Failures:
    file = library.with_name("ops.yaml")
    file.write_text(
        f"namespace: tolerance\nincludes: [kernels.h]\ninclude_dirs: ['{HERE}']\n"
        f"link: ['{library}']\nops:\n" + "".join(rewrite.entry() for rewrite in rewrites)
    )
    failures: Failures = {rewrite.name: [] for rewrite in rewrites}
    is_honest = {rewrite.name: rewrite.is_honest for rewrite in rewrites}
    for seed in range(seeds):
        command = [thaw, "check", str(file), "--seed", str(seed), "--json", "-"]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        for row in json.loads(output)["results"]:
            if row["verdict"] == "not_run":
                raise SystemExit(f"{row['op']} could not run: {row['note']}")
            # A fault is caught only if the blame falls on the rewrite alone.
            passed = row["verdict"] == "match" and not row["findings"]
            caught = row["verdict"] == "native_wrong"
            failures[row["op"]].append(not passed if is_honest[row["op"]] else caught)
            if failures[row["op"]][-1] and is_honest[row["op"]]:
                print(f"seed {seed}: {json.dumps(row)}")
    return failures


def assert_close(rewrite: Rewrite, library: Path, seed: int) -> tuple[bool, bool]:
    """Whether it fails beside the plain kernel: with the default tolerances, and with 1e-2."""
    import torch

    family = rewrite.family
    torch.manual_seed(seed)
    sizes = {symbol: size[2] for symbol, size in family.sizes.items()}
    tensors = [
        torch.randn([sizes[size] if isinstance(size, str) else size for size in shape])
        for shape in family.shapes.values()
    ]

    def call(function: str, way: str, device: str) -> torch.Tensor:
        operands = [x.to(device, getattr(torch, rewrite.dtype), copy=True) for x in tensors]
        getattr(ctypes.CDLL(str(library)), function)(
            way.encode(),
            rewrite.dtype.encode(),
            *(ctypes.c_void_p(x.data_ptr()) for x in operands),
            *map(ctypes.c_int64, sizes.values()),
            None,
        )
        return operands[-1].cpu()

    new = call(family.function, rewrite.way, "cuda" if family.on_gpu else "cpu")
    old = call(family.plain or family.function, "plain", "cpu")

    def fails(tolerance: float | None) -> bool:
        try:
            torch.testing.assert_close(new, old, rtol=tolerance, atol=tolerance)
        except AssertionError:
            return True
        return False

    return fails(None), fails(1e-2)


def table(rewrites: list[Rewrite], methods: list[Failures]) -> Iterator[str]:
    def line(title: str, chosen: list[Rewrite]) -> str:
        honest = [each.name for each in chosen if each.is_honest]
        faulty = [each.name for each in chosen if not each.is_honest]
        alarms = [sum(any(method[name]) for name in honest) for method in methods]
        caught = [sum(method[name][0] for name in faulty) for method in methods]
        return (
            "| " + " | ".join(map(str, [title, len(honest), *alarms, len(faulty), *caught])) + " |"
        )

    for family in FAMILIES:
        if chosen := [each for each in rewrites if each.family is family]:
            yield line(family.name, chosen)
    yield line("All", rewrites)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thaw", default="thaw", help="the command")
    parser.add_argument("--seeds", type=int, default=20, help="of each honest rewrite")
    parser.add_argument("--only", default="", help="a pattern, such as 'softmax_.*_float16'")
    parser.add_argument("--no-torch", action="store_true", help="leave out assert_close")
    parser.add_argument("sources", nargs="+", choices=sorted({f.source for f in FAMILIES}))
    options = parser.parse_args()

    def chosen(family: Family) -> list[Rewrite]:
        return [each for each in rewrites_of(family) if re.match(options.only, each.name)]

    everything: list[Rewrite] = []
    methods: list[Failures] = [{}] if options.no_torch else [{}, {}, {}]
    with tempfile.TemporaryDirectory() as scratch:
        for source in options.sources:
            library = build(source, Path(scratch))
            rewrites = [each for f in FAMILIES if f.source == source for each in chosen(f)]
            everything += rewrites
            for is_honest, seeds in (True, options.seeds), (False, 1):
                group = [each for each in rewrites if each.is_honest == is_honest]
                methods[0] |= check(options.thaw, group, library, seeds) if group else {}
                for each in [] if options.no_torch else group:
                    results = [assert_close(each, library, seed) for seed in range(seeds)]
                    methods[1][each.name] = [default for default, _ in results]
                    methods[2][each.name] = [loose for _, loose in results]
    print(*table(everything, methods), sep="\n")
    for each in everything:
        if any(methods[0][each.name]) == each.is_honest:
            print("false alarm:" if each.is_honest else "missed:", each.name)


if __name__ == "__main__":
    main()
