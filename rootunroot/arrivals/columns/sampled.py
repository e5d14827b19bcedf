"""A column known by a sample of its cells, and its cells as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.files.cells import MISSING
from rootunroot.core.arrays import Floats
from rootunroot.errors import Question

from .numbers import decimal_mark, is_number_text, number_sql, parse_numbers

_CELLS_GLANCED_AT = 60  # Enough to tell what most of a column is.
_MARKS_EXAMINED = 300
_MISSING = frozenset(MISSING)
_MOSTLY_NUMBERS = 0.6  # The rest may be words such as "pending".


@dataclass(frozen=True, eq=False)
class Sampled:
    """What needs no knowledge of dates. `Column` adds that."""

    index: int
    name: str
    sample: tuple[str, ...]
    """Trimmed cells, with missing values as empty text."""

    @classmethod
    def of(cls, index: int, name: str, cells: Sequence[str | None]) -> Self:
        """From cells as the table holds them."""
        trimmed = {cell: (cell or "").strip() for cell in set(cells)}
        kept = {cell: "" if text.lower() in _MISSING else text for cell, text in trimmed.items()}
        return cls(index, name, tuple(map(kept.__getitem__, cells)))

    @property
    def sql(self) -> str:
        """Its name in queries."""
        return f"c{self.index}"

    @cached_property
    def distinct(self) -> list[str]:
        """The sample's values, each once, in the order in which they come."""
        return [value for value in dict.fromkeys(self.sample) if value]

    @cached_property
    def _glance(self) -> list[str]:
        filled = [value for value in self.sample if value]
        return filled[:: max(1, len(filled) // _CELLS_GLANCED_AT)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its filled cells are numbers."""
        return sum(map(is_number_text, self._glance)) > _MOSTLY_NUMBERS * len(self._glance)

    @cached_property
    def numbers(self) -> Floats:
        """The sample as numbers, NaN where it has none."""
        cells = self.distinct
        parsed = dict(zip(cells, parse_numbers(cells, self._likely_decimal), strict=True))
        return np.array([parsed.get(cell, np.nan) for cell in self.sample])

    @cached_property
    def _likely_decimal(self) -> str:
        try:
            return decimal_mark(self.name, self.distinct[:_MARKS_EXAMINED])
        except Question:
            return "."

    def count_sql(self, decimal: str | None) -> str:
        """Counts are whole, so 1,234 needs no question."""
        return number_sql(self.sql, decimal or self._likely_decimal)

    def number_sql(self, decimal: str | None) -> str:
        """SQL for its numbers. A decimal mark that is in doubt raises a `Question`."""
        return number_sql(self.sql, decimal or decimal_mark(self.name, self.distinct))

    def on_sample(self, expressions: dict[str, str]) -> dict[str, Floats]:
        """What each named piece of SQL gives for the sample's cells, NaN for NULL."""
        cells = sql.literal("\x1f".join(cell.replace("\x1f", " ") for cell in self.sample))
        selected = ", ".join(f"({text})::DOUBLE AS {name}" for name, text in expressions.items())
        parsed = sql.fetch_arrays(
            f"SELECT {selected} FROM (SELECT unnest(string_split({cells}, '\x1f')) AS {self.sql})"
        )
        return {name: np.ma.filled(parsed[name], np.nan) for name in expressions}
