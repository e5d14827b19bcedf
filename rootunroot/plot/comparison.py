"""Each group with its band, and below them each one's difference from the reference."""

from html import escape

import numpy as np

from rootunroot.analysis.comparing import Comparing

from .axis import positions, x_axis
from .theme import Figure, Theme, panel_title, ribbon


def compare_figure(result: Comparing, theme: Theme) -> Figure:
    colours = dict(zip(result.groups, theme.series, strict=False))
    reference, traces = result.groups[result.reference], []
    opacity = 0.2 if len(colours) < 4 else 0.09
    for name, group in result.groups.items():
        place, shared = (
            positions(group, group.fit.grid),
            {"name": escape(name, quote=False), "legendgroup": name},
        )
        traces += ribbon(
            place, group.band.lower, group.band.upper, colours[name], opacity, **shared
        )
        line = {"color": colours[name], "width": 2.8 if name == result.reference else 1.8}
        traces.append(
            {
                **place,
                **shared,
                "y": group.curve(group.fit).astype(np.float32),
                "mode": "lines",
                "line": line,
                "yhoverformat": ",.3~r",
            }
        )
    per_interval = reference.minutes / 60 if reference.minutes else 1
    for name, found in result.comparisons.items():
        place, shared = (
            positions(reference, found.x),
            {"name": escape(name, quote=False), "legendgroup": name, "yaxis": "y2"},
        )
        traces += ribbon(
            place,
            per_interval * found.lower,
            per_interval * found.upper,
            colours[name],
            opacity,
            **shared,
        )
        for y, width in (
            (found.difference, 1),
            (np.where(found.lower * found.upper > 0, found.difference, np.nan), 3.5),
        ):
            style = {
                "mode": "lines",
                "line": {"color": colours[name], "width": width},
                "showlegend": False,
            }
            traces.append({**place, **shared, **style, "y": per_interval * y, "hoverinfo": "skip"})

    unit = (
        f"{reference.noun.capitalize()} per {reference.interval}"
        if reference.minutes
        else "Density"
    )
    detail = "" if theme.narrow else "thick where its band leaves zero"
    zero = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "yref": "y2",
        "y0": 0,
        "y1": 0,
        "line": {"color": theme.muted, "width": 1},
    }
    layout = {
        "template": theme.template,
        "margin": {"l": 48 if theme.narrow else 60, "r": 28, "t": 30, "b": 30},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": -0.07, "yanchor": "top", "tracegroupgap": 0},
        "hovermode": "x unified",
        "dragmode": False if theme.narrow else "zoom",
        "xaxis": {**x_axis(reference), "anchor": "y2"},
        "yaxis": {"domain": [0.47, 1], "rangemode": "tozero", "fixedrange": True},
        "yaxis2": {"domain": [0, 0.39], "fixedrange": True},
        "shapes": [zero],
        "annotations": [
            panel_title(
                "groups",
                unit,
                "" if theme.narrow else "each group with its simultaneous band",
                1,
                theme,
            ),
            panel_title(
                "difference",
                f"Difference from {escape(result.reference, quote=False)}",
                detail,
                0.39,
                theme,
            ),
        ],
    }
    return {"data": traces, "layout": layout}
