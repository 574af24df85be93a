"""Ranks on two hosts. Usage: scripts/on-two-hosts python3 two_hosts_test.py LOCKSTEP MPIRUN...

The words of MPIRUN are followed by the number of ranks.
"""

import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from program import PIPE, PROGRAM, process_of_rank, run
from runs import ENDLESS, RunTest, history, settings, wait_for_rows

MPIRUN = sys.argv[1:]
ON_BOTH = [*MPIRUN, "4", "--host", "near:2,far:2"]


def bytes_on_cable():
    rows = [line.split() for line in Path("/proc/net/dev").read_text().splitlines()]
    return next(int(row[1]) for row in rows if row[0] == "near:")


class TwoHosts(RunTest):
    def test_a_solve_writes_the_bytes_of_one_process(self):
        solve = ["solve", PIPE, "--order", "4", "--dirichlet", "W=0", "--output"]
        self.assertEqual(run(*solve, self.folder / "one.vtu").returncode, 0)
        before = bytes_on_cable()
        command = [*ON_BOTH, PROGRAM, *solve, self.folder / "two.vtu"]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, timeout=240)
        self.assertGreater(bytes_on_cable() - before, 100_000)
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("one.vtu", "two.vtu")))

    def test_a_flow_outlives_a_host(self):
        often = [*ENDLESS, *settings("output.checkpoint_every=0.1")]
        process = self.start(*often, launcher=ON_BOTH)
        wait_for_rows(self.out, 8)
        for far_rank in [process_of_rank(rank, self.case) for rank in (2, 3)]:
            self.assertTrue(
                (far_rank / "ns/net").samefile(f"/proc/{os.environ['FAR_HOST']}/ns/net")
            )
            os.kill(int(far_rank.name), signal.SIGKILL)
        _, errors = process.communicate(timeout=120)
        self.assertNotEqual(process.returncode, 0)
        self.assertRegex(errors, "rank [23]")

        restart = self.start(*often, "--restart", "--steps", 3, launcher=[*MPIRUN, 2])
        _, errors = restart.communicate(timeout=240)
        self.assertEqual(restart.returncode, 0, errors)
        steps = history(self.out)[-1]["step"]
        self.assertEqual(history(self.out), history(self.uninterrupted(*often, "--steps", steps)))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "--verbose"])
