"""Times the array functions through Python: on a GPU beside PyTorch, on one core beside NumPy.

    PYTHONPATH=build/python python3 bench/python_arrays.py [NAME...] [--json]

A name may hold wildcards. Each time is a median, and a benchmark fails unless the peer's result
agrees. A name with several cases reports its worst ratio; the table shows them all.
"""

import argparse
import fnmatch
import importlib
import importlib.util
import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import lockstep

SHAPES = [(32768, 4096), (1048576, 128), (1024, 131072)]
torch: Any = importlib.import_module("torch") if importlib.util.find_spec("torch") else None


class Case(NamedTuple):
    what: str
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    baseline: str
    unit: str = "ms"
    amount: float = 0  # Of the unit in one second, for a rate.
    tolerance: float = 1e-4


def seconds_on_gpu(work: Callable[[], Any]) -> float:
    """Of a call among several in a row, so that enqueueing the next hides behind the GPU's work."""
    times = []
    calls = 1
    for _ in range(8):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        for _ in range(calls):
            work()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1e3 / calls)
        calls = max(1, min(20, int(0.01 / times[-1])))
    return float(statistics.median(times[1:]))


def seconds_on_cpu(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def scatter(rows: int, row: tuple[int, ...], bins: int, power: int, fixed: bool) -> Iterator[Case]:
    """`fixed` asks for PyTorch's deterministic mode. Both sides clear the output each time."""
    values = torch.randn(rows, *row, device="cuda")
    index = (bins * torch.rand(rows, dtype=torch.float64, device="cuda") ** power).long()

    def zeros() -> Any:
        return torch.zeros(bins, *row, device="cuda")

    def peer() -> Any:
        torch.use_deterministic_algorithms(fixed)
        result = zeros().index_add_(0, index, values)
        torch.use_deterministic_algorithms(False)
        return result

    baseline = f"PyTorch's {'deterministic' if fixed else 'atomic'} index_add_"
    yield Case("", lambda: lockstep.scatter_add(zeros(), index, values), peer, baseline)


def along_axes(ours: Any, peer: Any, axes: list[int], passes: int) -> Iterator[Case]:
    for dtype in (torch.float32, torch.bfloat16):
        for shape in SHAPES:
            a = torch.randn(shape, dtype=dtype, device="cuda")
            for axis in axes:
                yield Case(
                    f"{shape[0]} x {shape[1]}, {str(dtype).removeprefix('torch.')}, axis {axis}",
                    partial(ours, a, axis=axis),
                    partial(peer, a, axis),
                    "PyTorch's own",
                    "GB/s",
                    passes * a.nbytes / 1e9,
                    1e-4 if dtype == torch.float32 else 0.2,  # Its scans round as they go.
                )


def torch_rms_norm(a: Any, axis: int) -> Any:
    return torch.nn.functional.rms_norm(a, (a.shape[axis],))


def matmul(size: int = 4096) -> Iterator[Case]:
    torch.backends.cuda.matmul.allow_tf32 = False
    a, b = torch.randn(2, size, size, device="cuda")
    ours, peer = partial(lockstep.matmul, a, b), partial(torch.matmul, a, b)
    yield Case("", ours, peer, "cuBLAS without TF32", "TFLOP/s", 2 * size**3 / 1e12)


def row_sums_on_cpu() -> Iterator[Case]:
    for dtype in (np.float32, np.float64):
        values = np.random.default_rng(1).standard_normal(1 << 25).astype(dtype)
        for _, length in SHAPES:
            a = values.reshape(-1, length)
            ours, peer = partial(lockstep.sum, a, 1, threads=1), partial(np.sum, a, 1)
            yield Case(f"rows of {length}, {a.dtype}", ours, peer, "NumPy", "GB/s", a.nbytes / 1e9)


def scatter_on_cpu() -> Iterator[Case]:
    def into_zeros(add: Any, bins: int, index: Any, values: Any) -> Any:
        out = np.zeros((bins, *values.shape[1:]), values.dtype)
        add(out, index, values)
        return out

    random = np.random.default_rng(1)
    for dtype in (np.float32, np.float64):
        for shape, bins in [
            ((1 << 24,), 1 << 20),
            ((1 << 24,), 256),
            ((1 << 16, 128), 1 << 12),
            ((1 << 20,), 1 << 24),
        ]:
            data = bins, random.integers(0, bins, shape[0]), random.normal(size=shape).astype(dtype)
            yield Case(
                f"{' x '.join(map(str, shape))} into {bins}, {np.dtype(dtype)}",
                partial(into_zeros, partial(lockstep.scatter_add, threads=1), *data),
                partial(into_zeros, np.add.at, *data),
                "np.add.at",
            )


BENCHMARKS: dict[str, Callable[[], Iterator[Case]]] = {
    "scatter.scalars": partial(scatter, 1 << 26, (), 1 << 20, 1, True),
    "scatter.rows": partial(scatter, 1 << 21, (128,), 1 << 17, 1, True),
    "scatter.hot": partial(scatter, 1 << 24, (), 256, 1, False),
    "scatter.skewed": partial(scatter, 1 << 21, (128,), 1 << 17, 8, False),
    "axis.sum": lambda: along_axes(lockstep.sum, torch.sum, [1, 0], 1),
    "axis.cumsum": lambda: along_axes(lockstep.cumsum, torch.cumsum, [1], 2),
    "softmax": lambda: along_axes(lockstep.softmax, torch.softmax, [1], 2),
    "rms_norm": lambda: along_axes(lockstep.rms_norm, torch_rms_norm, [1], 2),
    "matmul.f32": matmul,
    "axis.sum.cpu": row_sums_on_cpu,
    "scatter.cpu": scatter_on_cpu,
}


def measure(name: str, case: Case, on_gpu: bool) -> dict[str, Any]:
    norm = (lambda a: a.double().norm()) if on_gpu else np.linalg.norm
    expected = case.peer()
    if not norm(case.ours() - expected) <= case.tolerance * norm(expected):
        sys.exit(f"{name} {case.what}: the result is not that of {case.baseline}")
    ours, peer = map(seconds_on_gpu if on_gpu else seconds_on_cpu, (case.ours, case.peer))
    value, baseline_value = (case.amount / t if case.amount else 1e3 * t for t in (ours, peer))
    return {
        "value": value,
        "unit": case.unit,
        "baseline": f"{case.baseline}; {case.what}" if case.what else case.baseline,
        "baseline_value": baseline_value,
        "ratio": peer / ours,
    }


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(": ")[2] for line in lines if line.startswith("model name")), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["*"])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    for pattern in options.names:
        if not fnmatch.filter(BENCHMARKS, pattern):
            parser.error(f"no benchmark is called {pattern}; there are {', '.join(BENCHMARKS)}")

    has_gpu = torch and torch.cuda.is_available() and "cuda" in lockstep.available_backends()
    device = torch.cuda.get_device_name() if has_gpu else "none"
    report: Any = {"device": device, "cpu": processor_name(), "results": {}, "skipped": []}
    table = sys.stderr if options.json else sys.stdout
    row = "{value:10.4g} {unit:10}{ratio:6.2f}x of {baseline_value:.4g}: {baseline}"
    for name, cases in BENCHMARKS.items():
        if not any(fnmatch.fnmatch(name, pattern) for pattern in options.names):
            continue
        on_gpu = not name.endswith(".cpu")
        if on_gpu and not has_gpu:
            report["skipped"].append(name)
            print(f"{name:18}skipped: no GPU with PyTorch", file=table)
            continue
        results = []
        for case in cases():
            results.append(measure(name, case, on_gpu))
            print(f"{name:18}{row.format(**results[-1])}", file=table, flush=True)
        report["results"][name] = min(results, key=lambda result: result["ratio"])
    if options.json:
        print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
