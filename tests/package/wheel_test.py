"""What pip installs from --wheel, a file or a git+ address, works in a new environment."""

import shutil
import sys

import pytest
from tools import CAVITY, FLOW_STEPS, PIPE, ROOT, flow_digest, loaded_libraries, pipe_digest, run

ON_EVERY_LINUX = ("libc.so", "libm.so", "libstdc++.so", "libgcc_s.so")


@pytest.fixture(scope="module")
def environment(request, tmp_path_factory):
    wheel = request.config.getoption("wheel")
    if wheel is None:
        pytest.skip("no --wheel was given")
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", wheel)
    return folder


@pytest.fixture(scope="module")
def package(environment):
    (folder,) = environment.glob("lib/*/site-packages/lockstep")
    return folder.resolve()


def test_python_and_the_command_print_the_programs_digest(build, environment, tmp_path):
    digest = pipe_digest(build.program)
    assert pipe_digest(environment / "bin/lockstep") == digest
    script = shutil.copy(ROOT / "examples/python/solve.py", tmp_path)
    assert digest in run(environment / "bin/python", script, PIPE, cwd=tmp_path)


def test_python_and_the_command_run_a_flow(build, environment, tmp_path):
    digest = flow_digest(build.program)
    assert flow_digest(environment / "bin/lockstep") == digest
    code = f"""
import lockstep
flow = lockstep.Flow({shutil.copy(CAVITY, tmp_path)!r})
flow.advance(steps={FLOW_STEPS})
print(flow.digest)
"""
    assert digest in run(environment / "bin/python", "-c", code, cwd=tmp_path)


def test_it_carries_its_libraries_and_their_licences(package):
    for binary in (package / "bin/lockstep", *package.glob("_core*.so")):
        libraries = loaded_libraries(binary)
        needed = [name for name in libraries if not name.startswith(ON_EVERY_LINUX)]
        assert len(needed) > 5
        for name in needed:
            assert libraries[name].parent == package / "lib"
            assert "lockstep" in name or (package / f"lib/licenses/{name}.txt").exists()


def test_it_is_typed(package):
    assert (package / "py.typed").exists()
    assert "def cdtp(" in (package / "_core.pyi").read_text()


def test_its_module_serves_the_pythons_that_its_name_promises(package):
    (description,) = package.parent.glob("lockstep-*.dist-info/WHEEL")
    promises_all = "-abi3-" in description.read_text()
    assert (package / "_core.abi3.so").exists() == promises_all
