"""Result files: saving, opening and verifying."""

import gzip
import os
import zlib
from pathlib import Path

import msgspec

from samplecomp.checking.results import verify_result
from samplecomp.core.result import Result, require_result
from samplecomp.core.schema import to_document
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.files import PathLike, mark_input, write_file
from samplecomp.runtime.json_text import decode_json
from samplecomp.runtime.limits import within
from samplecomp.storage.document import from_document

MOST_RESULT_BYTES = 400 << 20


def save(result: Result, path: PathLike) -> None:
    """Write `result` in one step, so that an earlier file is never damaged. A name ending in .gz compresses."""
    require_result(result, "save")
    content = msgspec.json.encode(to_document(result)) + b"\n"
    write_file(path, gzip.compress(content, 6, mtime=0) if _compressed(path) else content)


def _compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def open_result(path: PathLike) -> Result:
    """A saved result, as it stands in the file. `verify` rechecks it."""
    mark_input(path)
    try:
        with (gzip.open if _compressed(path) else open)(path, "rb") as stream:
            content = stream.read(MOST_RESULT_BYTES + 1)
        if len(content) > MOST_RESULT_BYTES:
            raise TooLargeError(f"{path} is over the limit of {MOST_RESULT_BYTES >> 20} MB for a result")
        text = content.decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"cannot read the result {path}: {getattr(error, 'strerror', None) or error}") from None
    document = decode_json(text, f"{path} is not a whole result file")
    try:
        return from_document(document)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def verify(result: Result | PathLike, *, time_limit: float | None = None) -> Result:
    """Recheck both ends without the search code, and return the result. A fault is a `VerificationError`.

    An end that rests on a theorem or on a solver's word is checked only as far as it can be, so look at `certified`.
    """
    with within(time_limit):
        result = open_result(result) if isinstance(result, str | os.PathLike) else result
        require_result(result, "verify")
        return verify_result(result)
