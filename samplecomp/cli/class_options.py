"""The CLASS argument and the options that say how to read it."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samplecomp.cli.options import grouped

if TYPE_CHECKING:
    from samplecomp.core.concept_class import ConceptClass

Source = Callable[[], "ConceptClass"]
"""Loads the class. Call it inside the command's time limit."""


def _reading_option(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Reading files", show_default=False, **settings)


Spec = Annotated[
    str,
    typer.Argument(metavar="CLASS", help="A file, or a family or operation: see `samplecomp families`."),
]
ClassName = Annotated[
    str | None, typer.Option("--name", metavar="TEXT", help="What to call the class in results, tables and pictures.")
]
Header = Annotated[bool | None, _reading_option("--header/--no-header", help="The first row is a header, or is data.")]
Names = Annotated[bool | None, _reading_option("--names/--no-names", help="The first column is names, or is data.")]
Missing = Annotated[str | None, _reading_option(metavar="LABEL", help="What an empty, NA or ? cell means: '*', 0...")]
FileFormat = Annotated[
    str | None,
    _reading_option("--input-format", metavar="NAME", help="table, xlsx, json, npy, cxt, sets, hgr or uai."),
]
Ignore = Annotated[
    list[str] | None,
    _reading_option(metavar="COLUMN", help="Leave out a column, by title or number; repeatable."),
]
Labels = Annotated[
    str | None, _reading_option(metavar="A,B,...", help="The labels, or all: takes the table as it stands.")
]
Encoding = Annotated[str, _reading_option(metavar="NAME", help="The text encoding, if it is not UTF-8.")]


@contextmanager
def showing_notes() -> Iterator[None]:
    """Print the readers' notes on standard error, one line each."""
    from samplecomp.classes.files.reading import ReadingNote
    from samplecomp.report.console import plain

    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", ReadingNote)
        yield
    for line in dict.fromkeys(str(note.message) for note in notes):
        print(f"note: {plain(line)}", file=sys.stderr)


def _source(
    spec: Spec,
    class_name: ClassName = None,
    header: Header = None,
    names: Names = None,
    missing: Missing = None,
    file_format: FileFormat = None,
    encoding: Encoding = "utf-8-sig",
    ignore: Ignore = None,
    labels: Labels = None,
) -> Source:
    def source() -> "ConceptClass":
        from samplecomp.classes.load import load

        with showing_notes():
            return load(
                spec,
                name=class_name,
                header=header,
                names=names,
                missing=missing,
                file_format=file_format,
                encoding=encoding,
                ignore=ignore,
                labels=labels,
            )

    return source


with_class = grouped("source", _source)
