"""Writes that never damage an earlier file."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from samplecomp.runtime.errors import InputError

PathLike = str | os.PathLike[str]

_roles: ContextVar[dict[str, str] | None] = ContextVar("roles", default=None)


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """Refuse a file that is given to both `mark_input` and `require_writable`, in either order."""
    token = _roles.set({})
    try:
        yield
    finally:
        _roles.reset(token)


def mark_input(path: PathLike) -> None:
    _assign(path, "input")


def _assign(path: PathLike, role: str) -> None:
    roles = _roles.get()
    if roles is not None and roles.setdefault(os.path.realpath(path), role) != role:
        raise InputError(f"cannot write {path}: it is also an input; choose another name for the output")


@contextmanager
def _draft_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.draft"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        yield draft, target
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` in one step, and only if the block ends without an error."""
    with _draft_beside(path) as (draft, target):
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):  # The file may be new, or its file system may have no modes.
            shutil.copymode(target, draft)
        draft.replace(target)


def write_file(path: PathLike, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def require_writable(path: PathLike, *, in_place: bool = False) -> None:
    """Fail now, before long work, if `path` cannot be written. `in_place` allows it to be an input too."""
    if not in_place:
        _assign(path, "output")
    with _draft_beside(path) as (draft, _):
        draft.write_bytes(bytes(4096))


def unused_name(path: Path, prefix: str) -> Path:
    """`path`, or else the first of `prefix`-1-name, `prefix`-2-name... beside it that does not exist."""
    candidate, number = path, 0
    while candidate.exists():
        number += 1
        candidate = path.with_name(f"{prefix}-{number}-{path.name}")
    return candidate


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
