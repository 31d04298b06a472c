"""The wheel's programs and libraries, made to find each other wherever it is installed."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

ENGINE = "_engine"
# What manylinux lets a wheel expect of the system, as far as thaw uses it.
SYSTEM_LIBRARY = re.compile(r"(ld-linux[-\w]*|lib(c|dl|gcc_s|m|pthread|rt))\.so\.\d+")
# They keep their sonames, so that thaw and PyTorch share whichever OpenMP is loaded first. Two
# pools of threads would spin on each other's cores, and a call would take milliseconds.
LIBRARIES = ("libgomp.so.1", "libgmp.so.10", "libmpfr.so.6", "libsleef.so.3")
# For the command alone. It is no older than any compiler that the command may be given.
CXX_LIBRARY = "libstdc++.so.6"


def gather(extension: Path, command: Path, environment: Path, folder: Path) -> list[Path]:
    """Copies them all below `folder`. The extension comes first."""
    engine = folder / ENGINE
    (engine / "cxx").mkdir(parents=True)
    own = {folder / extension.name: (extension, f"$ORIGIN/{ENGINE}")}
    for ending, search_path in (
        ("", "$ORIGIN:$ORIGIN/cxx"),
        (".so", "$ORIGIN"),
        ("-python.so", "$ORIGIN"),
    ):
        own[engine / f"thaw{ending}"] = (Path(f"{command}{ending}"), search_path)
    others = {engine / name: environment / "lib" / name for name in LIBRARIES}
    others[engine / "cxx" / CXX_LIBRARY] = environment / "lib" / CXX_LIBRARY
    for copy, (original, search_path) in own.items():
        shutil.copyfile(original, copy)
        # The command names the places in the bundled kernels by their symbols.
        subprocess.run(
            ["strip", "--strip-debug" if copy.name == "thaw.so" else "--strip-all", copy],
            check=True,
        )
        # In place of the folders in which Bazel had the libraries.
        subprocess.run(
            [environment / "bin/patchelf", "--force-rpath", "--set-rpath", search_path, copy],
            check=True,
        )
    for copy, original in others.items():
        subprocess.run(["strip", "-o", copy, original], check=True)
    return [*own, *others]


def platform_tag(binaries: list[Path]) -> str:
    """The manylinux tag that the binaries earn, or the plain one if they need more of a system."""
    command = ["readelf", "--wide", "--dynamic", "--version-info", *map(str, binaries)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", listing)) - {path.name for path in binaries}
    if not all(SYSTEM_LIBRARY.fullmatch(library) for library in needed):
        return f"linux_{platform.machine()}"
    minor = max(int(number) for number in re.findall(r"Name: GLIBC_2\.(\d+)", listing))
    return f"manylinux_2_{minor}_{platform.machine()}"
