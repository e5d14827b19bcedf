"""The x axis of a fit: a clock, a calendar or plain numbers."""

from html import escape

import numpy as np

from rootunroot.core.arrays import Floats

from .shown import ShownFit
from .theme import Figure

MILLISECONDS_AN_HOUR = 3_600_000
"""Plotly measures a date axis in milliseconds."""
_MILLISECONDS_A_SECOND = 1000


def stamp(shown: ShownFit, hours: float) -> str:
    """A position on a clock, as Plotly reads it."""
    return shown.labels.moment(hours).isoformat(" ")


def positions(shown: ShownFit, x: Floats) -> Figure:
    """Times of day are evenly spaced, so a start and a step say it all."""
    if shown.is_clock:
        return {"x0": stamp(shown, x[0]), "dx": float(x[1] - x[0]) * MILLISECONDS_AN_HOUR}
    return {"x": shown.labels.on_axis(x)}


def lengths(shown: ShownFit, differences: Floats) -> Floats:
    """Differences in x, as Plotly measures them on this axis."""
    if shown.is_clock:
        return differences * MILLISECONDS_AN_HOUR
    if shown.labels.units.kind == "datetime":
        return differences * _MILLISECONDS_A_SECOND
    return differences / shown.labels.span


def x_axis(shown: ShownFit) -> Figure:
    """The axis's layout, with its title or time format, and the range in view."""
    axis: Figure = {"showspikes": True, "spikemode": "across", "showline": True}
    if not shown.is_clock:
        title = {"text": escape(shown.labels.title, quote=False), "standoff": 6}
        ends = shown.labels.on_axis(np.array(shown.visible_range))
        return {**axis, "title": title, "range": ends.tolist()}
    axis |= {"type": "date", "hoverformat": shown.labels.time_format}
    if shown.labels.axis != "timeline":
        axis["tickformat"] = shown.labels.time_format
    return {**axis, "range": [stamp(shown, end) for end in shown.visible_range]}
