"""Sources whose cells already have names and types: data frames, Parquet and JSON."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from rootunroot.arrivals import sql
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .decode import Text
from .header import distinct_names
from .table import Table

_JSON = re.compile(r'\s*(\[\s*|(.*\n){1,3})?\{\s*"[^"]*"\s*:')
_OBJECTS_EXAMINED = 2000
_DEEPEST_KEY = 4  # Objects that lie deeper stay whole, as text.
_LARGEST_WRAPPED_BYTES = 1 << 28  # Rows inside one object are held in memory to be found.
_DAMAGED_JSON = "The JSON is damaged or cut off. Export it again."
_NO_ROWS_IN_JSON = "The JSON is not a list of rows. Export one object a row."


def _table(name: str, columns: list[str], cells: list[str], source: str) -> Table:
    enforce_limit("columns", len(columns), "The table")
    selected = ", ".join(f"{cell} AS c{index}" for index, cell in enumerate(cells))
    return Table(name, tuple(distinct_names(columns, 0)), f"(SELECT {selected} FROM {source})")


def parquet_table(name: str, path: Path) -> Table:
    """The table in a Parquet file, which is read where it is."""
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


def is_json(start: str) -> bool:
    """Whether text that begins like this is a JSON object, or several."""
    return _JSON.match(start) is not None


def json_table(name: str, text: Text, clean: Path) -> Table:
    """A row an object: one a line, or in a list. Nested keys are joined with dots."""
    pieces = text.pieces()
    with clean.open("w", encoding="utf-8") as out:
        out.write(first := next(pieces))
        out.writelines(pieces)
    if first.lstrip().startswith("["):
        form = "'array'"
    elif re.search(r"(?m)^\{.*\},? *$", first) and "\n" in first.strip():
        form = "'newline_delimited', ignore_errors = true"
    else:
        form = "'unstructured'"
        _unwrap(clean)
    source = (
        f"read_json_objects({sql.path_literal(clean)}, format = {form}, "
        "compression = 'none', hive_partitioning = false)"
    )
    try:
        if "ignore_errors" not in form:
            sql.fetch(f"SELECT count(json) FROM {source}")
        texts = sql.fetch(
            f"SELECT json FROM {source} WHERE json IS NOT NULL LIMIT {_OBJECTS_EXAMINED}"
        )
    except duckdb.Error:
        raise InputError(_DAMAGED_JSON) from None
    leaves = (leaf for (row,) in texts for leaf in _leaves(_loaded(row), ()))
    paths = list(dict.fromkeys(path for path, _ in leaves if path))
    if not paths:
        raise InputError(_NO_ROWS_IN_JSON)
    pointers = (
        "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path) for path in paths
    )
    cells = [f"json_extract_string(json, {sql.literal(pointer)})" for pointer in pointers]
    # A line that is not JSON stays as a row, so that the receipt counts it as unreadable.
    cells[0] = f"CASE WHEN json IS NULL THEN '(not JSON)' ELSE {cells[0]} END"
    return _table(name, [".".join(path) for path in paths], cells, source)


def _unwrap(path: Path) -> None:
    """Where the file is one object, as a web service answers, keep only its longest lists."""
    if path.stat().st_size > _LARGEST_WRAPPED_BYTES:
        raise InputError(_NO_ROWS_IN_JSON)
    whole = _loaded(path.read_text(encoding="utf-8"))
    if whole is None:
        return
    lists = {keys[-1]: value for keys, value in _leaves(whole, ()) if isinstance(value, list)}
    rows = max(lists.values(), key=len, default=[])
    if not rows or isinstance(rows[0], list):
        raise InputError(_NO_ROWS_IN_JSON)
    if not isinstance(rows[0], dict):  # A list a column.
        columns = {key: values for key, values in lists.items() if len(values) == len(rows)}
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):  # DuckDB is more lenient, and has the last word.
        return None


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and len(path) < _DEEPEST_KEY:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    else:
        yield path, value


def is_frame(source: object) -> bool:
    """Whether `source` is a data frame or a series, of pandas, Polars, Arrow or the like."""
    if isinstance(source, str | os.PathLike | list | tuple):
        return False
    import narwhals as nw

    if nw.dependencies.is_pandas_like_dataframe(source) or nw.dependencies.is_pandas_index(source):
        return True  # narwhals would refuse columns of the same name.
    wrapped: object = nw.from_native(source, allow_series=True, pass_through=True)
    return isinstance(wrapped, nw.DataFrame | nw.LazyFrame | nw.Series)


def frame_table(source: Any, scratch: Path) -> Table:
    """A data frame or a series, copied to `scratch`. Stamps keep the clock of their own zone."""
    import narwhals as nw

    frame, names = _numbered_frame(source)
    if not names or frame.is_empty():
        raise InputError("The table has no rows.")
    enforce_limit("rows", len(frame), "The table")
    cells = []
    for name, kind in frame.schema.items():
        column = nw.col(name)
        if isinstance(kind, nw.Datetime) and kind.time_zone:
            # DuckDB would show these in UTC, so the clock and its offset go in separately.
            local = column.dt.replace_time_zone(None)
            minutes = (local.dt.timestamp("ms") - column.dt.timestamp("ms")) / 60_000
            frame = frame.with_columns(local, minutes.alias(f"{name}_offset"))
            offset = _signed_sql(f"{name}_offset::INT", "+", "%02d:%02d", ["{0} // 60", "{0} % 60"])
            cells.append(f"{name}::VARCHAR || {offset}")
        elif isinstance(kind, nw.Duration):
            frame = frame.with_columns(column.dt.total_milliseconds())
            parts = ["{0} // 3600000", "{0} // 60000 % 60", "{0} % 60000 / 1000"]
            cells.append(_signed_sql(f"{name}::BIGINT", "", "%02d:%02d:%06.3f", parts))
        else:
            cells.append(f"{name}::VARCHAR")
    if frame.implementation.is_pandas():  # It could write Parquet only with pyarrow.
        with sql.cursor() as connection:
            connection.register("cells", frame.to_native())
            connection.table("cells").write_parquet(str(scratch))
    else:
        frame.write_parquet(scratch)
    return _table("the table", names, cells, sql.parquet(scratch))


def _signed_sql(number: str, plus: str, form: str, parts: list[str]) -> str:
    """SQL that writes a number's sign, and then the `parts` of its size in `form`."""
    sizes = ", ".join(part.format(f"abs({number})") for part in parts)
    return f"printf('%s{form}', CASE WHEN {number} < 0 THEN '-' ELSE '{plus}' END, {sizes})"


def _numbered_frame(source: Any) -> tuple[Any, list[str]]:
    """A narwhals frame with the columns v0, v1 and so on, and their own names."""
    import narwhals as nw

    if nw.dependencies.is_pandas_series(source) or nw.dependencies.is_pandas_index(source):
        source = source.to_frame(**({} if hasattr(source, "index") else {"index": False}))
    if nw.dependencies.is_pandas_dataframe(source):
        if source.index.dtype.kind not in "iu":  # Such an index holds data, most often the times.
            source = source.reset_index(allow_duplicates=True)
        arrays = {
            f"v{index}": (cells if cells.dtype.kind in "Mmfiub" else cells.astype("string")).array
            for index, (_, cells) in enumerate(source.items())
        }
        return nw.from_dict(arrays, backend="pandas"), list(map(str, source.columns))
    frame = nw.from_native(source, allow_series=True)
    if isinstance(frame, nw.Series):
        frame = frame.to_frame()
    elif isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    names = [name for name, kind in frame.schema.items() if kind != nw.Object]
    numbered = (frame.get_column(name).alias(f"v{index}") for index, name in enumerate(names))
    return frame.select(*numbered), names
