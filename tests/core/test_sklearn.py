import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import rootunroot as ru
from rootunroot.sklearn import Density


@pytest.mark.slow
@parametrize_with_checks([Density()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_columns_are_independent_fits(rng):
    laws = stats.norm(5, 2), stats.gamma(3)
    train, test = (np.column_stack([law.rvs(3000, rng) for law in laws]) for _ in range(2))
    density = Density().fit(train)
    truth = sum(law.logpdf(x).sum() for law, x in zip(laws, test.T, strict=True))
    assert density.score(test) == pytest.approx(truth, rel=0.005)
    draws = density.sample(3000, random_state=0)
    assert abs(np.corrcoef(draws.T)[0, 1]) < 0.06
    np.testing.assert_allclose(draws.mean(axis=0), [5, 3], atol=0.15)


def test_sample_weights_reach_the_fit(rng):
    x = rng.uniform(size=(5000, 1))
    density = Density(support=(0, 1)).fit(x, sample_weight=x[:, 0])
    assert density.fits_[0].mean() == pytest.approx(2 / 3, abs=0.02)


def test_a_grid_search_rejects_too_much_smoothing(rng):
    x = rng.normal([-3, 3], 1, (500, 2)).reshape(-1, 1)
    search = GridSearchCV(Density(), {"smoother": [ru.Spline(2), ru.Spline(10)]}, cv=3).fit(x)
    assert search.best_params_["smoother"].df == 10
