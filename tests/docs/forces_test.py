"""Gives the tutorial's script a history whose answer is known, as the real one takes too long."""

import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "examples/wake/forces.py"


def summary(steps):
    """Of a lift of frequency 2.5, and a drag that starts with a spike."""
    lines = ["step,time,drag,lift,digest"]
    for step in range(steps):
        time = 0.0013 * step
        phase = 5 * math.pi * time
        lines.append(f"{step},{time},{3 + math.sin(2 * phase) if step else 99},{math.sin(phase)},a")
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "history.csv").write_text("\n".join(lines))
        command = [sys.executable, SCRIPT, folder]
        return subprocess.run(command, capture_output=True, text=True, check=False)


class Forces(unittest.TestCase):
    def test_the_last_whole_period_counts(self):
        last_words = [line.split()[-1] for line in summary(1000).stdout.splitlines()]
        self.assertEqual(last_words, ["1.200", "4.000", "1.000", "0.2500"])

    def test_a_short_run_is_refused(self):
        result = summary(400)
        self.assertEqual(result.returncode, 1)
        self.assertIn("for longer", result.stderr)


if __name__ == "__main__":
    unittest.main()
