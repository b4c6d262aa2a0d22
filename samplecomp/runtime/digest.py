"""A short name for some values. Search folders store these names, so the recipe must not change."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()
