"""Time zones: offsets as they are written, and the hours that clock changes skip or repeat."""

import re
from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from zoneinfo import ZoneInfo, available_timezones

from rootunroot.errors import InputError

_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?")
_NAMED_HOURS = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}
_DAY = 86_400


@cache
def zone_names() -> dict[str, str]:
    return {
        name.casefold(): name
        for name in sorted(available_timezones())
        if name not in ("Factory", "localtime")
    }


def checked_zone(name: str) -> str:
    if (known := zone_names().get(str(name).strip().casefold())) is None:
        raise InputError(f'There is no time zone "{name}". Use a name such as Europe/Oslo or UTC.')
    return known


def offset_minutes(written: str) -> int | None:
    """The offset that follows a stamp, or None if it has none that is unambiguous."""
    if match := _OFFSET.search(written):
        return int(f"{match[1]}1") * (60 * int(match[2]) + int(match[3] or 0))
    hours = _NAMED_HOURS.get(written.upper())
    return None if hours is None else 60 * hours


def clock_changes(zone: str, first: float, last: float) -> list[tuple[float, float, int]]:
    """Stretches of the local clock, in seconds, that occur 0 or 2 times between two moments."""
    info = ZoneInfo(zone)

    def offset(moment: float) -> float:
        local = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=moment)).astimezone(info)
        return (local.utcoffset() or timedelta()).total_seconds()

    def differs(usual: float, moment: float) -> bool:
        return offset(moment) != usual

    changes = []
    for start in range(int(first // _DAY - 1) * _DAY, int(last) + _DAY, 7 * _DAY):
        before, after = offset(start), offset(start + 7 * _DAY)
        if before != after:
            moments = range(start, start + 7 * _DAY + 1, 900)
            moment = moments[bisect_left(moments, True, key=partial(differs, before))]
            low, high = sorted((moment + before, moment + after))
            changes.append((low, high, 0 if after > before else 2))
    return changes
