"""Every rank of mpirun runs all of these."""

import os
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from mpi4py import MPI
from support import CHANNEL, ENDLESS, ENDLESS_MESH, PIPE, PIPE_DIGEST, ROOT, random, same_bits

import lockstep

WORLD = MPI.COMM_WORLD
IS_LAST = WORLD.rank == WORLD.size - 1
MESH = "kershaw:3:0.5"


@pytest.fixture(scope="module")
def spaces():
    """Of this process alone, and of all ranks; and this rank's elements."""
    shared = lockstep.Space(MESH, 3, comm=WORLD, partition="random")
    return lockstep.Space(MESH, 3), shared, shared.element_numbers


def test_the_pipe_has_its_digest():
    result = lockstep.solve(PIPE, dirichlet={"W": "0"}, comm=WORLD)
    assert (result.digest, result.ranks, result.elements) == (PIPE_DIGEST, WORLD.size, 240)
    assert WORLD.allreduce(len(result.values)) == 240


def test_a_set_up_that_fails_still_warns_of_the_notes(tmp_path):
    path = WORLD.bcast(tmp_path / "mirrored.re2")
    if WORLD.rank == 0:
        shutil.copy(ROOT / "fuzz/corpus/re2/accepted/solid-mirrored-v4", path)
    WORLD.barrier()
    tiny = [f"1e-70*{axis}" for axis in "xyz"]
    for use in (lockstep.Space, lockstep.solve):
        with pytest.warns(lockstep.MeshWarning) as caught, pytest.raises(lockstep.Error):
            use(path, map=tiny, comm=WORLD)
        assert any("left-handed" in str(warning.message) for warning in caught)


def test_a_flow_has_its_bits_and_stops_together():
    alone, shared = lockstep.Flow(CHANNEL), lockstep.Flow(CHANNEL, comm=WORLD)
    own = shared.space.element_numbers
    force = random((3, *alone.space.shape))
    alone.set_force(force)
    shared.set_force(force[:, own])
    if IS_LAST:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        shared.advance(10**12)
    alone.advance(shared.steps)
    assert shared.digest == alone.digest
    assert same_bits(shared.velocity, alone.velocity[:, own])


@pytest.mark.filterwarnings("ignore::lockstep.LockstepWarning")
def test_a_run_writes_one_folder(tmp_path):
    shared = WORLD.bcast(tmp_path / "shared")
    lockstep.run(CHANNEL, folder=shared, steps=3, comm=WORLD)
    lockstep.run(CHANNEL, folder=tmp_path / "alone", steps=3)
    for path in (tmp_path / "alone").iterdir():
        assert path.read_bytes() == (shared / path.name).read_bytes()


def test_each_rank_gives_and_gets_its_own_elements(spaces, tmp_path):
    whole, shared, own = spaces
    source = random(whole.shape)
    expected = lockstep.solve(whole, source=source, output=tmp_path / "alone.vtu")
    result = lockstep.solve(shared, source=source[own])
    assert same_bits(result.values, expected.values[own])
    path = WORLD.bcast(tmp_path / "shared.vtu")
    result.write(path)
    assert path.read_bytes() == (tmp_path / "alone.vtu").read_bytes()


def test_the_parts_of_a_flow_code_keep_their_bits(spaces, kind):
    whole, shared, own = spaces
    expected = random(whole.shape)
    load = kind.array(expected[own])
    lockstep.GatherScatter.from_space(whole).apply(expected)
    lockstep.GatherScatter.from_space(shared).apply(load)
    assert same_bits(kind.numpy(load), expected[own])
    alone = lockstep.Solver(whole, mask=whole.mask(1)).solve(expected, assembled=True)
    result = lockstep.Solver(shared, mask=shared.mask(1)).solve(load, assembled=True)
    assert same_bits(kind.numpy(result.values), alone.values[own])


def test_own_elements_may_be_dealt_out_in_any_way(spaces):
    whole, _, own = spaces
    alone = lockstep.Space.from_elements(*whole.coordinates, whole.point_ids)
    shared = lockstep.Space.from_elements(
        *whole.coordinates[:, own], whole.point_ids[own], numbers=own, comm=WORLD
    )
    assert lockstep.solve(shared).digest == lockstep.solve(alone).digest


def test_a_rank_may_have_no_elements():
    expected = lockstep.solve(MESH, order=2, source="x").digest
    result = lockstep.solve(MESH, order=2, source=lambda x, y, z: x, comm=WORLD, partition=[0] * 27)
    assert (result.digest, len(result.values)) == (expected, 27 if WORLD.rank == 0 else 0)


def test_a_communicator_may_be_split_and_freed():
    half = WORLD.Split(WORLD.rank // 2)
    space = lockstep.Space(MESH, 2, comm=half)
    assert space.comm is lockstep.Space(MESH, 1, comm=half).comm
    half.Free()
    assert lockstep.solve(space).digest == lockstep.solve(MESH, order=2).digest
    with pytest.raises(ValueError, match="not null or freed"):
        lockstep.solve(MESH, comm=half)


def test_a_mistake_on_one_rank_is_raised_on_all(spaces):
    _, shared, _ = spaces
    solver = lockstep.Solver(shared, reaction=1)
    load = np.ones(5 if IS_LAST else shared.shape)
    for call in (lambda: solver.solve(load), lambda: lockstep.solve(shared, source=load)):
        with pytest.raises(lockstep.InputError, match=r"must have the shape .*, not \(5,\)"):
            call()
    with pytest.raises(ZeroDivisionError if IS_LAST else lockstep.Error, match="division by zero"):
        solver.solve(shared.mass, progress=(lambda progress: 1 / 0) if IS_LAST else None)
    assert solver.solve(shared.mass).converged


def test_a_case_file_that_one_rank_lacks_is_refused_on_all(tmp_path):
    case = tmp_path / f"case{WORLD.rank}.toml"
    if not IS_LAST:
        case.write_text('mesh = "box:2x2x2"')
    with pytest.raises(lockstep.InputError, match=f"case{WORLD.size - 1}.toml"):
        lockstep.solve(case, comm=WORLD.Dup())


def test_different_problems_are_refused_on_all(spaces):
    if WORLD.size == 1:
        pytest.skip("needs 2 ranks")
    _, shared, _ = spaces
    for words, call in (
        ("source", lambda: lockstep.solve(shared, source="x" if IS_LAST else "y")),
        ("the source", lambda: lockstep.solve(shared, source=WORLD.rank)),
        ("the tolerance", lambda: lockstep.solve(shared, tol=1e-3 if IS_LAST else None)),
        ("corners", lambda: lockstep.Space("box:3x3x3" if IS_LAST else MESH, comm=WORLD)),
        ("a reaction", lambda: lockstep.Solver(shared, reaction=1 + WORLD.rank)),
    ):
        with pytest.raises(lockstep.InputError, match=f"must agree on .*{words}"):
            call()
    assert lockstep.solve(shared).converged


def test_options_of_the_communicator_on_one_rank_are_refused_on_all(spaces):
    if WORLD.size == 1:
        pytest.skip("needs 2 ranks")
    _, shared, _ = spaces
    comm = WORLD.Dup()
    expected = lockstep.solve(MESH, order=2).digest
    # The second time, the ranks have a communicator for each choice.
    for name, value in 2 * (("transport", "two-sided"), ("timeout", 60)):
        own = {name: value} if IS_LAST else {}
        with pytest.raises(lockstep.InputError, match=f"must agree on the {name}, .*{value}"):
            lockstep.solve(MESH, order=2, comm=comm, **own)
        with pytest.raises(lockstep.InputError, match=f"must agree on the {name}, .*{value}"):
            lockstep.Flow(CHANNEL, comm=comm, set=own)
        with pytest.raises(lockstep.InputError, match=f"{name} cannot be changed"):
            lockstep.solve(shared, **own)
        with pytest.raises(lockstep.InputError, match="has its own transport and timeout"):
            lockstep.solve(MESH, comm=shared.comm, **own)
        assert lockstep.solve(MESH, order=2, comm=comm, **{name: value}).digest == expected
    default = "auto" if IS_LAST else None
    assert lockstep.solve(MESH, order=2, comm=comm, transport=default).digest == expected


def test_a_timeout_ends_the_wait_for_a_rank_that_does_not_come(monkeypatch):
    if WORLD.size == 1:
        pytest.skip("needs 2 ranks")
    monkeypatch.setattr(lockstep._ranks, "_LEAST_PATIENCE", 0)
    comm = WORLD.Dup()
    if not IS_LAST:
        with pytest.raises(lockstep.PeerError, match=r"did not come to the call within 0\.05 s"):
            lockstep.solve(MESH, comm=comm, timeout=0.05)
    WORLD.Barrier()
    if IS_LAST:
        comm.Ibarrier()  # Lets the others' barrier end before MPI does.


def test_ranks_must_write_the_same_fields(spaces, tmp_path):
    if WORLD.size == 1:
        pytest.skip("needs 2 ranks")
    _, shared, _ = spaces
    folder = WORLD.bcast(tmp_path)
    for name, fields in (("u.vtu", "pt" if IS_LAST else "tp"), ("u0.f00000", "pt"[IS_LAST])):
        with pytest.raises(lockstep.InputError, match="must agree on the list of fields"):
            shared.write(folder / name, dict.fromkeys(fields, shared.mass))
    assert list(folder.iterdir()) == []


def test_a_function_may_communicate_though_only_one_rank_has_its_jump():
    def heater(x, y, z):
        return (x < 0.25) / (WORLD.allreduce(x.size) / 256)

    heated = lockstep.solve("box:4x1x1", order=3, source=heater, partition="blocks", comm=WORLD)
    assert heated.digest == lockstep.solve("box:4x1x1", order=3, source="x < 0.25").digest


def test_the_id_zero_may_stand_for_unshared_points():
    values = np.ones(3)
    keys = 3 * WORLD.rank + np.arange(3)
    lockstep.GatherScatter([0, 5, 0], keys, zero_is_unshared=True, comm=WORLD).apply(values)
    assert values.tolist() == [1, WORLD.size, 1]


def test_a_process_that_mpi_did_not_join_is_refused():
    if WORLD.size > 1:
        pytest.skip("once is enough")
    script = """
from mpi4py import MPI
import lockstep
print(lockstep.Space("box:1x1x1", comm=MPI.COMM_SELF).elements)
lockstep.Space("box:1x1x1", comm=MPI.COMM_WORLD)
"""
    kept = {
        name: text for name, text in os.environ.items() if "MPI" not in name and "PMI" not in name
    }
    result = subprocess.run(
        [sys.executable, "-c", script],
        env={**kept, "PMI_RANK": "1", "PMI_SIZE": "3"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stdout) == (1, "1\n"), result.stderr
    assert "PMI_RANK=1 and PMI_SIZE=3" in result.stderr


def test_ctrl_c_on_one_rank_stops_all():
    space = lockstep.Space(ENDLESS_MESH, comm=WORLD)
    solver = lockstep.Solver(space, mask=space.mask("zmin"), **ENDLESS)
    load = space.mass
    for solve in (
        lambda: solver.solve(load),
        lambda: lockstep.solve(space, dirichlet={"zmin": 0}, **ENDLESS),
    ):
        with pytest.raises(KeyboardInterrupt):
            if IS_LAST:
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            solve()
    solver.set_coefficients(diffusivity=1, reaction=1e9)
    solver.set_stopping(tol=1e-6)
    assert solver.solve(load).converged


def test_a_new_communicator_goes_on_after_a_rank_gave_up():
    ranks = lockstep.Communicator(WORLD, transport="two-sided", timeout=60)
    exchange = lockstep.GatherScatter([0], [WORLD.rank], comm=ranks)
    with pytest.raises(TypeError if IS_LAST else lockstep.PeerError, match="must hold") as caught:
        exchange.apply(np.ones(1, int if IS_LAST else float))
    assert IS_LAST or caught.value.rank == WORLD.size - 1
    count = np.ones(1)
    lockstep.GatherScatter([0], [WORLD.rank], comm=lockstep.Communicator(WORLD)).apply(count)
    assert count == WORLD.size


def test_regions_robin_faces_and_monitors_keep_their_bits():
    shape = {"map": ["x", "y + x*x", "z"], "regions": [{"name": "low", "where": "z < 0.3"}]}
    monitors = [
        {"name": "total", "integral": "solution", "on": "xmax"},
        {"name": "probes", "value": "dsolution_dx", "at": np.linspace(-0.2, 0.3, 12).reshape(4, 3)},
    ]

    def readings(**where):
        space = lockstep.Space(MESH, 3, **shape, **where)
        noise = space.evaluate("noise(1)")
        data = {"source": {"low": noise, "all": 0}, "robin": {"xmax": (lambda x, y, z: 1 + z, 2)}}
        result = lockstep.solve(space, monitors=monitors, **data)
        jumping = result.values + space.element_numbers.reshape(-1, 1, 1, 1)
        own = [space.monitor(monitors, {"solution": u}) for u in (result.values, jumping)]
        return np.hstack([value for found in (result.monitors, *own) for value in found.values()])

    assert same_bits(readings(comm=WORLD, partition="random"), readings())
    assert same_bits(readings(comm=WORLD, partition=[0] * 27), readings())
