"""The libraries export the public API, all of it, and nothing else."""

import re

from tools import ROOT, run


def code_of(headers):
    text = "\n".join(path.read_text() for path in headers)
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", text)


HEADERS = code_of(path for path in (ROOT / "include").rglob("*") if path.is_file())
PUBLIC_WORDS = set(re.findall(r"\w+", HEADERS))
SCOPES = re.findall(r"(?:namespace|class|struct) (?:LOCKSTEP_VISIBLE )?([\w:]+)", HEADERS)
PUBLIC_SCOPES = {name for scope in SCOPES for name in scope.split("::")}
# Declared in public, and defined in private.
PRIVATE_TYPES = set(re.findall(r"^  (?:class|struct) (\w+);", HEADERS, re.MULTILINE))


def symbols(library, kinds=None):
    lines = run("nm", "--dynamic", "--demangle", "--defined-only", library).splitlines()
    entries = (line.split(maxsplit=2) for line in lines)
    return {name for _, kind, name in entries if kinds is None or kind in kinds}


def path_of(symbol):
    """The namespaces, classes and name of a symbol."""
    name = re.sub(r"^(typeinfo name|typeinfo|vtable|guard variable) for ", "", symbol)
    return re.sub(r"<.*>|\[abi:\w+\]|~|=", "", name.split("(")[0]).split("::")


def is_public(symbol, words=PUBLIC_WORDS):
    path = path_of(symbol)
    ours = path[0] == "lockstep" or path[0].startswith("lockstep_")
    return ours and words.issuperset(path) and PRIVATE_TYPES.isdisjoint(path)


def test_nothing_else_is_exported(build):
    generated = code_of([build.folder / "include/lockstep/operators.h"])
    words = PUBLIC_WORDS | set(re.findall(r"\w+", generated))
    for name in ("liblockstep.so", "liblockstep-coop.so"):
        exported = symbols(build.folder / name)
        assert len(exported) > 50
        assert {symbol for symbol in exported if not is_public(symbol, words)} == set()


def test_every_public_function_is_exported(build):
    def is_declared(symbol):
        *scopes, name = path_of(symbol)
        start = r"^(?!inline )\w.* " if len(scopes) < 2 else " "
        return PUBLIC_SCOPES.issuperset(scopes) and re.search(rf"{start}{name}\(", HEADERS, re.M)

    defined = symbols(build.folder / "liblockstep-internal.so", kinds="T")
    public = {symbol for symbol in defined if is_public(symbol) and is_declared(symbol)}
    assert len(public) > 100
    assert public - symbols(build.folder / "liblockstep.so") == set()
