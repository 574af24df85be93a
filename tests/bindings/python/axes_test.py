"""Sums, extremes, scans, scatters and normalisations along axes, against NumPy."""

import math

import numpy as np
import pytest
from support import random, same_bits

import lockstep

SHAPE = (3, 5, 1, 37)
AXES = [None, 0, 1, -1, (), (0, 1), (0, 3), (1, 3), (3, 0, 2)]


def small(dtype, shape=SHAPE):
    """Every sum of these is exact, so NumPy's results are the right ones."""
    return np.random.default_rng(1).integers(0, 3, shape).astype(dtype)


@pytest.mark.parametrize("axis", AXES, ids=str)
@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "int8", "int64", "bool"])
def test_reductions_follow_numpy(kind, axis, dtype):
    values = small(dtype)
    for a, plain in [(kind.array(values), values), (kind.array(values)[:, 1::2], values[:, 1::2])]:
        for name in ("sum", "min", "max"):
            for keepdims in (False, True):
                found = getattr(lockstep, name)(a, axis=axis, keepdims=keepdims)
                assert same_bits(
                    kind.numpy(found), getattr(np, name)(plain, axis, keepdims=keepdims)
                )
        if not isinstance(axis, tuple):
            assert same_bits(kind.numpy(lockstep.cumsum(a, axis)), np.cumsum(plain, axis))


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_a_transposed_matrix_reduces_alike(kind, axis):
    values = small("float32", (7, 40))
    assert same_bits(kind.numpy(lockstep.sum(kind.array(values).T, axis)), values.T.sum(axis))


@pytest.mark.parametrize("source", ["float64", "float32", "float16", "int16", "uint8"])
@pytest.mark.parametrize("dtype", ["float64", np.float32, "float16", int, "int8"])
def test_dtype_converts_the_terms(kind, source, dtype):
    values = (np.abs(random((4, 9))) * 9).astype(source)
    terms = values.astype(dtype)
    exact = np.array([math.fsum(row) for row in terms]).astype(
        np.int64 if terms.dtype.kind == "i" else float
    )
    assert same_bits(kind.numpy(lockstep.sum(kind.array(values), 1, dtype)), exact.astype(dtype))
    assert same_bits(
        kind.numpy(lockstep.cumsum(kind.array(values), 1, dtype)), lockstep.cumsum(terms, 1, dtype)
    )


def test_out_gives_the_dtype_and_keepdims_is_any_truth(kind):
    out = kind.array(np.zeros(1))
    lockstep.sum(kind.array(np.array([1, 2**-30], np.float32)), out=out, keepdims=np.True_)
    assert kind.numpy(out).tolist() == [1 + 2**-30]


def test_unsigned_sums_have_the_librarys_type(kind):
    total = kind.numpy(lockstep.sum(kind.array(np.full(300, 255, np.uint8))))
    assert total == 76500
    assert total.dtype == (np.int64 if "torch" in kind.name else np.uint64)


def test_bfloat16_is_added_exactly(kind):
    values = np.array([[256.0] + [1.0] * 95, [1e30, 3.0, -1e30] * 32], np.float32)
    if "torch" in kind.name:
        a = kind.array(values).bfloat16()
    else:
        a = kind.array(values.astype(pytest.importorskip("ml_dtypes").bfloat16))
    total = lockstep.sum(a, axis=1)
    assert total.dtype == a.dtype
    assert kind.numpy(lockstep.sum(total, (), "float32")).tolist() == [352, 96]
    assert kind.numpy(lockstep.sum(a, axis=1, dtype="float32")).tolist() == [351, 96]


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16"])
@pytest.mark.parametrize("name", ["sum", "cumsum", "softmax", "logsumexp", "rms_norm"])
def test_a_row_has_the_same_bits_in_any_batch_and_anywhere(kind, dtype, name):
    function = getattr(lockstep, name)
    values = random((6, 9001), dtype)
    rows = np.array([function(row, axis=0, threads=1) for row in values])
    assert same_bits(kind.numpy(function(kind.array(values), axis=1)), rows)
    assert same_bits(kind.numpy(function(kind.array(values.T.copy()), axis=0)).T, rows)


def test_normalisations_are_what_they_say(kind):
    values, weight = random((5, 300)) * 10, random(300, seed=2)
    a = kind.array(values)
    terms = np.exp(values)
    close = lambda found, expected: np.allclose(kind.numpy(found), expected, rtol=1e-13, atol=0)  # noqa: E731
    assert close(lockstep.softmax(a), terms / terms.sum(1, keepdims=True))
    assert close(lockstep.softmax(a, axis=None), terms / terms.sum())
    assert close(lockstep.logsumexp(a, 0, keepdims=True), np.log(terms.sum(0, keepdims=True)))
    mean = (values**2).mean(1, keepdims=True)
    assert close(lockstep.rms_norm(a), values / np.sqrt(mean))
    assert lockstep.rms_norm(a, kind.array(weight), 0.5, out=a) is a
    assert close(a, values / np.sqrt(mean + 0.5) * weight)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "int32"])
@pytest.mark.parametrize("row", [(), (3,), (4, 5)])
def test_scatter_add_follows_numpy(kind, dtype, row):
    index = np.random.default_rng(2).integers(0, 11, (20, 7))
    values, expected = small(dtype, index.shape + row), small(dtype, (24, *row))
    whole = kind.array(expected)
    out = whole[::2]
    assert lockstep.scatter_add(out, kind.array(index.astype(np.int32)), kind.array(values)) is out
    lockstep.scatter_add(whole, [1, 1, 5], 2)
    np.add.at(expected[::2], index, values)
    lockstep.scatter_add(whole, [1, 1, 5], kind.array(np.ones((), dtype)))
    np.add.at(expected, [1, 1, 5], 3)
    assert same_bits(kind.numpy(whole), expected)


def test_segment_sums_are_exact(kind):
    values = kind.array(np.array([1e100, 1.0, -1e100, 5.0, -0.0]))
    assert same_bits(
        kind.numpy(lockstep.segment_sum(values, [0, 3, 3, 4, 5])), [1.0, 0.0, 5.0, -0.0]
    )
    rows = kind.array(np.arange(8, dtype=np.int8).reshape(4, 2))
    assert same_bits(kind.numpy(lockstep.segment_sum(rows, (1, 4))), [[12, 15]])


def test_a_wrong_index_or_offset_is_named_and_nothing_changes(kind):
    out, values = kind.array(np.ones(8)), kind.array(np.ones(3))
    for target in (out[:4], out[::2]):
        with pytest.raises(ValueError, match=r"index\[1\] is 4, but the output has 4 entries"):
            lockstep.scatter_add(target, [0, 4, -1], values)
        with pytest.raises(
            ValueError, match=r"offsets\[2\] is 1, but must be from the one before, 2,"
        ):
            lockstep.segment_sum(values, [0, 2, 1, 3, 3], out=target)
    assert kind.numpy(out).tolist() == [1] * 8


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda a: lockstep.sum(a, 2),
            ValueError,
            r"sum: a has the shape \(2, 3\), and so no axis 2",
        ),
        (lambda a: lockstep.max(a, (1, -1)), ValueError, "axis 1 is named twice"),
        (
            lambda a: lockstep.cumsum(a, (0,)),
            TypeError,
            "an axis must be a whole number, not tuple",
        ),
        (lambda a: lockstep.min(a[:0], 0), ValueError, "an axis of a is empty"),
        (
            lambda a: lockstep.sum(a, dtype=complex),
            TypeError,
            "floating-point type, not complex128",
        ),
        (lambda a: lockstep.sum(a, 0, "int8", a[0]), TypeError, "out must hold int8, not float64"),
        (lambda a: lockstep.softmax(a > 0), TypeError, "floating-point numbers, not bool"),
        (
            lambda a: lockstep.rms_norm(a, a[0, :2]),
            ValueError,
            r"weight must have the shape \(3,\)",
        ),
        (
            lambda a: lockstep.rms_norm(a, eps=-1),
            ValueError,
            "epsilon must be finite and at least 0",
        ),
        (lambda a: lockstep.scatter_add(a, a[0], a), TypeError, "index must hold integers"),
        (
            lambda a: lockstep.scatter_add(a, [0], a),
            ValueError,
            r"values must have the shape \(1, 3\)",
        ),
        (lambda a: lockstep.segment_sum(a, []), ValueError, r"the shape \(segments \+ 1,\)"),
    ],
)
def test_what_makes_no_sense_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(np.zeros((2, 3)))
