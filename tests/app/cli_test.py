"""Runs the lockstep program as a user would. Usage: cli_test.py LOCKSTEP"""

import json
import os
import pty
import struct
import subprocess
import unittest
from pathlib import Path

from nek_files import grid, re2
from program import PIPE, PROGRAM, RUN_KEYS, ProgramTest, run

MESH_KEYS = ["elements", "order", "nodes", "boundary_faces", "labels", "volume"]
RESULT_KEYS = ["iterations", "converged", "initial_residual", "residual", "estimated_error"]
RESULT_KEYS += ["imbalance", "integral", "min", "max"]


class Results(ProgramTest):
    def test_mesh_describes_a_box(self):
        report = self.report("mesh", "box:2x3x4", "--order", 2)
        self.assertAlmostEqual(report.pop("volume"), 1, places=14)
        self.assertAlmostEqual(report.pop("aspect_ratio"), 2, places=14)
        self.assertAlmostEqual(report.pop("worst_element")["scaled_jacobian"], 1, places=14)
        self.assertEqual(report.pop("bounding_box"), {"min": [0, 0, 0], "max": [1, 1, 1]})
        self.assertEqual(report.pop("geometry"), {"affine": 24, "trilinear": 0, "curved": 0})
        labels = {"1": 12, "2": 12, "3": 8, "4": 8, "5": 6, "6": 6}
        self.assertEqual(list(report.values()), [24, 2, 5 * 7 * 9, 52, labels, {}, 3])

    def test_mesh_finds_the_worst_element(self):
        elements = grid(2, 1)
        elements[1][3] = [2, 1]
        mesh = self.write("leaning.re2", re2(elements))
        report = self.report("mesh", mesh)
        self.assertEqual(report["geometry"], {"affine": 1, "trilinear": 1, "curved": 0})
        self.assertEqual((report["dimension"], report["worst_element"]["element"]), (2, 2))
        self.assertAlmostEqual(report["worst_element"]["scaled_jacobian"], 0.5**0.5, places=14)
        self.assertIn("min: (0, 0, 0), max: (2, 1, 1)", run("mesh", mesh).stdout)

    def test_mesh_converts_to_nmsh(self):
        converted = self.folder / "a pipe.NMSH"
        before = self.report("mesh", PIPE, "--output", converted)
        after = self.report("mesh", converted)
        self.assertEqual(
            sorted(before.pop("labels").values()), sorted(after.pop("labels").values())
        )
        self.assertEqual((before.pop("regions"), after.pop("regions")), ({"fluid": 240}, {}))
        self.assertEqual(before, after)

    def test_a_repair_is_mentioned_once(self):
        mesh = self.write("left.re2", re2(grid(2, 2, 1, left_handed=(1, 2))))
        for command in ("mesh", "solve"):
            result = run(command, mesh, "--json")
            self.assertEqual(json.loads(result.stdout)["elements"], 4)
            self.assertEqual(result.stderr.count("note: repaired 2 left-handed"), 1)

    def test_numbers_with_leading_zeros_are_decimal(self):
        self.assertEqual(self.report("mesh", "box:1x1x1", "--order", "010")["order"], 10)

    def test_solve_reports_the_documented_keys(self):
        report = self.report(
            *("solve", "--dirichlet", "xmin=0", "--neumann", "2=-1", "box:2x1x1", "--order", 3),
            *("--source", "-2*x", "--diffusivity", 2, "--exact", "-x + x^3/6", "--tol", 1e-13),
        )
        digest_keys = ["error_max", "digest", "arithmetic_version"]
        self.assertEqual(list(report), MESH_KEYS + RESULT_KEYS + digest_keys + RUN_KEYS)
        self.assertLess(report["error_max"], 1e-12)
        self.assertAlmostEqual(report["integral"], -1 / 2 + 1 / 24, places=12)

    def test_a_flux_may_start_with_minus_signs(self):
        report = self.report(
            *("solve", "--flux", "-x-x", "-cos(0)", "-(0)", "box:1x2x1"),
            *("--order", 2, "--source", 0),
            *("--dirichlet", "zmin=-x^2 - y", "--exact", "-x^2 - y", "--tol", 1e-13),
        )
        self.assertLess(report["error_max"], 1e-12)

    def test_a_label_may_hold_equals_signs(self):
        def digest(label, formula):
            record = struct.pack("<8d", 1, 1, 4, 0, 0, 0, 0, 0) + label.encode().ljust(8)
            mesh = self.write("a.re2", re2(grid(1, 1, 1))[:-8] + record)
            condition = f"{label}={formula}"
            return self.report("solve", mesh, "--order", 2, "--dirichlet", condition)["digest"]

        wanted = digest("W", "1")
        for label in ("W", "x=0", "<a>"):
            for formula in ("1", "x==0", "(x<=0)*(y>=0)*(z!=2)"):
                self.assertEqual(digest(label, formula), wanted, (label, formula))

    def test_every_backend_writes_the_same_bytes(self):
        backends = self.report("verify")["backends"]
        seen = set()
        for backend in backends:
            for threads in (1, 2):
                output = self.folder / f"{backend} {threads}.vtu"
                report = self.report(
                    *("solve", PIPE, "--dirichlet", "W=0", "--max-iterations", 2),
                    *("--backend", backend, "--threads", threads, "--output", output),
                    status=3,
                )
                self.assertEqual(report["backend"], backend)
                repeatable = [value for key, value in report.items() if key not in RUN_KEYS]
                seen.add((json.dumps(repeatable), output.read_bytes()))
        self.assertGreaterEqual(len(backends), 3)
        self.assertEqual(len(seen), 1)

    def test_running_out_of_iterations_gives_status_3(self):
        result = run("solve", "box:2x2x2", "--max-iterations", 2)
        self.assertEqual(result.returncode, 3)
        self.assertIn("not converged: after 2 iterations", result.stderr)
        self.assertIn("digest", result.stdout)

    def test_progress_appears_on_a_terminal_only(self):
        self.assertEqual(run("solve", "box:2x2x2").stderr, "")
        screen, terminal = pty.openpty()
        command = [PROGRAM, "solve", "box:2x2x2"]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        self.assertRegex(os.read(screen, 4096).decode(), r"\riteration \d+: residual")
        os.close(screen)
        os.close(terminal)

    def test_laminar_flow_in_a_real_pipe(self):
        mesh = self.real_file("nekrs_turbPipe.re2")
        report = self.report("solve", mesh, "--order", 7, "--dirichlet", "3=0")
        self.assertAlmostEqual(report["max"] / 0.0625, 1, delta=1e-4)
        self.assertAlmostEqual(report["integral"] / 0.49087, 1, delta=1e-4)


class Refusals(ProgramTest):
    def test_a_missing_file(self):
        self.assert_refused(["solve", self.folder / "absent.re2"], "absent.re2")

    def test_a_truncated_file(self):
        short = self.folder / "short.re2"
        short.write_bytes(Path(PIPE).read_bytes()[:5000])
        self.assert_refused(["solve", short], "short.re2")

    def test_an_unknown_label_lists_those_that_exist(self):
        self.assert_refused(["solve", PIPE, "--dirichlet", "wall=0"], "wall", "W", "O")

    def test_a_bad_formula_points_at_the_place(self):
        self.assert_refused(["solve", "box:1x1x1", "--source", "1 + * x"], "--source", "^")

    def test_a_tangled_element_is_named(self):
        corners = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
        corners += [(0, 0, 1), (1, 0, 1), (0.2, 0.2, 0.1), (0, 1, 1)]
        records = [struct.pack("<i3d", index + 1, *at) for index, at in enumerate(corners)]
        mesh = self.folder / "tangled.nmsh"
        mesh.write_bytes(struct.pack("<3i", 1, 3, 1) + b"".join(records) + bytes(8))
        for command in ("solve", "mesh"):
            self.assert_refused([command, mesh], "element 1", "Jacobian")

    def test_cuda_without_a_gpu(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        arguments = ["solve", "box:1x1x1", "--backend", "cuda"]
        self.assert_refused(arguments, "GPU", status=1, env=hidden)

    def test_a_gpu_that_cannot_load_the_kernels(self):
        solve = ["solve", "box:2x2x2"]
        wanted = self.report(*solve)
        if wanted["backend"] != "cuda":
            self.skipTest("no GPU")
        unfit = {**os.environ, "CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}
        self.assertIn("ran on the CPU", run(*solve, env=unfit).stderr)
        self.assertEqual(self.report(*solve, env=unfit)["digest"], wanted["digest"])
        self.assert_refused([*solve, "--backend", "cuda"], "cannot load", status=1, env=unfit)

    def test_bad_options(self):
        for option, value, word in [
            ("--order", "16", "1 to 15"),
            ("--order", "seven", "--order"),
            ("--tol", "1,5", "--tol"),
            ("--tol", "-1", "tolerance"),
            ("--threads", "-1", "threads"),
            ("--max-iterations", "", "--max-iterations"),
            ("--backend", "opencl", "emulate"),
            ("--dirichlet", "0", "LABELS=EXPR"),
            ("--output", "u.txt", ".vtu"),
            ("--output", "u.nmsh", ".f00000"),
            ("--output", self.folder / "absent/u.vtu", "u.vtu"),
            ("--colour", "red", "--colour"),
        ]:
            with self.subTest(option=option, value=value):
                self.assert_refused(["solve", "box:1x1x1", option, value], word)

    def test_a_bad_exact_solution_is_found_before_the_solve(self):
        output = self.folder / "u.vtu"
        self.assert_refused(["solve", "box:1x1x1", "--exact", "1/x", "--output", output], "exact")
        self.assertFalse(output.exists())

    def test_no_command(self):
        self.assert_refused([], "solve")


if __name__ == "__main__":
    unittest.main()
