"""Filters: hours, weekdays, dates, holidays, single days, and the values of any category column."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import Dash, Input, dcc, html

from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.counting.calendar import holiday_countries
from rootunroot.dates import WEEKDAYS, clock_text, date_of
from rootunroot.errors import InputError

from .callbacks import Changes, callback, inputs, moved, outputs, states
from .config import Preload
from .inputs import Given
from .widgets.fields import dropdown, field, fold, options, segments

INPUTS = ("axis", "hours-from", "hours-to", "weekdays", "since", "until", "holidays", "without")

_EVERY_DAY = list(range(7))
_MOST_GROUPS_LISTED = 1000
_GROUP_HELP = "Choose a column, then the values to keep."
_NEEDS_DATES = ("axis", "weekdays", "since", "holidays", "without")


def axis_control() -> html.Div:
    axes = {"day": "Time of day", "week": "Week", "timeline": "Timeline"}
    return field(
        "axis",
        "Axis",
        "The average day or week, or every date.",
        segments("axis", axes, "day"),
    )


def layout() -> html.Details:
    days = options({number: name[:2] for number, name in enumerate(WEEKDAYS)})

    def pair(first: Any, second: Any) -> html.Div:
        return html.Div([first, html.Span("to"), second], className="range")

    def date_box(name: str) -> dcc.Input:
        return dcc.Input(id=name, debounce=True, className="text", placeholder="YYYY-MM-DD")

    return fold(
        "Filters",
        field(
            "hours-from",
            "Hours",
            "They start as the opening hours found in the data, and may pass midnight.",
            pair(dropdown("hours-from", {}), dropdown("hours-to", {})),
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
            _GROUP_HELP,
            dropdown("group", {}, clearable=True, placeholder="No column"),
            dropdown("group-values", {}, multi=True, searchable=True, placeholder="All values"),
        ),
        field(
            "since",
            "Dates",
            "The first and last date to include.",
            pair(date_box("since"), date_box("until")),
        ),
        field(
            "holidays",
            "Leave out holidays",
            "A country's public holidays.",
            dropdown(
                "holidays",
                holiday_countries(),
                clearable=True,
                searchable=True,
                placeholder="No country",
            ),
        ),
        field(
            "without",
            "Leave out days",
            "Pick them here, or click them under Days.",
            dropdown(
                "without", {}, multi=True, searchable=True, clearable=True, placeholder="None"
            ),
        ),
        dcc.Store(id="where"),
        id="filters",
    )


def selected(datasets: Datasets, given: Given) -> Arrivals:
    hours, weekdays = (given["hours-from"], given["hours-to"]), given["weekdays"] or []
    filters = Filters.parse(
        None if None in hours else hours,
        None if len(weekdays) == 7 else weekdays,
        given["where"],
        given["since"] or None,
        given["until"] or None,
        given["without"] or (),
        given["holidays"],
    )
    return datasets.open(Dataset.from_json(given["dataset"]), filters, given["axis"])


def chosen(arrivals: Arrivals) -> Filters:
    """To save or link. Hours that are only the opening hours are found afresh next time."""
    is_open = arrivals.filters.hours and arrivals.filters.hours == arrivals.rows.opening_hours
    return replace(arrivals.filters, hours=None) if is_open else arrivals.filters


def register(app: Dash, datasets: Datasets, preload: Preload | None) -> None:
    changes = (
        *(f"{name}.value" for name in (*INPUTS, "group", "group-values")),
        *(
            f"{name}.options"
            for name in ("hours-from", "hours-to", "without", "group", "group-values")
        ),
        *(f"{name}-field.hidden" for name in ("hours-from", "group", *_NEEDS_DATES)),
        *(
            "since.placeholder",
            "until.placeholder",
            "where.data",
            "group-help.children",
            "filters.hidden",
            "calendar.clickData",
        ),
    )

    given = {
        **inputs(["dataset", "saved-settings"], "data"),
        **inputs(["group", "group-values"]),
        "click": Input("calendar", "clickData"),
        **states(["where"], "data"),
        **states(["without"]),
    }

    @callback(app, outputs(changes), given)
    def offer_filters(given: Given) -> Changes:
        try:
            arrivals = datasets.open(Dataset.from_json(given["dataset"]))
        except InputError:
            return {}  # The page shows this error.
        return _respond(arrivals, given, moved(), preload)

    @callback(app, {}, inputs(["group"]) | states(["dataset"], "data"), prevent_initial_call=True)
    def count_ahead(given: Given) -> Changes:
        """While the user looks for the values to keep, so that picking one needs no recount."""
        with suppress(InputError):
            datasets.open(Dataset.from_json(given["dataset"])).rows.count_ahead(given["group"])
        return {}


def _respond(
    arrivals: Arrivals, given: Given, changed: set[str], preload: Preload | None
) -> dict[str, Any]:
    linked = (given["dataset"] or {}).get("start") if "dataset" in changed else None
    if text := given["saved-settings"] if "saved-settings" in changed else linked:
        saved = ReviewSettings.from_text(text)
        return _afresh(
            arrivals, Preload((), saved.reading, saved.filters, None, saved.axis or arrivals.axis)
        )
    if "dataset" in changed or not changed:
        is_preloaded = preload and arrivals.layout.files == [file.name for file in preload.files]
        return _afresh(arrivals, preload if is_preloaded else None)
    if "calendar" in changed:
        day = given["click"]["points"][0].get("customdata") if given["click"] else None
        # Forgetting the click lets a second one on the same day count.
        toggled = (
            {"without.value": sorted(set(given["without"] or []) ^ {day})}
            if day in _dates(arrivals)
            else {}
        )
        return {**toggled, "calendar.clickData": None}
    where, group = dict(given["where"] or {}), given["group"]
    if "group-values" in changed and "group" not in changed:
        where[group] = given["group-values"]
    # Clearing the column clears every group filter; choosing another adds to them.
    where = {name: values for name, values in where.items() if values and group}
    parts = _groups(arrivals, group, where)
    if where == (given["where"] or {}):
        del parts["where.data"]
    if "group" not in changed:
        del parts["group-values.value"], parts["group-values.options"]
    return parts


def _groups(arrivals: Arrivals, group: str | None, where: dict[str, list[str]]) -> dict[str, Any]:
    groups = arrivals.rows.groups(group) if group in arrivals.layout.categories else []
    others = "; ".join(
        f"{name} is {' or '.join(values)}" for name, values in where.items() if name != group
    )
    return {
        "where.data": where,
        "group-values.value": where.get(group or "", []),
        "group-values.options": options(
            {label: f"{label} ({rows:,})" for label, rows in groups[:_MOST_GROUPS_LISTED]}
        ),
        "group-help.children": f"Also: {others}." if others else _GROUP_HELP,
    }


def _dates(arrivals: Arrivals) -> list[str]:
    return (
        [date_of(day).isoformat() for day in arrivals.selection.days] if arrivals.is_dated else []
    )


def _afresh(arrivals: Arrivals, preload: Preload | None) -> dict[str, Any]:
    layout, start = arrivals.layout, preload.filters if preload else Filters()
    has_clock = layout.kind != "numbers" and arrivals.axis == "day"
    opens, closes = start.hours or arrivals.hours if has_clock else (None, None)
    closes = closes - 24 if closes and closes > 24 else closes
    dates = _dates(arrivals)
    where = {name: list(values) for name, values in start.where}
    group = (preload.group if preload else None) or next(iter(where), None)
    without = [date_of(day).isoformat() for day in start.without]
    return {
        **_groups(arrivals, group, where),
        "axis.value": preload.axis if preload else arrivals.axis,
        "hours-from.value": opens,
        "hours-to.value": closes,
        "hours-from.options": _clock_options(range(48), opens),
        "hours-to.options": _clock_options(range(1, 49), closes),
        "weekdays.value": list(start.weekdays or _EVERY_DAY),
        **{
            f"{name}.value": "" if day is None else date_of(day).isoformat()
            for name, day in (("since", start.since), ("until", start.until))
        },
        **dict(
            zip(("since.placeholder", "until.placeholder"), dates[:1] + dates[-1:], strict=False)
        ),
        "holidays.value": start.holidays and start.holidays.upper(),
        "without.value": without,
        "without.options": sorted({*dates, *without}),
        "group.value": group,
        "group.options": options({name: name for name in layout.categories}),
        "hours-from-field.hidden": not has_clock,
        "group-field.hidden": not layout.categories,
        **{f"{name}-field.hidden": not arrivals.is_dated for name in _NEEDS_DATES},
        "filters.hidden": layout.kind == "numbers" and not layout.categories,
    }


def _clock_options(half_hours: range, chosen: float | None) -> list[Any]:
    hours = {half / 2 for half in half_hours} | (set() if chosen is None else {chosen})
    return options({hour: clock_text(hour) for hour in sorted(hours)})
