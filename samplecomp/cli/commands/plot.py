"""`samplecomp plot`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.goal_options import Reduction, with_reduction
from samplecomp.cli.options import ResultFile, TimeLimit, grouped
from samplecomp.cli.view_options import Verify, saved_result
from samplecomp.runtime.files import require_writable
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

if TYPE_CHECKING:
    from matplotlib.figure import Figure

plot = typer.Typer(help="Draw a class, a scheme, a graph or the reductions, as PNG, SVG or PDF.", no_args_is_help=True)
app.add_typer(plot, name="plot")

Save = Callable[[Callable[[], "Figure"]], None]
"""Draws a figure within the time limit, and writes it."""
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="Another title; '' leaves it out.")]
Points = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Restrict to this point. Repeatable.")]


def _saving(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.", show_default=False)],
    dpi: Annotated[int, typer.Option(metavar="N", help="Dots an inch in a PNG.")] = 200,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> Save:
    def save(draw: Callable[[], "Figure"]) -> None:
        from samplecomp.report.console import plain
        from samplecomp.report.pictures.figures import picture_format, save_figure

        picture_format(out, dpi)
        require_writable(out)
        with within(time_limit):
            figure = draw()
        save_figure(figure, out, dpi=dpi)
        print(f"Wrote {plain(out)}")

    return save


_with_saving = grouped("save", _saving)


@plot.command("class")
@_with_saving
@with_class
def class_matrix(source: Source, save: Save, title: Title = None) -> None:
    """The class as a matrix, one row per concept."""
    from samplecomp.report.pictures.matrices import plot_class

    save(lambda: plot_class(source(), title=title))


@plot.command()
@_with_saving
@with_class
def graph(source: Source, save: Save, point: Points = None, title: Title = None) -> None:
    """The one-inclusion graph, oriented so that the largest outdegree is least."""
    from samplecomp.report.pictures.graphs import plot_one_inclusion

    save(lambda: plot_one_inclusion(source(), point or None, title=title))


@plot.command()
@_with_saving
def scheme(
    result: ResultFile,
    save: Save,
    beside_class: Annotated[bool, typer.Option("--beside-class", help="Draw the class to its left.")] = False,
    title: Title = None,
    verify: Verify = True,
) -> None:
    """The scheme of a saved result: which message decodes to what."""
    from samplecomp.report.pictures.matrices import plot_scheme

    save(lambda: plot_scheme(saved_result(result, verify), beside_class=beside_class, title=title, verify=False))


@plot.command()
@_with_saving
def model(
    source: Annotated[str, typer.Argument(metavar="CLASS", help="A model such as ugm:2,2,3:0-1,1-2, or a UAI file.")],
    save: Save,
    title: Title = None,
) -> None:
    """The graph of a graphical model."""
    from samplecomp.report.pictures.graphs import plot_model

    save(lambda: plot_model(source, title=title))


@plot.command()
@_with_saving
@with_class
@with_reduction
def reduce(source: Source, save: Save, reduction: Reduction, title: Title = None) -> None:
    """Run the reductions, and draw their sizes against the class's own optimum."""
    from samplecomp.report.pictures.comparison import plot_comparison

    save(lambda: plot_comparison(reduction(source()), title=title))
