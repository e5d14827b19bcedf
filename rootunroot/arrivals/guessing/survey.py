"""The guesses about one table, each checked against every row."""

from collections.abc import Sequence

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import NONE, Reading
from rootunroot.arrivals.columns.column import Column, is_total_sql
from rootunroot.arrivals.columns.spellings import DAY
from rootunroot.arrivals.counting.tally import Tally
from rootunroot.arrivals.files.table import column_index
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .counting import choose_count, choose_id
from .date_order import choose_order
from .overlap import without_repeats
from .time_source import TimeSource, choose_time


class Survey:
    """Each step refines the guesses, and keeps `tally`, `read` and `unread` up to date."""

    def __init__(self, cells: str, columns: list[Column], reading: Reading) -> None:
        self.cells, self.columns, self.reading = cells, columns, reading
        self.time = choose_time(columns, cells, reading)
        used = {part.index for column in self.time.columns for part in column.parts}
        self.others = [column for column in columns if column.index not in used]
        self.order = choose_order(self.time, columns, cells, reading)
        self.count: Column | None = None
        self.tally: Tally | None = None
        self.read = self.unread = self.in_two_files = self.shift = 0
        self.sets_midnight_aside = False
        self.rows = ""
        """SQL with the cells, `parsed` and `weight`, and `moment` where the row is usable."""
        self._learn_spellings()
        self._choose_count()
        self._set_midnight_aside()

    def is_total(self) -> str:
        return is_total_sql(self.columns, has_counts=self.count is not None)

    def _recount(self, rows: str | None = None) -> None:
        weight = self.count.count_sql(self.reading.decimal) if self.count else "1"
        usable = [self.time.plausible_sql("parsed"), "weight >= 0"]
        if self.count or self.time.kind == "numbers":
            usable.append(f"NOT ({self.is_total()})")
        if self.sets_midnight_aside:
            usable.append(f"parsed % {DAY} <> 0")
        moment = f"CASE WHEN {' AND '.join(usable)} THEN parsed - {self.shift} END"
        parsed = f"{self.time.sql(self.order, self.reading)} AS parsed, {weight} AS weight"
        self.rows = (
            rows or f"(SELECT *, {moment} AS moment FROM (SELECT *, {parsed} FROM {self.cells}))"
        )
        if self.time.kind == "numbers":
            self.read, total = sql.fetch(f"SELECT count(moment), count(*) FROM {self.rows}")[0]
            self.unread = total - self.read
        else:
            self.tally = Tally.of(self.rows, is_weighted=self.count is not None)
            self.read, self.unread = int(self.tally.rows.sum()), self.tally.unread

    def _learn_spellings(self) -> None:
        """Count again for as long as the rows that failed hold spellings that the sample lacked."""
        self._recount()
        while (unread := self.unread) and self.time.kind != "numbers":
            known = self.time
            self.time = TimeSource(tuple(c.with_more(self._unread_cells(c)) for c in known.columns))
            pairs = zip(known.columns, self.time.columns, strict=True)
            if all(
                set(new.spellings(self.order)) <= set(old.spellings(self.order))
                for old, new in pairs
            ):
                break
            self._recount()
            if self.unread >= unread:
                break

    def _unread_cells(self, column: Column) -> list[str]:
        shape = f"regexp_replace({column.sql}, '\\d', '0', 'g'), right({column.sql}, 6)"
        query = f"SELECT min({column.sql}) FROM {self.rows} WHERE moment IS NULL GROUP BY {shape}"
        return [cell for (cell,) in sql.fetch(f"{query} ORDER BY count(*) DESC, 1 LIMIT 2000")]

    def _sample_times(self) -> Floats:
        return self.time.sample(self.order)[: len(self.columns[0].sample)]

    def _named(self, name: str) -> Column | None:
        if name.lower() == NONE:
            return None
        return self.columns[column_index([column.name for column in self.columns], name)]

    def _choose_count(self) -> None:
        if self.reading.count is not None:
            self.count = self._named(self.reading.count)
        elif self.tally and self.read:
            self.count = choose_count(self.others, self.tally, self._sample_times())
        if self.count is None:
            return
        if self.tally is None:
            raise InputError("A count column needs times beside it, and these are plain numbers.")
        if not self.count.is_numeric:
            raise InputError(f'"{self.count.name}" holds no numbers, so it cannot be the count.')
        if self.read and self.time.columns[-1].names_interval_ends(self.order):
            self.shift = self.tally.rounding[0] * 1_000_000
        self._recount()

    def _set_midnight_aside(self) -> None:
        """Unknown times are often stored as 00:00:00, in a pile that no other moment comes near."""
        if (
            not self.read
            or self.tally is None
            or self.count
            or self.reading.keep_midnight
            or self.time.is_dates
        ):
            return
        exact = np.bincount(self.tally.minute_of_day, self.tally.on_the_minute, 1440)
        used = np.flatnonzero(self.tally.by_minute_of_day()[1:]) + 1
        if len(used) and exact[0] > 8 + 3 * max(exact[60::60].max(), exact[used[[0, -1]]].max()):
            self.sets_midnight_aside = True
            self._recount()

    def drop_overlap(self) -> None:
        rows, self.in_two_files = without_repeats(
            self.rows, self.others, self.time.kind == "stamps"
        )
        if self.in_two_files:
            self._recount(rows)

    def choose_id(self) -> Column | None:
        if self.reading.id is not None:
            return self._named(self.reading.id)
        if self.count or self.tally is None or self.time.kind != "stamps":
            return None
        return choose_id(self.others, self.rows, self.tally, self._sample_times())


def names(columns: Sequence[Column]) -> list[str]:
    return [part.name for column in columns for part in column.parts]
