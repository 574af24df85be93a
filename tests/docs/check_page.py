"""Runs the code of one page of the manual, and follows its links.

A block is treated by its language:

    sh       runs in bash with `lockstep` on the PATH, in the folder where the last one ended
    python   runs after the page's earlier ones, in one namespace
    toml     is solved, or with a table [flow] run, as the case file case.toml
    c, cpp, fortran, cmake, geo
             must be an excerpt of a file in examples/ or tests/; a blank line may stand for more
    text, mermaid
             are not code

Any other block fails. Comments on the lines before a block change this:

    <!-- needs: gpu, cupy -->      runs only under `--needs "gpu, cupy"`, and only where they exist
    <!-- not run: REASON -->
    <!-- from: FILE.toml -->       is not run, but must be an excerpt of that case, comments aside
    <!-- status: 2 -->             must end with this status instead of 0
    <!-- output -->                this text was printed by the last block that ran
    <!-- output: within 1e-4 -->   the same, with a relative tolerance on its numbers

A block that imports lockstep, cupy, torch or mpi4py needs it without a mark.
The exit status is 1 after a failure, or else 77 if a block was skipped for a missing need.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import excerpts
from links import broken_links
from output import first_missing_line
from page import Page
from terminal import NEEDS, OPTIONAL_MODULES, Terminal

RUNNABLE = {"sh", "python", "toml"}
NOT_CODE = {"text", "mermaid"}
MARKS = {"needs", "not run", "from", "status", "output"}
IMPORT = re.compile(r"^\s*(?:import|from)\s+(\w+)", re.MULTILINE)


class BlockError(Exception):
    pass


def words(text):
    return set(re.findall(r"\w+", text))


class Checker:
    def __init__(self, root, terminal, needs):
        self.root = root
        self.terminal = terminal
        self.wanted = words(needs)
        self.skipped = False
        self.printed = None  # By the last runnable block, if it ran.
        self.has_seen_code = False
        self.imported = set()

    def check(self, block):
        """Returns what became of the block, or raises BlockError."""
        if unknown := block.marks.keys() - MARKS:
            raise BlockError(f"unknown mark '{min(unknown)}'; the marks are {sorted(MARKS)}")
        if unknown := words(block.marks.get("needs", "")) - NEEDS:
            raise BlockError(f"unknown need '{min(unknown)}'; the needs are {sorted(NEEDS)}")
        if block.language in RUNNABLE:
            self.printed, self.has_seen_code = None, True

        if "not run" in block.marks:
            if not block.marks["not run"]:
                raise BlockError("'not run' must give a reason")
            return f"not run: {block.marks['not run']}"
        if case := block.marks.get("from"):
            if not excerpts.is_from_case(block.code, self.root / case):
                raise BlockError(f"{case} does not have these lines")
            return f"an excerpt of {case}"
        if block.language in RUNNABLE:
            return self.run(block)
        if block.language in excerpts.SUFFIXES:
            if origin := excerpts.origin_of(block, self.root):
                return f"an excerpt of {origin}"
            raise BlockError("no file that is built in examples/ or tests/ has these lines")
        if block.language in NOT_CODE:
            return self.compare(block) if "output" in block.marks else "not code"
        raise BlockError(f"this {block.language} block is neither run, nor an excerpt, nor marked")

    def run(self, block):
        needs = words(block.marks.get("needs", ""))
        if not needs <= self.wanted:
            return f"left to the test that needs {block.marks['needs']}"
        modules = OPTIONAL_MODULES.intersection(IMPORT.findall(block.code))
        if block.language == "python":
            if not needs:
                self.imported |= modules  # Later blocks rely on them without saying so.
            modules |= self.imported
        needs |= modules
        if missing := [need for need in sorted(needs) if not self.terminal.has(need)]:
            self.skipped = True
            return f"skipped: there is no {' or '.join(missing)}"

        status, printed = getattr(self.terminal, block.language)(block.code)
        if status != int(block.marks.get("status", 0)):
            raise BlockError(f"it ended with status {status}:\n{printed}")
        self.printed = printed
        return "ran"

    def compare(self, block):
        if not self.has_seen_code:
            raise BlockError("no block before this output could have printed it")
        if self.printed is None:
            return "the output of a block that did not run"
        tolerance = float(block.marks["output"].removeprefix("within") or 0)
        if line := first_missing_line(block.code, self.printed, tolerance):
            raise BlockError(f"'{line}' is not in the output:\n{self.printed}")
        return "matches the output"


def absolute(path):
    return Path(path).absolute()


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("page", type=absolute)
    parser.add_argument("--root", type=absolute, default=Path(__file__).resolve().parents[2])
    parser.add_argument("--lockstep", type=absolute, required=True, help="the program")
    parser.add_argument("--mpirun", type=absolute, help="if the program was built with MPI")
    parser.add_argument("--package", type=absolute, help="the folder of the Python package")
    parser.add_argument("--needs", default="", help="also run the blocks with these needs")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    page = Page(arguments.page)
    programs = {name: path for name in ("lockstep", "mpirun") if (path := vars(arguments)[name])}
    failures = [] if arguments.needs else list(broken_links(page, arguments.root))

    with tempfile.TemporaryDirectory() as scratch:
        terminal = Terminal(scratch, arguments.root, programs, arguments.package)
        checker = Checker(arguments.root, terminal, arguments.needs)
        if missing := sorted(need for need in checker.wanted & NEEDS if not terminal.has(need)):
            print(f"Skipped: there is no {' or '.join(missing)}")
            return 77
        for block in page.blocks:
            try:
                print(f"{page.path.name}:{block.line}: {checker.check(block)}", flush=True)
            except BlockError as error:
                failures.append((block.line, error))

    for line, failure in failures:
        print(f"{page.path}:{line}: FAILED: {failure}")
    return 1 if failures else 77 if checker.skipped else 0


if __name__ == "__main__":
    sys.exit(main())
