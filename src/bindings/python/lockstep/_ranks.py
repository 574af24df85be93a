"""From mpi4py's communicators to Lockstep's."""

import functools
import math
import sys
import time
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _arguments, _core
from ._errors import InputError, PeerError

if TYPE_CHECKING:
    from mpi4py.MPI import Comm as MpiComm
else:
    MpiComm = Any

Transport: TypeAlias = Literal["auto", "mpi", "nvshmem", "two-sided"]

# In seconds, as in making a communicator: processes take their time to start.
_LEAST_PATIENCE = 10.0


class Communicator(_core.Communicator):
    """The ranks of an mpi4py communicator, or this process alone. Making one is collective.

    Wherever there is a `comm` argument, mpi4py's communicator will do too. Make one of these to
    choose the transport, or how many seconds a rank may stay silent, or to go on after a PeerError.
    """

    def __init__(
        self,
        comm: MpiComm | None = None,
        *,
        transport: Transport = "auto",
        timeout: float = math.inf,
    ) -> None:
        handle = None if comm is None or _checked(comm).Get_size() == 1 else comm.py2f()
        super().__init__(
            handle, _arguments.text("transport", transport), _arguments.number("timeout", timeout)
        )

    def __repr__(self) -> str:
        return f"<lockstep.Communicator: rank {self.rank} of {self.size}>"


Comm: TypeAlias = Communicator | MpiComm | None


def _checked(comm: Any) -> Any:
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Comm):
        raise _arguments.wrong_type("comm", "an mpi4py communicator", comm)
    if not mpi.Is_initialized() or mpi.Is_finalized():
        raise InputError("comm can be used only between MPI's Init and Finalize")
    if comm == mpi.COMM_NULL or comm.Is_inter():
        raise InputError("comm must be an intra-communicator, and not null or freed")
    if comm != mpi.COMM_SELF:
        _core.check_joined(mpi.COMM_WORLD.Get_size())
    return comm


@functools.cache
def _attribute_key() -> int:
    return int(sys.modules["mpi4py.MPI"].Comm.Create_keyval())


def size_of(comm: Communicator | MpiComm) -> int:
    return comm.size if isinstance(comm, Communicator) else int(_checked(comm).Get_size())


def ranks_of(comm: Comm, transport: Any = "auto", timeout: float = math.inf) -> Communicator:
    """Lockstep's duplicates last until MPI ends, so each communicator remembers its own.

    The ranks must give the same options, or they would wait for each other on different duplicates.
    """
    if isinstance(comm, Communicator):
        return comm
    if comm is None:
        return Communicator(transport=transport, timeout=timeout)
    known = _checked(comm).Get_attr(_attribute_key())
    if known is None:
        known = {}
        comm.Set_attr(_attribute_key(), known)
    if (transport, timeout) not in known:
        known[transport, timeout] = Communicator(comm, transport=transport, timeout=timeout)
    ranks: Communicator = known[transport, timeout]
    return ranks


def ranks_with(comm: Comm, transport: str | None, timeout: float | None) -> Communicator:
    """Compares the options on the duplicate that has none, which all ranks are sure to choose."""
    if isinstance(comm, Communicator):
        return comm
    options = ("auto" if transport is None else transport, math.inf if timeout is None else timeout)
    _core.check_same_options(ranks_of(comm), *options)
    return ranks_of(comm, *options)


def meet(comm: Comm, timeout: Any) -> Communicator:
    """`ranks_of(comm)`. As that has no timeout, a barrier holds late ranks to the caller's."""
    if comm is None or isinstance(comm, Communicator) or size_of(comm) == 1:
        return ranks_of(comm)
    barrier = comm.Ibarrier()
    if _arguments.is_number(timeout) and 0 < timeout < math.inf:
        patience = max(timeout, _LEAST_PATIENCE)
        deadline = time.monotonic() + patience
        while not barrier.Test():
            if time.monotonic() > deadline:
                raise PeerError(f"a rank did not come to the call within {patience:g} s")
            time.sleep(1e-4)
    # Without a timeout, wait where the end of another rank is noticed.
    ranks = ranks_of(comm)
    _core.together(ranks, lambda: None)
    barrier.Wait()
    return ranks
