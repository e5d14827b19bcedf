"""Public holidays, by country or region, from the `holidays` package."""

from functools import cache

from rootunroot.core.arrays import Ints
from rootunroot.dates import date_of, parse_day
from rootunroot.errors import InputError

_LOWER_CASE_WORDS = ("and", "of", "the", "da")
_LONGEST_CODE = 3  # A region's other names that are no longer are codes, such as "TG".


@cache
def holiday_regions() -> dict[str, str]:
    """The code and a label of every country and region, each country before its regions.

    >>> holiday_regions()["GB-WLS"]
    'United Kingdom: Wales'
    """
    from holidays.registry import COUNTRIES  # Slow to import.

    labels = {}
    for key, (_, code, *_) in sorted(COUNTRIES.items()):
        country = _country_label(key)
        regions = {
            f"{code}-{region}": f"{country}: {_region_label(region, names)}"
            for region, names in _regions_of(code).items()
        }
        labels[code] = f"{country} (nationwide days only)" if regions else country
        labels.update(sorted(regions.items(), key=lambda entry: entry[1]))
    return labels


def _country_label(key: str) -> str:
    words = (word if word in _LOWER_CASE_WORDS else word.title() for word in key.split("_"))
    return " ".join(words).replace("Dr ", "DR ")


def _region_label(region: str, names: list[str]) -> str:
    return next((name for name in names if len(name) > _LONGEST_CODE or name.istitle()), region)


def _regions_of(country: str) -> dict[str, list[str]]:
    """Each region's code, with its other names."""
    import holidays

    calendar = holidays.country_holidays(country)
    names = calendar.get_subdivision_aliases()
    return {region: names.get(region, []) for region in calendar.subdivisions}


def checked_region(code: str) -> str:
    """The code as the calendar spells it. Letter case does not count, and a region may be named.

    >>> checked_region("gb-scotland")
    'GB-SCT'
    """
    country, _, wanted = (part.strip() for part in code.partition("-"))
    country = country.upper()
    unknown = f'No holidays are known for "{code}".'
    try:
        regions = _regions_of(country)
    except NotImplementedError:
        raise InputError(f"{unknown} Use a code such as US or DE-BY.", "holidays") from None
    if not wanted:
        return country
    for region, names in regions.items():
        if wanted.casefold() in (name.casefold() for name in (region, *names)):
            return f"{country}-{region}"
    known = ", ".join([country, *(f"{country}-{region}" for region in regions)])
    raise InputError(f"{unknown} Use one of {known}.", "holidays")


def holiday_names(region: str, days: Ints) -> dict[int, str]:
    """The public holidays of a country, or of a region such as DE-BY, in the years of `days`."""
    import holidays

    country, _, part = checked_region(region).partition("-")
    years = range(date_of(days[0]).year, date_of(days[-1]).year + 1)
    calendar = holidays.country_holidays(country, part or None, years)
    return {parse_day(date): name for date, name in calendar.items()}
