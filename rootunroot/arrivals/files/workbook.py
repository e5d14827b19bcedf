"""Excel and OpenDocument workbooks: a table for each sheet, found as it would be in text."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .dialect import Dialect
from .table import Table
from .text import text_table

_ROWS_A_BLOCK = 2000
_BREAKS_A_CELL = re.compile(r'[\t\n\r"]')


def workbook_tables(name: str, path: Path, folder: Path) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    tables, problems = [], []
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for index, about in enumerate(book.sheets_metadata):
            sheet = (
                book.get_sheet_by_index(index, load_merged_cells=False)
                if about.visible == SheetVisibleEnum.Visible
                else None
            )
            if sheet is None or not sheet.height:
                continue
            enforce_limit("columns", sheet.width, "The sheet")
            blocks, dialect = _as_text(iter(sheet.iter_rows())), Dialect("\t", sheet.width - 1)
            try:
                table = text_table(
                    name, next(blocks), blocks, folder / f"sheet{index}", dialect=dialect
                )
            except InputError as error:
                problems.append(error)
            else:
                tables.append(replace(table, sheet=about.name))
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except CalamineError:
        raise InputError("This is damaged, or is not a workbook. Export the table again.") from None
    if not tables:
        raise problems[0] if problems else InputError("The workbook is empty.")
    return tables


def _as_text(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    while block := list(islice(rows, _ROWS_A_BLOCK)):
        yield "".join("\t".join(map(_cell, row)) + "\n" for row in block)


def _cell(value: object) -> str:
    """As it would be typed. Times are stored as fractions of a day, so they are rounded."""
    if isinstance(value, str):
        return _BREAKS_A_CELL.sub(lambda match: "'" if match[0] == '"' else " ", value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02d}:{minutes % 60:02d}:{seconds:02d}"
    if isinstance(value, dt.datetime):
        return (value + dt.timedelta(milliseconds=5)).isoformat(" ", "seconds")
    if isinstance(value, dt.time):
        return _cell(dt.datetime.combine(dt.date.min, value))[-8:]
    # A stamp at midnight comes back as a bare date, and a column of midnights is read as dates.
    return f"{value} 00:00:00" if isinstance(value, dt.date) else str(value)
