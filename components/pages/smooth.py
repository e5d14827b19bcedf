"""Smooth: how does y depend on x, and do a few far-out x decide it?"""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, ctx, dcc, html, set_props

from rootunroot.analysis.dials import stop_at
from rootunroot.analysis.settings.links import MANGLED, decode, encode
from rootunroot.analysis.smoothing import Smoothing, weights_label, zeros_are_unanswered
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.errors import InputError, is_number
from rootunroot.export.csv import smooth_curve_csv, smooth_points_csv
from rootunroot.export.script import smooth_script
from rootunroot.plot.smooth import colour_of, smooth_figure
from rootunroot.plot.theme import Theme, graph, theme_for

from .. import downloads
from ..callbacks import Changes, callback, inputs, outputs, states
from ..downloads import SCRIPT, File
from ..inputs import Given, checked
from ..widgets.fields import show_link, summary
from . import smooth_controls as controls
from . import smooth_data

_SHOWN = (
    *controls.POSITIONS,
    *(
        "plots.figure",
        "plots.clickData",
        "gone.data",
        "kernel-at.data",
        "ticks.value",
    ),
    *("headline.children", "finding.children", "badge.hidden", "key.children", "note.children"),
    *("problem.children", "restore.hidden", "link.data"),
)
_HINT = "Click or lasso points to leave them out. Click a curve to see its equivalent kernel."
_CURVE, _POINTS = "Curve and band (CSV)", "Weights and leverages (CSV)"


def layout() -> html.Div:
    restore = html.Button("Bring all points back", id="smooth-restore", hidden=True)
    tools = html.Div(
        [restore, downloads.menu("smooth", [_CURVE, _POINTS, SCRIPT])], className="tools"
    )
    main = [
        html.Div(id="smooth-message", className="message error", role="alert"),
        html.Div(id="smooth-problem", className="message error problem", role="alert"),
        html.Div([summary("smooth-"), tools], className="top"),
        html.Div(
            [
                html.Div(graph("smooth-plots", selects=True), className="card frame"),
                html.Ul(id="smooth-key", className="key"),
                html.P(id="smooth-note", className="help"),
            ],
            className="view",
        ),
        dcc.Store(id="smooth-upload", storage_type="session"),
        *(dcc.Store(id=f"smooth-{name}") for name in ("table", "gone", "kernel-at", "link")),
    ]
    return html.Div(
        [html.Aside(controls.rail(), className="rail"), html.Main(main)], className="page"
    )


def register(app: Dash, datasets: Datasets) -> None:
    show_link(app, "smooth-link")

    smooth_data.register(app, datasets)
    given = {
        **inputs(controls.NAMES, "value", "smooth-"),
        **inputs(["bandwidth-auto", "restore"], "n_clicks", "smooth-"),
        "table": Input("smooth-table", "data"),
        "display": Input("display", "data"),
        "click": Input("smooth-plots", "clickData"),
        "lasso": Input("smooth-plots", "selectedData"),
        **states(["gone", "kernel-at", "link"], "data", "smooth-"),
        **states(["opened-at"], "data"),
    }

    @callback(app, outputs(_SHOWN, "smooth-"), given)
    def show(given: Given) -> Changes:
        if not (given["table"] and given["x"] and given["y"]):
            return {}
        moved = {name.removeprefix("smooth-") for name in ctx.triggered_prop_ids}
        try:
            parts = _linked(datasets, given) or _view(datasets, _reacted(datasets, given, moved))
        except InputError as error:
            parts = {
                "problem.children": str(error),
                "bandwidth-auto.disabled": False,
                "restore.hidden": not given["gone"],
            }
        if "bandwidth-slider.value" in moved:
            parts.pop("bandwidth-slider.value", None)
        return parts

    def result(given: Given) -> Smoothing:
        return datasets.smoothing(Dataset.from_json(given["table"]), controls.settings_of(given))

    def script(given: Given) -> str:
        dataset = Dataset.from_json(given["table"])
        return smooth_script(dataset, datasets.file_names(dataset), result(given))

    makers: downloads.Makers = {
        _CURVE: lambda given: File("smooth-curve.csv", smooth_curve_csv(result(given))),
        _POINTS: lambda given: File("smooth-points.csv", smooth_points_csv(result(given))),
        SCRIPT: script,
    }
    needs = states(controls.NAMES, "value", "smooth-") | states(
        ["table", "gone"], "data", "smooth-"
    )
    downloads.register_menu(app, "smooth", makers, needs)


def _linked(datasets: Datasets, given: Given) -> dict[str, Any]:
    """The first view of the example, if the address that was opened has settings for it."""
    path, search = given["opened-at"] or ("", "")
    if given["link"] or path != "/smooth" or not search or given["table"]["tables"]:
        return {}
    try:
        values = checked(decode(search, controls.LINKED))
        parts = _view(datasets, {**given, **values})
    except InputError:
        set_props("smooth-message", {"children": MANGLED})
        return _view(datasets, given)
    for name in set(values) & set(controls.NAMES):
        set_props(f"smooth-{name}", {"value": values[name]})
    return parts


def _reacted(datasets: Datasets, given: Given, moved: set[str]) -> dict[str, Any]:
    """The controls and stores once what just `moved` has had its effect."""
    given, gone = dict(given), {"rows": [], "regions": [], **(given["gone"] or {})}
    if moved & {"table.data", "x.value", "y.value"}:
        zeros = ["zeros"] * zeros_are_unanswered(given["x"], given["y"])
        ticks = [tick for tick in given["ticks"] or [] if tick != "zeros"] + zeros
        return {**given, "bandwidth": None, "gone": None, "kernel-at": None, "ticks": ticks}
    if "bandwidth-auto.n_clicks" in moved:
        given["bandwidth"] = None
    elif "bandwidth-slider.value" in moved:
        x = datasets.measures(Dataset.from_json(given["table"])).values(given["x"])
        given["bandwidth"] = stop_at(controls.bandwidth_stops(x), given["bandwidth-slider"])
    if "restore.n_clicks" in moved:
        given |= {"gone": None, "ticks": [tick for tick in given["ticks"] or [] if tick != "far"]}
    elif "plots.clickData" in moved and given["click"]:
        point = given["click"]["points"][0]
        if isinstance(row := point.get("customdata"), int):
            given["gone"] = {**gone, "rows": sorted(set(gone["rows"]) ^ {row})}
        elif is_number(x := point.get("x")):
            given["kernel-at"] = None if given["kernel-at"] == x else x
    elif "plots.selectedData" in moved:
        lasso = (given["lasso"] or {}).get("lassoPoints", {})
        if corners := list(zip(lasso.get("x", ()), lasso.get("y", ()), strict=False)):
            given["gone"] = {**gone, "regions": [*gone["regions"], corners]}
    return given


def _view(datasets: Datasets, given: Given) -> dict[str, Any]:
    dataset, theme = Dataset.from_json(given["table"]), theme_for(given["display"])
    result = datasets.smoothing(dataset, controls.settings_of(given))
    view_key = f"{replace(dataset, owner='')} {given['x']} {given['y']}"
    figure = smooth_figure(
        result, theme, "derivative" in (given["ticks"] or []), given["kernel-at"], view_key
    )
    return {
        **controls.positions(result),
        "plots.figure": figure,
        "plots.clickData": None,  # So that a second click on the same point counts.
        "link.data": "/smooth"
        + (
            ""
            if dataset.tables
            else encode({name: given[name] for name in controls.LINKED}, controls.LINKED)
        ),
        "gone.data": given["gone"],
        "kernel-at.data": given["kernel-at"],
        "ticks.value": given["ticks"],
        "headline.children": result.headline(),
        "finding.children": result.verdict(),
        "badge.hidden": bool(dataset.tables),
        "key.children": _key(result, theme),
        "note.children": result.movement() or _HINT,
        "restore.hidden": result.before is None,
        "problem.children": None,
    }


def _key(result: Smoothing, theme: Theme) -> list[html.Li]:
    lines = [
        html.Li(
            [
                html.I(style={"background": colour_of(name, theme)}),
                html.B(weights_label(name).capitalize()),
                f" {curve.df:.1f} df",
            ]
        )
        for name, curve in result.curves.items()
    ]
    marks = ["◆ far out in x"] * bool(result.far_out.any()) + ["dotted: with all points"] * bool(
        result.before
    )
    return lines + [html.Li(mark) for mark in marks]
