"""The terminal views of `construct`, `constructions`, `compress` and `reconstruct`."""

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.result import Result
from samplecomp.core.scheme import Message, Predictor
from samplecomp.core.table import TableScheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.reductions.catalogue import measured
from samplecomp.report.console import print_lines
from samplecomp.report.phrases import aligned, counted, message_text
from samplecomp.report.result import class_heading


def print_constructions(summaries: dict[str, str]) -> None:
    print_lines(*aligned(list(summaries.items())))


def print_construction(result: Result) -> None:
    scheme = result.scheme.inner if isinstance(result.scheme, Agnostic) else result.scheme
    lines = [class_heading(result.concepts), f"Scheme: {result.method}", f"  kind: {result.kind}"]
    if isinstance(scheme, TableScheme):
        points, bits, _ = measured(scheme)
        most = f"at most {counted(points, 'example')} and {counted(bits, 'bit')}"
        lines.append(f"  size: {result.upper} ({counted(len(scheme), 'message')} of {most})")
    else:
        lines.append(f"  size: at most {result.upper} (a closed form)")
    unverified = "not verified: too large for the limits on time and samples, so it rests on its theorem"
    print_lines(*lines, f"  {'verified on every sample' if result.verified else unverified}")


def print_message(concepts: ConceptClass, message: Message, n_examples: int) -> None:
    cost = f"Kept {len(message.kept):,} of {counted(n_examples, 'example')}, and {counted(len(message.bits), 'bit')}:"
    print_lines(cost, message_text(concepts, message))


def print_predictor(concepts: ConceptClass, predictor: Predictor, name: str | None) -> None:
    print_lines(*(f"{concepts.point_name(x)}: {label}" for x, label in enumerate(predictor)))
    if name:
        print_lines(f"This is the concept {name}.")
