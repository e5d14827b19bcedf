"""Compare and Plan. They work on Explore's data and filters, and share one report."""

from typing import Any

from dash import Dash, Input, html
from dash.exceptions import PreventUpdate

from rootunroot.analysis.comparing import CALENDAR_SPLITS
from rootunroot.analysis.review import Review, Topic
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.errors import InputError
from rootunroot.export.tables import SHOWN, caption, table_text
from rootunroot.plot.comparison import compare_figure
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import Figure, graph, theme_for

from .. import filter_panel
from ..callbacks import Changes, callback, inputs, outputs, own_path
from ..inputs import Given
from ..widgets.fields import field, options, segments, summary
from . import review_controls as controls
from . import review_files

_VIEWS = {"forecast": "Forecast", "staffing": "Staffing", "model": "Days", "backtest": "Backtest"}
_ON_THE_PAGE = " (--handle-seconds)", ', under "Handle time"'
_PAGES = ("compare", "plan")
_PARTS = (
    "headline.children",
    "finding.children",
    "badge.hidden",
    "body.children",
    "problem.children",
    "source.children",
    "filters.children",
)
_SHOWN = (
    *(f"{page}-{part}" for page in _PAGES for part in _PARTS),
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
    top = [summary(f"{page}-"), html.Div([*tools, review_files.menu(page)], className="tools")]
    main = [
        html.Div(id=f"{page}-problem", className="message error problem", role="alert"),
        html.Div(top, className="top"),
        html.Div(id=f"{page}-body", className="view"),
    ]
    aside = html.Aside([*rail, review_files.settings_loader(page)], className="rail")
    return html.Div([aside, html.Main(main)], className="page")


def register(app: Dash, datasets: Datasets) -> None:
    review_files.register(app, datasets)
    given = {
        **controls.EXPLORED,
        **inputs([*controls.NAMES, "plan-view"]),
        "path": Input("address", "pathname"),
        "display": Input("display", "data"),
        # Explore rewrites its headline once its data and filters have settled.
        "settled": Input("headline", "children"),
    }

    @callback(app, outputs(_SHOWN), given)
    def show(given: Given) -> Changes:
        if (page := own_path(given["path"])) not in _PAGES:
            raise PreventUpdate
        parts: Changes = {f"{page}-problem.children": None}
        try:
            parts |= _split_controls(datasets, given, page)
            review = controls.review_of(datasets, given)
            receipt = review.arrivals.receipt
            days = f" over {receipt.days:,} days" if receipt.days else ""
            parts[f"{page}-source.children"] = f"{receipt.arrivals:,.0f} arrivals{days}"
            parts[f"{page}-filters.children"] = review.settings.filters.in_words()
            parts[f"{page}-badge.hidden"] = bool(Dataset.from_json(given["dataset"]).tables)
            parts |= _view(review, page, given)
        except InputError as error:
            parts |= {
                f"{page}-problem.children": str(error).replace(*_ON_THE_PAGE),
                f"{page}-headline.children": page.capitalize(),
                f"{page}-finding.children": None,
                f"{page}-body.children": None,
            }
        return parts


def _split_controls(datasets: Datasets, given: Given, page: str) -> dict[str, Any]:
    """Keep the split and its groups to what the data has. This changes `given` to match."""
    arrivals = filter_panel.selected(datasets, given)
    splits = {
        **(CALENDAR_SPLITS if arrivals.is_dated else {}),
        **{name: name for name in arrivals.layout.categories},
    }
    parts: dict[str, Any] = {"review-by.options": options(splits)}
    if given["review-by"] not in splits:
        given["review-by"] = parts["review-by.value"] = next(iter(splits), None)
    if splits and page == "compare":
        names = list(controls.review_of(datasets, given).comparing.candidates)
        if (kept := [name for name in given["review-groups"] or [] if name in names]) != given[
            "review-groups"
        ]:
            given["review-groups"] = parts["review-groups.value"] = kept
        parts["review-groups.options"] = names
    return {**parts, "review-recent_weeks-field.hidden": given["review-by"] != "recent"}


def _view(review: Review, page: str, given: Given) -> dict[str, Any]:
    theme, topic = (
        theme_for(given["display"]),
        review.topic("compare" if page == "compare" else given["plan-view"]),
    )
    figures = (
        [compare_figure(review.comparing, theme)]
        if page == "compare"
        else topic_figures(topic.name, review.plan, theme)
    )
    lead = 2 if page == "compare" and len(topic.sentences) <= 3 else 1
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
    height = "tall" if topic.name == "compare" else "short"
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
