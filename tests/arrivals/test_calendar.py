"""Days, hours and bins: what counts as zero, and what as unobserved."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.arrivals.daily import daily_totals
from tests.samples import MONDAY, assert_read, stamps


def read(times, **options):
    return ru.read_arrivals(pd.DataFrame({"time": times}), **options)


def test_filters_match_a_plain_loop():
    every = stamps(5000)
    kept = [t for t in every if t.weekday() in (6, 0, 1) and 7.5 <= t.hour + t.minute / 60 < 20]
    arrivals = read(every, hours="07:30-20", weekdays="sun-tue")
    assert_read(arrivals, kept)
    assert arrivals.receipt.rows == 5000
    assert arrivals.estimate().n == arrivals.table(60).sum().sum() == len(kept)


@pytest.mark.parametrize("bins", [24, 100, 1440, 5000])
def test_any_number_of_bins_counts_exactly(bins):
    every = stamps(5000)
    fit = read(every).estimate(bins, "spline")
    seconds = [3600 * t.hour + 60 * t.minute + t.second for t in every]
    np.testing.assert_array_equal(fit.counts, np.histogram(seconds, (fit.edges * 3600).round())[0])
    assert fit.periodic


def test_a_missing_day_is_not_a_day_of_zero_demand():
    kept = [t for t in stamps(20_000) if t.day not in (4, 5, 6)]
    arrivals = read(kept)
    assert arrivals.receipt.days == 17
    assert arrivals.estimate().rate(12.0) == pytest.approx(1000 / 24, rel=0.05)
    assert arrivals.table().loc["2021-03-05"].isna().all()


def test_a_small_queues_empty_day_is_a_real_zero():
    every = stamps(20_000)
    frame = pd.DataFrame({"time": every, "queue": ["rare"] * 30 + ["usual"] * 19_970})
    assert ru.read_arrivals(frame, where={"queue": "rare"}).receipt.days == 20
    sparse = stamps(150, days=100)
    assert read(sparse).receipt.days == (sparse[-1].date() - sparse[0].date()).days + 1


def test_part_days_at_the_ends_do_not_bend_the_curve():
    every = stamps(60_000, days=3)
    fit = read([t for t in every if (1, 15) <= (t.day, t.hour) < (3, 9)]).estimate(48)
    assert fit.exposure[[2, 24, 40]].round(1).tolist() == [2, 1, 2]
    np.testing.assert_allclose(fit.rate(fit.centers), 20_000 / 24, rtol=0.05)


def test_only_open_hours_are_fitted():
    fit = read(stamps(8000, hours=(9, 17))).estimate()
    assert (fit.support, fit.periodic, fit.n) == ((9, 17), False, 8000)
    np.testing.assert_allclose(fit.pdf(fit.centers), 1 / 8, rtol=0.15)


def test_a_night_shift_is_one_stretch():
    arrivals = read([t + timedelta(hours=22) for t in stamps(8000, hours=(0, 8))])
    fit = arrivals.estimate()
    assert (fit.support, fit.n, arrivals.receipt.days) == ((22, 30), 8000, 20)
    assert list(arrivals.table(120).columns) == ["22:00", "00:00", "02:00", "04:00"]


@pytest.mark.parametrize("bins", ["auto", 70, 500])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (15, 0), (30, 15)])
def test_rounded_stamps_draw_no_comb(unit, offset, bins):
    times = pd.DatetimeIndex(stamps(100_000)).floor(f"{unit}min") + pd.Timedelta(minutes=offset)
    fit = read(times).estimate(bins)
    assert fit.n == 100_000
    np.testing.assert_allclose(fit.pdf(fit.centers), 1 / 24, rtol=0.06)


def test_clock_times_alone(write):
    arrivals = ru.read_arrivals(write(["at", *(f"{t:%H:%M:%S}" for t in stamps(2000))]))
    assert arrivals.estimate().n == 2000
    night = arrivals.select(hours="22-6")
    assert (
        night.estimate().n
        == night.receipt.arrivals
        == sum(t.hour < 6 or t.hour >= 22 for t in stamps(2000))
    )
    with pytest.raises(ru.InputError, match="no dates"):
        arrivals.select(weekdays="mon")


def test_dates_holidays_and_single_days_can_be_left_out():
    every = [t + timedelta(days=112) for t in stamps(6000, days=30)]  # 21 June to 20 July 2021
    arrivals = read(
        every, since="2021-06-25", until="2021-07-10", without="2021-06-30", holidays="us"
    )
    gone = ("06-30", "07-04", "07-05")  # Independence Day fell on a Sunday, so Monday was off too.
    kept = [t for t in every if "06-25" <= f"{t:%m-%d}" <= "07-10" and f"{t:%m-%d}" not in gone]
    assert_read(arrivals, kept)
    assert arrivals.receipt.days == 13
    for axis in ("day", "week", "timeline"):
        fit = arrivals.select(axis=axis).estimate(smoother="spline")
        assert fit.n == len(kept)
        assert np.nanmean(fit.rate(fit.centers)) == pytest.approx(200 / 24, rel=0.06)


def test_the_week_and_the_timeline_count_like_a_histogram():
    every = stamps(20_000, days=28, hours=(8, 18))
    hours = np.array([(t - MONDAY).total_seconds() / 3600 for t in every])
    week, timeline = (
        read(every, axis=axis).estimate(bins) for axis, bins in (("week", 154), ("timeline", 28))
    )
    np.testing.assert_array_equal(week.counts, np.histogram(hours % 168, week.edges)[0])
    np.testing.assert_array_equal(timeline.counts, np.histogram(hours, timeline.edges)[0])
    assert np.isnan(week.rate(24 + 3.0))
    assert 24 * timeline.rate(300.0) == pytest.approx(20_000 / 28, rel=0.05)


@pytest.mark.parametrize(("start", "exposure"), [("2021-03-26", 4), ("2021-10-29", 6)])
@pytest.mark.parametrize("has_offsets", [True, False])
def test_a_clock_change_is_exposure(start, exposure, has_offsets):
    end = pd.Timestamp(start) + timedelta(days=5)
    local = pd.date_range(start, end, freq="7s", tz="Europe/Oslo", inclusive="left")
    times = local.tz_convert("Asia/Tokyo") if has_offsets else local.tz_localize(None)
    fit = read(times, timezone="Europe/Oslo").estimate(24)
    assert fit.exposure[1:4].tolist() == [5, exposure, 5]
    np.testing.assert_allclose(fit.rate(fit.centers), 3600 / 7, rtol=0.01)


def test_unknown_times_stored_as_midnight_are_set_aside():
    every = stamps(3000)
    unknown = [t.replace(hour=0, minute=0, second=0) for t in every[::20]]
    arrivals = read(every + unknown)
    assert_read(arrivals, every)
    assert arrivals.receipt.skipped_why == {"an unknown time stored as midnight": 150}
    assert read(every + unknown, keep_midnight=True).receipt.arrivals == 3150
    opening_rush = [t.replace(hour=9) for t in unknown]
    assert read(every + opening_rush).receipt.arrivals == 3150


def test_daily_totals_mark_what_is_out_of_the_ordinary():
    every = [
        t
        for t in stamps(50_000, days=50)
        if (t - MONDAY).days != 9 and t > MONDAY + timedelta(hours=14)
    ]
    surge = [t + timedelta(seconds=1) for t in every if (t - MONDAY).days == 20]
    daily = daily_totals(read(every + surge, without="2021-03-31"))
    odd = {day: state for day, state in enumerate(daily.states) if state != "usual"}
    assert odd == {0: "part", 9: "missing", 20: "unusual", 30: "left out"}
    assert np.nansum(daily.totals) == len(every + surge)
