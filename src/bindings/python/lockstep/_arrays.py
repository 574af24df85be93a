"""Arrays for set-up and files, which work on the host; and arrays of other libraries."""

import math
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._errors import InputError

Array: TypeAlias = Any
"""Of NumPy, CuPy or PyTorch, which have no type in common."""

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

_DLPACK_HOST_DEVICES = (1, 3)


def adopt(value: Any) -> Any:
    """NumPy's or CuPy's view of another library's array. Anything else is returned as it is."""
    if hasattr(value, "__dlpack__") and hasattr(value, "__dlpack_device__"):
        if value.__dlpack_device__()[0] in _DLPACK_HOST_DEVICES:
            return np.from_dlpack(value)
        if sys.modules.get("cupy") is None:
            raise TypeError("it is another library's array on a GPU; import cupy to view it")
        return sys.modules["cupy"].from_dlpack(value)
    # A scalar's array is a copy, so what was written to it would be lost.
    return read_only(np.asarray(value)) if isinstance(value, np.generic) else value


def _belongs_to(value: object, module: str, array_type: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), array_type, ()))


def on_host(name: str, value: Any, expected: str = "an array") -> NDArray[Any]:
    """It copies only what is on a GPU."""
    if _belongs_to(value, "torch", "Tensor"):
        if value.requires_grad and sys.modules["torch"].is_grad_enabled():
            raise TypeError(f"{name} requires grad, which Lockstep does not compute; use .detach()")
        return np.asarray(value.numpy(force=True))
    if not isinstance(value, np.ndarray) and not _belongs_to(value, "cupy", "ndarray"):
        value = adopt(value)
    if _belongs_to(value, "cupy", "ndarray"):
        value = value.get()
    if not isinstance(value, np.ndarray):
        raise _arguments.wrong_type(name, expected, value)
    if hasattr(value, "_mask"):
        raise TypeError(f"{name} has a mask; use .filled()")
    return np.asarray(value)


def floats(name: str, value: Any, expected: str = "an array") -> Floats:
    array = on_host(name, value, expected)
    if array.dtype != np.float64:
        raise TypeError(f"{name} must hold float64, not {array.dtype}")
    return np.require(array, requirements=["C", "A"])


def integers(name: str, value: Any) -> Integers:
    if isinstance(value, list | tuple | range):
        value = np.asarray(value, dtype=None if value else np.int64)
    array = on_host(name, value, "an array of integers")
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return np.require(array, np.int64, ["C", "A"])


def integers_beside(name: str, values: Any, like: Array) -> Array:
    """An array of the library and on the device of `like`."""
    array = integers(name, values)
    if _belongs_to(like, "torch", "Tensor"):
        return sys.modules["torch"].as_tensor(array, device=like.device)
    return sys.modules["cupy"].asarray(array) if _belongs_to(like, "cupy", "ndarray") else array


def permuted(array: Array, axes: list[int]) -> Array:
    return array.permute(axes) if _belongs_to(array, "torch", "Tensor") else array.transpose(axes)


def type_name(dtype: Any) -> str:
    """Of a dtype of any of the three libraries, or of what NumPy takes for one."""
    name = str(dtype).removeprefix("torch.")
    if name == "bfloat16" or _belongs_to(dtype, "torch", "dtype"):
        return name
    return str(np.dtype(dtype))


def check_shape(name: str, array: NDArray[Any], shape: tuple[int, ...]) -> None:
    """A flat array of the same size will do too."""
    allowed = dict.fromkeys([shape, (math.prod(shape),)])
    if array.shape not in allowed:
        shapes = " or ".join(map(str, allowed))
        raise InputError(f"{name} must have the shape {shapes}, not {array.shape}")


def field(name: str, value: Any, shape: tuple[int, ...]) -> Floats:
    array = floats(name, value)
    check_shape(name, array, shape)
    return array


def number_or_field(
    name: str, value: Any, shape: tuple[int, ...], expected: str = "a number or an array"
) -> Floats:
    """A number becomes an array of no dimensions."""
    if _arguments.is_number(value):
        return np.array(float(value))
    array = floats(name, value, expected)
    if array.ndim > 0:
        check_shape(name, array, shape)
    return array


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
