"""What a user can say about how a file is read."""

from typing import Annotated

from pydantic import BeforeValidator, field_validator

from rootunroot.errors import InputError
from rootunroot.setting import Settings, setting

NONE = "none"
"""As a column name: the file has no such column, whatever it looks like."""

PLUS = " + "
"""Joins the names of columns whose counts are to be added."""


def _as_several(value: object) -> object:
    if value is None:
        return ()
    return (value,) if isinstance(value, str | int | float) else value


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_several)]
"""One text or a list of them."""


class Reading(Settings):
    """Answers that override the reader's guesses. Empty means "guess"."""

    time: Texts = setting(
        (), "Time", "The stamps or numbers; or a date column and a clock column.", metavar="COLUMN"
    )
    count: str | None = setting(
        None,
        "Count",
        'The counts, where rows are intervals: a column, a sum such as "A + B", or "none".',
        metavar="COLUMN",
    )
    cumulative: bool | None = setting(
        None,
        "Running totals",
        "Whether the counts are running totals.",
        choices={True: "Running totals", False: "Counts"},
    )
    id: str | None = setting(
        None, "Call id", 'Rows that share this value count once; or "none".', metavar="COLUMN"
    )
    wait: str | None = setting(
        None, "Wait", 'How long each caller queued; or "none".', metavar="COLUMN"
    )
    handle: str | None = setting(
        None, "Handle time", 'How long each call took an agent; or "none".', metavar="COLUMN"
    )
    duration_unit: str | None = setting(
        None,
        "Unit of durations",
        "The unit of waits and handle times that are plain numbers.",
        choices={"ms": "Milliseconds", "s": "Seconds", "min": "Minutes", "h": "Hours"},
    )
    outcome: str | None = setting(
        None, "Outcome", 'What became of each call; or "none".', metavar="COLUMN"
    )
    answered: Texts = setting(
        (), "Answered", "The outcomes that mean an agent answered.", metavar="VALUE"
    )
    abandoned: Texts = setting(
        (), "Abandoned", "The outcomes that mean the caller gave up.", metavar="VALUE"
    )
    day_first: bool | None = setting(
        None,
        "Date order",
        "How to read 03/04/2021.",
        choices={True: "Day first", False: "Month first"},
        option="--day-first/--month-first",
    )
    decimal: str | None = setting(
        None, "Decimal mark", "The decimal mark.", choices={".": "Point", ",": "Comma"}
    )
    timezone: str | None = setting(
        None,
        "Time zone",
        'Converts stamps that have an offset, and labels the others; or "none", for as written.',
        metavar="ZONE",
        empty="as written",
    )
    keep_midnight: bool | None = setting(
        None,
        "Pile at midnight",
        "Whether a pile of stamps at exactly 00:00:00 is counted, or set aside as unknown times.",
        choices={True: "Count it", False: "Set it aside"},
    )
    all_rows: bool = setting(
        False, "All rows", "Count outgoing calls and other events too, without asking."
    )
    overlap: str | None = setting(
        None,
        "Overlapping files",
        "Whether time that two files cover counts once, from the later file, or adds up.",
        choices={"once": "Count it once", "add": "Add it up"},
    )
    sheet: str | None = setting(
        None, "Sheet", "A workbook's sheet, or a file in an archive.", metavar="NAME"
    )
    encoding: str | None = setting(
        None, "Encoding", "The text's encoding, such as cp1250.", metavar="NAME"
    )
    separator: str | None = setting(
        None,
        "Separator",
        'The character between cells, or "tab", "space" or "none".',
        metavar="CHARACTER",
    )
    header_row: int | None = setting(
        None, "Header row", "The line with the columns' names, from 1; or 0 for none.", ge=0
    )

    @field_validator("time")
    @classmethod
    def _one_or_two(cls, time: tuple[str, ...]) -> tuple[str, ...]:
        if len(time) > 2:
            raise InputError("time takes one column, or a date column and a clock column.")
        return time

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is None:
            return None
        # Imported here, so that a command's help needs neither NumPy nor DuckDB.
        from rootunroot.arrivals.columns.zones import checked_zone

        return checked_zone(zone)
