"""Filters for hours, weekdays and one group column."""

from typing import Any

from dash import Dash, Input, Output, ctx, dcc, html, no_update

from rootunroot.analysis.datasets import Dataset, Datasets
from rootunroot.arrivals.options import WEEKDAYS, Filters, clock_text
from rootunroot.core.errors import InputError

from .config import Preload
from .controls import dropdown, field, fold, options

INPUTS = ("hours-from", "hours-to", "weekdays", "group", "group-values")

_EVERY_DAY = list(range(7))
_MOST_GROUPS_LISTED = 1000


def layout() -> html.Details:
    days = options({number: name[:2] for number, name in enumerate(WEEKDAYS)})
    return fold(
        "Filters",
        field(
            "hours-from",
            "Hours",
            "From and until. A stretch may pass midnight.",
            html.Div(
                [dropdown("hours-from", {}), html.Span("to"), dropdown("hours-to", {})],
                className="range",
            ),
        ),
        field(
            "weekdays",
            "Weekdays",
            "The days to include.",
            dcc.Checklist(days, _EVERY_DAY, id="weekdays", inline=True, className="segments"),
        ),
        field(
            "group",
            "Group",
            "Choose a column, then the values to keep.",
            dropdown("group", {}, clearable=True, placeholder="No column"),
            dropdown("group-values", {}, multi=True, searchable=True, placeholder="All values"),
        ),
        id="filters",
    )


def filters_of(given: dict[str, Any]) -> Filters:
    hours = (given["hours-from"], given["hours-to"])
    weekdays = given["weekdays"] or []
    return Filters.parse(
        None if None in hours else hours,
        None if len(weekdays) == 7 else weekdays,
        {given["group"]: given["group-values"]}
        if given["group"] and given["group-values"]
        else None,
    )


def register(app: Dash, datasets: Datasets, preload: Preload | None) -> None:
    @app.callback(
        output={
            "values": [Output(name, "value") for name in INPUTS],
            "options": [Output(name, "options") for name in INPUTS if name != "weekdays"],
            "hidden": [
                Output(f"{name}-field", "hidden") for name in ("hours-from", "weekdays", "group")
            ],
            "nothing": Output("filters", "hidden"),
        },
        inputs={"stored": Input("dataset", "data"), "group": Input("group", "value")},
    )
    def offer_filters(stored: dict[str, Any] | None, group: str | None) -> Any:
        try:
            dataset = Dataset.from_json(stored)
            arrivals = datasets.open(dataset)
        except InputError:
            return no_update
        layout, start, values = arrivals.layout, Filters(), []
        is_new = ctx.triggered_id != "group"
        if is_new:
            group = None
            if preload and layout.files == [file.name for file in preload.files]:
                start, group, values = preload.filters, preload.group, list(preload.values)
        groups = arrivals.rows.groups(group) if group in layout.categories else []
        hidden = [layout.kind == "numbers", layout.kind != "stamps", not layout.categories]
        opens, closes = (None, None) if hidden[0] else start.hours or arrivals.hours
        closes = closes - 24 if closes and closes > 24 else closes
        chosen = [opens, closes, list(start.weekdays or _EVERY_DAY), group]
        return {
            "values": [*(chosen if is_new else [no_update] * 4), values],
            "options": [
                _clock_options(range(48), opens) if is_new else no_update,
                _clock_options(range(1, 49), closes) if is_new else no_update,
                options({name: name for name in layout.categories}),
                options(
                    {label: f"{label} ({rows:,})" for label, rows in groups[:_MOST_GROUPS_LISTED]}
                ),
            ],
            "hidden": hidden,
            "nothing": all(hidden),
        }


def _clock_options(half_hours: range, chosen: float | None) -> list[Any]:
    hours = {half / 2 for half in half_hours} | (set() if chosen is None else {chosen})
    return options({hour: clock_text(hour) for hour in sorted(hours)})
