"""What `compress` and `reconstruct` read: the scheme of a saved result, and a message."""

from typing import Any

import msgspec

from samplecomp.classes.files.reading import Reading, read_text
from samplecomp.core.scheme import Message, Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.failures import refusing
from samplecomp.runtime.files import PathLike
from samplecomp.runtime.json_text import decode_json
from samplecomp.storage.results import open_result


class _Message(msgspec.Struct):
    kept: list[tuple[int | str, Any] | int | str]
    bits: str = ""


def saved_scheme(path: PathLike) -> Scheme:
    result = open_result(path)
    if result.scheme is None:
        raise InputError(f"{path} holds no scheme: its status is {result.status}")
    return result.scheme


def read_message(source: str, scheme: Scheme) -> Message:
    """The message in a file, or in `source` itself if that is a JSON object."""
    inline = source.lstrip().startswith("{")
    name = "the message" if inline else source
    with refusing(name, msgspec.ValidationError):
        message = msgspec.convert(decode_json(source if inline else read_text(source, Reading()), name), _Message)
    if any(isinstance(item, tuple) != scheme.kind.labelled for item in message.kept):
        wanted = "[point, label] pairs" if scheme.kind.labelled else "points without labels"
        raise InputError(f"{name}: this scheme is {scheme.kind}, so `kept` must list {wanted}")
    return Message(tuple(message.kept), message.bits)
