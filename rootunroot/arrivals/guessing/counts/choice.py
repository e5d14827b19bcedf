"""Whether a row is one arrival or a count of them, and which column holds the count."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import NONE, Reading
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.columns.numbers import number_sql
from rootunroot.arrivals.counting.tally import SECONDS_A_DAY, Tally
from rootunroot.arrivals.guessing.doubt import Rival, is_material, question_of
from rootunroot.arrivals.guessing.excerpt import Excerpt
from rootunroot.arrivals.guessing.names import count_name, says_running
from rootunroot.core.arrays import Floats
from rootunroot.errors import Question

from .candidates import CLEAR_LEAD, Candidate, may_group_thousands, scores
from .running import Running
from .series import Series, step_of

PLUS = " + "
"""Joins the names of columns whose counts are to be added."""

_COARSE_STEP = 300  # seconds. Logs are often stamped to the minute, but seldom more coarsely.
_LIKELY_LOG_ODDS = 3.0  # Twenty to one, which is enough beside a plain name.
_MOST_DISPERSION = 10  # Read a thousand times too large, decimals are far noisier than this.
_MOST_FOLLOWED = 6  # readings. Following one to its total takes a few passes over the rows.
_NEARLY_ALL = 0.95
_LONGEST_SUM = 200  # characters. A longer sum is written with the columns' numbers.


@dataclass(frozen=True)
class Count:
    """What each row counts."""

    name: str
    columns: tuple[Column, ...]
    sql: str
    step: float | None = None
    """The seconds in an interval."""
    key: tuple[Column, ...] = ()
    """The labels that tell apart the rows of one interval."""
    running: Running | None = None
    is_copied: bool = False
    """Whether rows on the same stamp repeat one count."""


@dataclass(frozen=True, eq=False)
class CountChoice:
    """The evidence about a table's columns of numbers, and the reading that it supports."""

    columns: Sequence[Column]
    rows: str
    tally: Tally
    reading: Reading
    sample_seconds: Floats
    total_with: Callable[[Count], float]
    """The arrivals that a count would give, once overlaps and totals are left out."""

    @cached_property
    def step(self) -> float | None:
        """The seconds from one stamp to the next; None where stamps fall anywhere."""
        return step_of(self.tally, self.sample_seconds)

    @cached_property
    def labels(self) -> list[Column]:
        """The columns that may tell one series from another."""
        return [
            column
            for column in self.columns
            if column.role == "text"
            or (column.role == "number" and count_name(column.name) in ("unknown", "measure"))
        ]

    def named(self, columns: Sequence[Column]) -> Count:
        """The sum of the columns that the user chose."""
        others = replace(self, columns=[c for c in self.columns if c not in columns])
        return others._settled(others._candidates(columns))

    def _states_interval_ends(self) -> bool:
        """Whether another column of times is always one step later."""
        for column in self.columns:
            if column.role in ("stamp", "clock") and not column.is_duration:
                times = column.times(column.likeliest_order) / 1e6
                lags = (times - self.sample_seconds) % SECONDS_A_DAY
                if np.mean(np.abs(lags - (self.step or np.nan)) <= 1) > _NEARLY_ALL:
                    return True
        return False

    def guessed(self) -> Count | None:
        """The count, or None where each row is an arrival. Raises a Question where in doubt."""
        step = self.step
        numeric = [column for column in self.columns if column.role == "number"]
        if step is None:
            numeric = [column for column in numeric if self._may_count_off_grid(column)]
        if not numeric:
            return None
        candidates = self._candidates(numeric)
        series = candidates[0].series
        has_ends = not series.has_twins and self._states_interval_ends()
        is_report = step is not None and (series.is_report or has_ends)
        # In a log, numbers that set rows apart by chance are no labels.
        key = series.key if is_report else ()
        points = scores([c for c in candidates if c.column not in key and c.is_possible])
        rivals, is_settled = _in_report(points, series) if is_report else self._in_log(points)
        if not rivals:
            return None
        if not is_settled:
            self._ask(rivals, is_report)
            # The readings agree on the total, so the one that explains the stamps is taken.
            is_settled = is_report or (step is not None and not series.has_twins)
        return self._settled(rivals[:1]) if is_settled else None

    def _may_count_off_grid(self, column: Column) -> bool:
        return bool(self.reading.cumulative) or count_name(column.name) in ("demand", "count")

    def _candidates(self, columns: Sequence[Column]) -> list[Candidate]:
        numbers = [column.count_sql(self.reading.decimal) for column in columns]
        excerpt = Excerpt.of(self.rows, self.labels, numbers)
        series = Series.find(excerpt, self.step or 1, self.labels)
        candidates = []
        for column, number in zip(columns, numbers, strict=True):
            values = excerpt.numbers[number]
            if self._is_open_point(column):
                values = np.where(values % 1 == 0, values, np.rint(1000 * values))
            candidates.append(Candidate(column, values, series))
        return candidates

    def _is_open_point(self, column: Column) -> bool:
        """Whether 1.096 was read as a decimal, with nothing in the column to say that it is."""
        is_fraction = bool(np.nansum(column.numbers % 1))
        return self.reading.decimal is None and is_fraction and may_group_thousands(column)

    def _in_log(self, points: dict[Candidate, int]) -> tuple[list[Candidate], bool]:
        """Where the stamps do not show a report, only a name speaks for a count."""
        named = [c for c in points if c.is_named or self.reading.cumulative]
        if not named:
            return [], True
        series = named[0].series
        is_coarse = (self.step or 0) >= _COARSE_STEP
        if plain := [c for c in named if self._may_count_off_grid(c.column)]:
            rivals = _leaders({candidate: points[candidate] for candidate in plain})
            is_likely = not series.has_twins and (is_coarse or series.log_odds > _LIKELY_LOG_ODDS)
            if is_likely or self.reading.cumulative:
                return rivals, len(rivals) == 1
            if self.step is None:
                return [c for c in rivals if c.is_mostly_ones and not series.has_twins], False
            return [c for c in rivals if c.is_like_counts or (is_coarse and c.is_whole)], False
        is_log = Series(series.excerpt, series.step).log_odds < -_LIKELY_LOG_ODDS
        return (named if is_coarse and not is_log else []), False

    def _ask(self, rivals: Sequence[Candidate], is_report: bool) -> None:
        """Ask which column counts, unless the readings that are in doubt give the same total."""
        totals = self._totals([self._count([c], c.running.is_likely) for c in rivals])
        names = [rival.column.name for rival in rivals]
        answers = [Rival(n, total, {"count": n}) for n, total in zip(names, totals, strict=True)]
        each_row = Rival("None: each row is one", self.tally.rows.sum(), {"count": NONE})
        is_counted = is_report and all(rival.points >= 0 for rival in rivals) and len(rivals) > 1
        if not is_material(*totals, *([] if is_counted else [each_row.total])):
            return
        if len(rivals) > 1 and all(rival.points >= 0 for rival in rivals):
            added = PLUS.join(names)
            if len(added) > _LONGEST_SUM:
                added = PLUS.join(str(rival.column.index + 1) for rival in rivals)
            answers.append(Rival("These columns added up", sum(totals), {"count": added}))
        if is_report and self.step:
            text = f"The rows look like {_intervals(self.step)}. Which column counts the arrivals?"
            raise question_of(text, [*answers, each_row])
        text = "Is each row one arrival, or does a column count the arrivals?"
        raise question_of(text, [*answers, each_row])

    def _settled(self, chosen: Sequence[Candidate]) -> Count:
        """The count of `chosen`, once its decimal mark and its running totals are settled."""
        first = chosen[0]
        is_running = self.reading.cumulative
        if is_running is None:
            is_running = first.running.is_likely
        count = self._count(chosen, is_running)
        name = first.column.name
        if self._is_open_point(first.column) and not self._groups_thousands(first):
            decimals = replace(count, sql=_sum_sql(count.columns, ["."] * len(chosen)))
            large, small = self._totals([count, decimals])
            raise question_of(
                f'In "{name}", does the point in {first.column.distinct[0]} mark thousands?',
                [
                    Rival("Thousands mark", large, {"decimal": ","}),
                    Rival("Decimal mark", small, {"decimal": "."}),
                ],
            )
        is_plain = first.running.is_plain or says_running(name)
        if is_running and self.reading.cumulative is None and not is_plain:
            rises, values = self._totals([count, replace(count, running=None)])
            raise question_of(
                f'"{name}" keeps rising. Does it hold running totals?',
                [
                    Rival("Running totals", rises, {"count": count.name, "cumulative": True}),
                    Rival("Counts", values, {"count": count.name, "cumulative": False}),
                ],
            )
        return count

    def _groups_thousands(self, candidate: Candidate) -> bool:
        """Whether the file has decimal commas, or the noise is that of counts in the thousands."""
        has_commas = any(
            column.is_numeric and any("," in value for value in column.distinct)
            for column in self.columns
        )
        return has_commas or candidate.dispersion < _MOST_DISPERSION

    def _count(self, chosen: Sequence[Candidate], is_running: bool) -> Count:
        columns = tuple(candidate.column for candidate in chosen)
        marks = ["," if self._is_open_point(c) else self.reading.decimal for c in columns]
        values, series = np.nansum([c.values for c in chosen], axis=0), chosen[0].series
        if len(chosen) == 1:
            values = chosen[0].values
        return Count(
            PLUS.join(column.name for column in columns),
            columns,
            _sum_sql(columns, marks),
            self.step,
            tuple(series.full_key(self.labels)),
            Running.of(values, series) if is_running else None,
            is_copied=not is_running and series.copies_its_values(values),
        )

    def _totals(self, counts: Sequence[Count]) -> list[float]:
        """What each reading would count. Of very many columns, just their sums, in one pass."""
        if len(counts) <= _MOST_FOLLOWED:
            with suppress(Question):
                return list(map(self.total_with, counts))
        sums = ", ".join(f"sum(greatest({count.sql}, 0))" for count in counts)
        totals = sql.fetch(f"SELECT {sums} FROM {self.rows} WHERE moment IS NOT NULL")[0]
        return [float(total or 0) for total in totals]


def _in_report(points: dict[Candidate, int], series: Series) -> tuple[list[Candidate], bool]:
    """The columns that may be the count, and whether the first plainly is."""
    if plausible := {candidate: score for candidate, score in points.items() if score >= 0}:
        rivals = _leaders(plausible)
        return rivals, len(rivals) == 1 and max(plausible[rivals[0]], rivals[0].value_points) > 0
    # Appointments and timetables also take a slot each, but leave many empty.
    return (list(points) if series.is_unbroken else []), False


def _leaders(points: dict[Candidate, int]) -> list[Candidate]:
    best = max(points.values())
    return [candidate for candidate, score in points.items() if score > best - CLEAR_LEAD]


def _sum_sql(columns: Sequence[Column], marks: Sequence[str | None]) -> str:
    numbers = [
        number_sql(column.sql, mark) if mark else column.count_sql(None)
        for column, mark in zip(columns, marks, strict=True)
    ]
    if len(numbers) == 1:
        return numbers[0]
    return f"list_sum(list_filter([{', '.join(numbers)}], lambda count: count >= 0))"


def _intervals(step: float) -> str:
    if step >= SECONDS_A_DAY:
        days = round(step / SECONDS_A_DAY)
        return "days" if days == 1 else f"periods of {days} days"
    return f"intervals of {step / 60:.3g} min"
