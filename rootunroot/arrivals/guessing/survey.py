"""The guesses about one table, in the order in which they depend on each other."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import NONE, PLUS, Reading
from rootunroot.arrivals.columns.column import Column, is_total_sql
from rootunroot.arrivals.columns.spellings import DAY, MINUTE
from rootunroot.arrivals.counting.tally import Tally
from rootunroot.arrivals.files.table import column_index
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .counts.choice import CountChoice
from .counts.count import Count
from .counts.tidy import at_interval_starts, tidy_counts
from .date_order import choose_order
from .doubt import Findings, RowDoubt
from .rows.direction import direction_doubts
from .rows.merging import MergeChoice, Merging
from .rows.midnight import is_false_midnight
from .rows.overlap import Overlap, OverlapChoice, require_one_interval, without_repeated_files
from .time_source import TimeSource, choose_time, placeholders_among

_MOST_NEW_SPELLINGS = 2000
_SECOND = MINUTE // 60


class Survey:
    """Makes every guess, or raises a Question. `files` names the tables that `cells` numbers.

    Attributes:
        rows: SQL with the cells and `parsed`, `weight`, `call_key` and `moment`. On a row that is
            not used, `moment` is NULL, and `aside` has the reason if the row itself was readable.
        tally: The usable rows by minute, before any merging. None for plain numbers.
        read, unread, in_two_files: How many rows are usable, are not, and were dropped as repeats.
        doubts: Questions that a filter answers.
    """

    def __init__(
        self, cells: str, columns: list[Column], reading: Reading, files: Sequence[str]
    ) -> None:
        self.cells = cells
        self.columns = columns
        self.reading = reading
        self._files = files
        self.time = choose_time(columns, cells, reading)
        self._timing = {part.index for column in self.time.columns for part in column.parts}
        self.others = [column for column in columns if column.index not in self._timing]
        self.order = choose_order(self.time, columns, cells, reading)
        self.count: Count | None = None
        self.tally: Tally | None = None
        self.read = self.unread = self.in_two_files = 0
        self.doubts: list[RowDoubt] = []
        self.notes: list[str] = []
        self.rows = ""

        self.count = self._choose_count()
        self._read_rows()
        self.merging = self._choose_merging() if self.read else Merging()
        self.rows = self.merging.keyed(self.rows)
        self._gather_doubts()

    def is_total(self) -> str:
        """SQL that is true on a row labelled as a total."""
        return is_total_sql(self.columns, has_counts=self.count is not None)

    def _parsed(self) -> str:
        usable = [self.time.plausible_sql("parsed"), "weight >= 0"]
        if self.count or self.time.kind == "numbers":
            usable.append(f"NOT ({self.is_total()})")
        weight = self.count.sql if self.count else "1"
        parsed = f"{self.time.sql(self.order, self.reading)} AS parsed, {weight} AS weight"
        return f"""(SELECT *, CASE WHEN {" AND ".join(usable)} THEN parsed END AS moment,
                           NULL::VARCHAR AS aside FROM (SELECT *, {parsed} FROM {self.cells}))"""

    def _recount(self, rows: str) -> None:
        self.rows = rows
        if self.time.kind == "numbers":
            self.read, total = sql.fetch(f"SELECT count(moment), count(*) FROM {rows}")[0]
            self.unread = total - self.read
        else:
            self.tally = Tally.of(rows, is_weighted=self.count is not None)
            self.read, self.unread = int(self.tally.rows.sum()), self.tally.unread

    def _learn_spellings(self) -> None:
        """Count again for as long as the rows that failed hold spellings that the sample lacked."""
        self._recount(self._parsed())
        while (unread := self.unread) and self.time.kind != "numbers":
            known = self.time
            self.time = TimeSource(tuple(c.with_more(self._unread_cells(c)) for c in known.columns))
            pairs = zip(known.columns, self.time.columns, strict=True)
            if all(
                set(new.spellings(self.order)) <= set(old.spellings(self.order))
                for old, new in pairs
            ):
                break
            self._recount(self._parsed())
            if self.unread >= unread:
                break

    def _keep_real_placeholders(self) -> None:
        if self.unread and self.tally and (real := placeholders_among(self.tally.seconds)):
            self.time = replace(self.time, real_days=real)
            self._recount(self._parsed())

    def _unread_cells(self, column: Column) -> list[str]:
        shape = f"regexp_replace({column.sql}, '\\d', '0', 'g'), right({column.sql}, 6)"
        query = f"""SELECT min({column.sql}) FROM {self.rows} WHERE moment IS NULL GROUP BY {shape}
                    ORDER BY count(*) DESC, 1 LIMIT {_MOST_NEW_SPELLINGS}"""
        return [cell for (cell,) in sql.fetch(query)]

    def _sample_seconds(self, time: TimeSource) -> Floats:
        *date, last = (column.times(self.order) for column in time.columns)
        size = len(self.columns[0].sample)
        times = date[0][:size] // DAY * DAY + last[:size] % DAY if date else last[:size]
        return times / _SECOND

    def _named(self, name: str) -> Column:
        return self.columns[column_index([column.name for column in self.columns], name)]

    def _named_counts(self, name: str) -> list[Column]:
        is_one = any(column.name.casefold() == name.casefold() for column in self.columns)
        columns = [self._named(part) for part in ([name] if is_one else name.split(PLUS))]
        for column in columns:
            if column.distinct and not column.is_numeric:
                raise InputError(f'"{column.name}" holds no numbers, so it cannot be the count.')
        return columns

    def _choose_count(self) -> Count | None:
        name, count = self.reading.count, None
        if name is None or name.lower() != NONE:
            named = [] if name is None else self._named_counts(name)
            if self.time.kind == "numbers":
                count = Count.of_weights(named, self.reading.decimal) if named else None
            else:
                rows, seconds = self._parsed(), self._sample_seconds(self.time)
                choice = CountChoice(self.others, rows, self.reading, seconds, self._total_with)
                count = choice.named(named) if named else choice.guessed()
        if self.reading.cumulative and not count:
            advice = "cumulative needs a column of counts. Name it with `count`."
            raise InputError(advice, "cumulative")
        return count

    def _total_with(self, count: Count | None) -> float:
        trial = copy(self)
        trial.count = count
        trial.reading = self.reading.changed(keep_midnight=self.reading.keep_midnight is not False)
        trial.notes = []
        trial.doubts = []
        trial._read_rows()
        return float(trial.tally.arrivals.sum()) if trial.tally else 0.0

    def _read_rows(self) -> None:
        self._learn_spellings()
        self._keep_real_placeholders()
        overlap = self._drop_overlap()
        if not self.read or not self.tally:
            return
        if self.count:
            self._tidy_counts(self.count, self.tally, overlap)
        elif not self.time.is_dates and is_false_midnight(self.tally, self.reading.keep_midnight):
            self._set_aside(f"moment % {DAY} = 0", "an unknown time stored as midnight")

    def _drop_overlap(self) -> Overlap:
        if len(self._files) == 1 or not self.read:
            return Overlap(self.rows)
        if self.count and self.tally:
            require_one_interval(self.rows, self._files)
        if self.tally and self.time.kind == "stamps":
            choice = OverlapChoice(self.rows, self.others, self.count, self.tally)
            overlap = choice.chosen(self.reading.overlap)
        elif self.reading.overlap == "add":
            overlap = Overlap(self.rows)
        else:
            overlap = without_repeated_files(self.rows, self.others)
        self.in_two_files = overlap.dropped
        self.notes += overlap.notes
        if overlap.dropped:
            self._recount(overlap.rows)
        return overlap

    def _tidy_counts(self, count: Count, tally: Tally, overlap: Overlap) -> None:
        tidy = tidy_counts(self.rows, count, overlap.source, has_unread=self.unread > 0)
        names_ends = self.time.columns[-1].names_interval_ends(self.order)
        timed = at_interval_starts(tidy.rows, count, tally.rounding[0], names_ends)
        self.notes += tidy.notes + timed.notes
        self.doubts += tidy.doubts
        if timed.rows != self.rows:
            self._recount(timed.rows)

    def _set_aside(self, condition: str, reason: str) -> None:
        found = Findings(self.rows)
        found.set_aside(condition, reason)
        self._recount(found.rows)

    def _choose_merging(self) -> Merging:
        name = self.reading.id
        if name is not None and name.lower() == NONE:
            return Merging()
        column = None if name is None else self._named(name)
        if self.count and self.count.copy_key and not column:
            self.notes.append("Rows with the same time repeat one count, which is used once.")
            return Merging(self.time.columns[-1].name, self.count.copy_key)
        if column and column.index in self._timing:
            return Merging(column.name, "moment")
        if not self.tally or self.time.kind != "stamps" or self.count:
            return Merging.on_every_value(column) if column else Merging()
        # A call's rows lie closest together by its first stamp, whichever time was chosen.
        time, moment, unit = self.time, "moment", self.tally.rounding[0]
        if self.reading.time and (first := self._first_stamp()):
            time, moment = first, first.sql(self.order, self.reading)
            unit = 60 if np.nansum(self._sample_seconds(first) % 60) == 0 else 1
        seconds = self._sample_seconds(time)
        choice = MergeChoice(self.others, self.rows, self.tally, moment, unit, seconds)
        return choice.named(column) if column else choice.guessed()

    def _first_stamp(self) -> TimeSource | None:
        """The time that would have been guessed, if that is another one with a date and a clock."""
        try:
            guessed = choose_time(self.columns, self.cells, self.reading.changed(time=()))
        except InputError:
            return None
        is_other = names(guessed.columns) != names(self.time.columns)
        is_readable = np.isfinite(self._sample_seconds(guessed)).all() if is_other else False
        return (
            guessed if is_readable and guessed.kind == "stamps" and not guessed.is_dates else None
        )

    def _gather_doubts(self) -> None:
        self.notes += self.merging.notes
        if self.reading.all_rows or not self.read or self.time.kind == "numbers":
            self.doubts = []
            return
        if self.merging.is_no_call:
            self._set_aside(self.merging.is_no_call, "an event that is part of no call")
        is_merged = self.merging.name is not None and not self.count
        doubts, notes = direction_doubts(self.others, self.rows, is_merged)
        self.doubts += [*doubts, *self.merging.doubts]
        self.notes += notes


def names(columns: Sequence[Column]) -> list[str]:
    """The names of the table's columns that these are made from."""
    return [part.name for column in columns for part in column.parts]
