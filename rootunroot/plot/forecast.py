"""Forecasts, staffing, and the model of days by intervals."""

import numpy as np
import pandas as pd

from rootunroot.analysis.plan import Plan

from .theme import Figure, Theme, panel_title, ribbon


def _frame(theme: Theme, traces: list[Figure], title: str, detail: str, **layout: object) -> Figure:
    base = {
        "template": theme.template,
        "margin": {"l": 48 if theme.narrow else 60, "r": 24, "t": 34, "b": 40},
        "dragmode": False if theme.narrow else "zoom",
        "annotations": [panel_title(title, title, "" if theme.narrow else detail, 1, theme)],
        "legend": {"orientation": "h", "x": 0, "y": -0.12, "yanchor": "top"},
    }
    return {"data": traces, "layout": {**base, **layout}}


def _over_days(
    plan: Plan, theme: Theme, traces: list[Figure], title: str, detail: str, **layout: object
) -> Figure:
    axis = {
        "type": "date",
        "tickformat": "%a %d %b" if len(plan.dates) > 2 else "%a %H:%M",
        "hoverformat": "%a %d %b %H:%M",
    }
    y_axis = {"rangemode": "tozero", "fixedrange": True, "hoverformat": ",.0f"}
    return _frame(
        theme, traces, title, detail, xaxis=axis, yaxis=y_axis, hovermode="x unified", **layout
    )


def _laid_out(plan: Plan, values: pd.Series) -> Figure:
    """On one even timeline, with closed hours at zero."""
    by_day, per_day = values.to_numpy(float).reshape(len(plan.dates), -1), 1440 // plan.minutes
    first = plan.forecast["time"].iloc[0]
    start = plan.dates[0] + pd.Timedelta(hours=first.hour, minutes=first.minute)
    full = np.pad(by_day, ((0, 0), (0, max(per_day - by_day.shape[1], 0))))[:, :per_day].ravel()
    return {"x0": start.isoformat(" "), "dx": 60_000 * plan.minutes, "y": full}


def forecast_figure(plan: Plan, theme: Theme) -> Figure:
    mean, lower, upper = (
        _laid_out(plan, plan.forecast[name]) for name in ("mean", "lower", "upper")
    )
    traces = ribbon(mean, lower["y"], upper["y"], theme.fit, 0.2)
    traces.append(
        {**mean, "name": "Forecast", "mode": "lines", "line": {"color": theme.fit, "width": 2}}
    )
    return _over_days(
        plan,
        theme,
        traces,
        f"Forecast per {plan.minutes} min",
        "with the 95% range for that day's count",
    )


def staffing_figure(plan: Plan, theme: Theme) -> Figure:
    series: dict[str, tuple[str, Figure]] = {
        "busy_day_scheduled": (
            "Scheduled for a busy day",
            {"line": {"color": theme.contrast, "width": 1}},
        ),
        "scheduled": (
            "Scheduled",
            {
                "line": {"color": theme.fit, "width": 1.5},
                "fill": "tozeroy",
                "fillcolor": theme.band,
            },
        ),
        "agents": ("On the phones", {"line": {"color": theme.ink, "width": 1}}),
    }
    traces = [
        {
            **_laid_out(plan, plan.staffing[column]),
            **style,
            "name": name,
            "mode": "lines",
            "line": {**style["line"], "shape": "hv"},
        }
        for column, (name, style) in series.items()
    ]
    return _over_days(plan, theme, traces, "Agents", "in each interval", showlegend=True)


def shapes_figure(plan: Plan, theme: Theme) -> Figure:
    shapes = plan.model.shapes
    traces = [
        {
            "x": list(shapes.columns),
            "y": row.to_numpy(),
            "name": day[:3],
            "mode": "lines",
            "line": {"color": colour, "width": 1.8},
        }
        for (day, row), colour in zip(shapes.iterrows(), theme.series, strict=False)
    ]
    axes = {
        "xaxis": {"type": "category", "nticks": 7 if theme.narrow else 13},
        "yaxis": {"rangemode": "tozero", "hoverformat": ",.1f"},
    }
    return _frame(
        theme,
        traces,
        "Weekday shapes",
        f"usual counts per {plan.minutes} min",
        showlegend=True,
        hovermode="x unified",
        **axes,
    )


def heat_figure(plan: Plan, theme: Theme, residuals: bool) -> Figure:
    table = (plan.model.residuals if residuals else plan.history).asfreq("D")
    scale = {
        "colorscale": [[0, theme.paper], [1, theme.fit]],
        "zmin": 0,
        "zmax": np.nanquantile(table, 0.995) or 1,
    }
    if residuals:
        scale = {
            "colorscale": [[0, theme.fit], [0.5, theme.paper], [1, theme.contrast]],
            "zmin": -6,
            "zmax": 6,
        }
    cells = {
        "type": "heatmap",
        "z": table.T.round(1).to_numpy().tolist(),
        "x0": f"{table.index[0]:%Y-%m-%d}",
        "dx": 86_400_000,
        "y": list(table.columns),
        "hovertemplate": "%{x|%a %d %b %Y} %{y}: %{z}<extra></extra>",
        "hoverongaps": False,
        "colorbar": {"thickness": 8, "outlinewidth": 0},
        **scale,
    }
    axes = {
        "xaxis": {"type": "date", "showgrid": False},
        "yaxis": {"type": "category", "nticks": 7, "autorange": "reversed", "showgrid": False},
    }
    title = (
        ("Residuals", "standard deviations above or below what was expected")
        if residuals
        else ("Days by time", "counts")
    )
    return _frame(theme, [cells], title[0], title[1], **axes)


def topic_figures(name: str, plan: Plan, theme: Theme) -> list[Figure]:
    if name == "model":
        return [
            shapes_figure(plan, theme),
            heat_figure(plan, theme, False),
            heat_figure(plan, theme, True),
        ]
    makers = {"forecast": forecast_figure, "staffing": staffing_figure}
    return [makers[name](plan, theme)] if name in makers else []
