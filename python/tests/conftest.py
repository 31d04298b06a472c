"""Installs the wheel, and has every test import thaw from there.

Outside Bazel, THAW_WHEEL_DIR names the wheel's folder, so that any Python can run these tests.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest

[WHEEL] = Path(os.environ.get("THAW_WHEEL_DIR", "wheel")).resolve().glob("thaw-*.whl")
SITE = tempfile.TemporaryDirectory(dir=os.environ.get("TEST_TMPDIR"))
# That is all there is to installing it; package_test.py has pip do it too.
with zipfile.ZipFile(WHEEL) as archive:
    for entry in archive.infolist():
        Path(archive.extract(entry, SITE.name)).chmod(entry.external_attr >> 16)
sys.path.insert(0, SITE.name)


def pytest_unconfigure() -> None:
    SITE.cleanup()


@pytest.fixture(scope="session")
def wheel() -> Path:
    return WHEEL


@pytest.fixture
def fresh_python() -> Callable[..., str]:
    """Runs code in a new process, which must exit cleanly and silently, and returns its output."""

    def run(code: str, **environment: str) -> str:
        result = subprocess.run(
            [sys.executable, "-c", code],
            env={**os.environ, "PYTHONPATH": SITE.name, **environment},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.strip()

    return run
