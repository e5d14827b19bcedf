"""The one way in for the library and the commands."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from rootunroot.dates import DateLike
from rootunroot.errors import InputError

from .arrivals import Arrivals
from .calls.filters import Filters, HoursLike, WeekdaysLike, WhereLike
from .calls.measures import Measures
from .calls.parse import parse
from .calls.reading import Reading
from .files.containers import open_tables
from .files.table import Table
from .files.typed import frame_table

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
FileLike = str | os.PathLike[str] | IO[str] | IO[bytes]


def read_arrivals(
    source: "FileLike | Iterable[FileLike] | pd.DataFrame | pd.Series",
    time: str | Sequence[str] | None = None,
    count: str | None = None,
    *,
    id: str | None = None,
    day_first: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    timezone: str | None = None,
    keep_midnight: bool = False,
    cumulative: bool | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    wait: str | None = None,
    handle: str | None = None,
    duration_unit: str | None = None,
    outcome: str | None = None,
    answered: str | Sequence[str] | None = None,
    abandoned: str | Sequence[str] | None = None,
    axis: str | None = None,
    since: DateLike | None = None,
    until: DateLike | None = None,
    without: DateLike | Iterable[DateLike] = (),
    holidays: str | None = None,
    hours: HoursLike | None = None,
    weekdays: WeekdaysLike | None = None,
    where: WhereLike | None = None,
) -> Arrivals:
    """Read arrival times from files or a DataFrame. Whatever is not given is worked out.

    Args:
        source: A path or an open file, several with the same columns, or a pandas table.
        time: The column of stamps or numbers, or a date column and a clock column.
        count: The column of counts where rows are intervals, or "none".
        id: The column that marks rows of the same arrival, or "none".
        day_first: Whether 03/04/2021 is in April.
        decimal: The decimal mark, "." or ",".
        sheet: The sheet of a workbook, or the member of an archive.
        timezone: Converts stamps that have an offset, and labels the others.
        keep_midnight: Whether to count a pile of stamps at exactly 00:00:00.
        axis: "day", "week" or "timeline".
        since, until: The first and last date to keep.
        without: Dates to leave out.
        holidays: The country whose public holidays to leave out, such as "US" or "DE-BY".
        hours: The times of day to keep, such as "7-24" or (22, 6).
        weekdays: The days to keep, such as "sun-thu".
        where: Columns, each with the value or values to keep.

    >>> import pandas as pd, rootunroot as ru
    >>> calls = pd.DataFrame({"when": ["5 Jan 2026 9:15:02 AM", "5 Jan 2026 2:40:31 PM"]})
    >>> ru.read_arrivals(calls).receipt.last
    '2026-01-05T14:40:31'
    """
    given = locals()
    reading, filters = Reading.picked_from(given), Filters.picked_from(given)
    return Arrivals(with_tables(source, lambda files: parse(files, reading)), filters, axis)


def read_columns(
    source: "FileLike | Iterable[FileLike] | pd.DataFrame", **reading: Any
) -> Measures:
    """A table's numbers, durations and times of day, for `smooth`: `.names` and `.values(name)`.

    It takes the reading options of `read_arrivals`, from `time` to `keep_midnight`.
    """
    return with_tables(source, lambda files: Measures(files, Reading(**reading)))


def with_tables(source: object, build: Callable[[list[list[Table]]], T]) -> T:
    """Something built on the source's tables, whose scratch files last as long as it does."""
    scratch = Path(tempfile.mkdtemp(prefix="rootunroot-"))
    try:
        built = build(_tables(source, scratch))
    except BaseException:
        shutil.rmtree(scratch)
        raise
    weakref.finalize(built, shutil.rmtree, scratch, ignore_errors=True)
    return built


def _tables(source: Any, scratch: Path) -> list[list[Table]]:
    if hasattr(source, "to_frame"):
        source = source.to_frame()
    if hasattr(source, "reset_index"):
        return [[frame_table(source, scratch / "frame")]]
    files = [source] if _is_file(source) else list(source) if isinstance(source, Iterable) else []
    if not files or not all(map(_is_file, files)):
        raise InputError("Give a file's path, a list of paths, or a pandas DataFrame.")
    return [_tables_in(file, scratch / str(index)) for index, file in enumerate(files)]


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "read")


def _tables_in(file: Any, folder: Path) -> list[Table]:
    if not hasattr(file, "read"):
        return open_tables(Path(file).expanduser(), folder)
    copy = folder.with_suffix(".copy")
    with copy.open("wb") as out:
        while block := file.read(1 << 20):
            out.write(block.encode() if isinstance(block, str) else block)
    return open_tables(copy, folder, name="the text")
