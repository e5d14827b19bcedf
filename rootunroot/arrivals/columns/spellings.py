"""How a date or time is spelled: from one value's shape to a format that DuckDB can parse."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from unicodedata import normalize

from rootunroot.arrivals.sql import literal

MINUTE = 60_000_000
DAY = 1440 * MINUTE
"""Times are microseconds since 1970 on the clock as written."""

ORDERS = ("dmy", "mdy", "ymd")

_CLOCK_ALONE_ORIGIN = -25_567 * DAY  # Without a date, strptime gives 1 January 1900.
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_WORD_CODES = {
    **dict.fromkeys(_MONTHS.split(), "%B"),
    **dict.fromkeys(_WEEKDAYS.split(), "%A"),
    **{month[:3]: "%b" for month in _MONTHS.split()},
    **{weekday[:3]: "%a" for weekday in _WEEKDAYS.split()},
}
_FOREIGN_MONTHS = (
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "jan feb mrt apr mai jun jul aug sep okt nov dec jan feb mrz",
)
_WEEKDAY_START = re.compile(
    "mo|di|mi|do|fr|sa|so|lu|ma|me|je|ve|ju|vi|gi|se|te|qu|wo|vr|za|zo|ti|on|to|lo|tu|we|th|su"
)
_FIRST_WORD = re.compile(r"^[^0-9 ]+ +")
_FILLER_WORDS = "de del um à a las às alle om kl er t at of st nd rd th 年 月 日 년 월 일"
_FILLERS = set(_FILLER_WORDS.split())
_LONGEST_STAMP = 80
_SHORTEST_NAME = 3  # letters tell a month or a weekday.
_MOST_MICROSECOND_DIGITS = 6

_MERIDIEM = r"(?P<meridiem>\s*[ap]\.?\s?m\b\.?)"
_ZONE = (
    r"(?P<zone>\s*(?:Z|(?-i:[A-Z]{3,4})|Uhr|hrs?|h)?\s*(?:[+-]\d\d?(?::?\d\d)?(?![\d/.-]))?"
    r"(?:\s*[(\[][\w /]+[)\]])?)(?![^\W\d])"
)
_FRACTION = r"(?P<fraction>[.,:]\d{1,9})?"
_CLOCKS = [
    re.compile(pattern + _ZONE, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d)(?P<clock>\d\d?[:h]\d\d?(?P<seconds>:\d\d?)?)(?(seconds){_FRACTION}){_MERIDIEM}?",
        rf"(?<=\d[ T_-])(?P<clock>\d\d?[.-]\d\d(?:[.-]\d\d)?){_FRACTION}{_MERIDIEM}?(?=\D*$)",
        rf"(?:(?<=^\d{{8}})|(?<=^\d{{8}}[ T_-])|(?<=^\d{{4}}-\d\d-\d\d[ T]))"
        rf"(?P<clock>\d{{6}}|\d{{4}}){_FRACTION}(?!\d)",
        rf"(?<![\d:.])(?P<clock>\d\d?)(?:{_MERIDIEM}|(?<=T\d\d)$|(?<=^\d{{4}}-\d\d-\d\d \d\d)$)",
    )
]
_END_OF_DAY = re.compile(r"(?<![\d:])24(?=:00)")
_DIGITS = str.maketrans("123456789", "000000000")


@dataclass(frozen=True)
class Spelling:
    """A strptime format, and what must be done to a value before and after it is applied."""

    format: str
    has_date: bool
    has_clock: bool
    replacements: tuple[tuple[str, str], ...] = ()
    ends_day: bool = False
    zone: str = ""
    drops_first_word: bool = False

    def sql(self, text: str) -> str:
        """Microseconds since 1970, or since midnight for a clock alone. NULL if it does not fit."""
        if self.drops_first_word:
            text = f"regexp_replace(trim({text}), '{_FIRST_WORD.pattern}', '')"
        for old, new in self.replacements:
            text = f"replace({text}, {literal(old)}, {literal(new)})"
        shift = (DAY if self.ends_day else 0) - (0 if self.has_date else _CLOCK_ALONE_ORIGIN)
        parsed = f"epoch_us(try_strptime({text}, {literal(self.format)}))"
        return f"({parsed} + {shift})" if shift else parsed


@lru_cache(maxsize=4096)
def _shape_spelling(shape: str, order: str) -> Spelling | None:
    if len(shape) > _LONGEST_STAMP or "%" in shape or "0" not in shape:
        return None
    clocks = [*filter(None, (pattern.search(shape) for pattern in _CLOCKS)), None]
    return next(filter(None, (_around_clock(shape, clock, order) for clock in clocks)), None)


def _around_clock(shape: str, clock: re.Match[str] | None, order: str) -> Spelling | None:
    """The spelling if `clock` is the time of day. A NUL stands for the zone in its format."""
    before, after = (shape[: clock.start()], shape[clock.end() :]) if clock else (shape, "")
    rest = f"{before}\0{after}"
    has_date = rest != "\0"
    date = _date_format(rest, order) if has_date else (rest, ())
    if date is None:
        return None
    pattern, replacements = date
    if clock is None:
        return Spelling(pattern.replace("\0", ""), True, False, replacements)
    parts = clock.groupdict()
    ends_day = parts["clock"].startswith("24")
    hour = "24" if ends_day else "%I" if parts.get("meridiem") else "%H"
    codes = iter([hour, "%M", "%S"])
    written = re.sub(r"\d\d?", lambda _: next(codes), parts["clock"])
    if fraction := parts.get("fraction"):
        written += fraction[0] + ("%f" if len(fraction[1:]) <= _MOST_MICROSECOND_DIGITS else "%n")
    if meridiem := (parts.get("meridiem") or "").strip():
        written += parts["meridiem"].replace(meridiem, "%p")
        if len(meridiem) > 2:
            replacements += ((meridiem, meridiem[0] + "m"),)
    pattern = pattern.replace("\0", written + "\0")
    return Spelling(pattern, has_date, True, replacements, ends_day, parts["zone"])


def spelling_of(value: str, order: str) -> Spelling | None:
    """The spelling of one value, reading a date of three bare numbers in the given order."""
    value = value.strip()
    if spelling := _spelling(value, order):
        return spelling
    # A weekday in any language adds nothing to a date. Alone before a clock, a word is a label.
    rest = _FIRST_WORD.sub("", value)
    spelling = (
        _spelling(rest, order)
        if rest != value and not rest.isdigit() and _is_weekday(value)
        else None
    )
    return replace(spelling, drops_first_word=True) if spelling and spelling.has_date else None


def _is_weekday(text: str) -> bool:
    return _WEEKDAY_START.match(_unaccented(text[:2])) is not None


def _unaccented(word: str) -> str:
    return normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()


def _foreign_month(word: str) -> str | None:
    """The English short name, where `word` starts the names of only one month."""
    word = _unaccented(word)
    months = {
        i % 12
        for names in _FOREIGN_MONTHS
        for i, name in enumerate(names.split())
        if name.startswith(word)
    }
    is_plain = len(months) == 1 and len(word) >= _SHORTEST_NAME
    return _MONTHS.split()[months.pop()][:3] if is_plain else None


def _spelling(value: str, order: str) -> Spelling | None:
    shape = value.translate(_DIGITS)
    if end := _END_OF_DAY.search(value):
        shape = f"{shape[: end.start()]}24{shape[end.end() :]}"
    spelling = _shape_spelling(shape, order)
    if spelling is None or not spelling.has_clock:
        return spelling
    # An offset stays in the format as plain text, which keeps the clock as it was written.
    start = shape.rfind(spelling.zone)
    return _with_zone(spelling, value[start : start + len(spelling.zone)])


@lru_cache(maxsize=1024)
def _with_zone(spelling: Spelling, zone: str) -> Spelling:
    return replace(spelling, format=spelling.format.replace("\0", zone), zone=zone.strip())


def _date_format(shape: str, order: str) -> tuple[str, tuple[tuple[str, str], ...]] | None:
    tokens = re.findall(r"\d+|[^\W\d_]+|.", shape, re.DOTALL)
    replacements: tuple[tuple[str, str], ...] = ()
    for index, token in enumerate(tokens):
        if token.isalpha() and token.lower() not in _FILLERS:
            name = next((name for name in _WORD_CODES if name.startswith(token.lower())), None)
            if month := None if name else _foreign_month(token):
                replacements += ((token, month),)
                tokens[index] = "%b"
                continue
            if name is None or len(token) < _SHORTEST_NAME:
                return None
            if token.lower() not in _WORD_CODES:
                replacements += ((token, token[:3]),)
            tokens[index] = _WORD_CODES.get(token.lower()) or _WORD_CODES[name[:3]]
    numbers = [index for index, token in enumerate(tokens) if token.isdigit()]
    named_month = "%b" in tokens or "%B" in tokens
    codes = _number_codes([len(tokens[index]) for index in numbers], named_month, order)
    if codes is None or (len(numbers) == 3 and not _evenly_separated(tokens, numbers)):
        return None
    for index, code in zip(numbers, codes, strict=True):
        tokens[index] = code
    return "".join(tokens), replacements


def _evenly_separated(tokens: list[str], numbers: list[int]) -> bool:
    """Three numbers make a date only with like separators: 1,234.56 is none."""
    first, second = (tokens[index + 1] for index in numbers[:2])
    return first.isalpha() or (first == second and first in "-/. _")


def _number_codes(digits: list[int], named_month: bool, order: str) -> list[str] | None:
    if named_month:
        match digits:
            case [4, 1 | 2]:
                return ["%Y", "%d"]
            case [1 | 2, 2 | 4]:
                return ["%d", "%Y" if digits[1] == 4 else "%y"]
        return None
    day_and_month = ["%m", "%d"] if order == "mdy" else ["%d", "%m"]
    by_order = [f"%{letter}" for letter in order]
    match digits:
        case [4, 1 | 2, 1 | 2]:
            return ["%Y", "%m", "%d"]
        case [1 | 2, 1 | 2, 4]:
            return [*day_and_month, "%Y"]
        case [2, 2, 2]:
            return by_order
        case [1 | 2, 1 | 2, 2]:
            return [*day_and_month, "%y"]
        case [6]:
            return ["".join(by_order)]
        case [8]:
            return ["".join(by_order).replace("y", "Y")]
    return None


RANGE_END = (
    "(?i) *(?:-|\u2013|to|bis) *"
    r"(\d\d?(?:[:.h]\d\d)?(?::\d\d)? *(?:[ap]m|h|uhr)?) *$"
)
"""What follows the start of an interval such as 08:00-08:30. Python and DuckDB both read it."""


def range_start(value: str) -> str:
    """The value without the end of its interval, if it has one."""
    return re.sub(RANGE_END, "", value)
