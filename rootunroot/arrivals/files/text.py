"""Delimited text as a table: one clean row a line, so that DuckDB can read it in parallel."""

from collections.abc import Iterator
from pathlib import Path

from rootunroot.arrivals.sql import literal, path_literal
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .decode import breaks_inside_quotes, is_already_clean
from .dialect import Dialect, find_dialect, find_header
from .table import Table

_LARGE_BYTES = 1 << 24  # Smaller files are always copied, so the result cannot change under us.
_TRUNCATED = "The last line is cut short, so the export looks truncated."


def text_table(
    name: str,
    head: str,
    rest: Iterator[str],
    clean: Path,
    original: Path | None = None,
    dialect: Dialect | None = None,
) -> Table:
    """`head` and `rest` are the text. A large, clean `original` is read where it is."""
    if not head.strip():
        raise InputError("The file is empty.")
    dialect = dialect or find_dialect(head)
    enforce_limit("columns", dialect.marks + 1, "The table")
    records = [record for record in dialect.records(head) if record.strip(dialect.delimiter + ' "')]
    if not records:
        raise InputError("The file is empty.")
    names, start = find_header([dialect.cells(record) for record in records[:300]])
    enforce_limit("columns", len(names), "The table")
    if start == len(records):
        raise InputError("The file has a header but no rows.")

    is_large = original and original.stat().st_size > _LARGE_BYTES
    if original and is_large and not dialect.is_spaces and is_already_clean(original):
        source = _read_csv(
            original, len(names), dialect, skip=head.split("\n").index(records[start])
        )
        with original.open("rb") as file:
            file.seek(-_LARGE_BYTES // 256, 2)
            last = file.read().decode(errors="replace")
    else:
        source, last = _read_csv(clean, len(names), dialect, skip=0), head
        with clean.open("w", encoding="utf-8", newline="") as out:
            out.writelines(f"{record}\n" for record in records[start:])
            for last in rest:
                if dialect.is_spaces or breaks_inside_quotes(last.encode()):
                    out.writelines(f"{record}\n" for record in dialect.records(last))
                else:
                    out.write(last)
    return Table(name, tuple(names), source, (_TRUNCATED,) * _is_cut_short(last, dialect))


def _read_csv(path: Path, width: int, dialect: Dialect, skip: int) -> str:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return (
        f"read_csv({path_literal(path)}, columns = {{{columns}}}, auto_detect = false, "
        f"header = false, skip = {skip}, delim = {literal(dialect.delimiter)}, quote = '\"', "
        "escape = '\"', strict_mode = false, null_padding = true, compression = 'none', "
        "hive_partitioning = false)"
    )


def _is_cut_short(text: str, dialect: Dialect) -> bool:
    """The last line lacks its line break and some cells. A footer starts unlike a row."""
    *_, previous, final = ["", *text.rsplit("\n", 2)]
    usual = min(dialect.marks, previous.count(dialect.delimiter))
    is_like_a_row = final[:3].isdigit() == previous[:3].isdigit()
    return bool(final.strip()) and is_like_a_row and final.count(dialect.delimiter) < usual
