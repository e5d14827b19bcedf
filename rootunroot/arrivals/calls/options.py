"""What a user can say about a file: how to read it, and which arrivals to keep."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rootunroot.arrivals.columns.zones import checked_zone
from rootunroot.dates import WEEKDAYS, DateLike, clock_text, date_of, parse_day
from rootunroot.errors import InputError, is_number

NONE = "none"
"""As a column name: the file has no such column, whatever it looks like."""

AXES = ("day", "week", "timeline")


HoursLike = str | Sequence[float]
WeekdaysLike = str | Iterable[int | str]
WhereLike = Mapping[str, object]


class Question(InputError):
    """The file cannot be read without a choice. `choices` maps labels to values of `field`."""

    def __init__(self, question: str, field: str, choices: Mapping[str, object], hint: str) -> None:
        super().__init__(f"{question} {hint}")
        self.question, self.field, self.choices = question, field, dict(choices)


@dataclass(frozen=True)
class Reading:
    """Answers that override the reader's guesses. Empty means "guess"."""

    time: tuple[str, ...] = ()
    count: str | None = None
    id: str | None = None
    day_first: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    timezone: str | None = None
    keep_midnight: bool = False

    def __post_init__(self) -> None:
        time = (self.time,) if isinstance(self.time, str) else tuple(map(str, self.time or ()))
        if len(time) > 2:
            raise InputError("time takes one column, or a date column and a clock column.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f'decimal must be "." or ","; got {self.decimal!r}.')
        if self.day_first not in (None, True, False):
            raise InputError(f"day_first must be true or false; got {self.day_first!r}.")
        object.__setattr__(self, "time", time)
        for name in ("count", "id", "sheet"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(value))
        object.__setattr__(self, "keep_midnight", bool(self.keep_midnight))
        if self.timezone is not None:
            object.__setattr__(self, "timezone", checked_zone(self.timezone))


@dataclass(frozen=True)
class Filters:
    hours: tuple[float, float] | None = None
    """Start and end. A stretch that passes midnight ends after 24."""
    weekdays: tuple[int, ...] | None = None
    """Monday is 0."""
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Columns, each with the values to keep."""
    since: int | None = None
    until: int | None = None
    without: tuple[int, ...] = ()
    """Dates, like the two above, are days from 1970."""
    holidays: str | None = None
    """The country whose public holidays are left out, such as "US" or "DE-BY"."""

    @classmethod
    def parse(
        cls,
        hours: HoursLike | None = None,
        weekdays: WeekdaysLike | None = None,
        where: WhereLike | None = None,
        since: DateLike | None = None,
        until: DateLike | None = None,
        without: DateLike | Iterable[DateLike] = (),
        holidays: str | None = None,
    ) -> "Filters":
        return cls(
            None if hours is None else parse_hours(hours),
            None if weekdays is None else parse_weekdays(weekdays),
            tuple((str(column), _as_texts(values)) for column, values in (where or {}).items()),
            None if since is None else parse_day(since),
            None if until is None else parse_day(until),
            tuple(
                sorted({parse_day(day) for text in _as_texts(without) for day in text.split(",")})
            ),
            str(holidays) if holidays else None,
        )

    def as_options(self) -> dict[str, Any]:
        """What `parse` takes, in the form that people write."""
        since, until, *without = (
            None if day is None else date_of(day).isoformat()
            for day in (self.since, self.until, *self.without)
        )
        return {
            "hours": self.hours and "-".join(map(clock_text, self.hours)),
            "weekdays": self.weekdays
            and ",".join(WEEKDAYS[day][:3].lower() for day in self.weekdays),
            "where": {column: list(values) for column, values in self.where},
            **{"since": since, "until": until, "without": without, "holidays": self.holidays},
        }

    def in_words(self) -> str:
        given = self.as_options()
        parts = [
            given["hours"],
            ", ".join(WEEKDAYS[day][:3] for day in self.weekdays or ()),
            *(f"{column} is {' or '.join(values)}" for column, values in self.where),
            *(f"{end} {given[end]}" for end in ("since", "until") if given[end]),
            f"{len(self.without):,} of the dates left out" * bool(self.without),
            self.holidays and f"no {self.holidays} holidays",
        ]
        return f"Filters: {'; '.join(filter(None, parts)) or 'none'}."

    def updated(self, new: "Filters") -> "Filters":
        given = {name: value for name, value in vars(new).items() if value not in (None, ())}
        return replace(self, **{**given, "where": self.where + new.where})

    @property
    def needs_dates(self) -> bool:
        return replace(self, hours=None, where=()) != Filters()


def _as_texts(values: object) -> tuple[str, ...]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(map(str, values)) if several else (str(values),)  # type: ignore[call-overload]


def parse_hours(hours: HoursLike) -> tuple[float, float]:
    """From "7-24", "08:30-17:00", "22-6" or a pair of numbers."""
    ends: Sequence[float] = ()
    if not isinstance(hours, str):
        ends = tuple(hours) if isinstance(hours, Iterable) else ()
    elif match := re.fullmatch(r"-".join([r" *(\d{1,2}(?:\.\d+)?)(?::([0-5]\d))? *"] * 2), hours):
        numbers = [float(part or 0) for part in match.groups()]
        ends = (numbers[0] + numbers[1] / 60, numbers[2] + numbers[3] / 60)
    if len(ends) != 2 or not all(is_number(end) and 0 <= end <= 24 for end in ends):
        raise InputError(
            f"hours must be a range within 0 to 24, such as 7-24 or 22-6; got {hours!r}."
        )
    start, end = (round(60 * end) % 1440 for end in ends)
    return start / 60, (end if end > start else end + 1440) / 60


def parse_weekdays(weekdays: WeekdaysLike) -> tuple[int, ...]:
    """From "sun-thu", "mon,wed,fri", or a list of names or of numbers with Monday as 0."""
    chosen: set[int] = set()
    for part in weekdays.split(",") if isinstance(weekdays, str) else weekdays:
        first, _, last = str(part).partition("-")
        start, end = _weekday(first, weekdays), _weekday(last or first, weekdays)
        chosen.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    if not chosen:
        raise InputError("No weekday is chosen. Choose at least one.")
    return tuple(sorted(chosen))


def _weekday(word: str, given: WeekdaysLike) -> int:
    word = word.strip().lower()
    for number, name in enumerate(WEEKDAYS):
        by_number = word == str(number) and not isinstance(given, str)
        if by_number or (len(word) >= 2 and name.lower().startswith(word)):
            return number
    raise InputError(f"weekdays must be names such as mon-fri or sat,sun; got {given!r}.")
