"""A table of text cells that DuckDB can query, wherever it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from rootunroot.errors import InputError


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    source: str
    """SQL for the rows. Columns are c0, c1 and so on, which keeps users' names out of queries."""
    notes: tuple[str, ...] = ()
    sheet: str = ""
    """Its name within a workbook or an archive."""
    is_grid: bool = False

    def matches(self, other: "Table") -> bool:
        return sorted(map(_key, self.columns)) == sorted(map(_key, other.columns))

    def select_like(self, other: "Table") -> str:
        """A select list that gives this table's columns in the order of a matching one."""
        keys = [_key(name) for name in self.columns]
        return ", ".join(
            f"c{keys.index(_key(name))} AS c{i}" for i, name in enumerate(other.columns)
        )


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()


def column_index(columns: Sequence[str], name: str) -> int:
    """The column called `name` in any letter case or, failing that, the one of that number."""
    keys = [_key(column) for column in columns]
    if _key(name) in keys:
        return keys.index(_key(name))
    if name.isdecimal() and 1 <= int(name[:9]) <= len(columns):
        return int(name) - 1
    close = get_close_matches(name, columns, 1)
    advice = f'Did you mean "{close[0]}"?' if close else f"The columns are {listed(columns)}."
    raise InputError(f'There is no column "{name}". {advice}')


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f'"{name[:60]}"' for name in names[:most]) + more
