"""The views of `samplecomp families` and `samplecomp show`."""

import sys
import textwrap
from typing import Any

from rich.text import Text

from samplecomp.classes.families.registry import FAMILIES
from samplecomp.classes.files.graphs import GRAPH_NAMES
from samplecomp.classes.files.writing import class_to_text
from samplecomp.classes.operation_syntax import OPERATIONS
from samplecomp.core.concept_class import ConceptClass
from samplecomp.report.console import console, plain
from samplecomp.report.phrases import class_summary

_ARGUMENTS = {
    "POINTS": "(0,0),(1,2),(1/2,3); a grid such as 3x4; N[,dimension=D][,seed=S] random points; or a file",
    "GRAPH": f"{', '.join(GRAPH_NAMES)}; g6=STRING; or a file: edge list, graph6, sparse6, GraphML, .mtx or .gr",
}


def families_document() -> dict[str, Any]:
    sections: dict[str, Any] = {"families": FAMILIES, "operations": OPERATIONS}
    fields = ("name", "syntax", "meaning", "example")
    return {
        **{
            title: [{field: getattr(entry, field) for field in fields} for entry in entries.values()]
            for title, entries in sections.items()
        },
        "arguments": _ARGUMENTS,
    }


def print_families() -> None:
    out, document = console(), families_document()
    for title in ("families", "operations"):
        out.print(title.capitalize(), style="bold underline")
        for entry in document[title]:
            out.print(Text.assemble("  ", (f"{entry['syntax']:<46}", "bold"), f"  {entry['example']}"), soft_wrap=True)
            print(textwrap.fill(entry["meaning"], out.width, initial_indent=" " * 6, subsequent_indent=" " * 6))
        print()
    for name, meaning in _ARGUMENTS.items():
        print(textwrap.fill(f"{name}: {meaning}", out.width, subsequent_indent="  ", break_on_hyphens=False))


def print_class(concepts: ConceptClass) -> None:
    """The text format under a comment, so that the output is itself a class file."""
    lines = class_to_text(concepts).split("\n")
    sys.stdout.write(f"# {plain(class_summary(concepts))}\n")
    sys.stdout.write("\n".join(map(plain, lines)))
