"""Sources whose cells already have names and types: DataFrames, Parquet and JSON."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from rootunroot.arrivals import sql
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .dialect import distinct_names
from .table import Table

if TYPE_CHECKING:
    import pandas as pd

_OBJECTS_EXAMINED = 2000


def _table(name: str, columns: list[str], cells: list[str], source: str) -> Table:
    enforce_limit("columns", len(columns), "The table")
    selected = ", ".join(f"{cell} AS c{index}" for index, cell in enumerate(cells))
    return Table(name, tuple(distinct_names(columns, 0)), f"(SELECT {selected} FROM {source})")


def parquet_table(name: str, path: Path) -> Table:
    source = sql.parquet(path)
    try:
        columns = [row[0] for row in sql.fetch(f"DESCRIBE FROM {source}")]
        rows = sql.fetch(f"SELECT count(*) FROM {source}")[0][0]
    except duckdb.Error:
        raise InputError("The Parquet file is damaged or cut off. Export it again.") from None
    if not rows:
        raise InputError("The file has a header but no rows.")
    enforce_limit("rows", rows, "The table")
    return _table(name, columns, [f"#{i + 1}::VARCHAR" for i in range(len(columns))], source)


def json_table(name: str, blocks: Iterator[str], clean: Path) -> Table:
    """A row an object, one a line or all in one list. Nested keys are joined with dots."""
    with clean.open("w", encoding="utf-8") as out:
        out.write(first := next(blocks))
        out.writelines(blocks)
    is_list = first.lstrip().startswith("[")
    is_lines = not is_list and bool(re.search(r"(?m)^\{.*\},? *$", first))
    form = "'array'" if is_list else "'unstructured'"
    form = "'newline_delimited', ignore_errors = true" if is_lines else form
    source = (
        f"read_json_objects({sql.path_literal(clean)}, format = {form}, "
        "compression = 'none', hive_partitioning = false)"
    )
    try:
        if not is_lines:
            sql.fetch(f"SELECT count(json) FROM {source}")
        texts = sql.fetch(
            f"SELECT json FROM {source} WHERE json IS NOT NULL LIMIT {_OBJECTS_EXAMINED}"
        )
    except duckdb.Error:
        raise InputError("The JSON is damaged or cut off. Export it again.") from None
    paths = list(dict.fromkeys(path for (text,) in texts for path in _paths(_loaded(text), ())))
    if not paths or (len(texts) == 1 and not is_list and "[" in texts[0][0]):
        raise InputError("The JSON is not a list of rows. Export one object a row.")
    pointers = (
        "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path) for path in paths
    )
    cells = [f"json_extract_string(json, {sql.literal(pointer)})" for pointer in pointers]
    # A line that is not JSON stays as a row, so that the receipt counts it as unreadable.
    cells[0] = f"CASE WHEN json IS NULL THEN '(not JSON)' ELSE {cells[0]} END"
    return _table(name, [".".join(path) for path in paths], cells, source)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:  # DuckDB is more lenient, and the other rows have the same keys.
        return None


def _paths(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict) and len(path) < 4:
        for key, inner in value.items():
            yield from _paths(inner, (*path, key))
    elif path:
        yield path


def frame_table(frame: "pd.DataFrame", scratch: Path) -> Table:
    import pandas as pd

    if not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError("The table has no rows.")
    enforce_limit("rows", frame.shape[0], "The table")
    arrays, cells = {}, []
    for index, (_, column) in enumerate(frame.items()):
        cells.append(f"v{index}::VARCHAR")
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            # DuckDB would show these in UTC, so the clock and its offset go in separately.
            local, utc = column.dt.tz_localize(None), column.dt.tz_convert(None)
            arrays[f"m{index}"] = ((local - utc).dt.total_seconds() / 60).array
            column, minutes = local, f"m{index}::INT"
            sign = f"CASE WHEN {minutes} < 0 THEN '-' ELSE '+' END"
            cells[-1] += (
                f" || printf('%s%02d:%02d', {sign}, abs({minutes}) // 60, abs({minutes}) % 60)"
            )
        is_plain = column.dtype.kind in "Mmfiub"
        arrays[f"v{index}"] = (column if is_plain else column.astype("string")).array
    with sql.cursor() as connection:
        connection.register("cells", pd.DataFrame(arrays))
        connection.table("cells").write_parquet(str(scratch))
    return _table("the table", list(map(str, frame.columns)), cells, sql.parquet(scratch))
