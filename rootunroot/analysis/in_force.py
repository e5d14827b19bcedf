"""Settings outlive the data that they were made for. These are the ones that apply to new data."""

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.files.table import column_index
from rootunroot.errors import InputError

from .settings.all import AllSettings


def has_clock(whole: Arrivals) -> bool:
    """Whether the data, with no axis chosen, has times of day."""
    return whole.layout.kind != "numbers" and whole.axis == "day"


def own_column(whole: Arrivals, name: str) -> str:
    """A column that a page can filter on, as the data spells it."""
    layout = whole.layout
    column = layout.columns[column_index(layout.columns, name)]
    if column not in layout.categories:
        raise InputError(f'"{column}" has too many values for the dashboard to filter on.')
    return column


def misfits(whole: Arrivals, filters: Filters) -> dict[str, str]:
    """By column, why its filter cannot be applied to this data."""
    reasons = {}
    for column, values in filters.where:
        try:
            whole.rows.labels(own_column(whole, column), values)
        except InputError as error:
            reasons[column] = (
                f'The filter "{column} is {" or ".join(values)}" does not fit this data. {error}'
            )
    return reasons


def in_force(whole: Arrivals, settings: AllSettings) -> tuple[AllSettings, list[str]]:
    """Without the filters that the data has nothing to apply to, and a note on each of those."""
    filters = settings.filters
    reasons = misfits(whole, filters)
    where = {
        own_column(whole, column): whole.rows.labels(column, values)
        for column, values in filters.where
        if column not in reasons
    }
    notes, kept = list(reasons.values()), {**filters.written(), "where": where}
    if filters.hours and not has_clock(whole):
        notes.append("The data has no times of day, so the filter on hours does not apply.")
        kept["hours"] = None
    if not whole.is_dated:
        settings = settings.model_copy(update={"axis": None})
        kept = {"where": where, "hours": kept["hours"]}
        if filters.needs_dates:
            notes.append("The data has no dates, so the filters on days do not apply.")
    return settings.model_copy(update={"filters": Filters(**kept)}), notes
