"""Delimited text, rewritten as one clean row a line so that DuckDB can read it in parallel."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes

from ..core.errors import InputError
from ..core.limits import enforce_limit
from .dialect import Dialect, find_dialect, find_header
from .sql import literal, path_literal

_HEAD_BYTES = 1 << 18
_BLOCK_CHARACTERS = 1 << 22
_LONGEST_LINE = 1 << 20
_FULL_WIDTH = re.compile("[\uff0d-\uff1a]+")

_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1": "a Parquet file",
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
}


def read_text(path: Path, clean: Path) -> tuple[list[str], str, list[str]]:
    """The column names, SQL for the rows as text columns c0, c1 and so on, and notes."""
    with path.open("rb") as file:
        opener = gzip.open if file.read(2) == b"\x1f\x8b" else open
    try:
        with opener(path, "rb") as stream, clean.open("w", encoding="utf-8", newline="") as out:
            names, dialect, notes = _rewrite(_blocks(stream), out)  # type: ignore[arg-type]
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(
            "The archive is damaged or cut off. Download or export it again."
        ) from None
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(len(names)))
    source = (
        f"read_csv({path_literal(clean)}, columns = {{{columns}}}, auto_detect = false, "
        f"header = false, delim = {literal(dialect.delimiter)}, quote = '\"', escape = '\"', "
        "strict_mode = false, null_padding = true, hive_partitioning = false)"
    )
    return names, source, notes


def _blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text in pieces that end at the end of a row."""
    head = stream.read(_HEAD_BYTES)
    for signature, what in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"This is {what}, not delimited text. Export the table as CSV.")
    # Cutting at a line break, on an even byte, cuts no character in two.
    cut = head.rfind(b"\n") if len(head) == _HEAD_BYTES else -1
    match = from_bytes(head[: cut + cut % 2] if cut > 0 else head).best()
    if match is None or "\0\0" in str(match)[:1000]:
        raise InputError("This is not a text file. Export the table as CSV.")
    stream.seek(0)
    encoding = "utf_8" if match.encoding == "ascii" else match.encoding
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    size = _HEAD_BYTES
    while block := text.read(size):
        block += (rest := text.readline(_LONGEST_LINE))
        if len(rest) == _LONGEST_LINE:
            raise InputError("A line is over a million characters long, so this is not a table.")
        odd = block.count('"') % 2
        for _ in range(200 * odd):
            block += (rest := text.readline(_LONGEST_LINE))
            if rest.count('"') % 2:
                break
        enforce_limit("unpacked_bytes", stream.tell(), "The file")
        yield _plain(block)
        size = _BLOCK_CHARACTERS


def _plain(block: str) -> str:
    """Without invisible padding, and with full-width digits as the digits they are."""
    block = block.replace("\0", "").replace("\ufeff", "")
    return block if block.isascii() else _FULL_WIDTH.sub(lambda m: normalize("NFKC", m[0]), block)


def _rewrite(blocks: Iterator[str], out: IO[str]) -> tuple[list[str], Dialect, list[str]]:
    last = next(blocks, "")
    if not last.strip():
        raise InputError("The file is empty.")
    dialect = find_dialect(last)
    enforce_limit("columns", dialect.marks + 1, "The table")
    blank = dialect.delimiter + ' "'
    records = [record for record in dialect.records(last) if record.strip(blank)]
    if not records:
        raise InputError("The file is empty.")
    names, start = find_header([dialect.cells(record) for record in islice(records, 300)])
    enforce_limit("columns", len(names), "The table")
    if start == len(records):
        raise InputError("The file has a header but no rows.")
    out.writelines(f"{record}\n" for record in records[start:])

    lines = len(records) - start
    for last in blocks:
        lines += last.count("\n")
        enforce_limit("rows", lines, "The table")
        if dialect.is_spaces or _breaks_inside_quotes(last):
            out.writelines(f"{record}\n" for record in dialect.records(last))
        else:
            out.write(last)
    enforce_limit("rows", lines, "The table")

    notes = []
    *_, previous, final = ["", *last[-2 * _LONGEST_LINE :].rsplit("\n", 2)]
    is_short = final.count(dialect.delimiter) < min(
        dialect.marks, previous.count(dialect.delimiter)
    )
    if final.strip() and is_short and final[:3].isdigit() == previous[:3].isdigit():
        notes.append("The last line is cut short, so the export looks truncated.")
    return names, dialect, notes


def _breaks_inside_quotes(block: str) -> bool:
    if '"' not in block:
        return False
    codes = np.frombuffer(block.encode() + b"\n", dtype=np.uint8)
    quotes, breaks = np.flatnonzero(codes == ord('"')), np.flatnonzero(codes == ord("\n"))
    return bool((np.searchsorted(quotes, breaks) % 2).any())
