"""The Smooth page's plots, as one figure on one x axis."""

from html import escape
from typing import Any

import numpy as np

from rootunroot.analysis.smoothing import Smoothing, weights_label
from rootunroot.core.arrays import Floats

from .theme import Figure, Theme, panel_title

_HEIGHTS = {"scatter": 3.6, "derivative": 1.2, "kernel": 1.0, "design": 0.9, "leverage": 1.0}
_GAP = 0.055
_MOST_LEVERAGES = 600


def colour_of(weights: str | float, theme: Theme) -> str:
    named = {"none": theme.fit, "robust": theme.overlays["second"], "inverse": theme.contrast}
    return named.get(str(weights), theme.overlays["kernel"])


def smooth_figure(
    result: Smoothing, theme: Theme, derivative: bool, kernel_at: float | None, view_key: str
) -> Figure:
    shown = {"derivative": derivative and result.curve.degree > 0, "kernel": kernel_at is not None}
    panels = [panel for panel in _HEIGHTS if shown.get(panel, True)]
    axes = {panel: f"y{index + 1 if index else ''}" for index, panel in enumerate(panels)}
    traces = _scatter(result, theme) + _lower_panels(result, theme, axes, kernel_at)

    titles = _titles(result, kernel_at)
    unit = (1 - _GAP * (len(panels) - 1)) / sum(_HEIGHTS[panel] for panel in panels)
    top, layout, annotations = 1.0, {}, []
    for panel, axis in axes.items():
        bottom = max(top - unit * _HEIGHTS[panel], 0)
        style: Figure = {
            "domain": [bottom, top],
            "nticks": 7 if panel == "scatter" else 3,
            "fixedrange": panel != "scatter",
        }
        style["rangemode"] = "tozero" if panel in ("design", "leverage") else "normal"
        layout[axis.replace("y", "yaxis")] = style
        name, detail = titles[panel]
        annotations.append(panel_title(panel, name, "" if theme.narrow else detail, top, theme))
        top = bottom - _GAP
    layout["yaxis"] |= _y_range(result)
    x_axis: Figure = {
        "anchor": axes[panels[-1]],
        "title": {"text": _label(result, result.settings.x), "standoff": 6},
    }
    if result.is_clock:
        hours = list(range(0, 25, 6 if theme.narrow else 2))
        x_axis |= {
            "tickvals": hours,
            "ticktext": [f"{hour:02d}:00" for hour in hours],
            "title": None,
        }
    frame: Figure = {
        "template": theme.template,
        "margin": {"l": 44 if theme.narrow else 56, "r": 24, "t": 30, "b": 48},
        "hovermode": "closest",
        "dragmode": False if theme.narrow else "lasso",
        "uirevision": view_key,
        # A new value clears the lasso once its points have been left out.
        "selectionrevision": str(hash(result.settings)),
        "selections": [],
    }
    return {
        "data": traces,
        "layout": {**frame, **layout, "xaxis": x_axis, "annotations": annotations},
    }


def _label(result: Smoothing, column: str | None) -> str:
    name = str(column)
    unit = result.measures.unit(name)
    return escape(name, quote=False) + f", {unit}" * bool(unit)


def _titles(result: Smoothing, kernel_at: float | None) -> dict[str, tuple[str, str]]:
    thinned = f"; {len(result.drawn):,} points drawn" * (len(result.drawn) < result.curve.n)
    band = f"shaded: 95% simultaneous band with {weights_label(result.settings.weights)}"
    return {
        "scatter": (_label(result, result.settings.y), band + thinned),
        "derivative": ("Derivative", "the curve's slope"),
        "kernel": (
            "Equivalent kernel",
            f"each point's weight in the fit at {result.place(kernel_at or 0)}",
        ),
        "design": (
            "Design density",
            f"how densely the x lie, by the {result.settings.design} estimate",
        ),
        "leverage": ("Leverage", "each point's pull on its own fit"),
    }


def _y_range(result: Smoothing) -> Figure:
    """A few huge y would flatten the curves, so the view starts without them."""
    y = result.y[result.drawn]
    low, high = np.quantile(y, [0.01, 0.97])
    fits = np.concatenate(
        [
            y[result.far_out[result.drawn]],
            np.nanquantile(result.fits["none"], [0.05, 0.95]),
            [low, high],
        ]
    )
    low, high = np.nanmin(fits), np.nanmax(fits)
    if len(y) < 500 or np.ptp(y) < 2.5 * (high - low) or high == low:
        return {}
    return {
        "range": [max(low - (high - low) / 5, y.min() - (high - low) / 25), high + (high - low) / 5]
    }


def _line(name: str, x: Floats, y: Floats, axis: str = "y", **style: Any) -> Figure:
    return {
        "name": name,
        "x": x,
        "y": y,
        "yaxis": axis,
        "mode": "lines",
        "hoverinfo": "x+y",
        **style,
    }


def _scatter(result: Smoothing, theme: Theme) -> list[Figure]:
    rows, band = result.drawn, result.band
    is_gone, is_far = result.left_out[rows], result.far_out[rows]
    size = 6 if len(rows) < 600 else 3.5
    kinds = {
        "Points": (~is_gone & ~is_far, {"color": theme.data, "size": size, "opacity": 0.55}),
        "Far out in x": (
            ~is_gone & is_far,
            {"color": theme.ink, "size": size + 3, "symbol": "diamond"},
        ),
        "Left out": (is_gone, {"color": theme.data, "size": size + 3, "symbol": "x"}),
    }
    traces = [
        _line(
            name,
            result.x[rows[kept]],
            result.y[rows[kept]],
            mode="markers",
            marker=marker,
            customdata=rows[kept].tolist(),
            unselected={"marker": {"opacity": 0.55}},
        )
        for name, (kept, marker) in kinds.items()
    ]
    # One closed outline for each stretch between gaps.
    stretches = np.split(np.arange(len(band.x)), np.flatnonzero(np.isnan(band.lower)))
    outlines = [
        kept for stretch in stretches if len(kept := stretch[np.isfinite(band.lower[stretch])])
    ]
    x, y = (
        np.concatenate(
            [[np.nan], *(np.concatenate([a[s], b[s][::-1], [np.nan]]) for s in outlines)]
        )
        for a, b in ((band.x, band.x), (band.lower, band.upper))
    )
    low, high = np.min(result.y[rows]), np.max(result.y[rows])
    y = np.clip(y, low - (high - low) / 6, high + (high - low) / 6)
    traces.append(
        _line(
            "Band", x, y, fill="toself", fillcolor=theme.range, line={"width": 0}, hoverinfo="skip"
        )
    )
    for name, fit in result.fits.items():
        colour = colour_of(name, theme)
        if before := result.before:
            dotted = {"color": colour, "width": 1.2, "dash": "dot"}
            traces.append(
                _line(
                    f"{weights_label(name)}, all points",
                    before.grid,
                    before.fits[name],
                    line=dotted,
                    hoverinfo="skip",
                )
            )
        width = 2.8 if name == result.settings.weights else 1.8
        traces.append(
            _line(weights_label(name), result.grid, fit, line={"color": colour, "width": width})
        )
    return traces


def _lower_panels(
    result: Smoothing, theme: Theme, axes: dict[str, str], kernel_at: float | None
) -> list[Figure]:
    grid, kept = result.grid, result.drawn[~result.left_out[result.drawn]]
    x = np.unique(result.x[kept])
    if len(x) > _MOST_LEVERAGES:  # Enough for a line, and every point that stands apart.
        x = x[np.unique(np.searchsorted(x, np.append(grid[grid <= x[-1]], x[-1])))]
    density = result.curve.design_density(grid)
    fill = {
        "fill": "tozeroy",
        "fillcolor": theme.data_fill,
        "line": {"color": theme.data, "width": 1},
    }
    traces = [_line("Design density", grid, density, axes["design"], **fill)]
    for name, curve in result.curves.items():
        label, colour = weights_label(name), colour_of(name, theme)
        dots = {
            "mode": "markers",
            "marker": {"color": colour, "size": 4},
            "unselected": {"marker": {"opacity": 1}},
        }
        traces.append(
            _line(f"Leverage, {label}", x, curve.leverage_at(x), axes["leverage"], **dots)
        )
        if "derivative" in axes:
            traces.append(
                _line(
                    f"Derivative, {label}",
                    grid,
                    curve.predict(grid, 1),
                    axes["derivative"],
                    line={"color": colour, "width": 1.8},
                )
            )
        if kernel_at is not None:
            traces.append(
                _line(
                    f"Kernel, {label}",
                    x,
                    curve.equivalent_kernel(kernel_at, at=x),
                    axes["kernel"],
                    **dots,
                )
            )
    return traces
