"""The files that commands write."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rootunroot.errors import InputError

from .terminal import say

if TYPE_CHECKING:
    from rootunroot.analysis.topics import Findings

FILE = click.Path(dir_okay=False, path_type=Path)
RESULT_SUFFIXES = (".csv", ".xlsx", ".html")


def check_output(out: Path | None, inputs: Sequence[Path], *suffixes: str) -> None:
    if out is None:
        return
    if any(
        out == file or (out.exists() and file.exists() and out.samefile(file)) for file in inputs
    ):
        raise InputError(f"Writing {out} would overwrite an input. Choose another name.")
    if out.suffix.lower() not in suffixes:
        raise InputError(f"The name {out.name} must end in {' or '.join(suffixes)}.")


def write_output(out: Path, content: str | bytes) -> None:
    out.write_bytes(content.encode() if isinstance(content, str) else content)
    say(f"Wrote {out}")


def write_findings(out: Path, found: "Findings") -> None:
    """A CSV gets the first topic's main table, and the other formats everything."""
    if out.suffix.lower() == ".csv":
        from rootunroot.export.csv import as_csv

        write_output(out, as_csv(found.topics[0].tables()[0].frame))
    elif out.suffix.lower() == ".xlsx":
        from rootunroot.export.workbook import workbook

        write_output(out, workbook(found))
    else:
        from rootunroot.export.report import report

        write_output(out, report(found))
