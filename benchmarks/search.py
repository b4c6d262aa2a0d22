"""Times the counterexample search: python benchmarks/search.py [--baseline-seconds S].

The search decides a claim on all 1,228,157 classes on 5 points, start-up included. The baseline puts the same
question to the textbook encoding for a seeded random selection of those classes, and is given their VC dimensions.
"""

import argparse
import time

import numpy as np

from samplecomp.classes.symmetry.relabellings import Symmetry
from samplecomp.experiments import textbook
from samplecomp.experiments.search import search
from samplecomp.experiments.search.spaces.listing import Listing
from samplecomp.experiments.search.spaces.universe import Universe

POINTS = 5
SLACK = {"labelled": 0, "unlabelled": 1}
SCALING_SECONDS = 20
SCALED = "size(proper) <= vc + 1"


def textbook_rate(members, dimensions, name, seconds):
    labelled, start, done = name == "labelled", time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        concepts, size = np.flatnonzero(members[done]).tolist(), min(POINTS, int(dimensions[done]) + SLACK[name])
        assert textbook.counting_bound(concepts, POINTS, labelled) <= size
        assert textbook.satisfiable(textbook.clauses(concepts, POINTS, size, labelled), "cadical300")
        done += 1
    return done / elapsed


def searched(claim, **options):
    findings = search(claim, POINTS, min_points=POINTS, strategy="exhaustive", **options)
    assert not findings.counterexamples
    return findings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--baseline-seconds", type=float, default=5.0)
    arguments = parser.parse_args()
    universe = Universe(POINTS)
    listing = Listing(universe, Symmetry.LABELS, universe.n_rows)
    members = np.random.default_rng(0).permutation(np.vstack([listing.classes(piece) for piece in listing.pieces()]))
    dimensions = universe.vc(members)
    search("labelled <= vc", POINTS - 1, strategy="exhaustive", time_limit=None)  # Fills the compiler's cache.

    print("| claim | seconds | classes a second | textbook loop | ratio |\n|---|--:|--:|--:|--:|")
    for name, slack in SLACK.items():
        findings = searched(claim := f"{name} <= vc + {slack}", time_limit=None)
        assert findings.exhausted
        rate = findings.classes / findings.seconds
        baseline = textbook_rate(members, dimensions, name, arguments.baseline_seconds)
        print(f"| {claim} | {findings.seconds:.1f} | {rate:,.0f} | {baseline:,.0f} | {rate / baseline:,.0f} |")

    # The searches above end in seconds, much of it start-up. This one solves every class, like any long search.
    print(f"\n| workers | classes a second on {SCALED} | ratio |\n|--:|--:|--:|")
    runs = [searched(SCALED, workers=workers, time_limit=SCALING_SECONDS) for workers in (1, 2)]
    rates = [findings.classes / findings.seconds for findings in runs]
    for workers, rate in enumerate(rates, 1):
        print(f"| {workers} | {rate:,.0f} | {rate / rates[0]:.2f} |")


if __name__ == "__main__":
    main()
