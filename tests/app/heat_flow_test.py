"""Scalars, solids, statistics, pictures and plots of `lockstep run`."""

import csv
import os
import shutil
import struct
import unittest
import zlib

from program import ROOT, run
from runs import RunTest, contents, history, settings

CASE = """\
mesh = "box:2x3x1"
order = 3
periodic = ["xmin=xmax", "zmin=zmax"]

[flow]
viscosity = 0.02
initial = ["noise(1)/4", "noise(2)/4", 0]
force = [0, "T", 0]
bulk_velocity = [1, 0, 0]
filter = {modes = 1, strength = 2}

[time]
end = 0.6
cfl = 0.4

[[scalar]]
name = "T"
diffusivity = 0.02

[[scalar]]
name = "dye_2"
diffusivity = 0.01
initial = 7

[[region]]
name = "floor"
where = "y < 0.3"
solid = true
T = {diffusivity = 0.2, capacity = 2, source = 1}

[[boundary]]
labels = "all"
flow = "wall"

[[boundary]]
labels = "ymax"
T = {robin = [3, "t"]}

[[monitor]]
name = "bulk"
mean = "u"

[statistics]
start = 0.1
profile = "y"

[output]
checkpoint_every = 0.2
keep_checkpoints = 9

[[picture]]
name = "heat"
value = "T"
every = 0.25
pixels = 40
"""


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def unfiltered(kind, line, above):
    """One row of an RGB picture, by the five filters of PNG."""
    row = bytearray(3) + line
    above = bytes(3) + above
    for k in range(3, len(row)):
        left, up, corner = row[k - 3], above[k], above[k - 3]
        paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
        row[k] = (row[k] + (0, left, up, (left + up) // 2, paeth)[kind]) % 256
    return bytes(row[3:])


def pixels(path):
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    lines = zlib.decompress(data[data.index(b"IDAT") + 4 :])
    rows = [bytes(3 * width)]
    for first in range(0, height * (3 * width + 1), 3 * width + 1):
        rows.append(unfiltered(lines[first], lines[first + 1 : first + 1 + 3 * width], rows[-1]))
    return [[tuple(row[k : k + 3]) for k in range(0, len(row), 3)] for row in rows[1:]]


class Heat(RunTest):
    def setUp(self):
        super().setUp()
        self.case = self.write("lid.toml", CASE)

    def test_the_history_has_the_force_and_each_solve(self):
        report = self.advance()
        rows = history(self.out)
        self.assertEqual(list(report["iterations"]), ["pressure", "velocity", "T", "dye_2"])
        self.assertEqual(float(rows[-1]["bulk_force"]), report["bulk_force"])
        self.assertGreater(int(rows[-1]["T_iterations"]), 0)
        self.assertGreater(len({row["dt"] for row in rows}), 5)
        for row in rows:
            self.assertAlmostEqual(float(row["bulk"]), 1, delta=1e-13)

    def test_pieces_leave_the_same_folder(self):
        self.advance("--steps", 2)
        self.advance("--steps", 9, "--restart", "--backend", "reference")
        self.advance("--restart", "--threads", 3)
        whole = self.uninterrupted()
        self.assert_same_folder(self.out, whole)
        self.advance("--restart", sorted(self.out.glob("checkpoint.*"))[1])
        self.assert_same_folder(self.out, whole)

    def test_an_event_can_be_filmed_afterwards(self):
        wanted = self.advance()["digest"]
        kept = sorted(self.out.glob("checkpoint.*"))[1]
        film = self.folder / "film"
        more = settings("picture.spin={value='vorticity_z', every=0.05}", "statistics.fields='p'")
        self.assertEqual(self.advance("--restart", kept, "--folder", film, *more)["digest"], wanted)
        self.assertEqual(len(list(film.glob("spin.*.png"))), 9)
        last = sorted(film.glob("heat.*.png"))[-1]
        self.assertEqual(last.read_bytes(), (self.out / last.name).read_bytes())

    def test_statistics_lie_where_their_legend_says(self):
        self.advance(*settings("statistics.fields=[{five='5'}, 'T', 'dye_2', 'v', {y2='y^2'}]"))
        legend = {row["name"]: row["slot"] for row in table(self.out / "statistics_fields.csv")}
        self.assertEqual(legend, dict(five="s1", T="t", dye_2="s2", u="u", v="v", w="w", y2="s3"))
        for formula, wanted in (("s1", 5), ("s2", 7), ("s3 - y^2", 0)):
            check = settings(f"monitor.m={{max='abs({formula} - {wanted})'}}")
            field = ("--field", self.out / "statistics0.f00000", "--order", 3)
            self.assertLess(
                self.report("solve", "box:2x3x1", *field, *check)["monitors"]["m"], 1e-6
            )
        for row in table(self.out / "statistics_profile.csv"):
            self.assertAlmostEqual(float(row["y2"]), float(row["y"]) ** 2, delta=1e-14)

    def test_there_are_no_statistics_before_their_start(self):
        self.advance("--steps", 1)
        self.assertEqual(list(self.out.glob("statistics*")), [])
        self.advance("--restart")
        names = list(table(self.out / "statistics_profile.csv")[0])
        self.assertEqual(names[:6], ["y", "u", "v", "w", "p", "T"])
        self.assertLessEqual({"u*v", "v*T", "dye_2*dye_2", "u_rms", "T_rms"}, set(names))

    def test_a_frame_shows_the_values_the_right_way_up(self):
        picture = "picture.heat={value='x > 0.5 ? y + 0*u : -1', range=[-1, 1], pixels=100}"
        self.advance("--steps", 0, *settings(picture))
        rows = pixels(self.out / "heat.last.png")
        blue, red, solid = rows[45][90], rows[40][170], rows[135][170]
        self.assertEqual((blue, solid), ((15, 45, 120), (170, 170, 170)))
        self.assertGreater(red[0], 5 * red[1])
        bar = [row[215] for row in rows[40:200]]
        self.assertLess(
            max(abs(a - b) for a, b in zip(bar[0] + bar[-1], red + blue, strict=True)), 5
        )
        self.assertIn((0, 0, 0), {pixel for row in rows[:40] for pixel in row})

    def test_overwriting_leaves_nothing_of_the_old_run(self):
        self.advance()
        (self.out / "notes.png").write_text("mine")
        self.advance("--overwrite", "--steps", 0)
        self.assertEqual(
            sorted(name for name in contents(self.out) if name.endswith((".png", ".csv"))),
            ["heat.000000000.png", "history.csv", "notes.png"],
        )

    def test_a_start_takes_the_scalars_of_its_field_file(self):
        self.advance("--steps", 3, *settings("monitor.heat={mean='T'}"))
        more = settings(f"flow.initial={self.out / 'flow0.f00000'}", "monitor.heat={mean='T'}")
        report = self.advance("--steps", 0, "--folder", self.folder / "next", *more)
        self.assertAlmostEqual(report["monitors"]["heat"], float(history(self.out)[-1]["heat"]))

    def test_mistakes_name_their_place_and_write_nothing(self):
        for assignment, *words in (
            ("scalar.T.difusivity=1", "diffusivity"),
            ("scalar.T.capacity=0", "scalar.T.capacity", "above 0"),
            ("scalar.dye_2.name='t'", "t is the time"),
            ("scalar.dye_2.name='flow'", "[[boundary]]"),
            ("boundary.2.T=1", "dirichlet"),
            ("boundary.2.T={dirichlet=1, neumann=2}", "one of"),
            ("boundary.2.T={robin=1}", "2 values"),
            ("boundary.1.dye={neumann=2}", "unknown key"),
            ("region.floor.T.conductivity=1", "diffusivity"),
            ("region.2={labels='flor', solid=true}", "flor"),
            ("flow.bulk_velocity=[0, 1, 0]", "periodic"),
            ("flow.bulk_velocity=[0, 0, 0]", "cannot be 0"),
            ("flow.filter.modes=4", "1 to 3 modes"),
            ("statistics.profile='u'", "statistics.profile"),
            ("statistics.profile='2'", "statistics.profile", "vary"),
            ("picture.heat.plane='z=3'", "lid.toml:", "misses"),
            ("picture.heat.plane='r=1'", "x, y or z"),
            ("picture.heat.name='../up'", "letters"),
            ("picture.heat.range=[1, 1]", "below"),
            ("monitor.bulk.name='bulk_force'", "own column"),
        ):
            with self.subTest(assignment):
                self.assert_refused(["run", self.case, "--set", assignment], *words)
                self.assertEqual(list(self.out.glob("*.csv")), [])

    @unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
    def test_plot_draws_each_table_and_takes_names_as_text(self):
        name = "it's `touch made` @a \\\" $1"
        self.advance(*settings(f'monitor.bulk.name="{name}"'))
        result = run("plot", self.out, cwd=self.folder)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        for picture in ("history.png", "statistics_profile.png"):
            self.assertIn(picture, result.stdout)
            self.assertEqual((self.out / picture).read_bytes()[:4], b"\x89PNG")
        self.assertFalse((self.folder / "made").exists())

    def test_plot_scales_a_history_without_the_spike_at_its_start(self):
        self.write("bin/gnuplot", "#!/bin/sh\nexec /bin/cat\n").chmod(0o755)  # Echoes its script.
        rows = [f"{k},{k},{3 + k % 2 if k else 99},{0.9**k},{int(k == 0)},0\n" for k in range(40)]
        self.write("lid/history.csv", "step,time,drag,decay,settled,digest\n" + "".join(rows))
        result = run("plot", self.out, env={**os.environ, "PATH": str(self.folder / "bin")})
        self.assertEqual(result.returncode, 0, result.stderr)
        script = (self.out / "history.png").read_text()
        self.assertIn("'drag (its start is off the scale)'\nset yrange [2.95:4.05]", script)
        self.assertIn("'decay'\nset yrange [*:*]", script)
        self.assertIn("'settled'\nset yrange [*:*]", script)

    def test_plot_says_what_it_lacks(self):
        self.assert_refused(["plot", self.out], "history.csv")
        self.advance("--steps", 2)
        result = run("plot", self.out, env={**os.environ, "PATH": str(self.folder)})
        self.assertEqual(result.returncode, 1)
        self.assertIn("install gnuplot", result.stderr)

    def test_the_examples_start(self):
        for case in sorted((ROOT / "examples/flow").glob("*.toml")):
            with self.subTest(case.name):
                options = ("--order", 2, "--steps", 1, "--folder", self.folder / case.stem)
                self.assertEqual(self.report("run", case, *options)["steps"], 1)


if __name__ == "__main__":
    unittest.main()
