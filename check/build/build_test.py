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

    def script(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def step_native_by(self, expression, preamble):
        kernel = KERNEL.replace("NAME", "new_next")
        self.write("new.c", f"{preamble}\n#define STEP {expression}\n{kernel}")

    def verdict(self, env=None, report="report.json"):
        result = self.thaw(
            "check", self.folder / "ops.yaml", "--blind", "--json", report, status=None, env=env
        )
        assert result.returncode in (0, 1), result.stderr
        self.report = parsed = json.loads((self.thaw.cwd / report).read_text())
        return parsed["results"][0]["verdict"]

    def error(self, env=None):
        stderr = self.thaw("check", self.folder / "ops.yaml", status=2, env=env).stderr
        return stderr.replace(f"{self.folder}/", "")


@pytest.fixture
def project(thaw, tmp_path_factory):
    return Project(thaw, tmp_path_factory.getbasetemp() / "a b;$(c)#é")


def test_an_unchanged_rerun_compiles_nothing(project):
    project.edit("new.c", "unsigned step", "const char* built = __DATE__ __TIME__;\nunsigned step")
    counter = 'case "$*" in *-###* | *" -E "*) ;; *) echo >>"$0.log" ;; esac'
    env = {"CC": project.script("log and run", f'{counter}\nexec cc "$@"')}
    log = project.folder / "log and run.log"
    assert project.verdict(env) == "match"
    build = project.report["build"]
    assert len(log.read_text()) == 2
    os.utime(project.folder / "old.c")
    assert project.verdict(env) == "match"
    assert len(log.read_text()) == 2
    assert project.report["build"] == build


def test_an_edit_makes_the_cache_stale_whatever_its_timestamp(project):
    assert project.verdict() == "match"
    before = (project.folder / "new.c").stat()
    project.edit("new.c", "+ step", "- step")
    os.utime(project.folder / "new.c", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.verdict() == "native_wrong"
    project.edit("step.h", "STEP 1", "STEP -1")
    assert project.verdict() == "legacy_wrong"


@pytest.mark.parametrize("found_by", ["include_dirs", "CPATH", "the source's folder"])
def test_a_header_that_shadows_another_is_used(project, found_by):
    first, second = project.folder / "first", project.folder / "second"
    first.mkdir()
    second.mkdir()
    project.step_native_by("AMOUNT", '#include "amount.h"')
    project.write("second/amount.h", "#define AMOUNT 1\n")
    env = {"CPATH": f"{first}:{second}"} if found_by == "CPATH" else {}
    if not env:
        project.edit("ops.yaml", "ops:", "include_dirs: [first, second]\nops:")
    assert project.verdict(env) == "match"
    folder = "." if found_by == "the source's folder" else "first"
    project.write(f"{folder}/amount.h", "#define AMOUNT 2\n")
    assert project.verdict(env) == "native_wrong"


def test_a_header_that_is_only_looked_for_counts(project):
    choice = '#if __has_include("two.h")\n#define AMOUNT 2\n#else\n#define AMOUNT 1\n#endif'
    project.step_native_by("AMOUNT", choice)
    assert project.verdict() == "match"
    project.write("two.h", "")
    assert project.verdict() == "native_wrong"


@pytest.mark.parametrize(
    ("name", "directive", "contents"),
    [
        ("amount.s", ".include", ".byte {}\n"),
        ("amount.S", ".incbin", "{:c}"),
        ("amount.c", '." "incbin', "{:c}"),
    ],
)
def test_what_the_assembler_reads_counts(project, name, directive, contents):
    lines = [".pushsection .data", ".globl amount", "amount:", f"{directive} FILE", ".popsection"]
    text = "\n".join(lines).replace("FILE", '"amount.inc"') + "\n"
    if name.endswith(".c"):
        text = 'asm("' + "\\n".join(lines).replace("FILE", '\\"amount.inc\\"') + '");'
    project.write(name, text)
    project.step_native_by("amount", "extern char amount;")
    project.edit("ops.yaml", "new.c]", f"new.c, {name}]")
    for amount, verdict in ((1, "match"), (2, "native_wrong")):
        project.write("amount.inc", contents.format(amount))
        assert project.verdict() == verdict


def test_a_change_behind_the_compilers_name_counts(project):
    # The flag changes neither the preprocessed source nor the wrapper that thaw is given.
    project.step_native_by("(sizeof(enum { kOnly }) == 4 ? 1 : 2)", "")
    env = {"CC": project.script("wrapper", 'exec cc $MORE "$@"')}
    assert project.verdict(env) == "match"
    assert project.verdict({**env, "MORE": "-fshort-enums"}) == "native_wrong"


def test_a_file_of_flags_counts(project):
    project.bind_native('cflags: ["@flags"]')
    for step, verdict in ((1, "match"), (2, "native_wrong")):
        project.write("flags", f"-DSTEP={step}")
        assert project.verdict() == verdict


@pytest.mark.parametrize("way", ["by name", "by a link", "in a script"])
def test_a_compiler_cache_is_passed_by(project, way):
    # Like ccache, it would keep to an old answer unless it is turned off.
    body = '[ -n "$CCACHE_DISABLE" ] && exec "$@"\nshift\nexec cc -DSTEP=1 "$@"'
    path = project.script("bin/ccache", body)
    (project.folder / "bin/cc").symlink_to(path)
    folder = project.thaw.cwd / "bin"
    folder.symlink_to(project.folder / "bin")
    env = {
        "by name": {"CC": f"{folder}/ccache cc"},
        "by a link": {"CC": f"{folder}/cc"},
        "in a script": {"CC": project.script("wrapper", f'exec {folder}/ccache cc "$@"')},
    }[way]
    project.write("step.h", STEP.replace("STEP 1", "STEP 2"))
    assert project.verdict(env) == "both_wrong"


def test_a_library_that_shadows_another_is_used(project):
    project.edit("ops.yaml", "[old.c, new.c]", "[old.c]\nlink: [-Lfirst, -Lsecond, -lnew]")
    for step, folder, verdict in ((1, "second", "match"), (2, "first", "native_wrong")):
        (project.folder / folder).mkdir()
        project.cc("-c", f"-DSTEP={step}", "-Dstep=own_step", "new.c")
        subprocess.run(["ar", "rc", f"{folder}/libnew.a", "new.o"], cwd=project.folder, check=True)
        assert project.verdict() == verdict


def test_only_the_chosen_op_is_compiled(project):
    op = DECLARATION.partition("ops:\n")[2]
    broken = op.replace("func: next", "func: other").replace("new_next(", "absent(")
    project.write("ops.yaml", DECLARATION + broken)
    assert "absent" in project.error()
    path = project.folder / "ops.yaml"
    report = json.loads(
        project.thaw("check", path, "--op", "next", "--blind", "--json", "-").stdout
    )
    assert [(row["op"], row["verdict"]) for row in report["results"]] == [("next", "match")]
    assert "absent" in project.thaw("check", path, "--op", "other", status=2).stderr


def test_a_choice_of_no_op_is_refused_before_compiling(project):
    path = project.folder / "ops.yaml"
    result = project.thaw("check", path, "--op", "nxet", status=2, env={"CXX": "false"})
    assert 'no op with kernels matches "nxet"' in result.stderr


@pytest.mark.parametrize(
    ("sanitizer", "where"), [("address", "cflags"), ("thread", "cflags"), ("address", "library")]
)
def test_a_sanitizer_that_cannot_be_loaded_is_refused_by_name(project, sanitizer, where):
    if {"ASAN_OPTIONS", "TSAN_OPTIONS"} & os.environ.keys():
        pytest.skip("the command has a sanitizer of its own")
    flag = f"-fsanitize={sanitizer}"
    if where == "library":
        project.cc("-shared", flag, "new.c", "-o", "new.so")
    project.bind_native("library: ./new.so" if where == "library" else f"cflags: {flag}")
    assert flag in project.error()


def test_undefined_behaviour_is_a_finding_under_its_sanitizer(project):
    project.bind_native("cflags: -fsanitize=undefined")
    assert project.verdict() == "match"
    project.step_native_by("(unused = most + 1, 1)", "volatile int most = 2147483647, unused;")
    assert project.verdict() == "native_wrong"
    assert "overflow" in json.dumps(project.report)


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
        ("ops.yaml", "new.c]", "new.rs]", "ops.yaml:3:18:", "expected a .c"),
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
    path = root / "examples/cuda_pair/ops.yaml"
    output = thaw("check", path, status=1, env={"THAW_NVCC": "none"}).stdout
    assert "nothing was checked: 2 not_run" in output


@pytest.fixture
def mixed(project, tmp_path):
    """The same op with a CUDA row too, in a folder whose name nvcc can take."""
    if not os.environ["THAW_TEST_NVCC"]:
        pytest.skip("built without CUDA")
    project.folder = shutil.copytree(project.folder, tmp_path / "mixed")
    project.write("kernels.h", HEADER + "void on_gpu(void);\n")
    on_device = '#ifdef __CUDA_ARCH__\n#include "gpu.h"\n#endif\n'
    project.write("gpu.cu", on_device + 'extern "C" void on_gpu() {}\n')
    (project.folder / "more").mkdir()
    project.write("more/gpu.h", "")
    project.edit("ops.yaml", "new.c]", "new.c, gpu.cu]\ninclude_dirs: more")
    project.edit("ops.yaml", NATIVE, NATIVE + "\n      CUDA: {native: on_gpu()}")
    return project


def test_cpu_rows_are_checked_where_nvcc_refuses_the_host_compiler(mixed):
    under_nvcc = 'case "$*" in *__NVCC__*) set -- -U__GNUC__ -D__GNUC__=99 "$@" ;; esac'
    env = {"CXX": mixed.script("g++", f'{under_nvcc}\nexec c++ "$@"')}
    path = mixed.folder / "ops.yaml"
    result = mixed.thaw("check", path, "--json", "-", env=env)
    assert [row["verdict"] for row in json.loads(result.stdout)["results"]] == ["match", "not_run"]
    assert "unsupported GNU version" in result.stderr
    mixed.thaw("check", path, "--require", "cuda", status=1, env=env)


def test_a_header_that_shadows_another_on_the_device_alone_is_used(mixed):
    def build():
        arguments = (
            "check",
            mixed.folder / "ops.yaml",
            "--backend",
            "cpu",
            "--blind",
            "--json",
            "-",
        )
        return json.loads(mixed.thaw(*arguments).stdout)["build"]

    assert build() == build()
    mixed.write("gpu.h", "#error shadowed\n")
    assert "gpu.cu does not compile" in mixed.error()


def test_cuda_sources_compile(thaw, root):
    if not os.environ["THAW_TEST_NVCC"]:
        pytest.skip("built without CUDA")
    output = thaw("check", root / "examples/cuda_pair/ops.yaml", status=None).stdout
    assert "2 match" in output or "no NVIDIA driver" in output or "no CUDA-capable" in output


def test_every_kind_of_binding_works_without_bazel(thaw, root):
    assert "4 match" in thaw("check", root / "examples/c_library/ops.yaml").stdout


def test_without_a_file_the_command_says_where_the_bundled_ops_are(thaw):
    assert "//:thaw" in thaw("check", status=2).stderr
