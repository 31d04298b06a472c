"""`thaw check FILE`: compiling, caching, and errors at the user's lines."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

DECLARATION = """\
namespace: demo
c_includes: [kernels.h]
sources: [old.c, new.c]
ops:
  - func: next(Tensor self) -> Tensor
    kind: elementwise
    dtypes: [uint32]
    domain: {self.numel: [0, 40]}
    reference: wrap(self + 1)
    dispatch:
      CPU:
        legacy: old_next(self.data, out.data, self.numel)
        native: new_next(self.data, out.data, self.numel)
"""
NATIVE = "native: new_next(self.data, out.data, self.numel)"
HEADER = """\
void old_next(const unsigned* restrict x, unsigned* restrict y, int n);
void new_next(const unsigned* x, unsigned* y, int n);
"""
# Both sides define `step`, as two copies of one library would.
KERNEL = """\
#include "step.h"
unsigned step(void) { return STEP; }
void NAME(const unsigned* x, unsigned* y, int n) { while (n-- > 0) y[n] = x[n] + step(); }
"""
STEP = "#ifndef STEP\n#define STEP 1\n#endif\n"


class Project:
    def __init__(self, thaw, folder):
        self.thaw = thaw
        self.folder = folder
        # One folder for every test, so that they share the cache. Its name has to stay text.
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.write("ops.yaml", DECLARATION)
        self.write("kernels.h", HEADER)
        self.write("step.h", STEP)
        self.write("old.c", KERNEL.replace("NAME", "old_next"))
        self.write("new.c", KERNEL.replace("NAME", "new_next"))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def bind_native(self, *keys):
        lines = ["native:", "call: new_next(self.data, out.data, self.numel)", *keys]
        self.edit("ops.yaml", NATIVE, "\n          ".join(lines))

    def cc(self, *arguments):
        subprocess.run(["cc", "-fPIC", *arguments], cwd=self.folder, check=True)

    def verdict(self, env=None, report="report.json"):
        result = self.thaw(
            "check", self.folder / "ops.yaml", "--json", report, status=None, env=env
        )
        assert result.returncode in (0, 1), result.stderr
        return json.loads((self.thaw.cwd / report).read_text())["results"][0]["verdict"]

    def error(self, env=None):
        stderr = self.thaw("check", self.folder / "ops.yaml", status=2, env=env).stderr
        return stderr.replace(f"{self.folder}/", "")


@pytest.fixture
def project(thaw, tmp_path_factory):
    return Project(thaw, tmp_path_factory.getbasetemp() / "a b;$(c)#é")


def test_an_unchanged_rerun_starts_no_compiler(project):
    wrapper = project.folder / "log and run"
    wrapper.write_text('#!/bin/sh\necho >>"$0.log"\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    log = project.folder / "log and run.log"
    assert project.verdict({"CC": str(wrapper)}) == "match"
    assert len(log.read_text()) == 2
    os.utime(project.folder / "old.c")
    assert project.verdict({"CC": str(wrapper)}) == "match"
    assert len(log.read_text()) == 2


def test_an_edit_makes_the_cache_stale_whatever_its_timestamp(project):
    assert project.verdict() == "match"
    before = (project.folder / "new.c").stat()
    project.edit("new.c", "+ step", "- step")
    os.utime(project.folder / "new.c", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.verdict() == "native_wrong"
    project.edit("step.h", "STEP 1", "STEP -1")
    assert project.verdict() == "legacy_wrong"


def test_flags_are_for_one_side(project):
    project.bind_native("cflags: [-DSTEP=2, -std=c99, -Wall, -Werror, -ffast-math]")
    assert project.verdict() == "native_wrong"


def test_a_source_need_not_compile_with_the_other_sides_flags(project):
    project.write("new.c", "#ifndef NEW\n#error\n#endif\n" + KERNEL.replace("NAME", "new_next"))
    project.bind_native("cflags: -DNEW")
    assert project.verdict() == "match"


@pytest.mark.parametrize("library", ["new.o", "-L., -lnew"])
def test_a_rebuilt_library_makes_the_cache_stale(project, library):
    project.edit("ops.yaml", "[old.c, new.c]", f"[old.c]\nlink: [{library}]")
    for step, verdict in ((1, "match"), (2, "native_wrong")):
        project.cc("-c", f"-DSTEP={step}", "-Dstep=own_step", "new.c")
        project.cc("-shared", "new.o", "-o", "libnew.so")
        assert project.verdict() == verdict


# glibc exports a `step` too, which neither library may reach.
@pytest.mark.parametrize("flags", [[], ["-Wl,-Bsymbolic"]], ids=["plain", "symbolic"])
def test_two_libraries_may_export_one_symbol(project, flags):
    if not flags and {"ASAN_OPTIONS", "TSAN_OPTIONS"} & os.environ.keys():
        pytest.skip("a sanitizer rules out deep binding")
    project.bind_native("library: ./v2.so")
    project.edit(
        "ops.yaml",
        "legacy: old_next",
        "legacy:\n          library: v1.so\n          call: new_next",
    )
    project.edit("ops.yaml", "sources: [old.c, new.c]\n", "")
    assert project.error().startswith("ops.yaml:16:20: there is no library")
    project.cc("-shared", "new.c", "-o", "v1.so", *flags)
    project.cc("-shared", "new.c", "-o", "v2.so", "-DSTEP=2", *flags)
    assert project.verdict() == "native_wrong"


def test_a_damaged_cache_is_mended_by_runs_that_share_it(project):
    assert project.verdict() == "match"
    for path in os.scandir(os.environ["THAW_CACHE_DIR"]):
        if path.name.endswith(".so"):
            os.truncate(path, 10)
    with ThreadPoolExecutor() as pool:
        verdicts = pool.map(lambda report: project.verdict(report=report), ["a.json", "b.json"])
    assert list(verdicts) == ["match", "match"]


@pytest.mark.parametrize(
    ("name", "old", "new", "start", "cause"),
    [
        ("ops.yaml", "new_next(self.data,", "new_next(", "ops.yaml:13:", "new_next"),
        ("ops.yaml", "new_next(", "new_nxet(", "ops.yaml:13:17:", "new_nxet"),
        ("ops.yaml", "kernels.h", "absent.h", "ops.yaml:2:", "absent.h"),
        ("ops.yaml", "new.c]", "absent.c]", "ops.yaml:3:18:", "there is no file"),
        ("ops.yaml", "new.c]", "new.f90]", "ops.yaml:3:18:", "expected a .c"),
        ("ops.yaml", ", new.c]", "]", "ops.yaml:13:17:", "new_next is declared, but nothing"),
        ("ops.yaml", "new.c]", "new.c]\nlink: -labsent", "ops.yaml:", "-labsent"),
        ("ops.yaml", "new.c]", "new.c]\ninclude_dirs: x", "ops.yaml:4:15:", "no folder"),
        ("new.c", "return STEP;", "return STEP", "ops.yaml:3:18:", "new.c:2:"),
    ],
)
def test_a_mistake_is_reported_at_its_line(project, name, old, new, start, cause):
    project.edit(name, old, new)
    error = project.error()
    assert error.startswith(start)
    assert cause in error


def test_a_c_header_under_includes_still_gets_a_verdict(project):
    project.edit("kernels.h", "restrict ", "")
    project.edit("ops.yaml", "c_includes", "includes")
    assert "`c_includes`" in project.thaw("check", project.folder / "ops.yaml").stderr


def test_a_helper_that_could_be_either_sides_is_refused(project):
    project.edit("new.c", " { return STEP; }", ";")
    project.write("step.c", "unsigned step(void) { return 2; }")
    project.edit("ops.yaml", "new.c]", "new.c, step.c]")
    assert "both old.c and step.c define step" in project.error()


def test_a_source_that_only_initialises_is_linked(project):
    project.write("new.c", "unsigned one;\n#define STEP one\n" + KERNEL.replace("NAME", "new_next"))
    project.write(
        "init.c",
        "extern unsigned one; __attribute__((constructor)) static void f(void) { one = 1; }",
    )
    project.edit("ops.yaml", "new.c]", "new.c, init.c]")
    assert project.verdict() == "match"


def test_a_macro_cannot_bypass_the_library(project):
    project.write("kernels.h", HEADER + "#define NEXT(x, y, n) new_next(x, y, n)\n")
    project.bind_native("library: libm.so.6")
    project.edit("ops.yaml", "call: new_next", "call: NEXT")
    assert project.error().startswith("ops.yaml:14:")


def test_a_handle_is_filled_in_and_integers_go_by_address(project):
    create = "static inline int create(int step, long* handle) { *handle = step; return 0; }"
    run = "static inline int run(long step, const unsigned* x, unsigned* y, const int* n) {"
    run += " for (int i = 0; i < *n; ++i) y[i] = x[i] + step; return 0; }"
    project.write("kernels.h", f"{HEADER}{create}\n{run}\n")
    project.bind_native("setup: create(1, &ctx)", "ok: status == 0")
    project.edit(
        "ops.yaml",
        "call: new_next(self.data, out.data, self.numel)",
        "call: run(ctx, self.data, out.data, &self.numel)",
    )
    assert project.verdict() == "match"


def test_a_missing_compiler_or_cache_is_named(project):
    assert 'CXX is "absent++"' in project.error({"CXX": "absent++"})
    assert "install g++" in project.error({"PATH": "/absent"})
    assert "THAW_CACHE_DIR" in project.error({"THAW_CACHE_DIR": "/dev/null/cache"})


def test_cuda_rows_are_not_run_without_nvcc(thaw, root):
    output = thaw("check", root / "examples/cuda_pair/ops.yaml", env={"THAW_NVCC": "none"}).stdout
    assert "2 not_run" in output


def test_cuda_sources_compile(thaw, root):
    if not os.environ["THAW_TEST_NVCC"]:
        pytest.skip("built without CUDA")
    output = thaw("check", root / "examples/cuda_pair/ops.yaml").stdout
    assert "2 match" in output or "no NVIDIA driver" in output or "no CUDA-capable" in output


def test_every_kind_of_binding_works_without_bazel(thaw, root):
    assert "4 match" in thaw("check", root / "examples/c_library/ops.yaml").stdout
