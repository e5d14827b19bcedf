"""Brown's five steps: bin, root, smooth, unroot, normalise."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.binning.bins import bin_points
from rootunroot.core.binning.counts import Counts, checked_counts
from rootunroot.core.inference.bands import FEWEST_DAYS_FOR_SANDWICH
from rootunroot.core.smoothers import SmootherLike, resolve_smoother
from rootunroot.core.smoothers.spline import Spline
from rootunroot.core.weights import design_weights, weight_exponent
from rootunroot.errors import check_choice

from .fit import Fit
from .roots import UNROOTS, unroot_exact
from .scatter import Scatter

_FEWEST_ARRIVALS_FOR_A_SHAPE = 20
_FEWEST_PER_BIN_FOR_SQUARING = 3


def estimate(
    x: ArrayLike,
    support: Sequence[float] | None = None,
    bins: int | str = "auto",
    smoother: SmootherLike = "auto",
    weights: str | float = "none",
    periodic: bool = False,
    *,
    unroot: str = "exact",
) -> Fit:
    """Estimate the density of the points `x` by Brown's root-unroot method.

    With N_k of the n points in each of K bins, Y_k = sqrt(K/n) sqrt(N_k + 1/4) has mean close to
    the root of the density and variance close to K/(4n). Smooth Y, unroot, and rescale.

    Args:
        x: The points.
        support: (low, high), inferred from `x` if not given.
        bins: K.
        smoother: A name, an instance such as `Spline(df=12)`, or f(centers, roots) -> fitted.
        weights: Design weights: "none", "robust", "inverse" or an exponent of the density.
        periodic: Whether the ends of the support join, as a day's do at midnight.
        unroot: "exact" inverts the root's mean; "square" is the talk's plain square.

    >>> import numpy as np, rootunroot as ru
    >>> fit = ru.estimate(np.random.default_rng(1).beta(2, 2, 50_000), support=(0, 1))
    >>> print(f"{fit.pdf(0.5):.1f} {fit.cdf(0.5):.1f}")
    1.5 0.5
    """
    scatter = scatter_points(x, support, bins, periodic, wants_finer_bins(smoother, weights))
    return fit_scatter(scatter, smoother, weights, unroot)


def estimate_counts(
    counts: ArrayLike,
    edges: ArrayLike,
    exposure: ArrayLike | None = None,
    smoother: SmootherLike = "auto",
    weights: str | float = "none",
    periodic: bool = False,
    *,
    unroot: str = "exact",
) -> Fit:
    """Estimate from counts in equal bins. The remaining arguments are those of `estimate`.

    Args:
        counts: One a bin, or a table of days by bins. NaN marks a bin that was not observed.
            With a table, the amount of smoothing and the bands allow for how the days differ.
        edges: The K + 1 edges of the bins.
        exposure: How long each count was watched for, broadcast against `counts`; 1 if not given.

    >>> import rootunroot as ru
    >>> fit = ru.estimate_counts([10, 20, 10, 20], [0, 1, 2, 3, 4], exposure=[1, 2, 1, 2])
    >>> print(f"{fit.rate(2.0):.1f}")
    10.0
    """
    scatter = Scatter(checked_counts(counts, edges, exposure, periodic))
    return fit_scatter(scatter, smoother, weights, unroot)


def wants_finer_bins(choice: SmootherLike, weights: str | float) -> bool:
    return resolve_smoother(choice, weighted=weight_exponent(weights) != 0).wants_finer_bins


def scatter_points(
    x: ArrayLike, support: Sequence[float] | None, bins: int | str, periodic: bool, finer: bool
) -> Scatter:
    axis, counts, notes = bin_points(x, support, bins, periodic, finer)
    return Scatter(Counts(axis, counts, np.ones(len(counts)), notes=tuple(notes)))


def fit_scatter(scatter: Scatter, choice: SmootherLike, weights: str | float, unroot: str) -> Fit:
    check_choice("unroot", unroot, UNROOTS)
    exponent = weight_exponent(weights)
    smoother = resolve_smoother(choice, weighted=exponent != 0)
    notes = (*scatter.data.notes, *_doubts(scatter, unroot))
    plain = smoother.smooth(scatter)
    if exponent == 0:
        return Fit(scatter, plain, unroot, notes)

    pilot = unroot_exact(Spline().smooth(scatter).fitted)
    pilot *= scatter.data.axis.jacobian(scatter.data.axis.centers(len(scatter)))
    design = np.ones(len(scatter))
    design[scatter.observed] = design_weights(pilot[scatter.observed], exponent)
    weighted = plain.smoother.smooth(scatter, design)
    return Fit(scatter, weighted, unroot, notes, exponent, unweighted=plain)


def _doubts(scatter: Scatter, unroot: str) -> list[str]:
    doubts = []
    if scatter.total < _FEWEST_ARRIVALS_FOR_A_SHAPE:
        doubts.append("So few arrivals say little about the shape: read the band, not the curve.")
    if unroot == "square" and scatter.total < _FEWEST_PER_BIN_FOR_SQUARING * scatter.size:
        doubts.append(
            f"With under {_FEWEST_PER_BIN_FOR_SQUARING} arrivals a bin, the plain square "
            "overstates low rates. Use fewer bins or the exact unroot."
        )
    days = scatter.data.days
    if days is not None and len(days) < FEWEST_DAYS_FOR_SANDWICH:
        doubts.append(
            f"With only {len(days)} {scatter.data.period}s, "
            "the band allows roughly for how they differ."
        )
    return doubts
