"""Finding the table in delimited text: its separator, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .cells import CellKind, kind_of

WIDE_SPACES, SPACES = " {2,}", " +"

_SEPARATORS = ("\t", ";", "|", ",")
_RECORDS_EXAMINED = 120
_CELLS_EXAMINED = 60
_LONGEST_CELL_IN_LINES = 200


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A character, a pattern of spaces, or empty for a single column."""
    marks: int
    """How many separators a usual line has."""

    @property
    def is_spaces(self) -> bool:
        return self.separator in (WIDE_SPACES, SPACES)

    @property
    def delimiter(self) -> str:
        """The character between the cells of a record."""
        return "\t" if self.is_spaces else self.separator or "\x1f"

    def records(self, text: str) -> Iterator[str]:
        """One line a row: line breaks inside quotes become spaces, and stray quotes go."""
        lines = text.split("\n")
        index = 0
        while index < len(lines):
            record, index = lines[index], index + 1
            if record.count('"') % 2:
                end = self._closing_line(record, lines, index)
                if end is None:
                    record = _STRAY_QUOTE.sub(r"\1", record)
                else:
                    record, index = " ".join([record, *lines[index : end + 1]]), end + 1
            if record.strip():
                yield self._tabbed(record) if self.is_spaces else record

    def _closing_line(self, opening: str, lines: list[str], start: int) -> int | None:
        whole = opening.count(self.separator) >= self.marks
        for index in range(start, min(start + _LONGEST_CELL_IN_LINES, len(lines))):
            line = lines[index]
            if whole and line.count(self.separator) >= self.marks and _has_values(line, self):
                return None
            if line.count('"') % 2:
                return index
        return None

    def _tabbed(self, record: str) -> str:
        return re.sub(rf'("[^"]*")|{self.separator}', lambda m: m[1] or "\t", record.strip())

    def cells(self, record: str) -> list[str]:
        reader = csv.reader([record[:130_000]], delimiter=self.delimiter, skipinitialspace=True)
        return [cell.strip() for cell in next(reader)]


_STRAY_QUOTE = re.compile(r'("[^",;\t|]*"|"[^"]*"(?=[,;\t|]|$))|"')


def _has_values(record: str, dialect: Dialect) -> bool:
    return any(kind_of(cell) in ("number", "time") for cell in dialect.cells(record))


def find_dialect(head: str) -> Dialect:
    """The separator that leaves the most digits in cells that are whole numbers or times."""
    lines = [line for line in head.split("\n", 400)[:400] if line.strip()][:_RECORDS_EXAMINED]
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" ")):
        return _dialect(declared[1], lines)
    single = Dialect("", 0)
    marked = [d for mark in _SEPARATORS if (d := _dialect(mark, lines)).marks]
    scores = {dialect: round(_score(dialect, lines), 2) for dialect in [*marked, single]}
    best = max(scores, key=scores.__getitem__)
    if best != single:
        # Whole lines such as 1,5 or "Jan 5, 2021" are values, unless a header splits likewise.
        is_one_value = scores[single] >= max(scores[best] - 0.05, 0.5)
        return single if is_one_value and not _splits_header(best, lines) else best
    if any(_splits_header(dialect, lines) for dialect in marked):
        return next(dialect for dialect in marked if _splits_header(dialect, lines))
    spaced = [_dialect(pattern, lines) for pattern in (WIDE_SPACES, SPACES)]
    better = [
        dialect for dialect in spaced if _score(dialect, lines) > max(2 * scores[single], 0.2)
    ]
    return min(better, key=lambda dialect: _raggedness(dialect, lines), default=single)


def _raggedness(dialect: Dialect, lines: list[str]) -> int:
    widths = Counter(len(dialect.cells(record)) for record in dialect.records("\n".join(lines)))
    return widths.total() - max(widths.values())


def _dialect(separator: str, lines: list[str]) -> Dialect:
    usual = Counter(line.count(separator) for line in lines).most_common(1)[0][0]
    return Dialect(separator, usual)


def _score(dialect: Dialect, lines: list[str]) -> float:
    understood = total = 0
    for record in dialect.records("\n".join(lines[-40:])):
        for cell in dialect.cells(record)[:_CELLS_EXAMINED]:
            digits = sum(map(str.isdigit, cell))
            total += digits
            understood += digits if digits and kind_of(cell) != "text" else 0
    return understood / max(total, 1)


def _splits_header(dialect: Dialect, lines: list[str]) -> bool:
    """Whether a line of names has the rows' separators, so that 1,5 is two cells."""
    return any(
        line.count(dialect.separator) == dialect.marks
        and kind_of(line) == "text"
        and not _has_values(line, dialect)
        for line in lines[:10]
    )


def find_header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The column names, and the index of the first row below them."""
    kinds = [[kind_of(cell) for cell in row[:_CELLS_EXAMINED]] for row in rows[:_RECORDS_EXAMINED]]
    expected = _value_columns(kinds)
    filled = [sum(map(bool, row)) for row in rows[:_RECORDS_EXAMINED]]
    is_caption = [row[0].endswith(":") for row in rows]
    is_data = [_fits(row, expected) and not is_caption[i] for i, row in enumerate(kinds)]
    usual = sorted(filled)[len(filled) // 2]
    body = next(
        (
            index
            for index in range(len(kinds))
            if is_data[index] and 2 * filled[index] > usual and _starts_body(index, is_data, kinds)
        ),
        min(len(kinds), 10),
    )
    above = [index for index in range(body) if not is_data[index] and 2 * filled[index] >= usual]
    width = max(map(len, rows[body : body + _RECORDS_EXAMINED] or rows))
    if not above:
        return distinct_names([], width), body

    def name_likeness(index: int) -> tuple[int, int]:
        named = sum(kind in ("text", "time") for kind in kinds[index])
        valued = sum(kinds[index][i : i + 1] == [kind] for i, kind in expected.items())
        return named - 2 * valued, index if expected else -index

    header = max(above, key=name_likeness)
    return distinct_names(rows[header], width), header + 1


def _value_columns(kinds: list[list[CellKind]]) -> dict[int, CellKind]:
    """The columns that hold numbers or times in the lower rows, which no title reaches."""
    lower = kinds[len(kinds) // 2 :]
    expected: dict[int, CellKind] = {}
    for column in range(max(map(len, lower))):
        seen = Counter(row[column] for row in lower if column < len(row) and row[column] != "empty")
        for kind, count in seen.most_common(1):
            if kind != "text" and 3 * count >= len(lower):
                expected[column] = kind
    return expected


def _fits(row: list[CellKind], expected: dict[int, CellKind]) -> bool:
    pairs = [(row[column], kind) for column, kind in expected.items() if column < len(row)]
    matches = sum(seen == kind for seen, kind in pairs)
    clashes = [kind for seen, kind in pairs if seen not in (kind, "empty")]
    is_labelled = expected.get(0) == "time" and row[0] in ("text", "empty")
    return matches > 2 * len(clashes) and not is_labelled


def _starts_body(index: int, is_data: list[bool], kinds: list[list[CellKind]]) -> bool:
    """A line such as "Printed, 2024-01-05" can look like a row, but a line of names follows it."""
    following = range(index + 1, min(index + 5, len(kinds) - 1))
    has_names_above = any(not is_data[i] and set(kinds[i]) == {"text"} for i in range(index)[-1:])
    return has_names_above or not any(
        set(kinds[i]) == {"text"} and len(kinds[i]) >= len(kinds[index]) and is_data[i + 1]
        for i in following
    )


def distinct_names(header: list[str], width: int) -> list[str]:
    names: list[str] = []
    seen: Counter[str] = Counter()
    for index in range(max(width, len(header))):
        name = " ".join(header[index].split()) if index < len(header) else ""
        name = name or f"column {index + 1}"
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})")
    return names
