"""Choosing other curves to draw, and their key with each one's errors."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from rootunroot.analysis.examples import Example
from rootunroot.analysis.explore import Exploration
from rootunroot.analysis.overlays import Overlay, errors, overlays
from rootunroot.plot.theme import Theme

from .fit_panel import SMOOTHER_LABELS
from .inputs import Given
from .widgets.fields import dropdown, field, fold, options

INPUTS = ("second", "extras")

_EXTRAS = {
    "day": "Range for a single day",
    "kernel": "Ordinary kernel estimate",
    "truth": "True density",
}


def layout() -> html.Details:
    return fold(
        "Overlays",
        field(
            "second",
            "Second smoother",
            "At its automatic amount, with no weights.",
            dropdown("second", SMOOTHER_LABELS, clearable=True, placeholder="None"),
        ),
        field(
            "extras",
            "Also draw",
            "Simulated data has a known truth, which gives each curve's errors.",
            dcc.Checklist(options(_EXTRAS), ["day"], id="extras", className="ticks"),
        ),
    )


def choices(result: Exploration, example: Example | None) -> list[Any]:
    possible = {
        "day": bool(result.minutes and result.fit.days),
        "kernel": True,
        "truth": bool(example),
    }
    return [{**option, "disabled": not possible[option["value"]]} for option in options(_EXTRAS)]


def chosen(given: Given, result: Exploration, example: Example | None) -> list[Overlay]:
    extras = given["extras"] or []
    return overlays(
        result, given["second"], "kernel" in extras, example if "truth" in extras else None
    )


def key(
    result: Exploration, drawn: list[Overlay], example: Example | None, theme: Theme
) -> list[Component]:
    if not drawn:
        return []
    truth = overlays(result, None, False, example)
    curves = [(theme.fit, result.smoother_name.capitalize(), result.curve(result.fit), True)]
    curves += [(theme.overlays[o.kind], o.name, o.curve, o.kind != "truth") for o in drawn]
    items: list[Component] = []
    for color, name, curve, is_estimate in curves:
        parts: list[Any] = [html.I(style={"background": color}), html.B(name)]
        if truth and is_estimate:
            found = errors(result, curve, truth[0].curve)
            parts.append(f" squared error {found.squared:.2g}, Hellinger {found.hellinger:.2g}")
        items.append(html.Li(parts))
    return items
