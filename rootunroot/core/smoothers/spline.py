"""The cubic smoothing spline: choosing its penalty, and the solver that suits the weights."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.risk import least_risk
from rootunroot.errors import InputError, check_amount

from .base import Smoothed, Smoother
from .spline_even import CircleSpline, IntervalSpline, even_spline
from .spline_weighted import WeightedSpline

_LOG_PENALTY_STEP = 1.0


@dataclass(frozen=True)
class Spline(Smoother):
    """Cubic smoothing spline with `df` degrees of freedom, or as many as minimise Cp.

    It minimises sum w_k (Y_k - g(T_k))^2 + penalty * int g''^2 (Reinsch, 1967).

    >>> import rootunroot as ru
    >>> fit = ru.estimate_counts([3, 9, 20, 31, 18, 7, 2, 1], range(9), smoother=ru.Spline(df=4))
    >>> round(fit.df, 3)
    4.0
    """

    df: float | Literal["auto"] = "auto"
    name: ClassVar[str] = "spline"
    label: ClassVar[str] = "smoothing spline"
    amount: ClassVar[str] = "df"
    amount_help: ClassVar[str] = "Degrees of freedom: fewer is smoother."

    @classmethod
    def amount_range(cls, scatter: Scatter) -> tuple[float, float]:
        return min(scatter.size, 999), 2

    def __post_init__(self) -> None:
        check_amount("df", self.df)

    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        if design is not None and self.df == "auto":
            return self.smooth(scatter).smoother.smooth(scatter, design)
        weights = scatter.weights if design is None else scatter.weights * design
        even = design is None and scatter.evenly_exposed
        solver = even_spline(scatter.periodic)
        spectrum = solver.transform(scatter.roots)
        if self.df == "auto":
            penalty = _penalty_by_risk(scatter, spectrum)
        else:
            penalty = _penalty_for_df(self.df, scatter, weights, even)
        hat = WeightedSpline(weights, penalty, scatter.periodic)
        if even:
            spline = solver(len(scatter), np.array([penalty]))
            fitted, df = spline.fit(scatter.roots, spectrum), spline.df[0]
        else:
            fitted, df = hat.apply(scatter.roots), hat.leverage.sum()
        return Smoothed(Spline(float(df)) if self.df == "auto" else self, fitted, hat)


def _log_penalties(size: int) -> Floats:
    """From nearly interpolating to nearly straight."""
    return np.arange(np.log(2e-3), 4 * np.log(size), _LOG_PENALTY_STEP)


@lru_cache(maxsize=8)
def _every_even_spline(size: int, periodic: bool) -> CircleSpline | IntervalSpline:
    return even_spline(periodic)(size, np.exp(_log_penalties(size)))


def _penalty_by_risk(scatter: Scatter, spectrum: Floats) -> float:
    log_penalties, weights, roots = _log_penalties(len(scatter)), scatter.weights, scatter.roots
    if scatter.nearly_even:
        splines = _every_even_spline(len(scatter), scatter.periodic)
        return least_risk(
            log_penalties, scatter.risk(splines.residual_squares(spectrum), splines.df)
        )
    hats = (WeightedSpline(weights, penalty, scatter.periodic) for penalty in np.exp(log_penalties))
    scores = [(weights @ (roots - hat.apply(roots)) ** 2, hat.leverage.sum()) for hat in hats]
    return least_risk(log_penalties, scatter.risk(*np.transpose(scores)))


def _penalty_for_df(df: float, scatter: Scatter, weights: Floats, even: bool) -> float:
    from scipy.optimize import brentq  # Slow to import, and the automatic amount needs none.

    fewest = 1 if scatter.periodic else 2
    if not fewest - 1e-6 <= df <= scatter.size + 1e-6:
        raise InputError(
            f"df must lie between {fewest} and the number of observed bins, {scatter.size:,}; "
            f"got {df:g}."
        )

    def excess(log_penalty: float) -> float:
        penalty = np.exp(log_penalty)
        if even:
            reached = even_spline(scatter.periodic)(len(scatter), np.array([penalty])).df[0]
        else:
            reached = WeightedSpline(weights, penalty, scatter.periodic).leverage.sum()
        return float(np.log(reached / df))

    loosest = np.log(1e-7 * max(weights[weights > 0].min(), 1e-8 * weights.max()))
    stiffest = np.log(100 * weights.mean() * float(len(scatter)) ** 4)
    if excess(loosest) <= 0:
        return float(np.exp(loosest))
    if excess(stiffest) >= 0:
        return float(np.exp(stiffest))
    return float(np.exp(brentq(excess, loosest, stiffest, xtol=1e-7)))
