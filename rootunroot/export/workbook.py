"""An Excel workbook: a sheet a table, with real dates, times and numbers."""

import datetime as dt
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

from rootunroot.analysis.review import Review, Topic


def workbook(review: Review, topics: Sequence[Topic]) -> bytes:
    buffer = io.BytesIO()
    # Text stays text, even where it looks like a formula or a link.
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(buffer, options) as book:
        patterns = {
            "date": "ddd yyyy-mm-dd",
            "stamp": "yyyy-mm-dd hh:mm",
            "time": "hh:mm",
            "number": "#,##0.0##",
        }
        styles = {
            name: book.add_format({"num_format": pattern}) for name, pattern in patterns.items()
        }
        styles["header"] = book.add_format({"bold": True, "bottom": 1})

        def add(
            name: str,
            header: Sequence[str],
            rows: Iterable[Sequence[Any]],
            widths: Sequence[int] = (),
        ) -> None:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, header, styles["header"])
            sheet.freeze_panes(1, 0)
            for column, label in enumerate(header):
                sheet.set_column(
                    column, column, widths[column] if widths else max(len(label) + 3, 16)
                )
            for number, row in enumerate(rows, start=1):
                for column, value in enumerate(row):
                    _write(sheet, number, column, value, styles)

        add(
            "Findings",
            ["topic", "finding"],
            ((t.title, text) for t in topics for text in t.sentences),
            (46, 160),
        )
        for topic in topics:
            for name, table in topic.tables.items():
                add(name, list(table.columns), table.itertuples(index=False))
        add("Receipt", ["item", "value"], review.receipt_lines(), (14, 100))
        add("Settings", ["setting", "value"], review.settings_lines(), (28, 60))
    return buffer.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any, styles: dict[str, Any]) -> None:
    if isinstance(value, str):
        sheet.write_string(row, column, value)
    elif isinstance(value, dt.datetime):
        sheet.write_datetime(
            row, column, value, styles["stamp" if value.hour or value.minute else "date"]
        )
    elif isinstance(value, dt.time):
        sheet.write_datetime(row, column, value, styles["time"])
    elif value is not None and math.isfinite(value):
        is_plain = float(value).is_integer() or abs(value) < 0.01
        sheet.write_number(row, column, value, None if is_plain else styles["number"])
