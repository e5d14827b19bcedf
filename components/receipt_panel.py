"""What was read: the receipt, the first rows, and a control for each guess."""

from dataclasses import replace
from typing import Any

from dash import html
from dash.development.base_component import Component

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.reading import NONE, Reading
from rootunroot.arrivals.calls.table import Layout
from rootunroot.arrivals.columns.zones import zone_names

from .widgets.fields import dropdown, field, options

CONTROLS = tuple(
    f"read-{name}"
    for name in (
        "time",
        "count",
        "id",
        "sheet",
        "day_first",
        "decimal",
        "timezone",
        "keep_midnight",
    )
)
WITH_CHOICES = CONTROLS[:4]

_GUESS = "guess"
_ANSWERS: dict[str, dict[str, Any]] = {
    "day_first": {_GUESS: None, "day": True, "month": False},
    "decimal": {_GUESS: None, ".": ".", ",": ","},
    "keep_midnight": {_GUESS: False, "keep": True},
}


def layout() -> html.Div:
    zones = {name: name.replace("_", " ") for name in zone_names().values()}
    guesses = [
        field(
            "read-time",
            "Time",
            "One column, or a date and a clock.",
            dropdown("read-time", {}, multi=True, searchable=True),
        ),
        field(
            "read-count", "Count", "For a file with a row an interval.", dropdown("read-count", {})
        ),
        field(
            "read-id",
            "Merge rows by",
            "Rows that share this value count once.",
            dropdown("read-id", {}),
        ),
        field(
            "read-sheet",
            "Sheet",
            "Of a workbook, or a file in an archive.",
            dropdown("read-sheet", {}, placeholder="Only one"),
        ),
        field(
            "read-day_first",
            "Date order",
            "How to read 03/04/2021.",
            dropdown(
                "read-day_first",
                {_GUESS: "Work it out", "day": "Day first", "month": "Month first"},
            ),
        ),
        field(
            "read-decimal",
            "Decimal mark",
            "How to read 1,234.",
            dropdown("read-decimal", {_GUESS: "Work it out", ".": "Point", ",": "Comma"}),
        ),
        field(
            "read-timezone",
            "Time zone",
            "Converts stamps that have an offset.",
            dropdown(
                "read-timezone", zones, clearable=True, searchable=True, placeholder="As written"
            ),
        ),
        field(
            "read-keep_midnight",
            "A pile at 00:00:00",
            "Often stands for unknown times.",
            dropdown("read-keep_midnight", {_GUESS: "Set it aside", "keep": "Count it"}),
        ),
    ]
    files = [
        html.Ul(id="files", className="files"),
        html.Button("Delete my uploads", id="delete", className="danger"),
        html.P("Otherwise the server deletes them after 24 hours unused.", className="help"),
    ]
    return html.Div(
        [
            html.Section([html.H3("Receipt"), html.Dl(id="receipt", className="receipt")]),
            html.Section([html.H3("Files"), *files], id="files-card"),
            html.Section(
                [html.H3("How it is read"), html.Div(guesses, className="guesses")],
                id="guesses-card",
                className="wide",
            ),
            html.Section(
                [html.H3("First rows"), html.Div(id="preview", className="scroll", tabIndex="0")],
                className="wide",
            ),
        ],
        id="data-view",
        className="cards",
        hidden=True,
    )


def changed(reading: Reading, layout: Layout, control: str, value: Any) -> Reading:
    name = control.removeprefix("read-")
    if name == "time":
        return replace(reading, time=layout.time_after_picking(value or []), count=None, id=None)
    if name == "sheet":
        return Reading(sheet=value, timezone=reading.timezone)
    answer: Any = _ANSWERS[name].get(value) if name in _ANSWERS else value
    return replace(reading, **{name: answer})


def values(reading: Reading, layout: Layout) -> list[Any]:
    """What each of CONTROLS shows."""
    shown = {
        name: next(k for k, v in answers.items() if v == getattr(reading, name))
        for name, answers in _ANSWERS.items()
    }
    sheet = layout.sheets[0] if len(layout.sheets) == 1 and layout.sheet_choices else None
    shown |= {"time": layout.time, "count": layout.count or NONE, "id": layout.id or NONE}  # type: ignore[dict-item]
    return [
        {**shown, "sheet": sheet, "timezone": reading.timezone}[c.removeprefix("read-")]
        for c in CONTROLS
    ]


def choices(layout: Layout) -> list[Any]:
    columns = {name: name for name in layout.columns}
    return [
        options({name: name for name in layout.time_choices}),
        options({NONE: "None: a row is one arrival", **columns}),
        options({NONE: "Nothing", **columns}),
        options({name: name for name in layout.sheet_choices}),
    ]


def receipt(arrivals: Arrivals) -> list[Component]:
    return [
        part for label, text in arrivals.receipt.lines() for part in (html.Dt(label), html.Dd(text))
    ]


def preview(layout: Layout) -> html.Table:
    names = layout.columns[: len(layout.preview[0])]
    styles = ["used" if name in (*layout.time, layout.count, layout.id) else "" for name in names]

    def row(cell: Any, texts: list[str]) -> html.Tr:
        return html.Tr(
            [cell(text, className=style) for text, style in zip(texts, styles, strict=True)]
        )

    return html.Table(
        [html.Thead(row(html.Th, names)), html.Tbody([row(html.Td, r) for r in layout.preview])]
    )
