"""Field files through the program. Usage: fields_test.py LOCKSTEP"""

import math
import shutil
import struct
import subprocess
import sys
import unittest

from nek_files import field_file, grid, points_of, position, re2, read_blocks
from program import PIPE, ROOT, ProgramTest, run

BOX = grid(3, 2, 1)
FLOW = {
    "X": position,
    "U": lambda x, y, z: (x * y, y * y - z, x + z * z),
    "P": lambda x, y, z: (x * y * z,),
    "T": lambda x, y, z: (2 + x,),
    "S01": lambda x, y, z: (z * x,),
}
FLAT_FLOW = {"X": position, "U": lambda x, y: (x * x * y, -y), "P": lambda x, y: (x * y,)}
EVERY_NAME = "u + 2*v + 3*w + 5*p + 7*t + 11*s1 + 13*du_dx + 17*dv_dy + 19*dw_dz + 23*dp_dy"
ITS_VALUE = (
    "x*y + 2*(y^2 - z) + 3*(x + z^2) + 5*x*y*z + 7*(2 + x) + 11*z*x + 13*y + 34*y + 38*z + 23*x*z"
)


def stretched(x, y, z):
    return 2 * x + y * (1 - y) / 2, y, z


class FieldTest(ProgramTest):
    def difference(self, mesh, field, formula, expected, *options):
        """The largest difference of two formulas, as the error of a solution that is zero."""
        exact = f"({formula}) - ({expected})"
        arguments = ("solve", mesh, "--field", field, "--source", 0, "--exact", exact)
        return self.report(*arguments, *(options or ("--order", 3)))["error_max"]

    def flow(self, fields=FLOW, **form):
        return self.write("run0.f00001", field_file(BOX, 3, fields, **form))


class Reading(FieldTest):
    def test_every_form_of_a_file_gives_the_same_bits(self):
        without_coordinates = {key: value for key, value in FLOW.items() if key != "X"}
        for word, tolerance in ((8, 1e-12), (4, 1e-3)):
            seen = {
                self.difference("box:3x2x1", self.flow(word=word, **form), EVERY_NAME, ITS_VALUE)
                for form in (
                    {},
                    {"byte_order": ">"},
                    {"fields": without_coordinates},
                    {"stored": [4, 0, 5, 2, 1, 3]},
                    {"stored": [5, 4, 3, 2, 1, 0], "first_id": 0},
                    {"part": 1, "tail": "  1.0000000E+00 F"},
                )
            }
            self.assertEqual(len(seen), 1)
            self.assertLess(seen.pop(), tolerance)

    def test_any_order_of_the_solve(self):
        for order in (1, 2, 6):
            found = self.difference(
                "box:3x2x1", self.flow(), EVERY_NAME, ITS_VALUE, "--order", order
            )
            self.assertLess(found, 1e-12)

    def test_several_parts_from_any_of_them(self):
        shares = [[5, 1], [], [0, 3, 2], [4]]
        for name, parts in (
            ("case1{}.f00002", 4),
            ("run{:02}.f00002", 10),
            ("few{}.f00002", 10),
            ("A{0}/run{0}.f00002", 4),
        ):
            for part, stored in enumerate(shares + [[]] * (parts - 4)):
                form = {"stored": stored, "part": part, "parts": parts, "first_id": 0}
                self.write(name.format(part), field_file(BOX, 2, FLOW, **form))
            for part in (0, 2):
                field = self.folder / name.format(part)
                self.assertLess(self.difference("box:3x2x1", field, EVERY_NAME, ITS_VALUE), 1e-12)
            (self.folder / name.format(3)).unlink()
            self.assert_refused(["solve", "box:3x2x1", "--field", field], "3.f00002 is missing")

    def test_fields_stand_wherever_a_formula_may(self):
        # u = x y solves -div(t grad u - F) + t u = t u - y + 1, with F = (x, 0, 0).
        report = self.report(
            *("solve", "box:3x2x1", "--order", 4, "--field", self.flow(), "--tol", 1e-13),
            *("--diffusivity", "t", "--reaction", "t", "--source", "t*u - du_dx + 1"),
            *("--flux", "t - 2", 0, 0, "--exact", "u", "--dirichlet", "xmin,ymin,ymax=u"),
            *("--neumann", "xmax=t*du_dx - x"),
        )
        self.assertLess(report["error_max"], 1e-11)
        self.assertAlmostEqual(report["integral"], 1 / 4, places=11)

    def test_left_handed_elements(self):
        elements = grid(3, 2, 1, left_handed=(1, 5))
        mesh = self.write("left.re2", re2(elements))
        field = self.write("run0.f00001", field_file(elements, 3, FLOW))
        self.assertLess(self.difference(mesh, field, EVERY_NAME, ITS_VALUE), 1e-12)

    def test_a_flat_file_on_a_flat_mesh(self):
        elements = grid(2, 3, left_handed=(2,))
        mesh = self.write("flat.re2", re2(elements))
        field = self.write("run0.f00001", field_file(elements, 3, FLAT_FLOW))
        formula = "u + 2*v + w + 3*du_dx + du_dz + dw_dx + 5*dp_dy"
        for order in (3, 5):
            expected = "x^2*y - 2*y + 6*x*y + 5*x"
            found = self.difference(mesh, field, formula, expected, "--order", order)
            self.assertLess(found, 1e-12)
        self.assert_refused(["solve", "box:2x3x1", "--field", field], "2-D", "3-D")

    def test_a_layer_on_a_flat_mesh(self):
        mesh = self.write("flat.re2", re2(grid(3, 2)))
        self.assertLess(self.difference(mesh, self.flow(), EVERY_NAME, ITS_VALUE), 1e-12)

    def test_a_file_of_nek5000(self):
        mesh, field = self.real_file("io_test.re2"), self.real_file("m12io_test0.f00001")
        # Shuffled elements in the wrong places would not join up into a continuous function.
        report = self.report(
            *("solve", mesh, "--order", 5, "--field", field, "--source", 0, "--exact", "u + s2"),
            *("--flux", "du_dx + ds2_dx", "du_dy + ds2_dy", "du_dz + ds2_dz"),
            *("--dirichlet", "all=u + s2"),
        )
        self.assertLess(report["error_max"], 1e-5)
        self.assertGreater(report["max"] - report["min"], 0.1)

    def test_the_taylor_green_example_recovers_the_pressure(self):
        example = shutil.copytree(ROOT / "examples/pressure", self.folder / "pressure")
        subprocess.run([sys.executable, example / "taylor_green.py"], check=True)
        errors = [
            self.report("solve", example / "pressure.toml", "--order", order)["error_max"]
            for order in (3, 5, 7)
        ]
        for error, limit in zip(errors, (1e-3, 3e-6, 1e-8), strict=True):
            self.assertLess(error, limit)
        for points, values in read_blocks((example / "pressure0.f00000").read_bytes()):
            for at, value in zip(points, values, strict=True):
                x, y, z = (math.cos(2 * math.pi * coordinate) for coordinate in at)
                self.assertAlmostEqual(value, (x + y) * (z + 2) / 16, delta=1e-8)


class Geometry(FieldTest):
    def test_other_coordinates_stop_the_solve_until_they_are_taken(self):
        field = self.flow({"X": stretched, "T": lambda *at: stretched(*at)[:1]})
        self.assert_refused(["solve", "box:3x2x1", "--field", field], "element 1", "--geometry")
        for order in (2, 3, 5):
            options = ("--geometry", field, "--order", order)
            found = self.difference("box:3x2x1", field, "t + dt_dx + dt_dy", "x + 1", *options)
            self.assertLess(found, 1e-12)
        report = self.report("mesh", "box:3x2x1", "--geometry", field)
        self.assertAlmostEqual(report["volume"], 2, places=12)
        self.assertEqual(report["labels"], self.report("mesh", "box:3x2x1")["labels"])

    def test_coordinates_are_judged_by_the_thickness_of_a_layer(self):
        def layers(height):
            heights = {0: 0, 0.5: height, 1: 1}
            return [[(x, heights[y], z) for x, y, z in corners] for corners in grid(1, 2, 1)]

        mesh = self.write("thin.re2", re2(layers(1e-6)))
        fields = {"X": position, "T": lambda x, y, z: (y,)}
        for word in (4, 8):
            field = self.write("a0.f00000", field_file(layers(1.001e-6), 3, fields, word=word))
            self.assertLess(self.difference(mesh, field, "dt_dy", 1), 2e-3)
            field = self.write("a0.f00000", field_file(layers(2e-5), 3, fields, word=word))
            self.assert_refused(["solve", mesh, "--field", field], "element 1", "--geometry")
        apart = [layers(1e-6)[0], layers(2e-5)[1]]
        field = self.write("a0.f00000", field_file(apart[::-1], 1, fields))
        mesh = self.write("thin.re2", re2(layers(1e-6)[::-1]))
        self.assert_refused(["mesh", mesh, "--geometry", field], "share a corner")

    def test_periodic_faces_must_still_match(self):
        cube = grid(1, 1, 1)
        record = struct.pack("<8d", 1, 1, 4, 1, 2, 0, 0, 0) + b"P".ljust(8)
        mesh = self.write("ring.re2", re2(cube)[:-8] + record)
        field = self.write("a0.f00000", field_file(cube, 2, {"X": stretched}, word=4))
        self.assertEqual(self.report("mesh", mesh, "--geometry", field)["boundary_faces"], 4)
        flared = {"X": lambda x, y, z: (x, y * (1 + x), z)}
        field = self.write("a0.f00000", field_file(cube, 2, flared))
        self.assert_refused(["mesh", mesh, "--geometry", field], "periodic faces do not match")

    def test_a_case_that_mirrors_its_mesh(self):
        field = self.flow({"X": lambda x, y, z: (-x, y, z), "T": lambda x, y, z: (-x,)})
        self.assertEqual(run("mesh", "box:3x2x1", "--geometry", field).stderr.count("repaired"), 1)
        report = self.report(
            *("solve", "box:3x2x1", "--order", 2, "--geometry", field, "--field", field),
            *("--source", 0, "--dirichlet", "1=0", "--dirichlet", "2=-1", "--exact", "t"),
        )
        self.assertLess(report["error_max"], 1e-7)

    def test_a_flat_mesh_stays_one_layer(self):
        elements = grid(2, 2, left_handed=(0,))
        mesh = self.write("flat.re2", re2(elements))
        field = self.write("a0.f00000", field_file(elements, 2, {"X": lambda x, y: (3 * x, y)}))
        report = self.report("mesh", mesh, "--geometry", field)
        self.assertAlmostEqual(report["volume"], 3, places=12)

    def test_coordinates_of_other_elements(self):
        shuffled = self.write("a0.f00000", field_file(BOX[::-1], 1, {"X": position}))
        self.assert_refused(["solve", "box:3x2x1", "--geometry", shuffled], "element order")
        bare = self.flow({"T": FLOW["T"]})
        self.assert_refused(["solve", "box:3x2x1", "--geometry", bare], "no coordinates")


class Writing(FieldTest):
    def written(self, mesh, formula):
        output = self.folder / "u0.f00000"
        self.report(
            *("solve", mesh, "--order", 3, "--source", formula, "--reaction", 1, "--tol", 1e-13),
            *("--diffusivity", 1e-30, "--neumann", "all=0", "--output", output),
        )
        return output.read_bytes()

    def test_points_keep_the_order_of_the_mesh_file(self):
        for elements in (grid(2, 2, 1, left_handed=(0, 3)), grid(2, 2, left_handed=(1,))):
            content = self.written(self.write("left.re2", re2(elements)), "x + 3*y")
            for corners, (points, values) in zip(elements, read_blocks(content), strict=True):
                for expected, at, value in zip(points_of(corners, 3), points, values, strict=True):
                    self.assertLess(math.dist(at, expected), 1e-15)
                    self.assertAlmostEqual(value, at[0] + 3 * at[1], places=10)

    def test_a_flat_mesh_gives_a_layer_if_the_data_depend_on_z(self):
        mesh = self.write("flat.re2", re2(grid(2, 2)))
        self.assertTrue(self.written(mesh, "x").startswith(b"#std 8  4  4  1 "))
        self.assertTrue(self.written(mesh, "z*(1 - z)").startswith(b"#std 8  4  4  4 "))

    def test_a_solution_comes_back_in_every_bit(self):
        first, second = self.folder / "a0.f00000", self.folder / "b0.f00000"
        solve = ("solve", PIPE, "--order", 4, "--dirichlet", "W=0")
        self.report(*solve, "--output", first)
        report = self.report(*solve, "--field", first, "--exact", "p", "--output", second)
        self.assertEqual(report["error_max"], 0)
        self.assertEqual(first.read_bytes(), second.read_bytes())

    def test_the_header_and_the_index(self):
        output = self.folder / "50% p0.f00012"
        self.report("solve", "box:3x2x1", "--order", 2, "--field", self.flow(), "--output", output)
        self.assertEqual(
            output.read_bytes()[:132].decode().rstrip(),
            "#std 8  3  3  3          6          6  2.5000000000000E+00        40      0      1 XP",
        )
        self.assertEqual(
            (self.folder / "50% p.nek5000").read_text(),
            "filetemplate: 50%% p%01d.f%05d\nfirsttimestep: 12\nnumtimesteps: 1\n",
        )

    def test_a_step_that_makes_no_sense_does_not_cost_the_output(self):
        output = self.folder / "u0.f00000"
        for step in (b"*********", b"       -1"):
            field = self.write("a0.f00000", field_file(BOX, 1, FLOW).replace(b"       40", step))
            self.report("solve", "box:3x2x1", "--order", 1, "--field", field, "--output", output)
            self.assertEqual(output.read_bytes().split()[8], b"0")


class Refusals(FieldTest):
    def test_names_that_nothing_supplies(self):
        self.assert_refused(["solve", "box:3x2x1", "--source", "du_dx"], "du_dx", "--field")
        field = self.flow({"P": FLOW["P"]})
        self.assert_refused(["solve", "box:3x2x1", "--field", field, "--exact", "t"], "holds p")

    def test_another_mesh(self):
        self.assert_refused(["solve", "box:3x2x2", "--field", self.flow()], "6 elements", "12")

    def test_damaged_files(self):
        whole = field_file(BOX, 3, FLOW)
        for content, word in (
            (whole[:-1], "cut short"),
            (b"", "cut short"),
            (whole.replace(b"#std 8", b"#std 6"), "word size"),
            (whole.replace(b" 4  4  4 ", b" 4  3  4 "), "4 x 3 x 4"),
            (whole.replace(b" 4  4  4 ", b"17 17 17 "), "2 to 16"),
            (whole.replace(b"XUPT", b"XUQT"), "XUQT"),
            (whole[:132] + bytes(4) + whole[136:], "6.54321"),
            (field_file(BOX, 1, FLOW, stored=[0, 1, 2, 3, 4, 4]), "id 5 occurs twice"),
            (field_file(BOX, 1, FLOW, first_id=2), "id 7 occurs"),
            (field_file(BOX, 1, FLOW, stored=[0, 1]), "there are 2"),
            (field_file(BOX, 1, {"P": lambda x, y, z: (math.nan,)}), "p is NaN in element 1"),
            (field_file(BOX, 3, FLOW, tail="  1.0000000E+00 T"), "Gauss points"),
            (b"filetemplate: run%01d.f%05d\n", "an index"),
            (re2(BOX), "not a Nek field file"),
        ):
            with self.subTest(word=word):
                field = self.write("bad0.f00001", content)
                arguments = ["solve", "box:3x2x1", "--field", field, "--source", "p"]
                self.assert_refused(arguments, "bad0.f00001", word)


if __name__ == "__main__":
    unittest.main()
