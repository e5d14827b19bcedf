import numpy as np
import pytest
from scipy.stats import poisson

from rootunroot.core.density import roots


@pytest.mark.parametrize(
    ("rate", "bias", "variance"),
    [
        (0.5, 0.1123, 0.1377),
        (1, 0.0441, 0.2059),
        (2, -0.0039, 0.2539),
        (3, -0.0122, 0.2622),
        (4, -0.0114, 0.2614),
        (10, -0.0038, 0.2538),
    ],
)
def test_tabulated_moments(rate, bias, variance):
    assert roots.root_mean(rate) ** 2 - rate == pytest.approx(bias, abs=6e-5)
    assert roots.root_variance(rate) == pytest.approx(variance, abs=6e-5)


@pytest.mark.parametrize(("offset", "bias"), [(3 / 8, 1 / 8), (0, -1 / 4), (1 / 4, 0)])
def test_limiting_bias_of_each_offset(offset, bias):
    mean, _ = roots.exact_moments(2000, offset)
    assert mean**2 - 2000 == pytest.approx(bias, abs=1e-3)


@pytest.mark.parametrize("rate", [0.001, 0.1, 0.7, 3, 42, 199, 5000])
def test_exact_unroot_inverts_the_mean(rate):
    counts = np.arange(10_000)
    mean = poisson.pmf(counts, rate) @ np.sqrt(counts + 0.25)
    assert roots.unroot_exact(mean) == pytest.approx(rate, rel=1e-4)


def test_squaring_invents_arrivals_and_the_exact_unroot_does_not():
    assert roots.unroot_square(roots.root_mean(0.1)) == pytest.approx(0.31, abs=0.005)
    assert roots.unroot_square(roots.root(0)) == 0.25
    assert roots.unroot_exact(np.array([0.5, 0.2, -3])).tolist() == [0, 0, 0]


@pytest.mark.parametrize(("rate", "coverage"), [(1, 0.981), (3, 0.938), (4, 0.960), (10, 0.944)])
def test_coverage_of_the_interval_for_one_count(rate, coverage):
    counts = np.arange(100)
    lower, upper = roots.root_interval(counts)
    covered = (lower <= rate) & (rate <= upper)
    assert poisson.pmf(counts, rate) @ covered == pytest.approx(coverage, abs=5e-4)
