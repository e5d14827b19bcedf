"""Each group's counts and forecast, made to add up to the whole's."""

import numpy as np
import pandas as pd

from rootunroot.arrivals import sql
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.columns.spellings import MINUTE
from rootunroot.arrivals.files.table import listed
from rootunroot.core.arrays import Floats
from rootunroot.dates import MINUTES_A_DAY
from rootunroot.errors import InputError

from .fitting.averages import ratio
from .fitting.parts import fit_parts
from .history import History, day_numbers
from .model import DaysModel

_MOST_GROUPS = 200
_SHARE_DAYS = 56  # A group's share is that of the last eight weeks,
_FEWEST_SHARE_DAYS = 7  # or of the days since it began, if there are this many.


def group_column(arrivals: Arrivals, group: str) -> str:
    """The column that the setting `group` names, as the data spells it."""
    categories = arrivals.layout.categories
    column = {name.strip().lower(): name for name in categories}.get(group.strip().lower())
    if column is None:
        raise InputError(
            f'group must be a column with a few values, such as the queue; got "{group[:80]}". '
            f"This data has {listed(categories) if categories else 'none'}.",
            "group",
        )
    if (size := len(arrivals.rows.groups(column))) > _MOST_GROUPS:
        raise InputError(
            f'group can have at most {_MOST_GROUPS} values, and "{column}" has {size:,}.', "group"
        )
    return column


def tables_by(
    arrivals: Arrivals, column: str, whole: pd.DataFrame, minutes: int
) -> dict[str, pd.DataFrame]:
    """A table like `whole` for each value that has arrivals, from one pass over the rows."""
    rows = arrivals.rows
    labels = [label for label, _ in rows.groups(column)]
    calls = rows.merged(
        rows.numbered(rows.passing(arrivals.filters.where), column, labels), {}, ["label"]
    )
    start, end = (second // 60 for second in arrivals.selection.seconds)
    # A day runs from the start of the hours.
    found = sql.fetch_arrays(
        f"""SELECT label, day, (minute - {MINUTES_A_DAY} * day) // {minutes} AS place,
                   {"sum(weight)" if arrivals.layout.count else "count(*)"}::DOUBLE AS arrivals
            FROM (SELECT *, floor(moment / {MINUTE})::BIGINT AS minute,
                         floor((minute - {start}) / {MINUTES_A_DAY})::BIGINT AS day FROM {calls})
            WHERE minute - {MINUTES_A_DAY} * day < {end} GROUP BY ALL"""
    )
    # Only the rows that were observed are laid out, since a mistyped year adds thousands of others.
    whole = whole.dropna(how="all")
    row = pd.Index(day_numbers(whole.index)).get_indexer(found["day"])
    place = found["place"] - start // minutes
    counts = np.zeros((len(labels), *whole.shape))
    is_kept = row >= 0
    counts[found["label"][is_kept], row[is_kept], place[is_kept]] = found["arrivals"][is_kept]
    counts[:, whole.isna().to_numpy()] = np.nan
    return {
        label: pd.DataFrame(own, whole.index, whole.columns)
        for label, own in zip(labels, counts, strict=True)
        if np.nansum(own)
    }


def leaning_on(whole: DaysModel, history: History) -> DaysModel | None:
    """A group's own model; None if it has too few days, and must be a share of the whole."""
    try:
        return DaysModel(fit_parts(history, whole.parts.region, like=whole.parts))
    except InputError:
        return None


def recent_shares(groups: list[History], whole: History) -> Floats:
    """Of the whole's arrivals. They add up to 1."""
    shares = []
    for group in groups:
        age = len(group.totals) - int(np.argmax(group.totals > 0))
        days = min(max(age, _FEWEST_SHARE_DAYS), _SHARE_DAYS)
        shares.append(ratio(group.totals[-days:].sum(), whole.totals[-days:].sum()))
    return ratio(shares, np.sum(shares))


def divided(means: list[Floats], shares: Floats) -> Floats:
    """Each group's share of each interval: that of its own forecast, or else of its arrivals.

    This is the top-down rule by forecast proportions of Athanasopoulos, Ahmed and Hyndman (2009).
    """
    together = np.sum(means, axis=0)
    return np.where(together > 0, ratio(means, together), shares[:, None, None])
