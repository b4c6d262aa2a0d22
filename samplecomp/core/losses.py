"""The questions in which a predictor is judged on a sample as a whole, stated for one sample at a time.

docs/losses.md defines them. `checking.losses` says the same for all samples at once.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from samplecomp.core.concept_class import ConceptClass, Example, Sample, SampleLike, distinct_rows
from samplecomp.core.kind import WEIGHED, Kind
from samplecomp.core.labels import UNDEFINED, Label
from samplecomp.core.question import Question, label_set
from samplecomp.core.scheme import Message
from samplecomp.core.table import TableScheme
from samplecomp.runtime.errors import InputError, VerificationError


def require_meaningful(concepts: ConceptClass, kind: Kind) -> None:
    question = Question(concepts, kind)
    if kind.stable:
        raise InputError("stable does not combine with a loss, nor with agnostic regression")
    if kind.agnostic and concepts.is_partial:
        raise InputError(f"agnostic regression needs every concept's error at every point, and {concepts.name} has *")
    question.require_within(WEIGHED, "a loss or agnostic regression")


def checked_sample(concepts: ConceptClass, kind: Kind, pairs: SampleLike) -> Sample:
    """The sample with these examples, sorted. Repeats count under a loss, and are dropped under the sup loss."""
    known = {label: label for label in label_set(concepts, kind)}
    examples = concepts.examples(pairs)
    for x, label in examples:
        if label not in known:
            raise InputError(f"{label} at point {concepts.point_name(x)} is no label of {concepts.name} or of its grid")
    examples = [(x, known[label]) for x, label in examples]
    sample = tuple(sorted(examples if kind.loss else set(examples)))
    if kind.loss and not sample:
        raise InputError("a mean loss needs a sample of at least one example")
    if kind.max_sample is not None and len(sample) > kind.max_sample:
        raise InputError(f"the sample has {len(sample)} examples, and the scheme serves at most {kind.max_sample}")
    if not kind.agnostic and not concepts.realizes(sample):
        raise InputError(f"no concept of {concepts.name} gets the whole sample right")
    return sample


def loss(kind: Kind, predictor: Sequence[Label], sample: Sequence[Example]) -> Fraction | None:
    """The mean of |error|^P, or else the largest |error|. None if the predictor says `*` on the sample.

    >>> loss(Kind(loss=2, epsilon=0, max_sample=3), (0, 1), [(0, 2), (0, 2), (1, 0)])
    Fraction(3, 1)
    """
    if any(predictor[x] == UNDEFINED for x, _ in sample):
        return None
    errors = [abs(Fraction(predictor[x]) - Fraction(label)) for x, label in sample]
    if kind.loss is None:
        return max(errors, default=Fraction(0))
    return sum((error**kind.loss for error in errors), Fraction(0)) / len(errors)


def most_loss(concepts: ConceptClass, kind: Kind, sample: Sample) -> Fraction:
    """What a predictor may lose on a sample: epsilon more than the best concept."""
    if not kind.agnostic:
        return kind.tolerance
    on_sample = distinct_rows(concepts.table[:, [x for x, _ in sample]]).tolist()
    renumbered = [(place, label) for place, (_, label) in enumerate(sample)]
    losses = (loss(kind, [concepts.labels[i] for i in row], renumbered) for row in on_sample)
    return min(lost for lost in losses if lost is not None) + kind.tolerance


def first_serving(table: TableScheme, rows: Iterable[int], sample: Sample) -> Message:
    """The first message that the sample can form, and whose predictor loses no more than it may."""
    kind, most = table.kind, most_loss(table.concepts, table.kind, sample)
    offered = set(sample) if kind.labelled else {x for x, _ in sample}
    for number in rows:
        message = table.message(number)
        lost = loss(kind, table.predictor(number), sample) if offered.issuperset(message.kept) else None
        if lost is not None and lost <= most:
            return message
    raise VerificationError(f"the table has no message for the sample {list(sample)}", sample)
