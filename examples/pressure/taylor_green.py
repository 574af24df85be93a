"""Writes the velocity of the Taylor-Green vortex as a flow code would, for pressure.toml.

Usage: taylor_green.py [FILE]
"""

import math
import struct
import sys
from pathlib import Path

ELEMENTS_A_SIDE = 4
# The Gauss-Lobatto points of order 7.
INNER = (0.2092992179024789, 0.5917001814331423, 0.8717401485096066)
NODES = (-1, *(-node for node in reversed(INNER)), *INNER, 1)


def velocity(x: float, y: float, z: float) -> tuple[float, float, float]:
    """Half a period fills the unit cube, so nothing flows through its sides."""
    x, y, z = math.pi * x, math.pi * y, math.pi * z
    return math.sin(x) * math.cos(y) * math.cos(z), -math.cos(x) * math.sin(y) * math.cos(z), 0


def element_points(element: int) -> list[tuple[float, float, float]]:
    def along(axis: int) -> list[float]:
        cell = element // ELEMENTS_A_SIDE**axis % ELEMENTS_A_SIDE
        return [(cell + (1 + node) / 2) / ELEMENTS_A_SIDE for node in NODES]

    return [(x, y, z) for z in along(2) for y in along(1) for x in along(0)]


def record(vectors: list[tuple[float, float, float]]) -> bytes:
    values = [vector[axis] for axis in range(3) for vector in vectors]
    return struct.pack(f"<{len(values)}d", *values)


def snapshot() -> bytes:
    count, n = ELEMENTS_A_SIDE**3, len(NODES)
    header = f"#std 8 {n:2} {n:2} {n:2} {count:10} {count:10} {0:20.13E} {0:9} {0:6} {1:6} XU"
    content = header.ljust(132).encode() + struct.pack(f"<f{count}i", 6.54321, *range(1, count + 1))
    elements = [element_points(element) for element in range(count)]
    content += b"".join(record(points) for points in elements)
    return content + b"".join(record([velocity(*at) for at in points]) for points in elements)


if __name__ == "__main__":
    path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("velocity0.f00001")
    Path(path).write_bytes(snapshot())
