"""Choosing the bandwidth and the degree at each x.

1. Fit every candidate, a degree with a bandwidth, at a few hundred knots.
2. The best single one, by generalised cross-validation (Craven and Wahba, 1979), gives the local
   noise variance. It also gives a ruler: distances below are in its degrees of freedom.
3. Blend the candidates into a pilot curve, by Mallows' Cp in a window round each knot.
4. Take the pilot as the truth. Each candidate's squared bias and variance are then known, without
   the noise that Cp has. Blend again by their sum.
5. Keep the blend's mean degree, and the one bandwidth that has the blend's leverage. Widen it
   where the curve would rest on under five rows, unless they plainly show a bend.
6. Smooth both along x, and narrow the bandwidth where the curve would leave the range of y.

The constants were set on the tuning sets of `benchmarks/curves.py`.
"""

from dataclasses import replace

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.regression.design import reference_bandwidth
from rootunroot.core.regression.points import Points
from rootunroot.core.regression.sample import Sample
from rootunroot.core.regression.smoothness import Smoothness

from .contest import Contest, falling, rows_to_one
from .knots import Knots

_EASING = 0.3  # of the bandwidth: the deviation of the window that smooths the bandwidth itself
_EVEN_PLACES = 100  # at which it is held, where knots are further apart
_SPARSE_TO_DENSE = (0.15, 0.3)  # of the typical density; an even design has half at its ends
_MOST_NARROWINGS = 3  # Easing takes back a part of each.


def chosen_smoothness(sample: Sample, degrees: tuple[int, ...], kernel: str) -> Smoothness:
    """`degrees` are consecutive. The choice is made without design weights."""
    knots = Knots.of(sample)
    places = knots.points.x
    contest = Contest(knots, degrees)
    usual, wary = contest.outcomes()
    x, window = _easing(places, usual.bandwidths)

    def eased(bandwidths: Floats, own_degrees: Floats) -> Smoothness:
        logs = window @ np.log(np.interp(x, places, bandwidths))
        blended = np.clip(window @ np.interp(x, places, own_degrees), degrees[0], degrees[-1])
        return Smoothness(x, np.exp(logs) / KERNELS[kernel].deviation, blended)

    bandwidths = usual.bandwidths
    smoothness = eased(bandwidths, usual.degrees)
    for _ in range(_MOST_NARROWINGS):
        in_use = smoothness.bandwidth_at(places) * KERNELS[kernel].deviation
        allowed = contest.widest_within_range(in_use, smoothness.degree_at(places))
        if not (allowed < in_use).any():
            break
        bandwidths = np.where(allowed < in_use, np.minimum(allowed, bandwidths), bandwidths)
        smoothness = eased(bandwidths, usual.degrees)

    share = _sparseness(knots.points, reference_bandwidth(sample))
    for_robust_weights = eased(
        bandwidths * (wary.bandwidths / bandwidths) ** share,
        usual.degrees + share * (wary.degrees - usual.degrees),
    )
    return replace(smoothness, wary=for_robust_weights)


def _sparseness(knots: Points, bandwidth: float) -> Floats:
    """From 0 where the density of x is near that at a typical row, to 1 where it is far lower."""
    density = falling(((knots.x[:, None] - knots.x) / bandwidth) ** 2 / 2) @ knots.weight
    return np.interp(density / np.average(density, weights=knots.weight), _SPARSE_TO_DENSE, (1, 0))


def _easing(knots: Floats, bandwidths: Floats) -> tuple[Floats, Floats]:
    """Places, and a window over them that rounds off corners, which would kink the curve."""
    even, step = np.linspace(knots[0], knots[-1], _EVEN_PLACES, retstep=True)
    is_in_gap = np.diff(knots)[np.searchsorted(knots, even[1:-1]) - 1] > step
    x = np.union1d(knots, even[1:-1][is_in_gap])
    reach = _EASING * np.interp(x, knots, bandwidths)
    distances = (x[:, None] - x) / np.minimum.outer(reach, reach)
    return x, rows_to_one(falling(distances**2 / 2) * np.gradient(x))
