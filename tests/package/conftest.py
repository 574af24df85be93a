from pathlib import Path

import pytest
from tools import ROOT, Build, run


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=ROOT / "build", help="a finished build folder")
    parser.addoption("--wheel", help="a wheel, or another requirement, for pip to install")
    parser.addoption("--program", help="the command that runs another build of the program")


@pytest.fixture(scope="session")
def build(request):
    return Build(request.config.getoption("build").resolve())


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """An installation that was moved."""
    folder = tmp_path_factory.mktemp("installation")
    run("cmake", "--install", build.folder, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
