"""What JSON's grammar allows and our inputs do not."""

import json
from collections import Counter
from contextlib import suppress

from samplecomp.runtime.errors import InputError


def refuse_duplicate_keys(text: bytes | str) -> None:
    """Parsers keep the last of two equal keys, and a person may read the first. Other faults are the caller's to find.

    >>> refuse_duplicate_keys('{"upper": 3, "upper": 2}')
    Traceback (most recent call last):
    samplecomp.runtime.errors.InputError: the JSON has the key 'upper' twice in one object; keep one
    """
    with suppress(json.JSONDecodeError, UnicodeError, RecursionError):
        # Numbers are not converted: a very long one would end the scan with an error.
        json.loads(text, object_pairs_hook=_require_distinct, parse_int=len, parse_float=len)


def _require_distinct(pairs: list[tuple[str, object]]) -> None:
    if len(dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the JSON has the key {key!r:.60} twice in one object; keep one")
