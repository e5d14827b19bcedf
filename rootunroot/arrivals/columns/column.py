"""What each column holds, judged from a sample of its values, and the SQL that parses it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.files.cells import MISSING
from rootunroot.arrivals.files.table import Table
from rootunroot.core.arrays import Floats
from rootunroot.errors import Question

from .numbers import decimal_mark, is_number_text, number_sql, parse_numbers
from .ranges import Ranges
from .spellings import DAY, MINUTE, ORDERS, Spelling, spelling_of
from .zones import offset_minutes

Role = Literal["stamp", "date", "clock", "number", "text"]

_MOST_SPELLINGS = 40
_LONGEST_TYPICAL_DURATION = 75 * MINUTE
_MOST_GROUPS = 1000
_SAMPLE_ROWS = 2000
_SAMPLE_CELLS = 100_000
_WHOLE_NUMBER = re.compile(r"\d+(\D\d{3})*([.,]00?)?")
_NUMBER_DRESS = r"[.,]00?$|[^0-9]"
_EXCEL_ORIGIN_DAYS = 25_569
_UNIX_1990_TO_2040 = (6.3e8, 2.2e9)
_EXCEL_1990_TO_2040 = (32_874, 51_136)

TIME_NAME = re.compile(
    r"time|date|stamp|start|creat|arriv|epoch|zeit|datum|fecha|hora|heure|^ts$", re.I
)

_TOTAL = r"^\s*((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale?|totaal|average|mean)\s*:?\s*$"
_END_NAME = re.compile(r"(interval|period|hour)[ _]?end|^end[ _]?(of[ _])?(interval|period)", re.I)


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    sample: tuple[str, ...]
    """Trimmed cells, with missing values as empty text."""

    @classmethod
    def of(cls, index: int, name: str, cells: Sequence[str | None]) -> "Column":
        trimmed = ((cell or "").strip() for cell in cells)
        return cls(index, name, tuple("" if cell.lower() in MISSING else cell for cell in trimmed))

    @property
    def sql(self) -> str:
        return f"c{self.index}"

    @property
    def parts(self) -> tuple["Column", ...]:
        """The table's columns that this one is made from."""
        return (self,)

    @cached_property
    def distinct(self) -> list[str]:
        return [value for value in dict.fromkeys(self.sample) if value]

    @cached_property
    def _glance(self) -> list[str]:
        filled = [value for value in self.sample if value]
        return filled[:: max(1, len(filled) // 60)]

    @cached_property
    def is_numeric(self) -> bool:
        return 5 * sum(map(is_number_text, self._glance)) > 3 * len(self._glance)

    @property
    def is_category(self) -> bool:
        """Few values that repeat, such as a queue or an outcome."""
        few = 1 <= len(self.distinct) <= min(_MOST_GROUPS, len(self.sample) / 2)
        return few and (self.role == "text" or (self.role == "number" and len(self.distinct) <= 24))

    @cached_property
    def numbers(self) -> Floats:
        """The sample as numbers, NaN where it has none."""
        return np.array(parse_numbers(self.sample, self._likely_decimal))

    @cached_property
    def _likely_decimal(self) -> str:
        try:
            return decimal_mark(self.name, self.distinct[:300])
        except Question:
            return "."

    @cached_property
    def is_duration(self) -> bool:
        """Written like a clock, but nearly always short."""
        if self.role != "clock":
            return False
        times = self.times(self.likeliest_order) % DAY
        times = times[times > 0]
        return not len(times) or bool(np.quantile(times, 0.75) < _LONGEST_TYPICAL_DURATION)

    def count_sql(self, decimal: str | None) -> str:
        """Counts are whole, so 1,234 needs no question."""
        return number_sql(self.sql, decimal or self._likely_decimal)

    def _mostly_within(self, low: float, high: float) -> bool:
        known = self.numbers[self.numbers > 0]
        return len(known) > 0 and bool(np.mean((low <= known) & (known <= high)) > 0.95)

    @cached_property
    def serial(self) -> tuple[float, int] | None:
        """For Unix times and Excel serials: microseconds a unit, and where zero lies."""
        if not self.is_numeric:
            return None
        low, high = _UNIX_1990_TO_2040
        for per_second in (1, 1e3, 1e6, 1e9):
            if self._mostly_within(low * per_second, high * per_second):
                first, last = np.nanquantile(self.numbers, [0.05, 0.95]) / per_second
                if TIME_NAME.search(self.name) or 600 < last - first < 1e8:
                    return 1e6 / per_second, 0
        if TIME_NAME.search(self.name) and self._mostly_within(*_EXCEL_1990_TO_2040):
            return DAY, -_EXCEL_ORIGIN_DAYS * DAY
        return None

    @property
    def is_excel_serial(self) -> bool:
        """Whether the values are days since 1900."""
        return self.serial is not None and self.serial[0] == DAY

    @cached_property
    def compact_digits(self) -> int | None:
        """The length of dates such as 990101, which a spreadsheet may have dressed as numbers."""
        numbers = list(filter(is_number_text, self._glance))
        if not self.is_numeric or self.serial or not all(map(_WHOLE_NUMBER.fullmatch, numbers)):
            return None
        bare = [re.sub(_NUMBER_DRESS, "", value) for value in numbers]
        lengths = {len(digits) + len(digits) % 2 for digits in bare}
        return max(lengths) if lengths in ({6}, {8}, {12}, {14}) else None

    @cached_property
    def _ranges(self) -> Ranges | None:
        return Ranges.of(self._glance)

    def _spelled(self, values: Sequence[str], order: str) -> list[Spelling]:
        texts = map(self._ranges.text, values) if self._ranges else values
        return list(filter(None, (spelling_of(text, order) for text in texts)))

    def offsets(self, order: str) -> set[int]:
        """The offsets from UTC, in minutes, that the sample's stamps carry."""
        if self.serial:
            return {0} if self.serial[1] == 0 else set()
        return {m for s in self.spellings(order) if (m := offset_minutes(s.zone)) is not None}

    def names_interval_ends(self, order: str) -> bool:
        """A day that runs to 24:00 from after 00:00, or a name that says so."""
        if self._ranges or self.role not in ("clock", "stamp"):
            return False
        if _END_NAME.search(self.name):
            return True
        ends_day = [spelling.ends_day for spelling in self._spelled(self.sample, order)]
        return any(ends_day) and np.sum(self.times(order) % DAY == 0) == sum(ends_day)

    def spellings(self, order: str) -> list[Spelling]:
        """The commonest first, but two-digit years before %Y, which would read 21 as year 21."""
        return self._spellings(order)

    @cached_property
    def _spellings(self) -> Callable[[str], list[Spelling]]:
        return cache(self._find_spellings)

    def _find_spellings(self, order: str) -> list[Spelling]:
        values = ["0" * self.compact_digits] if self.compact_digits else self.distinct
        found = Counter(self._spelled(values, order))
        common = [spelling for spelling, _ in found.most_common(_MOST_SPELLINGS)]
        return sorted(common, key=lambda spelling: "%y" not in spelling.format)

    @cached_property
    def role(self) -> Role:
        if self.is_numeric:
            return self._numeric_role()
        spelled = self._spelled(self._glance, "dmy")
        if 2 * len(spelled) < max(len(self._glance), 1):
            return "text"
        if 2 * sum(spelling.has_date for spelling in spelled) < len(spelled):
            return "clock"
        if not any(spelling.has_clock for spelling in spelled):
            return "date"
        times = self.times(self.likeliest_order)
        times = times[np.isfinite(times)]
        if len(times) and np.ptp(times // DAY) == 0 and times[0] < DAY:
            return "clock"  # Spreadsheets and databases put a clock on a made-up early date.
        return "date" if len(times) and np.mean(times % DAY == 0) > 0.99 else "stamp"

    def _numeric_role(self) -> Role:
        if self.compact_digits:
            times = self.times(self.likeliest_order)
            recent = (times > -20 * 365 * DAY) & (times < 80 * 365 * DAY)
            if recent.sum() >= 0.98 * sum(map(is_number_text, self.sample)):
                return "date" if self.compact_digits <= 8 else "stamp"
        if self.serial is None:
            return "number"
        known = self.numbers[np.isfinite(self.numbers)]
        return "date" if np.all(known * self.serial[0] % DAY == 0) else "stamp"

    def time_sql(self, order: str, needs_clock: bool = False, in_utc: bool | None = None) -> str:
        """Microseconds on the clock as written, or NULL.

        With `in_utc` true, only stamps with an offset, moved to UTC; if false, only the others.
        """
        if self.serial:
            unit, origin = self.serial
            if in_utc is not None and in_utc != (origin == 0):
                return "NULL::BIGINT"
            number = f"try_cast(replace({self.sql}, ',', '.') AS DOUBLE)"
            # Excel's fractions of a day are exact only to about a millisecond.
            grain = 1000 if unit == DAY else 1
            return f"(try_cast({number} * {unit / grain} AS BIGINT) * {grain} + {origin})"
        text, shift = self._ranges.sql(self.sql) if self._ranges else (self.sql, 0)
        if (digits := self.compact_digits) and any(len(value) != digits for value in self.distinct):
            text = f"lpad(regexp_replace(trim({text}), '{_NUMBER_DRESS}', '', 'g'), {digits}, '0')"
        readings = []
        for spelling in self.spellings(order):
            offset = offset_minutes(spelling.zone)
            if (spelling.has_clock or not needs_clock) and in_utc in (None, offset is not None):
                moved = (offset or 0) * MINUTE * bool(in_utc)
                readings.append(spelling.sql(text) + f" - {moved}" * bool(moved))
        time = f"coalesce({', '.join([*readings, 'NULL::BIGINT'])})"
        # An interval that ends at 12:00 AM ends its own day.
        return f"({time} + ({time} % {DAY} = 0)::INT * {DAY} - {shift})" if shift else time

    @cached_property
    def _times(self) -> dict[str, Floats]:
        formats = {order: self.time_sql(order) for order in ORDERS}
        cells = sql.literal("\x1f".join(self.sample))
        selected = ", ".join(f"{text}::DOUBLE AS {order}" for order, text in formats.items())
        parsed = sql.fetch_arrays(
            f"SELECT {selected} FROM (SELECT unnest(string_split({cells}, '\x1f')) AS {self.sql})"
        )
        return {order: np.ma.filled(parsed[order], np.nan) for order in ORDERS}

    def times(self, order: str) -> Floats:
        """The sample as microseconds, NaN where it cannot be read."""
        return self._times[order]

    @cached_property
    def likeliest_order(self) -> str:
        return min(ORDERS, key=lambda order: (np.isnan(self.times(order)).sum(), self._span(order)))

    def _span(self, order: str) -> float:
        times = self.times(order)
        return float(np.ptp(times[np.isfinite(times)])) if np.isfinite(times).any() else np.inf

    def number_sql(self, decimal: str | None) -> str:
        return number_sql(self.sql, decimal or decimal_mark(self.name, self.distinct))

    def with_more(self, cells: Sequence[str | None]) -> "Column":
        """This column, knowing the spellings of further cells."""
        more = Column.of(self.index, self.name, [*self.sample, *cells])
        vars(more).update(
            _ranges=self._ranges,
            role=self.role,
            serial=self.serial,
            compact_digits=self.compact_digits,
        )
        return more


def sample_columns(tables: Sequence[Table]) -> list[Column]:
    """The columns of matching tables, with cells from the top of each."""
    names = tables[0].columns
    each = max(30, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(names)) // len(tables))
    queries = (f"SELECT {t.select_like(tables[0])} FROM {t.source} LIMIT {each}" for t in tables)
    cells = zip(*(row for query in queries for row in sql.fetch(query)), strict=True)
    return [
        Column.of(i, name, values)
        for i, (name, values) in enumerate(zip(names, cells, strict=True))
    ]


def is_total_sql(columns: Sequence[Column], has_counts: bool = False) -> str:
    labels = [*columns[:4], *[column for column in columns[4:] if column.is_category][:8]]
    tests = [f"regexp_matches({column.sql}, '{_TOTAL}', 'i')" for column in labels]
    if has_counts:  # Beside counts by queue, "All" is their total.
        tests += [f"lower(trim({c.sql})) = 'all'" for c in labels if len(c.distinct) > 2]
    return " OR ".join(f"coalesce({test}, false)" for test in tests)
