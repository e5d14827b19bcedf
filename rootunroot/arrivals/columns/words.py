"""The names of months and weekdays, in eight Western European languages."""

import re
from unicodedata import normalize

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
WORD_CODES = {
    **dict.fromkeys(_MONTHS.split(), "%B"),
    **dict.fromkeys(_WEEKDAYS.split(), "%A"),
    **{month[:3]: "%b" for month in _MONTHS.split()},
    **{weekday[:3]: "%a" for weekday in _WEEKDAYS.split()},
}
_MONTHS_BY_LANGUAGE = (
    _MONTHS,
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
SHORTEST_NAME = 3
"""So many letters tell a month or a weekday."""


def starts_with_weekday(text: str) -> bool:
    """Whether `text` begins as some language's weekday does."""
    return _WEEKDAY_START.match(_unaccented(text[:2])) is not None


def _unaccented(word: str) -> str:
    return normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()


def month_abbreviation(word: str) -> str | None:
    """The English short name, where `word` starts the names of only one month."""
    word = _unaccented(word)
    months = {
        i % 12
        for names in _MONTHS_BY_LANGUAGE
        for i, name in enumerate(names.split())
        if name.startswith(word)
    }
    is_plain = len(months) == 1 and len(word) >= SHORTEST_NAME
    return _MONTHS.split()[months.pop()][:3] if is_plain else None


def month_number(word: str) -> int | None:
    """From 1 for January, where `word` names a month."""
    short = month_abbreviation(word.rstrip("."))
    return [month[:3] for month in _MONTHS.split()].index(short) + 1 if short else None


def month_starts() -> dict[str, int]:
    """The first three or four letters of each month's names, where they tell it from the others."""
    names = " ".join(_MONTHS_BY_LANGUAGE).split()
    starts = sorted({name[:size] for name in names for size in (SHORTEST_NAME, SHORTEST_NAME + 1)})
    return {start: number for start in starts if (number := month_number(start))}
