"""What protects a user's files and machine. Usage: safety_test.py LOCKSTEP"""

import contextlib
import itertools
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from nek_files import field_file, grid, position, re2
from program import PROGRAM, ProgramTest, limited

KINDS = ("old.vtu", "old0.f00000", "old.nmsh")
# It would never end, so a refusal shows that it was not begun.
ENDLESS = ["kershaw:12:0.01", "--preconditioner", "jacobi", "--max-iterations", 10**9, "--tol", 0]


class SafetyTest(ProgramTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}


class OldFiles(SafetyTest):
    def test_a_write_that_finds_no_room(self):
        self.write("old.nek5000", "old index")
        for name in KINDS:
            output = self.write(name, "old")
            before = self.contents()
            arguments = ["mesh", "box:4x4x4", "--output", output]
            no_room = limited((resource.RLIMIT_FSIZE, 4096))
            self.assert_refused(arguments, "cannot write", name, status=1, **no_room)
            self.assertEqual(self.contents(), before)

    def is_writing(self):
        with contextlib.suppress(FileNotFoundError):
            return any(path.stat().st_size > 1 for path in self.folder.glob(".lockstep-*"))

    def test_a_signal_in_the_middle_of_a_write(self):
        caught = (signal.SIGTERM, signal.SIGXCPU, signal.SIGUSR1, signal.SIGUSR2, signal.SIGQUIT)
        for name, number in zip(itertools.cycle(KINDS[:2]), (*caught, signal.SIGKILL)):
            output = self.write(name, "old")
            before = self.contents()
            command = [PROGRAM, "mesh", "box:12x12x12", "--order", "15", "--output", output]

            def prepare(number=number):
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                if number in caught:  # A shell's background jobs ignore SIGQUIT.
                    signal.signal(number, signal.SIG_DFL)

            with subprocess.Popen(command, preexec_fn=prepare) as process:
                while process.poll() is None and not self.is_writing():
                    pass
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(output.read_bytes(), b"old")
            if number != signal.SIGKILL:
                self.assertEqual(self.contents(), before)

    def test_permissions_stay(self):
        output = self.write("old.vtu", "old")
        output.chmod(0o600)
        self.report("mesh", "box:1x1x1", "--output", output)
        self.assertEqual(output.stat().st_mode & 0o777, 0o600)
        self.assertIn(b"<VTKFile", output.read_bytes())

    def test_an_unwritable_path_is_found_before_the_solve(self):
        (self.folder / "folder.vtu").mkdir()
        (self.folder / "run.nek5000").mkdir()
        self.write("file", "")
        names = ["absent/u.vtu", "file/u0.f00000", "folder.vtu", "run0.f00000", "u" * 300 + ".vtu"]
        if os.geteuid() != 0:
            self.write("protected.vtu", "old").chmod(0o444)
            names.append("protected.vtu")
        for name in names:
            with self.subTest(name=name):
                arguments = ["solve", *ENDLESS, "--output", self.folder / name]
                self.assert_refused(arguments, "cannot write", timeout=60)


class Inputs(SafetyTest):
    def assert_kept(self, *arguments):
        before = self.contents()
        self.assert_refused(arguments, "is an input", cwd=self.folder)
        self.assertEqual(self.contents(), before)

    def test_the_mesh_under_any_name(self):
        mesh = self.folder / "a b.nmsh"
        self.report("mesh", "box:1x1x1", "--output", mesh)
        (self.folder / "soft.vtu").symlink_to(mesh.name)
        (self.folder / "hard.vtu").hardlink_to(mesh)
        (self.folder / "here").symlink_to(".")
        (self.folder / "u.nek5000").symlink_to(mesh)
        for output in (mesh, "./here/a b.nmsh", "soft.vtu", "hard.vtu", "u0.f00000"):
            self.assert_kept("mesh", mesh.name, "--output", output)
        self.assert_kept("solve", "soft.vtu", "--output", "hard.vtu")

    def test_every_part_of_a_field_file_and_its_index(self):
        for part in (0, 1):
            content = field_file(
                grid(2, 1, 1), 1, {"X": position}, stored=[part], part=part, parts=2
            )
            self.write(f"run{part}.f00001", content)
        self.write("run.nek5000", "the index of a long series")
        for option in ("--field", "--geometry"):
            for output in ("run0.f00001", "run1.f00001", "run0.f00000", "run.f00007"):
                self.assert_kept("solve", "box:2x1x1", option, "run1.f00001", "--output", output)

    def test_the_case_file(self):
        case = self.write("a.toml", 'mesh = "box:1x1x1"\noutput = "u.vtu"')
        (self.folder / "u.vtu").symlink_to(case)
        self.assert_kept("solve", case)


class Limits(SafetyTest):
    def assert_refused_cheaply(self, arguments, *words):
        """Within 1 GB, and one second of processor time however busy the machine is."""
        if b"libasan" in Path(PROGRAM).read_bytes():
            self.skipTest("AddressSanitizer needs more address space")
        cheaply = limited((resource.RLIMIT_AS, 10**9), (resource.RLIMIT_CPU, 1))
        self.assert_refused([*arguments, "--backend", "cpu"], *words, **cheaply)

    def test_deep_formulas(self):
        for depth, word in ((1500, "100 deep"), (50_000, "4000 characters")):
            formula = "(" * depth + "x" + ")" * depth
            self.assert_refused_cheaply(["solve", "box:1x1x1", "--source", formula], word)
            case = self.write("a.toml", f'mesh = "box:1x1x1"\nsource = "{formula}"')
            self.assert_refused_cheaply(["solve", case], "a.toml:2", word)

    def test_deep_and_long_case_files(self):
        for text, word in (
            ("flux = " + "[" * 100_000, "nested"),
            ("a" + ".a" * 4999 + " = 1", "unknown key"),
            ("a" + ".a" * 400_000 + " = 1", "dots"),
            ("#" * 2_000_000, "1 MiB"),
        ):
            self.assert_refused_cheaply(["solve", self.write("a.toml", text)], "a.toml", word)

    def test_headers_that_claim_too_much(self):
        body = field_file(grid(1, 1, 1), 1, {"X": position})[132:]
        for claim, word in (
            ("8 16 16 16 67108864 67108864 0 0 0 1 XUPTS99", "cut short"),
            ("8 2 2 2 9999999999 9999999999 0 0 0 1 X", "2147483647"),
            ("8 2 2 2 1 67108864 0 0 0 1 X", "there are 1"),
            ("8 2 2 2 1 67108864 0 0 0 999999 X", "missing"),
        ):
            field = self.write("a0.f00000", f"#std {claim}".ljust(132).encode() + body)
            for option in ("--field", "--geometry"):
                self.assert_refused_cheaply(["solve", "box:1x1x1", option, field], "a0.f", word)
        mesh = self.write("a.re2", b"#v002 60000000  3 60000000" + re2(grid(1, 1, 1))[26:])
        self.assert_refused_cheaply(["solve", mesh], "a.re2", "cut short")

    def test_a_box_too_large(self):
        self.assert_refused_cheaply(["solve", "box:100000x100000x100000"], "limit")


if __name__ == "__main__":
    unittest.main()
