"""DuckDB connections, and the only ways that text enters a query."""

import glob
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Event, Thread
from typing import Any

import duckdb

from .progress import listener


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """Opened on first use, so that each server worker has its own. It holds no tables."""
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
            # Spilled rows would land outside the data folder.
            "temp_directory": "",
        }
    )


def cursor() -> duckdb.DuckDBPyConnection:
    """A connection for one thread. What it registers, no other connection sees."""
    connection = _database().cursor()
    connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    return connection


@contextmanager
def _reporting_cursor() -> Iterator[duckdb.DuckDBPyConnection]:
    with cursor() as connection:
        if (tell := listener.get()) is None:
            yield connection
            return
        connection.execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true")
        finished = Event()

        def watch() -> None:
            while not finished.wait(0.1):
                tell("Counting", max(connection.query_progress(), 0) / 100)

        (watcher := Thread(target=watch)).start()
        try:
            yield connection
        finally:
            finished.set()
            watcher.join()


def fetch(query: str) -> list[tuple[Any, ...]]:
    with _reporting_cursor() as connection:
        return connection.execute(query).fetchall()


def fetch_arrays(query: str) -> dict[str, Any]:
    with _reporting_cursor() as connection:
        return connection.execute(query).fetchnumpy()


def literal(text: str) -> str:
    return "'" + text.replace("\0", "").replace("'", "''") + "'"


def path_literal(path: Path) -> str:
    """A path to read. DuckDB would take * ? and [ in it as a pattern."""
    return literal(glob.escape(str(path)))


def parquet(path: Path) -> str:
    return f"read_parquet({path_literal(path)}, hive_partitioning = false)"


def write_parquet(query: str, path: Path, note: dict[str, Any]) -> None:
    """Write rows, with a note about them in the file's own metadata."""
    metadata = f"{{note: {literal(json.dumps(note))}}}"
    fetch(f"COPY ({query}) TO {literal(str(path))} (FORMAT parquet, KV_METADATA {metadata})")


def parquet_note(path: Path) -> dict[str, Any]:
    query = f"SELECT value FROM parquet_kv_metadata({path_literal(path)}) WHERE key = 'note'"
    return json.loads(fetch(query)[0][0])
