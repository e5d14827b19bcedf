import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.integrate import cumulative_trapezoid

import rootunroot as ru
from rootunroot.core.smoothers import SMOOTHERS as ALL_SMOOTHERS

SMOOTHERS = list(ALL_SMOOTHERS)


def identity(centers, roots):
    return roots


def total_variation(fit, truth):
    quantiles = truth.ppf(np.linspace(0, 1, 41))
    return np.abs(np.diff(fit.cdf(quantiles)) - 1 / 40).sum() / 2


@pytest.mark.parametrize("n", [128, 3_000_000])
def test_counts_and_roots_follow_the_talk(rng, n):
    x = np.append(rng.beta(2, 3, n - 2), [0, 1])
    fit = ru.estimate(x, (0, 1), 32, "spline")
    counts, edges = np.histogram(x, 32, (0, 1))
    np.testing.assert_array_equal(fit.counts, counts)
    np.testing.assert_allclose(fit.centers, (edges[1:] + edges[:-1]) / 2)
    np.testing.assert_allclose(fit.roots, np.sqrt(32 / n) * np.sqrt(counts + 0.25))


def test_the_plain_square_is_the_talks_formula(rng):
    fit = ru.estimate(rng.beta(3, 3, 2000), (0, 1), 128, "spline", unroot="square")
    expected = 128 * fit.fitted**2 / np.sum(fit.fitted**2)
    np.testing.assert_allclose(fit.pdf(fit.centers), expected, rtol=1e-4)


def test_an_empty_night_stays_empty_unless_squared(rng):
    x = 8 + 10 * rng.beta(3, 3, 600)
    assert ru.estimate(x, (0, 24), periodic=True).pdf(2.0) < 1e-4
    assert ru.estimate(x, (0, 24), periodic=True, unroot="square").pdf(2.0) > 1e-3


@pytest.mark.parametrize("smoother", SMOOTHERS)
@pytest.mark.parametrize(
    "truth",
    [stats.norm(), stats.expon(), stats.beta(2, 5), stats.cauchy(), stats.lognorm(1.5, scale=3e4)],
    ids=lambda truth: truth.dist.name,
)
def test_the_estimate_is_near_the_truth(rng, truth, smoother):
    fit = ru.estimate(truth.rvs(20_000, rng), smoother=smoother)
    assert total_variation(fit, truth) < 0.022


def test_one_outlier_does_not_squeeze_the_rest(rng):
    fit = ru.estimate(np.append(rng.normal(size=2000), 1e7))
    assert fit.pdf(0.0) == pytest.approx(0.399, rel=0.1)


@pytest.mark.slow
@settings(max_examples=300)
@given(
    seed=st.integers(0, 1000),
    n=st.sampled_from([2, 5, 20, 300, 3000]),
    shape=st.sampled_from(["normal", "exponential", "standard_cauchy", "poisson"]),
    smoother=st.sampled_from(SMOOTHERS),
    weights=st.sampled_from(["none", "robust", "inverse", 3]),
    bins=st.sampled_from(["auto", 4, 37, 900]),
)
def test_any_fit_is_a_density_inside_its_band(seed, n, shape, smoother, weights, bins):
    x = np.append(getattr(np.random.default_rng(seed), shape)(size=n), -1)
    weights = "none" if smoother in ("wavelet", "lowess") else weights
    fit = ru.estimate(x, bins=bins, smoother=smoother, weights=weights)
    t = fit.grid
    assert fit.counts.sum() == n + 1
    assert (fit.pdf(t) >= 0).all()
    np.testing.assert_allclose(
        fit.cdf(t) - fit.cdf(t[0]), cumulative_trapezoid(fit.pdf(t), t, initial=0), atol=1e-9
    )
    assert fit.cdf([-np.inf, np.inf]).tolist() == pytest.approx([0, 1])
    for kind in ("simultaneous", "pointwise"):
        band = fit.band(kind=kind)
        density = fit.pdf(band.x)
        assert ((band.lower >= 0) & (band.lower <= density + 1e-12)).all()
        assert ((density <= band.upper + 1e-12) & (band.upper > 0)).all()


@pytest.mark.parametrize("smoother", SMOOTHERS)
@pytest.mark.parametrize(("shift", "unit"), [(1e9, 1e3), (0, 1e-9), (-40, 60)])
@pytest.mark.parametrize("shape", ["normal", "standard_cauchy"])
def test_unit_origin_and_order_change_nothing(rng, shape, shift, unit, smoother):
    x, t = getattr(rng, shape)(size=3000), np.linspace(-2, 2, 21)
    moved = ru.estimate(shift + unit * x[::-1], smoother=smoother)
    expected = ru.estimate(x, smoother=smoother).pdf(t)
    np.testing.assert_allclose(moved.pdf(shift + unit * t) * unit, expected, rtol=1e-5)


@pytest.mark.parametrize("smoother", SMOOTHERS)
def test_a_periodic_fit_joins_at_its_ends(rng, smoother):
    hours = rng.vonmises(0.4, 2, 4000) * 12 / np.pi
    fit = ru.estimate(hours, (0, 24), smoother=smoother, periodic=True)
    assert fit.pdf(0.0) == pytest.approx(fit.pdf(24.0))
    assert fit.pdf(23.0) == pytest.approx(
        stats.vonmises(2, 0.4).pdf(-np.pi / 12) * np.pi / 12, rel=0.1
    )
    assert "wrapped" in fit.notes[0]


@pytest.mark.parametrize("bins", ["auto", 70, 97, 1000])
@pytest.mark.parametrize("support", [None, (0, 24)])
def test_rounded_values_draw_no_comb(rng, support, bins):
    fit = ru.estimate(np.floor(rng.uniform(0, 96, 200_000)) / 4, support, bins)
    np.testing.assert_allclose(fit.pdf(fit.centers), 1 / 24, rtol=0.04)


def test_values_rounded_to_nearest_keep_their_edge(rng):
    x = np.round(rng.exponential(size=100_000), 1)
    assert ru.estimate(x, (0, 20)).pdf(0.1) == pytest.approx(np.exp(-0.1), rel=0.05)


@pytest.mark.parametrize("smoother", SMOOTHERS)
@pytest.mark.parametrize("rate", [0.05, 20])
def test_exposure_does_not_show_in_the_rate(rng, rate, smoother):
    exposure = np.repeat([2.0, 60, 2, 60], 500)
    fit = ru.estimate_counts(rng.poisson(rate * exposure), np.arange(2001), exposure, smoother)
    assert fit.rate(fit.centers).reshape(4, -1).mean(axis=1) == pytest.approx([rate] * 4, rel=0.2)
    assert fit.rate(fit.centers) @ exposure == pytest.approx(fit.n, rel=1e-3)


@pytest.mark.parametrize("smoother", [*SMOOTHERS, identity])
def test_an_unobserved_bin_is_absent_not_zero(smoother):
    counts = np.full(40, 100.0)
    counts[15:25] = np.nan
    fit = ru.estimate_counts(counts, np.arange(41) / 2, smoother=smoother)
    np.testing.assert_allclose(fit.rate([0.1, 7.4, 12.6, 19.9]), 200, rtol=1e-3)
    assert np.isnan([fit.rate(10.0), fit.roots[20], fit.fitted[20], fit.band().upper[20]]).all()
    assert (fit.pdf(10.0), fit.leverage[20]) == (0, 0)
    assert fit.cdf([7.5, 10, 12.5]) == pytest.approx(0.5, abs=1e-3)


def test_days_give_the_rate_for_one_day(rng):
    table = rng.poisson(50, (30, 24)).astype(float)
    table[:10, :12] = np.nan
    table[29] = np.nan
    fit = ru.estimate_counts(table, np.arange(25) / 2)
    assert fit.days == 29
    assert fit.exposure[[0, -1]].tolist() == [19, 29]
    np.testing.assert_allclose(fit.rate(fit.centers), 100, rtol=0.05)


@pytest.mark.parametrize("x", [[0.3], [0.3] * 500])
def test_one_point_or_one_value_on_a_known_support(x):
    fit = ru.estimate(x, (0, 1))
    assert fit.pdf(0.3) > fit.pdf(0.9)
    assert fit.cdf(1.0) == pytest.approx(1)


def test_the_result_as_a_table_and_in_print(rng):
    fit = ru.estimate(pd.Series(rng.normal(size=1234)), bins=50, smoother="spline")
    frame = fit.to_frame()
    np.testing.assert_array_equal(frame["density"], fit.pdf(fit.centers))
    np.testing.assert_array_equal(frame["rate_upper"], fit.band(scale="rate").upper)
    assert "1,234 arrivals" in repr(fit)
    assert "95% simultaneous" in repr(fit.band())


X = np.random.default_rng(0).random(100)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": []}, "empty"),
        ({"x": [1, np.nan, 2]}, "1 of the 3 .* missing"),
        ({"x": [1, None, 2]}, "missing"),
        ({"x": np.ma.masked_equal([1, 2, -99], -99)}, "missing"),
        ({"x": [1, np.inf, 2]}, "infinite"),
        ({"x": [4.0]}, "only one point"),
        ({"x": [4, 4, 4]}, "Every value in x is 4"),
        ({"x": ["a", "b"]}, "numbers only"),
        ({"x": X.reshape(50, 2)}, "one column"),
        ({"x": 1e16 + 4 * X}, "last digits"),
        ({"support": (0, 0.5)}, "outside the support"),
        ({"support": (1, 0)}, "low then high"),
        ({"support": (0, np.nan)}, "low then high"),
        ({"support": (0, None), "periodic": True}, "needs its period"),
        ({"support": (0.5, None)}, "outside the support"),
        ({"weights": X}, "`sample_weight`"),
        ({"sample_weight": X[1:]}, "one number for each of the 100"),
        ({"sample_weight": X - 0.5}, "negative"),
        ({"sample_weight": 0 * X}, "zero for every point"),
        ({"periodic": True}, "needs its period"),
        *[({"bins": k}, "number of bins") for k in (0, 1, -5, 10.5, 10**9, True, "many", None)],
        ({"smoother": "magic"}, "smoother must be one of"),
        ({"smoother": ru.Spline(df=500)}, "df must lie between"),
        ({"smoother": lambda c, r: r[1:]}, "one finite value"),
        ({"smoother": lambda c, r: -r}, "no density"),
        ({"smoother": identity, "weights": "robust"}, "cannot take design weights"),
        ({"weights": "heavy"}, "weights must be"),
        ({"weights": np.nan}, "weights must be"),
        ({"unroot": "cube"}, "unroot must be"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ru.estimate(**{"x": X, **arguments})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"counts": [1, -2, 3, 4]}, "negative"),
        ({"counts": [0, 0, 0, 0]}, "zero or missing"),
        ({"counts": [1, np.nan, np.nan, 4]}, "must be observed"),
        ({"edges": [0, 1, 2, 3]}, "need 5 edges"),
        ({"edges": [0, 1, 2, 3, 9]}, "equally spaced"),
        ({"edges": [4, 3, 2, 1, 0]}, "increasing"),
        ({"exposure": [1, 0, 1, 1]}, "no exposure has arrivals"),
        ({"exposure": [1, 1]}, "does not fit"),
        ({"exposure": -1}, "not negative"),
    ],
)
def test_bad_counts_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ru.estimate_counts(**{"counts": [1, 2, 3, 4], "edges": range(5), **arguments})
