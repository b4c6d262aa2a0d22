"""A result in words: what it claims, and why its two ends hold."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from samplecomp.checking.bounds import part_of
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.evidence import (
    Clash,
    Counting,
    Density,
    Evidence,
    LossRefutation,
    Part,
    Refutation,
    SampleRef,
    StableRefutation,
    Unchecked,
    Weights,
    WeightTable,
)
from samplecomp.core.kind import Kind
from samplecomp.core.question import label_set
from samplecomp.core.result import Result, require_result
from samplecomp.core.table import TableScheme
from samplecomp.report.phrases import braced, counted, span
from samplecomp.report.upper_end import upper_lines

_MOST_SHOWN_SAMPLES = 40


def is_scheme_only(result: Result) -> bool:
    """Whether it has a scheme and says nothing on the least size from below, as the results of `construct` do."""
    return result.evidence is None and bool(result.upper)


def verdict(result: Result) -> str:
    doubt = "" if result.certified else ", not certified"
    if result.scheme is not None and is_scheme_only(result):
        article = "An agnostic" if result.scheme.agnostic else "A"
        return f"{article} scheme of size {result.upper}, {result.kind}{doubt}"
    remark = " at any size" if result.lower is None else " (optimal)" * (result.lower == result.upper)
    answer = span(result.lower, result.upper) + remark
    return f"Least size, {result.kind}: {answer}{doubt}"


def asked_answer(result: Result) -> str:
    answer = {True: "is enough", False: "is not enough", None: "is undecided"}[result.enough]
    return f"Size {result.asked} {answer}."


def upper_reason(result: Result) -> str:
    scheme = result.scheme
    if scheme is None:
        return "no scheme exists" if result.lower is None else "no scheme found so far"
    what = f"a scheme of {counted(len(scheme), 'message')}" if isinstance(scheme, TableScheme) else "a closed form"
    backing = "verified on every sample" if result.verified else "not verified, so it rests on its theorem"
    return f"{what} ({result.method}), {backing}"


def lower_reason(result: Result) -> str:
    """One sentence on what the lower end rests on."""
    if result.evidence is None:
        return "no size is smaller" if result.upper == 0 else "nothing is ruled out so far"
    return _reason(result.concepts, result.kind, result.evidence)


def explain(result: Result, *, upper: bool = False) -> str:
    """The argument that no smaller scheme exists, with its samples where they are few. `upper` adds the scheme's."""
    require_result(result, "explain")
    return "\n".join([*argument_lines(result), *(["", *upper_lines(result)] if upper else [])])


def argument_lines(result: Result) -> Iterator[str]:
    concepts, evidence = result.concepts, result.evidence
    if evidence is None:
        yield f"Nothing needs ruling out: the lower bound is {result.lower}."
        return
    claim = "any size" if result.lower is None else f"size {evidence.refutes}"
    yield f"No scheme of {claim} exists for {concepts.name} ({result.kind})."
    claimed = evidence.refutes
    if isinstance(evidence, Part):
        rows = f"{len(evidence.concepts):,} of its concepts on " * (len(evidence.concepts) < concepts.n_concepts)
        yield f"A scheme would give one for {rows}the points {_points(concepts, evidence.points)}."
        concepts, evidence = part_of(concepts, result.kind, evidence.points, evidence.concepts), evidence.inner
    size = evidence.refutes
    if result.lower is None or size < claimed:
        yield f"It is enough to rule out size {size}, where a message may keep a whole sample."
    match evidence:
        case Counting(clash=clash, messages=messages):
            yield from _sample_lines(concepts, _clashing(clash))
            yield "No predictor is right on two of them, so each needs a message of its own."
            yield f"But at size {size} they can form at most {counted(messages, 'message')}."
        case Density(clash=clash, forced=forced):
            count = len(clash.concepts)
            yield from _sample_lines(concepts, _clashing(clash))
            yield "Among samples that differ at one point only, a stable scheme keeps that point in all but one."
            yield f"Summed over the points, that makes {counted(forced, 'kept example')}."
            yield f"But at size {size} they keep at most {count:,} x {size} = {count * size:,}."
        case Weights(samples=samples, weights=weights, servable=servable):
            yield from _sample_lines(concepts, samples, weights)
            yield f"A scheme serves them all, which is weight {sum(weights):,}."
            yield f"But if each message at size {size} serves all the weight that it can, the sum is only {servable:,}."
        case WeightTable(total=total, servable=servable):
            yield f"Give every sample the weight that the saved result lists. A scheme serves all {total:,} of it."
            yield f"But if each message at size {size} serves all the weight that it can, the sum is only {servable:,}."
        case Refutation():
            yield from _sample_lines(concepts, _refuted(evidence))
            if evidence.symmetries:
                yield "Add their images under the automorphisms of the class."
            yield f"A checked DRAT proof shows that at size {size} every choice of predictors fails on one of them."
        case StableRefutation():
            yield from _sample_lines(concepts, evidence.samples)
            images = ", and their images under the automorphisms of the class" * bool(evidence.symmetries)
            yield f"Add all their subsamples{images}."
            yield "Dropping an example that is not kept must change neither the kept examples nor the predictor."
            yield f"A checked DRAT proof shows that at size {size} every choice of kept examples fails on one of them."
        case LossRefutation():
            labels = label_set(concepts, result.kind)
            yield from listed_samples(
                concepts, [zip(s.points, (labels[y] for y in s.labels), strict=True) for s in evidence.samples]
            )
            yield f"A checked DRAT proof shows that at size {size} every choice of predictors loses too much on one."
        case Unchecked():
            yield f"That is the word of {evidence.source}, and is not certified."
        case _:
            assert_never(evidence)


def _clashing(clash: Clash) -> list[SampleRef]:
    return [SampleRef(row, clash.points) for row in clash.concepts]


def _refuted(evidence: Refutation) -> list[SampleRef]:
    return list(dict.fromkeys([*evidence.samples, *(ref for clash in evidence.tight for ref in _clashing(clash))]))


def _sample_lines(concepts: ConceptClass, samples: Sequence[SampleRef], weights: Sequence[int] = ()) -> Iterator[str]:
    def spelled(ref: SampleRef) -> Iterator[Example]:
        return ((x, concepts.labels[concepts.table[ref.concept, x]]) for x in ref.points)

    return listed_samples(concepts, list(map(spelled, samples)), weights)


def listed_samples(
    concepts: ConceptClass,
    samples: Sequence[Iterable[Example]],
    weights: Sequence[int] = (),
    rest: str = "the saved result",
) -> Iterator[str]:
    yield f"Take {counted(len(samples), 'sample')}:"
    for number, sample in enumerate(samples[:_MOST_SHOWN_SAMPLES]):
        examples = braced(f"{concepts.point_name(x)}: {label}" for x, label in sample)
        yield f"  {examples}{f'  weight {weights[number]:,}' if weights else ''}"
    if (more := len(samples) - _MOST_SHOWN_SAMPLES) > 0:
        yield f"  and {more:,} more, which {rest} lists"


def _points(concepts: ConceptClass, points: tuple[int, ...]) -> str:
    return braced(map(concepts.point_name, points))


def _reason(concepts: ConceptClass, kind: Kind, evidence: Evidence) -> str:
    size = evidence.refutes
    match evidence:
        case Counting(clash=clash, messages=messages):
            return (
                f"{counted(len(clash.concepts), 'sample')} on the points {_points(concepts, clash.points)} exclude "
                f"each other, and at size {size} they have at most {counted(messages, 'message')}"
            )
        case Density(clash=clash, forced=forced):
            return (
                f"{counted(len(clash.concepts), 'sample')} on the points {_points(concepts, clash.points)} must keep "
                f"{counted(forced, 'example')} in all, so one of them keeps more than {size}"
            )
        case Weights(weights=weights, servable=servable):
            return (
                f"{counted(len(weights), 'sample')} weigh {sum(weights):,} in all, and at size {size} the messages "
                f"can serve weight {servable:,} at most"
            )
        case WeightTable(total=total, servable=servable):
            return f"the samples weigh {total:,} in all, and at size {size} the messages can serve {servable:,} at most"
        case Refutation():
            # Symmetry clauses are sound for the samples' whole orbits only.
            samples = counted(len(_refuted(evidence)), "sample") + " and their symmetric images" * bool(
                evidence.symmetries
            )
            return f"a checked DRAT proof shows that {samples} cannot all be served at size {size}"
        case StableRefutation():
            samples = counted(len(evidence.samples), "sample") + ", their symmetric images" * bool(evidence.symmetries)
            return f"a checked DRAT proof shows that {samples} and their subsamples cannot all be served at size {size}"
        case LossRefutation():
            samples = counted(len(evidence.samples), "sample")
            return f"a checked DRAT proof shows that {samples} cannot all be served at size {size}"
        case Part(points=points, concepts=rows, inner=inner):
            part = part_of(concepts, kind, points, rows)
            reason = _reason(part, kind, inner)
            return reason if isinstance(inner, Counting | Density) else f"within {_points(concepts, points)}, {reason}"
        case Unchecked():
            return f"{evidence.source} rules out size {size}, which is not certified"
        case _:
            assert_never(evidence)
