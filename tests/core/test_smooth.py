from math import factorial

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import gaussian_kde
from statsmodels.nonparametric.kernel_regression import KernelReg

import rootunroot as ru
from rootunroot.teaching.asymptotics import Asymptotics
from tests import dense


def wavy(rng, n):
    x = rng.beta(2, 3, n)
    return x, np.sin(7 * x) + rng.normal(0, 0.3, n)


def direct_weights(x, t, bandwidth, degree, kernel, weights=1.0, derivative=0):
    """One weighted least-squares fit, as the weights that it gives each y."""
    u = (x - t) / bandwidth
    root = np.sqrt(dense.KERNELS[kernel](u) * weights)
    row = np.linalg.pinv(np.vander(u, degree + 1, increasing=True) * root[:, None])[derivative]
    return row * root * factorial(derivative) / bandwidth**derivative


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("degree", "kind"), [(0, "lc"), (1, "ll")])
def test_without_weights_it_is_kernelreg(rng, degree, kind):
    x, y = wavy(rng, 300)
    t, peer = np.linspace(0.05, 0.85, 40), KernelReg(y, x, "c", kind, bw=[0.03], rng=0)
    np.testing.assert_allclose(ru.smooth(x, y, degree, 0.03).predict(t), peer.fit(t)[0], atol=1e-8)


@pytest.mark.parametrize("weights", ["robust", -1, 2.5, "own"])
@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize("kernel", dense.KERNELS)
def test_it_is_direct_weighted_least_squares(rng, kernel, degree, weights):
    x, y = wavy(rng, 150)
    if weights == "own":
        weights = expected = rng.uniform(0.1, 3, 150)
    else:
        expected = gaussian_kde(x, 0.07 / x.std(ddof=1))(x) ** {"robust": 1}.get(weights, weights)
    curve = ru.smooth(x, y, degree, 0.25, kernel, weights, design_bandwidth=0.07)
    hat = np.array([direct_weights(x, t, 0.25, degree, kernel, expected) for t in x])
    np.testing.assert_allclose(curve.fitted, hat @ y, atol=1e-7)
    np.testing.assert_allclose(curve.leverage, np.diag(hat), atol=1e-7)
    assert curve.df == pytest.approx(np.trace(hat))
    for derivative in range(degree + 1):
        row = direct_weights(x, 0.4, 0.25, degree, kernel, expected, derivative)
        np.testing.assert_allclose(curve.equivalent_kernel(0.4, derivative), row, atol=1e-6)
        assert curve.predict(0.4, derivative) == pytest.approx(row @ y)


@pytest.mark.parametrize("weights", ["none", "robust", "inverse"])
@pytest.mark.parametrize(
    ("kernel", "degree"),
    [("gaussian", 0), ("gaussian", 1), ("gaussian", 3), ("uniform", 1), ("epanechnikov", 2)],
)
@pytest.mark.parametrize("design", ["skewed", "far out", "rounded"])
def test_the_fast_path_is_within_a_thousandth_of_the_range(rng, design, kernel, degree, weights):
    x = rng.lognormal(0, 0.6, 60_000)
    if design == "far out":
        x[:6] = [16, 16.4, 17.5, 18.5, 19, 4000]
    x = x.round(1) if design == "rounded" else x
    y = np.log1p(np.minimum(x, 30)) + rng.normal(0, 0.3, len(x))
    bandwidth = 0.8 if kernel == "gaussian" else 2.0
    curve = ru.smooth(x, y, degree, bandwidth, kernel, weights)
    t = np.append(np.linspace(0.2, min(x.max(), 19), 50), x[:5])
    fast = curve.predict(t)
    exact = np.array(
        [direct_weights(x, at, bandwidth, degree, kernel, curve.weights) @ y for at in t]
    )
    assert np.isfinite(fast).mean() > 0.6
    assert np.nanmax(np.abs(fast - exact)) < 1e-3 * np.ptp(exact[np.isfinite(fast)])
    lone = np.argsort(x)[-4]
    assert curve.leverage[lone] == pytest.approx(
        direct_weights(x, x[lone], bandwidth, degree, kernel, curve.weights)[lone], rel=0.02
    )


@pytest.mark.slow
@given(
    seed=st.integers(0, 999),
    degree=st.integers(0, 3),
    kernel=st.sampled_from(list(dense.KERNELS)),
    bandwidth=st.sampled_from(["auto", 0.01, 0.3, 1e4]),
    weights=st.sampled_from(["none", "robust", "inverse"]),
    n=st.sampled_from([12, 80, 9000]),
)
@example(seed=17, degree=2, kernel="epanechnikov", bandwidth=1e4, weights="robust", n=9000)
def test_gaps_ties_and_missing_values_give_no_wild_number(
    seed, degree, kernel, bandwidth, weights, n
):
    rng = np.random.default_rng(seed)
    x = np.append(
        np.round(rng.random(n) + 5 * rng.integers(0, 2, n), seed % 3 + 1), [40, np.nan, 0.5]
    )
    y = np.append(rng.uniform(-1, 1, n + 2), np.nan)
    curve = ru.smooth(x, y, degree, bandwidth, kernel, weights)
    assert np.isnan(curve.leverage[-2:]).all()
    # Robust weights can all but drop the point at 40, and its fit is then a wild extrapolation.
    assert np.isfinite(curve.fitted[: n + (weights != "robust")]).all()
    assert np.nanmax(np.abs(curve.predict(np.append(np.linspace(-5, 60, 300), x)))) < 10
    band = curve.band()
    assert not (band.lower > band.upper).any()


def test_a_missing_y_in_a_large_sample_is_left_out(rng):
    x, y = wavy(rng, 20_000)
    whole = ru.smooth(x[1:], y[1:], bandwidth=0.05).predict(0.4)
    y[0] = np.nan
    assert ru.smooth(x, y, bandwidth=0.05).predict(0.4) == whole
    y[0] = np.inf
    with pytest.raises(ru.InputError, match="y holds infinite"):
        ru.smooth(x, y, bandwidth=0.05)


def test_a_gap_is_marked(rng):
    x = np.append(rng.uniform(0, 1, 100), rng.uniform(3, 4, 100))
    for kernel in ("gaussian", "tricube"):
        assert np.isnan(ru.smooth(x, x, 1, 0.1, kernel).predict([0.5, 1.7])).tolist() == [
            False,
            True,
        ]


@pytest.mark.parametrize("design", ["kernel", "root-unroot"])
def test_robust_weights_resist_far_out_x(rng, design):
    x = np.append(rng.uniform(0, 10, 200), [17, 18])
    y = np.append(x[:200] + rng.normal(size=200), [0, 0])
    plain = ru.smooth(x, y, bandwidth=4, design=design)
    robust, inverse = plain.reweighted("robust"), plain.reweighted("inverse")
    assert (
        abs(robust.predict(11) - 11)
        < abs(plain.predict(11) - 11) / 2
        < abs(inverse.predict(11) - 11) / 2
    )
    assert robust.leverage[-1] < plain.leverage[-1]


@pytest.mark.parametrize("n", [15, 40])
def test_robust_weights_hardly_move_the_chosen_curve_where_x_is_even(rng, n):
    x = np.linspace(0, 6, n)
    curve = ru.smooth(x, np.exp(x) + rng.normal(size=n))
    assert np.abs(curve.reweighted("robust").fitted - curve.fitted).max() < 4


@pytest.mark.parametrize("seed", range(4))
def test_the_chosen_curve_of_a_share_stays_near_zero_to_one(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=5000)
    curve = ru.smooth(x, rng.random(5000) < 1 / (1 + np.exp(6 - 3 * x)))
    values = curve.predict(curve.grid)
    assert -0.07 < np.nanmin(values) < np.nanmax(values) < 1.07


def test_robust_weights_outvote_a_far_point_at_the_chosen_bandwidth(rng):
    x = np.append(rng.uniform(0, 10, 25), 25)
    curve = ru.smooth(x, np.append(x[:-1] + rng.normal(size=25), 0))
    assert curve.fitted[-1] < 5 < 12 < curve.reweighted("robust").fitted[-1]


@pytest.mark.slow
def test_the_band_leaves_room_for_a_bend_in_a_gap(rng):
    def truth(x):
        return np.sin(9 * x) + 0.7 * np.exp(-(((x - 0.5) / 0.04) ** 2))

    def holds():
        x = 0.4 * rng.random(3000) + 0.6 * rng.integers(0, 2, 3000)
        band = ru.smooth(x, truth(x) + rng.normal(0, 0.05, 3000)).band()
        return not ((band.lower > truth(band.x)) | (band.upper < truth(band.x))).any()

    assert np.mean([holds() for _ in range(20)]) >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("n", [300, 8000])
def test_bands_cover_when_the_noise_is_unequal(rng, n):
    whole, noisy_end, quiet_end = [], [], []
    for _ in range(100):
        x = rng.random(n)
        curve = ru.smooth(x, np.sin(5 * x) + rng.normal(0, 0.1 + 0.5 * x))
        band = curve.band()
        whole.append(
            not ((band.lower > np.sin(5 * band.x)) | (band.upper < np.sin(5 * band.x))).any()
        )
        band = ru.smooth(x, rng.normal(0, 0.1 + 0.5 * x), bandwidth=0.05).band(kind="pointwise")
        inside = (band.lower <= 0) & (band.upper >= 0)
        quiet_end.append(inside[band.x < 0.3].mean())
        noisy_end.append(inside[band.x > 0.7].mean())
    assert np.mean(whole) >= 0.88
    assert 0.92 < np.mean(noisy_end) < 0.985
    assert 0.92 < np.mean(quiet_end) < 0.99


@pytest.mark.parametrize("exponent", [0, 1, -1])
@pytest.mark.parametrize(
    ("degree", "derivative", "kernel", "bandwidth"),
    [
        (0, 0, "gaussian", 0.04),
        (1, 0, "epanechnikov", 0.1),
        (1, 1, "gaussian", 0.04),
        (2, 0, "tricube", 0.15),
        (2, 1, "uniform", 0.1),
    ],
)
def test_the_talks_asymptotics_match_simulation(
    rng, degree, derivative, kernel, bandwidth, exponent
):
    n, theory = 4000, Asymptotics(degree, derivative, kernel)
    x = np.log1p((np.arange(n) + 0.5) / n * np.expm1(2)) / 2  # The density is a multiple of e^(2x).
    weights = np.exp(2 * exponent * x)
    curve = ru.smooth(x, np.exp(3 * (x - 0.5)), degree, bandwidth, kernel, weights)
    bias = theory.bias(bandwidth, (3.0 ** (degree + 1), 3.0 ** (degree + 2)), 2, 2 * exponent)
    assert curve.predict(0.5, derivative) - 3**derivative == pytest.approx(bias, rel=0.06)
    noise = rng.normal(0, 0.5 + (x - 0.5) / 4, (2500, n))
    variance = theory.variance(bandwidth, n, 0.25, 2 * np.e / np.expm1(2), 2, 2 * exponent, 0.5)
    assert np.var(noise @ curve.equivalent_kernel(0.5, derivative)) == pytest.approx(
        variance, rel=0.12
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"y": [1, 2]}, "one length"),
        ({"x": [], "y": []}, "empty"),
        ({"x": [1, 1, 1]}, "Every x is 1"),
        ({"y": [1, np.inf, 2]}, "infinite"),
        ({"y": [np.nan] * 3}, "No point has both"),
        ({"degree": 3}, "at least 4 different"),
        ({"degree": 7}, "degree must be"),
        ({"bandwidth": 0}, "bandwidth must be"),
        ({"weights": [1, -1, 1]}, "negative"),
        ({"kernel": "box"}, "kernel must be"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ru.smooth(**{"x": [1, 2, 3], "y": [1, 2, 4], **arguments})
