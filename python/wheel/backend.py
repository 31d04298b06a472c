"""Lets pip build the wheel, as PEP 517 says. It needs only what ./bazelw does."""

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

BAZEL = "./bazelw"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip would find this out only from the finished wheel.
    if sys.version_info < (3, 12):  # noqa: UP036
        sys.exit(f"thaw needs Python 3.12 or later, and this is {sys.version.split()[0]}")
    if Path("bazel-bin").exists():  # A checkout that has been built in.
        return _build([BAZEL], wheel_directory)
    # pip may have cloned this folder for the occasion, so neither a server nor gigabytes are left.
    with tempfile.TemporaryDirectory(prefix="thaw-build-") as base:
        bazel = [BAZEL, f"--output_base={base}"]
        try:
            return _build(bazel, wheel_directory, "--experimental_convenience_symlinks=ignore")
        finally:
            subprocess.run([*bazel, "shutdown"], check=False)


def _build(bazel: list[str], wheel_directory: str, *flags: str) -> str:
    subprocess.run([*bazel, "build", *flags, "//:wheel"], check=True)
    info = subprocess.run(
        [*bazel, "info", "bazel-bin"], check=True, stdout=subprocess.PIPE, text=True
    )
    [wheel] = Path(info.stdout.strip(), "wheel").glob("*.whl")
    shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    [version] = re.findall(r'kVersion = "(.*)"', Path("core/version.h").read_text("utf-8"))
    name = f"thaw-{version}"
    tracked = subprocess.run(
        ["git", "ls-files", "-z"], check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    with (
        tempfile.NamedTemporaryFile("w") as info,
        tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive,
    ):
        print(f"Metadata-Version: 2.4\nName: thaw\nVersion: {version}", file=info, flush=True)
        archive.add(info.name, f"{name}/PKG-INFO")
        for path in filter(None, tracked.split("\0")):
            archive.add(path, f"{name}/{path}")
    return f"{name}.tar.gz"
