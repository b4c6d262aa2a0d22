"""The cells of an .xlsx workbook."""

import io
import warnings
import zipfile

from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.reading import MOST_BYTES, EmptyFile, read_bytes, require_few_cells
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError
from samplecomp.runtime.limits import checkpoint

_MOST_UNPACKED_BYTES = 4 * MOST_BYTES


def read_sheet(path: str) -> Cells:
    """The rows of the one visible sheet that has any. A formula gives the value that was saved with it."""
    content = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about styles that it does not know.
            sheets = _filled_sheets(content, path)
    except (InputError, OutOfTime):
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
        raise InputError(f"{path} is not a readable .xlsx file: {error!s:.120}") from None
    if not sheets:
        raise EmptyFile(f"{path} is empty")
    if len(sheets) > 1:
        raise InputError(f"{path} has the sheets {', '.join(sheets):.100}; hide or delete all but one")
    (rows,) = sheets.values()
    width = max(map(len, rows.values()))
    require_few_cells(path, len(rows), len(rows) * width)
    return Cells(path, [row + [""] * (width - len(row)) for row in rows.values()], list(rows), unit="row")


def _filled_sheets(content: bytes, path: str) -> dict[str, dict[int, list[str]]]:
    import openpyxl

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED_BYTES:
        raise TooLargeError(f"{path} is too large: it unpacks to over {_MOST_UNPACKED_BYTES >> 20} MB")
    sheets: dict[str, dict[int, list[str]]] = {}
    count = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
        for number, values in enumerate(sheet.values if sheet.sheet_state == "visible" else (), 1):
            checkpoint()
            count += len(values)
            require_few_cells(path, number, count)
            if any(row := ["" if value is None else str(value).strip() for value in values]):
                sheets.setdefault(sheet.title, {})[number] = row
    return sheets
