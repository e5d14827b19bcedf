"""The x axis of a fit: a clock, a calendar or plain numbers."""

from html import escape

import numpy as np

from rootunroot.core.arrays import Floats

from .shown import ShownFit
from .theme import Figure

MILLISECONDS_AN_HOUR = 3_600_000
"""Plotly measures a date axis in milliseconds."""


def stamp(shown: ShownFit, hours: float) -> str:
    return shown.labels.moment(hours).isoformat(" ")


def positions(shown: ShownFit, x: Floats) -> Figure:
    """Times of day are evenly spaced, so a start and a step say it all."""
    if shown.is_clock:
        return {"x0": stamp(shown, x[0]), "dx": float(x[1] - x[0]) * MILLISECONDS_AN_HOUR}
    return {"x": np.ascontiguousarray(x)}


def x_axis(shown: ShownFit) -> Figure:
    axis: Figure = {"showspikes": True, "spikemode": "across", "showline": True}
    if not shown.is_clock:
        title = {"text": escape(shown.labels.title, quote=False), "standoff": 6}
        return {**axis, "title": title, "range": list(shown.visible_range)}
    axis |= {"type": "date", "hoverformat": shown.labels.time_format}
    if shown.labels.axis != "timeline":
        axis["tickformat"] = shown.labels.time_format
    return {**axis, "range": [stamp(shown, end) for end in shown.visible_range]}
