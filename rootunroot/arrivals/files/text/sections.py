"""A column of dates for a report whose sections have headings such as Date: 2021-03-01."""

import re
from dataclasses import replace

from rootunroot.arrivals.columns.spellings import range_start, spelling_of
from rootunroot.arrivals.files.cells import kind_of
from rootunroot.arrivals.files.table import Table
from rootunroot.arrivals.sql import literal

from .header import distinct_names

_HEADING_CELLS = 2  # A caption and its date, which may share a cell.
_CAPTION = re.compile(r"[^\W\d][^\d:]*: ?|")
_NOTE = "Each row takes its date from the heading above it."


def with_section_dates(table: Table, above: list[list[str]], rows: list[list[str]]) -> Table:
    """The table, with one more column if `rows` have a clock, and only their headings a date.

    `above` are the lines before `rows`, among which the first heading may stand.
    """
    pattern = next(filter(None, map(_heading_pattern, rows)), None)
    if pattern is None or len(table.columns) < _HEADING_CELLS:
        return table
    others = [row for row in rows if not re.match(pattern, _line(row))]
    are_dated = [_has_date(cell) for row in others for cell in row if kind_of(cell) == "time"]
    if any(are_dated) or len(are_dated) <= len(rows) / 2:
        return table
    earlier = [""] + [match[1] for row in above if (match := re.match(pattern, _line(row)))]
    line = "trim(concat_ws(' ', trim(c0), trim(c1)))"
    heading = f"nullif(regexp_extract({line}, {literal(pattern)}, 1), '')"
    date = (
        f"coalesce(last_value({heading} IGNORE NULLS) "
        f"OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), {literal(earlier[-1])})"
    )
    return replace(
        table,
        columns=tuple(distinct_names([*table.columns, "date"], 0)),
        source=f"(SELECT *, {date} AS c{len(table.columns)} FROM {table.source})",
        notes=(*table.notes, _NOTE),
    )


def _line(row: list[str]) -> str:
    return " ".join(row[:_HEADING_CELLS]).strip()


def _has_date(cell: str) -> bool:
    spelling = spelling_of(cell, "dmy") or spelling_of(range_start(cell), "dmy")
    return spelling is not None and spelling.has_date


def _heading_pattern(row: list[str]) -> str | None:
    """What such headings match, with the date as a group. Python and DuckDB both read it."""
    line = _line(row)
    caption = None if any(row[_HEADING_CELLS:]) else _CAPTION.match(line)
    if caption is None or kind_of(date := line[caption.end() :]) != "time":
        return None
    spelling = spelling_of(date, "dmy")
    if spelling is None or spelling.has_clock:
        return None
    pieces = re.findall(r"(\d+)|([^\W\d]+)|(.)", date)
    shape = ("[0-9]+" if n else "[^0-9 ]+" if word else re.escape(mark) for n, word, mark in pieces)
    return f"^{re.escape(caption[0])}({''.join(shape)})$"
