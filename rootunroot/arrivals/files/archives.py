"""Unpacking compressed files and archives. Members' own names are never used as paths."""

import bz2
import gzip
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from rootunroot.arrivals.progress import report
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .text.decode import BLOCK_BYTES, enforce_early

_DAMAGED = "The archive is damaged or cut off. Download or export it again."
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_ARCHIVE = re.compile(rb"PK\x03\x04|PK\x05\x06|.{257}ustar(\x00|  \x00)", re.DOTALL)
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_MOST_MEMBERS = 2000  # Over five years of daily files.


def decompressor(start: bytes) -> Callable[[IO[bytes]], Any] | None:
    """What opens a file that starts with these bytes, if it is gzip, bzip2 or xz."""
    return next((opens for sign, opens in _DECOMPRESSORS.items() if re.match(sign, start)), None)


def is_archive(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a zip or a tar."""
    return _ARCHIVE.match(start) is not None


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError):
        raise InputError(_DAMAGED) from None
    except OSError as error:
        if error.errno is not None:  # The disk's fault. gzip and bzip2 give theirs no number.
            raise
        raise InputError(_DAMAGED) from None
    except (RuntimeError, NotImplementedError):
        raise InputError(
            "The archive has a password or an unusual compression. Unpack it first."
        ) from None


def decompress(path: Path, opens: Callable[[IO[bytes]], Any], target: Path) -> None:
    """Write what a compressed file holds to `target`."""
    size = path.stat().st_size
    lines = 0
    with _naming_damage(), path.open("rb") as file, target.open("wb") as out:
        stream = opens(file)
        while block := stream.read(BLOCK_BYTES):
            lines += block.count(b"\n")
            done = file.tell() / size
            enforce_early("unpacked_bytes", stream.tell(), done)
            enforce_early("rows", lines - 1, done)
            report("Unpacking", done)
            out.write(block)


def is_zipped_workbook(path: Path) -> bool:
    """Whether the archive is an Excel or OpenDocument file. One too large to unpack is refused."""
    with _naming_damage(), path.open("rb") as file:
        if file.read(2) != b"PK":
            return False
        with zipfile.ZipFile(file) as archive:
            # zipfile never gives more than a member's stated size, so this bounds the work.
            size = sum(member.file_size for member in archive.infolist())
            enforce_limit("unpacked_bytes", size, "The archive")
            return bool(_WORKBOOK_PARTS & set(archive.namelist()))


def unpack_members(path: Path, folder: Path) -> list[tuple[str, Path]]:
    """Each file of a zip or a tar, in the order of their names: its short name and where it is."""
    unpacked = []
    with _naming_damage(), _members(path) as members:
        wanted = sorted(
            (member for member in members if not _SYSTEM_FILE.search(member[0])),
            key=lambda member: member[0],
        )
        if len(wanted) > _MOST_MEMBERS:
            raise InputError(f"The archive holds more than {_MOST_MEMBERS:,} files.")
        for index, (name, opens) in enumerate(wanted):
            target = folder / f"member{index}"
            with opens() as source, target.open("wb") as out:
                shutil.copyfileobj(source, out)
            unpacked.append((PurePosixPath(name).name, target))
    return unpacked


@contextmanager
def _members(path: Path) -> Iterator[list[tuple[str, Callable[[], Any]]]]:
    """Each regular file's name, and what opens it."""
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(path) as zipped:
            yield [
                (m.filename, partial(zipped.open, m)) for m in zipped.infolist() if not m.is_dir()
            ]
    else:
        with tarfile.open(path, "r:") as tar:
            files = [member for member in tar if member.isfile()]
            enforce_limit("unpacked_bytes", sum(member.size for member in files), "The archive")
            yield [(member.name, partial(tar.extractfile, member)) for member in files]
