"""The cactus plot, and size against VC dimension."""

import itertools
import math
from collections import Counter

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from samplecomp.experiments.bench.analysis import interval, is_certified
from samplecomp.experiments.bench.records import Benchmark, grouped
from samplecomp.report.pictures.figures import BLUE, ORANGE, Picture, save_figure, style_axes

_MARKERS = "os^Dv<>P"
_PANELS_IN_ROW = 3
_MOST_PANELS = 12


def write_bench_plots(benchmark: Benchmark) -> None:
    for name, figure in (("cactus", cactus_plot(benchmark)), ("size-against-vc", size_plot(benchmark))):
        for suffix in ("png", "pdf"):
            save_figure(figure, benchmark.folder / f"{name}.{suffix}")


def cactus_plot(benchmark: Benchmark) -> Figure:
    """For each method, the time that its n-th fastest instance took."""
    figure = Picture(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.add_subplot(ylabel="seconds for each")
    style_axes(axes, "instances solved")
    methods = grouped((record for record in benchmark.records if record.method != "reduce"), lambda r: r.method)
    for (method, records), marker in zip(methods.items(), itertools.cycle(_MARKERS)):
        times = sorted(record.seconds for record in records if record.solved)
        label = f"{method}: {len(times)} of {len(records)}"
        if uncertified := sum(record.solved and not record.certified for record in records):
            label += f", {uncertified} uncertified"
        axes.plot(range(1, len(times) + 1), times, marker=marker, markersize=4, label=label)
    if any(record.solved for record in benchmark.records):
        axes.set_yscale("log")
    axes.set_xlim(left=0)
    if methods:
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def size_plot(benchmark: Benchmark) -> Figure:
    """A panel for each kind. A number counts the classes at a point, and a bar is an interval left open.

    A ring marks a point where the size of some class is uncertified.
    """
    dimension = {record.name: record.vc for record in benchmark.records if record.vc is not None}
    kinds = grouped((r for r in benchmark.records if r.name in dimension and r.method != "reduce"), lambda r: r.kind)
    panels = list(kinds.items())[:_MOST_PANELS] or [("no binary classes", [])]
    columns = min(len(panels), _PANELS_IN_ROW)
    rows = math.ceil(len(panels) / columns)
    figure = Picture(figsize=(4.2 * columns, 4.2 * rows), layout="constrained")
    top = max([1, *dimension.values()])
    for number, (kind, records) in enumerate(panels, 1):
        first = figure.axes[0] if figure.axes else None
        axes = figure.add_subplot(rows, columns, number, title=kind, ylabel="least size", sharey=first)
        classes = grouped(records, lambda r: r.name)
        ends = [(dimension[name], *interval(same)) for name, same in classes.items()]
        doubtful = {end for end, same in zip(ends, classes.values(), strict=True) if not is_certified(same)}
        settled = Counter((vc, lower) for vc, lower, upper in ends if lower == upper < math.inf)
        axes.scatter([vc for vc, _ in settled], [size for _, size in settled], color=BLUE, zorder=3)
        if rings := [(vc, lower) for vc, lower, upper in doubtful if lower == upper < math.inf]:
            axes.plot(*zip(*rings, strict=True), "o", color=ORANGE, fillstyle="none", ms=12, label="uncertified")
        for point, count in settled.items():
            if count > 1:
                axes.annotate(f"({count})", point, xytext=(4, -9), textcoords="offset points", fontsize=7)
        for vc, lower, upper in sorted(set(ends)):
            if lower < upper < math.inf:
                axes.plot([vc, vc], [lower, upper], color=ORANGE, marker="_", markersize=10, label="left open")
        axes.plot([0, top], [0, top], color="grey", linestyle="--", linewidth=1, label="size = VC dimension")
        axes.legend(
            handles=list({line.get_label(): line for line in axes.lines}.values()), loc="upper left", frameon=False
        )
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        style_axes(axes, "VC dimension")
    return figure
