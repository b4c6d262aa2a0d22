"""Checks of the schemes for graphical models: the paper's, and those that answer its closing questions."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from samplecomp.checking.by_samples import tabulate_by_samples
from samplecomp.checking.definitions import require
from samplecomp.classes.graphical import GraphicalClass, parse_ugm
from samplecomp.core.concept_class import Sample
from samplecomp.core.samples import all_samples
from samplecomp.core.scheme import Scheme
from samplecomp.reductions.checks.graphical_printed import has_case, lemma_reconstructions
from samplecomp.reductions.checks.statement import Finding
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.graphical import CONSTRUCTIONS

_RANDOM_SAMPLES = 5
_GRID = "2,2,2,2,2,2,2,2,2:0-1,1-2,3-4,4-5,6-7,7-8,0-3,3-6,1-4,4-7,2-5,5-8"
_SMALL_MODELS = ("2,2:0-1", "2,2", "2,3", "2,2,2", "2,2,2:0-1", "2,2,2:0-1,1-2", "3,3", "2,2,2:0-1,0-2,1-2", "2,5")


def build(name: str, arguments: str) -> Scheme:
    return next(each for each in CONSTRUCTIONS if each.name == name).build(parse_ugm(arguments))


def _holds(name: str, small: list[str], large: list[str], depth: int, seed: int, found: str | None = None) -> Finding:
    """The scheme is of its kind and of size VC: on every sample of the small models, and on some of the large ones."""
    for arguments in small:
        scheme = build(name, arguments)
        size = tabulate_by_samples(scheme).size
        require(size == parse_ugm(arguments).known_vc, f"{name} keeps {size} examples on ugm:{arguments}, not VC")
    rng = np.random.default_rng(seed)
    for arguments in large:
        scheme = build(name, arguments)
        for _ in range(_RANDOM_SAMPLES * depth):
            _test(scheme, rng, f"{name} on ugm:{arguments}")
    tested = _RANDOM_SAMPLES * depth * len(large)
    return Finding(len(small), counterexample=found, note=f"also tested on {tested} random samples of larger models")


def _test(scheme: Scheme, rng: np.random.Generator, what: str) -> None:
    checkpoint()
    concepts = scheme.concepts
    assert isinstance(concepts, GraphicalClass)
    scores = rng.integers(-1000, 1000, concepts.model.n_cells)[concepts.model.all_cells].sum(axis=1)
    concept = (scores >= rng.choice(scores)).astype(int).tolist()
    sample = tuple((x, label) for x, label in enumerate(concept) if rng.random() < 0.7)
    message = scheme.encode(sample)
    kept = tuple(example for example in sample if (example if scheme.kind.labelled else example[0]) in message.kept)
    require(len(kept) == len(message.kept) <= concepts.known_vc, f"{what} keeps more than VC, or what it was not given")
    predictor = scheme.decode(message)
    require(all(predictor[x] == label for x, label in sample), f"{what} mispredicts a sample")
    require(not scheme.kind.stable or scheme.encode(kept) == message, f"{what} is not stable")
    require(not scheme.kind.proper or predictor in concepts, f"{what} is not proper")


def any_graph(name: str, kind: str, depth: int, seed: int) -> Finding:
    """`_holds` tests only what a scheme claims, so each must first claim the words of `kind`."""
    small, large = list(_SMALL_MODELS[: 1 + 2 * depth]), ["3,3,3,3:0-1,1-2,2-3,0-3", _GRID]
    for arguments in small + large:
        claimed = str(build(name, arguments).kind)
        require(set(kind.split()) <= set(claimed.split()), f"{name} is only {claimed} on ugm:{arguments}")
    return _holds(name, small, large, depth, seed)


def lemma_3_2(depth: int, seed: int) -> Finding:
    widths = range(2, min(5 + depth, 10))
    for k in widths:
        concepts = GraphicalClass([2, k])
        require(concepts.known_vc == k + 1, f"{concepts.name} has VC dimension {concepts.known_vc}")
        for row in concepts.rows():
            checkpoint()
            pairs = list(zip(row[:k], row[k:], strict=True))
            read = list(lemma_reconstructions(pairs))
            require(bool(read) and all(each == pairs for each in read), f"the proof's cases fail on the concept {row}")
    return Finding(len(widths), note="every concept, and every choice that the proof leaves open")


def _without_case(concepts: GraphicalClass, samples: Iterator[Sample]) -> Iterator[Sample]:
    """The samples in which the printed algorithm calls on Lemma 3.2 for a slice that none of its cases covers."""
    half, k = concepts.n_points // 2, concepts.model.value_counts[-1]
    for sample, first in product(samples, range(0, half, k)):
        labels = dict(sample)
        pairs = [(labels[x], labels[x + half]) for x in range(first, first + k) if {x, x + half} <= labels.keys()]
        if len(pairs) > 1 and not has_case(pairs):
            yield sample


def _missed_sample(arguments: str) -> str | None:
    concepts = parse_ugm(arguments)
    sample = min(_without_case(concepts, iter(all_samples(concepts))), key=lambda s: (len(s), s), default=None)
    written = ", ".join(f"{concepts.point_name(x)}={label}" for x, label in sample or ())
    return f"on {concepts.name} no case covers the sample {{{written}}}" if sample else None


def _missed_concept(arguments: str) -> str | None:
    concepts = parse_ugm(arguments)
    sample = next(_without_case(concepts, (tuple(enumerate(row)) for row in concepts.rows())), None)
    written = "".join(str(label) for _, label in sample or ())
    return f"on {concepts.name} no case covers the concept {written}" if sample else None


def theorem_3_3(depth: int, seed: int) -> Finding:
    small = [f"2,{k}" for k in range(2, min(4 + depth, 7))]
    return _holds("ugm-2xk", small, ["2,12", "2,60"], depth, seed, _missed_sample("2,3"))


def theorem_3_5(depth: int, seed: int) -> Finding:
    small = ["2,2,2:0-1,1-2", "2,2,3:0-1,1-2", "2,3,2:0-1,1-2"][: (depth + 1) // 2]
    large = ["2,3,4:0-1,1-2", "2,6,9:0-1,1-2"]
    for arguments in small + large:
        concepts = parse_ugm(arguments)
        _, middle, last = concepts.model.value_counts
        require(concepts.known_vc == middle * (last + 1), f"{concepts.name} has VC dimension {concepts.known_vc}")
    return _holds("ugm-path", [*small, "2,2,2:0-1,0-2"], large, depth, seed, _missed_concept(small[0]))


def corollary_3_6(depth: int, seed: int) -> Finding:
    small = ["2,2,2:1-2", "2,2,2:0-1,1-2", "2,2,3:1-2"][: (depth + 3) // 2]
    large = ["2,2,3,2:0-1,1-2,1-3,2-3", "2,3,2,3,2:0-1,0-2,1-2,1-3,1-4,2-3,2-4,3-4"]
    return _holds("ugm-two-cliques", small, large, depth, seed, _missed_concept("2,2,2,2:0-1,0-2,1-2,1-3,2-3"))
