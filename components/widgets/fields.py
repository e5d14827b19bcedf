"""Controls, each with its label and its line of help."""

from collections.abc import Mapping
from typing import Any

from dash import Dash, Input, dcc, html
from dash.development.base_component import Component

from rootunroot.limits import limit


def options(labels: Mapping[Any, str]) -> list[Any]:
    return [{"label": label, "value": value} for value, label in labels.items()]


def field(name: str, label: str, help_text: str, *controls: Component, **props: Any) -> html.Div:
    aria: dict[str, Any] = {"aria-labelledby": f"{name}-label", "aria-describedby": f"{name}-help"}
    return html.Div(
        [
            html.Label(label, id=f"{name}-label", htmlFor=name),
            *controls,
            html.P(help_text, id=f"{name}-help", className="help"),
        ],
        id=f"{name}-field",
        className=f"field {props.pop('kind', '')}",
        role="group",
        **aria,
        **props,
    )


def dropdown(name: str, labels: Mapping[Any, str], value: Any = None, **props: Any) -> dcc.Dropdown:
    settings = {"clearable": False, "searchable": False, "maxHeight": 320, **props}
    return dcc.Dropdown(options(labels), value, id=name, **settings)


def segments(name: str | dict[str, str], labels: Mapping[Any, str], value: Any) -> dcc.RadioItems:
    return dcc.RadioItems(options(labels), value, id=name, inline=True, className="segments")


def number(name: str, value: float | None = None) -> dcc.Input:
    return dcc.Input(value, id=name, type="number", step="any", debounce=True, className="number")


def dial(name: str, label: str, help_text: str) -> html.Div:
    """A slider with a box for an exact value. An empty box means automatic."""
    slider = dcc.Slider(
        0,
        1,
        1,
        id=f"{name}-slider",
        value=0,
        marks=None,
        updatemode="drag",
        allow_direct_input=False,
    )
    auto = html.Button("Auto", id=f"{name}-auto", className="auto", title="Choose it automatically")
    return field(name, label, help_text, number(name), auto, slider, kind="dial")


def fold(title: str, *children: Component, **props: Any) -> html.Details:
    return html.Details([html.Summary(title), *children], className="fold", **props)


def drop_zone(page: str = "") -> html.Div:
    """Where files go in, and their progress. assets/upload.js finds the rest by `data-prefix`."""
    prefix = f"{page}-" * bool(page)
    data: dict[str, Any] = {"data-limit": limit("upload_bytes"), "data-prefix": prefix}
    label = [
        html.Strong("Drop files here"),
        html.Span("or choose, or paste: CSV, Excel, zip and more"),
    ]

    def progress(name: str, text: str, cancel: str) -> html.Div:
        parts = [
            html.Progress(),
            html.Span(text),
            html.Button("Cancel", id=prefix + cancel, className="quiet"),
        ]
        return html.Div(parts, id=prefix + name, className="progress", hidden=True, role="status")

    parts = [
        html.Button(label, id=f"{prefix}choose-files", className="dropzone", **data),
        progress("uploading", "", "cancel-upload"),
        progress("reading", "Reading", "cancel-reading"),
        dcc.Store(id=f"{prefix}uploaded"),
    ]
    return html.Div(parts, className="loader")


def summary(prefix: str = "") -> html.Div:
    """A page's headline, and its finding in plain words."""
    badge = html.Span("Simulated", id=f"{prefix}badge", className="badge", hidden=True)
    headline = html.H2([html.Span("Loading", id=f"{prefix}headline"), badge])
    return html.Div(
        [headline, html.P(id=f"{prefix}finding", className="finding")],
        className="summary",
        role="status",
    )


def show_link(app: Dash, store: str) -> None:
    """Keep the address at the link in `store` whenever that link's page is the one shown."""
    app.clientside_callback(
        "(link) => window.rootunroot.showLink(link)",
        Input(store, "data", allow_optional=True),
        Input("address", "pathname"),
    )
