"""Time `samplecomp solve FILE` beside the textbook script, each as a whole process, on classes of 4 to 14 points.

Each time is the least of `--repeats` runs after a first one, which fills the caches. Run it on a quiet machine.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from samplecomp import load
from samplecomp.experiments import textbook

POINTS = range(4, 15)
SMALL_POINTS = 7
SLOW_SECONDS = 2.0
"""A run that takes this long is not repeated."""


def specs(points: int, seed: int) -> list[str]:
    """A sparse and a dense random class, and a geometric one."""
    sizes = points + 4, min(2**points * 5 // 8, 200)
    return [*(f"random:{size},{points},seed={seed}" for size in sizes), f"halfplanes:{points},seed={seed}"]


def seconds(command: list[str], repeats: int, limit: float) -> float:
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        try:
            subprocess.run([sys.executable, *command], capture_output=True, check=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return limit
        times.append(time.perf_counter() - start)
        if min(times) > SLOW_SECONDS:
            break
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("points", nargs="*", type=int, default=POINTS, help="only classes on so many points")
    parser.add_argument("--unlabelled", action="store_true")
    parser.add_argument("--seed", type=int, default=1400)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--limit", type=float, default=20, help="a run is stopped, and counted, at so many seconds")
    options = parser.parse_args()
    kind = ["--unlabelled"] * options.unlabelled
    small: list[float] = []
    large: list[float] = []
    print("| Class | samplecomp (s) | Textbook (s) | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "class.txt")
        for points in options.points:
            for spec in specs(points, options.seed):
                path.write_text("".join("".join(map(str, row)) + "\n" for row in load(spec).rows()))
                ours = seconds(["-m", "samplecomp", "solve", str(path), *kind], options.repeats, options.limit)
                theirs = seconds([textbook.__file__, str(path), *kind], options.repeats, options.limit)
                (small if points <= SMALL_POINTS else large).append(ours / theirs)
                print(f"| `{spec}` | {ours:.2f} | {theirs:.2f} | {ours / theirs:.3f} |", flush=True)
    for name, ratios in (f"Up to {SMALL_POINTS} points", small), ("More points", large):
        if ratios:
            print(f"\n{name}: {statistics.geometric_mean(ratios):.3f} in geometric mean, at most {max(ratios):.3f}.")


if __name__ == "__main__":
    main()
