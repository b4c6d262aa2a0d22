"""A rule as lines of text, which look like the rows of a printed table."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from samplecomp.classes.written import written_examples, written_message
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.core.scheme import Message
from samplecomp.runtime.errors import InputError

_LINE = re.compile(r"(?P<message>\{.*\}[^{}]*?)->(?P<entries>.*)")
_FORM = "write MESSAGE -> VALUES, as in '{0: 1, 3: 1} -> 1 1 ? 1' or '{0: 1} -> 2: 0', or MESSAGE -> never"


class WrittenRule(NamedTuple):
    """The arguments of `complete` that the lines stand for."""

    predicts: dict[Message, dict[int, Label]]
    never_send: list[Message]


def read_rule(lines: Iterable[str], concepts: ConceptClass, kind: Kind) -> WrittenRule:
    """Blank lines, and those that start with #, are skipped.

    >>> read_rule(["{1: 0} -> ?0", "{} -> never"], ConceptClass.from_rows(["00", "11"]), Kind())
    WrittenRule(predicts={Message(kept=((1, 0),), bits=''): {1: 0}}, never_send=[Message(kept=(), bits='')])
    """
    rule = WrittenRule({}, [])
    for line in map(str.strip, lines):
        try:
            if line and not line.startswith("#"):
                _add_line(rule, line, concepts, kind)
        except InputError as error:
            raise InputError(f"in the rule {line!r:.80}: {error}") from None
    return rule


def _add_line(rule: WrittenRule, line: str, concepts: ConceptClass, kind: Kind) -> None:
    if not (parts := _LINE.fullmatch(line)):
        raise InputError(_FORM)
    message, written = written_message(parts["message"], concepts, kind.labelled), parts["entries"].strip()
    if written == "never":
        rule.never_send.append(message)
        return
    entries = rule.predicts.setdefault(message, {})
    for x, value in _entries(written, concepts):
        if (value != "?" or "?" in concepts.label_index) and entries.setdefault(x, value) != value:
            raise InputError(f"an earlier line gives this message another value at {concepts.point_name(x)}")


def _entries(written: str, concepts: ConceptClass) -> list[Example]:
    if ":" in written:
        return written_examples(written, concepts)
    words = written.replace(",", " ").split()
    values = list(words[0]) if len(words) == 1 and concepts.n_points > 1 else words
    if len(values) != concepts.n_points:
        raise InputError(f"a predictor needs {concepts.n_points} values, one per point, with ? where it is open")
    return list(enumerate(map(to_label, values)))
