"""Python's own gzip and zlib modules, whose calls of zlib's checksums are routed from outside."""

import gzip
import json
import random
import subprocess
import sys
import zlib

import pytest
from pytest_fixtures import Command

HERE = "examples/zlib_checksums"
DATA = random.Random(0).randbytes(100_000)
# zlib makes the last checksum itself, as it compresses.
PROGRAM = """
import gzip, sys, zlib
data = sys.stdin.buffer.read()
sys.stdout.buffer.write(zlib.compress(gzip.compress(data, mtime=1) + b"%d" % zlib.adler32(data)))
"""


@pytest.fixture
def run(root):
    def run(routes, **more):
        preload = str(root / HERE / "libchecksums_preload.so")
        env = {"LD_PRELOAD": preload, "THAW_ROUTES": routes, **more}
        command = [sys.executable, "-I", "-c", PROGRAM]
        return subprocess.run(command, input=DATA, env=env, capture_output=True, check=False)

    return run


@pytest.mark.parametrize("routes", ["legacy", "shadow@100%", "native"])
def test_the_program_writes_the_same_bytes(run, routes):
    result = run(routes)
    assert result.stderr == b""
    expected = gzip.compress(DATA, mtime=1) + b"%d" % zlib.adler32(DATA)
    assert result.stdout == zlib.compress(expected)


def test_its_calls_reach_the_dispatcher(run, tmp_path):
    run("native", THAW_SHAPES_FILE=str(tmp_path / "shapes.json"))
    calls = json.loads((tmp_path / "shapes.json").read_text())["calls"]
    whole = [call for call in calls if call["arguments"]["buf"]["sizes"] == [len(DATA)]]
    assert {call["op"] for call in whole} == {"checksums/crc", "checksums/adler"}


def test_bench_shows_what_an_export_costs(root, tmp_path):
    thaw = Command(root / HERE / "checksums_thaw", tmp_path)
    assert "export crc32: " in thaw("bench", "--op", "crc", "--max-size", "16").stdout
