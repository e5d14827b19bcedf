"""The dialog behind "Copy as Python". assets/script.js opens it."""

from time import time
from typing import Any

from dash import Dash, Input, dcc, html, set_props

LABEL = "Copy as Python"


def layout() -> list[Any]:
    aria: dict[str, Any] = {"aria-label": LABEL}
    close = html.Button("Close", id="script-close")
    return [
        html.Dialog(
            [html.Div([html.P(id="script-note"), close]), html.Pre(id="script-text", tabIndex="0")],
            id="script-dialog",
            **aria,
        ),
        dcc.Store(id="script"),
    ]


def register(app: Dash) -> None:
    app.clientside_callback(
        "(script) => { window.rootunroot.showScript(script?.text); }", Input("script", "data")
    )


def show_script(text: str) -> None:
    # With the time, the same lines asked for twice open twice.
    set_props("script", {"data": {"text": text, "asked": time()}})
