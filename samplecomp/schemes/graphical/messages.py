"""What the labelled decoders ask of a message."""

from samplecomp.core.concept_class import Sample
from samplecomp.core.scheme import Message
from samplecomp.runtime.errors import InputError


def kept_examples(message: Message) -> Sample:
    """The examples of a message, which a user may have written with any labels."""
    for x, label in message.kept:
        if label not in (0, 1):
            raise InputError(f"the message gives column {x} the label {label!s:.60}, and the labels are 0 and 1")
    return tuple((x, int(label)) for x, label in message.kept)
