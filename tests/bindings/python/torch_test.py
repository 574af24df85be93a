"""What only PyTorch's tensors can be."""

import numpy as np
import pytest
from support import kind_named, python

import lockstep


@pytest.fixture(params=["torch-cpu", "torch-gpu"])
def kind(request):
    return kind_named(request.param)


def test_a_gradient_is_never_lost_silently(kind):
    a = kind.module.nn.Parameter(kind.array([1.0, 2.0]))
    with pytest.raises(TypeError, match=r"a cannot be used: it requires grad.*\.detach\(\)"):
        lockstep.sum(a)
    with pytest.raises(TypeError, match="source requires grad"):
        lockstep.solve("box:1x1x1", order=1, source=a.repeat(4))
    assert lockstep.sum(a.detach()) == 3
    with kind.module.no_grad():
        assert lockstep.cumsum(a).tolist() == [1, 3]


def test_a_lazy_negation_counts(kind):
    a = kind.array([1 + 2j]).conj().imag
    assert a.is_neg() and a.is_contiguous()
    assert lockstep.sum(a) == -2
    lockstep.cumsum(kind.array([5.0]), out=a)
    assert a.tolist() == [5]


def test_tensors_without_plain_memory_are_refused(kind):
    a = kind.array([1.0, 0.0])
    for tensor in (a.to_sparse(), a.to("meta"), a.to(kind.module.complex64)):
        with pytest.raises(TypeError, match="sum: a "):
            lockstep.sum(tensor)


def test_the_first_array_decides_the_kind_of_the_result():
    torch = kind_named("torch-cpu").module
    assert isinstance(lockstep.dot(torch.ones(3).double(), np.ones(3)), torch.Tensor)
    assert isinstance(lockstep.dot(np.ones(3), torch.ones(3).double()), np.float64)


@pytest.mark.parametrize(
    "start",
    [
        "import torch, lockstep",
        "import lockstep, numpy; lockstep.sum(numpy.ones(10**6)); import torch",
        # As in a release without the quick routes.
        "import torch, lockstep; torch.Tensor.__dlpack_c_exchange_api__ = None; "
        "guards = torch._C._dynamo.guards; "
        "del guards._empty_strided_cpu, guards._empty_strided_cuda",
    ],
)
def test_either_import_may_come_first(kind, start):
    device = "cuda" if kind.on_gpu else "cpu"
    code = f"{start}; print(int(lockstep.sum(torch.ones(10**6, device='{device}') * 2)))"
    run = python("-c", code)
    assert (run.returncode, run.stdout) == (0, "2000000\n"), run.stderr
