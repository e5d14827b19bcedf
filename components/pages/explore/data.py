"""What was read: the receipt, the files, the first rows, and a control for each guess."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from dash import html
from dash.development.base_component import Component

from rootunroot.arrivals.calls.reading import NONE, Reading
from rootunroot.arrivals.columns.zones import zone_names

from ...server.actions import loading
from ...server.visit import Props, Visit
from ...widgets.control import Control, Group, attempt
from ...widgets.controls import Box, Choice, Several
from ...widgets.fields import button

_MOST_OUTCOMES_LISTED = 100
_WORK_IT_OUT = {None: "Work it out"}


class _Rereading:
    """A way of reading that fails is refused, and the data stays as it was."""

    def store(self, visit: Visit, values: dict[str, Any]) -> None:
        reading = visit.settings.reading.changed(**values)
        with loading(visit, "calls") as change:
            change.change(visit.state.calls, reading)


@dataclass(frozen=True)
class _Choice(_Rereading, Choice):
    is_segments: bool | None = False


@dataclass(frozen=True)
class _Several(_Rereading, Several):
    pass


@dataclass(frozen=True)
class _Box(_Rereading, Box):
    kind: str = "wide"


@dataclass(frozen=True)
class _Time(_Several):
    def put(self, visit: Visit, value: Any) -> None:
        picked = Reading(answered=value).answered  # Any number of texts, checked.
        super().put(visit, list(visit.whole.layout.time_after_picking(picked) if picked else ()))


def _columns(name: str, nothing: str, visit: Visit) -> Mapping[Any, str]:
    """With what was worked out named, so that a guess and a choice can be told apart."""
    layout = visit.whole.layout
    found = getattr(layout if hasattr(layout, name) else layout.service, name)
    guess = "Work it out" if getattr(visit.settings.reading, name) else f"Found: {found or 'none'}"
    return {None: guess, NONE: nothing, **{column: column for column in layout.columns}}


def _outcomes(visit: Visit) -> Mapping[str, str]:
    column = visit.whole.layout.service.outcome
    groups = visit.whole.rows.groups(column) if column else []
    return {label: f"{label} ({rows:,})" for label, rows in groups[:_MOST_OUTCOMES_LISTED]}


def _sheets(visit: Visit) -> Mapping[Any, str]:
    return {**_WORK_IT_OUT, **{name: name for name in visit.whole.layout.sheet_choices}}


def _guess(name: str) -> Control:
    """The control for one reading option."""
    shown = Reading.shown()[name]
    if name == "time":
        return _Time(
            "reading",
            name,
            choices=lambda visit: {column: column for column in visit.whole.layout.time_choices},
            in_use=lambda visit: visit.whole.layout.time,
        )
    if name in ("answered", "abandoned"):
        return _Several("reading", name, choices=_outcomes)
    if name == "sheet":
        return _Choice("reading", name, choices=_sheets, clears=("time", "count", "id"))
    if name == "timezone":
        zones = {zone: zone.replace("_", " ") for zone in zone_names().values()}
        unconverted = {None: "As written", NONE: "Each stamp on its own clock"}
        return _Choice("reading", name, choices={**unconverted, **zones})
    if shown.metavar == "COLUMN":
        nothing = "None: a row is one arrival" if name == "count" else "None"
        return _Choice("reading", name, choices=partial(_columns, name, nothing))
    if shown.choices or bool in Reading.types_of(name):
        choices = shown.choices or {True: "Yes", False: "No"}
        is_open = Reading().written_value(name) is None
        return _Choice("reading", name, choices={**_WORK_IT_OUT, **choices} if is_open else choices)
    return _Box("reading", name)


GUESSES = [_guess(name) for name in Reading.shown()]


def layout() -> html.Div:
    guesses = html.Div([guess.layout() for guess in GUESSES], className="guesses")
    preview = html.Div(id="preview", className="scroll", tabIndex="0")
    cards = [
        html.Section([html.H3("Receipt"), html.Dl(id="receipt", className="receipt")]),
        html.Section([html.H3("Files"), html.Ul(id="files", className="files")], id="files-card"),
        html.Section([html.H3("First rows"), preview], className="wide"),
        html.Section([html.H3("How it is read"), guesses], id="guesses-card", className="wide"),
    ]
    return html.Div(cards, id="data-view", className="cards")


def show(visit: Visit) -> Props:
    """Even where no curve can be fitted, since the cause may well lie here."""
    has_files = bool(visit.state.calls)
    return {
        "receipt.children": attempt(_receipt, visit, []),
        "files.children": attempt(_files, visit, []),
        "preview.children": attempt(_preview, visit, None),
        "files-card.hidden": not has_files,
        "guesses-card.hidden": not has_files,
        **(Group(GUESSES).show(visit) if has_files else {}),
    }


def _receipt(visit: Visit) -> list[Component]:
    lines = visit.arrivals.receipt.lines()
    return [part for label, text in lines for part in (html.Dt(label), html.Dd(text))]


def _files(visit: Visit) -> list[Component]:
    items: list[Component] = []
    names = visit.datasets.file_names(visit.state.dataset())
    for key, name in zip(visit.state.calls, names, strict=True):
        aria: dict[str, Any] = {"aria-label": f"Remove {name}"}
        remove = button("Remove", "remove", key, className="quiet", **aria)
        items.append(html.Li([html.Span(name), remove]))
    return items


def _preview(visit: Visit) -> html.Table | None:
    layout = visit.whole.layout
    names = layout.columns[: len(layout.preview[0])]
    styles = ["used" if name in (*layout.time, layout.count, layout.id) else "" for name in names]

    def row(cell: Any, texts: list[str]) -> html.Tr:
        return html.Tr(
            [cell(text, className=style) for text, style in zip(texts, styles, strict=True)]
        )

    return html.Table(
        [html.Thead(row(html.Th, names)), html.Tbody([row(html.Td, r) for r in layout.preview])]
    )
