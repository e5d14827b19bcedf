"""The Download menu, and the dialog behind its "Copy as Python", which assets/script.js opens."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import time
from typing import Any

from dash import ALL, Dash, Input, Output, ctx, dcc, html, set_props
from dash.dcc.express import send_bytes

from .callbacks import Changes, callback
from .inputs import Given

SCRIPT = "Copy as Python"


@dataclass(frozen=True)
class File:
    name: str
    content: str | bytes


Makers = Mapping[str, Callable[[Given], File | str]]
"""By each button's label: what makes its file or, as text, its lines of Python."""


def menu(page: str, labels: list[str], *others: html.Button) -> html.Details:
    *files, script = (html.Button(label, id={f"{page}-take": label}) for label in labels)
    buttons = html.Div([*files, *others, script])
    return html.Details(
        [html.Summary("Download"), buttons, dcc.Download(id=f"{page}-file")], className="menu"
    )


def register_menu(app: Dash, page: str, makers: Makers, needs: Mapping[str, Any]) -> None:
    given = {**needs, "take": Input({f"{page}-take": ALL}, "n_clicks")}

    @callback(app, {"file": Output(f"{page}-file", "data")}, given, prevent_initial_call=True)
    def take(given: Given) -> Changes:
        # A button that has just appeared has not been pressed.
        if not (isinstance(ctx.triggered_id, dict) and ctx.triggered[0]["value"]):
            return {}
        made = makers[ctx.triggered_id[f"{page}-take"]](given)
        if isinstance(made, str):
            # With the time, the same lines asked for twice open twice.
            set_props("script", {"data": {"text": made, "asked": time()}})
            return {}
        content = made.content.encode() if isinstance(made.content, str) else made.content
        return {"file": send_bytes(content, f"rootunroot-{made.name}")}


def dialog() -> list[Any]:
    aria: dict[str, Any] = {"aria-label": SCRIPT}
    top = html.Div([html.P(id="script-note"), html.Button("Close", id="script-close")])
    text = html.Pre(id="script-text", tabIndex="0")
    return [html.Dialog([top, text], id="script-dialog", **aria), dcc.Store(id="script")]


def register_dialog(app: Dash) -> None:
    app.clientside_callback(
        "(script) => { window.rootunroot.showScript(script?.text); }", Input("script", "data")
    )
