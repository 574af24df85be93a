"""sum, dot, cumsum and matmul, on arrays of every kind and layout."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from support import kind_named, random, same_bits

import lockstep

VIEWS = {
    "whole": lambda a, xp: a,
    "strided": lambda a, xp: a[::2, 1::3],
    "block": lambda a, xp: a[1:-1, 2:-2],
    "reversed": lambda a, xp: xp.flip(a, (0, 1)),
    "transposed": lambda a, xp: a.T,
    "transposed block": lambda a, xp: a[1:-1, 2:-2].T,
    "broadcast": lambda a, xp: xp.broadcast_to(a[3], (7, a.shape[1])),
    "column": lambda a, xp: a[:, 4:5],
    "empty": lambda a, xp: a[:0],
}
views = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS.keys())
dtypes = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def whole_numbers(shape, dtype=np.float64, seed=1):
    """Every sum of these is exact, so NumPy's results are the right ones."""
    return np.random.default_rng(seed).integers(-99, 99, shape).astype(dtype)


def misaligned(values):
    array = np.zeros(values.nbytes + 1, np.uint8)[1:].view(values.dtype).reshape(values.shape)
    array[...] = values
    assert not array.flags.aligned
    return array


def test_sums_are_exact(kind):
    a = random(100_001) * 10.0 ** np.random.default_rng(2).integers(-100, 100, 100_001)
    b = random(100_001, seed=3)
    assert kind.numpy(lockstep.sum(kind.array(a))) == math.fsum(a)
    assert kind.numpy(lockstep.dot(kind.array(a), kind.array(b))) == math.fsum(a * b)


def test_matmul_is_a_chain_of_fused_multiply_adds(kind):
    a, b = random((3, 9)), random((9, 2), seed=2)
    expected = np.zeros((3, 2))
    for i, j, k in np.ndindex(3, 2, 9):
        expected[i, j] = Fraction(a[i, k]) * Fraction(b[k, j]) + Fraction(expected[i, j])
    assert same_bits(kind.numpy(lockstep.matmul(kind.array(a), kind.array(b))), expected)


@dtypes
def test_cumsum_has_the_same_bits_everywhere(kind, dtype):
    a = random(300_000, dtype)
    expected = lockstep.cumsum(a, threads=1)
    assert same_bits(kind.numpy(lockstep.cumsum(kind.array(a), threads=3)), expected)
    np.testing.assert_allclose(expected, np.cumsum(a, dtype=np.float64), atol=1e-2)


@views
@dtypes
def test_any_layout_can_be_summed(kind, view, dtype):
    values = whole_numbers((12, 17), dtype)
    a, plain = view(kind.array(values), kind.module), view(values, np)
    other = whole_numbers(plain.shape, dtype, seed=2)
    assert same_bits(kind.numpy(lockstep.sum(a)), plain.sum())
    assert same_bits(kind.numpy(lockstep.dot(a, a)), (plain * plain).sum())
    assert same_bits(kind.numpy(lockstep.dot(a, kind.array(other))), (plain * other).sum())
    assert same_bits(kind.numpy(lockstep.cumsum(a)), plain.cumsum())


@views
def test_any_layout_can_be_multiplied(kind, view):
    values = whole_numbers((12, 17))
    a, plain = view(kind.array(values), kind.module), view(values, np)
    assert np.array_equal(kind.numpy(lockstep.matmul(a, a.T)), plain @ plain.T)
    assert np.array_equal(kind.numpy(lockstep.matmul(a.T, a)), plain.T @ plain)


@dtypes
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((5,), (5,)),
        ((4, 5), (5,)),
        ((5,), (3, 5, 2)),
        ((3, 40, 9), (3, 9, 50)),
        ((2, 1, 3, 4, 5), (6, 1, 5, 2)),
        ((2, 3, 4, 5), (5, 6)),
        ((0, 4, 5), (5, 2)),
        ((2, 4, 0), (2, 0, 3)),
    ],
)
def test_vectors_and_stacks_multiply_as_in_numpy(kind, dtype, left, right):
    a, b = whole_numbers(left, dtype), whole_numbers(right, dtype, seed=2)
    assert same_bits(kind.numpy(lockstep.matmul(kind.array(a), kind.array(b))), a @ b + 0)
    if a.ndim > 2:
        turned = kind.module.swapaxes(kind.array(np.swapaxes(a, 0, -1).copy()), 0, -1)
        assert np.array_equal(kind.numpy(lockstep.matmul(turned, kind.array(b))), a @ b)


@pytest.mark.parametrize("name", ["whole", "strided", "block", "transposed", "transposed block"])
def test_a_product_fills_just_the_view_that_it_is_given(kind, name):
    expected = np.full((12, 17), 0.5)
    whole = kind.array(expected)
    out = VIEWS[name](whole, kind.module)
    a, b = whole_numbers((out.shape[0], 5)), whole_numbers((5, out.shape[1]), seed=2)
    assert lockstep.matmul(kind.array(a), kind.array(b), out=out) is out
    VIEWS[name](expected, np)[...] = a @ b
    assert np.array_equal(kind.numpy(whole), expected)


@pytest.mark.parametrize(
    ("source", "target"),
    [np.s_[:, :], np.s_[:-1, 1:], np.s_[1:, :-1], np.s_[::2, 1::2], np.s_[:5000, ::2]],
)
def test_running_sums_may_overlap_their_terms(kind, source, target):
    expected = whole_numbers(10_000)
    whole = kind.array(expected)
    lockstep.cumsum(whole[source], out=whole[target])
    expected[target] = expected[source].cumsum()
    assert np.array_equal(kind.numpy(whole), expected)


def test_other_results_may_overlap_their_inputs(kind):
    values = whole_numbers((40, 40))
    a = kind.array(values)
    lockstep.matmul(a, a, out=a)
    assert np.array_equal(kind.numpy(a), values @ values)
    lockstep.sum(a, out=a[3, 4, ...])
    assert kind.numpy(a)[3, 4] == (values @ values).sum()


def test_an_array_may_have_no_dimensions(kind):
    a = kind.array(np.array(2.5))
    assert kind.numpy(lockstep.sum(a)) == 2.5
    assert kind.numpy(lockstep.dot(a, a)) == 6.25
    assert kind.numpy(lockstep.cumsum(a)).tolist() == [2.5]


def test_misaligned_reversed_and_read_only_arrays_work():
    values = whole_numbers((6, 6))
    records = np.zeros((6, 6), [("tag", "i4"), ("value", "f8")])
    records["value"] = values
    frozen = np.frombuffer(values.tobytes()).reshape(6, 6)
    for a in (misaligned(values), records["value"], frozen):
        assert lockstep.sum(a) == values.sum()
        assert np.array_equal(lockstep.matmul(a, a), values @ values)
    for out in (misaligned(np.zeros(36)), np.zeros(36)[::-1]):
        lockstep.cumsum(values, out=out)
        assert np.array_equal(out, values.cumsum())


def test_arrays_without_gaps_are_not_copied():
    a, out = np.ones((300, 300)), np.empty((300, 300))
    tracemalloc.start()
    lockstep.sum(a.T), lockstep.dot(a, a), lockstep.cumsum(a, out=out.ravel())
    lockstep.matmul(a.T[:, :200], a[:200], out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < a.nbytes / 10


def test_any_library_that_speaks_dlpack_will_do(kind):
    class Foreign:
        def __init__(self, array):
            self.__dlpack__ = array.__dlpack__
            self.__dlpack_device__ = array.__dlpack_device__

    if kind.on_gpu:
        kind_named("cupy")
    assert float(lockstep.sum(Foreign(kind.array(np.arange(10.0))[::3]))) == 18


@pytest.mark.parametrize("dtype", ["int64", "float16", "complex128", "bool"])
def test_another_type_is_refused(kind, dtype):
    a = kind.array(np.zeros(3, dtype))
    with pytest.raises(TypeError, match=f"dot: a must hold float32 or float64, not .*{dtype}"):
        lockstep.dot(a, a)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.zeros(3, ">f8"), "not >f8, which is big-endian"),
        (np.zeros(3, "datetime64[s]"), "floating-point numbers, not datetime64"),
        (np.zeros(3, object), "floating-point numbers, not object"),
        (np.zeros(3, complex), "floating-point numbers, not complex128"),
        (np.ma.masked_equal([1.0, 2.0], 2), "it has a mask"),
        ([1.0, 2.0], "must be a NumPy, CuPy or PyTorch array, not list"),
        (None, "must be a NumPy, CuPy or PyTorch array, not NoneType"),
    ],
)
def test_what_is_no_array_of_floats_is_refused(value, message):
    with pytest.raises(TypeError, match=message):
        lockstep.sum(value)


def test_arguments_that_do_not_fit_together_are_refused(kind):
    three, four, matrix = (kind.array(np.zeros(shape)) for shape in (3, 4, (2, 3)))
    single = kind.array(np.zeros((3, 3), np.float32))
    with pytest.raises(ValueError, match=r"dot: b must have the shape \(3,\), not \(4,\)"):
        lockstep.dot(three, four)
    with pytest.raises(ValueError, match=r"out must have the shape \(3,\), not \(4,\)"):
        lockstep.cumsum(three, out=four)
    with pytest.raises(TypeError, match=r"b must hold .*float64, as a does, not .*float32"):
        lockstep.dot(three, single[0])
    with pytest.raises(TypeError, match=r"matmul: b must hold .*float64, as a does, not .*float32"):
        lockstep.matmul(matrix, single)
    with pytest.raises(ValueError, match=r"m, k\) and \(\.\.\., k, n\), not \(2, 3\) and \(2, 3\)"):
        lockstep.matmul(matrix, matrix)
    with pytest.raises(ValueError, match=r"not \(2, 3\) and \(4,\)"):
        lockstep.matmul(matrix, four)
    with pytest.raises(ValueError, match="out must be writable"):
        lockstep.cumsum(three, out=kind.module.broadcast_to(four[:1], (3,)))


def test_a_read_only_output_is_refused():
    out = np.frombuffer(bytes(24))
    with pytest.raises(lockstep.InputError, match="out must be writable, but is read-only"):
        lockstep.cumsum(np.ones(3), out=out)
