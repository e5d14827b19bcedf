"""Smooth: how does y depend on x, and do a few far-out x decide it?"""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from rootunroot.analysis.datasets import Dataset, Datasets
from rootunroot.analysis.links import MANGLED, decode, encode
from rootunroot.analysis.smoothing import Smoothing, weights_label, zeros_are_unanswered
from rootunroot.arrivals.table import listed
from rootunroot.core.errors import InputError
from rootunroot.export.csv import smooth_curve_csv, smooth_points_csv
from rootunroot.export.script import smooth_script

from .. import script_dialog
from ..controls import download_menu, options, outputs, show_link, summary
from ..figures.smooth import colour_of, smooth_figure
from ..figures.theme import Theme, graph, theme_for
from . import smooth_controls as controls

_DATA_CHANGES = (
    *(f"{name}.{part}" for name in ("source", "x", "y") for part in ("value", "options")),
    *("table.data", "upload.data", "message.children", "delete.hidden", "source-help.children"),
)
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
_DOWNLOADS = {
    "smooth-download-curve": smooth_curve_csv,
    "smooth-download-points": smooth_points_csv,
}


def layout() -> html.Div:
    buttons = [
        html.Button("Curve and band (CSV)", id="smooth-download-curve"),
        html.Button("Weights and leverages (CSV)", id="smooth-download-points"),
        html.Button(script_dialog.LABEL, id="smooth-script"),
    ]
    restore = html.Button("Bring all points back", id="smooth-restore", hidden=True)
    tools = html.Div([restore, download_menu("smooth-csv", buttons)], className="tools")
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

    @app.callback(
        output=outputs(_DATA_CHANGES, "smooth-"),
        inputs={
            "given": {
                "uploaded": Input("smooth-uploaded", "data"),
                "source": Input("smooth-source", "value"),
                "delete": Input("smooth-delete", "n_clicks"),
                "cancel": Input("smooth-cancel-reading", "n_clicks"),
                "explored": Input("dataset", "data"),
                "upload": State("smooth-upload", "data"),
                "table": State("smooth-table", "data"),
            }
        },
        running=[(Output("smooth-reading", "hidden"), False, True)],
    )
    def choose_table(given: dict[str, Any]) -> dict[str, Any]:
        parts = _table(datasets, given, str(ctx.triggered_id).removeprefix("smooth-"))
        return {name: parts.get(name, no_update) for name in _DATA_CHANGES}

    @app.callback(
        output=outputs(_SHOWN, "smooth-"),
        inputs={
            "given": {
                **{name: Input(f"smooth-{name}", "value") for name in controls.NAMES},
                **{
                    name: Input(f"smooth-{name}", "n_clicks")
                    for name in ("bandwidth-auto", "restore")
                },
                "table": Input("smooth-table", "data"),
                "display": Input("display", "data"),
                "click": Input("smooth-plots", "clickData"),
                "lasso": Input("smooth-plots", "selectedData"),
                **{name: State(f"smooth-{name}", "data") for name in ("gone", "kernel-at", "link")},
                "opened-at": State("opened-at", "data"),
            }
        },
    )
    def show(given: dict[str, Any]) -> dict[str, Any]:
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
        return {name: parts.get(name, no_update) for name in _SHOWN}

    @app.callback(
        output=Output("smooth-csv", "data"),
        inputs={
            "given": {
                **{name: Input(name, "n_clicks") for name in (*_DOWNLOADS, "smooth-script")},
                **{name: State(f"smooth-{name}", "value") for name in controls.NAMES},
                **{name: State(f"smooth-{name}", "data") for name in ("table", "gone")},
            }
        },
        prevent_initial_call=True,
    )
    def download(given: dict[str, Any]) -> Any:
        if not given.get(button := str(ctx.triggered_id)):
            return no_update
        try:
            dataset = Dataset.from_json(given["table"])
            result = datasets.smoothing(dataset, controls.settings_of(given))
            if button == "smooth-script":
                script_dialog.show_script(
                    smooth_script(dataset, datasets.file_names(dataset), result)
                )
                return no_update
        except InputError:
            return no_update  # The page already shows this error.
        name = f"rootunroot-smooth-{button.rsplit('-')[-1]}.csv"
        return {"content": _DOWNLOADS[button](result), "filename": name, "type": "text/csv"}


def _table(datasets: Datasets, given: dict[str, Any], trigger: str) -> dict[str, Any]:
    """Where the table comes from. One that cannot be used leaves the present one in place."""
    complaints: list[str] = []
    parts: dict[str, Any] = {}
    sources = {
        "example": Dataset(),
        "explored": Dataset.from_json(given["explored"]),
        "upload": Dataset.from_json(given["upload"]),
    }
    wanted = given["source"] or ("upload" if sources["upload"].tables else "explored")
    if trigger == "delete":
        for key in sources["upload"].tables:
            datasets.without(sources["upload"], key)
        sources["upload"], parts["upload.data"] = Dataset(), None
    try:
        if trigger == "uploaded":
            complaints += given["uploaded"]["errors"]
            if tables := given["uploaded"]["tables"]:
                new, others = datasets.with_uploads(
                    sources["upload"], given["uploaded"]["owner"], tables
                )
                datasets.measures(new)
                sources["upload"], wanted, parts["upload.data"] = new, "upload", new.to_json()
                complaints += others
        wanted = wanted if sources.get(wanted, Dataset()).tables else "example"
        measures = datasets.measures(sources[wanted])
    except InputError as error:
        complaints.append(str(error))
        if trigger == "uploaded":
            return {"message.children": " ".join(complaints)}
        wanted, measures = "example", datasets.measures(Dataset())
    labels = {
        "example": "A simulated example",
        "explored": "The data in Explore",
        "upload": "The file dropped here",
    }
    parts |= {
        "message.children": " ".join(complaints) or None,
        "source.value": wanted,
        "source.options": options(
            {
                name: label
                for name, label in labels.items()
                if name == "example" or sources[name].tables
            }
        ),
        "source-help.children": listed(measures.file_names, 2)
        if sources[wanted].tables
        else "Two points lie far out in x.",
        "delete.hidden": wanted != "upload",
    }
    if given["table"] and Dataset.from_json(given["table"]) == sources[wanted]:
        return parts
    (x, y), choices = measures.likely_pair(), options({name: name for name in measures.names})
    return {
        **parts,
        "table.data": sources[wanted].to_json(),
        "x.value": x,
        "y.value": y,
        "x.options": choices,
        "y.options": choices,
    }


def _linked(datasets: Datasets, given: dict[str, Any]) -> dict[str, Any]:
    """The first view of the example, if the address that was opened has settings for it."""
    path, search = given["opened-at"] or ("", "")
    if (
        given["link"]
        or path != "/smooth"
        or not search
        or not given["table"]
        or given["table"]["tables"]
    ):
        return {}
    try:
        values = decode(search, controls.LINKED)
        parts = _view(datasets, {**given, **values})
    except (ValueError, TypeError, AttributeError, OverflowError):
        set_props("smooth-message", {"children": MANGLED})
        return _view(datasets, given)
    for name in set(values) & set(controls.NAMES):
        set_props(f"smooth-{name}", {"value": values[name]})
    return parts


def _reacted(datasets: Datasets, given: dict[str, Any], moved: set[str]) -> dict[str, Any]:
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
        given["bandwidth"] = controls.bandwidth_stops(x)[
            min(max(int(given["bandwidth-slider"]), 0), controls.STOPS)
        ]
    if "restore.n_clicks" in moved:
        given["gone"] = None
    elif "plots.clickData" in moved and given["click"]:
        point = given["click"]["points"][0]
        if "customdata" in point:
            given["gone"] = {**gone, "rows": sorted(set(gone["rows"]) ^ {point["customdata"]})}
        else:
            given["kernel-at"] = None if given["kernel-at"] == point["x"] else point["x"]
    elif "plots.selectedData" in moved and (
        lasso := (given["lasso"] or {}).get("lassoPoints", {})
    ).get("y"):
        given["gone"] = {
            **gone,
            "regions": [*gone["regions"], list(zip(lasso["x"], lasso["y"], strict=True))],
        }
    return given


def _view(datasets: Datasets, given: dict[str, Any]) -> dict[str, Any]:
    if not given["table"]:
        return {}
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
