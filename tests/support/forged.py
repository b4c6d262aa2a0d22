"""Evidence built without the solver: the strongest that the formats allow, whether or not it is true."""

import zlib
from itertools import combinations, permutations

from msgspec.structs import replace

from samplecomp import VerificationError
from samplecomp.backends.sat import find_proof
from samplecomp.checking.bounds import verify_evidence
from samplecomp.checking.reference import reference_clauses
from samplecomp.checking.refutations import refuted_clauses
from samplecomp.core.evidence import Clash, Refutation, SampleRef, StableRefutation


def holds(case, evidence):
    try:
        verify_evidence(case.concepts, case.kind, evidence)
    except VerificationError:
        return False
    return True


def references(case):
    """Every sample of the class."""
    offers = [case.oracle.examples_of(row) for row in case.concepts.rows()]
    return tuple(
        SampleRef(next(i for i, offer in enumerate(offers) if sample <= offer), tuple(sorted(x for x, _ in sample)))
        for sample in case.oracle.samples
    )


def clashes(case):
    """For each domain, all of its samples."""
    rows = {}
    for reference in references(case):
        rows.setdefault(reference.points, []).append(reference.concept)
    return [Clash(points, tuple(concepts)) for points, concepts in rows.items()]


def allowed(case, size, **parts):
    """Whether the reference encoding takes these tight clashes or symmetries."""
    try:
        reference_clauses(case.concepts, case.kind, replace(Refutation(size, (), (), (), b""), **parts))
    except VerificationError:
        return False
    return True


def with_every_aid(case, size):
    """A refutation without its proof. It has each clash and each permutation of the examples that the checker takes."""
    n_examples = sum(len(sample) == 1 for sample in case.oracle.samples)
    parts = [
        Clash(clash.points, rows)
        for clash in clashes(case)
        for count in {len(clash.concepts), max(1, len(clash.concepts) - 1)}
        for rows in combinations(clash.concepts, count)
    ]
    tight = tuple(clash for clash in parts if allowed(case, size, tight=(clash,)))
    candidates = _point_preserving(case) if n_examples > 4 else permutations(range(n_examples))
    symmetries = tuple(image for image in candidates if allowed(case, size, symmetries=(image,)))
    return Refutation(size, references(case), tight, symmetries, b"")


def on_kept_examples(case, size):
    """A stable refutation without its proof, with every sample and each symmetry that the checker takes."""
    return StableRefutation(size, references(case), with_every_aid(case, size).symmetries, b"")


def _point_preserving(case):
    """The permutations of the examples that send each point to a point."""
    points = sorted(x for sample in case.oracle.samples if len(sample) == 1 for x, _ in sample)
    blocks = [[i for i, z in enumerate(points) if z == x] for x in sorted(set(points))]
    for moved in permutations(blocks):
        if list(map(len, moved)) == list(map(len, blocks)):
            images = [()]
            for block in moved:
                images = [image + order for image in images for order in permutations(block)]
            yield from images[:: 1 + len(images) // 12]


def proved(case, claim):
    """The claim with a proof, or None if its encoding is satisfiable."""
    proof = find_proof(refuted_clauses(case.concepts, case.kind, claim))
    return proof and replace(claim, proof=zlib.compress(proof.encode()))
