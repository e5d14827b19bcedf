"""The shifts that cover a need with the fewest paid hours."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from rootunroot.core.arrays import Floats, Ints, Mask
from rootunroot.dates import MINUTES_A_DAY, clock_text
from rootunroot.errors import InputError, is_number
from rootunroot.planning.timetable import Timetable, moment_text

from .cover import Effort, Pieces, Problem, cheapest_cover
from .settings import ShiftSettings
from .shift import Shift
from .tours import Tours, possible_tours, stretches

_ROUNDING_TOLERANCE = 1e-6  # A need of 21 / 0.7 is 30 people, not 31.


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """Who starts when, and how that covers the need.

    Attributes:
        starts: A row for each shift that is worked: its `date`, `start`, `end`, `shift`,
            `break_start`, `people` and their `paid_hours`. The date is the day that it starts on.
        on_duty: People at work, and not on a break, all through each interval.
        need: The need that was covered, in the same shape.
        minutes: The length of an interval.
        needed_hours: The hours in that need.
        paid_hours: The hours of all the shifts, without their unpaid breaks.
        least_hours: No roster can pay for fewer. It is under `paid_hours` only where the search
            ended before it had proved this roster the cheapest.
    """

    starts: pd.DataFrame
    on_duty: pd.DataFrame
    need: pd.DataFrame
    minutes: int
    needed_hours: float
    paid_hours: float
    least_hours: float

    def __repr__(self) -> str:
        return (
            f"Roster of {self.starts['people'].sum():,} shifts: {self.paid_hours:,g} paid hours "
            f"for a need of {self.needed_hours:,g}"
        )


def schedule(
    need: pd.DataFrame,
    shifts: Shift | Iterable[Shift] | None = None,
    *,
    max_part_time: int | None = None,
    max_part_time_share: float | None = None,
    minutes: int | None = None,
    search_seconds: float = 10,
    tolerance: float = 0,
) -> Roster:
    """The shifts with the fewest paid hours that have `need` on duty in every interval.

    Shifts stay within the table's hours, and cross midnight where those do.

    Args:
        need: People, with a row a date and a column an interval's start. NaN means closed: a
            shift keeps out of it, unless the opening is too short for any that may be used.
        shifts: The kinds on offer. By default 8.5 hours with a break of 30 minutes, and 4 hours.
        max_part_time: The most part-time shifts on any day.
        max_part_time_share: The most of a day's shifts that may be part-time. Above 0, it
            spares the days that are too short for a full-time shift.
        minutes: An interval's length, which is needed only if there is one column.
        search_seconds: When to stop looking for a cheaper roster. See `Roster.least_hours`.
        tolerance: Round the clock, proof is slow. There, stop within this share of the least.

    Raises:
        InputError: If no roster fits. It names the rule that blocks one.

    >>> import pandas as pd, rootunroot as ru
    >>> need = pd.DataFrame([[1, 2, 2, 3, 3, 2, 1, 1]], ["2026-03-02"], range(9, 17))
    >>> ru.schedule(need, [ru.Shift(hours=8), ru.Shift(hours=4)])
    Roster of 3 shifts: 16 paid hours for a need of 15
    """
    table = Timetable.of(need, "need", minutes)
    kinds = _checked_kinds(shifts)
    _check_limits(max_part_time, max_part_time_share, Effort(search_seconds, tolerance))
    wanted = np.ceil(np.nan_to_num(table.values) - _ROUNDING_TOLERANCE)
    tours = possible_tours(table, kinds, max_part_time is not None or max_part_time_share == 0)
    pieces = Pieces.of(table, tours)
    needed = np.flatnonzero(wanted[pieces.interval] > 0)
    _require_reach(table, kinds, tours, pieces.starts[needed], pieces.on_duty[needed])

    paid = np.array([shift.paid_minutes for shift in kinds])
    unit = int(np.gcd.reduce(paid))  # Whole costs let the solver round its bound up.
    people = np.zeros(len(tours.start), dtype=np.int64)
    least_minutes = 0
    if len(needed):
        is_part_time = np.array([shift.is_part_time for shift in kinds])[tours.kind]
        rules = [(pieces.on_duty[needed], wanted[pieces.interval[needed]])]
        if max_part_time is not None:
            rules.append(_daily_rule(tours, -1.0 * is_part_time, -max_part_time))
        if max_part_time_share is not None and max_part_time_share < 1:
            is_held = _on_full_days(kinds, tours, is_part_time) | (max_part_time_share == 0)
            rules.append(_daily_rule(tours, is_held * (max_part_time_share - is_part_time), 0))
        problem = Problem(
            paid[tours.kind] // unit,
            sparse.vstack([matrix for matrix, _ in rules], format="csc"),
            np.concatenate([least for _, least in rules]),
            tours.day,
        )
        cover = cheapest_cover(problem, Effort(search_seconds, tolerance))
        if cover is None:
            bare = pieces.on_duty[needed] @ ~is_part_time == 0
            raise _blocked_by_cap(pieces.starts[needed][bare], max_part_time)
        people = cover.people
        least_minutes = unit * math.ceil(cover.least_cost - _ROUNDING_TOLERANCE)

    firsts = np.flatnonzero(np.diff(pieces.interval, prepend=-1))
    on_duty = np.minimum.reduceat(pieces.on_duty @ people, firsts).astype(np.int64)
    paid_minutes = int(paid[tours.kind] @ people)
    return Roster(
        starts=_starts_table(tours.only(people > 0), people[people > 0], kinds),
        on_duty=table.like(on_duty),
        need=table.like(wanted.astype(np.int64)),
        minutes=table.minutes,
        needed_hours=float(wanted.sum()) * table.minutes / 60,
        paid_hours=paid_minutes / 60,
        least_hours=min(least_minutes, paid_minutes) / 60,
    )


def _checked_kinds(shifts: Shift | Iterable[Shift] | None) -> list[Shift]:
    if shifts is None:
        return ShiftSettings().kinds_of_shift()
    kinds = list(shifts) if isinstance(shifts, Iterable) else [shifts]
    if not kinds or not all(isinstance(kind, Shift) for kind in kinds):
        raise InputError("shifts must be a list such as [ru.Shift(hours=8)].", "shifts")
    return kinds


def _check_limits(count: int | None, share: float | None, effort: Effort) -> None:
    if count is not None and not (is_number(count) and count >= 0):
        raise InputError("max_part_time must be a number of shifts, 0 or more.", "max_part_time")
    if share is not None and not (is_number(share) and 0 <= share <= 1):
        raise InputError("max_part_time_share must be from 0 to 1.", "max_part_time_share")
    if not (is_number(effort.tolerance) and effort.tolerance >= 0):
        raise InputError("tolerance must be a share, 0 or more.", "tolerance")
    if not (is_number(effort.seconds) and effort.seconds > 0):
        raise InputError("search_seconds must be above 0.", "search_seconds")


def _daily_rule(tours: Tours, weights: Floats, least: float) -> tuple[sparse.csr_array, Floats]:
    """On each day, the people on its tours times their `weights` come to at least `least`."""
    days, rows = np.unique(tours.day, return_inverse=True)
    matrix = sparse.csr_array((weights, (rows, np.arange(len(rows)))))
    matrix.eliminate_zeros()
    return matrix, np.full(len(days), float(least))


def _on_full_days(kinds: list[Shift], tours: Tours, is_part_time: Mask) -> Mask:
    """Whether each tour's day has room for one of the full-time shifts, if any are on offer."""
    has_none = all(shift.is_part_time for shift in kinds)
    return np.isin(tours.day, tours.day[~is_part_time]) | has_none


def _require_reach(
    need: Timetable, kinds: list[Shift], tours: Tours, moments: Ints, on_duty: sparse.csr_array
) -> None:
    """Name the rule that keeps every tour from one of the `moments`, if any does."""
    unreached = moments[on_duty.sum(axis=1) == 0]
    if not len(unreached):
        return
    moment = unreached[0]
    nobody = f"No shift can be on duty at {moment_text(moment)}"
    if ((tours.start <= moment) & (moment < tours.end)).any():
        raise InputError(
            f"{nobody}: all that span it are on their break. Widen `break_after`, or allow "
            "another start or length.",
            "break_after",
        )
    if any(shift.starts is not None for shift in kinds):
        raise InputError(
            f"{nobody}: none that begins at the allowed starts reaches it. Allow another start, "
            "or a longer shift.",
            "shift_starts",
        )
    opens, closes = stretches(need, np.ones(len(need.values), dtype=bool))
    hours = (closes - opens)[np.searchsorted(opens, moment, side="right") - 1] / 60
    advice = "Add a shift of another length."
    if hours < min(shift.hours for shift in kinds):
        advice = f"Every shift is longer than the day's {hours:g} hours. Add a shorter one."
    raise InputError(f"{nobody}. {advice}", "shift_hours")


def _blocked_by_cap(only_part_time: Ints, max_part_time: int | None) -> InputError:
    """Once every moment is reached, only a cap can block, and only where no full-timer reaches."""
    field = "max_part_time_share" if max_part_time is None else "max_part_time"
    return InputError(
        f"The cap on part-timers blocks every roster: no full-time shift can be on duty at "
        f"{moment_text(only_part_time[0])}. Raise `{field}`, or allow a full-time shift then.",
        field,
    )


def _starts_table(tours: Tours, people: Ints, kinds: list[Shift]) -> pd.DataFrame:
    def clocks(minutes: Ints) -> list[str]:
        return [clock_text(minute % MINUTES_A_DAY / 60) for minute in minutes.tolist()]

    return pd.DataFrame(
        {
            "date": pd.DatetimeIndex((tours.start // MINUTES_A_DAY).astype("datetime64[D]")),
            "start": clocks(tours.start),
            "end": clocks(tours.end),
            "shift": [kinds[kind].label for kind in tours.kind],
            "break_start": pd.Series(clocks(tours.break_start)).where(
                tours.break_end > tours.break_start
            ),
            "people": people,
            "paid_hours": people * np.array([shift.paid_hours for shift in kinds])[tours.kind],
        }
    )
