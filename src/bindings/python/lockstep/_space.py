"""Spaces."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from . import _arguments, _arrays, _core, _tables
from ._arguments import FilePath, Labels
from ._arrays import Array, Floats, Integers
from ._changes import Changes
from ._errors import InputError, LockstepWarning, warn
from ._faces import Faces
from ._mesh import Links, Map, Mesh, make_space, mesh_request
from ._ranks import Comm, Communicator, ranks_of
from ._request import Request
from ._tables import Parameters, Tables

Partition: TypeAlias = Literal["auto", "metis", "blocks", "random"] | Sequence[int] | Integers


class Space:
    """The continuous piecewise polynomials of one order, 1 to 15, on a mesh.

    An array on it is *element-local*: it has the space's `shape`, (elements, n, n, n) with
    n = order + 1, and its last index runs along r. A flat array of that size will do too.

    With `comm`, a rank holds only its own elements, and making, masking and writing are collective.
    `partition` names a method, or each element's rank. `geometry` is a field file whose
    coordinates replace the mesh's. `map`, `regions`, `only`, `periodic` and `parameters` are as for
    a Mesh, and add to those of one.
    """

    order: int
    elements: int
    """Of all ranks, as are the next five."""
    nodes: int
    boundary_faces: int
    labels: dict[str, int]
    regions: dict[str, int]
    volume: float
    shape: tuple[int, int, int, int]
    comm: Communicator

    def __init__(
        self,
        mesh: Mesh | FilePath,
        order: int = 7,
        *,
        geometry: FilePath | None = None,
        map: Map | None = None,
        regions: Tables | None = None,
        only: Labels | None = None,
        periodic: Links | None = None,
        parameters: Parameters | None = None,
        comm: Comm = None,
        partition: Partition = "auto",
        threads: int = 0,
    ) -> None:
        ranks = ranks_of(comm)
        made = mesh if isinstance(mesh, Mesh) else None
        request = _core.together(
            ranks,
            lambda: mesh_request(
                regions,
                mesh=None if made else _arguments.path("a mesh's name", mesh),
                order=order,
                geometry=geometry,
                map=map,
                only=only,
                periodic=periodic,
                parameters=parameters,
                partition=partition,
                threads=threads,
            ),
        )
        native, inputs = make_space(made, request, ranks)
        self._take(native, inputs, ranks, Changes.of(request))

    @classmethod
    def from_elements(
        cls,
        x: Array,
        y: Array,
        z: Array,
        point_ids: Array,
        *,
        numbers: Array | None = None,
        comm: Comm = None,
        threads: int = 0,
    ) -> Self:
        """The space on a flow code's own elements, in its own order and partition.

        The first four have the shape (elements, n, n, n). `point_ids` are equal where points are
        one, periodic images included. `numbers` tell the elements of all ranks apart, and their
        order decides the bits; one process may leave them out. The only label is "all".
        """
        ranks = ranks_of(comm)
        threads = _arguments.whole_number("threads", threads)
        own = _core.together(ranks, lambda: _own_elements((x, y, z), point_ids, numbers, ranks))
        order = own[1].shape[1] - 1
        native = _core.space_on_elements(order, *own, ranks, threads)
        return cls._from_native(native, _core.Inputs(Request(), None, ranks), ranks, Changes())

    @classmethod
    def _from_native(
        cls, native: _core.Space, inputs: _core.Inputs, ranks: Communicator, changes: Changes
    ) -> Self:
        space = cls.__new__(cls)
        space._take(native, inputs, ranks, changes)
        return space

    def _take(
        self, native: _core.Space, inputs: _core.Inputs, ranks: Communicator, changes: Changes
    ) -> None:
        self._native = native
        self._inputs = inputs
        self._changes = changes
        self.comm = ranks
        vars(self).update(native.describe())
        self.regions = native.regions()
        n = self.order + 1
        self.shape = (native.own_elements, n, n, n)

    @functools.cached_property
    def coordinates(self) -> Floats:
        """`x, y, z = space.coordinates` gives three element-local arrays."""
        return _arrays.read_only(self._native.coordinates().reshape(3, *self.shape))

    @functools.cached_property
    def mass(self) -> Floats:
        """The quadrature weight times the Jacobian, so that `dot(mass, f)` is the integral of f."""
        return _arrays.read_only(self._native.mass().reshape(self.shape))

    @functools.cached_property
    def element_numbers(self) -> Integers:
        """Each own element's place in the mesh, from 0, or the number that it was given."""
        return _arrays.read_only(self._native.element_numbers())

    @functools.cached_property
    def point_ids(self) -> Integers:
        """Element-local numbers that are equal where points are one, on all ranks. Collective."""
        return _arrays.read_only(self._native.point_ids().reshape(self.shape))

    @property
    def reference_points(self) -> Floats:
        """The Gauss-Lobatto points on [-1, 1]."""
        return self._native.reference_points()

    @property
    def reference_weights(self) -> Floats:
        return self._native.reference_weights()

    def evaluate(self, formula: str, *, parameters: Parameters | None = None) -> Floats:
        """A formula at every point, with the same bits on every machine. Noise is collective."""
        text = _arguments.text("formula", formula)
        tree = self._request(parameters=parameters).tree
        return self._native.evaluate(text, tree, self.coordinates).reshape(self.shape)

    def faces(self, labels: Labels = "all") -> Faces:
        """The points, normals and areas of this rank's faces that have these labels."""
        names = _arguments.labels("labels", labels)
        elements, sides, indices, normals, areas = self._native.faces(names)
        shape = (len(elements), *self.shape[2:])
        return Faces(
            elements,
            sides,
            indices.reshape(shape),
            normals.reshape(3, *shape),
            areas.reshape(shape),
        )

    def monitor(
        self,
        monitors: Tables,
        fields: Mapping[str, Array] | None = None,
        *,
        parameters: Parameters | None = None,
        threads: int = 0,
    ) -> dict[str, Any]:
        """Collective. Reads monitors as `solve` does, on the host, and returns them by name.

        Their formulas may use `fields`, which are element-local arrays, and derivatives such as
        dT_dx. A field may jump between elements; a value at a point is then that of the polynomial
        through the formula's values.
        """

        def arguments() -> tuple[Request, dict[str, Floats]]:
            given = _tables.entries("fields", {} if fields is None else fields, "{'T': values}")
            return (
                self._request(monitors=monitors, parameters=parameters, threads=threads),
                {name: _arrays.field(name, values, self.shape) for name, _, values in given},
            )

        request, arrays = _core.together(self.comm, arguments)
        return _core.read_monitors(self._native, self._inputs, request, arrays)

    def _request(self, **keywords: Any) -> Request:
        request = Request().update(**keywords)
        self._changes.lend_parameters(request)
        return request

    def mask(self, labels: Labels = "all") -> Floats:
        """For a Solver: 0 on the boundary faces that have these labels, and 1 elsewhere."""
        names = _core.together(self.comm, lambda: _arguments.labels("labels", labels))
        return self._native.mask(names).reshape(self.shape)

    def write(
        self,
        path: FilePath,
        fields: Mapping[str, Array],
        *,
        time: float | None = None,
        step: int | None = None,
        whole_layer: bool = False,
    ) -> None:
        """Writes element-local arrays to a .vtu file, or to a field file such as run0.f00000.

        In a .vtu file, three arrays under one name are a vector. A field file's names are u, v, w,
        p, t, s1, s2 and so on, and only it uses the keywords. For a 2-D mesh it is 2-D, unless
        `whole_layer` is set or the fields vary along z.
        """
        arrays = _core.together(self.comm, lambda: self._named_arrays(fields))
        notes = _core.write_fields(
            _arguments.path("path", path),
            self._native,
            self._inputs,
            arrays,
            None if time is None else _arguments.number("time", time),
            None if step is None else _arguments.whole_number("step", step, bits=63),
            bool(whole_layer),
        )
        warn(notes, LockstepWarning)

    def _named_arrays(self, fields: Mapping[str, Array]) -> dict[str, Floats]:
        given = _tables.entries("fields", fields, "{'p': values}")
        return {name: self._components(name, values) for name, _, values in given}

    def _components(self, name: str, values: Array) -> Floats:
        """One row for each."""
        is_sequence = isinstance(values, list | tuple)
        if not is_sequence and len(getattr(values, "shape", ())) not in (2, 5):
            return _arrays.field(name, values, self.shape).reshape(1, -1)
        parts = enumerate(_arguments.three(name, values))
        return np.stack([_arrays.field(f"{name}[{k}]", u, self.shape).ravel() for k, u in parts])

    def __repr__(self) -> str:
        return (
            f"<lockstep.Space: {self.elements} elements of order {self.order}, {self.nodes} nodes>"
        )


def checked_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise _arguments.wrong_type("space", "a lockstep.Space", space)
    return space


def _own_elements(
    position: Sequence[Array], point_ids: Array, numbers: Array | None, ranks: Communicator
) -> tuple[Integers, Integers, Floats, Floats, Floats]:
    x = _arrays.floats("x", position[0])
    if x.ndim != 4 or len(set(x.shape[1:])) != 1:
        raise InputError(f"x must have the shape (elements, n, n, n), not {x.shape}")
    y = _arrays.field("y", position[1], x.shape)
    z = _arrays.field("z", position[2], x.shape)
    ids = _arrays.integers("point_ids", point_ids)
    _arrays.check_shape("point_ids", ids, x.shape)
    if numbers is None and ranks.size > 1:
        raise InputError("on several ranks the elements need numbers")
    numbers = _arrays.integers("numbers", range(len(x)) if numbers is None else numbers)
    _arrays.check_shape("numbers", numbers, x.shape[:1])
    return numbers, ids.reshape(x.shape), x, y, z
