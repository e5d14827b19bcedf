"""The root-unroot estimate as a scikit-learn estimator. It needs the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

try:
    from sklearn.base import BaseEstimator, DensityMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'rootunroot.sklearn needs scikit-learn 1.6 or later: pip install "scikit-learn>=1.6"'
    ) from error

from .core.arrays import Floats
from .core.binning.support import Support
from .core.density.estimate import estimate
from .core.smoothers import SmootherLike


class Density(DensityMixin, BaseEstimator):  # type: ignore[misc]
    """Root-unroot density estimation, with the methods of `sklearn.neighbors.KernelDensity`.

    The method is for one variable. Several columns are taken to be independent, as in naive
    Bayes: each gets a fit of its own, and the density is their product.

    Args:
        support: (low, high) for every column; either may be None. Inferred if not given.
        bins: The number of bins, or "auto".
        smoother: A name, an instance such as `Spline(df=12)`, or f(centers, roots) -> fitted.
        weights: Design weights: "none", "robust", "inverse" or an exponent of the density.
        periodic: Whether the ends of the support join.
        unroot: "exact" or "square".

    Attributes:
        fits_: Each column's `rootunroot.Fit`, with its band and peaks.
        n_features_in_: The number of columns seen by `fit`.
        feature_names_in_: Their names, if it was given a data frame.

    References:
        Brown, Zhang and Zhao (2002), Root-unroot methods for nonparametric density estimation and
        Poisson random-effects models.

    Example:
        >>> import numpy as np
        >>> from rootunroot.sklearn import Density
        >>> X = np.random.default_rng(0).normal(size=(5000, 1))
        >>> np.exp(Density().fit(X).score_samples([[0.0], [2.0]])).round(2)
        array([0.4 , 0.05])
    """

    def __init__(
        self,
        *,
        support: Support | None = None,
        bins: int | str = "auto",
        smoother: SmootherLike = "auto",
        weights: str | float = "none",
        periodic: bool = False,
        unroot: str = "exact",
    ) -> None:
        self.support = support
        self.bins = bins
        self.smoother = smoother
        self.weights = weights
        self.periodic = periodic
        self.unroot = unroot

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Estimate the density of each column.

        Args:
            X: The points, with shape (n_samples, n_features).
            y: Ignored; pipelines pass it.
            sample_weight: How much of the population each point stands for. Only ratios matter.

        Returns:
            This estimator.

        Raises:
            ValueError: If `X` is not a finite table, or a parameter cannot be used.
        """
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        parameters = self.get_params(deep=False)
        self.fits_ = [estimate(x, **parameters, sample_weight=sample_weight) for x in points.T]
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log of the density at each row of `X`; minus infinity outside a hard end."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return np.sum([fit.logpdf(x) for fit, x in zip(self.fits_, points.T, strict=True)], axis=0)

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """The total log-likelihood of `X`, which a grid search maximises. `y` is ignored."""
        return float(self.score_samples(X).sum())

    def sample(self, n_samples: int = 1, random_state: Any = None) -> Floats:
        """Draw from the fitted density.

        Args:
            n_samples: How many rows.
            random_state: A seed or a `RandomState`; None gives new draws each time.

        Returns:
            An array with shape (n_samples, n_features).
        """
        check_is_fitted(self)
        chances = check_random_state(random_state).random_sample((len(self.fits_), n_samples))
        return np.column_stack([fit.ppf(q) for fit, q in zip(self.fits_, chances, strict=True)])
