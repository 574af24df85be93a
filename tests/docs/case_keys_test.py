"""Compares the keys in docs/case-files.md with those that the program takes.

Usage: case_keys_test.py LOCKSTEP
"""

import re
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
PAGE = Path(__file__).resolve().parents[2] / "docs/case-files.md"
TOP = ""


def keys_of_page():
    """The first cells of each section's table, under the TOML heading that names the section."""
    keys = defaultdict(list)
    for section in PAGE.read_text(encoding="utf-8").split("\n### ")[1:]:
        title = section.splitlines()[0]
        cells = " ".join(re.findall(r"(?m)^\|([^|]*)", section))
        keys[title if title.startswith("[") else TOP] += re.findall(r"`(\w+)`", cells)
    return keys


def keys_of_program(heading):
    """For either command. The message about a key that is like no other lists them all."""
    keys = set()
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder) / "case.toml"
        name = 'name = "T"' if heading == "[[scalar]]" else ""
        case.write_text(f"{heading}\n{name}\nqqqqqqqq = 1\n")
        for command in ("solve", "run"):
            result = subprocess.run(
                [PROGRAM, command, case], capture_output=True, text=True, check=False
            )
            if listed := re.search(r"qqqqqqqq: unknown key; the keys are (.*)", result.stderr):
                keys.update(listed[1].replace("-", "_").split(", "))
    return keys


class CaseKeys(unittest.TestCase):
    def test_each_table_lists_each_of_its_keys_once(self):
        for heading, keys in keys_of_page().items():
            if heading not in (TOP, "[parameters]"):
                with self.subTest(heading):
                    self.assertCountEqual(keys, keys_of_program(heading))

    def test_all_else_that_a_case_may_have_is_listed_once_as_a_key_at_the_top(self):
        page = keys_of_page()
        at_top = page.pop(TOP)
        # `output` is a key of a solve, and a table of a run.
        tables = {heading.strip("[]") for heading in page} - {"output"}
        self.assertCountEqual([*at_top, *tables], keys_of_program(TOP))


if __name__ == "__main__":
    unittest.main()
