"""Flows, solves, sums and matrix products with the same bits on every CPU and GPU.

>>> result = lockstep.solve("box:4x4x4", source="sin(pi*x)", dirichlet={"all": 0})
>>> result.digest, result.integral, result.values

docs/python.md is the guide.
"""

# First, so that conda's libstdc++, which its other packages need, is loaded before the system's.
import numpy as _numpy  # noqa: F401

from . import _core
from ._core import (
    FlowStep,
    Progress,
    SolverResult,
    arithmetic_version,
    available_backends,
    cumsum,
    dot,
    logsumexp,
    matmul,
    max,
    min,
    rms_norm,
    scatter_add,
    segment_sum,
    softmax,
    sum,
)
from ._errors import (
    ConvergenceWarning,
    DeviceError,
    Error,
    FlowFailure,
    InputError,
    LockstepWarning,
    MeshWarning,
    PeerError,
)
from ._faces import Faces
from ._field_file import FieldFile, Snapshot
from ._flow import Flow
from ._gather_scatter import GatherScatter
from ._mesh import Mesh
from ._operators import Operators, RawOperators
from ._ranks import Communicator
from ._result import Result
from ._run import RunResult, run
from ._solve import solve
from ._solver import Solver
from ._space import Space

__version__ = _core.version

__all__ = [
    "Communicator",
    "ConvergenceWarning",
    "DeviceError",
    "Error",
    "Faces",
    "FieldFile",
    "Flow",
    "FlowFailure",
    "FlowStep",
    "GatherScatter",
    "InputError",
    "LockstepWarning",
    "Mesh",
    "MeshWarning",
    "Operators",
    "PeerError",
    "Progress",
    "RawOperators",
    "Result",
    "RunResult",
    "Snapshot",
    "Solver",
    "SolverResult",
    "Space",
    "arithmetic_version",
    "available_backends",
    "cumsum",
    "dot",
    "logsumexp",
    "matmul",
    "max",
    "min",
    "rms_norm",
    "run",
    "scatter_add",
    "segment_sum",
    "softmax",
    "solve",
    "sum",
]
