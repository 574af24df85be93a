"""Finds the file from which a block of a compiled language, or of a case, was taken."""

import re

SUFFIXES = {
    "c": {".c", ".h"},
    "cpp": {".cpp", ".hpp", ".cu", ".cuh"},
    "fortran": {".f90", ".F90"},
    "cmake": {".txt", ".cmake"},
    "geo": {".geo"},
}
COMPILED = {".c", ".cpp", ".cu", ".f90", ".F90"}


def without_indentation(text):
    return "".join(f"\n{line.strip()}" for line in text.strip().splitlines()) + "\n"


def is_excerpt(code, source):
    """Whole lines must match. The source may have more where the excerpt has a blank line."""
    rest = without_indentation(source)
    for paragraph in re.split(r"\n\s*\n", code.strip()):
        _, found, rest = rest.partition(without_indentation(paragraph))
        if not found:
            return False
        rest = "\n" + rest
    return True


def is_from_case(code, path):
    def without_comments(text):
        return re.sub(r"(?m)^#.*\n| +#.*", "", text)

    return path.is_file() and is_excerpt(
        without_comments(code), without_comments(path.read_text(encoding="utf-8"))
    )


def sources(root, language):
    """The files of examples/ and tests/, less programs that no CMake file names."""
    files = [path for folder in ("examples", "tests") for path in (root / folder).rglob("*")]
    build = " ".join(path.read_text() for path in files if path.name == "CMakeLists.txt")
    built = set(re.findall(r"[\w-]+", build))
    for path in files:
        if path.suffix in SUFFIXES[language] and (
            path.suffix not in COMPILED or path.stem in built
        ):
            yield path


def origin_of(block, root):
    for path in sources(root, block.language):
        if is_excerpt(block.code, path.read_text(encoding="utf-8")):
            return path.relative_to(root)
    return None
