"""An installation that was moved serves every language, and needs neither source nor build."""

import shlex
import shutil

import pytest
from tools import PIPE, ROOT, flow_digest, loaded_libraries, pipe_digest, pkg_config, run

LANGUAGES = {
    "cpp": ("CXX", "solve.cpp", "lockstep", ["-std=c++20"]),
    "c": ("C", "solve.c", "lockstep", ["-std=c99"]),
    "fortran": ("Fortran", "solve.f90", "lockstep-fortran", []),
}


@pytest.fixture(scope="module")
def digest(build):
    return pipe_digest(build.program)


@pytest.fixture(params=LANGUAGES)
def example(request, prefix, tmp_path):
    """A copy of one language's example, outside the checkout."""
    if request.param == "fortran" and not any(prefix.rglob("lockstep-fortran.pc")):
        pytest.skip("built without Fortran")
    return shutil.copytree(ROOT / "examples" / request.param, tmp_path / request.param)


def assert_uses(prefix, binary):
    ours = [path for name, path in loaded_libraries(binary).items() if "lockstep" in name]
    assert ours
    assert all(path.is_relative_to(prefix) for path in ours)


def test_the_program_solves(prefix, digest):
    assert_uses(prefix, prefix / "bin/lockstep")
    assert pipe_digest(prefix / "bin/lockstep") == digest


def test_the_program_runs_a_flow(build, prefix):
    assert flow_digest(prefix / "bin/lockstep") == flow_digest(build.program)


def test_the_modules_lie_beside_the_library(build, prefix):
    (library,) = prefix.rglob("liblockstep.so")
    for module in ("liblockstep-mpi.so", "liblockstep-nvshmem.so"):
        assert library.with_name(module).exists() == (build.folder / module).exists()


def test_no_file_leads_back(build, prefix):
    texts = [path.read_text() for kind in ("*.cmake", "*.pc") for path in prefix.rglob(kind)]
    binaries = [prefix / "bin/lockstep", *prefix.rglob("*.so")]
    texts += [run("readelf", "--dynamic", binary) for binary in binaries]
    for place in (ROOT, build.folder, prefix.with_name("first")):
        assert not any(f"{place}/" in text for text in texts)


def test_find_package(build, prefix, example, digest):
    build.configure_like_this(example, example / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", example / "build")
    assert_uses(prefix, example / "build/solve")
    assert digest in run(example / "build/solve", PIPE)


def test_a_users_kernel_is_built_for_tensix_cores(build, prefix, tmp_path):
    example = shutil.copytree(ROOT / "examples/blackhole", tmp_path / "with space")
    printed = build.configure_like_this(example, example / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    if "No Clang with lld" in printed:
        pytest.skip("no Clang with lld")
    run("cmake", "--build", example / "build")
    (image,) = (example / "build").rglob("*SumTiles.bin")
    program = example / "build/sum-tiles"
    assert image.stat().st_size > 1000
    assert image.read_bytes() in program.read_bytes()
    assert "set LOCKSTEP_TTSIM" in run(program, fails=True, env={"LOCKSTEP_TTSIM": ""})


def test_pkg_config(build, prefix, example, digest):
    language, source, package, standard = LANGUAGES[example.name]
    flags = pkg_config(prefix, "--cflags", "--libs", package)
    flags += shlex.split(build.cache[f"CMAKE_{language}_FLAGS"])
    compiler = build.cache[f"CMAKE_{language}_COMPILER"]
    run(compiler, *standard, "-Werror", source, *flags, "-o", "solve", cwd=example)
    assert_uses(prefix, example / "solve")
    assert digest in run(example / "solve", PIPE)


def test_kernels_need_none_of_the_solvers_libraries(prefix):
    (coop,) = prefix.rglob("liblockstep-coop.so")
    system = ("libc.", "libm.", "libstdc++", "libgcc", "libasan", "libubsan")
    others = [name for name in loaded_libraries(coop) if not name.startswith(system)]
    assert [name.split(".")[0] for name in others] == ["libboost_context"]
