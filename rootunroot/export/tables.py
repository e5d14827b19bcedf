"""Small result tables as text, for the pages, the commands and the report."""

import datetime as dt

import pandas as pd

SHOWN = ("Groups", "Daily totals", "Staffing by day", "Backtest", "Unusual")
"""The tables that are short enough to read. The others are for download."""

_MOST_ROWS = 40
_FORMATS = {"wape": ".1%", "bias": ".1%", "coverage": ".1%", "p_value": ".2g", "rmse": ",.1f"}
_HEADINGS = {"rmse": "RMSE", "wape": "WAPE", "p_value": "p"}


def table_text(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """Headings and cells. Of a long table, only the last rows."""
    headings = [_HEADINGS.get(name, name.replace("_", " ").capitalize()) for name in table.columns]
    rows = table[-_MOST_ROWS:].itertuples(index=False)
    return headings, [
        [_text(name, value) for name, value in zip(table.columns, row, strict=True)] for row in rows
    ]


def caption(name: str, table: pd.DataFrame) -> str:
    return name + f": the last {_MOST_ROWS} of {len(table):,}" * (len(table) > _MOST_ROWS)


def _text(column: str, value: object) -> str:
    if isinstance(value, dt.datetime):
        return f"{value:%a %d %b %Y}"
    if pd.isna(value):
        return ""
    if not isinstance(value, float | int):
        return str(value)
    return format(value, _FORMATS.get(column, ",.0f"))
