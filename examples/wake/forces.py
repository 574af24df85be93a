"""Prints the largest drag and lift, and the Strouhal number, of a wake's last whole period.

Usage: python3 forces.py FOLDER
"""

import csv
import sys
from itertools import pairwise
from pathlib import Path

DIAMETER, MEAN_SPEED = 0.1, 1.0

if len(sys.argv) != 2:
    sys.exit(__doc__)
with (Path(sys.argv[1]) / "history.csv").open(newline="") as file:
    rows = [
        {key: float(row[key]) for key in ("time", "drag", "lift")} for row in csv.DictReader(file)
    ]

# A period lasts from one time at which the lift rises through 0 to the next.
rises = [
    a["time"] + (b["time"] - a["time"]) * a["lift"] / (a["lift"] - b["lift"])
    for a, b in pairwise(rows)
    if a["lift"] < 0 <= b["lift"]
]
if len(rises) < 2:
    sys.exit("the lift has not yet swung through a whole period; run the flow for longer")
start, end = rises[-2:]
period = [row for row in rows if start <= row["time"] <= end]

print(f"from t = {start:.3f} to {end:.3f}")
print(f"largest drag      {max(row['drag'] for row in period):.3f}")
print(f"largest lift      {max(row['lift'] for row in period):.3f}")
print(f"Strouhal number   {DIAMETER / MEAN_SPEED / (end - start):.4f}")
