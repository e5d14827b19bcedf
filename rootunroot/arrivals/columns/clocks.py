"""Which clock a column's stamps are on: a note where that is plain, a question where it is not."""

from itertools import pairwise

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.errors import Question

from .column import Column
from .spellings import DAY, MINUTE
from .zones import (
    AMBIGUOUS_NAMES,
    AS_WRITTEN,
    chosen_zone,
    offset_sql,
    offset_text,
    region_of,
    zone_names,
)

# One populous zone for each set of rules, to offer where it fits the stamps.
_USUAL_ZONES = (
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("America/Phoenix", "America/Anchorage", "America/Halifax", "America/Mexico_City"),
    *("America/Bogota", "America/Sao_Paulo", "America/Santiago", "Pacific/Honolulu"),
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "Africa/Lagos"),
    *("Africa/Johannesburg", "Africa/Cairo", "Asia/Jerusalem", "Asia/Dubai", "Asia/Karachi"),
    *("Asia/Kolkata", "Asia/Dhaka", "Asia/Jakarta", "Asia/Shanghai", "Asia/Tokyo"),
    *("Australia/Adelaide", "Australia/Brisbane", "Australia/Sydney", "Pacific/Auckland"),
)
_STAMPS_AN_OFFSET = 8  # Spread over the time that the offset is used, these test a zone's rules.
_REAL_DAYS = (365, 230 * 365)  # Since 1970. Placeholders, which often say Z, lie outside.
_SEASONAL_MINUTES = 60
_MOST_ZONES_OFFERED = 5
_MOST_OFFSETS_LISTED = 4


def clock_notes(column: Column, order: str, timezone: str | None) -> list[str]:
    """What the receipt says about the clock. Offsets that no one place has raise a `Question`."""
    zone = chosen_zone(timezone)
    if column.role == "date":
        return [f"Dates are shown as written, not converted to {zone}."] if zone else []
    offsets = column.offsets(order, zone)
    if zone is None:
        if len(offsets) > 1 and timezone is None:
            _require_one_place(column, order)
        if offsets == {0}:
            return ["The stamps are marked as UTC, and the clock is shown as written."]
        if len(offsets) > 1 and timezone == AS_WRITTEN:
            return ["The stamps have several offsets, and each is shown on its own clock."]
        return []
    meanings = column.zone_meanings(order, zone)
    is_converted = offsets or any(map(region_of, meanings))
    notes = [f"Stamps are {'converted to' if is_converted else 'taken to be in'} {zone}."]
    for name, minutes in meanings.items():
        if region_of(name):
            continue
        if minutes is None and (name.isupper() or name.endswith("Time") or is_converted):
            which = f"{name} is no known zone, so those stamps" if name else "Those with no offset"
            notes.append(f"{which} are taken to be in {zone} already.")
        elif minutes is not None and name in AMBIGUOUS_NAMES:
            notes.append(f"{name} is taken as {offset_text(minutes)}.")
    return notes


def _require_one_place(column: Column, order: str) -> None:
    """Summer and winter time are one place's clock. Any other mix would smear the day."""
    stamps = _stamps_by_offset(column, order)
    if len(stamps) < 2 or _zones_that_fit(_USUAL_ZONES, stamps, is_whole=True):
        return
    if max(stamps) - min(stamps) <= _SEASONAL_MINUTES:
        # Exporters' rules may be out of date, so one change needs no zone, unless it is from UTC.
        spans = sorted((seconds[0], seconds[-1]) for seconds in stamps.values())
        is_one_change = 0 not in stamps and all(a[1] <= b[0] for a, b in pairwise(spans))
        if is_one_change or _zones_that_fit(tuple(zone_names().values()), stamps, is_whole=True):
            return
    local = {offset: seconds for offset, seconds in stamps.items() if offset}
    zones = _zones_that_fit(_USUAL_ZONES, local, is_whole=True) or _zones_that_fit(
        _USUAL_ZONES, local, is_whole=False
    )
    answers = {zone: {"timezone": zone} for zone in [*zones[:_MOST_ZONES_OFFERED], "UTC"]}
    written = ", ".join(map(offset_text, sorted(stamps)[:_MOST_OFFSETS_LISTED]))
    if len(stamps) > _MOST_OFFSETS_LISTED:
        written += " and more"
    raise Question(
        f'The stamps in "{column.name}" are on different clocks ({written}). '
        "In which time zone should they be shown?",
        {**answers, "Each on its own clock": {"timezone": AS_WRITTEN}},
    )


def _stamps_by_offset(column: Column, order: str) -> dict[int, list[int]]:
    """For each offset in minutes, the Unix times of a few of the sample's stamps that have it."""
    written = column.times(order)
    in_utc = column.on_sample({"utc": column.time_sql(order, in_utc=True)})["utc"]
    is_real = (in_utc > _REAL_DAYS[0] * DAY) & (in_utc < _REAL_DAYS[1] * DAY)
    offsets = np.rint((written - in_utc)[is_real] / MINUTE)
    seconds = in_utc[is_real] // 1e6
    spread = np.linspace(0, 1, _STAMPS_AN_OFFSET)
    return {
        int(offset): np.quantile(seconds[offsets == offset], spread, method="nearest").tolist()
        for offset in np.unique(offsets)
    }


def _zones_that_fit(
    zones: tuple[str, ...], stamps: dict[int, list[int]], is_whole: bool
) -> list[str]:
    """Those that have the offsets of all the stamps, or else of some: the best fit first."""
    pairs = {(60 * offset, int(second)) for offset in stamps for second in stamps[offset]}
    fits = f"count_if({offset_sql('zone', 'second')} = ahead)"
    found = sql.fetch(
        f"""SELECT zone
            FROM unnest([{", ".join(map(sql.literal, zones))}]) WITH ORDINALITY AS z(zone, place),
                 (VALUES {", ".join(map(str, pairs))}) AS stamps(ahead, second)
            GROUP BY zone, place HAVING {fits} >= {len(pairs) if is_whole else 1}
            ORDER BY {fits} DESC, place"""
    )
    return [zone for (zone,) in found]
