"""However a run is stopped, its folder ends the same. Usage: restart_test.py LOCKSTEP"""

import json
import random
import resource
import shutil
import signal
import time
import unittest

from program import ROOT, limited, run
from runs import CASE, ENDLESS, RunTest, contents, field_steps, history, settings, wait_for_rows


class Restarts(RunTest):
    def test_in_pieces(self):
        for case in (CASE, CASE.replace("every = 0.25", "")):
            self.case.write_text(case)
            self.advance("--steps", 0, "--overwrite")
            for steps in (1, 0, 1, 5, 6, 1, 1, 1):
                self.advance("--restart", "--steps", steps)
            self.advance("--restart", "--set", "time.end=1.1")
            self.report("run", "--restart", self.case)
            self.assert_same_folder(self.out, self.uninterrupted())
            self.assertIn("raise time.end", run("run", self.case, "--restart").stderr)
            self.assert_same_folder(self.out, self.folder / "whole")

    def test_from_an_older_checkpoint(self):
        whole = self.uninterrupted()
        shutil.copytree(whole, self.out)
        older = min(self.out.glob("checkpoint.*"))
        copy = shutil.copy(older, self.folder)
        for source in (older, copy):
            step = self.advance("--restart", source, "--steps", 1)["steps"]
            self.assertEqual(history(self.out), history(whole)[: step + 1])
            self.assertEqual(field_steps(self.out), [k for k in field_steps(whole) if k <= step])
            self.assertIn("numtimesteps: 7\n", (self.out / "flow.nek5000").read_text())
            self.advance("--restart")
            self.assert_same_folder(self.out, whole)

    def test_from_the_frozen_sample(self):
        frozen = shutil.copytree(ROOT / "tests/app/frozen", self.folder / "frozen")
        restart = ("run", frozen / "flow.toml", "--restart", frozen / "flow.checkpoint")
        report = self.report(*restart, "--folder", self.out, "--steps", 0)
        self.assertEqual((report["steps"], report["digest"]), (4, "c8a7dcbc42ca0412"))
        # Should this digest change, so must the arithmetic version.
        report = self.report(*restart, "--folder", self.folder / "on")
        self.assertEqual((report["steps"], report["digest"]), (13, "098d3906bcedebcc"))

    def test_into_another_folder(self):
        whole = self.uninterrupted()
        step = self.advance("--steps", 20)["steps"]
        before, other = contents(self.out), self.folder / "a/b"
        self.advance("--restart", self.out / "checkpoint", "--folder", other)
        self.assertEqual(history(other), history(whole)[step:])
        self.assertEqual(field_steps(other), [k for k in field_steps(whole) if k >= step])
        self.assertEqual(contents(other)["checkpoint"], contents(whole)["checkpoint"])
        self.assertEqual(contents(self.out), before)

    def test_with_other_monitors(self):
        self.advance("--steps", 2)
        self.case.write_text(CASE.replace('"drag"', '"pull"'))
        self.advance("--steps", 2, "--restart")
        self.case.write_text(CASE)
        self.advance("--steps", 1, "--restart")
        rows, wanted = history(self.out), history(self.uninterrupted("--steps", 5))
        self.assertEqual([bool(row["pull"]) for row in rows], [0, 0, 0, 1, 1, 0])
        for row in rows:
            row["drag"] += row.pop("pull")
        self.assertEqual(rows, wanted)

    def test_with_another_order_and_viscosity(self):
        self.advance("--steps", 2)
        changes = ("--restart", "--order", 4, "--set", "parameters.Re=50")
        for steps in (0, 2):
            result = run("run", self.case, *changes, "--steps", steps)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn("the order is now 4", result.stderr)
            self.assertIn("the viscosity is now 0.02", result.stderr)
        self.advance(*changes, "--steps", 1)
        self.assertEqual([row["step"] for row in history(self.out)], list("012345"))

    def test_with_no_schedule_each_stops_checkpoint_is_kept(self):
        self.case.write_text(CASE.replace("checkpoint_every = 0.3", ""))
        self.advance("--steps", 1)
        for _ in range(3):
            self.advance("--restart", "--steps", 1)
        self.assertEqual(
            sorted(int(path.suffix[1:]) for path in self.out.glob("checkpoint.*")), [2, 3]
        )


class Folders(RunTest):
    def test_another_run_stays_until_a_new_one_is_set_up(self):
        self.advance("--steps", 12)
        mine = {name: b"mine" for name in ("notes.csv", "checkpoint.1", "flow0.f00001.png")}
        for name, text in mine.items():
            (self.out / name).write_bytes(text)
        other = self.uninterrupted("--steps", 3, "--set", "parameters.Re=7") / "checkpoint"
        damaged = self.write("damaged", (self.out / "checkpoint").read_bytes()[:-9] + b"damaged!!")
        before = contents(self.out)
        for arguments, *words in [
            ([], "another run", "--restart", "--overwrite"),
            (["--restart", other], "another run"),
            (["--restart", damaged], "damaged"),
            (["--restart", "--mesh", "box:2x3x1"], "mesh"),
            (["--overwrite", "--set", "boundary.1.labels=ymin"], "no flow condition"),
            (["--overwrite", "--restart", self.out / "checkpoint"], "which is an input"),
        ]:
            with self.subTest(arguments=arguments):
                result = run("run", self.case, *arguments)
                self.assertEqual(result.returncode, 2, result.stderr)
                self.assertTrue(all(word in result.stderr for word in words), result.stderr)
                self.assertEqual(contents(self.out), before)
        self.case.write_text(CASE.replace('"profile"', '"line"'))
        self.advance("--overwrite", "--steps", 1)
        self.assertEqual(contents(self.out), contents(self.uninterrupted("--steps", 1)) | mine)

    def test_a_history_is_not_given_up_for_lack_of_a_checkpoint(self):
        self.advance("--steps", 2)
        for path in self.out.glob("checkpoint*"):
            path.unlink()
        self.assert_refused(["run", self.case, "--restart"], "no checkpoint")

    def test_a_row_that_was_edited_costs_no_others(self):
        self.advance("--steps", 3)
        path = self.out / "history.csv"
        path.write_text(path.read_text().replace("\n1,", "\n# one\n1,"))
        self.assert_refused(["run", self.case, "--restart"], "history.csv:3:", "damaged")

    def test_a_folder_in_use(self):
        process = self.start(*ENDLESS)
        wait_for_rows(self.out, 3)
        for flag in ("--restart", "--overwrite"):
            self.assert_refused(["run", self.case, flag], "in use")
        process.kill()
        process.wait()
        self.advance("--restart", "--steps", 1)


class Stops(RunTest):
    def assert_is_whole_up_to(self, report):
        self.assertFalse(report["finished"])
        self.assert_same_folder(self.out, self.uninterrupted(*ENDLESS, "--steps", report["steps"]))

    def test_signals_finish_the_step(self):
        self.advance(*ENDLESS, "--steps", 0)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGUSR1):
            rows = len(history(self.out))
            process = self.start(*ENDLESS, "--restart", "--json")
            wait_for_rows(self.out, rows + 2)
            process.send_signal(number)
            report, messages = process.communicate()
            self.assertEqual(process.returncode, 0, messages)
            self.assertIn("stopped on request", messages)
        self.assert_is_whole_up_to(json.loads(report))

    def test_a_signal_in_the_set_up_spares_the_old_run(self):
        self.advance("--steps", 2)
        before = contents(self.out)
        process = self.start("--overwrite", "--mesh", "box:8x8x4", "--order", 7)
        while not (self.out / ".lock").exists() and process.poll() is None:
            time.sleep(0.001)
        process.terminate()
        self.assertIn("the folder is as it was", process.communicate()[1])
        self.assertEqual((process.returncode, contents(self.out)), (0, before))

    def test_the_wall_time(self):
        self.assertEqual(self.advance(*ENDLESS, "--wall-time", 0)["steps"], 1)
        for limit in ("0.1", "0.002m", "0:00:00.1", "0h0.1s"):
            report = self.advance(*ENDLESS, "--restart", "--wall-time", limit)
        self.assert_is_whole_up_to(report)
        for limit in ("90m", "2h", "1:00", "1-0", "0-01:00:00"):
            self.assertEqual(
                self.advance("--overwrite", "--steps", 2, "--wall-time", limit)["steps"], 2
            )

    def test_fifty_kills(self):
        # So many outputs that most kills meet one.
        busy = settings("output.every=0.04", "output.checkpoint_every=0.06", "time.end=12")
        whole = self.uninterrupted(*busy)
        dice = random.Random(17)
        self.advance(*busy, "--steps", 0)
        for _ in range(50):
            path = self.out / "history.csv"
            before = path.stat().st_mtime_ns
            process = self.start(*busy, "--restart")
            while path.stat().st_mtime_ns == before and process.poll() is None:
                time.sleep(0.0005)
            time.sleep(dice.uniform(0, 0.03))
            process.kill()
            messages = process.communicate()[1]
            self.assertIn(process.returncode, (0, -signal.SIGKILL), messages)
        self.advance(*busy, "--restart")
        self.assert_same_folder(self.out, whole)

    def test_what_a_kill_can_leave(self):
        whole = self.uninterrupted()
        self.advance("--steps", 10)
        (self.out / "history.csv").write_bytes(contents(whole)["history.csv"][:-30])
        (self.out / ".lockstep-1-0.part").write_bytes(b"half")
        for path in whole.glob("flow0.*"):
            shutil.copy(path, self.out)
        self.advance("--restart")
        self.assert_same_folder(self.out, whole)

    def test_a_kill_before_the_first_checkpoint(self):
        self.write("lid/.lock", "")
        self.advance("--restart", "--steps", 0)
        (self.out / "checkpoint").unlink()
        self.advance("--restart")
        self.assert_same_folder(self.out, self.uninterrupted())

    def test_a_full_disk(self):
        whole = self.uninterrupted()
        sizes = {name: len(content) for name, content in contents(whole).items()}
        self.advance("--steps", 3)
        for name in ("history.csv", "flow0.f00001", "checkpoint"):
            room = 1000 if name == "history.csv" else sizes[name] - 1
            no_room = limited((resource.RLIMIT_FSIZE, room))
            arguments = ["run", self.case, "--restart"]
            self.assert_refused(arguments, "cannot write", name, status=1, **no_room)
        self.assertEqual(self.advance("--restart", "--steps", 0)["steps"], 3)
        self.advance("--restart")
        self.assert_same_folder(self.out, whole)


if __name__ == "__main__":
    unittest.main()
