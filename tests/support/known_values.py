"""Least sizes known from the literature or from other programs. `samplecomp.load(row.spec)` gives a row's class."""

from importlib.resources import files
from typing import NamedTuple

from samplecomp.core.kind import Kind

LABELLED, UNLABELLED = Kind(), Kind(labelled=False)


class Known(NamedTuple):
    """The least size of a class under a kind. `stage` is core, hard, wide or tight."""

    spec: str
    kind: Kind
    size: int
    stage: str

    def __str__(self):
        return f"{self.spec.rpartition('/')[2]} {self.kind}"


def stored(name):
    return str(files("samplecomp.experiments") / "bench" / "classes" / f"{name}.txt")


KNOWN_VALUES = [
    Known("warmuth", LABELLED, 2, "core"),
    Known("warmuth", UNLABELLED, 3, "core"),
    Known(stored("warmuth-w6"), LABELLED, 2, "core"),
    Known(stored("warmuth-w6"), UNLABELLED, 3, "core"),
    Known("singletons:3", LABELLED, 1, "core"),
    Known("singletons:3", UNLABELLED, 1, "core"),
    Known(stored("k4-stars"), LABELLED, 1, "core"),
    Known(stored("k4-stars"), UNLABELLED, 2, "core"),
    Known(stored("thirteen-concepts"), LABELLED, 2, "core"),
    Known(stored("thirteen-concepts"), UNLABELLED, 3, "core"),
    Known("ugm:2,2", LABELLED, 2, "core"),
    Known("ugm:2,2", UNLABELLED, 3, "core"),
    Known("ugm:2,3", LABELLED, 2, "core"),
    Known("ugm:2,3", UNLABELLED, 4, "core"),
    Known("ugm:2,4", LABELLED, 3, "core"),
    Known("ugm:3,3", LABELLED, 3, "core"),
    Known("ugm:2,5", LABELLED, 3, "core"),
    Known("ugm:3,4", LABELLED, 3, "core"),
    Known("ugm:2,2,3", LABELLED, 3, "core"),
    Known("ugm:2,2,2:0-1,1-2", LABELLED, 3, "core"),
    Known("ugm:2,2,3:0-1,1-2", LABELLED, 4, "core"),
    Known("cube:6", LABELLED, 2, "core"),
    Known("cube:9", LABELLED, 3, "core"),
    Known("cube:10", LABELLED, 3, "core"),
    Known("intervals:12", LABELLED, 2, "core"),
    Known("intervals:12,2", LABELLED, 3, "core"),
    Known("at-most:3,8", LABELLED, 2, "core"),
    Known(stored("halfplanes-10"), LABELLED, 2, "core"),
    Known(stored("maximal-vc2-12"), LABELLED, 2, "core"),
    Known(stored("maximal-vc3-8"), LABELLED, 2, "core"),
    Known(stored("maximal-vc3-9"), LABELLED, 2, "core"),
    Known(stored("random-40-of-9"), LABELLED, 2, "core"),
    Known(stored("random-150-of-10"), LABELLED, 3, "core"),
    Known("balls:petersen", LABELLED, 2, "core"),
    Known("balls:icosahedron", LABELLED, 2, "core"),
    Known(stored("hall"), LABELLED, 3, "core"),
    Known(stored("chen-cheng-tang"), LABELLED, 2, "hard"),
    Known("ugm:2,2,2", LABELLED, 2, "hard"),
    Known("ugm:2,6", LABELLED, 3, "hard"),
    Known("ugm:2,2,2", UNLABELLED, 4, "hard"),
    Known("ugm:2,4", UNLABELLED, 5, "hard"),
    Known("ugm:3,3", UNLABELLED, 5, "hard"),
    Known(stored("hall"), UNLABELLED, 3, "hard"),
    Known("neighbourhoods:dodecahedron", LABELLED, 2, "wide"),
    Known("neighbourhoods:karate", LABELLED, 2, "wide"),
    Known("balls:cycle-20", LABELLED, 2, "wide"),
    Known("ugm:2,2,2,2", LABELLED, 3, "wide"),
    Known("intervals:7,2", LABELLED, 2, "tight"),
    Known("at-most:3,9", LABELLED, 2, "tight"),
    Known(stored("maximal-vc3-10"), LABELLED, 2, "tight"),
    Known(stored("random-60-of-10"), LABELLED, 2, "tight"),
    Known("power(warmuth, 2)", LABELLED, 2, "tight"),
    Known(stored("halfplanes-12"), LABELLED, 2, "tight"),
    Known("power(warmuth, 2)", UNLABELLED, 4, "tight"),
    Known(stored("chen-cheng-tang"), UNLABELLED, 4, "tight"),
]
