"""What Compare and Plan give as files, and loading their settings again."""

import base64
from functools import partial

from dash import ALL, Dash, Input, ctx, dcc, html, set_props

from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.export.csv import as_csv
from rootunroot.export.report import report
from rootunroot.export.script import compare_script, plan_script
from rootunroot.export.workbook import workbook

from .. import downloads, fit_panel
from ..callbacks import Changes, callback, states
from ..downloads import SCRIPT, File
from ..inputs import Given
from . import review_controls as controls

_TOPICS_OF_TABLES = {
    "compare": {"Differences": "compare", "Where they differ": "compare", "Groups": "compare"},
    "plan": {
        "Forecast": "forecast",
        "Daily totals": "forecast",
        "Staffing": "staffing",
        "Staffing by day": "staffing",
        "Unusual": "model",
        "Weekday shapes": "model",
        "Variance": "model",
        "Backtest": "backtest",
    },
}
_REPORT, _WORKBOOK, _SETTINGS = "Report (HTML)", "Everything (Excel)", "Settings (JSON)"


def _labels(page: str) -> list[str]:
    tables = (f"{name} (CSV)" for name in _TOPICS_OF_TABLES[page])
    return [_REPORT, _WORKBOOK, *tables, _SETTINGS, SCRIPT]


def menu(page: str) -> html.Details:
    return downloads.menu(page, _labels(page))


def settings_loader(page: str) -> html.Section:
    button = html.Button("Load saved settings")
    # With `accept`, a file of another kind would be dropped without a word.
    load = dcc.Upload(button, id={"settings": page})
    hint = html.P("Save them under Download, for next week's review.", className="help")
    return html.Section(html.Div([load, hint], className="field"))


def register(app: Dash, datasets: Datasets) -> None:
    for page in _TOPICS_OF_TABLES:
        makers = {label: partial(_made, datasets, page, label) for label in _labels(page)}
        downloads.register_menu(app, page, makers, controls.EXPLORED | states(controls.NAMES))

    given = {"load": Input({"settings": ALL}, "contents")}

    @callback(app, {}, given, prevent_initial_call=True)
    def load(_: Given) -> Changes:
        if address := ctx.triggered[0]["value"]:
            set_props(ctx.triggered_id, {"contents": None})  # So that it can be loaded again.
            _show(ReviewSettings.from_text(base64.b64decode(address.partition(",")[2])))
        return {}


def _made(datasets: Datasets, page: str, label: str, given: Given) -> File | str:
    dataset, review = Dataset.from_json(given["dataset"]), controls.review_of(datasets, given)
    if label == SCRIPT and page == "compare":
        return compare_script(dataset, datasets.file_names(dataset), review.comparing)
    if label == SCRIPT:
        return plan_script(dataset, datasets.file_names(dataset), review.plan)
    if label == _SETTINGS:
        return File("settings.json", review.settings.to_text())
    if label == _REPORT:
        return File("report.html", report(review, review.topics()))
    if label == _WORKBOOK:
        return File("review.xlsx", workbook(review, review.topics()))
    name = label.removesuffix(" (CSV)")
    table = review.topic(_TOPICS_OF_TABLES[page][name]).tables[name]
    return File(f"{name.lower().replace(' ', '-')}.csv", as_csv(table))


def _show(settings: ReviewSettings) -> None:
    """The reading options and filters go through the store that their own callbacks watch."""
    own = controls.values(settings.compare, settings.plan)
    shown = {f"review-{name}": value for name, value in own.items()}
    for name, value in {**shown, **fit_panel.values(settings.fit)}.items():
        # A dropdown drops any value that it does not offer.
        set_props(name, {"value": value} | ({"options": value} if name == "review-groups" else {}))
    set_props("saved-settings", {"data": settings.to_text()})
