"""The talks' tables, and each demonstration against a slower way to the same number."""

import numpy as np
import pytest
from scipy.stats import poisson

import rootunroot as ru
from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.teaching import design_talk, root_talk
from rootunroot.teaching.densities import DONOHO_JOHNSTONE

RISKS = {
    "sine": (1.221, 1.061, 1.717, 1.669),
    "quartic": (1.128, 0.964, 1.690, 1.637),
    "parabola": (0.226, 3.601, 1.225, 2.131),
}


@pytest.mark.parametrize("name", RISKS)
def test_the_table_of_risks(name):
    density = root_talk.RISK_DENSITIES[name]
    terms = root_talk.bias_terms(density)
    assert [*terms, *root_talk.least_risk(terms)] == pytest.approx(RISKS[name], abs=0.002)
    simulated = root_talk.race(density, 50_000, seed=3).squared
    assert simulated.argmin() == terms.argmin()
    assert simulated == pytest.approx(RISKS[name][2:], rel=0.35)


def test_walds_interval_covers_less_than_the_roots():
    ours, wald = root_talk.interval_coverage(np.array([1.0, 3, 4, 10]), 0.95)
    assert wald == pytest.approx([0.632, 0.797, 0.906, 0.926], abs=0.002)
    assert (ours > wald).all()


@pytest.mark.parametrize("offset", [0, 0.25, 0.375])
def test_moments_of_the_root(offset):
    found = root_talk.root_moments(np.array([2.5, 200.0]), offset)
    mean = poisson(2.5).expect(lambda count: np.sqrt(count + offset))
    assert found["bias"] == pytest.approx([mean**2 - 2.5, offset - 0.25], abs=1e-3)
    assert found["variance"] == pytest.approx([2.5 + offset - mean**2, 0.25], abs=1e-3)


@pytest.mark.parametrize(("name", "printed"), [("heavisine", 4.98), ("blocks", 6.13)])
def test_densities_are_harder_than_regressions(name, printed):
    density, regression = root_talk.difficulty(DONOHO_JOHNSTONE[name], 4096, 7)
    assert 1000 * regression == pytest.approx(2.232, abs=1e-3)
    # The talk does not say how far it lifted these signals.
    assert 100 * density == pytest.approx(printed, rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("name", design_talk.STUDIES)
def test_the_binned_study_agrees_with_single_fits(name):
    study = design_talk.STUDIES[name]
    x, y = study.sample(200, 12, np.random.default_rng(0))
    errors = study.errors(x, y)
    bandwidth = study.width * 200**-0.2
    density = np.exp(-(((x[:, :, None] - x[:, None]) / bandwidth) ** 2) / 2).sum(axis=2)
    for weights, exponent in NAMED_EXPONENTS.items():
        curves = [
            ru.smooth(xs, ys, bandwidth=bandwidth, weights=f**exponent)
            for xs, ys, f in zip(x, y, density, strict=True)
        ]
        misses = np.abs([c.predict(study.places) - study.curve(study.places) for c in curves])
        whole = ~np.isnan(misses).any(axis=1)
        ratios = errors[weights][whole] / (misses[whole].mean(axis=1) * (study.high - study.low))
        assert np.median(np.abs(ratios - 1)) < 0.02


@pytest.mark.parametrize(("name", "winner"), [("root", "robust"), ("bump", "inverse")])
def test_which_weights_win(name, winner):
    errors = design_talk.study_batch(name, 200, 5, 0)
    assert min(errors, key=lambda weights: np.median(errors[weights])) == winner


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("exponent", [-1, 0, 1])
def test_bias_and_variance_follow_their_formulas(degree, exponent):
    found = design_talk.tradeoff(degree, 0.07, exponent, 2, seed=2)
    assert found.bias[1] == pytest.approx(found.bias[0], rel=0.1)
    assert found.variance[1] == pytest.approx(found.variance[0], rel=0.2)


def test_the_circus_is_unbiased_and_useless_until_the_chances_follow_the_weights():
    basu, exact = design_talk.Circus.of(0), design_talk.Circus.of(1)
    total = basu.weights.sum()
    assert basu.mean == pytest.approx(total)
    assert np.abs(basu.estimates / total - 1).min() > 0.9
    assert exact.estimates == pytest.approx(total)
