"""Runs the lockstep program under mpirun. Usage: ranks_test.py LOCKSTEP MPIRUN...

The words of MPIRUN are followed by the number of ranks.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from nek_files import field_file, grid, position, re2
from program import PIPE, PROGRAM, RUN_KEYS, process_of_rank

MPIRUN = sys.argv[1:]
CASE = [PIPE, "--order", 3, "--dirichlet", "W=sin(x)", "--source", "1 + y", "--exact", "z"]
ENDLESS = ["kershaw:12:0.001", "--preconditioner", "jacobi", "--max-iterations", 10**9, "--tol", 0]


def command(ranks, *arguments):
    launcher = [*MPIRUN, ranks] if ranks else []
    return [str(word) for word in (*launcher, PROGRAM, *arguments)]


def run(ranks, *arguments):
    return subprocess.run(
        command(ranks, *arguments), capture_output=True, text=True, check=False, timeout=240
    )


def run_each(*commands):
    """One job, with a rank for each list of arguments."""
    words = command(1, *commands[0])
    for arguments in commands[1:]:
        words += [":", MPIRUN[-1], "1", *command(0, *arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=False, timeout=240)


def our_lines(text):
    return [line for line in text.splitlines() if line.startswith("lockstep: ")]


def processor_seconds(folder):
    fields = (folder / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait_until_solving(rank, mark):
    """Set-up maps shared windows every fraction of a second of work, and iterating maps none.

    A rank that is stopped while MPI allocates one cannot be named.
    """
    deadline = time.monotonic() + 200
    last_windows, since = [], 0
    while time.monotonic() < deadline:
        time.sleep(0.05)
        folder = process_of_rank(rank, mark)
        if not folder:
            continue
        maps = (folder / "maps").read_text().splitlines()
        windows = [line for line in maps if "/dev/shm/osc" in line]
        if not windows or windows != last_windows:
            last_windows, since = windows, processor_seconds(folder)
        elif processor_seconds(folder) > since + 3:
            return int(folder.name)
    raise TimeoutError(f"rank {rank} did not start to solve")


class RanksTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "u.vtu"

    def solve(self, ranks, *arguments):
        result = run(ranks, "solve", *arguments, "--json", "--output", self.output)
        self.assertEqual(result.returncode, 0, result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual(report["ranks"], ranks or 1)
        keys = {key: value for key, value in report.items() if key not in RUN_KEYS}
        return keys, self.output.read_bytes(), our_lines(result.stderr)

    def assert_one_message(self, result, status, *words):
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(len(our_lines(result.stderr)), 1, result.stderr)
        for word in words:
            self.assertIn(word, our_lines(result.stderr)[0])


class SameBytes(RanksTest):
    def test_where_open_mpi_has_no_shared_windows(self):
        wanted = self.solve(0, *CASE)
        for component in ("ucx", "rdma", "pt2pt"):
            with self.subTest(component), mock.patch.dict(os.environ, OMPI_MCA_osc=component):
                self.assertTrue(self.solve(2, *CASE) == wanted)

    def test_any_number_of_ranks_and_any_partition(self):
        wanted = self.solve(0, *CASE)
        for ranks in (1, 2, 3, 5, 8):
            for partition in ("auto", "metis", "random"):
                with self.subTest(ranks=ranks, partition=partition):
                    self.assertTrue(self.solve(ranks, *CASE, "--partition", partition) == wanted)

    def test_messages_between_nodes(self):
        options = ("--transport", "two-sided", "--partition", "blocks")
        self.assertTrue(self.solve(3, *CASE, *options) == self.solve(0, *CASE))

    def test_more_ranks_than_elements_and_one_warning(self):
        case = ("box:3x1x1", "--neumann", "all=1", "--balance")
        wanted = self.solve(0, *case)
        self.assertEqual(len(wanted[2]), 1)
        self.assertTrue(self.solve(5, *case) == wanted)

    def test_the_notes_of_a_mesh_whose_set_up_then_fails(self):
        elements = grid(6, 1, 1, left_handed=(1,))
        mesh = self.folder / "tiny.re2"
        mesh.write_bytes(re2([[[1e-70 * x for x in at] for at in one] for one in elements]))
        alone, shared = (run(ranks, "solve", mesh) for ranks in (0, 2))
        note, refusal = our_lines(alone.stderr)
        self.assertIn("left-handed", note)
        self.assertIn("rescale the mesh", refusal)
        self.assertEqual(shared.returncode, 2)
        lines = [line.partition(" (rank ")[0] for line in our_lines(shared.stderr)]
        self.assertEqual(lines, [note, refusal])


class FieldFiles(RanksTest):
    def write_case(self, elements, coordinates):
        """A mesh file, and a flow on it in two parts, shuffled."""
        (self.folder / "a mesh.re2").write_bytes(re2(elements))
        flow = {"X": coordinates, "U": lambda *at: [c * sum(at) for c in at]}
        for part, stored in enumerate(([4, 1], [0, 5, 2, 3])):
            content = field_file(elements, 3, flow, stored=stored, part=part, parts=2, word=4)
            (self.folder / f"run{part}.f00001").write_bytes(content)
        case = self.folder / "case.toml"
        case.write_text(
            'mesh = "a mesh.re2"\nfield = "run0.f00001"\norder = 4\npartition = "random"\n'
            'flux = ["u*du_dx", "v*du_dy", "w"]\nboundary = [{labels = "all", dirichlet = "dv_dx"}]'
        )
        return case

    def test_the_same_bytes_and_notes(self):
        field = self.folder / "u0.f00000"
        geometry = ("--geometry", self.folder / "run1.f00001")
        for elements, coordinates, options, notes in (
            (grid(3, 2, left_handed=(1, 4)), position, (), 2),
            (grid(3, 2, 1, left_handed=(2,)), lambda x, y, z: (x + y * y, y, z), geometry, 1),
            (grid(1, 2, 3), lambda x, y, z: (x, -y, z), geometry, 1),
        ):
            arguments = (self.write_case(elements, coordinates), *options, "--output", field)
            wanted = self.solve(0, *arguments), field.read_bytes()
            self.assertEqual(len(wanted[0][2]), notes)
            for ranks in (2, 7):
                with self.subTest(options=options, ranks=ranks):
                    self.assertTrue((self.solve(ranks, *arguments), field.read_bytes()) == wanted)

    def test_refusals(self):
        case = self.write_case(grid(6, 1, 1), lambda x, y, z: (x + max(0, x - 0.9), y, z))
        self.assert_one_message(run(3, "solve", case), 2, "element 6", "--geometry")
        result = run(3, "solve", case, "--output", self.folder / "run1.f00001")
        self.assert_one_message(result, 2, "is an input")
        result = run(
            3, "solve", case, "--mesh", "box:3x2x1", "--geometry", self.folder / "run0.f00001"
        )
        self.assert_one_message(result, 2, "element order")
        case.write_text('mesh = "box:3x1x1"\norder = 2\ndiffusivity = "0.9 - x"')
        self.assert_one_message(run(3, "solve", case), 2, "case.toml:3: diffusivity")
        case.write_text("sorce = 1")
        self.assert_one_message(run(3, "solve", case), 2, "did you mean")


class DifferentProblems(RanksTest):
    def test_what_differs_is_named(self):
        base = ("solve", "--output", self.output)
        for other, *words in (
            (("box:2x1x1", "--source", "2"), "--source", "not given on rank 0 but '2' on rank 1"),
            (("box:1x2x1",), "the mesh's corners"),
            (("box:2x1x1", "--only", "all"), "--only", "not given"),
            (("box:2x1x1", "--dirichlet", "xmin=0"), "--dirichlet", "not given"),
            (("box:2x1x1", "--tol", "1e-3"), "the tolerance"),
            (("box:2x1x1", "--output", self.folder / "v.vtu"), "--output"),
            (("box:2x1x1", "--transport", "two-sided"), "the transport"),
            (("box:2x1x1", "--no-such-option"), "--no-such-option"),
        ):
            with self.subTest(other):
                self.assert_one_message(run_each((*base, "box:2x1x1"), (*base, *other)), 2, *words)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_files_are_compared_by_what_they_hold(self):
        elements = grid(2, 1, 1)

        def solve_with_copy(name, pressure):
            (self.folder / f"{name}.re2").write_bytes(re2(elements))
            field = self.folder / f"{name}0.f00001"
            field.write_bytes(field_file(elements, 3, {"P": lambda x, y, z: [pressure]}))
            return ("solve", self.folder / f"{name}.re2", "--field", field, "--source", "p")

        result = run_each(solve_with_copy("a", 1), solve_with_copy("b", 1))
        self.assertEqual(result.returncode, 0, result.stderr)
        result = run_each(solve_with_copy("a", 1), solve_with_copy("b", 2))
        self.assert_one_message(result, 2, "the field file")

    def test_ranks_with_their_own_commands_each_do_theirs(self):
        result = run_each(("mesh", "box:1x1x1"), ("mesh", "missing.re2"))
        self.assert_one_message(result, 2, "missing.re2")
        result = run(2, "solve", "box:2x1x1", "--no-mpi", "--json")
        self.assertEqual((result.returncode, result.stdout.count('"digest"')), (0, 2))


class OneVoice(RanksTest):
    def test_commands_without_ranks_speak_once(self):
        self.assertEqual(json.loads(run(3, "mesh", "box:2x2x2", "--json").stdout)["elements"], 8)
        self.assert_one_message(run(3, "solve", "box:2x2x2", "--no-such-option"), 2, "--no-such")

    def test_bad_data_on_one_rank(self):
        self.output.write_text("old")
        result = run(3, "solve", "box:3x1x1", "--source", "1/(x-1)", "--output", self.output)
        self.assert_one_message(result, 2, "element 3", "rank 2", "round")
        self.assertEqual(list(self.folder.iterdir()), [self.output])
        self.assertEqual(self.output.read_text(), "old")

    def test_no_convergence(self):
        self.assert_one_message(run(2, "solve", *CASE, "--max-iterations", 1), 3, "not converged")

    def test_a_rank_that_stops_answering(self):
        arguments = command(3, "solve", *ENDLESS, "--timeout", 5, "--output", self.output)
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as launcher:
            try:
                os.kill(wait_until_solving(1, self.output), signal.SIGSTOP)
                errors = launcher.communicate(timeout=200)[1]
            finally:
                launcher.terminate()
        result = subprocess.CompletedProcess(arguments, launcher.returncode, "", errors)
        self.assert_one_message(result, 1, "rank 1", "round")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "--verbose"])
