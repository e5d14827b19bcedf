"""Controls, each with its label and its line of help."""

from collections.abc import Mapping
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component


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


def segments(name: str, labels: Mapping[Any, str], value: Any) -> dcc.RadioItems:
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
