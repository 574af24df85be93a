"""Meshes."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _arguments, _core, _tables
from ._arguments import FilePath, Labels
from ._changes import Changes
from ._errors import InputError, MeshWarning, warn
from ._ranks import Communicator
from ._request import Request
from ._tables import Parameters, Tables

Links: TypeAlias = str | Sequence[str]
Map: TypeAlias = Sequence[str | float]


class Mesh:
    """A .re2, .rea, .nmsh or Gmsh file, or one of "box:NXxNYxNZ" and "kershaw:N:EPS".

    `map` is three formulas that move every point; a Space or a solve takes them at its own order.
    `regions` makes new ones, as in [{"name": "steel", "where": "x < 0.5"}], and `only` keeps some.
    `periodic` is a link such as "xmin=xmax", which joins the faces of two labels, or a list of
    them; "none" drops the file's own links. They apply in that order. `parameters` are named
    numbers and formulas, for these formulas and for all later ones on this mesh.

    Repairs, and whatever else there is to know about the file, come as MeshWarnings.
    """

    def __init__(
        self,
        name: FilePath,
        *,
        map: Map | None = None,
        regions: Tables | None = None,
        only: Labels | None = None,
        periodic: Links | None = None,
        parameters: Parameters | None = None,
    ) -> None:
        request = mesh_request(
            regions,
            mesh=_arguments.path("a mesh's name", name),
            map=map,
            only=only,
            periodic=periodic,
            parameters=parameters,
        )
        self._changes = Changes.of(request)
        # Another order, or further changes, start again from the mesh before it was reshaped.
        if self._changes.keep_shape:
            self._native = self._original = _core.Mesh(request)
        else:
            dropped = [link for link in request.periodic if link == "none"]
            self._original = _core.Mesh(Request(mesh=request.mesh, periodic=dropped))
            self._native = self._original.changed(request)
        self._inputs = _core.Inputs(request, None, Communicator())
        warn(self.notes, MeshWarning)

    def _native_for(self, request: Request) -> _core.Mesh:
        """At the request's order and with its changes too. The request gains those of this mesh."""
        self._changes.join(request, Mesh, may_add=True)
        if Changes.of(request) == self._changes:
            return self._native
        return self._original.changed(request)

    @property
    def name(self) -> str:
        return self._native.name

    @property
    def elements(self) -> int:
        return self._native.elements

    @property
    def dimension(self) -> int:
        """2 if the file has quadrilaterals, which become one periodic layer; else 3."""
        return self._native.dimension

    @property
    def notes(self) -> list[str]:
        """What the warnings said."""
        return self._native.notes

    @functools.cached_property
    def labels(self) -> dict[str, int]:
        """The number of boundary faces that have each label."""
        return self._native.labels()

    @property
    def regions(self) -> dict[str, int]:
        """The number of elements in each region."""
        return self._native.regions()

    def describe(self, order: int = 7, *, geometry: FilePath | None = None) -> dict[str, Any]:
        """Checks the mesh, and returns what `lockstep mesh --json` prints."""
        space, _ = make_space(
            self, Request().update(order=order, geometry=geometry), Communicator()
        )
        return space.survey()

    def write(self, path: FilePath, order: int = 7, *, geometry: FilePath | None = None) -> None:
        """Converts it to a .vtu, .nmsh or .f00000 file."""
        path = _arguments.path("path", path)
        request = Request().update(order=order, geometry=geometry)
        warn(_core.write_mesh(path, *make_space(self, request, Communicator())), MeshWarning)

    def __repr__(self) -> str:
        return f"<lockstep.Mesh {self.name!r}: {self.elements} elements>"


def mesh_request(regions: Tables | None, **keywords: Any) -> Request:
    """For a Mesh or a Space, which could only ignore a region's data."""
    for origin, table in _tables.tables("regions", [] if regions is None else regions).items():
        if set(table) != {"name", "where"}:
            raise InputError(f"{origin} must have just a name and where; give its data to solve")
    return Request().update(regions=regions, **keywords)


def native_mesh(mesh: Mesh | None, request: Request) -> _core.Mesh:
    """As the request wants it. With no Mesh, it is read."""
    native = _core.Mesh(request) if mesh is None else mesh._native_for(request)
    warn_of_new_notes(native.notes, [] if mesh is None else mesh.notes)
    return native


def warn_of_new_notes(notes: Sequence[str], known: Sequence[str]) -> None:
    warn((note for note in notes if note not in known), MeshWarning)


def make_space(
    mesh: Mesh | None, request: Request, ranks: Communicator
) -> tuple[_core.Space, _core.Inputs]:
    if (shared := _core.space_in_shares(request, ranks)) is not None:
        warn(shared.notes, MeshWarning)
        return shared, _core.Inputs(request, None, ranks)
    native = _core.together(ranks, lambda: native_mesh(mesh, request))
    inputs = _core.Inputs(request, None if mesh is None else mesh._inputs, ranks)
    space = _core.space_on_mesh(native, request, inputs, ranks)
    warn_of_new_notes(space.notes, native.notes)
    return space, inputs
