"""lockstep.solve gives what the command gives."""

import inspect
import re
import warnings

import numpy as np
import pytest
from support import PIPE, PIPE_DIGEST, command, python, same_bits, without_times

import lockstep
from lockstep._request import CASE_KEYS

BOX = "box:2x2x1"


def test_the_pipe_has_its_digest():
    result = lockstep.solve(PIPE, dirichlet={"W": "0"})
    assert result.digest == PIPE_DIGEST
    assert result.values.shape == (240, 8, 8, 8)
    assert (result.values.min(), result.values.max()) == (result.min, result.max)
    assert lockstep.dot(result.space.mass, result.values) == pytest.approx(result.integral, 1e-14)
    assert PIPE_DIGEST in repr(result)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        ("--source -x*y --exact z", {"source": "-x*y", "exact": "z"}),
        ("--flux x 0.1 -z --reaction 0.3", {"flux": ("x", 0.1, "-z"), "reaction": 0.3}),
        ("--diffusivity 1+x --tol 1e-3", {"diffusivity": "1+x", "tol": 1e-3}),
        (
            "--dirichlet 1,ymin=x>=0 --dirichlet 3=2 --neumann xmax=y",
            {"dirichlet": {(1, "ymin"): "x>=0", 3: 2}, "neumann": {"xmax": "y"}},
        ),
        ("--preconditioner jacobi --abs-tol 1e-4", {"preconditioner": "jacobi", "abs_tol": 1e-4}),
        ("--smoother jacobi --backend reference", {"smoother": "jacobi", "backend": "reference"}),
    ],
)
def test_keywords_are_the_options_of_the_command(options, keywords):
    expected = command("solve", BOX, "--order", 3, *options.split())
    result = lockstep.solve(BOX, order=3, **keywords)
    assert list(result.as_dict()) == list(expected)
    assert {key: getattr(result, key) for key in without_times(expected)} == without_times(expected)


def test_every_option_is_a_keyword_and_a_key_of_case_files():
    usage = python("-m", "lockstep", "solve", "--help").stdout
    options = set(re.findall(r"^ +--([a-z-]+)", usage, re.MULTILINE)) - {"help"}
    assert options == {"set", *CASE_KEYS}
    options -= {"json", "no-mpi"}
    keywords = {option.removeprefix("no-").replace("-", "_") for option in options}
    assert keywords <= set(inspect.signature(lockstep.solve).parameters)


def test_arrays_give_the_bits_of_formulas(kind):
    space = lockstep.Space(PIPE, 2)

    def solve(form):
        return lockstep.solve(
            space,
            source=form("sin(x)"),
            flux=[form("y"), "z", form("x*x")],
            diffusivity=form("2+cos(y)"),
            reaction=form("z*z"),
            dirichlet={"v": "1", "W": form("x+y")},
            neumann={"O": form("y-z")},
            exact=form("x"),
        )

    expected = solve(str)
    result = solve(lambda formula: kind.array(np.asfortranarray(space.evaluate(formula))))
    assert (result.digest, result.error_max) == (expected.digest, expected.error_max)


def test_functions_are_given_the_coordinates():
    result = lockstep.solve(
        "kershaw:2:0.5", order=4, source=0, dirichlet={"all": lambda x, y, z: x - 2 * z}, tol=1e-12
    )
    x, _, z = result.coordinates
    np.testing.assert_allclose(result.values, x - 2 * z, atol=1e-10)


def test_a_name_a_mesh_and_a_space_give_the_same():
    expected = lockstep.solve(BOX, order=2).values
    assert same_bits(lockstep.solve(lockstep.Mesh(BOX), order=2).values, expected)
    assert same_bits(lockstep.solve(lockstep.Space(BOX, 2)).values, expected)
    with pytest.raises(ValueError, match="order is 3, but the space has order 2"):
        lockstep.solve(lockstep.Space(BOX, 2), order=3)


CASE = """
mesh = "box:2x2x1"
order = 3
source = "x"
abs-tol = 1e-6
output = "u.vtu"

[[boundary]]
labels = ["xmin", "xmax"]
dirichlet = "y"
"""


@pytest.fixture
def case(tmp_path):
    path = tmp_path / "case.toml"
    path.write_text(CASE)
    return path


def test_keywords_override_a_case_file_as_options_do(case):
    assert lockstep.solve(case).digest == command("solve", case)["digest"]
    assert case.with_name("u.vtu").exists()
    expected = command("solve", case, "--order", 2, "--neumann", "xmax=3", "--mesh", "box:1x2x1")
    result = lockstep.solve("box:1x2x1", case=case, order=2, neumann={"xmax": 3})
    assert result.digest == expected["digest"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("order = 3", "order = 3.5", r"case.toml:3: order: takes a whole number"),
        ("order = 3", "order = 16", r"case.toml:3: order: .*16"),
        ("order = 3", "ordre = 3", r"case.toml:3: .*did you mean 'order'"),
        ('"x"', '"1/0"', r"case.toml:4: source: the source is inf"),
        ("1e-6", '"small"', r"case.toml:5: abs-tol: takes a number"),
        ('mesh = "box:2x2x1"', "", "names no mesh"),
    ],
)
def test_a_mistake_in_a_case_file_names_its_line(case, old, new, message):
    case.write_text(CASE.replace(old, new))
    with pytest.raises(lockstep.InputError, match=message):
        lockstep.solve(case)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"order": 2.0}, TypeError, "order must be a whole number, not float"),
        ({"order": 2**40}, ValueError, "order must be a whole number below"),
        ({"tol": "1e-3"}, TypeError, "tol must be a number, not str"),
        ({"source": "x +"}, ValueError, "^source: "),
        ({"source": "u"}, ValueError, "name one with field="),
        ({"source": [1.0]}, TypeError, "source must be a formula, a number, an array or a func"),
        ({"source": np.ones(5)}, ValueError, r"\(4, 3, 3, 3\) or \(108,\), not \(5,\)"),
        ({"source": np.ones(108, int)}, TypeError, "source must hold float64, not int64"),
        ({"source": np.full(108, np.nan)}, ValueError, "the source is NaN at"),
        ({"diffusivity": -1}, ValueError, "the diffusivity is -1 everywhere"),
        ({"flux": (1, 2)}, ValueError, "flux must have 3 components, not 2"),
        ({"dirichlet": "all=0"}, TypeError, "dirichlet must be a dict"),
        ({"dirichlet": {"wall": 0}}, ValueError, "wall"),
        ({"dirichlet": {(): 0}}, ValueError, "a key of dirichlet names no label"),
        ({"neumann": {1: None}}, TypeError, r"neumann\[1\] must be a formula"),
        ({"backend": "gpu"}, ValueError, "unknown backend 'gpu'"),
        ({"partition": "best"}, ValueError, "'best' is not one of auto"),
        ({"transport": "post"}, ValueError, "unknown transport 'post'"),
        ({"output": "u.txt"}, ValueError, "must end in .vtu or .f00000"),
        ({"field": "none.f00000"}, ValueError, "none.f00000"),
        ({"comm": 1}, TypeError, "comm must be an mpi4py communicator, not int"),
    ],
)
def test_a_bad_argument_is_named(keywords, error, message):
    with pytest.raises(error, match=message):
        lockstep.solve(BOX, **{"order": 2, **keywords})


def test_not_converging_is_hard_to_miss():
    with pytest.warns(lockstep.ConvergenceWarning, match="after 1 iterations.*max_iter") as caught:
        result = lockstep.solve(BOX, max_iterations=1)
    assert caught[0].filename == __file__
    assert not result.converged
    assert "NOT CONVERGED" in repr(result)


def test_a_function_gives_each_element_its_own_side_of_a_jump():
    bar = {"order": 3, "source": 0, "dirichlet": {"xmin": 0}, "neumann": {"xmax": 1}}
    for below in (np.less, np.less_equal):
        result = lockstep.solve(
            "box:2x1x1", diffusivity=lambda x, y, z, f=below: np.where(f(x, 0.5), 1, 100), **bar
        )
        assert result.max == pytest.approx(0.505, abs=1e-9)


def test_so_it_does_to_each_face():
    heated = {"zmax": lambda x, y, z: x < 0.5}
    result = lockstep.solve("box:2x1x1", order=3, source=0, reaction=1, neumann=heated)
    assert result.integral == pytest.approx(0.5, abs=1e-9)


def test_a_gross_imbalance_is_refused_or_else_a_warning():
    with pytest.raises(lockstep.InputError, match="must balance"):
        lockstep.solve(BOX, order=2, neumann={"all": 0})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = lockstep.solve(BOX, order=2, neumann={"all": 0}, balance=True)
    assert result.imbalance == pytest.approx(1)
    assert len(result.warnings) == 1
    assert [str(warning.message) for warning in caught] == result.warnings


def test_progress_is_reported_and_can_stop_the_solve():
    seen = []
    result = lockstep.solve(BOX, progress=seen.append, backend="cpu")
    assert [progress.iterations for progress in seen] == list(range(1, result.iterations + 1))
    assert seen[-1].residual == result.residual <= seen[-1].target
    with pytest.raises(ZeroDivisionError):
        lockstep.solve(BOX, progress=lambda progress: 1 / 0)


def test_a_missing_gpu_is_a_device_error():
    if "cuda" in lockstep.available_backends():
        pytest.skip("there is a GPU")
    with pytest.raises(lockstep.DeviceError, match="cpu backend gives the same"):
        lockstep.solve(BOX, backend="cuda")
