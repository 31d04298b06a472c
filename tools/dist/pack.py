"""Writes the distribution's archive. The same inputs give the same bytes."""

import argparse
import fnmatch
import gzip
import io
import re
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from licences import conda_licence, cuda_licence

# 2000-01-01. Some tools take a time of 0 for a missing file.
MODIFIED = 946684800


@dataclass(frozen=True)
class Entry:
    """A file, or a symbolic link if it has a target."""

    data: bytes = b""
    executable: bool = False
    target: str = ""


def relocated(binary: str, search_path: str, environment: Path) -> Entry:
    """The program or library, made to look for its libraries in `search_path` alone."""
    with tempfile.NamedTemporaryFile() as copy:
        patchelf = environment / "bin/patchelf"
        command = [str(patchelf), "--set-rpath", search_path, "--output", copy.name, binary]
        subprocess.run(command, check=True)
        return Entry(Path(copy.name).read_bytes(), executable=True)


def find(pattern: str, header: Entry) -> str:
    """What the one group of `pattern` matches."""
    (value,) = re.findall(pattern, header.data.decode())
    return str(value)


def reachable_headers(paths: dict[str, str], patterns: list[str]) -> dict[str, Entry]:
    """Those of the named headers that match a pattern, or that one which does includes."""
    pending = [name for pattern in patterns for name in fnmatch.filter(paths, pattern)]
    found: dict[str, Entry] = {}
    while pending:
        name = pending.pop()
        if name in paths and name not in found:
            found[name] = Entry(Path(paths[name]).read_bytes())
            pending += re.findall(r'#include [<"](.*?)[>"]', found[name].data.decode())
    return found


def collect(options: argparse.Namespace) -> dict[str, Entry]:
    """Every entry, by its path below the top folder."""
    entries = {name: Entry(Path(path).read_bytes()) for path, name in options.file}
    headers = reachable_headers({name: path for path, name in options.header}, options.entry_points)
    entries |= {f"include/{name}": header for name, header in headers.items()}
    entries |= {name: Entry(target=target) for name, target in options.link}
    # The command finds its plugin beside itself, and bin/ is no place for one.
    for ending in ("", ".so", "-python.so"):
        entries[f"libexec/thaw{ending}"] = relocated(
            options.command + ending, "$ORIGIN/../lib/thaw", options.environment
        )
    for path, soname in options.library:
        entries[f"lib/{soname}"] = relocated(path, "$ORIGIN:$ORIGIN/thaw", options.environment)
        entries[f"lib/{Path(soname).stem}"] = Entry(target=soname)

    version = find(r'kVersion = "(.*)"', entries["include/thaw/core/version.h"])
    with_cuda = find(r"#define THAW_WITH_CUDA (\d)", entries["include/thaw/core/config.h"])
    for path, name in options.template:
        text = Path(path).read_text().replace("@VERSION@", version)
        entries[name] = Entry(text.replace("@WITH_CUDA@", with_cuda).encode())

    licences = {
        f"{name}.txt": conda_licence(options.environment, name) for name in options.packages
    }
    if options.nvcc:
        licences["cuda.txt"] = cuda_licence(options.nvcc)
    for name, text in licences.items():
        entries[f"share/thaw/licenses/{name}"] = Entry(text.encode())
    return entries


def write(entries: dict[str, Entry], out: Path) -> None:
    """Writes them below thaw/, in order, with no trace of who built them or when."""
    files = {PurePosixPath("thaw", name): entry for name, entry in entries.items()}
    folders = {folder for path in files for folder in path.parents if folder.name}
    with (
        out.open("wb") as raw,
        gzip.GzipFile(filename="", fileobj=raw, mode="wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for path in sorted({*files, *folders}):
            entry = files.get(path, Entry(executable=True))
            info = tarfile.TarInfo(str(path))
            info.mtime = MODIFIED
            info.mode = 0o755 if entry.executable else 0o644
            info.size = len(entry.data)
            if path in folders:
                info.type = tarfile.DIRTYPE
            elif entry.target:
                info.type, info.linkname = tarfile.SYMTYPE, entry.target
            archive.addfile(info, io.BytesIO(entry.data))


def main() -> None:
    """See the rule `archive` for the arguments."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--environment", type=Path, required=True)
    parser.add_argument("--nvcc", type=Path)
    parser.add_argument("--command", required=True)
    parser.add_argument("--packages", nargs="+", required=True)
    parser.add_argument("--entry-points", nargs="+", required=True)
    for pair in ("--file", "--header", "--library", "--link", "--template"):
        parser.add_argument(pair, nargs=2, action="append", default=[])
    options = parser.parse_args()
    write(collect(options), options.out)


if __name__ == "__main__":
    main()
