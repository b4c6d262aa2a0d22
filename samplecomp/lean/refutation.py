"""The certificate for a refutation: its samples are refuted afresh, in the encoding that Lean has proved sound."""

from bisect import bisect_right

from samplecomp.backends.sat import find_proof
from samplecomp.core.evidence import Refutation, StableRefutation
from samplecomp.core.kind import Kind
from samplecomp.lean.certificate import Certificate, text_of
from samplecomp.lean.encoding import Encoding
from samplecomp.lean.lrat import Lrat, elaborate
from samplecomp.lean.masks import Layout, Subject, moved
from samplecomp.runtime.bitsets import members
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint, progress, require_memory

_BYTES_PER_SAMPLE = 10_000


def refutation_certificate(
    subject: Subject, kind: Kind, evidence: Refutation | StableRefutation, size: int
) -> Certificate:
    layout = subject.layout
    encoding = Encoding(layout, kind, size, subject.masks(subject.concepts.table))
    samples = subject.samples(evidence.samples)
    tight = [subject.read(clash.concepts, clash.points) for clash in getattr(evidence, "tight", ())]
    images = [_on_all_examples(permutation, encoding.offered, layout) for permutation in evidence.symmetries]
    if kind.stable:
        if isinstance(evidence, Refutation):  # It broke the symmetries on other facts, so it may have needed any image.
            samples = _orbits(samples + [sample for clash in tight for sample in clash], images)
        order = encoding.add_stable(samples)
        encoding.add_predictors()
    else:
        for sample in samples:
            encoding.add_sample(sample)
        for clash in tight:
            encoding.add_tight(clash)
        order = encoding.add_predictors()
    n_ordered = max((encoding.break_symmetry(number, image, order) for number, image in enumerate(images)), default=0)

    progress(f"refuting size {size} in the encoding for Lean")
    if (proof := find_proof(encoding.clauses)) is None:
        raise InputError("its samples are not enough in the encoding that Lean has")
    progress("finding the hints for each step of the proof")
    lrat = elaborate(encoding.clauses, proof)
    symmetries = ", ".join(_with_inverse(image, layout) for image in images)
    texts, work = _core(encoding, lrat)
    data = f"Refutation.read [{symmetries}]\n  " + "\n  ".join([text_of(order[:n_ordered]), *texts])
    work += len(images) * len(encoding.concepts) * (layout.n * layout.m + len(encoding.concepts) // 8)
    return Certificate("Refutation", "refutation_sound", "Refutation", data, work)


def _core(encoding: Encoding, lrat: Lrat) -> tuple[list[str], int]:
    """The atoms, rules, clauses and hints that the proof uses, numbered anew, and the work of checking them."""
    used = {hint for hints in lrat.hints.values() for hint in hints if hint < len(encoding.clauses)}
    rules = sorted({bisect_right(encoding.starts, clause) - 1 for clause in used})
    premises = [clause for rule in rules for clause in range(encoding.starts[rule], encoding.starts[rule + 1])]
    numbers = {old: new for new, old in enumerate([*premises, *lrat.hints])}
    variables: dict[int, int] = {}
    clauses = [
        [2 * variables.setdefault(abs(literal), len(variables)) + (literal < 0) for literal in lrat.clauses[old]]
        for old in numbers
    ]
    facts = list(encoding.variables)
    steps = [[numbers[hint] for hint in hints] for hints in lrat.hints.values()]
    atoms = [facts[variable - 1] for variable in variables]
    texts = [text_of(atoms), text_of(encoding.rules[rule] for rule in rules), text_of(clauses), text_of(steps)]
    return texts, 4 * len(clauses) + sum(len(clauses[hint]) for hints in steps for hint in hints) // 8


def _orbits(samples: list[int], images: list[list[int]]) -> list[int]:
    found, waiting = set(samples), list(samples)
    while waiting:
        checkpoint()
        require_memory(len(found) * _BYTES_PER_SAMPLE, "the encoding for Lean")
        sample = waiting.pop()
        new = {moved(sample, image) for image in images} - found
        found |= new
        waiting += new
    return list(found)


def _on_all_examples(permutation: tuple[int, ...], offered: int, layout: Layout) -> list[int]:
    """The evidence permutes the examples that concepts have. The other labels of a point go along with them."""
    examples = list(members(offered))
    image = {example: examples[place] for example, place in zip(examples, permutation, strict=True)}
    moves = {example // layout.m: target // layout.m for example, target in image.items()}
    for x in range(layout.n):
        here, there = (members(layout.at([point]) & ~offered) for point in (x, moves.get(x, x)))
        image.update(zip(here, there, strict=True))
    return [image[example] for example in range(layout.n * layout.m)]


def _with_inverse(image: list[int], layout: Layout) -> str:
    """Lean's pair of moves. The second takes each example to its image, and the first takes it back."""
    inverse = sorted(range(len(image)), key=image.__getitem__)
    return f"({_move(inverse, image, layout)}, {_move(image, inverse, layout)})"


def _move(image: list[int], inverse: list[int], layout: Layout) -> str:
    n, m = layout.n, layout.m
    sources = [inverse[x * m] // m for x in range(n)]
    return f"⟨{sources}, {[[image[source * m + y] % m for y in range(m)] for source in sources]}⟩"
