"""What each reduction costs, against the class's own optimum."""

from typing import Any

from matplotlib.figure import Figure

from samplecomp.reductions.comparison import Comparison
from samplecomp.report.comparison import optimum_text, reduction_cells
from samplecomp.report.phrases import shortened
from samplecomp.report.pictures.figures import BLUE, GREEN, GREY, INK, ORANGE, Picture, style_axes
from samplecomp.report.pictures.lettering import FONT_SIZE, LITERAL, legible
from samplecomp.runtime.errors import InputError


def plot_comparison(report: Comparison, *, title: str | None = None) -> Figure:
    """A bar of points and bits for each row of `reduce`, inside the outline of its theorem's bound."""
    if not isinstance(report, Comparison):
        raise InputError(f"plot_comparison takes the report of compare, not {type(report).__name__}")
    rows = report.rows
    figure = Picture(figsize=(6.0, 1.7 + 0.3 * len(rows)), layout="constrained")
    axes = figure.add_subplot()
    style_axes(axes, "size")
    axes.grid(False, axis="y")
    places = range(len(rows))
    points = [row.derived_points or 0 for row in rows]
    bounds = [row.bound_points + row.bound_bits for row in rows]
    bits = [row.derived_bits or 0 for row in rows]
    handles: list[Any] = [
        axes.barh(places, points, 0.6, color=BLUE, label="points kept"),
        axes.barh(places, bits, 0.6, left=points, color=ORANGE, label="bits sent"),
        axes.barh(places, bounds, 0.6, fill=False, edgecolor=GREY, linewidth=0.8, label="the theorem's bound"),
    ]
    for optimum in report.own_optima:
        colour, dashes = (INK, ":") if optimum.kind.count_bits else (GREEN, "-")
        dashes = "--" if optimum.kind.repeats else dashes
        label = f"least size, {optimum.kind}: {optimum_text(optimum)}"
        if optimum.lower is None:  # No size is enough, which only the key can show.
            handles += axes.plot([], [], linestyle="none", label=label)
            continue
        handles.append(axes.axvline(optimum.lower, color=colour, linestyle=dashes, linewidth=1.6, label=label))
        if optimum.upper is not None and optimum.upper > optimum.lower:
            axes.axvline(optimum.upper, color=colour, linestyle=dashes, linewidth=1.6)
            axes.axvspan(optimum.lower, optimum.upper, color=colour, alpha=0.1, linewidth=0)
    cells = list(map(reduction_cells, rows))
    axes.set_yticks(places, [f"{cell['theorem']}, {cell['binary kind']}" for cell in cells])
    costs = axes.secondary_yaxis("right")
    costs.set_yticks(places, [cell["points + bits"] for cell in cells])
    costs.spines["right"].set_visible(False)
    costs.tick_params(length=0, labelsize=FONT_SIZE)
    axes.tick_params(labelsize=FONT_SIZE)
    axes.xaxis.label.set_fontsize(FONT_SIZE)
    axes.set(xlim=(0, max(axes.get_xlim()[1], 1) * 1.02), ylim=(len(rows) - 0.4, -0.6))
    figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False, fontsize=FONT_SIZE)
    if title := (f"{shortened(report.concepts.name)}: {report.goal}" if title is None else title):
        figure.suptitle(legible(title), size=9.5, weight="bold", **LITERAL)
    return figure
