"""Compare and Plan. They work on Explore's data and filters, and share one report."""

import base64
from typing import Any

from dash import (
    ALL,
    Dash,
    Input,
    Output,
    State,
    ctx,
    dcc,
    html,
    no_update,
    set_props,
    strip_relative_path,
)
from dash.dcc.express import send_bytes, send_string
from dash.exceptions import PreventUpdate

from rootunroot.analysis.comparing import CALENDAR_SPLITS
from rootunroot.analysis.datasets import Dataset, Datasets
from rootunroot.analysis.review import Review, ReviewSettings, Topic
from rootunroot.core.errors import InputError
from rootunroot.export.csv import as_csv
from rootunroot.export.script import compare_script, plan_script
from rootunroot.export.tables import SHOWN, caption, table_text
from rootunroot.export.workbook import workbook

from .. import filter_panel, fit_panel, script_dialog
from ..controls import download_menu, field, options, outputs, segments, summary
from ..figures.compare import compare_figure
from ..figures.plan import topic_figures
from ..figures.theme import Figure, graph, theme_for
from ..report import report
from . import review_controls as controls

_VIEWS = {"forecast": "Forecast", "staffing": "Staffing", "model": "Days", "backtest": "Backtest"}
_TABLES = {
    "compare": {"Differences": "compare", "Where they differ": "compare", "Groups": "compare"},
    "plan": {
        "Forecast": "forecast",
        "Daily totals": "forecast",
        "Staffing": "staffing",
        "Unusual": "model",
        "Weekday shapes": "model",
        "Variance": "model",
        "Backtest": "backtest",
    },
}
_PARTS = (
    "headline.children",
    "finding.children",
    "badge.hidden",
    "body.children",
    "problem.children",
    "source.children",
)
_SHOWN = (
    *(f"{page}-{part}" for page in _TABLES for part in _PARTS),
    *(
        f"review-{part}"
        for part in (
            "by.options",
            "by.value",
            "groups.options",
            "groups.value",
            "recent_weeks-field.hidden",
        )
    ),
)


def compare_layout() -> html.Div:
    return _page("compare", controls.compare_rail(), [])


def plan_layout() -> html.Div:
    view = field(
        "plan-view",
        "View",
        "The forecast, the agents, the model, or its record.",
        segments("plan-view", _VIEWS, "forecast"),
        kind="bare",
    )
    return _page("plan", controls.plan_rail(), [view])


def _page(page: str, rail: list[Any], tools: list[Any]) -> html.Div:
    files = {
        "report": "Report (HTML)",
        "workbook": "Everything (Excel)",
        **{name: f"{name} (CSV)" for name in _TABLES[page]},
        "settings": "Settings (JSON)",
        "script": script_dialog.LABEL,
    }
    buttons = [html.Button(label, id={"take": name, "page": page}) for name, label in files.items()]
    load = dcc.Upload(
        html.Button("Load saved settings"), id={"settings": page}, accept=".json,application/json"
    )
    saved = html.Section(
        [
            html.Div(
                [
                    load,
                    html.P("Save them under Download, for next week's review.", className="help"),
                ],
                className="field",
            )
        ]
    )
    main = [
        html.Div(id={"refusal": page}, className="message error", role="alert"),
        html.Div(id=f"{page}-problem", className="message error problem", role="alert"),
        html.Div(
            [
                summary(f"{page}-"),
                html.Div([*tools, download_menu(f"{page}-file", buttons)], className="tools"),
            ],
            className="top",
        ),
        html.Div(id=f"{page}-body", className="view"),
    ]
    return html.Div(
        [html.Aside([*rail, saved], className="rail"), html.Main(main)], className="page"
    )


def _review(datasets: Datasets, given: dict[str, Any]) -> Review:
    dataset, arrivals = Dataset.from_json(given["dataset"]), filter_panel.selected(datasets, given)
    settings = ReviewSettings(
        dataset.reading,
        filter_panel.chosen(arrivals),
        given["axis"],
        fit_panel.turned(given, (), arrivals),
        *controls.settings_of(given),
    )
    return datasets.review(dataset, settings)


def register(app: Dash, datasets: Datasets) -> None:
    own = [f"review-{name}" for name in (*controls.COMPARE, *controls.PLAN)]
    explored = {name: State(name, "value") for name in (*fit_panel.INPUTS, *filter_panel.INPUTS)}
    explored |= {name: State(name, "data") for name in ("dataset", "where")}

    @app.callback(
        output=outputs(_SHOWN),
        inputs={
            "given": {
                **explored,
                **{name: Input(name, "value") for name in (*own, "plan-view")},
                "path": Input("address", "pathname"),
                "display": Input("display", "data"),
                # Explore rewrites its headline once its data and filters have settled.
                "settled": Input("headline", "children"),
            }
        },
    )
    def show(given: dict[str, Any]) -> dict[str, Any]:
        if (page := (strip_relative_path(given["path"]) or "")) not in _TABLES:
            raise PreventUpdate
        parts: dict[str, Any] = {f"{page}-problem.children": None}
        try:
            parts |= _split_controls(datasets, given)
            review = _review(datasets, given)
            receipt, is_example = (
                review.arrivals.receipt,
                not Dataset.from_json(given["dataset"]).tables,
            )
            parts[f"{page}-source.children"] = (
                f"{receipt.arrivals:,.0f} arrivals"
                + f" over {receipt.days or 0:,} days" * bool(receipt.days)
            )
            parts[f"{page}-badge.hidden"] = not is_example
            parts |= _view(review, page, given)
        except InputError as error:
            parts[f"{page}-problem.children"] = str(error).replace(" (--handle-seconds)", "")
            parts |= {
                f"{page}-headline.children": page.capitalize(),
                f"{page}-finding.children": None,
                f"{page}-body.children": None,
            }
        return {name: parts.get(name, no_update) for name in _SHOWN}

    @app.callback(
        output={
            "files": [Output(f"{page}-file", "data") for page in _TABLES],
            "refusals": Output({"refusal": ALL}, "children"),
        },
        inputs={
            "given": {
                **explored,
                **{name: State(name, "value") for name in own},
                "take": Input({"take": ALL, "page": ALL}, "n_clicks"),
                "load": Input({"settings": ALL}, "contents"),
            }
        },
        prevent_initial_call=True,
    )
    def take_or_load(given: dict[str, Any]) -> dict[str, Any]:
        trigger, value = ctx.triggered_id, ctx.triggered[0]["value"]
        if not value or not isinstance(trigger, dict):
            raise PreventUpdate
        file, refusal = no_update, None
        try:
            if "settings" in trigger:
                set_props(trigger, {"contents": None})  # So that the same file can be loaded again.
                _load(ReviewSettings.from_text(base64.b64decode(value.partition(",")[2])))
            elif trigger["take"] == "script":
                script_dialog.show_script(_script(datasets, given, trigger["page"]))
            else:
                file = _file(_review(datasets, given), trigger["take"])
        except InputError as error:
            refusal = str(error)
        return {
            "files": [file if page == trigger.get("page") else no_update for page in _TABLES],
            "refusals": [refusal] * len(_TABLES),
        }


def _split_controls(datasets: Datasets, given: dict[str, Any]) -> dict[str, Any]:
    """Keep the split and its groups to what the data has. This changes `given` to match."""
    arrivals = filter_panel.selected(datasets, given)
    splits = {
        **(CALENDAR_SPLITS if arrivals.is_dated else {}),
        **{name: name for name in arrivals.layout.categories},
    }
    parts: dict[str, Any] = {"review-by.options": options(splits)}
    if given["review-by"] not in splits:
        given["review-by"] = parts["review-by.value"] = next(iter(splits), None)
    if splits and (strip_relative_path(given["path"]) or "") == "compare":
        names = list(_review(datasets, given).comparing.candidates)
        if (kept := [name for name in given["review-groups"] or [] if name in names]) != given[
            "review-groups"
        ]:
            given["review-groups"] = parts["review-groups.value"] = kept
        parts["review-groups.options"] = names
    return {**parts, "review-recent_weeks-field.hidden": given["review-by"] != "recent"}


def _view(review: Review, page: str, given: dict[str, Any]) -> dict[str, Any]:
    theme, topic = (
        theme_for(given["display"]),
        review.topic("compare" if page == "compare" else given["plan-view"]),
    )
    figures = (
        [compare_figure(review.comparing, theme)]
        if page == "compare"
        else topic_figures(topic.name, review.plan, theme)
    )
    lead = 1 if len(topic.sentences) > 3 else 2
    body = [
        *_plots(topic, figures),
        *(html.P(text) for text in topic.sentences[lead:]),
        *_tables(topic),
    ]
    return {
        f"{page}-headline.children": topic.title,
        f"{page}-finding.children": "\n".join(topic.sentences[:lead]),
        f"{page}-body.children": body,
    }


def _plots(topic: Topic, figures: list[Figure]) -> list[html.Div]:
    height = "tall" if topic.name in ("compare", "staffing") else "short"
    return [
        html.Div(
            graph(f"{topic.name}-plot-{i}", figure, has_tools=True),
            className=f"card frame {height}",
        )
        for i, figure in enumerate(figures)
    ]


def _tables(topic: Topic) -> list[html.Div]:
    cards = []
    for name in (name for name in SHOWN if len(topic.tables.get(name, ()))):
        headings, rows = table_text(topic.tables[name])
        head, body = (
            html.Thead(html.Tr([html.Th(text) for text in headings])),
            html.Tbody([html.Tr([html.Td(c) for c in row]) for row in rows]),
        )
        cards.append(
            html.Div(
                [html.H3(caption(name, topic.tables[name])), html.Table([head, body])],
                className="card table scroll",
                tabIndex="0",
            )
        )
    return cards


def _script(datasets: Datasets, given: dict[str, Any], page: str) -> str:
    dataset, review = Dataset.from_json(given["dataset"]), _review(datasets, given)
    if page == "compare":
        return compare_script(dataset, datasets.file_names(dataset), review.comparing)
    return plan_script(dataset, datasets.file_names(dataset), review.plan)


def _file(review: Review, name: str) -> Any:
    if name == "settings":
        return send_string(review.settings.to_text(), "rootunroot-settings.json")
    if name == "report":
        return send_string(report(review, review.topics()), "rootunroot-report.html")
    if name == "workbook":
        return send_bytes(workbook(review, review.topics()), "rootunroot-review.xlsx")
    topic = review.topic({**_TABLES["compare"], **_TABLES["plan"]}.get(name, ""))
    return send_string(
        as_csv(topic.tables[name]), f"rootunroot-{name.lower().replace(' ', '-')}.csv"
    )


def _load(settings: ReviewSettings) -> None:
    """The reading options and filters go through the store that their own callbacks watch."""
    shown = {
        f"review-{name}": value
        for name, value in controls.values(settings.compare, settings.plan).items()
    }
    for name, value in {**shown, **fit_panel.values(settings.fit)}.items():
        # A dropdown drops any value that it does not offer.
        set_props(name, {"value": value} | ({"options": value} if name == "review-groups" else {}))
    set_props("saved-settings", {"data": settings.to_text()})
