"""The CLASS language: a file, a family such as `cube:6`, or an operation such as `product(warmuth, class.txt)`."""

import re
from difflib import get_close_matches

from samplecomp.classes.arguments import split_arguments, unquoted
from samplecomp.classes.families.registry import FAMILIES
from samplecomp.classes.files.formats import read_class
from samplecomp.classes.files.reading import Reading, is_file, leading_file, note
from samplecomp.classes.operation_syntax import OPERATIONS, Operation
from samplecomp.classes.operations import product
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint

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
    call = _CALL.fullmatch(spec)
    if is_file(spec) and spec not in FAMILIES:
        concepts = read_class(spec, reading)
    elif _family_name(spec) in FAMILIES:
        concepts = _family(spec, reading)
    elif call and call[1].lower() in OPERATIONS:
        concepts = _operation(OPERATIONS[call[1].lower()], call[2], reading, depth + 1)
    else:
        raise InputError(_unknown(spec))
    concepts.name = spec
    return concepts


def _family_name(spec: str) -> str:
    return spec.partition(":")[0].strip().lower().replace("neighbor", "neighbour").replace("_", "-")


def _family(spec: str, reading: Reading) -> ConceptClass:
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
    word = re.split(r"[^a-z-]", spec.lower(), maxsplit=1)[0].rstrip("-")
    if word in OPERATIONS and spec.count("(") != spec.count(")"):
        return f"unbalanced parentheses in {spec!r:.80}"
    if re.search(r"/|\.[A-Za-z]\w*$", spec):
        return f"there is no file {spec!r:.200}"
    syntax = {name: entry.syntax for name, entry in (FAMILIES | OPERATIONS).items()}
    close = get_close_matches(word, syntax, n=1)
    hint = f"did you mean {syntax[close[0]]}?" if close else "`samplecomp families` lists them"
    return f"{spec!r:.80} is no file, family or operation; {hint}"


def _operation(operation: Operation, inside: str, reading: Reading, depth: int) -> ConceptClass:
    pieces = [inside] if is_file(inside.strip()) else split_arguments(inside)
    if operation.apply is None:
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
