"""Uploads on disk: a private folder a browser, under an unguessable key."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from typing import IO

from rootunroot.arrivals import sql
from rootunroot.arrivals.files.containers import open_tables
from rootunroot.arrivals.files.table import Table
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit, limit

KEEP_SECONDS = 24 * 3600

_KEY = re.compile(r"[0-9a-f]{32}")
_OWN_FILE = re.compile(r"(tmp_)?[0-9a-f]{32}\.(table|rows|part)")
_COPY_BYTES = 1 << 20
_BLOCKS_BETWEEN_CHECKS = 32
_READINGS_KEPT = 4


class Gone(InputError):
    def __init__(self) -> None:
        super().__init__(
            "Your upload is no longer on the server: it was deleted, or went unused for "
            f"{KEEP_SECONDS // 3600} hours. Drop the file again."
        )


def new_key() -> str:
    return secrets.token_hex(16)


def is_key(text: object) -> bool:
    return isinstance(text, str) and _KEY.fullmatch(text) is not None


class Store:
    """Files appear whole or not at all and never change, so many workers can share them."""

    def __init__(self, data_folder: Path) -> None:
        self._root = data_folder / "uploads"
        self._keys = lru_cache(maxsize=1024)(lambda path: sql.parquet_note(path)["parts"])

    def path(self, owner: str, key: str, kind: str) -> Path:
        if not (is_key(owner) and is_key(key)):
            raise Gone
        return self._root / owner / f"{key}.{kind}"

    @contextmanager
    def scratch(self, owner: str) -> Iterator[Path]:
        path = self.path(owner, new_key(), "part")
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        try:
            yield path
        finally:
            _delete(path)

    @contextmanager
    def writing(self, owner: str, keys: Sequence[str], kind: str) -> Iterator[list[Path]]:
        """Paths to write to. The files appear together, the first one last, or not at all."""
        with ExitStack() as stack:
            paths = [stack.enter_context(self.scratch(owner)) for _ in keys]
            yield paths
            self._require_room()
            for key, path in reversed(list(zip(keys, paths, strict=True))):
                path.chmod(0o600)
                path.replace(self.path(owner, key, kind))

    def add(self, owner: str, name: str, stream: IO[bytes], size: int | None = None) -> str:
        """Stream a file to disk and keep each of its tables as Parquet. Returns the first's key."""
        with self.scratch(owner) as received, self.scratch(owner) as folder:
            self._require_room(size or 0)
            with received.open("wb") as out:
                for number, block in enumerate(iter(partial(stream.read, _COPY_BYTES), b""), 1):
                    enforce_limit("upload_bytes", out.tell() + len(block), name)
                    out.write(block)
                    if number % _BLOCKS_BETWEEN_CHECKS == 0:  # Others may be uploading too.
                        self._require_room()
                if size and out.tell() < size:  # gunicorn ends a broken stream as if it were whole.
                    raise InputError(f"The upload of {name} was interrupted. Drop the file again.")
            tables = open_tables(received, folder, name)
            keys = [new_key() for _ in tables]
            with self.writing(owner, keys, "table") as paths:
                for table, path in zip(tables, paths, strict=True):
                    note = {**asdict(table), "source": "", "parts": keys, "file": name}
                    sql.write_parquet(f"FROM {table.source}", path, note)
        return keys[0]

    def use(self, path: Path) -> bool:
        """Whether the file is there and unexpired. If so, its 24 hours start again."""
        try:
            if time.time() - path.stat().st_mtime > KEEP_SECONDS:
                return False
            os.utime(path)
        except FileNotFoundError:
            return False
        return True

    def tables(self, owner: str, key: str) -> list[Table]:
        """Every table of one uploaded file."""
        tables = []
        for path in self._parts(owner, key):
            if not self.use(path):
                raise Gone
            note = sql.parquet_note(path)
            columns, notes = tuple(note["columns"]), tuple(note["notes"])
            tables.append(Table(note["name"], columns, sql.parquet(path), notes, note["sheet"]))
        return tables

    def file_name(self, owner: str, key: str) -> str:
        """As it was uploaded, where a table's name may be that of an archive's member."""
        self.keep(owner, key)
        return str(sql.parquet_note(self.path(owner, key, "table"))["file"])

    def _require_room(self, more: int = 0) -> None:
        # Unlike glob, walk passes over a folder that another worker has just removed.
        files = (Path(folder, name) for folder, _, names in os.walk(self._root) for name in names)
        sizes = (stat.st_size for _, stat in _stats(files))
        if more + sum(sizes) > limit("stored_bytes"):
            raise InputError(
                "The server has no room for more data. Delete uploads that you no longer need, "
                "or ask its operator to raise ROOTUNROOT_MAX_STORED_BYTES."
            )

    def drop_old_rows(self, owner: str) -> None:
        """Each way of reading the files has its own parsed rows, and only the last few stay."""
        parsed = _stats(self.path(owner, owner, "rows").parent.glob("*.rows"))
        for file, _ in sorted(parsed, key=lambda pair: -pair[1].st_mtime)[_READINGS_KEPT:]:
            file.unlink(missing_ok=True)

    def keep(self, owner: str, key: str) -> None:
        """Start an upload's 24 hours again."""
        if not all(map(self.use, self._parts(owner, key))):
            raise Gone

    def _parts(self, owner: str, key: str) -> list[Path]:
        first = self.path(owner, key, "table")
        return (
            [self.path(owner, part, "table") for part in self._keys(first)]
            if first.exists()
            else [first]
        )

    def remove(self, owner: str, key: str) -> None:
        """Delete one upload, and the parsed rows that may have come from it."""
        parts = self._parts(owner, key)
        for file in [
            *parts,
            *(file for file in self._own_files(parts[0].parent) if file.suffix == ".rows"),
        ]:
            file.unlink(missing_ok=True)

    def remove_all(self, owner: str) -> None:
        self._prune(self.path(owner, owner, "table").parent, before=float("inf"))

    def sweep(self) -> None:
        """Delete whatever has gone unused for 24 hours."""
        for folder in self._root.glob("*"):
            if is_key(folder.name):
                self._prune(folder, before=time.time() - KEEP_SECONDS)

    def _own_files(self, folder: Path) -> list[Path]:
        return [file for file in folder.glob("*") if _OWN_FILE.fullmatch(file.name)]

    def _prune(self, folder: Path, before: float) -> None:
        # Another worker may get there first, and a folder that still holds files stays.
        with suppress(OSError):
            is_idle = folder.stat().st_mtime < before
            for file in self._own_files(folder):
                if file.stat().st_mtime < before:
                    _delete(file)
            if is_idle:
                folder.rmdir()


def _stats(files: Iterator[Path]) -> Iterator[tuple[Path, os.stat_result]]:
    for file in files:
        with suppress(FileNotFoundError):  # Another worker may have just deleted it.
            yield file, file.stat()


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
