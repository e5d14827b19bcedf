"""Offsets, zone names, night shifts, durations and holidays."""

from datetime import timedelta

import holidays
import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.columns.zones import clock_changes
from rootunroot.arrivals.counting.holidays import checked_region, holiday_names, holiday_regions
from rootunroot.dates import parse_day
from tests.samples import MONDAY, assert_read, stamps

OPEN = stamps(600, days=40, hours=(9, 17))  # Both America and Europe change their clocks in these.


def read(times, **options):
    return ru.read_arrivals(pd.DataFrame({"time": times}), **options)


def local(zone):
    return pd.DatetimeIndex(OPEN).tz_localize(zone)


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/London", "Australia/Lord_Howe"])
def test_summer_and_winter_offsets_are_one_clock(zone):
    assert_read(read([t.isoformat() for t in local(zone)]), OPEN)


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Berlin", "Asia/Kolkata"])
@pytest.mark.parametrize("is_utc", [lambda row: row % 2, lambda row: row > 400], ids=["", "late"])
def test_stamps_on_different_clocks_are_asked_about(zone, is_utc):
    mixed = [t.tz_convert("UTC") if is_utc(row) else t for row, t in enumerate(local(zone))]
    written = [t.isoformat().replace("+00:00", "Z") for t in mixed]
    with pytest.raises(ru.Question) as asked:
        read(written)
    likeliest, *_, own_clocks = asked.value.answers.values()
    assert_read(read(written, **likeliest), OPEN)
    assert_read(read(written, **own_clocks), [t.tz_localize(None) for t in mixed])


def test_a_placeholder_in_utc_raises_no_question():
    assert_read(read(["1970-01-01T00:00:00Z", *(t.isoformat() for t in local("Asia/Tokyo"))]), OPEN)


@pytest.mark.parametrize(
    ("written_in", "shown_in"),
    [
        ("America/Chicago", "America/New_York"),
        ("Europe/London", "Europe/Oslo"),
        ("Europe/Dublin", "UTC"),
        ("Asia/Jerusalem", "UTC"),
        ("Asia/Kolkata", "Europe/London"),
        ("Asia/Shanghai", "Asia/Shanghai"),
        ("Australia/Sydney", "Australia/Perth"),
    ],
)
def test_abbreviations_are_converted_in_both_seasons(written_in, shown_in):
    times = local(written_in)
    written = times.strftime("%Y-%m-%d %H:%M:%S %Z")
    assert_read(read(written), OPEN)
    assert_read(read(written, timezone=shown_in), times.tz_convert(shown_in).tz_localize(None))


def test_an_unknown_abbreviation_is_told():
    arrivals = read([f"{t} XYZ" for t in OPEN], timezone="UTC")
    assert any("XYZ is no known zone" in note for note in arrivals.receipt.notes)


@pytest.mark.parametrize("zone", ["America/Vancouver", "America/Edmonton", "America/New_York"])
def test_exposure_follows_the_rules_that_convert_the_stamps(zone):
    even = pd.date_range("2026-10-30", "2026-11-04", freq="20s", tz="UTC", inclusive="left")
    fit = read(even, timezone=zone).estimate(24)
    np.testing.assert_allclose(fit.counts / fit.exposure, 180, rtol=0.01)


def test_the_hours_that_a_year_skips_and_repeats():
    def second(text):
        return pd.Timestamp(text).timestamp()

    assert clock_changes("Europe/Oslo", second("2021-01-01"), second("2021-12-31")) == [
        (second("2021-03-28 02:00"), second("2021-03-28 03:00"), 0),
        (second("2021-10-31 02:00"), second("2021-10-31 03:00"), 2),
    ]


@pytest.mark.parametrize("shape", ["log", "intervals padded with zeros"])
def test_the_closed_nights_of_a_night_shift_are_not_zeros(shape):
    evenings = [t for t in stamps(22_400, days=56, hours=(0, 8)) if t.weekday() < 5]
    times = pd.DatetimeIndex(evenings) + timedelta(hours=20)
    if shape == "log":
        arrivals = read(times)
    else:
        arrivals = ru.read_arrivals(pd.Series(1, times, name="calls").resample("30min").sum())
    fit = arrivals.estimate(16)
    assert (fit.support, arrivals.receipt.days) == ((20, 28), 40)
    assert fit.exposure.tolist() == [40] * 16


def test_a_clock_past_midnight_belongs_to_the_next_day(write):
    night = stamps(hours=(20, 28))
    days = [(t - timedelta(hours=12)).date() for t in night]
    lines = [
        f"{d},{t.hour + 24 * (t.date() > d)}:{t:%M:%S}" for d, t in zip(days, night, strict=True)
    ]
    assert_read(ru.read_arrivals(write(["date,time", *lines])), night)


def test_a_clock_alone_among_stamps_is_not_given_a_day():
    arrivals = read([*map(str, OPEN), "10:15:00"])
    assert_read(arrivals, OPEN)
    assert arrivals.receipt.skipped == 1


@pytest.mark.parametrize(
    "spell",
    [
        lambda s: f"{s // 60:02}:{s % 60:02}",
        lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}",
        lambda s: f"{s // 10}:{s % 60:02}:00",
    ],
    ids=["mm:ss", "h:mm:ss", "over a day"],
)
def test_a_duration_is_not_the_time_of_day(write, rng, spell):
    cells = [spell(s) for s in rng.lognormal(5, 0.7, len(OPEN)).astype(int)]
    assert Column.of(0, "x", cells).is_duration
    assert not Column.of(0, "x", [f"{t:%H:%M}" for t in stamps(hours=(0, 6))]).is_duration
    lines = [f"{t:%Y-%m-%d,%H:%M:%S},{cell}" for t, cell in zip(OPEN, cells, strict=True)]
    assert_read(ru.read_arrivals(write(lines)), OPEN)


def test_every_region_is_offered_under_a_label_of_its_own():
    offered = holiday_regions()
    known = holidays.list_supported_countries(include_aliases=False)
    assert set(offered) == {*known, *(f"{c}-{region}" for c in known for region in known[c])}
    assert len(set(offered.values())) == len(offered)
    assert all(checked_region(code.upper()) == code for code in offered)


@pytest.mark.parametrize(
    ("region", "date"),
    [("gb-eng", "2021-04-05"), ("DE-AUGSBURG", "2021-08-08"), ("CH-Zürich", "2021-05-24")],
)
def test_a_region_has_days_that_its_country_lacks(region, date):
    days = np.array([parse_day(MONDAY)])
    assert parse_day(date) in holiday_names(region, days)
    assert parse_day(date) not in holiday_names(region[:2], days)


@pytest.mark.parametrize(
    ("code", "advice"), [("GB-XX", "GB-ENG"), ("XX", "such as US"), ("", "US")]
)
def test_an_unknown_region_gets_advice(code, advice):
    with pytest.raises(ru.InputError, match=advice) as refused:
        checked_region(code)
    assert refused.value.field == "holidays"
