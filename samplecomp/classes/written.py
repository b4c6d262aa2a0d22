"""Examples and messages as a user types them: `0=1,3=0`, or as tables print them, `{0: 1, 3: 0} bits 01`."""

import re

from samplecomp.classes.arguments import columns_of, split_arguments, unquoted
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.labels import to_label
from samplecomp.core.scheme import Message
from samplecomp.runtime.errors import InputError

_BITS = re.compile(r"\bbits\s+([01]+)\s*$")
_EXAMPLE = re.compile(r"(.+)[=:](.+)", re.DOTALL)


def written_message(text: str, concepts: ConceptClass, labelled: bool) -> Message:
    suffix, kept = _BITS.search(text), _BITS.sub("", text)
    read = written_examples(kept, concepts) if labelled else columns_of(concepts, list(map(unquoted, _items(kept))))
    return Message(tuple(read), suffix[1] if suffix else "")


def written_examples(text: str, concepts: ConceptClass) -> list[Example]:
    items = _items(text)
    pairs = [pair for item in items if (pair := _EXAMPLE.fullmatch(item))]
    if len(pairs) < len(items):
        raise InputError("expected examples such as 0=1,3=0 or {0: 1, 3: 0}")
    columns = columns_of(concepts, [unquoted(pair[1]) for pair in pairs])
    return [(x, to_label(unquoted(pair[2]))) for x, pair in zip(columns, pairs, strict=True)]


def _items(text: str) -> list[str]:
    pieces = split_arguments(text.strip().removeprefix("{").removesuffix("}"))
    return [piece.strip() for piece in pieces if piece.strip()]
