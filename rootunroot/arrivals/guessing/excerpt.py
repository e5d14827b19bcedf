"""Many rows of a table as arrays, so that weighing one more column costs no pass over the file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column
from rootunroot.core.arrays import Floats, Ints

Codes = NDArray[np.uint64]
"""A hash of each cell, or BLANK. Sums of several columns' codes stand for their combinations."""

BLANK = 0

_MOST_ROWS = 100_000
_MOST_CELLS = 2_000_000  # Keeps a wide table's excerpt as cheap as a narrow one's.
_FEWEST_ROWS = 1000
_FEWEST_STEPS = 4  # A few counts may go up by one through chance.
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Usable rows in time order, with some columns as codes and some as numbers."""

    seconds: Floats
    files: Ints
    codes: Mapping[Column, Codes]
    numbers: Mapping[str, Floats]
    """By the SQL that gave them. NaN where missing."""
    is_whole: bool
    """Whether no row was left out for lack of room."""

    @classmethod
    def of(
        cls,
        rows: str,
        coded: Sequence[Column],
        numbers: Sequence[str] = (),
        *,
        where: str = "true",
        moment: str = "moment",
    ) -> "Excerpt":
        """From the first rows that pass `where`. `numbers` and `moment` are SQL."""
        most = room_for_rows(len(coded) + len(numbers))
        selected = [
            f"{moment} / 1e6 AS seconds",
            "file::BIGINT AS file",
            *(f"{code_sql(column)} AS code{i}" for i, column in enumerate(coded)),
            *(f"({number})::DOUBLE AS number{i}" for i, number in enumerate(numbers)),
        ]
        found = sql.fetch_arrays(
            f"SELECT {', '.join(selected)} FROM "
            f"(FROM {rows} WHERE {moment} IS NOT NULL AND {where} LIMIT {most})"
        )
        order = _time_order(found["seconds"])
        return cls(
            found["seconds"][order],
            found["file"][order],
            {column: found[f"code{i}"][order] for i, column in enumerate(coded)},
            {n: np.ma.filled(found[f"number{i}"], np.nan)[order] for i, n in enumerate(numbers)},
            is_whole=len(order) < most,
        )

    def __len__(self) -> int:
        return len(self.seconds)

    def combined(self, columns: Iterable[Column]) -> Codes:
        """One code for each combination of the columns' values."""
        return sum((self.codes[column] for column in columns), np.zeros(len(self), np.uint64))


def room_for_rows(columns: int) -> int:
    """How many rows an excerpt of so many columns holds."""
    return max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // max(columns, 1)))


def label_sql(column: Column) -> str:
    """A cell as filters see it: spaces and letter case do not count."""
    return f"lower(trim(coalesce({column.sql}, '')))"


def code_sql(column: Column) -> str:
    """The cell's code. It is salted, so that equal labels in two columns do not add up alike."""
    salted = f"hash({label_sql(column)} || '/{column.index}')"
    return f"(CASE WHEN trim({column.sql}) <> '' THEN {salted} ELSE {BLANK}::UBIGINT END)"


def counts_rows(column: Column) -> bool:
    """Whether the column goes up, or down, by one from row to row."""
    steps = np.diff(column.numbers) if column.is_numeric else np.zeros(0)
    if len(steps) < _FEWEST_STEPS:
        return False
    return bool(max(np.mean(steps == 1), np.mean(steps == -1)) > _NEARLY_ALL)


def distinct_count(values: NDArray[np.generic]) -> int:
    """How many different values there are. Sorting is several times quicker than `np.unique`."""
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + (len(values) > 0)


def _time_order(seconds: Floats) -> Ints:
    """Rows on the same stamp keep their order, which in a newest-first file is backwards."""
    steps = np.sign(np.diff(seconds))
    if steps.sum() < -np.count_nonzero(steps) / 2:
        return len(seconds) - 1 - np.argsort(seconds[::-1], kind="stable")
    return np.argsort(seconds, kind="stable")
