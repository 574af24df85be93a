"""`solve`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from . import _arguments, _core
from ._arguments import Backend, Criterion, FilePath, Labels, Preconditioner, Smoother
from ._arrays import Array, Floats
from ._changes import Changes
from ._core import Progress
from ._data import Datum, sample
from ._errors import ConvergenceWarning, InputError, LockstepWarning, warn
from ._mesh import Links, Map, Mesh, native_mesh, warn_of_new_notes
from ._ranks import Comm, Communicator, Transport, meet, ranks_with, size_of
from ._request import Request
from ._result import Result
from ._space import Partition, Space
from ._tables import Parameters, Tables

ByName: TypeAlias = Mapping[Any, Datum]


def solve(
    mesh: FilePath | Mesh | Space,
    *,
    case: FilePath | None = None,
    order: int | None = None,
    source: Datum | ByName | None = None,
    flux: Sequence[Datum] | Array | None = None,
    diffusivity: Datum | ByName | None = None,
    reaction: Datum | ByName | None = None,
    dirichlet: ByName | None = None,
    neumann: ByName | None = None,
    robin: Mapping[Any, Sequence[Datum]] | None = None,
    exact: Datum | None = None,
    field: FilePath | None = None,
    geometry: FilePath | None = None,
    map: Map | None = None,
    regions: Tables | None = None,
    only: Labels | None = None,
    periodic: Links | None = None,
    parameters: Parameters | None = None,
    monitors: Tables | None = None,
    set: Mapping[str, Any] | None = None,
    tol: float | None = None,
    abs_tol: float | None = None,
    max_iterations: int | None = None,
    criterion: Criterion | None = None,
    balance: bool | None = None,
    preconditioner: Preconditioner | None = None,
    smoother: Smoother | None = None,
    backend: Backend | None = None,
    threads: int | None = None,
    tensor_cores: bool | None = None,
    output: FilePath | Sequence[FilePath] | None = None,
    comm: Comm = None,
    partition: Partition | None = None,
    transport: Transport | None = None,
    timeout: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Result:
    """Solves -div(a grad u - F) + c u = f, with the bits of the command `lockstep solve`.

    Each datum is a formula in x, y and z, a number, an element-local array of float64, or a
    function that takes the arrays x, y and z. A keyword left at None has the case file's value, or
    else the default in brackets. A solve that does not converge gives a ConvergenceWarning.

    Args:
        mesh: a mesh file, "box:NXxNYxNZ", "kershaw:N:EPS", a .toml case file, a Mesh or a Space.
        case: a case file, to be solved on `mesh` in place of its own.
        order: of the polynomials, 1 to 15 [7].
        source: f [1]. This and the two coefficients may be a dict by regions, as in
            {"steel": 45, "all": 1}, where "all" is the rest of the mesh.
        flux: the three components of F [0].
        diffusivity: a > 0 [1].
        reaction: c >= 0 [0].
        dirichlet: u on labelled faces, as in {"inlet": "1 - y^2", ("wall", 3): 0}. With no
            condition, u = 0 on all outer faces; with any, the others have zero flux. A label
            beats "all".
        neumann: (a grad u - F) . n, in the same form.
        robin: (h, ambient) in the same form, for a flux of h (ambient - u).
        exact: a solution to measure `error_max` against.
        field: a field file, whose u, v, w, p, t, du_dx and so on formulas may use.
        geometry: a field file whose coordinates replace the mesh's.
        map: three formulas that move every point of the mesh.
        regions: dicts with the keys of a case's [[region]], as in
            [{"name": "steel", "where": "x < 0.5", "diffusivity": 45}].
        only: the regions to keep.
        periodic: a link such as "xmin=xmax", which joins the faces of two labels, or a list of
            them; "none" drops the file's own links.
        parameters: named numbers and formulas, for other formulas to use.
        monitors: dicts with the keys of a case's [[monitor]], as in
            [{"name": "heat", "integral": "flux", "on": "wall"}]. `at` may be an array of points,
            which go to a file only if `file` is given. These and `regions` add to the case's, and
            replace any of the same name.
        set: replaces keys of the case, as in {"boundary.1.dirichlet": 300}.
        tol: stop when the estimated error is under this times the range of u [1e-8].
        abs_tol: stop also when |r| <= this [0].
        max_iterations: [10000].
        criterion: "error", or "residual" to stop when |r| <= tol |b| instead ["error"].
        balance: remove a gross net source where no Dirichlet face or reaction can hold it [False].
        preconditioner: "multigrid" or "jacobi" ["multigrid"].
        smoother: "schwarz" or "jacobi" ["schwarz"].
        backend: "auto", "cuda", "cpu", "reference" or "emulate" ["auto"].
        threads: 0 is the cores that this process may use [0].
        tensor_cores: False keeps the GPU to plain multiply-adds [True].
        output: a .vtu or .f00000 file to write, or a list of them. Without convergence, older
            files stay, and the new ones get the prefix "unconverged-".
        comm: an mpi4py communicator, all of whose ranks make this call.
        partition: "auto", "metis", "blocks", "random", or each element's rank ["auto"].
        transport: "auto", "mpi", "nvshmem" or "two-sided" ["auto"].
        timeout: the seconds for which a rank may stay silent [no limit].
        progress: called with a Progress now and then. It may raise to abandon the solve.
    """
    keywords = dict(locals())
    for name in ("mesh", "case", "comm", "progress"):
        del keywords[name]

    def read_request() -> Request:
        if progress is not None and not callable(progress):
            raise _arguments.wrong_type("progress", "a function", progress)
        request = _request_for(mesh, case, keywords)
        if isinstance(mesh, Space):
            _check_fits(mesh, comm, keywords)
            mesh._changes.join(request, Space, may_add=False)
            request.order, request.geometry = mesh.order, None
        elif isinstance(comm, Communicator) and (transport is not None or timeout is not None):
            raise InputError("a lockstep.Communicator has its own transport and timeout")
        return request

    # The ranks meet first, or one that cannot read its request would leave the others waiting.
    met = mesh.comm if isinstance(mesh, Space) else meet(comm, timeout)
    request = _core.together(met, read_request)
    ranks = met if isinstance(mesh, Space) else ranks_with(comm, request.transport, request.timeout)

    if isinstance(mesh, Mesh):
        _core.together(ranks, lambda: mesh._changes.lend_parameters(request))
    steps = _Steps(request, ranks, mesh)
    earlier = mesh._inputs if isinstance(mesh, Mesh | Space) else None
    outcome = _core.solve(request, earlier, ranks, steps, progress)
    warn(outcome.warnings, LockstepWarning)
    result = Result(outcome, *steps.taken)
    if not result.converged:
        warn([outcome.why_not_converged()], ConvergenceWarning)
    result._check_outputs()
    return result


def _request_for(
    mesh: FilePath | Mesh | Space, case: FilePath | None, keywords: Mapping[str, Any]
) -> Request:
    request = Request()
    if case is not None:
        request.read_case(_arguments.path("case", case))
    if isinstance(mesh, Mesh | Space):
        return request.update(mesh="", **keywords)
    try:
        name = _arguments.path("mesh", mesh)
    except TypeError:
        raise _arguments.wrong_type("mesh", "a path, a Mesh or a Space", mesh) from None
    if not name.lower().endswith(".toml"):
        return request.update(mesh=name, **keywords)
    if case is not None:
        raise InputError(f"with case=, the first argument must be a mesh, not the case file {name}")
    request.read_case(name)
    if not request.update(**keywords).mesh:
        raise InputError(f'{name}: it names no mesh; add a line such as mesh = "pipe.re2"')
    return request


def _check_fits(space: Space, comm: Comm, keywords: Mapping[str, Any]) -> None:
    """The case file's keys give way to the space, but what the caller asks for must not."""
    replaced = keywords["set"] or {}
    keywords = {key: replaced.get(key) if v is None else v for key, v in keywords.items()}
    if keywords["order"] not in (None, space.order):
        raise InputError(f"order is {keywords['order']}, but the space has order {space.order}")
    if comm is not None and size_of(comm) != space.comm.size:
        raise InputError("comm has other ranks than the space; give it to Space instead")
    for name in ("geometry", "partition", "transport", "timeout"):
        if keywords[name] is not None:
            raise InputError(f"{name} cannot be changed on a space that has been made")


class _Steps:
    """What solve.cpp calls between its own steps, on all ranks together."""

    taken: tuple[Space, _core.Inputs]

    def __init__(self, request: Request, ranks: Communicator, given: object) -> None:
        self.request = request
        self._ranks = ranks
        self._mesh = given if isinstance(given, Mesh) else None
        self._space = given if isinstance(given, Space) else None
        self._notes: list[str] = []

    @property
    def space(self) -> _core.Space | None:
        return None if self._space is None else self._space._native

    def make_mesh(self) -> _core.Mesh:
        native = native_mesh(self._mesh, self.request)
        self._notes = native.notes
        return native

    def take_space(self, native: _core.Space, inputs: _core.Inputs) -> None:
        space = self._space
        if space is None:
            space = Space._from_native(native, inputs, self._ranks, Changes.of(self.request))
            warn_of_new_notes(native.notes, self._notes)
        self.taken = space, inputs

    def sample_data(self) -> dict[str, Floats]:
        """Collective. The data that are no formulas, as numbers and element-local arrays."""
        space, _ = self.taken
        return {key: sample(space, key, *datum) for key, datum in self.request.data.items()}
