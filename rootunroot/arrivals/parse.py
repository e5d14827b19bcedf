"""From tables to parsed rows: make each guess, and account for every row that is not used."""

from collections.abc import Sequence
from itertools import pairwise

from ..core.arrays import Floats
from ..core.errors import InputError
from ..core.limits import enforce_limit
from . import sql
from .cells import MISSING
from .choose_counting import choose_count, choose_id
from .choose_time import TimeSource, choose_order, choose_time
from .columns import Column
from .options import NONE, Reading
from .rows import Layout, Rows
from .spellings import spelling_of
from .table import Table, column_index, listed
from .tally import Tally

_SAMPLE_ROWS = 2000
_SAMPLE_CELLS = 100_000
_EXCEL_ROWS = (1_048_575, 1_048_576)
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_TOTAL = r"^\s*((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale?|totaal|average|mean)\s*:?\s*$"


def parse(tables: Sequence[Table], reading: Reading) -> Rows:
    first = tables[0]
    for table in tables[1:]:
        if not table.matches(first):
            raise InputError(
                f"{table.name} and {first.name} have different columns, so they cannot be read "
                "together. Load them one at a time."
            )
    selects = [
        f"SELECT {i} AS file, {t.select_like(first)} FROM {t.source}" for i, t in enumerate(tables)
    ]
    columns = _sample(selects, first.columns)
    parser = _Parser(f"({' UNION ALL '.join(selects)})", columns, reading)
    in_two_files = parser.drop_overlap() if len(tables) > 1 else 0
    parser.learn_spellings()
    others = [column for column in columns if column.index not in parser.time_indices]
    parser.choose_count(others)
    skipped, examples = parser.account()
    identity = parser.choose_id(others)

    rows = parser.read + sum(skipped.values()) + in_two_files
    enforce_limit("rows", rows, "The data")
    notes = [note for table in tables for note in table.notes] + parser.notes()
    if rows in _EXCEL_ROWS:
        notes.append("The table has exactly as many rows as Excel holds, so it looks truncated.")
    layout = Layout(
        parser.time.kind,
        [table.name for table in tables],
        list(first.columns),
        time=[column.name for column in parser.time.columns],
        time_choices={column.name: column.role for column in columns if column.role != "text"},
        categories=[c.name for c in others if c.is_category and c is not parser.count],
        count=parser.count.name if parser.count else None,
        id=identity.name if identity else None,
        date_order=parser.order_name(),
        in_two_files=in_two_files,
        skipped=skipped,
        examples=examples,
        notes=notes,
    )
    return Rows(parser.rows(), layout, None if identity else parser.tally)


def _sample(selects: list[str], names: Sequence[str]) -> list[Column]:
    each = max(30, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(names)) // len(selects))
    rows = [row[1:] for select in selects for row in sql.fetch(f"{select} LIMIT {each}")]
    cells = zip(names, zip(*rows, strict=True), strict=True)
    return [Column.of(index, name, values) for index, (name, values) in enumerate(cells)]


class _Parser:
    """The guesses about one table. Each step refines them, and keeps the tally up to date."""

    def __init__(self, cells: str, columns: list[Column], reading: Reading) -> None:
        self.cells, self.columns, self.reading = cells, columns, reading
        self.time = choose_time(columns, reading)
        self.time_indices = {column.index for column in self.time.columns}
        self.order = choose_order(self.time, columns, cells, reading)
        self.count: Column | None = None
        self.tally: Tally | None = None
        self.read = self.unread = 0

    def _moment(self) -> str:
        return self.time.sql(self.order, self.reading.decimal)

    def _is_total(self) -> str:
        labels = [column.sql for column in self.columns[:4]]
        labels += [column.sql for column in self.columns[4:] if column.is_category][:8]
        return " OR ".join(f"coalesce(regexp_matches({c}, '{_TOTAL}', 'i'), false)" for c in labels)

    def rows(self) -> str:
        weight = self.count.number_sql(self.reading.decimal) if self.count else "1"
        usable = f"{self.time.plausible_sql('parsed')} AND weight >= 0"
        if self.count or self.time.kind == "numbers":
            usable += f" AND NOT ({self._is_total()})"
        return f"""(SELECT *, CASE WHEN {usable} THEN parsed END AS moment
                    FROM (SELECT *, {self._moment()} AS parsed, {weight} AS weight
                          FROM {self.cells}))"""

    def _survey(self) -> None:
        if self.time.kind == "numbers":
            self.read, total = sql.fetch(f"SELECT count(moment), count(*) FROM {self.rows()}")[0]
            self.unread = total - self.read
        else:
            self.tally = Tally.of(f"(SELECT moment, weight, 1 AS copies FROM {self.rows()})")
            self.read, self.unread = int(self.tally.rows.sum()), self.tally.unread

    def drop_overlap(self) -> int:
        """Keep each row only in the file that has most copies of it. Returns how many went."""
        row = f"hash({', '.join(f'trim({column.sql})' for column in self.columns)})"
        if self.time.kind != "stamps":
            # Without dates, equal rows are chance. Only a whole file can be a repeat.
            files = sql.fetch(
                f"SELECT file, count(*), sum({row}) FROM {self.cells} GROUP BY 1 ORDER BY 1 DESC"
            )
            kept = {(count, digest): file for file, count, digest in files}
            self.cells = f"(FROM {self.cells} WHERE file IN ({', '.join(map(str, kept.values()))}))"
            return sum(count for _, count, _ in files) - sum(count for count, _ in kept)
        spans = sql.fetch(
            f"SELECT min(moment) AS start, max(moment) FROM {self.rows()} "
            "WHERE moment IS NOT NULL GROUP BY file ORDER BY start"
        )
        if all(earlier[1] < later[0] for earlier, later in pairwise(spans)):
            return 0
        repeats = f"""(SELECT digest, file, copies
                       FROM (SELECT {row} AS digest, file, count(*) AS copies FROM {self.rows()}
                             WHERE moment IS NOT NULL GROUP BY ALL)
                       QUALIFY row_number()
                               OVER (PARTITION BY digest ORDER BY copies DESC, file) > 1)"""
        dropped = int(sql.fetch(f"SELECT coalesce(sum(copies), 0) FROM {repeats}")[0][0])
        if dropped:
            self.cells = f"""(SELECT cells.* FROM {self.cells} AS cells
                              ANTI JOIN {repeats} AS repeats
                              ON {row} = repeats.digest AND cells.file = repeats.file)"""
        return dropped

    def learn_spellings(self) -> None:
        """Survey the rows, and again if those that failed hold spellings that the sample lacked."""
        self._survey()
        while self.unread and self.time.kind != "numbers":
            wider = TimeSource(tuple(c.with_more(self._unread_cells(c)) for c in self.time.columns))
            known, unread = self.time, self.unread
            self.time = wider
            if all(
                set(new.spellings(self.order)) <= set(old.spellings(self.order))
                for old, new in zip(known.columns, wider.columns, strict=True)
            ):
                break
            self._survey()
            if self.unread >= unread:
                break

    def _unread_cells(self, column: Column) -> list[str]:
        shape = f"regexp_replace({column.sql}, '\\d', '0', 'g'), right({column.sql}, 6)"
        query = f"SELECT min({column.sql}) FROM {self.rows()} WHERE moment IS NULL GROUP BY {shape}"
        return [cell for (cell,) in sql.fetch(f"{query} ORDER BY count(*) DESC, 1 LIMIT 2000")]

    def _sample_times(self) -> Floats:
        return self.time.sample(self.order)[: len(self.columns[0].sample)]

    def _named(self, name: str) -> Column | None:
        if name.lower() == NONE:
            return None
        return self.columns[column_index([column.name for column in self.columns], name)]

    def choose_count(self, others: list[Column]) -> None:
        if self.reading.count is not None:
            self.count = self._named(self.reading.count)
        elif self.tally and self.read:
            self.count = choose_count(others, self.tally, self._sample_times())
        if self.count is None:
            return
        if self.time.kind == "numbers":
            raise InputError("A count column needs times beside it, and these are plain numbers.")
        if not self.count.is_numeric:
            raise InputError(f'"{self.count.name}" holds no numbers, so it cannot be the count.')
        self._survey()

    def choose_id(self, others: list[Column]) -> Column | None:
        if self.reading.id is not None:
            return self._named(self.reading.id)
        if self.count or self.tally is None or self.time.kind != "stamps":
            return None
        return choose_id(others, self.rows(), self.tally, self._sample_times())

    def account(self) -> tuple[dict[str, int], dict[str, list[str]]]:
        """How many rows were skipped for each reason, with examples. Blank rows are not rows."""
        if not self.unread:
            return {}, {}
        what = "number" if self.time.kind == "numbers" else "time"
        text = f"concat_ws(' ', {', '.join(f'trim({c.sql})' for c in self.time.columns)})"
        missing = ", ".join(map(sql.literal, MISSING))
        is_missing = " OR ".join(
            f"lower(trim(coalesce({c.sql}, ''))) IN ({missing})" for c in self.time.columns
        )
        other_order = self.time.sql("mdy" if self.order == "dmy" else "dmy", self.reading.decimal)
        found = sql.fetch(
            f"""SELECT CASE WHEN {self._is_total()} THEN 'a total'
                            WHEN {is_missing} THEN 'no {what}'
                            WHEN parsed IS NULL THEN 'unreadable {what}'
                            WHEN weight IS NULL OR weight < 0 THEN 'no usable count'
                            ELSE 'a placeholder date' END AS reason,
                       count(*), min(left({text}, 60), 3),
                       count_if(parsed IS NULL AND {other_order} IS NOT NULL)
                FROM {self.rows()} WHERE moment IS NULL
                AND trim(concat({", ".join(column.sql for column in self.columns)})) <> ''
                GROUP BY reason ORDER BY reason"""
        )
        names = listed([column.name for column in self.time.columns])
        for reason, count, examples, in_other_order in found:
            if in_other_order > self.read / 100:
                advice = "The file mixes day-first and month-first dates. Export it again with one."
                raise InputError(
                    f'{in_other_order:,} dates in {names}, such as "{examples[0]}", cannot be '
                    f"{_ORDER_NAMES[self.order]}. "
                    + (advice if self.reading.day_first is None else "Choose the other order.")
                )
            if not self.read or (reason.startswith("unreadable") and count > self.read):
                raise InputError(
                    f'Most rows have no usable {what} in {names}; one holds "{examples[0]}". '
                    "Choose another column with --time."
                )
        return (
            {reason: count for reason, count, _, _ in found},
            {reason: list(dict.fromkeys(filter(None, texts))) for reason, _, texts, _ in found},
        )

    def order_name(self) -> str | None:
        column = self.time.columns[0]
        matters = len({column.time_sql(order) for order in _ORDER_NAMES}) > 1
        return _ORDER_NAMES[self.order] if self.time.kind == "stamps" and matters else None

    def notes(self) -> list[str]:
        column = self.time.columns[-1]
        if self.time.kind == "numbers":
            return []
        if column.serial and column.serial[1] == 0:
            return ["The stamps are Unix times, so the clock is UTC."]
        spellings = (spelling_of(value, self.order) for value in column.distinct)
        zones = {spelling.zone.upper() for spelling in spellings if spelling}
        if zones <= {"Z", "UTC", "GMT", "+00:00", "+0000", "+00"}:
            return ["The stamps are marked as UTC, and the clock is shown as written."]
        return []
