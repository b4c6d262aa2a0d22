"""The style that all figures share, and saving them."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import PathLike, write_file
from samplecomp.runtime.limits import require_memory

# The palette of Okabe and Ito, which stays distinct under the common forms of colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", VERMILION, "#f0e442")
PALE, INK, GREY = "#dde7ef", "#1a1a1a", "#5f5f5f"

_DOTS_PER_INCH, _LEAST_DPI, _MOST_DPI = 200, 50, 1200
_WITHOUT_DATES: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Picture(Figure):
    """A notebook shows a plain `Figure` only after pyplot has been loaded."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png", _DOTS_PER_INCH // 2)


def picture_format(path: PathLike, dpi: int) -> str:
    """The format to write, once the name and the resolution are known to be usable."""
    if not _LEAST_DPI <= dpi <= _MOST_DPI:
        raise InputError(f"the resolution must be from {_LEAST_DPI} to {_MOST_DPI:,} dots an inch, not {dpi}")
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _WITHOUT_DATES:
        raise InputError(f"cannot tell the format of {path}: end its name in .png, .svg or .pdf")
    return suffix


def save_figure(figure: Figure, path: PathLike, *, dpi: int = _DOTS_PER_INCH) -> None:
    """Write a PNG, SVG or PDF file in one step. The same figure always gives the same bytes."""
    suffix = picture_format(path, dpi)
    require_memory(int(12 * figure.get_figwidth() * figure.get_figheight() * dpi**2), "the picture")
    content = _rendered(figure, suffix, dpi)
    write_file(path, content)


def _rendered(figure: Figure, suffix: str, dpi: int) -> bytes:
    stream = io.BytesIO()
    # Publishers refuse the default Type 3 fonts, and an SVG's ids are random without a salt.
    settings: Any = {"pdf.fonttype": 42, "svg.hashsalt": "samplecomp"}
    with matplotlib.rc_context(settings):
        figure.savefig(stream, format=suffix, dpi=dpi, metadata=_WITHOUT_DATES[suffix])
    return stream.getvalue()


def style_axes(axes: Axes, counted: str) -> None:
    """For a chart whose horizontal axis counts something."""
    axes.set_xlabel(counted)
    axes.set_prop_cycle(color=COLOURS)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.25)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
