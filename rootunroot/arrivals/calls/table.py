"""Parsed rows as a lazy relation, with a record of how they were read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.zones import clock_changes
from rootunroot.arrivals.counting.calendar import opening_hours, watch_of_events, watch_of_intervals
from rootunroot.arrivals.counting.exposure import Exposure
from rootunroot.arrivals.counting.tally import Tally
from rootunroot.arrivals.files.table import column_index, listed
from rootunroot.arrivals.guessing.counting import id_sql
from rootunroot.arrivals.guessing.time_source import TimeKind
from rootunroot.core.arrays import Floats
from rootunroot.dates import clock_text
from rootunroot.errors import InputError

from .filters import Where

BLANK_LABEL = "(blank)"
_MOST_COUNTED_AHEAD = 8


@dataclass(frozen=True)
class Layout:
    """What was decided about the table, and what reading it left out."""

    kind: TimeKind
    files: list[str]
    columns: list[str]
    time: list[str]
    time_choices: dict[str, str]
    """The columns that could be the time, each with what it holds."""
    categories: list[str]
    preview: list[list[str]]
    sheets: list[str]
    sheet_choices: list[str]
    count: str | None = None
    id: str | None = None
    date_order: str | None = None
    timezone: str | None = None
    in_two_files: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def time_after_picking(self, picked: Sequence[str]) -> tuple[str, ...]:
        """The last column picked replaces the others, except that a date and a clock pair up."""
        latest = {self.time_choices.get(name): name for name in picked}
        if (
            picked
            and {"date", "clock"} <= set(latest)
            and picked[-1] in (latest["date"], latest["clock"])
        ):
            return latest["date"], latest["clock"]
        return tuple(picked[-1:])


class CallTable:
    """`source` is SQL with each row's moment (NULL if unread), its weight, and cells c0, c1, ..."""

    def __init__(self, source: str, layout: Layout, tally: Tally | None = None) -> None:
        self.source, self.layout = source, layout
        self._unfiltered = tally
        self._ahead: dict[tuple[str, str], Tally] = {}
        self.tally = lru_cache(maxsize=8)(self._tally)
        self.values = lru_cache(maxsize=2)(self._values)
        self._spellings = lru_cache(maxsize=16)(self._cell_counts)

    def _cells(self, name: str) -> str:
        return f"c{column_index(self.layout.columns, name)}"

    def labels(self, name: str, values: Sequence[str]) -> list[str]:
        """`values` as the column spells them."""
        known = {label.lower(): label for label, _ in self.groups(name)}
        keys = [_label(value).lower() for value in values]
        for key, value in zip(keys, values, strict=True):
            if key not in known:
                choices = listed(list(known.values()))
                raise InputError(f'No row has "{value}" in "{name}". Its values are {choices}.')
        return [known[key] for key in keys]

    def _arrivals(self, where: Where) -> str:
        """Filter first, then merge: a call counts for every queue that it passed through."""
        tests = ["moment IS NOT NULL"]
        for name, values in where:
            labels = {label.lower() for label in self.labels(name, values)}
            cells = [cell for cell, _ in self._spellings(name) if _label(cell).lower() in labels]
            listed_cells = ", ".join(sql.literal(cell or "") for cell in cells)
            is_blank = f" OR {self._cells(name)} IS NULL" * (None in cells)
            tests.append(f"({self._cells(name)} IN ({listed_cells or 'NULL'}){is_blank})")
        kept = f"{self.source} WHERE {' AND '.join(tests)}"
        if self.layout.id is None:
            return f"(SELECT moment, weight FROM {kept})"
        key = id_sql(self._cells(self.layout.id))
        return f"""(SELECT min(moment) AS moment, arg_min(weight, moment) AS weight,
                           count(*) AS copies
                    FROM {kept} AND {key} IS NOT NULL GROUP BY {key}
                    UNION ALL SELECT moment, weight, 1 FROM {kept} AND {key} IS NULL)"""

    def _tally(self, where: Where, cell_seconds: int) -> Tally:
        if self._unfiltered and not where and cell_seconds == 60:
            return self._unfiltered
        return Tally.of(
            self._arrivals(where), cell_seconds, bool(self.layout.count), bool(self.layout.id)
        )

    def count_ahead(self, name: str | None) -> None:
        """Count each of a column's commonest values now, since counts add up to any choice."""
        if name in self.layout.categories and self.layout.kind != "numbers":
            keys = [(name, label) for label, _ in self.groups(name)[:_MOST_COUNTED_AHEAD]]
            self._ahead = {
                (name, label): self._ahead.get((name, label))
                or self._tally(((name, (label,)),), 60)
                for name, label in keys
            }

    def tallies(self, where: Where, cell_seconds: int) -> list[Tally]:
        """Tallies that add up to the rows that pass."""
        if len(where) == 1 and cell_seconds == 60:
            (name, labels), ahead = where[0], self._ahead
            keys = {(name, label) for label in labels}
            # A call that passed through two of the queues must count once.
            if keys and keys <= set(ahead) and (len(keys) == 1 or not self.layout.id):
                return [ahead[key] for key in keys]
        return [self.tally(where, cell_seconds)]

    def _values(self, where: Where) -> Floats:
        return sql.fetch_arrays(f"SELECT moment FROM {self._arrivals(where)}")["moment"]

    def seconds(self, where: Where, block_seconds: int, one_block_in: int) -> Floats:
        """Whole seconds of every arrival in a scattered sample of blocks of time."""
        second = "floor(moment / 1e6)"
        chosen = f"hash(floor({second} / {block_seconds})) % {one_block_in} = 0"
        return sql.fetch_arrays(
            f"SELECT {second} AS s FROM {self._arrivals(where)} WHERE {chosen}"
        )["s"]

    def _cell_counts(self, name: str) -> list[tuple[str | None, int]]:
        cells = self._cells(name)
        return sql.fetch(
            f"SELECT {cells}, count(*) FROM {self.source} WHERE moment IS NOT NULL "
            "GROUP BY 1 ORDER BY 2 DESC, 1"
        )

    def groups(self, name: str) -> list[tuple[str, int]]:
        """A column's labels with their rows, largest first. Spaces and letter case do not count."""
        trimmed: Counter[str] = Counter()
        for cell, rows in self._spellings(name):
            trimmed[_label(cell)] += rows
        commonest: dict[str, str] = {}
        totals: Counter[str] = Counter()
        for label, rows in trimmed.most_common():
            totals[commonest.setdefault(label.lower(), label)] += rows
        return totals.most_common()

    @cached_property
    def readable(self) -> int:
        if self.layout.kind == "numbers":
            return len(self.values(()))
        return int(self.tally((), 60).rows.sum())

    @property
    def rounding(self) -> tuple[int, int]:
        return self.tally((), 60).rounding

    @cached_property
    def watch(self) -> Exposure:
        """Decided before any filter, so that a small queue's empty day is a real zero."""
        watch = (watch_of_intervals if self.layout.count else watch_of_events)(self.tally((), 60))
        if self.layout.timezone and self.layout.kind == "stamps" and self.rounding[0] <= 3600:
            for start, end, times in clock_changes(self.layout.timezone, *watch.points[[0, -1]]):
                watch = watch.times(np.array([start]), np.array([end]), inside=times, outside=1)
        return watch

    @cached_property
    def opening_hours(self) -> tuple[float, float]:
        return opening_hours(self.tally((), 60), is_intervals=self.layout.count is not None)

    @cached_property
    def calendar_notes(self) -> list[str]:
        if self.layout.kind == "numbers":
            return []
        notes = []
        if self.rounding[0] >= 86_400:
            notes.append("The data has dates but no times of day.")
        elif self.rounding[0] >= 60:
            what = "Rows are intervals of" if self.layout.count else "Times are rounded to"
            notes.append(f"{what} {self.rounding[0] // 60} min.")
        if self.opening_hours != (0, 24):
            opens, closes = map(clock_text, self.opening_hours)
            notes.append(
                f"Every arrival is between {opens} and {closes}, taken as the opening hours."
            )
        days = self.watch.days()
        if absent := int(days[-1] - days[0] + 1 - len(days)):
            dates = (
                "1 date has no rows and counts"
                if absent == 1
                else f"{absent:,} dates have no rows and count"
            )
            notes.append(f"{dates} as closed or missing, not as zero.")
        return notes

    def save(self, path: Path) -> None:
        """Write the parsed rows, with only the columns that filters and merging use."""
        kept = dict.fromkeys(
            map(self._cells, filter(None, [*self.layout.categories, self.layout.id]))
        )
        selected = ", ".join(["moment", "weight", *kept])
        query = f"SELECT {selected} FROM {self.source} WHERE moment IS NOT NULL"
        sql.write_parquet(query, path, asdict(self.layout))

    @classmethod
    def load(cls, path: Path) -> "CallTable":
        return cls(sql.parquet(path), Layout(**sql.parquet_note(path)))


def _label(cell: str | None) -> str:
    return (cell or "").strip() or BLANK_LABEL
