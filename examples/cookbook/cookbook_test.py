"""Each entry of the cookbook passes its kernels, and catches a slip that such a kernel invites."""

import json
import re
import shutil
import textwrap

import pytest
from pytest_fixtures import ROOT, Command

HERE = ROOT / "examples/cookbook"

# What to replace in new.c, and with what.
SLIPS = {
    # Only a tile that is neither first in its row nor in its column loses its last term.
    "matmul": (
        "p < least(first_p + kTile, k);",
        "p < least(first_p + kTile, k - (first_p && first_j && i > 63));",
    ),
    "conv2d": ("(stride - 1 - offset) / stride", "(stride - offset) / stride"),
    "softmax": ("if (x[i] == -INFINITY) continue;", ""),
    "layer_norm": ("squares / (float)n + eps", "squares / (float)(n - (n > 99)) + eps"),
    "attention": ("total * shrink + share", "total * (j == 64 ? 1 : shrink) + share"),
    "rope": ("sinf((float)position[row]", "sinf((float)(position[row] & 4095)"),
    "adamw_": ("(sqrtf(v[i]) * correction + 1e-8F)", "((sqrtf(v[i]) + 1e-8F) * correction)"),
    "quantize": ("rintf(x[i] * inverse)", "truncf(x[i] * inverse)"),
    "block_dot": ("(float)block->q[i] * *x++", "fmaxf(block->q[i], -127) * *x++"),
    "embedding": ("table + index[i] * d", "table + (uint8_t)index[i] * d"),
    "top_k": (
        "if (place < k) index[place] = i;",
        "if (place < k && (i < k || i < n - 1)) index[place] = i;",
    ),
    "keep_positive": ("kept += x[i] > 0;", "kept += !(x[i] <= 0);"),
    "resonate": (
        "  for (size_t i = 0; i < n; ++i) {\n    const double next",
        "  if (n == 1) filter->s2 = 0;\n  for (size_t i = 0; i < n; ++i) {\n    const double next",
    ),
}


def verdicts(result, backend="cpu"):
    rows = json.loads(result.stdout)["results"]
    return {row["op"]: row["verdict"] for row in rows if row["backend"] == backend}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    thaw = Command(ROOT / "cli/thaw", tmp_path_factory.mktemp("right"))
    return thaw("check", HERE / "ops.yaml", "--json", "-")


def test_the_kernels_match(report):
    assert verdicts(report) == dict.fromkeys(SLIPS, "match")


def test_the_cuda_kernels_match(report):
    on_gpu = verdicts(report, "cuda")
    if set(on_gpu.values()) == {"not_run"}:
        pytest.skip("no GPU")
    assert on_gpu == dict.fromkeys(["softmax", "layer_norm", "attention"], "match")


def test_every_slip_is_caught(thaw, tmp_path):
    shutil.copytree(HERE, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    source = (HERE / "new.c").read_text()
    for old, new in SLIPS.values():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    (tmp_path / "new.c").write_text(source)
    result = thaw("check", "ops.yaml", "--backend", "cpu", "--blind", "--json", "-", status=1)
    assert verdicts(result) == dict.fromkeys(SLIPS, "native_wrong")


@pytest.mark.skipif(not shutil.which("gfortran"), reason="no gfortran")
def test_the_fortran_routines_match(thaw):
    assert verdicts(thaw("check", HERE / "fortran.yaml", "--json", "-")) == {"solve_": "match"}


def test_the_page_shows_the_entries_as_they_are():
    files = "".join(path.read_text() for path in ROOT.glob("examples/*/*.yaml"))
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(), re.DOTALL)
    assert len(blocks) > len(SLIPS)
    for block in blocks:
        assert textwrap.indent(block, "  ") in files
