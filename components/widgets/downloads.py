"""The Download menu. All that it gives is made from the same state as the screen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dash import dcc, html
from dash.dcc.express import send_bytes

from rootunroot.analysis.settings.file import settings_text
from rootunroot.analysis.topics import findings_of
from rootunroot.analysis.topics.topic import Table, Topic
from rootunroot.export.csv import as_csv
from rootunroot.export.report import report
from rootunroot.export.script import topic_script
from rootunroot.export.workbook import workbook

from ..server.visit import Visit
from .fields import button

SCRIPT, SETTINGS = "Copy as Python", "Settings (JSON)"

Downloads = dict[str, Callable[[], dict[str, Any]]]
"""By each button's label, what makes its effect."""


def file(name: str, content: str | bytes) -> dict[str, Any]:
    data = content.encode() if isinstance(content, str) else content
    return {"file": send_bytes(data, f"rootunroot-{name}")}


def settings_file(visit: Visit) -> dict[str, Any]:
    return file("settings.json", settings_text(visit.settings))


def _table_file(table: Table) -> dict[str, Any]:
    return file(f"{table.name.lower().replace(' ', '-')}.csv", as_csv(table.frame))


def of_topic(visit: Visit, topic: Topic, others: Downloads | None = None) -> Downloads:
    """The whole review, and then the topic's own tables and lines of Python."""
    dataset = visit.state.dataset()
    return {
        "Report (HTML)": lambda: file("report.html", report(findings_of(visit.review))),
        "Everything (Excel)": lambda: file("review.xlsx", workbook(findings_of(visit.review))),
        **{f"{table.name} (CSV)": partial(_table_file, table) for table in topic.tables()},
        **(others or {}),
        SETTINGS: partial(settings_file, visit),
        SCRIPT: lambda: {"script": topic_script(visit.datasets, dataset, topic)},
    }


def menu() -> html.Details:
    parts = [html.Summary("Download"), html.Div(id="downloads")]
    return html.Details(parts, id="menu", className="menu")


def buttons(downloads: Downloads) -> list[html.Button]:
    return [button(label, "download", label) for label in downloads]


def frame_parts() -> list[Any]:
    """What saves a file, and the dialog that assets/script.js opens."""
    aria: dict[str, Any] = {"aria-label": SCRIPT}
    top = html.Div([html.P(id="script-note"), html.Button("Close", id="script-close")])
    text = html.Pre(id="script-text", tabIndex="0")
    return [html.Dialog([top, text], id="script-dialog", **aria), dcc.Download(id="file")]
