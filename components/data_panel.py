"""Loading data: the drop zone, the loaded files, their receipt and the choice of columns."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from rootunroot.analysis.datasets import Dataset, Datasets
from rootunroot.analysis.examples import EXAMPLES
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.options import NONE, Question, Reading
from rootunroot.core.errors import InputError
from rootunroot.core.limits import limit

from .config import Preload
from .controls import dropdown, field, fold, options

_READING_CONTROLS = ("read-time", "read-count", "read-id", "read-order")
_ORDERS = {"guess": "Work it out", "day": "Day first", "month": "Month first"}
_DAY_FIRST = {"guess": None, "day": True, "month": False}


def loader() -> html.Section:
    limits: dict[str, Any] = {"data-limit": limit("upload_bytes")}
    return html.Section(
        [
            html.Button(
                [
                    html.Strong("Drop files here"),
                    html.Span("or choose them: CSV or text, as exported"),
                ],
                id="choose-files",
                className="dropzone",
                **limits,
            ),
            html.Div(
                [html.Progress(max="1"), html.Span()], id="uploading", hidden=True, role="status"
            ),
            html.Div(
                [html.Progress(), html.Span("Reading")], id="reading", hidden=True, role="status"
            ),
            field(
                "example",
                "Example",
                "Simulated data, until you load your own.",
                dropdown(
                    "example", {name: example.label for name, example in EXAMPLES.items()}, "calls"
                ),
            ),
            dcc.Store(id="dataset", storage_type="session"),
            dcc.Store(id="pending"),
            dcc.Store(id="uploaded"),
        ]
    )


def details() -> html.Details:
    return fold(
        "Files and columns",
        html.Ul(id="files", className="files"),
        html.Dl(id="receipt", className="receipt"),
        field(
            "read-time",
            "Time",
            "One column of stamps or numbers, or a date and a clock column.",
            dropdown("read-time", {}, multi=True, searchable=True, debounce=True),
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
            "read-order", "Date order", "How to read 03/04/2021.", dropdown("read-order", _ORDERS)
        ),
        html.Button("Delete my uploads", id="delete", className="danger"),
        html.P("Otherwise the server deletes them after 24 hours unused.", className="help"),
        id="data-details",
        hidden=True,
    )


def messages() -> html.Div:
    return html.Div(id="data-message", role="alert")


def register(app: Dash, datasets: Datasets, preload: Preload | None) -> None:
    @app.callback(
        output={
            "dataset": Output("dataset", "data"),
            "pending": Output("pending", "data"),
            "message": Output("data-message", "children"),
            "files": Output("files", "children"),
            "receipt": Output("receipt", "children"),
            "no_files": Output("data-details", "hidden"),
            "no_example": Output("example-field", "hidden"),
            "example": Output("example", "value"),
            "choices": [Output(name, "options") for name in _READING_CONTROLS[:3]],
            "reading": [Output(name, "value") for name in _READING_CONTROLS],
        },
        inputs={
            "given": {
                "uploaded": Input("uploaded", "data"),
                "example": Input("example", "value"),
                "delete": Input("delete", "n_clicks"),
                "buttons": Input({"action": ALL, "value": ALL}, "n_clicks"),
                **{name: Input(name, "value") for name in _READING_CONTROLS},
                "dataset": State("dataset", "data"),
                "pending": State("pending", "data"),
            }
        },
        running=[(Output("reading", "hidden"), False, True)],
    )
    def change_data(given: dict[str, Any]) -> dict[str, Any]:
        trigger = ctx.triggered_id
        if isinstance(trigger, dict) and not ctx.triggered[0]["value"]:
            raise PreventUpdate  # A button that has just appeared has not been pressed.
        change = _Change(datasets, given)
        change.apply(trigger, preload)
        return change.outputs(is_first=trigger is None)


class _Change:
    """One attempt to change the data. If it fails, what was loaded stays."""

    def __init__(self, datasets: Datasets, given: dict[str, Any]) -> None:
        self.datasets, self.given = datasets, given
        self.complaints: list[str] = []
        self.question: Question | None = None
        self.pending: dict[str, Any] | None = None
        self.current = Dataset()
        try:
            self.current = Dataset.from_json(given["dataset"])
        except InputError as error:
            self.complaints.append(str(error))
        self.before = self.current

    def apply(self, trigger: Any, preload: Preload | None) -> None:
        wanted = self.current
        try:
            wanted = self._wanted(trigger, preload)
            self.datasets.open(wanted)
            self.current = wanted
        except Question as question:
            self.question = question
            self.pending = {
                "dataset": wanted.to_json(),
                "field": question.field,
                "answers": list(question.choices.values()),
            }
        except InputError as error:
            self.complaints.append(str(error).replace(" with --time", ""))
            for key in set(wanted.tables) - set(self.current.tables):
                self.datasets.without(wanted, key)

    def _wanted(self, trigger: Any, preload: Preload | None) -> Dataset:
        given, current = self.given, self.current
        if trigger is None and preload and not given["dataset"]:
            return self.datasets.from_files(preload.files, preload.reading)
        if trigger == "uploaded":
            self.complaints += map(str, given["uploaded"]["errors"])
            if not given["uploaded"]["tables"]:
                return current
            owner, tables = given["uploaded"]["owner"], given["uploaded"]["tables"]
            self.current = replace(current, owner=owner)
            wanted, complaints = self.datasets.with_uploads(current, owner, tables)
            self.complaints += complaints
            return wanted
        if trigger == "example":
            return Dataset(current.owner, example=given["example"])
        if trigger == "delete":
            self.datasets.delete_all(current.owner)
            return Dataset(example=current.example)
        if trigger in _READING_CONTROLS:
            return replace(current, reading=self._reading(trigger))
        return self._pressed(trigger["action"], trigger["value"]) if trigger else current

    def _reading(self, control: str) -> Reading:
        reading, value = self.current.reading, self.given[control]
        if control == "read-time":
            time = self.datasets.open(self.current).layout.time_after_picking(value or [])
            return Reading(time, day_first=reading.day_first, decimal=reading.decimal)
        if control == "read-order":
            return replace(reading, day_first=_DAY_FIRST.get(value))
        return (
            replace(reading, count=value) if control == "read-count" else replace(reading, id=value)
        )

    def _pressed(self, action: str, value: Any) -> Dataset:
        if action == "remove":
            self.current = self.datasets.without(self.current, value)
        elif action == "answer" and (pending := self.given["pending"]):
            asked = Dataset.from_json(pending["dataset"])
            answer = {pending["field"]: pending["answers"][value]}
            return replace(asked, reading=replace(asked.reading, **answer))
        return self.current

    def outputs(self, is_first: bool) -> dict[str, Any]:
        try:
            arrivals = self.datasets.open(self.current)
        except InputError as error:
            if not self.question:
                self.complaints.append(str(error))
            self.current = Dataset(self.current.owner)
            arrivals = self.datasets.open(self.current)
        dataset, layout = self.current, arrivals.layout
        columns = {name: name for name in layout.columns}
        order = next(key for key, first in _DAY_FIRST.items() if first == dataset.reading.day_first)
        return {
            "dataset": dataset.to_json() if is_first or dataset != self.before else no_update,
            "pending": self.pending,
            "message": self._message(),
            "files": [
                _file(key, name) for key, name in zip(dataset.tables, layout.files, strict=False)
            ],
            "receipt": _receipt(arrivals),
            "no_files": not dataset.tables,
            "no_example": bool(dataset.tables),
            "example": dataset.example,
            "choices": [
                options({name: name for name in layout.time_choices}),
                options({NONE: "None: each row is one arrival", **columns}),
                options({NONE: "Nothing", **columns}),
            ],
            "reading": [layout.time, layout.count or NONE, layout.id or NONE, order],
        }

    def _message(self) -> Component | None:
        texts = [html.P(text) for text in dict.fromkeys(self.complaints)]
        answers = []
        if self.question:
            texts.append(html.P(self.question.question))
            answers = [_button(label, "answer", i) for i, label in enumerate(self.question.choices)]
        if not texts:
            return None
        close = _button("Cancel" if answers else "Close", "dismiss", 0, className="quiet")
        body = html.Div([*texts, html.Div(answers, className="answers")])
        return html.Div([body, close], className=f"message {'question' if answers else 'error'}")


def _button(label: str, action: str, value: str | int, **props: Any) -> html.Button:
    return html.Button(label, id={"action": action, "value": value}, **props)


def _file(key: str, name: str) -> html.Li:
    aria: dict[str, Any] = {"aria-label": f"Remove {name}"}
    return html.Li([html.Span(name), _button("Remove", "remove", key, className="quiet", **aria)])


def _receipt(arrivals: Arrivals) -> list[Component]:
    return [
        part for label, text in arrivals.receipt.lines() for part in (html.Dt(label), html.Dd(text))
    ]
