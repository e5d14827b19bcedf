"""Small result tables as text, for the pages, the commands and the report."""

import datetime as dt
from numbers import Real

import pandas as pd

from rootunroot.analysis.topics.topic import Table

_MOST_ROWS = 60


def heading(table: Table, column: str) -> str:
    spaced = column.replace("_", " ")
    return table.headings.get(column, spaced[:1].upper() + spaced[1:])


def table_text(table: Table) -> tuple[list[str], list[list[str]]]:
    """Headings and cells. Of a long table, only the first rows."""
    columns = list(map(str, table.frame.columns))
    rows = [
        [_text(value, table.formats.get(name)) for name, value in zip(columns, row, strict=True)]
        for row in table.frame[:_MOST_ROWS].itertuples(index=False)
    ]
    return [heading(table, column) for column in columns], rows


def caption(table: Table) -> str:
    if len(table.frame) <= _MOST_ROWS:
        return table.name
    return f"{table.name}: the first {_MOST_ROWS} of {len(table.frame):,}"


def _text(value: object, pattern: str | None) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, dt.date):
        return format(value, pattern or "%a %d %b %Y")
    if isinstance(value, dt.time):
        return format(value, pattern or "%H:%M")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return format(value, pattern or ",.0f") if isinstance(value, Real) else str(value)
