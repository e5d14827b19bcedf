"""Explore: when do they arrive?"""

from typing import Any

from dash import Dash, Input, Output, dcc, html

from rootunroot.analysis import findings
from rootunroot.analysis.daily import daily_totals
from rootunroot.analysis.explore import Exploration, explore
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.settings.fit import INTERVALS
from rootunroot.analysis.settings.links import explore_link
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.errors import InputError
from rootunroot.export.csv import curve_csv
from rootunroot.export.script import explore_script
from rootunroot.plot.calendar import calendar_figure
from rootunroot.plot.density import PANELS, explore_figure
from rootunroot.plot.theme import graph, theme_for

from .. import data_panel, downloads, filter_panel, fit_panel, overlay_panel, receipt_panel
from ..callbacks import Changes, callback, inputs, moved, outputs, states
from ..config import Preload
from ..diagnostics_panel import diagnostics_panel
from ..downloads import SCRIPT, File
from ..inputs import Given
from ..widgets.fields import field, options, segments, show_link, summary

_CONTROLS = (*fit_panel.INPUTS, *filter_panel.INPUTS, *overlay_panel.INPUTS, "view")
_CURVE = "Curve and band (CSV)"
_UNITS = {**{minutes: f"{minutes} min" for minutes in INTERVALS}, 0: "Density"}
_VIEWS = {"curve": "Curve", "diagnostics": "Diagnostics", "days": "Days", "data": "Data"}
_SHOWN = (
    *fit_panel.POSITIONS,
    *("headline.children", "finding.children", "remarks.children", "badge.hidden"),
    *(
        "problem.children",
        "minutes-field.hidden",
        "extras.options",
        "explore-link.data",
        "minutes.options",
        "key.children",
    ),
    *("plots.figure", "other-view.children"),
    *("calendar.figure", "days-note.children", "receipt.children"),
)


def layout() -> html.Div:
    rail = [
        data_panel.loader(),
        fit_panel.main_controls(filter_panel.axis_control()),
        filter_panel.layout(),
        overlay_panel.layout(),
        fit_panel.further_controls(),
    ]
    tools = html.Div(
        [
            field(
                "view",
                "View",
                "The curve, checks on it, daily totals, or what was read.",
                segments("view", _VIEWS, "curve"),
                kind="bare",
            ),
            field(
                "minutes",
                "Show",
                "Arrivals per interval, or the density.",
                segments("minutes", _UNITS, 30),
                kind="bare",
            ),
            _downloads(),
        ],
        className="tools",
    )
    main = [
        data_panel.messages(),
        html.Div(id="problem", className="message error problem", role="alert"),
        html.Div([summary(), tools], className="top"),
        html.Div(
            [
                html.Div(graph("plots"), className="card frame"),
                html.Ul(id="key", className="key"),
                html.P(id="remarks", className="help"),
            ],
            id="curve-view",
            className="view",
        ),
        html.Div(id="other-view", className="view"),
        html.Div(
            [html.Div(graph("calendar"), className="card frame"), html.P(id="days-note")],
            id="days-view",
            className="view",
            hidden=True,
        ),
        receipt_panel.layout(),
        dcc.Store(id="explore-link"),
    ]
    return html.Div([html.Aside(rail, className="rail"), html.Main(main)], className="page")


def _downloads() -> html.Details:
    images = []
    for panel in PANELS:
        target: dict[str, Any] = {"data-panel": panel}
        images.append(html.Button(f"{panel.capitalize()} plot (PNG)", **target))
    return downloads.menu("explore", [_CURVE, SCRIPT], *images)


def _view(given: Given, arrivals: Arrivals, changed: set[str]) -> Changes:
    """Only the view that is shown is computed."""
    dataset, theme = Dataset.from_json(given["dataset"]), theme_for(given["display"])
    example = dataset.shown_example
    result = explore(arrivals, fit_panel.turned(given, changed, arrivals))
    is_daily = result.is_clock and arrivals.binning.is_daily
    parts = {
        **fit_panel.positions(result),
        "headline.children": findings.headline(result),
        "finding.children": f"{findings.finding(result)}\n{findings.peaks(result)}",
        "badge.hidden": example is None,
        "explore-link.data": "/"
        + explore_link(
            dataset,
            ReviewSettings(
                filters=filter_panel.chosen(arrivals), axis=given["axis"], fit=result.settings
            ),
        ),
        "minutes-field.hidden": not result.is_clock or given["view"] != "curve",
        "minutes.options": options(
            {given["minutes"] or 30: "Per day", 0: "Density"} if is_daily else _UNITS
        ),
        "extras.options": overlay_panel.choices(result, example),
    }
    if given["view"] == "diagnostics":
        parts["other-view.children"] = diagnostics_panel(result, theme)
    if given["view"] == "days":
        if not arrivals.is_dated:
            raise InputError("The data has no dates, so there are no days to show.")
        daily = daily_totals(arrivals)
        parts["calendar.figure"] = calendar_figure(daily, result.noun, theme)
        parts["days-note.children"] = (
            f"{daily.sentence()} Click a day to leave it out, or to bring it back."
        )
    if given["view"] != "curve":
        return parts
    drawn = overlay_panel.chosen(given, result, example)
    parts["key.children"] = overlay_panel.key(result, drawn, example, theme)
    parts["remarks.children"] = " ".join(findings.remarks(result))
    one_day = "day" in (given["extras"] or [])
    parts["plots.figure"] = explore_figure(result, drawn, theme, str(given["dataset"]), one_day)
    return parts


def register(app: Dash, datasets: Datasets, preload: Preload | None) -> None:
    filter_panel.register(app, datasets, preload)
    show_link(app, "explore-link")
    app.clientside_callback(
        '(view) => ["curve", "days", "data"].map((name) => name !== view)',
        [Output(f"{name}-view", "hidden") for name in ("curve", "days", "data")],
        Input("view", "value"),
    )

    given = {
        **inputs(_CONTROLS),
        **inputs(fit_panel.BUTTONS, "n_clicks"),
        **inputs(["dataset", "display", "where", "saved-settings"], "data"),
    }

    @callback(app, outputs(_SHOWN), given)
    def show(given: Given) -> Changes:
        parts: Changes = {"problem.children": None, "other-view.children": None}
        changed = moved()
        try:
            arrivals = filter_panel.selected(datasets, given)
            if given["view"] == "data":  # Even where no curve can be fitted.
                parts["receipt.children"] = receipt_panel.receipt(arrivals)
            parts |= _view(given, arrivals, changed)
        except InputError as error:
            parts |= {f"{name}.disabled": False for name in fit_panel.BUTTONS}
            parts["problem.children"] = str(error)
        for name in _CONTROLS:
            # Writing to a control would fight the hand that is still moving it.
            is_dragged = name in changed and name.endswith("-slider")
            if is_dragged or parts.get(f"{name}.value") == given[name]:
                parts.pop(f"{name}.value", None)
        return parts

    def result(given: Given) -> Exploration:
        arrivals = filter_panel.selected(datasets, given)
        return explore(arrivals, fit_panel.turned(given, (), arrivals))

    def script(given: Given) -> str:
        dataset = Dataset.from_json(given["dataset"])
        return explore_script(dataset, datasets.file_names(dataset), result(given))

    makers: downloads.Makers = {
        _CURVE: lambda given: File("curve.csv", curve_csv(result(given))),
        SCRIPT: script,
    }
    needs = states(_CONTROLS) | states(["dataset", "where"], "data")
    downloads.register_menu(app, "explore", makers, needs)
