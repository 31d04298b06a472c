"""The unpacked archive, used as its users would: from a path with spaces, and with no checkout."""

import os
import re
import shlex
import shutil
import subprocess
import tarfile

import pytest

STRICT_C = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]

EXTRA_OP = """
  - func: halve(Tensor self) -> Tensor
    kind: elementwise
    dtypes: [float32]
    reference: self / 2
    contract: {ulp: 1}
    dispatch:
      CPU:
        native: new_gain(out.data, self.data, self.numel, 0.25f)
"""

CUDA_KERNEL = """
static __global__ void Scale(float* y, const float* x, long n, float factor) {
  for (long i = threadIdx.x; i < n; i += blockDim.x) y[i] = x[i] * factor;
}
"""
CUDA_BINDING = """\
      CUDA:
        native: Scale<<<1, 256, 0, stream>>>(out.data, self.data, self.numel, factor)
"""


def run(*command, cwd=None, status=0, **env):
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, check=False
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="session")
def prefix(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist") / "my tools"
    with tarfile.open(root / "thaw.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "thaw"


@pytest.fixture
def example(root, tmp_path):
    return lambda name: shutil.copytree(root / "examples" / name, tmp_path / "my project")


@pytest.fixture
def flags(prefix, environment):
    def of(package):
        command = [environment / "bin/pkg-config", "--cflags", "--libs", package]
        return shlex.split(run(*command, PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")))

    return of


@pytest.fixture
def cmake(prefix, environment):
    """Configures a project if need be, and builds it."""

    def build(project, *targets, status=0):
        cmake = environment / "bin/cmake"
        if not (project / "build").exists():
            ninja = f"-DCMAKE_MAKE_PROGRAM={environment}/bin/ninja"
            run(cmake, "-Bbuild", "-GNinja", ninja, f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project)
        return run(cmake, "--build", "build", "-j2", "--", *targets, cwd=project, status=status)

    return build


def needed(binary):
    """Where the loader finds each library."""
    return dict(re.findall(r"(\S+) => (.*?)(?: \(0x\w+\))?$", run("ldd", binary), re.MULTILINE))


def test_nothing_is_loaded_from_the_build(prefix):
    for binary in [*prefix.glob("libexec/*"), *prefix.glob("lib/*.so")]:
        for path in needed(binary).values():
            assert path.startswith((str(prefix), "/lib", "/usr/lib")), (binary, path)


def test_embedding_needs_nothing_of_the_tester(prefix):
    for name in ("thaw", "thaw_runtime", "thaw_th", "thaw_thc"):
        assert not re.search("yaml|mpfr|gmp|blas", " ".join(needed(prefix / f"lib/lib{name}.so")))
    exported = run("nm", "-DC", "--defined-only", prefix / "lib/libthaw.so")
    assert not re.search(
        r"thaw::(check|codegen|spec)| [A-Z] (TH|legacy_|yaml_|cuda[A-Z])", exported
    )


def test_the_c_abi_exports_exactly_what_its_header_declares(prefix):
    header = (prefix / "include/thaw/c_api.h").read_text()
    declared = set(re.findall(r"^(?!static|typedef)\w[\w *]+ (thaw_\w+)\(", header, re.MULTILINE))
    for name in ("thaw", "thaw_runtime"):
        exported = run("nm", "-D", "--defined-only", prefix / f"lib/lib{name}.so")
        # Each library of ops adds a thaw_get_library_NAMESPACE, which is for generated code.
        assert set(re.findall(r" (thaw_(?!get_library_)\w+)", exported)) == declared


def test_the_implementations_headers_are_left_out(prefix):
    for path in ("core/file.h", "dispatch/rules.h", "dispatch/shadow", "legacy_th", "aten_native"):
        assert not (prefix / "include/thaw" / path).exists()


def test_the_archive_has_no_trace_of_its_builder(root):
    assert (root / "thaw.tar.gz").read_bytes()[4:8] == bytes(4)  # gzip's time.
    with tarfile.open(root / "thaw.tar.gz") as archive:
        assert len({(m.mtime, m.uid, m.gid, m.uname, m.gname) for m in archive}) == 1


def test_each_package_has_its_licence(prefix):
    folder = prefix / "share/thaw/licenses"
    for library in (prefix / "lib/thaw").iterdir():
        assert (folder / f"{library.name.removeprefix('lib').partition('.')[0]}.txt").exists()
    for licence in folder.iterdir():
        assert licence.name == "cuda.txt" or "copyright" in licence.read_text().lower(), licence


def test_the_command_checks_a_bundled_op(prefix, tmp_path):
    report = run(prefix / "bin/thaw", "check", "--op", "neg", "--dtype", "int8", cwd=tmp_path)
    assert "match" in report


def test_the_command_checks_a_users_file(prefix, example):
    assert "match" in run(prefix / "bin/thaw", "check", "audio.yaml", cwd=example("embed_cpp"))


def test_cpp_needs_no_more_than_the_library(prefix, tmp_path):
    (tmp_path / "main.cc").write_text(
        "#include <thaw/thaw.h>\n"
        "int main() { return thaw::Tensor::from_vector<float>({8}).log2().item<float>(); }\n"
    )
    paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    run("c++", "-std=c++20", "main.cc", *paths, "-lthaw", cwd=tmp_path)
    run(tmp_path / "a.out", status=3)


def test_the_c_example(example, flags):
    project = example("embed_c")
    run("cc", *STRICT_C, "main.c", *flags("thaw"), cwd=project)
    assert run(project / "a.out").splitlines() == [
        "log2: 0 1 2 6",
        "var: 0.25 4",
        'unknown op "lgo2"; did you mean "log2"?',
    ]


def test_the_old_th_program_obeys_thaw_routes(example, flags):
    project = example("old_th_program")
    run("cc", *STRICT_C, "main.c", *flags("thaw-th"), cwd=project)
    *legacy, old_draws = run(project / "a.out", THAW_ROUTES="legacy").splitlines()
    *native, new_draws = run(project / "a.out", THAW_ROUTES="native").splitlines()
    expected = ["last: -6", "variance: 2.916666666667", "argument 1: must be > 0 and < 1"]
    assert legacy == native == expected
    assert old_draws == "geometric: 1 1 1 1 1 1 2 2"  # As from PyTorch 1.1.0.
    assert new_draws != old_draws
    refusal = run(project / "a.out", THAW_ROUTES="log2=natve", status=255)
    assert re.match(r'\$ Error: .*"native"', refusal)


def test_the_old_th_program_links_as_it_always_did(example, prefix, cmake):
    project = example("old_th_program")
    cmake(project)
    source = project / "main.c"
    source.write_text(source.read_text().replace("<TH/TH.h>", '"TH.h"'))
    run("cc", source, f"-I{prefix}/include/TH", f"-L{prefix}/lib", "-lTH", cwd=project)
    relinked = run(project / "a.out", LD_LIBRARY_PATH=str(prefix / "lib"))
    assert relinked == run(project / "build/old_th_program")


def test_the_shim_has_every_function_that_it_declares(prefix):
    declared = run("cc", "-E", "-P", prefix / "include/TH/TH.h")
    names = set(re.findall(r"extern [^;(]*\b(TH\w+)\(", declared))
    exported = run("nm", "-D", "--defined-only", prefix / "lib/libTH.so").split()
    assert {"THByteTensor_neg", "THDoubleTensor_stdall", "THHalfTensor_new"} <= names <= {*exported}


def test_a_thc_extension_links_with_the_state_that_it_expects(prefix, tmp_path):
    declared = run("cc", "-E", "-P", f"-I{prefix}/include", prefix / "include/THC/THCOps.h")
    names = set(re.findall(r"extern [^;(]*\b(TH\w*Cuda\w*)\(", declared))
    exported = run("nm", "-D", "--defined-only", prefix / "lib/libTHC.so").split()
    assert {"THCudaTensor_sort", "THLongTensor_copyCuda"} <= names <= {*exported}
    assert "state" not in run("nm", "-D", "--defined-only", prefix / "lib/libTH.so").split()
    (tmp_path / "main.c").write_text("""
        #include <THC/THCOps.h>
        extern THCState* state;
        #define THC_GENERIC_FILE "count.inc"
        #include <THC/THCGenerateFloatTypes.h>
        int main(void) { return !state || FloatCount() || DoubleCount(); }
    """)
    (tmp_path / "count.inc").write_text("""
        static real TH_CONCAT(Real, Count)(void) {
          return THCTensor_(nElement)(state, THCTensor_(new)(state));
        }
    """)
    flags = [f"-I{prefix}/include", "-I.", f"-L{prefix}/lib", "-lTHC", "-lTH"]
    run("cc", "-std=c99", "-Werror", "main.c", *flags, cwd=tmp_path)
    run(tmp_path / "a.out", LD_LIBRARY_PATH=str(prefix / "lib"))


def test_the_cpp_example_follows_its_declarations(example, cmake, environment):
    project = example("embed_cpp")
    cmake(project)
    lines = run(project / "build/embed").splitlines()
    assert lines[:3] == ["typed: -2 -3 -4 -5", "by name: 0.25 4", "rewritten: 2 4 8 16"]
    assert lines[3].startswith("audio/gain cpu float32: native")
    assert lines[4:] == ["released"]
    assert "libthaw.so.0" not in needed(project / "build/audio_thaw")

    ctest = [environment / "bin/ctest", "--test-dir", project / "build", "--output-on-failure"]
    assert "audio_parity_test" in run(*ctest)

    declarations = project / "audio.yaml"
    original = declarations.read_text()
    declarations.write_text(original + EXTRA_OP)
    assert "gain.cpu" not in cmake(project, "audio_thaw")
    assert "native_wrong" in run(*ctest, status=8)

    declarations.write_text(original.replace("dtypes", "dtype"))
    assert re.search(r"audio.yaml:\d+:\d+: ", cmake(project, "audio", status=1))
    declarations.write_text(original)
    cmake(project, "audio")
    assert "halve" not in run("nm", project / "build/libaudio.a")


@pytest.mark.skipif(not os.environ["THAW_TEST_NVCC"], reason="built without CUDA")
def test_cmake_compiles_adapters_that_need_nvcc(example, cmake):
    project = example("embed_cpp")
    (project / "scale.cuh").write_text(CUDA_KERNEL)
    declarations = project / "audio.yaml"
    declarations.write_text("includes: [scale.cuh]\n" + declarations.read_text() + CUDA_BINDING)
    lists = project / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("LANGUAGES C CXX", "LANGUAGES C CXX CUDA"))
    cmake(project, "audio_thaw")
    assert "Scale" in run("nm", project / "build/audio_thaw")
    report = run(project / "build/audio_thaw", "check", cwd=project)
    assert re.search("cuda +float32 +(match|not_run)", report)
