"""Explore's four plots, as one figure on one x axis, so that they zoom together."""

from html import escape
from typing import Any

import numpy as np

from rootunroot.analysis.explore import Exploration
from rootunroot.analysis.overlays import Overlay
from rootunroot.core.arrays import Floats
from rootunroot.core.inference.bands import Band

from .theme import Figure, Theme, panel_title, ribbon

PANELS = ("counts", "roots", "density", "leverage")

_DOMAINS = ((0.845, 1.0), (0.575, 0.79), (0.175, 0.52), (0.0, 0.11))
_MOST_MARKERS = 1500


def explore_figure(
    result: Exploration, overlays: list[Overlay], theme: Theme, view_key: str, one_day: bool
) -> Figure:
    """`view_key` names the data: the user's zoom is kept until it changes."""
    day_range = result.day_range if one_day else None
    layout: Figure = {
        "template": theme.template,
        "margin": {
            "l": 44 if theme.narrow else 56,
            "r": 28,
            "t": 30,
            "b": 30 if result.is_clock else 48,
        },
        "hovermode": "x unified",
        "hoversubplots": "axis",
        "uirevision": f"{view_key} {result.fit.support}",
        "xaxis": {**x_axis(result), "anchor": "y4"},
        "annotations": [
            panel_title(panel, *title, top, theme)
            for panel, title, (_, top) in zip(
                PANELS, _titles(result, theme, day_range), _DOMAINS, strict=True
            )
        ],
    }
    if theme.narrow:
        layout["dragmode"] = False  # A finger on the plots must still scroll the page.
    for index, domain in enumerate(_DOMAINS):
        layout[f"yaxis{index + 1 if index else ''}"] = {
            "domain": domain,
            "fixedrange": True,
            "rangemode": "normal" if PANELS[index] == "roots" else "tozero",
            "nticks": 6 if PANELS[index] == "density" else 4,
            "exponentformat": "SI" if index == 0 or (index == 2 and result.minutes) else "e",
        }
    return {"data": _traces(result, overlays, theme, day_range), "layout": layout}


def _clock(result: Exploration, hours: float) -> str:
    return result.moment(hours).isoformat(" ")


def positions(result: Exploration, x: Floats) -> Figure:
    """Times of day are evenly spaced, so a start and a step say it all."""
    if result.is_clock:
        return {"x0": _clock(result, x[0]), "dx": float(x[1] - x[0]) * 3_600_000}
    return {"x": np.ascontiguousarray(x)}


def x_axis(result: Exploration) -> Figure:
    axis: Figure = {"showspikes": True, "spikemode": "across", "showline": True}
    if result.is_clock:
        low, high = (_clock(result, end) for end in result.fit.support)
        axis.update(type="date", hoverformat=result.time_format)
        if result.arrivals.axis != "timeline":
            axis["tickformat"] = result.time_format
    else:
        low, high = result.visible_range  # type: ignore[assignment]
        axis["title"] = {"text": escape(result.arrivals.layout.time[0], quote=False), "standoff": 6}
    return {**axis, "range": [low, high]}


def _titles(result: Exploration, theme: Theme, day_range: Band | None) -> list[tuple[str, str]]:
    fit, band = result.fit, result.band

    def title(name: str, detail: str, short: str, key: str = "") -> tuple[str, str]:
        return name, short if theme.narrow else f"{detail}{key}"

    dashed = f'   <span style="color:{theme.contrast}">╍ without weights</span>' * bool(
        fit.unweighted
    )
    bins = f"{fit.bins:,} bins" + (f" of {result.bin_width}" if result.bin_width else "")
    level = f"{100 * band.level:g}%"
    about = f"{level} {band.kind} band" + f" for the average {result.period}" * bool(result.period)
    key = f'<span style="color:{theme.band_key}">■</span> {about}'
    if day_range:
        key += f'   <span style="color:{theme.data_fill}">■</span> '
        key += f"{level} range for a single {result.period}"
    key += f'   <span style="color:{theme.ink}">▼</span> supported peak' * bool(result.peaks)
    short_key = f"{level} band" + f", grey: one {result.period}" * bool(day_range)
    curve = f"{result.noun.capitalize()} per {result.interval}" if result.minutes else "Density"
    return [
        title(
            "Counts", f"in {bins}" + f", all {result.period}s together" * bool(result.period), bins
        ),
        title(
            "Roots",
            f"√(K/n) √(count + ¼), and the {result.smoother_name} through them",
            result.smoother_name,
            dashed,
        ),
        title(
            curve,
            key,
            short_key,
            dashed,
        ),
        title(
            "Leverage",
            f"each bin's pull on its own fit; {fit.df:.1f} degrees of freedom in all",
            f"{fit.df:.1f} degrees of freedom",
            dashed,
        ),
    ]


def _traces(
    result: Exploration, overlays: list[Overlay], theme: Theme, day_range: Band | None
) -> list[Figure]:
    fit, band = result.fit, result.band

    def trace(panel: str, name: str, x: Floats, y: Floats, **style: Any) -> Figure:
        number = PANELS.index(panel) + 1
        return {
            **positions(result, x),
            "y": np.asarray(y, dtype=np.float32),
            "name": name,
            "yaxis": f"y{number if number > 1 else ''}",
            "mode": "lines",
            "yhoverformat": ",.0f" if panel == "counts" else ",.3~r",
            **style,
        }

    def edges_of(edges: Band | None, name: str, colour: str, opacity: float) -> list[Figure]:
        if edges is None:
            return []
        style = {"yaxis": "y3", "hoverinfo": "all", "yhoverformat": ",.3~r"}
        sides = ribbon(
            positions(result, edges.x), edges.lower, edges.upper, colour, opacity, **style
        )
        return [
            {**side, "name": f"{name}, {end}"}
            for side, end in zip(sides, ("lower", "upper"), strict=True)
        ]

    solid = {"color": theme.fit, "width": 2}
    steps = {"color": theme.data, "width": 1, "shape": "hvh"}
    dots: Figure = {
        "mode": "markers",
        "marker": {"color": theme.data, "size": 4 if fit.bins > 100 else 6},
    }
    if fit.bins > _MOST_MARKERS:
        dots = {"line": {"color": theme.data_fill, "width": 1}}
    counts = fit.counts
    centers, grid = fit.centers, fit.grid
    # A step beyond each end draws the outer halves of the first and last bins.
    wider = np.concatenate(
        [[2 * fit.edges[0] - centers[0]], centers, [2 * fit.edges[-1] - centers[-1]]]
    )
    traces = [
        trace(
            "counts",
            "Count",
            wider,
            np.pad(counts, 1),
            line=steps,
            fill="tozeroy",
            fillcolor=theme.data_fill,
        ),
        trace("roots", "Root", centers, fit.roots, **dots),
        trace("roots", "Fitted root", centers, fit.fitted, line=solid),
        *edges_of(day_range, "Single day", theme.data, 0.15),
        *edges_of(band, "Band", theme.fit, 0.23),
        trace("density", "Estimate", grid, result.curve(fit), line=solid),
        trace("leverage", "Leverage", centers, fit.leverage, line=solid),
    ]
    if plain := fit.unweighted:
        dashed = {"color": theme.contrast, "width": 1.5, "dash": "dash"}
        traces += [
            trace("roots", "Fitted root, no weights", centers, plain.fitted, line=dashed),
            trace("density", "Estimate, no weights", grid, result.curve(plain), line=dashed),
            trace("leverage", "Leverage, no weights", centers, plain.leverage, line=dashed),
        ]
    for overlay in overlays:
        line = {"color": theme.overlays[overlay.kind], "width": 1.5}
        traces.append(trace("density", overlay.name, grid, overlay.curve, line=line))
    return traces + _marks(result, theme)


def _marks(result: Exploration, theme: Theme) -> list[Figure]:
    """Knots on the fitted roots, and peaks with their intervals just above the curve."""
    fit = result.fit
    per_unit = 3_600_000 if result.is_clock else 1

    def points(name: str, axis: str, x: Floats, y: Floats, **marker: Any) -> Figure:
        places = [_clock(result, hours) for hours in x] if result.is_clock else x
        return {
            "name": name,
            "yaxis": axis,
            "x": places,
            "y": y,
            "mode": "markers",
            "hoverinfo": "skip",
            "marker": marker,
            "cliponaxis": False,
        }

    marks = []
    if fit.knots is not None:
        heights = np.interp(fit.knots, fit.centers, fit.fitted)
        marks.append(
            points(
                "Knots",
                "y2",
                fit.knots,
                heights,
                symbol="diamond",
                size=9,
                color=theme.paper,
                line={"color": theme.ink, "width": 1.5},
            )
        )
    if result.peaks:
        x, lower, upper = np.array([[p.x, p.lower, p.upper] for p in result.peaks]).T.copy()
        curve, (low, high) = result.curve(fit), fit.support
        tops = np.asarray(np.interp(x, fit.grid, np.nan_to_num(curve))) + 0.1 * np.nanmax(curve)
        reach = {
            "array": per_unit * (np.where(upper < x, high, upper) - x),
            "arrayminus": per_unit * (x - np.where(lower > x, low, lower)),
        }
        bars = {**reach, "color": theme.muted, "thickness": 1, "width": 2}
        peaks = points("Peaks", "y3", x, tops, symbol="triangle-down", size=9, color=theme.ink)
        marks.append({**peaks, "error_x": bars})
    return marks
