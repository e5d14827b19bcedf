import numpy as np
import pytest

import rootunroot as ru
from rootunroot.analysis.comparing import CompareSettings, Comparing
from rootunroot.analysis.settings.fit import FitSettings
from rootunroot.teaching.simulate import call_log

HOURS = np.arange(49) / 2
DAY = 40 * (1.3 + np.sin(HOURS[1:] * np.pi / 12))


def fit(table):
    return ru.estimate_counts(table, np.linspace(0, 24, table.shape[1] + 1), smoother="spline")


def false_alarms(table, rng, on, repeats=120):
    halves = (np.array_split(rng.permutation(table), 2) for _ in range(repeats))
    return np.mean([ru.compare(fit(a), fit(b), on).pvalue < 0.05 for a, b in halves])


@pytest.mark.parametrize("on", ["shape", "volume"])
def test_random_halves_of_a_simulated_queue_rarely_differ(rng, on):
    assert (
        0.005 < false_alarms(ru.read_arrivals(call_log(days=60)).table().to_numpy(), rng, on) < 0.11
    )


@pytest.mark.parametrize("on", ["shape", "volume"])
def test_random_halves_of_a_real_queue_rarely_differ(rng, bank_months, on):
    table = ru.read_arrivals(bank_months, hours="7-24", weekdays="sun-thu").table(15).dropna()
    assert 0.005 < false_alarms(table.to_numpy(), rng, on) < 0.11


def test_samples_without_days_have_the_right_size(rng):
    fits = (
        [ru.estimate(rng.beta(2, 3, n), (0, 1), smoother="spline") for n in (600, 9000)]
        for _ in range(150)
    )
    assert 0.005 < np.mean([ru.compare(a, b).pvalue < 0.05 for a, b in fits]) < 0.1


def test_it_says_where_and_by_how_much(rng):
    surge = 1 + 0.4 * ((HOURS[1:] > 18) & (HOURS[1:] <= 21))
    found = ru.compare(
        fit(rng.poisson(DAY * surge, (60, 48))), fit(rng.poisson(DAY, (60, 48))), "volume"
    )
    [stretch] = found.stretches
    assert (stretch.start, stretch.end) == pytest.approx((18, 21), abs=1)
    assert stretch.ratio == pytest.approx(1.33, abs=0.1)
    assert found.pvalue < 0.001


def test_twice_the_volume_is_the_same_shape(rng):
    a, b = fit(rng.poisson(2 * DAY, (30, 48))), fit(rng.poisson(DAY, (30, 48)))
    assert ru.compare(a, b).pvalue > 0.05 > ru.compare(a, b, "volume").pvalue


def test_pairing_removes_what_the_days_share(rng):
    days = rng.gamma(8, 1 / 8, (30, 1))
    a, b = fit(rng.poisson(1.1 * DAY * days)), fit(rng.poisson(DAY * days))
    assert ru.compare(a, b, "volume", paired=True).pvalue < 0.01 < ru.compare(a, b, "volume").pvalue
    assert ru.compare(a, b, "volume", paired=True, comparisons=6).pvalue == pytest.approx(
        6 * ru.compare(a, b, "volume", paired=True).pvalue
    )


@pytest.mark.parametrize(
    ("by", "basis", "groups"),
    [
        ("queue", "paired days", 3),
        ("weekday", "separate days", 7),
        ("recent", "whole weeks", 2),
        ("month", "whole weeks", 2),
    ],
)
def test_each_split_takes_its_variance_from_the_right_unit(by, basis, groups):
    result = Comparing(
        ru.read_arrivals(call_log(days=60)), FitSettings(smoother="spline"), CompareSettings(by=by)
    )
    assert {found.basis for found in result.comparisons.values()} == {basis}
    assert len(result.groups) == groups
    assert any(found.stretches for found in result.comparisons.values()) == (by == "queue")


def test_fits_on_other_supports_are_refused(rng):
    with pytest.raises(ValueError, match="same support"):
        ru.compare(ru.estimate(rng.random(99), (0, 1)), ru.estimate(rng.random(99), (0, 2)))


def test_the_talks_regular_and_internet_calls(bank_months):
    arrivals = ru.read_arrivals(bank_months, hours="7-24", weekdays="sun-thu")
    result = Comparing(
        arrivals, FitSettings(smoother="free-knot"), CompareSettings(by="type", groups=("PS", "IN"))
    )
    assert [group.fit.n for group in result.groups.values()] == [196_185, 8759]
    assert result.comparisons["IN"].pvalue < 0.01
    assert not [peak for peak in result.groups["IN"].peaks if peak.x > 21]


def test_default_fits_of_two_samples_can_be_compared(rng):
    """Their inferred supports and automatic bins differ."""

    def pvalue(shift):
        samples = rng.normal(size=700), rng.normal(shift, size=3000)
        return ru.compare(*(ru.estimate(x, smoother="spline") for x in samples)).pvalue

    assert np.mean([pvalue(0) < 0.05 for _ in range(200)]) <= 0.08
    assert pvalue(0.4) < 0.001


def test_bins_that_do_not_divide_each_other_give_nearly_the_same_comparison():
    queues = ru.read_arrivals(call_log()).split("queue")
    billing, sales = queues["Billing"], queues["Sales"].estimate(80, "spline")
    direct, shared = (ru.compare(billing.estimate(bins, "spline"), sales) for bins in (80, 288))
    np.testing.assert_allclose(shared.difference, direct.difference, atol=0.01)
    np.testing.assert_allclose(shared.upper, direct.upper, atol=0.01)


def test_the_unit_of_exposure_does_not_matter(rng):
    tables = rng.poisson(50, 40).astype(float), rng.poisson(np.linspace(20, 30, 80)).astype(float)
    tables[1][10:20] = np.nan

    def compared(unit):
        fits = (
            ru.estimate_counts(t, np.linspace(0, 1, len(t) + 1), unit, "spline") for t in tables
        )
        return ru.compare(*fits)

    usual, tiny = compared(1), compared(1e-8)
    np.testing.assert_allclose(tiny.upper, usual.upper, rtol=1e-6)
    assert np.flatnonzero(np.isnan(tiny.upper)).tolist() == [5, 6, 7, 8, 9]
