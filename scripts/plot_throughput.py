"""Draws throughput against problem size from the benchmark's JSON. Needs matplotlib.

build/lockstep-bench 'operator.trilinear.n*' 'operator.stored.n*' --json > sizes.json
python3 scripts/plot_throughput.py sizes.json docs/throughput.svg
"""

import argparse
import json
import re
from pathlib import Path

import matplotlib.pyplot as plt

ORDER = 7


def series(results: dict[str, dict[str, float]], kind: str, key: str) -> dict[int, float]:
    """The values of one kind of benchmark, by the number of unknowns."""
    points = {}
    for name, result in results.items():
        side = re.fullmatch(rf"operator\.{kind}\.n(\d+)", name)
        if side and result[key] is not None:
            points[(ORDER * int(side[1]) + 1) ** 3] = result[key]
    return dict(sorted(points.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    report = json.loads(arguments.json.read_text())

    # Text stays text and ids are fixed, so the file is small and the same each time.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lockstep"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for kind, key, label, style in [
        ("trilinear", "value", "Lockstep, geometry recomputed", "o-"),
        ("stored", "value", "Lockstep, factors stored", "s-"),
        ("trilinear", "baseline_value", "libCEED /gpu/cuda/gen", "^--"),
    ]:
        points = series(report["results"], kind, key)
        if not points:
            parser.error(f"{arguments.json} has no results for '{label}'")
        axes.semilogx(list(points), list(points.values()), style, label=label)
    axes.set(xlabel="unknowns", ylabel="GDOF/s", ylim=(0, None))
    axes.set_title(f"Assembled Poisson operator, order {ORDER}, {report['device']}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(arguments.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
