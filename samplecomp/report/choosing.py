"""The messages of a scheme that a user picks, directly or through samples."""

from collections.abc import Iterable, Mapping
from typing import Any

from samplecomp.classes.files.reading import is_file
from samplecomp.classes.files.samples import read_sample
from samplecomp.classes.written import written_examples, written_message
from samplecomp.core.concept_class import ConceptClass, Example, SampleLike
from samplecomp.core.scheme import Message, Scheme
from samplecomp.core.table import Row, TableScheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.failures import naming

MessageLike = Message | Mapping[str, Any] | str


def chosen_rows(
    scheme: Scheme, messages: Iterable[MessageLike], samples: Iterable[SampleLike | str]
) -> tuple[TableScheme, list[list[Example]]]:
    """A row for each message and then for each sample, and the samples' examples. No other message is listed."""
    if isinstance(messages, str | Mapping | Message) or isinstance(samples, str | Mapping):
        raise InputError("`messages` and `samples` are lists; put a single one in brackets")
    inner = scheme.inner if isinstance(scheme, Agnostic) else scheme
    rows, examples = [], []
    for given in messages:
        with naming(f"the message {given!s:.60}"):
            message = _message(inner, given)
            rows.append(Row(message, inner.reconstruct(message)))
    for sample in samples:
        with naming(f"the sample {sample!s:.60}"):
            examples.append(_sample(scheme.concepts, sample))
            message = scheme.compress(examples[-1])
        if scheme.kind.labelled and not inner.kind.labelled:  # Agnostic regression sends labels that it never reads.
            message = Message(tuple(x for x, _ in message.kept), message.bits)
        rows.append(Row(message, inner.decode(message)))
    return TableScheme.from_rows(scheme.concepts, inner.kind, rows), examples


def _message(scheme: Scheme, given: MessageLike) -> Message:
    concepts, labelled = scheme.concepts, scheme.kind.labelled
    if isinstance(given, str):
        return written_message(given, concepts, labelled)
    scheme.reconstruct(given)  # It refuses what is malformed.
    kept, bits = (given["kept"], given.get("bits", "")) if isinstance(given, Mapping) else given
    return Message(tuple(concepts.examples(kept) if labelled else map(concepts.column, kept)), bits)


def _sample(concepts: ConceptClass, given: SampleLike | str) -> list[Example]:
    if not isinstance(given, str):
        return concepts.examples(given)
    return read_sample(given, concepts) if is_file(given) else written_examples(given, concepts)
