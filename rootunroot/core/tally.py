"""The two passes over every point: finding the extremes, and counting into equal bins."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from .arrays import Floats, Ints

T = TypeVar("T")

_CHUNK = 1 << 16  # A chunk and its scratch arrays stay in the processor's cache.
_POINTS_PER_THREAD = 1 << 20

# A value that lies on an edge, up to rounding error, belongs to the bin on its right.
_EDGE_TOLERANCE = 1e-9


def _in_threads(work: Callable[[Floats], T], x: Floats) -> list[T]:
    threads = min(len(x) // _POINTS_PER_THREAD, 4)
    if threads < 2 or (threads := min(threads, os.cpu_count() or 1)) < 2:
        return [work(x)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, np.array_split(x, threads)))


def extremes(x: Floats) -> tuple[float, float]:
    """The least and greatest value; NaN if `x` holds one."""

    def of_part(part: Floats) -> list[float]:
        chunks = (part[start : start + 2 * _CHUNK] for start in range(0, len(part), 2 * _CHUNK))
        return [end for chunk in chunks for end in (chunk.min(), chunk.max())]

    ends = np.concatenate(_in_threads(of_part, x))
    return float(ends.min()), float(ends.max())


def count_equal_bins(x: Floats, low: float, high: float, bins: int) -> Ints:
    """Counts of `x`, which must lie in [low, high]. The last bin includes `high`."""
    per_unit = bins / (high - low)
    origin = low - _EDGE_TOLERANCE / per_unit

    def of_part(part: Floats) -> Ints:
        totals = np.zeros(bins + 1, dtype=np.int64)
        scratch = np.empty(min(len(part), _CHUNK))
        indices = np.empty(len(scratch), dtype=np.intp)
        for start in range(0, len(part), _CHUNK):
            chunk = part[start : start + _CHUNK]
            position, index = scratch[: len(chunk)], indices[: len(chunk)]
            np.subtract(chunk, origin, out=position)
            position *= per_unit
            np.copyto(index, position, casting="unsafe")
            np.add.at(totals, index, 1)
        return totals

    counts, *others = _in_threads(of_part, x)
    for other in others:
        counts += other
    counts[-2] += counts[-1]
    return counts[:-1]
