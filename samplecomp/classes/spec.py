"""The CLASS language: a file, a family such as `cube:6`, or an operation such as `product(warmuth, class.txt)`."""

import re
from typing import TYPE_CHECKING

from samplecomp.classes.arguments import split_arguments, unquoted
from samplecomp.classes.files.formats import read_class
from samplecomp.classes.files.reading import Reading, is_file, leading_file, note
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint

if TYPE_CHECKING:
    from samplecomp.classes.operation_syntax import Operation

_MOST_CHARACTERS = 20_000
_MOST_DEPTH = 32
_CALL = re.compile(r"([A-Za-z-]+)\s*\((.*)\)", re.DOTALL)
_FAMILY_ARGUMENT = re.compile(r"\s*([0-9(.]|[a-z]+\s*=)")


def parse_class(spec: str, reading: Reading, depth: int = 0) -> ConceptClass:
    """The class that `spec` describes, with `spec` as its name."""
    if len(spec) > _MOST_CHARACTERS or depth > _MOST_DEPTH:
        raise TooLargeError(f"a CLASS may have {_MOST_CHARACTERS:,} characters and nest {_MOST_DEPTH} deep, at most")
    checkpoint()
    spec = spec if is_file(spec) else unquoted(spec)
    # Only a bare word can be both a file and a family, and a plain file need not wait for the families to load.
    is_plain_file = is_file(spec) and not re.fullmatch("[a-z-]+", spec)
    concepts = read_class(spec, reading) if is_plain_file else _described(spec, reading, depth)
    concepts.name = spec
    return concepts


def _described(spec: str, reading: Reading, depth: int) -> ConceptClass:
    from samplecomp.classes.families.registry import FAMILIES

    if _family_name(spec) in FAMILIES:
        return _family(spec, reading)
    if is_file(spec):
        return read_class(spec, reading)
    call = _CALL.fullmatch(spec)
    from samplecomp.classes.operation_syntax import OPERATIONS

    if call and call[1].lower() in OPERATIONS:
        return _operation(OPERATIONS[call[1].lower()], call[2], reading, depth + 1)
    raise InputError(_unknown(spec))


def _family_name(spec: str) -> str:
    return spec.partition(":")[0].strip().lower().replace("neighbor", "neighbour").replace("_", "-")


def _family(spec: str, reading: Reading) -> ConceptClass:
    from samplecomp.classes.families.registry import FAMILIES

    family = FAMILIES[_family_name(spec)]
    if is_file(spec):
        note(f"{spec} is read as the family; write ./{spec} for the file")
    try:
        return family.build(spec.partition(":")[2], reading)
    except TooLargeError:
        raise
    except InputError as error:
        raise InputError(f"{spec:.80}: {error} (the syntax is {family.syntax})") from None


def _unknown(spec: str) -> str:
    from samplecomp.classes.operation_syntax import OPERATIONS

    word = re.split(r"[^a-z-]", spec.lower(), maxsplit=1)[0].rstrip("-")
    if word in OPERATIONS and spec.count("(") != spec.count(")"):
        return f"unbalanced parentheses in {spec!r:.80}"
    if re.search(r"/|\.[A-Za-z]\w*$", spec):
        return f"there is no file {spec!r:.200}"
    from samplecomp.classes.families.registry import FAMILIES

    syntax = {name: entry.syntax for name, entry in (FAMILIES | OPERATIONS).items()}
    from difflib import get_close_matches

    close = get_close_matches(word, syntax, n=1)
    hint = f"did you mean {syntax[close[0]]}?" if close else "`samplecomp families` lists them"
    return f"{spec!r:.80} is no file, family or operation; {hint}"


def _operation(operation: "Operation", inside: str, reading: Reading, depth: int) -> ConceptClass:
    pieces = [inside] if is_file(inside.strip()) else split_arguments(inside)
    if operation.apply is None:
        from samplecomp.classes.operations import product

        factors = []
        while pieces:
            used = leading_file(pieces) or _family_length(pieces, stop_at_space=False)
            factors.append(parse_class(",".join(pieces[:used]).strip(), reading, depth))
            pieces = pieces[used:]
        return product(*factors)
    needs_rest, takes_rest = "CLASS, " in operation.syntax, "," in operation.syntax
    used = leading_file(pieces) or _family_length(pieces, stop_at_space=takes_rest)
    rest = ",".join(pieces[used:]).strip()
    if needs_rest and not rest:
        raise InputError(f"the syntax is {operation.syntax}, with a comma and a space after the class")
    if rest and not takes_rest:
        raise InputError(f"the syntax is {operation.syntax}, without {rest!r:.60}")
    return operation.apply(parse_class(",".join(pieces[:used]).strip(), reading, depth), rest, reading)


def _family_length(pieces: list[str], *, stop_at_space: bool) -> int:
    """How many of the pieces belong to the first class, since a family's arguments have commas too."""
    from samplecomp.classes.families.registry import FAMILIES

    name, colon, first = pieces[0].partition(":")
    family = FAMILIES.get(_family_name(name))
    if not family or not colon:
        return 1
    used = leading_file([first, *pieces[1:]]) or 1
    if re.fullmatch(r"[a-z-]+:(N|D|DEPTH|GRAPH)", family.syntax):
        return used
    while used < len(pieces) and _FAMILY_ARGUMENT.match(pieces[used]):
        if pieces[used][0].isspace() if stop_at_space else _starts_class(pieces[used:]):
            break
        used += 1
    return used


def _starts_class(pieces: list[str]) -> bool:
    """A factor such as `2.txt` or `./a.txt` starts like a number."""
    return bool(leading_file(pieces)) and not pieces[0].strip().isdigit()
