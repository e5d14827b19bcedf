"""A roster's cover against its need, and its starts."""

from rootunroot.planning.shifts.schedule import Roster
from rootunroot.planning.timetable import Timetable
from rootunroot.plot.theme import Figure, Theme

from .staffing import grid_of, over_days, steps


def of_roster(roster: Roster, theme: Theme) -> Figure:
    """People on duty, over the need that they cover."""
    grid = Timetable.of(roster.need, "need", roster.minutes)
    traces = [
        steps(grid, roster.need, "Need", theme.fit, fill="tozeroy", fillcolor=theme.band),
        steps(grid, roster.on_duty, "On duty", theme.contrast),
    ]
    return over_days(grid, theme, traces, "Cover against need", "people, with shrinkage")


def starts_figure(roster: Roster, theme: Theme) -> Figure:
    """How many people start at each time on each day."""
    table = roster.starts.pivot_table("people", "date", "start", "sum")
    times = sorted({*table.columns, *map(str, roster.need.columns)})
    return grid_of(table.reindex(columns=times), theme, "Starts", "people who begin a shift")
