"""A call's keywords and its case file, in the form that the command line gives them to a solve."""

import dataclasses
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _arguments, _arrays, _core, _tables
from ._arrays import Floats
from ._core import KeyKind
from ._errors import InputError

_ANY_COUNT = 0
_WHOLE_NUMBERS = ("order", "max_iterations", "threads")
_NUMBERS = ("tol", "abs_tol", "timeout")
_NAMES = ("criterion", "preconditioner", "smoother", "backend", "transport")
_DATA = ("source", "diffusivity", "reaction")
_LISTS = (*_DATA, "dirichlet", "neumann", "robin", "periodic", "only")

CASE_KEYS = {
    "mesh": (KeyKind.MESH, 1),
    "field": (KeyKind.PATH, 1),
    "geometry": (KeyKind.PATH, 1),
    "output": (KeyKind.PATH, _ANY_COUNT),
    "flux": (KeyKind.WORD, 3),
    "map": (KeyKind.WORD, 3),
    **dict.fromkeys(_LISTS, (KeyKind.WORD, _ANY_COUNT)),
    "balance": (KeyKind.FLAG, 1),
    "json": (KeyKind.FLAG, 1),
    "no-mpi": (KeyKind.FLAG, 1),
    "no-tensor-cores": (KeyKind.FLAG, 1),
    **{
        key.replace("_", "-"): (KeyKind.WORD, 1)
        for key in (*_WHOLE_NUMBERS, *_NUMBERS, *_NAMES, "exact", "partition")
    },
}


def _whole_number_in_case(word: str, origin: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,10}", word):
        raise InputError(f"{origin}: takes a whole number, not '{word}'")
    return _arguments.whole_number(origin, int(word))


def _number_in_case(word: str, origin: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise InputError(f"{origin}: takes a number such as 1e-8, not '{word}'") from None


@dataclasses.dataclass
class Request:
    """request.cpp reads these. The defaults are those of the command."""

    mesh: str = ""
    case: str | None = None
    order: int = 7
    field: str | None = None
    geometry: str | None = None
    tree: _core.Case = dataclasses.field(default_factory=_core.Case)
    map: Sequence[str] = ()
    only: str | None = None
    periodic: Sequence[str] = ()
    partition: str = "auto"
    ranks_of_elements: Sequence[int] = ()
    output: Sequence[str] = ()
    source: Sequence[str] = ()
    flux: Sequence[str] = ("0", "0", "0")
    diffusivity: Sequence[str] = ()
    reaction: Sequence[str] = ()
    exact: str | None = None
    dirichlet: Sequence[str] = ()
    neumann: Sequence[str] = ()
    robin: Sequence[str] = ()
    tol: float = 1e-8
    abs_tol: float = 0.0
    max_iterations: int = 10000
    criterion: str = "error"
    balance: bool = False
    preconditioner: str = "multigrid"
    smoother: str = "schwarz"
    backend: str = "auto"
    threads: int = 0
    tensor_cores: bool = True
    transport: str | None = None
    timeout: float | None = None
    places_in_case: dict[str, str] = dataclasses.field(default_factory=dict)
    data: dict[str, tuple[str, Any]] = dataclasses.field(default_factory=dict)
    """What is no formula, with its name for messages, under keys such as "exact" and "flux 2"."""
    points: dict[str, Floats] = dataclasses.field(default_factory=dict)
    """The lists of points of which the tree has only the first."""

    def read_case(self, path: str) -> None:
        self.case = path
        self.tree = _core.Case(path)

    def update(self, **keywords: Any) -> "Request":
        """Takes the case's keys, and then the keywords that are not None. Call it once."""
        given = {name: value for name, value in keywords.items() if value is not None}
        self._set_parameters(given.pop("parameters", {}))
        self._add_tables("region", _tables.tables("regions", given.pop("regions", [])))
        self._add_tables("monitor", _tables.tables("monitors", given.pop("monitors", [])))
        for key, origin, value in _tables.entries("set", given.pop("set", {}), "{'order': 5}"):
            last = key.rpartition(".")[2]
            self.tree.set(key, _tables.plain(origin, last, value, self._point_store()), origin)
        self._take_settings()
        self._take_keywords(given)
        return self

    def _point_store(self) -> dict[str, Floats] | None:
        return self.points

    def _set_parameters(self, parameters: Any) -> None:
        # Without a case, a misspelt name shows in the formula that lacks it.
        must_be_used = self.case is not None
        for name, origin, value in _tables.entries("parameters", parameters, "{'k': 2}"):
            self.tree.set_parameter(name, _tables.word(origin, value), origin, must_be_used)

    def _add_tables(self, key: str, tables: dict[str, dict[str, Any]]) -> None:
        for origin, table in tables.items():
            if "value" in table:
                table.setdefault("file", False)
            for name in _DATA:
                if name in table and not isinstance(table[name], str | numbers.Real):
                    raise TypeError(
                        f"{origin}[{name!r}] must be a formula or a number; give arrays and "
                        f"functions as {name}={{REGIONS: ...}}"
                    )
            tables[origin] = _tables.plain(origin, key, table, self.points)
        if tables:
            self.tree.add_tables(key, tables)

    def _settings(self) -> list[tuple[str, list[str], str]]:
        return self.tree.settings(CASE_KEYS, is_run=False)

    def _take_settings(self) -> None:
        for key, words, origin in self._settings():
            if key in ("json", "no-mpi", *_DATA) or not words:
                continue
            self.places_in_case[key] = origin
            name = key.replace("-", "_")
            if key == "no-tensor-cores":
                self.tensor_cores = words != ["true"]
            elif key == "balance":
                self.balance = words == ["true"]
            elif key == "only":
                self.only = ",".join(words)
            elif name in _WHOLE_NUMBERS:
                setattr(self, name, _whole_number_in_case(words[0], origin))
            elif name in _NUMBERS:
                setattr(self, name, _number_in_case(words[0], origin))
            else:
                setattr(self, name, words if CASE_KEYS.get(key, (None, 1))[1] != 1 else words[0])

    def _take_keywords(self, keywords: Mapping[str, Any]) -> None:
        converters: dict[str, Callable[[str, Any], Any]] = {
            **dict.fromkeys(_WHOLE_NUMBERS, _arguments.whole_number),
            **dict.fromkeys(_NUMBERS, _arguments.number),
            **dict.fromkeys(_NAMES, _arguments.text),
            **dict.fromkeys(_DATA, self._by_regions),
            "exact": lambda name, value: self._formula(name, name, value),
            "map": self._map,
            "only": _arguments.labels,
            "robin": self._robin,
            "mesh": _arguments.path,
            **dict.fromkeys(("field", "geometry"), self._field_path),
            **dict.fromkeys(("dirichlet", "neumann"), self._conditions),
            "flux": self._flux,
            "output": self._paths,
            "partition": self._partition,
            "periodic": self._links,
            **dict.fromkeys(("balance", "tensor_cores"), lambda _, value: bool(value)),
        }
        for name, value in keywords.items():
            setattr(self, name, converters[name](name, value))
            self.places_in_case.pop(name.replace("_", "-"), None)

    def _formula(self, key: str, name: str, value: Any) -> str:
        if isinstance(value, str):
            return _arguments.text(name, value)
        self.data[key] = (name, value)
        return "0"

    def _by_regions(self, name: str, value: Any) -> list[str]:
        if not isinstance(value, Mapping):
            return [self._formula(f"{name} 0", name, value)]
        if not value:
            raise InputError(f"{name} names no region")
        # As with conditions, a name beats "all" wherever that stands.
        return [text.removeprefix("all=") for text in self._conditions(name, value)]

    def _flux(self, name: str, value: Any) -> list[str]:
        parts = _arguments.three(name, value)
        return [self._formula(f"{name} {k}", f"{name}[{k}]", parts[k]) for k in range(3)]

    def _map(self, name: str, value: Any) -> list[str]:
        parts = _arguments.three(name, value)
        return [_tables.word(f"{name}[{k}]", parts[k]) for k in range(3)]

    def _conditions(self, name: str, value: Any) -> list[str]:
        return [
            f"{labels}={self._formula(f'{name} {index}', origin, datum)}"
            for index, (labels, origin, datum) in enumerate(_arguments.by_labels(name, value))
        ]

    def _robin(self, name: str, value: Any) -> list[str]:
        words: list[str] = []
        for labels, origin, pair in _arguments.by_labels(name, value, "{'wall': (10, 300)}"):
            if not isinstance(pair, list | tuple):
                raise _arguments.wrong_type(origin, "a pair (h, ambient)", pair)
            if len(pair) != 2:
                raise InputError(f"{origin} must be a pair (h, ambient), not {len(pair)} values")
            transfer, ambient = (
                self._formula(f"{name} {len(words) + k}", f"{origin}[{k}]", pair[k]) for k in (0, 1)
            )
            words += [f"{labels}={transfer}", ambient]
        return words

    def _paths(self, name: str, value: Any) -> list[str]:
        several = isinstance(value, list | tuple)
        return [_arguments.path(name, path) for path in (value if several else [value])]

    def _field_path(self, name: str, value: Any) -> str:
        # FieldFile cannot be imported here, as its module needs this one.
        is_open = hasattr(value, "_unchanged_path")
        return _arguments.path(name, value._unchanged_path() if is_open else value)

    def _links(self, name: str, value: Any) -> list[str]:
        if not isinstance(value, str | list | tuple):
            raise _arguments.wrong_type(
                name, "a link such as 'xmin=xmax', or a list of them", value
            )
        links = [value] if isinstance(value, str) else value
        return [_arguments.text(f"a link in {name}", link) for link in links]

    def _partition(self, name: str, value: Any) -> str:
        if isinstance(value, str):
            return _arguments.text(name, value)
        ranks = _arrays.integers(name, value).ravel().tolist()
        if not ranks:
            raise InputError(f"{name} must name each element's rank, but is empty")
        self.ranks_of_elements = [_arguments.whole_number(name, rank) for rank in ranks]
        return "metis"
