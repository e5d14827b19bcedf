"""Loading data: the drop zone, and every change to the data set or to how it is read."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, Output, ctx, dcc, html, no_update, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from rootunroot.analysis.examples import EXAMPLES
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.settings.links import from_explore_link
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.errors import InputError, Question

from . import fit_panel, receipt_panel
from .callbacks import Changes, callback, inputs, states
from .config import Preload
from .inputs import Given
from .widgets.fields import drop_zone, dropdown, field


def loader() -> html.Section:
    return html.Section(
        [
            drop_zone(),
            field(
                "example",
                "Example",
                "Simulated data, until you load your own.",
                dropdown(
                    "example", {name: example.label for name, example in EXAMPLES.items()}, "calls"
                ),
            ),
            dcc.Store(id="pending"),
        ]
    )


def messages() -> html.Div:
    return html.Div(id="data-message", role="alert")


def register(app: Dash, datasets: Datasets, preload: Preload | None) -> None:
    changes = {
        "dataset": Output("dataset", "data"),
        "pending": Output("pending", "data"),
        "message": Output("data-message", "children"),
        "files": Output("files", "children"),
        "preview": Output("preview", "children"),
        "no_files": [Output(name, "hidden") for name in ("files-card", "guesses-card")],
        "no_example": Output("example-field", "hidden"),
        "example": Output("example", "value"),
        "choices": [Output(name, "options") for name in receipt_panel.WITH_CHOICES],
        "reading": [Output(name, "value") for name in receipt_panel.CONTROLS],
    }
    given = {
        **inputs(["uploaded", "opened-at", "saved-settings"], "data"),
        **inputs(["example", *receipt_panel.CONTROLS]),
        # Dash drops a callback's pending answer when it is called again, which cancels it.
        **inputs(["delete", "cancel-reading"], "n_clicks"),
        "buttons": Input({"action": ALL, "value": ALL}, "n_clicks"),
        **states(["dataset", "pending"], "data"),
    }

    @callback(app, changes, given, running=[(Output("reading", "hidden"), False, True)])
    def change_data(given: Given) -> Changes:
        trigger = None if ctx.triggered_id == "opened-at" else ctx.triggered_id
        if isinstance(trigger, dict) and not ctx.triggered[0]["value"]:
            raise PreventUpdate  # A button that has just appeared has not been pressed.
        change = _Change(datasets, given)
        change.apply(trigger, preload)
        return change.outputs(is_first=trigger is None)


class _Change:
    """One attempt to change the data. If it fails, what was loaded stays."""

    def __init__(self, datasets: Datasets, given: Given) -> None:
        self.datasets, self.given = datasets, given
        self.complaints: list[str] = []
        self.question: Question | None = None
        self.pending: dict[str, Any] | None = None
        self.current = Dataset()
        self.start: str | None = None
        """Settings from a link, which travel with the data set to the filters."""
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
            self.complaints.append(str(error).replace(" with --time", " under Data"))
            for key in set(wanted.tables) - set(self.current.tables):
                self.datasets.without(wanted, key)

    def _wanted(self, trigger: Any, preload: Preload | None) -> Dataset:
        given, current = self.given, self.current
        path, search = given["opened-at"] or ("", "")
        if trigger is None and path == "/" and search:
            return self._linked(search)
        if trigger is None and preload and not given["dataset"]:
            return self.datasets.from_files(preload.files, preload.reading)
        if trigger == "uploaded" and given["uploaded"]:
            self.complaints += given["uploaded"]["errors"]
            if not given["uploaded"]["tables"]:
                return current
            owner, tables = given["uploaded"]["owner"], given["uploaded"]["tables"]
            self.current = replace(current, owner=owner)
            wanted, complaints = self.datasets.with_uploads(current, owner, tables)
            self.complaints += complaints
            return wanted
        if trigger == "saved-settings" and given["saved-settings"] and current.tables:
            return replace(
                current, reading=ReviewSettings.from_text(given["saved-settings"]).reading
            )
        if trigger == "example":
            return Dataset(current.owner, example=str(given["example"]))
        if trigger == "delete":
            self.datasets.delete_all(current.owner)
            return Dataset(example=current.example)
        if trigger in receipt_panel.CONTROLS:
            layout = self.datasets.open(current).layout
            return replace(
                current,
                reading=receipt_panel.changed(current.reading, layout, trigger, given[trigger]),
            )
        return (
            self._pressed(trigger["action"], trigger["value"])
            if isinstance(trigger, dict)
            else current
        )

    def _linked(self, search: str) -> Dataset:
        if self.current.tables:
            raise InputError(
                "Your upload stays loaded. Open the link in a new tab to see its example."
            )
        dataset, settings = from_explore_link(search, self.datasets)
        for name, value in fit_panel.values(settings.fit).items():
            set_props(name, {"value": value})
        self.start = settings.to_text()
        return replace(dataset, owner=self.current.owner)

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
        return {
            "dataset": {**dataset.to_json(), "start": self.start}
            if is_first or dataset != self.before
            else no_update,
            "pending": self.pending,
            "message": self._message(),
            "files": [
                _file(key, name) for key, name in zip(dataset.tables, layout.files, strict=False)
            ],
            "preview": receipt_panel.preview(layout),
            "no_files": [not dataset.tables] * 2,
            "no_example": bool(dataset.tables),
            "example": dataset.example,
            "choices": receipt_panel.choices(layout),
            "reading": receipt_panel.values(dataset.reading, layout),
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
