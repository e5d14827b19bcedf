"""A uniform kernel's windows, with the cells inside each replaced by pairs."""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from rootunroot.core.arrays import Ints

from .points import Points, concatenated


def paired_windows(
    points: Points, cells: Ints, starts: Ints, stops: Ints, most_cells: int
) -> Iterator[tuple[slice, Points]]:
    """Some windows at a time: a row of points for each, padded with no weight.

    A window runs from its start to its stop. The `cells` that lie wholly inside it are paired, and
    the points at its edges stay as they are. For w points, cells of sqrt(w) leave the fewest.
    """
    is_bound = np.zeros(len(points) + 1, dtype=bool)
    is_bound[:: 1 + isqrt(int(np.max(stops - starts)))] = True
    is_bound[np.append(cells, len(points))] = True
    bounds = np.flatnonzero(is_bound)
    first = np.searchsorted(bounds, starts)
    last = np.maximum(np.searchsorted(bounds, stops, side="right") - 1, first)
    padding = Points(points.x[:1], *np.zeros((3, 1)))
    pool = concatenated(points, points.paired(bounds[:-1]), padding)
    runs = [
        (starts, np.minimum(bounds[first], stops)),
        (len(points) + 2 * first, len(points) + 2 * last),
        (bounds[last], stops),
    ]
    width = sum(max((end - begin).max(), 1) for begin, end in runs)
    height = 1 + most_cells // width
    for top in range(0, len(starts), height):
        rows = slice(top, top + height)
        yield rows, pool[np.hstack([_indices(begin[rows], end[rows]) for begin, end in runs])]


def _indices(begin: Ints, end: Ints) -> Ints:
    """A row from each begin to its end, and -1 beyond."""
    index = begin[:, None] + np.arange(max((end - begin).max(), 1))
    return np.where(index < end[:, None], index, -1)
