"""Runs flows that are too long for the tests, and compares them with their reference values.

Usage: validate.py LOCKSTEP FOLDER [NAME...]. Without names it runs those that a CPU can. Real
meshes come from $LOCKSTEP_TEST_DATA/meshes, and ranks from $MPIRUN, which ends in -n.
"""

import csv
import json
import math
import os
import shlex
import subprocess
import sys
from pathlib import Path

PROGRAM, FOLDER = sys.argv[1], Path(sys.argv[2])
CASES = Path(__file__).resolve().parent / "cases"
EXAMPLES = CASES.parents[2] / "examples/flow"
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun --oversubscribe -n"))
failures = []


def run(case, folder, *arguments, launcher=()):
    start = () if "--restart" in arguments else ("--overwrite",)
    command = [*launcher, PROGRAM, "run", case, "--folder", FOLDER / folder, "--json", *start]
    words = [str(word) for word in (*command, *arguments)]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)


def columns(folder, name="history.csv"):
    with (FOLDER / folder / name).open(newline="") as file:
        rows = list(csv.DictReader(file))
    return {key: [float(row[key]) for row in rows] for key in rows[0] if key != "digest"}


def check(name, holds, detail):
    print(f"{'ok  ' if holds else 'FAIL'} {name}: {detail}", flush=True)
    if not holds:
        failures.append(name)


def compare(name, found, wanted, bound):
    error = abs(found / wanted - 1)
    check(name, error < bound, f"{found:.9g} for {wanted}, off by {error:.1e} of {bound:g} allowed")


def cylinder_steady():
    found = run(EXAMPLES / "cylinder_steady.toml", "cylinder_steady")["monitors"]
    compare("2D-1 drag", found["drag"], 5.57953523, 1e-4)
    compare("2D-1 lift", found["lift"], 0.01061895, 1e-2)
    compare("2D-1 pressure difference", found["p_front"] - found["p_back"], 0.11752017, 1e-4)


def cylinder_unsteady():
    run(EXAMPLES / "cylinder_unsteady.toml", "cylinder_unsteady")
    history = columns("cylinder_unsteady")
    compare("2D-3 largest drag", max(history["drag"]), 2.950921575, 1e-3)
    compare("2D-3 largest lift", max(history["lift"]), 0.47795, 1e-2)


def wake():
    """The tutorial's flow, against the middles of Schäfer and Turek's ranges for 2D-2."""
    folder = EXAMPLES.parent / "wake"
    mesh = (FOLDER / "wake.msh").resolve()
    subprocess.run(["gmsh", "-2", "-v", "1", folder / "wake.geo", "-o", mesh], check=True)
    run(folder / "wake.toml", "wake", "--mesh", mesh, "--set", "picture=[]")
    command = [sys.executable, folder / "forces.py", FOLDER / "wake"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    drag, lift, strouhal = (float(line.split()[-1]) for line in lines[1:])
    compare("2D-2 largest drag", drag, 3.23, 0.003)
    compare("2D-2 largest lift", lift, 1.0, 0.025)
    compare("2D-2 Strouhal number", strouhal, 0.3, 0.016)


def heated_cavity():
    for rayleigh, mesh, wanted in (("1e4", "box:3x3x1", 2.2448), ("1e5", "box:5x5x1", 4.522)):
        options = ("--set", f"parameters.Ra={rayleigh}", "--mesh", mesh)
        found = run(EXAMPLES / "heated_cavity.toml", "heated_cavity", *options)
        compare(f"Nusselt number at Ra {rayleigh}", found["monitors"]["nusselt"], wanted, 1e-3)


def chaos():
    """One folder however it is run, and another flow from one bit more at the start."""
    case, steps = CASES / "chaos.toml", ("--steps", 2500)
    wanted = run(case, "chaos", *steps, "--backend", "cpu")
    run(case, "chaos_pieces", "--steps", 500)
    for ranks, backend in ((2, "cpu"), (5, "cpu"), (1, "auto"), (3, "cpu")):
        more = ("--steps", 500, "--restart", "--backend", backend)
        pieces = run(case, "chaos_pieces", *more, launcher=[*MPIRUN, ranks])
    found = [pieces, run(case, "chaos_auto", *steps)]
    found += [
        run(case, f"chaos_{ranks}", *steps, "--backend", "cpu", launcher=[*MPIRUN, ranks])
        for ranks in (2, 3, 5)
    ]
    check("one digest", {one["digest"] for one in found} == {wanted["digest"]}, wanted["digest"])
    files = [{path.name: path.read_bytes() for path in f.iterdir()} for f in FOLDER.glob("chaos*")]
    check("one folder", all(one == files[0] for one in files), f"{len(files)} runs")
    nudged = run(case, "nudged", *steps, "--set", "parameters.nudge=2^-52")
    change = abs(nudged["kinetic_energy"] / wanted["kinetic_energy"] - 1)
    check("one bit matters", change > 1e-4, f"the energy differs by {change:.1e}")


def real_meshes():
    for mesh, case in (
        ("nekrs_hemi.re2", "nekrs_hemi"),
        ("nekrs_turbPipe.re2", "nekrs_turbPipe"),
        ("nekrs_conj_ht.re2", "nekrs_conj_ht"),
        ("hemi.nmsh", "neko_hemi"),
        ("cylinder.nmsh", "neko_cylinder"),
        ("tgv_512.nmsh", "neko_tgv"),
    ):
        path = Path(os.environ["LOCKSTEP_TEST_DATA"]) / "meshes" / mesh
        options = ("--mesh", path, "--steps", 200, "--set", "output.fields=[]")
        found = run(CASES / f"{case}.toml", case, *options)
        keys = ("cfl", "kinetic_energy", "iterations", "monitors", "seconds_per_step")
        is_sound = found["steps"] == 200 and 0.05 < found["kinetic_energy"] < 1 and found["cfl"] < 1
        check(case, is_sound, {key: found.get(key) for key in keys})


def channel():
    found = run(EXAMPLES / "channel.toml", "channel")
    history = columns("channel")
    rows = zip(history["time"], history["dt"], history["bulk_force"], strict=True)
    late = [(step, force) for time, step, force in rows if time > 150]
    friction = math.sqrt(sum(step * force for step, force in late) / sum(s for s, _ in late))
    compare("friction Reynolds number", 2800 * friction, 178, 0.02)
    peak = max(columns("channel", "statistics_profile.csv")["u_rms"]) / friction
    compare("peak of the streamwise r.m.s.", peak, 2.66, 0.03)
    print(f"     {found['steps']} steps of {1e3 * found['seconds_per_step']:.2f} ms")


FOR_CPU = [cylinder_steady, cylinder_unsteady, wake, heated_cavity, chaos]
ALL = {one.__name__: one for one in [*FOR_CPU, real_meshes, channel]}

if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for validation in [ALL[name] for name in sys.argv[3:]] or FOR_CPU:
        validation()
    sys.exit(1 if failures else 0)
