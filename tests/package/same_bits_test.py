"""Another compiler's or processor's build, given as --program, repeats every bit of this one."""

import json
import os
import shlex
from pathlib import Path

import pytest
from tools import PIPE, flow_digest, run, solve

DATA = Path(os.environ.get("LOCKSTEP_TEST_DATA", "")) / "meshes"
FORMULAS = [
    *("--source", "sin(3*x) * exp(y/9) + atan(z) + (2 + cos(x))^1.5"),
    *("--diffusivity", "2 + tanh(x*y)"),
    *("--flux", "y", "log(1 + x^2)", "sqrt(1 + z^2)"),
]
CASES = [
    [PIPE, "--dirichlet", "W=0"],
    [PIPE, "--order", 4, "--preconditioner", "jacobi", *FORMULAS],
    [
        "kershaw:6:0.3",
        "--order",
        3,
        "--neumann",
        "all=0",
        "--balance",
        "--smoother",
        "jacobi",
        *FORMULAS,
    ],
    [DATA / "nekrs_hemi.re2", "--order", 2],
    [DATA / "small_test_cyl.nmsh", "--order", 3, *FORMULAS],
    [DATA / "nek5000_pipe_hex27_v22_bin.msh", "--order", 2],
]


@pytest.fixture
def program(request):
    command = request.config.getoption("program")
    if command is None:
        pytest.skip("no --program was given")
    return shlex.split(command)


@pytest.mark.parametrize("case", CASES, ids=lambda case: Path(case[0]).name)
def test_a_solve_gives_the_same_report_and_files(build, program, case, tmp_path):
    if isinstance(case[0], Path) and not case[0].exists():
        pytest.skip(f"LOCKSTEP_TEST_DATA does not hold {case[0].name}")
    outputs = [tmp_path / "u.vtu", tmp_path / "u0.f00000"]
    arguments = [*case, *(word for path in outputs for word in ("--output", path))]

    def results(command):
        return solve(command, *arguments), [path.read_bytes() for path in outputs]

    report, files = results([build.program])
    other_report, other_files = results(program)
    assert other_report == report
    assert other_files == files


def test_a_flow_gives_the_same_digest(build, program):
    assert flow_digest(*program) == flow_digest(build.program)


def test_every_backend_gives_the_same_digests(build, program):
    def digests(command):
        cases = json.loads(run(*command, "verify", "--json"))["cases"]
        return [set(case["digests"].values()) for case in cases]

    assert digests(program) == digests([build.program])
