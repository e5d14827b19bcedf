"""The one way in for the library and the commands."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from .arrivals import Arrivals
from .options import Filters, HoursLike, Reading, WeekdaysLike, WhereLike
from .parse import parse
from .table import Table, frame_table, open_table

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]


def read_arrivals(
    source: "PathLike | Iterable[PathLike] | pd.DataFrame | pd.Series",
    time: str | Sequence[str] | None = None,
    count: str | None = None,
    *,
    id: str | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    hours: HoursLike | None = None,
    weekdays: WeekdaysLike | None = None,
    where: WhereLike | None = None,
) -> Arrivals:
    """Read arrival times from files or a DataFrame. Whatever is not given is worked out.

    Args:
        source: A path, several paths with the same columns, or a pandas table.
        time: The column of stamps or numbers, or a date column and a clock column.
        count: The column of counts where rows are intervals, or "none".
        id: The column that marks rows of the same arrival, or "none".
        day_first: Whether 03/04/2021 is in April.
        decimal: The decimal mark, "." or ",".
        hours: The times of day to keep, such as "7-24" or (22, 6).
        weekdays: The days to keep, such as "sun-thu".
        where: Columns, each with the value or values to keep.

    >>> import pandas as pd, rootunroot as ru
    >>> calls = pd.DataFrame({"when": ["5 Jan 2026 9:15:02 AM", "5 Jan 2026 2:40:31 PM"]})
    >>> ru.read_arrivals(calls).receipt.last
    '2026-01-05T14:40:31'
    """
    reading = Reading(time or (), count, id, day_first, decimal)  # type: ignore[arg-type]
    filters = Filters.parse(hours, weekdays, where)
    scratch = Path(tempfile.mkdtemp(prefix="rootunroot-"))
    try:
        rows = parse(_tables(source, scratch), reading)
    except BaseException:
        shutil.rmtree(scratch)
        raise
    weakref.finalize(rows, shutil.rmtree, scratch, ignore_errors=True)
    return Arrivals(rows, filters)


def _tables(source: object, scratch: Path) -> list[Table]:
    if hasattr(source, "to_frame"):
        source = source.to_frame()
    if hasattr(source, "reset_index"):
        return [frame_table(source, scratch / "frame")]
    paths = [source] if isinstance(source, str | os.PathLike) else source
    paths = list(paths) if isinstance(paths, Iterable) else []
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("Give a file's path, a list of paths, or a pandas DataFrame.")
    return [open_table(Path(path).expanduser(), scratch / str(i)) for i, path in enumerate(paths)]
