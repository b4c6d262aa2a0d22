"""The data for one end of a theorem, written as Lean text."""

from collections.abc import Iterable
from typing import NamedTuple


class Certificate(NamedTuple):
    """`theorem`, of the shipped `module`, takes the class's listing, `settings`, `data` and a run of its checker.

    `work` is about how many steps that run takes. It is infinite for a checker that the kernel cannot run.
    """

    module: str
    theorem: str
    data_type: str
    data: str
    work: float
    settings: tuple[int, ...] = ()

    def applied(self, listing: str, name: str, tactic: str) -> str:
        """The proof in Lean, when the data is defined as `name` and `tactic` runs the checker."""
        return " ".join([self.theorem, listing, *map(str, self.settings), name, f"(by {tactic})"])


def text_of(lines: Iterable[Iterable[int]]) -> str:
    r"""A string for Lean's `readLines`. Lean takes far longer over a term of the same size.

    >>> text_of([[1, 255], []])
    '"\\\n1 ff\n\n"'
    """
    body = "".join(" ".join([f"{number:x}" for number in line]) + "\n" for line in lines)
    # A backslash skips the white space after it, so it would swallow an empty first line.
    return f'"{body}"' if body.startswith("\n") or not body else f'"\\\n{body}"'
