"""A table of text cells that DuckDB can query, wherever it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.limits import enforce_limit
from . import sql
from .text import read_text

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    source: str
    """SQL for the rows. Columns are c0, c1 and so on, which keeps users' names out of queries."""
    notes: tuple[str, ...] = ()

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


def open_table(path: Path, scratch: Path, name: str | None = None) -> Table:
    """The table in a file. `scratch` is a path that it needs for as long as it is used."""
    name = name or path.name
    if not path.is_file():
        raise InputError(
            f"{path} is {'a folder, not a' if path.is_dir() else 'not an existing'} file."
        )
    try:
        columns, source, notes = read_text(path, scratch)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except PermissionError:
        raise InputError(f"{name}: Permission to read the file is denied.") from None
    return Table(name, tuple(columns), source, tuple(f"{name}: {note}" for note in notes))


def frame_table(frame: "pd.DataFrame", scratch: Path, name: str = "the table") -> Table:
    import pandas as pd

    if not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError("The table has no rows.")
    enforce_limit("columns", frame.shape[1], "The table")
    enforce_limit("rows", frame.shape[0], "The table")
    cells = {}
    for index, (_, column) in enumerate(frame.items()):
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            column = column.dt.tz_localize(None)
        is_plain = column.dtype.kind in "Mmfiub"
        cells[f"c{index}"] = (column if is_plain else column.astype("string")).array
    with sql.cursor() as connection:
        connection.register("cells", pd.DataFrame(cells))
        connection.sql("SELECT COLUMNS(*)::VARCHAR FROM cells").write_parquet(str(scratch))
    return Table(name, tuple(map(str, frame.columns)), sql.parquet(scratch))
