"""The Smooth page's controls, and the settings that they stand for."""

from typing import Any

import numpy as np
from dash import dcc, html

from rootunroot.analysis.dials import nearest_stop
from rootunroot.analysis.explore import number_text
from rootunroot.analysis.smoothing import Smoothing, SmoothSettings

from ..fit_panel import KERNEL_LABELS, WEIGHTS, weights_of
from ..inputs import Given
from ..widgets.fields import dial, drop_zone, dropdown, field, fold, number, options, segments

NAMES = (
    "x",
    "y",
    "degree",
    "bandwidth",
    "bandwidth-slider",
    "kernel",
    "weights",
    "exponent",
    "design",
    "design_bandwidth",
    "ticks",
)
_STOPS = 40

_TICKS = {
    "derivative": "Show the derivative",
    "far": "Leave out the far-out points",
    "zeros": "Leave out rows with y = 0",
}


def rail() -> list[Any]:
    data = [
        drop_zone("smooth"),
        field("smooth-source", "Data", "", dropdown("smooth-source", {})),
        field(
            "smooth-x",
            "x and y",
            "Smooth y against x.",
            html.Div(
                [dropdown("smooth-x", {}), html.Span("→"), dropdown("smooth-y", {})],
                className="range",
            ),
        ),
    ]
    fit = [
        dial(
            "smooth-bandwidth",
            "Bandwidth",
            "In the units of x. Auto cross-validates.",
        ),
        field(
            "smooth-degree",
            "Degree",
            "Of the local polynomial.",
            segments("smooth-degree", {d: str(d) for d in range(4)}, 1),
        ),
        field(
            "smooth-weights",
            "Design weights",
            "All three are drawn. This one gets the band and the download.",
            segments("smooth-weights", WEIGHTS, "none"),
        ),
        field(
            "smooth-exponent",
            "Exponent",
            "Each point weighs the density of x to this power.",
            number("smooth-exponent", 2),
            kind="inline",
            hidden=True,
        ),
        field(
            "smooth-ticks",
            "Also",
            "A handle time of 0 is an unanswered call.",
            dcc.Checklist(options(_TICKS), [], id="smooth-ticks", className="ticks"),
        ),
    ]
    method = fold(
        "Kernel and design density",
        field(
            "smooth-kernel",
            "Kernel",
            "The shape of the smoothing window.",
            dropdown("smooth-kernel", KERNEL_LABELS, "gaussian"),
        ),
        field(
            "smooth-design",
            "Design density",
            "How the density of x is estimated.",
            segments("smooth-design", {"kernel": "Kernel", "root-unroot": "Root-unroot"}, "kernel"),
        ),
        field(
            "smooth-design_bandwidth",
            "Its bandwidth",
            "For the kernel estimate. Empty is Silverman's rule.",
            number("smooth-design_bandwidth"),
            kind="inline",
        ),
    )
    delete = html.Button("Delete this upload", id="smooth-delete", className="danger", hidden=True)
    return [html.Section([*data, delete]), html.Section(fit), method]


def settings_of(given: Given) -> SmoothSettings:
    gone = given["gone"] or {}
    return SmoothSettings(
        str(given["x"]),
        str(given["y"]),
        **{
            name: given[name]
            for name in ("degree", "bandwidth", "kernel", "design", "design_bandwidth")
        },
        weights=weights_of(given),
        without_zeros="zeros" in (given["ticks"] or []),
        without_far_out="far" in (given["ticks"] or []),
        without_rows=tuple(map(int, gone.get("rows", ()))),
        without_regions=tuple(tuple(map(tuple, polygon)) for polygon in gone.get("regions", ())),
    )


LINKED: dict[str, object] = {
    "degree": 1,
    "bandwidth": None,
    "kernel": "gaussian",
    "weights": "none",
    "exponent": 2,
    "design": "kernel",
    "design_bandwidth": None,
    "ticks": [],
    "gone": None,
    "kernel-at": None,
}
"""What an address holds, with the defaults."""


def bandwidth_stops(x: np.ndarray) -> list[float]:
    low, high = np.nanquantile(x[:: 1 + len(x) // 5000], [0.01, 0.99])
    return [
        float(f"{stop:.3g}") for stop in (high - low or 1) * np.geomspace(1 / 300, 3, _STOPS + 1)
    ]


def positions(result: Smoothing) -> dict[str, Any]:
    settings, curve = result.settings, result.curve
    return {
        "bandwidth.value": settings.bandwidth,
        "bandwidth.placeholder": number_text(curve.bandwidth),
        "bandwidth-slider.value": nearest_stop(bandwidth_stops(result.x), curve.bandwidth),
        "bandwidth-slider.max": _STOPS,
        "bandwidth-auto.disabled": settings.bandwidth is None,
        "design_bandwidth.placeholder": number_text(curve.design_bandwidth),
        "exponent-field.hidden": isinstance(settings.weights, str),
    }


POSITIONS = (
    "bandwidth.value",
    "bandwidth.placeholder",
    "bandwidth-slider.value",
    "bandwidth-slider.max",
    "bandwidth-auto.disabled",
    "design_bandwidth.placeholder",
    "exponent-field.hidden",
)
