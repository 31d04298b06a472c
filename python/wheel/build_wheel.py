"""Packs the package, its extension and the command into a wheel that needs nothing but glibc."""

import argparse
import base64
import hashlib
import importlib.util
import sys
import tempfile
import zipfile
from pathlib import Path

import binaries
from licences import conda_licence, cuda_licence

# The C++ library is the compiler's, under the same terms as conda's libstdcxx.
BUNDLED_PACKAGES = (
    "cli11",
    "cloudpickle",
    "dlpack",
    "eigen",
    "fmt",
    "gmp",
    "libboost-headers",
    "libgomp",
    "libhwy",
    "libstdcxx",
    "mpfr",
    "nanobind",
    "nlohmann_json",
    "sleef",
    "yaml",
)
ROBIN_MAP = "lib/python3.12/site-packages/nanobind/ext/robin_map/include/tsl/robin_map.h"
CLOUDPICKLE = "lib/python3.12/site-packages/cloudpickle"


def find_licences(environment: Path, nvcc: Path | None) -> dict[str, str]:
    """Those of what is compiled into the wheel or copied into it, by file name."""
    texts = {package: conda_licence(environment, package) for package in BUNDLED_PACKAGES}
    texts["robin-map"] = (environment / ROBIN_MAP).read_text("utf-8").partition("#ifndef")[0]
    if nvcc:
        texts["cuda"] = cuda_licence(nvcc)
    return {f"{name}.txt": text for name, text in sorted(texts.items())}


def read_version(module: Path) -> str:
    """Asks the extension, which also proves that it loads."""
    spec = importlib.util.spec_from_file_location("_core", module)
    if spec is None or spec.loader is None:
        sys.exit(f"{module} is not an extension of this Python")
    core = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(core)
    return str(core.__version__)


def metadata(version: str, licences: list[str], description: str) -> str:
    headers = [
        "Metadata-Version: 2.4",
        "Name: thaw",
        f"Version: {version}",
        "Summary: Checks a rewritten numeric kernel against the old one, and routes calls",
        "Requires-Python: >=3.12",
        "Classifier: Operating System :: POSIX :: Linux",
        "Classifier: Typing :: Typed",
        *(f"License-File: {name}" for name in licences),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*headers, "", description])


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(path: Path, files: dict[str, bytes], record: str) -> None:
    """The same files always give the same bytes: each has ZipInfo's default date."""
    lines = [record_line(name, content) for name, content in files.items()]
    files = {**files, record: "".join([*lines, f"{record},,\n"]).encode()}
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"\x7fELF") else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--out", "--environment", "--extension", "--command", "--description"):
        parser.add_argument(flag, type=Path, required=True)
    parser.add_argument("--nvcc", type=Path)
    parser.add_argument("--file", nargs=2, action="append", metavar=("PATH", "NAME"))
    options = parser.parse_args()

    files = {name: Path(path).read_bytes() for path, name in options.file}
    for path in sorted((options.environment / CLOUDPICKLE).glob("*.py")):
        files[f"thaw/_cloudpickle/{path.name}"] = path.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        copies = binaries.gather(
            options.extension, options.command, options.environment, Path(folder)
        )
        tag = f"cp312-abi3-{binaries.platform_tag(copies)}"
        version = read_version(copies[0])
        files |= {f"thaw/{path.relative_to(folder)}": path.read_bytes() for path in copies}

    licences = find_licences(options.environment, options.nvcc)
    texts = {f"licenses/{name}": text for name, text in licences.items()}
    texts["METADATA"] = metadata(version, list(licences), options.description.read_text("utf-8"))
    texts["WHEEL"] = f"Wheel-Version: 1.0\nGenerator: thaw\nRoot-Is-Purelib: false\nTag: {tag}\n"
    texts["entry_points.txt"] = "[console_scripts]\nthaw = thaw._command:main\n"
    info = f"thaw-{version}.dist-info"
    files |= {f"{info}/{name}": text.encode() for name, text in texts.items()}
    write_wheel(options.out / f"thaw-{version}-{tag}.whl", files, f"{info}/RECORD")


if __name__ == "__main__":
    main()
