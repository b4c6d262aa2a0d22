"""A scheme, some results or a reduce report as LaTeX, CSV, Markdown or HTML."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from samplecomp.checking.given import given_scheme
from samplecomp.checking.results import verify_result
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.reductions.comparison import Comparison
from samplecomp.report.by_kind import by_kind_table
from samplecomp.report.comparison import comparison_table
from samplecomp.report.latex import NARROW_PAGE, WIDE_PAGE, LatexNames
from samplecomp.report.listings import results_table, scheme_table
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import PathLike, write_file

_FORMATS = {"tex": "latex", "csv": "csv", "md": "markdown", "html": "html"}


def table_format(path: PathLike | None, name: str | None) -> str:
    """The format that is named, or else that of the file's suffix, or else LaTeX."""
    asked = (name or ("latex" if path is None else Path(path).suffix.removeprefix("."))).lower()
    if (found := _FORMATS.get(asked, asked)) in _FORMATS.values():
        return found
    if name:
        raise InputError(f"there is no table format {name!r:.60}; choose from {', '.join(_FORMATS.values())}")
    raise InputError(f"cannot tell the format of {path}: end its name in .tex, .csv, .md or .html")


def export(
    subject: Scheme | Comparison | Result | Iterable[Result],
    path: PathLike | None = None,
    *,
    format: str | None = None,
    verify: bool = True,
    by_kind: bool = False,
    latex_names: Mapping[str, str] | None = None,
) -> str:
    """The text of a table, which is also written to `path` if that is given. Results get one row each.

    A result can be put together by hand, so each is checked first, unless `verify` is false. `by_kind` gives them
    a row for each class and a column for each kind. `latex_names` has LaTeX for some classes, kinds, points or
    concepts, by their names. Other formats show the names themselves.
    """
    chosen, latex = table_format(path, format), LatexNames(latex_names)
    if by_kind and isinstance(subject, Scheme | Comparison):
        raise InputError("only results can be laid out by kind")
    if isinstance(subject, Scheme):
        table = scheme_table(given_scheme(subject, "export"), latex=latex)
    elif isinstance(subject, Comparison):
        table = comparison_table(subject)
    else:
        results = list(subject) if isinstance(subject, Iterable) and not isinstance(subject, str) else [subject]
        if not all(isinstance(result, Result) for result in results):
            raise InputError("export takes a scheme, a reduce report, or results; `open_result` reads a saved result")
        table = (by_kind_table if by_kind else results_table)(map(verify_result, results) if verify else results, latex)
    latex.require_used()
    if chosen == "latex":
        is_scheme = isinstance(subject, Scheme)
        text = table.to_latex(fold_columns=is_scheme or by_kind, page=NARROW_PAGE if is_scheme else WIDE_PAGE)
    elif chosen == "html":  # Without a declared encoding, a browser would guess at names outside ASCII.
        text = table.to_html().encode("ascii", "xmlcharrefreplace").decode()
    else:
        text = table.to_csv() if chosen == "csv" else table.to_markdown()
    if path is not None:
        write_file(path, text.encode())
    return text
