"""A file's bytes as text, in pieces that end where a row ends."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes

from rootunroot.arrivals.progress import report
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit, limit

HEAD_BYTES = 1 << 18
BLOCK_BYTES = 1 << 22
DAMAGED = "The archive is damaged or cut off. Download or export it again."

_LONGEST_LINE = 1 << 20
_FULL_WIDTH = re.compile("[\uff0d-\uff1a]+")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def encoding_of(head: bytes) -> str:
    # Cutting at a line break, on an even byte, cuts no character in two.
    cut = head.rfind(b"\n") if len(head) == HEAD_BYTES else -1
    match = from_bytes(head[: cut + cut % 2] if cut > 0 else head).best()
    if match is None or "\0\0" in str(match)[:1000]:
        raise InputError("This is not a table or a text file. Export the table as CSV or Excel.")
    return "utf_8" if match.encoding == "ascii" else match.encoding


def text_blocks(path: Path) -> Iterator[str]:
    """The first block is short, so that a file can be judged without reading much of it."""
    with path.open("rb") as file:
        start, size = file.peek(8), max(path.stat().st_size, 1)
        unpack = next((d for sign, d in _DECOMPRESSORS.items() if start.startswith(sign)), None)
        stream = unpack(file) if unpack else file
        try:
            encoding = encoding_of(stream.read(HEAD_BYTES))
            stream.seek(0)
            text = io.TextIOWrapper(stream, encoding, errors="replace")
            wanted, lines = HEAD_BYTES, 0
            while block := _whole_rows(text, wanted):
                lines += block.count("\n")
                done = file.tell() / size
                _enforce_early("unpacked_bytes", stream.tell(), done)
                _enforce_early("rows", lines - 1, done)
                if wanted == HEAD_BYTES and not unpack and 2 * lines / done > limit("rows"):
                    enforce_limit("rows", _count_lines(path) - 1, "The file")
                report("Reading", done)
                yield _plain(block)
                wanted = BLOCK_BYTES
        except (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError):
            raise InputError(DAMAGED) from None


def _enforce_early(name: str, so_far: int, done: float) -> None:
    """Refuse at once what is heading for well over the limit, rather than on reaching it."""
    heading_for = so_far / done
    enforce_limit(name, int(heading_for) if heading_for > 1.2 * limit(name) else so_far, "The file")


def _count_lines(path: Path) -> int:
    """For a file that is near the limit. Parsing it to find out would take twenty times as long."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, HEAD_BYTES), b"")
        return sum(int(np.count_nonzero(np.frombuffer(b, np.uint8) == ord("\n"))) for b in blocks)


def _whole_rows(text: IO[str], size: int) -> str:
    block = text.read(size) + (rest := text.readline(_LONGEST_LINE))
    if len(rest) == _LONGEST_LINE and not block.lstrip().startswith("[") and '":' not in rest:
        raise InputError("A line is over a million characters long, so this is not a table.")
    for _ in range(200 * (block.count('"') % 2)):
        block += (rest := text.readline(_LONGEST_LINE))
        if rest.count('"') % 2:
            break
    return block


def _plain(block: str) -> str:
    """Without invisible padding, and with full-width digits as the digits they are."""
    block = block.replace("\0", "").replace("\ufeff", "")
    return block if block.isascii() else _FULL_WIDTH.sub(lambda m: normalize("NFKC", m[0]), block)


def breaks_inside_quotes(block: bytes) -> bool:
    if b'"' not in block:
        return False
    codes = np.frombuffer(block + b"\n", dtype=np.uint8)
    quotes, breaks = np.flatnonzero(codes == ord('"')), np.flatnonzero(codes == ord("\n"))
    return bool((np.searchsorted(quotes, breaks) % 2).any())


def is_already_clean(path: Path) -> bool:
    """Whether the file's own bytes are what rewriting it would give, line ends aside."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        is_crlf = b"\r" in head
        file.seek(len(BOM_UTF8) * head.startswith(BOM_UTF8))
        while block := file.read(BLOCK_BYTES // 8) + file.readline(_LONGEST_LINE):
            if not block.isascii():
                text = block.decode(errors="replace")
                if "\ufffd" in text or _plain(text) != text:
                    return False
            if (
                b"\0" in block
                or breaks_inside_quotes(block)
                or not _ends_lines_alike(block, is_crlf)
            ):
                return False
    return True


def _ends_lines_alike(block: bytes, is_crlf: bool) -> bool:
    if not is_crlf:
        return b"\r" not in block
    codes = np.frombuffer(block, dtype=np.uint8)
    return np.array_equal(codes[:-1] == ord("\r"), codes[1:] == ord("\n"))
