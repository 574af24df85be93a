"""Shows that check_page.py fails where it should. Usage: check_page_test.py LOCKSTEP"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
FILES = {
    "examples/CMakeLists.txt": "add_executable(built built.cpp)",
    "examples/built.cpp": "int main() {\n  int a = 1;\n  int b = 2;\n  return b - 2 * a;\n}",
    "examples/unused.cpp": "int unused;",
    "examples/case.toml": "# A case.\norder = 3  # Low.\n# Of steel.\ndiffusivity = 50\n",
    "other.md": "# The `--flux` option\n## Limits\n## Limits\n```text\n# No heading\n```",
}


def block(language, code, *marks):
    return "".join(f"<!-- {mark} -->\n" for mark in marks) + f"```{language}\n{code}\n```\n"


class CheckPage(unittest.TestCase):
    def expect(self, status, page, message="", options=()):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            (root / "examples").mkdir()
            for name, text in {**FILES, "page.md": page}.items():
                (root / name).write_text(text)
            command = [sys.executable, Path(__file__).with_name("check_page.py"), root / "page.md"]
            command += ["--root", root, "--lockstep", PROGRAM, *options]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertIn(message, result.stdout + result.stderr)

    def test_a_block_that_nothing_checks_fails(self):
        for page in (block("", "ls"), block("bash", "ls"), "Run\n\n    ls\n"):
            self.expect(1, page, "neither run")
        self.expect(1, "```sh\nls\n", "never closed")
        self.expect(0, block("text", "false") + block("sh", "false", "not run: it would fail"))

    def test_a_bad_mark_fails(self):
        self.expect(1, block("sh", "true", "not run"), "reason")
        self.expect(1, block("sh", "true", "need: gpu"), "unknown mark")
        self.expect(1, block("sh", "true", "needs: gpus"), "unknown need")

    def test_any_failing_command_fails(self):
        self.expect(1, block("sh", "false | true\ntrue"), "status 1")
        self.expect(1, block("sh", "true", "status: 2"), "status 0")
        self.expect(1, block("python", "raise SystemExit(0)"), "SystemExit")
        self.expect(1, block("toml", "mesh = 'box:1x1x1'\nsorce = 1"), "unknown key")

    def test_blocks_build_on_earlier_ones(self):
        page = block("sh", "cd examples") + block("python", "text = open('unused.cpp').read()")
        self.expect(0, page + block("python", "assert 'unused' in text"))

    def test_a_missing_need_is_a_skip_and_hides_no_failure(self):
        page = block("sh", "false", "needs: mpi")
        self.expect(0, page, "left to")
        self.expect(77, page, "no mpi", ["--needs", "mpi"])
        self.expect(1, page, "status 1", ["--needs", "mpi", "--mpirun", PROGRAM])
        self.expect(77, block("sh", "python3 -c '\nimport lockstep'"), "no lockstep")
        page = block("python", "import lockstep") + block("python", "lockstep.sum")
        self.expect(77, page, "no lockstep")
        self.expect(1, page + block("sh", "false"), "status 1")

    def test_an_excerpt_is_whole_lines_in_order_from_a_file_that_is_built(self):
        self.expect(0, block("cpp", "int a = 1;\n\nreturn b - 2 * a;"), "built.cpp")
        for code in ("a = 1;", "int b = 2;\n\nint a = 1;", "int a = 1;\n}", "int unused;"):
            self.expect(1, block("cpp", code), "no file")

    def test_a_case_may_be_an_excerpt_of_a_named_file(self):
        mark = "from: examples/case.toml"
        self.expect(0, block("toml", "order = 3\ndiffusivity = 50  # Steel.", mark), "an excerpt")
        self.expect(1, block("toml", "order = 4", mark), "does not have")
        self.expect(1, block("toml", "order = 3", "from: examples/gone.toml"), "does not have")

    def test_output_must_match_within_its_tolerance(self):
        command = block("sh", "echo min 1.001; echo digest 12ab")
        self.expect(0, command + block("text", "min   1\n...", "output: within 1e-2"))
        for shown in ("min 1", "max 1.001", "digest 12ac", "digest 12ab\nmin 1.001"):
            self.expect(1, command + block("text", shown, "output: within 1e-4"), "not in")
        self.expect(1, block("text", "min 1", "output"), "no block before")

    def test_links_must_lead_somewhere(self):
        self.expect(0, "# Top\n[a](#top) [b](other.md#the---flux-option) [c](other.md#limits-1)")
        self.expect(1, "[a](other.md#no-heading)", "no heading")
        self.expect(1, '<img src="gone.png">', "no file")
        self.expect(1, "See `examples/gone.cpp`.", "has no")


if __name__ == "__main__":
    unittest.main()
