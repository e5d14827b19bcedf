"""The calendar of daily totals, on which a click leaves a day out or brings it back."""

from datetime import date
from typing import Any

from dash import html

from rootunroot.arrivals.daily import daily_totals
from rootunroot.dates import WEEKDAYS, date_of, parse_day
from rootunroot.errors import InputError
from rootunroot.plot.calendar import calendar_figure

from ...server.visit import Props, Visit
from ...widgets.events import clicked_point
from ...widgets.fields import graph
from .fit import exploration


def layout() -> html.Div:
    parts = [html.Div(graph("calendar"), className="card frame"), html.P(id="days-note")]
    return html.Div(parts, id="days-view", className="view result")


def show(visit: Visit) -> Props:
    if not visit.arrivals.is_dated:
        raise InputError("The data has no dates, so there are no days to show.", "view")
    daily = daily_totals(visit.arrivals)
    hint = "Click a day to leave it out, or to bring it back."
    return {
        "calendar.figure": calendar_figure(daily, exploration(visit).noun, visit.theme),
        "days-note.children": f"{daily.sentence()} {hint}",
    }


def clicked(visit: Visit, click: Any) -> None:
    text = clicked_point(click).customdata
    if not (isinstance(text, str) and visit.whole.is_dated):
        return
    day, without = date_of(parse_day(text)), set(visit.settings.filters.without)
    reason = _held_out_by(visit, day)
    if day in without or not reason:
        visit.set("filters", without=without ^ {day})
    if reason:
        visit.complaints.append(InputError(f"{day:%A %d %B %Y} stays out: {reason}."))


def _held_out_by(visit: Visit, day: date) -> str:
    filters = visit.settings.filters
    if filters.weekdays and day.weekday() not in filters.weekdays:
        return f'{WEEKDAYS[day.weekday()]}s are not among the "Weekdays" under Filters'
    if not (filters.since or day) <= day <= (filters.until or day):
        return 'it lies outside the "Dates" under Filters'
    if holiday := visit.arrivals.selection.holidays.get(parse_day(day)):
        return f'it is a holiday ({holiday}), and "Holidays" under Filters leaves those out'
    if parse_day(day) not in visit.whole.selection.days:
        return "the data has no rows for it"
    return ""
