"""The support: as the user gave it, or inferred along with any warp that the data needs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rootunroot.core.arrays import Floats, as_floats
from rootunroot.errors import InputError

from .axis import Axis

_HEAVY_TAIL_RANGE = 20  # in interquartile ranges
_SPARSEST_UNSQUEEZED = 8  # empty length over occupied length
_FEWEST_IN_A_CLUSTER = 8


def known_axis(support: Sequence[float], periodic: bool) -> Axis:
    ends = as_floats("support", support)
    if ends.shape != (2,) or not 0 < float(ends[1]) - float(ends[0]) < np.inf:
        raise InputError(f"support must be two finite numbers, low then high; got {support!r}.")
    return Axis(float(ends[0]), float(ends[1]), bool(periodic))


def inferred_axis(
    x: Floats, sample: Floats, least: float, greatest: float, unit: float | None
) -> Axis:
    if least == greatest:
        what = "x has only one point" if len(x) == 1 else f"Every value in x is {least:g}"
        raise InputError(f"{what}, so its support cannot be inferred. Give support=(low, high).")
    if unit is not None:
        below = above = unit / 2
    elif len(sample) == len(x):
        # One typical gap at each end: next to nothing at a hard edge, more in a thin tail.
        depth = min(3, len(x) - 1)
        below, above = (sample[depth] - least) / depth, (greatest - sample[-1 - depth]) / depth
    else:
        below = above = 0.0
    low, high = float(least - below), float(greatest + above)
    axis = Axis(low, high, squeeze=_squeeze(x, sample, low, high), is_inferred=True)

    # The sample settles the clear cases, and exact quartiles the rest.
    rough = [least, sample[len(sample) // 4], sample[len(sample) * 3 // 4], greatest]
    least, first, third, greatest = axis.squeezed(np.array(rough))
    if greatest - least > 0.75 * _HEAVY_TAIL_RANGE * (third - first):
        first, median, third = axis.squeezed(np.quantile(x, [0.25, 0.5, 0.75]))
        if greatest - least > _HEAVY_TAIL_RANGE * (third - first) > 0:
            return replace(axis, middle=float(median), spread=float(third - first) / 2)
    return axis


def _squeeze(x: Floats, sample: Floats, low: float, high: float) -> tuple[Floats, Floats] | None:
    """Where clusters lie far apart, the corners of a map that shortens the gaps between them."""
    side = max(_FEWEST_IN_A_CLUSTER, len(sample) // 50)
    core = sample[side - 1 : len(sample) - side + 1]
    gaps = core[1:] - core[:-1]
    if len(core) < 2 or not gaps.max() > (core[-1] - core[0]) / 8:
        return None
    # Exact order statistics, so that the order of the points does not matter.
    core = np.quantile(
        x,
        np.linspace(side - 1, len(sample) - side, len(core)) / (len(sample) - 1),
        method="nearest",
    )
    gaps = core[1:] - core[:-1]
    wide = np.flatnonzero(gaps > (core[-1] - core[0]) / 16)
    occupied = core[-1] - core[0] - gaps[wide].sum()
    if not 0 < _SPARSEST_UNSQUEEZED * occupied < gaps[wide].sum():
        return None
    margin = occupied / 2
    wide = wide[gaps[wide] > 3 * margin]
    corners = np.concatenate(
        [[low], np.column_stack([core[wide] + margin, core[wide + 1] - margin]).ravel(), [high]]
    )
    lengths = np.diff(corners)
    lengths[1::2] = margin / 2
    return corners, np.concatenate([[0], np.cumsum(lengths)])
