"""Opening a file by what its first bytes say that it is, whatever it is called."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .decode import DAMAGED, text_blocks
from .table import Table
from .text import text_table
from .typed import json_table, parquet_table
from .workbook import workbook_tables

_NOT_TABLES = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"RIFF": "a picture or a recording",
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_JSON = re.compile(r'\s*(\[\s*|(.*\n){1,3})?\{\s*"[^"]*"\s*:')
_MOST_MEMBERS = 2000


def open_tables(path: Path, folder: Path, name: str | None = None) -> list[Table]:
    """Every table in the file. They may need the new `folder` for as long as they are used."""
    name = name or path.name
    if not path.is_file():
        raise InputError(
            f"{path} is {'a folder, not a' if path.is_dir() else 'not an existing'} file."
        )
    try:
        return _tables(path, folder, name, is_member=False)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except PermissionError:
        raise InputError(f"{name}: Permission to read the file is denied.") from None


def _tables(path: Path, folder: Path, name: str, is_member: bool) -> list[Table]:
    folder.mkdir(mode=0o700)
    with path.open("rb") as file:
        start = file.read(8)
    for signature, what in _NOT_TABLES.items():
        if start.startswith(signature):
            raise InputError(f"This is {what}, not a table. Export the table as CSV or Excel.")
    if start.startswith(b"PAR1"):
        return [parquet_table(name, path)]
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook_tables(name, path, folder)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_tables(path, folder, name, is_member)
    blocks = text_blocks(path)
    head = next(blocks, "")
    if _JSON.match(head):
        return [json_table(name, chain([head], blocks), folder / "rows")]
    return [text_table(name, head, blocks, folder / "rows", original=path)]


def _zip_tables(path: Path, folder: Path, name: str, is_member: bool) -> list[Table]:
    try:
        with zipfile.ZipFile(path) as archive:
            # zipfile never gives more than a member's stated size, so this bounds the work.
            enforce_limit(
                "unpacked_bytes", sum(i.file_size for i in archive.infolist()), "The archive"
            )
            if _WORKBOOK_PARTS & set(archive.namelist()):
                return workbook_tables(name, path, folder)
            if is_member:
                raise InputError("This is an archive within an archive. Unpack it first.")
            results = list(_members(archive, folder, name))
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(DAMAGED) from None
    except (RuntimeError, NotImplementedError):
        raise InputError(
            "The archive has a password or an unusual compression. Unpack it first."
        ) from None
    tables = [result for result in results if isinstance(result, Table)]
    problems = tuple(result for result in results if isinstance(result, str))
    if not tables:
        raise InputError(f"The archive holds no table. {' '.join(problems[:3])}".strip())
    return [replace(table, notes=table.notes + problems[:5]) for table in tables[:1]] + tables[1:]


def _members(archive: zipfile.ZipFile, folder: Path, name: str) -> Iterator[Table | str]:
    """Each member's tables, or why it has none. Members' own names are never used as paths."""
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.is_dir() and not re.search(r"(^|/)(\.[^./]|__MACOSX/)", member.filename)
    ]
    if len(members) > _MOST_MEMBERS:
        raise InputError(f"The archive holds more than {_MOST_MEMBERS:,} files.")
    for index, member in enumerate(members):
        unpacked, short = folder / f"member{index}", PurePosixPath(member.filename).name
        with archive.open(member) as source, unpacked.open("wb") as out:
            shutil.copyfileobj(source, out)
        try:
            for table in _tables(unpacked, folder / f"tables{index}", name, is_member=True):
                yield replace(table, sheet=f"{short}: {table.sheet}" if table.sheet else short)
        except InputError as error:
            yield f"{short} was left out: {error}"
