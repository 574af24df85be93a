"""What the tests of packages share."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PIPE = ROOT / "examples/meshes/bent_pipe.re2"
CAVITY = ROOT / "examples/flow/cavity.toml"
FLOW_STEPS = 10
RUN_KEYS = ["backend", "ranks", "setup_seconds", "solve_seconds"]


def run(*command, fails=False, **options):
    """Returns what a command prints, where no path variable can lead it to the checkout.

    With `fails` it must fail, and its errors are returned too.
    """
    hidden = ("LD_LIBRARY_PATH", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= options.pop("env", {})
    words = [str(word) for word in command]
    result = subprocess.run(
        words, capture_output=True, text=True, env=environment, check=False, **options
    )
    assert (result.returncode != 0) == fails, f"{' '.join(words)}\n{result.stdout}\n{result.stderr}"
    return result.stdout + result.stderr if fails else result.stdout


def pkg_config(prefix, *arguments):
    (file,) = prefix.rglob("lockstep-coop.pc")
    return shlex.split(run("pkg-config", *arguments, env={"PKG_CONFIG_PATH": file.parent}))


def solve(program, *arguments):
    """The part of the report that every machine must repeat."""
    report = json.loads(run(*program, "solve", *arguments, "--json"))
    return {key: value for key, value in report.items() if key not in RUN_KEYS}


def pipe_digest(*program):
    """The digest that the examples in every language print."""
    return solve(program, PIPE, "--dirichlet", "W=0")["digest"]


def flow_digest(*program):
    """Of the first steps of a flow, run in a folder outside the checkout."""
    with tempfile.TemporaryDirectory() as folder:
        case = shutil.copy(CAVITY, folder)
        report = run(*program, "run", case, "--steps", FLOW_STEPS, "--json", cwd=folder)
    return json.loads(report)["digest"]


def loaded_libraries(binary):
    """Where the loader finds each library that a binary needs."""
    listing = run("ldd", binary)
    assert "not found" not in listing
    return {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)}


class Build:
    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "lockstep"
        cache = (folder / "CMakeCache.txt").read_text()
        self.cache = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.MULTILINE))

    def configure_like_this(self, source, folder, *options):
        """Configures a user's project with the same compilers and flags."""
        names = [
            f"CMAKE_{language}_{what}"
            for language in ("C", "CXX", "Fortran")
            for what in ("COMPILER", "FLAGS")
        ]
        same = [f"-D{name}={self.cache[name]}" for name in names if self.cache.get(name)]
        return run("cmake", "-GNinja", "-S", source, "-B", folder, *same, *options)
