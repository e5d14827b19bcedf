"""Peaks that the data supports: the slope's simultaneous band goes from above zero to below."""

from dataclasses import dataclass

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import GridPolynomial

from .bands import floored_noise, simultaneous_half_width

# The bandwidth that suits the curve suits only its sharpest peaks, so wider ones look too.
_WIDENINGS = (1.0, 2.5, 6.0)


@dataclass(frozen=True)
class Peak:
    x: float
    """Where the fitted curve is highest between `lower` and `upper`."""
    lower: float
    upper: float
    """Round a circle, the interval passes the join where `upper` is below `lower`."""


def peak_spans(scatter: Scatter, level: float) -> list[tuple[int, int]]:
    """The first and last bin of each peak's interval: the narrowest that any bandwidth gives."""
    size, found = len(scatter), []
    bandwidths = {
        min(factor * max(scatter.linear_bandwidth, 0.7), size / 8) for factor in _WIDENINGS
    }
    for bandwidth in bandwidths:
        signs = _slope_signs(scatter, bandwidth, 1 - (1 - level) / len(bandwidths))
        margin = round(bandwidth / 2)  # Smoothing can move a lopsided peak by about this much.
        found += [(a - margin, b + margin) for a, b in _rises_then_falls(signs, scatter.periodic)]
    spans: list[tuple[int, int]] = []
    for span in sorted(found, key=lambda span: (span[1] - span[0], span)):
        if not any(_overlap(span, known, size if scatter.periodic else 0) for known in spans):
            spans.append(span)
    return spans


def supported_peaks(scatter: Scatter, grid: Floats, heights: Floats, level: float) -> list[Peak]:
    size, axis, spans = len(scatter), scatter.data.axis, scatter.remember(peak_spans, level)
    parts = (len(grid) - 1) // size
    peaks = []
    for start, stop in spans:
        places = np.arange(start * parts, (stop + 1) * parts + 1)
        places = places % (len(grid) - 1) if axis.periodic else np.clip(places, 0, len(grid) - 1)
        top = places[np.argmax(heights[places])]
        peaks.append(Peak(float(grid[top]), float(grid[places[0]]), float(grid[places[-1]])))
    # Two intervals can share their highest point. The narrower comes first, and is kept.
    return sorted({peak.x: peak for peak in reversed(peaks)}.values(), key=lambda peak: peak.x)


def _slope_signs(scatter: Scatter, bandwidth: float, level: float) -> Floats:
    """1 where the root of the density surely rises, -1 where it surely falls, else 0."""
    axis = scatter.data.axis
    stretch = np.sqrt(axis.jacobian(axis.centers(len(scatter))))
    slope = GridPolynomial(
        scatter.weights, bandwidth, 1, KERNELS["gaussian"], axis.periodic, derivative=1
    )
    noise = floored_noise(scatter, np.full(len(scatter), 0.4 / bandwidth)) * stretch**2
    errors = scatter.day_errors(with_volume=False)
    half_width = simultaneous_half_width(
        scatter, slope, noise, None if errors is None else errors * stretch, level
    )
    slopes = slope.apply(scatter.roots * stretch)
    return np.sign(slopes) * (np.abs(slopes) > half_width + 1e-9)


def _rises_then_falls(signs: Floats, periodic: bool) -> list[tuple[int, int]]:
    sure = np.flatnonzero(signs)
    following = np.append(sure[1:], sure[:1] + len(signs))
    turns = (
        (signs[sure] > 0)
        & (signs[following % len(signs)] < 0)
        & (periodic | (following < len(signs)))
    )
    return list(zip(sure[turns].tolist(), following[turns].tolist(), strict=True))


def _overlap(first: tuple[int, int], second: tuple[int, int], period: int) -> bool:
    """Whether either span holds the other's middle."""
    return any(
        outer[0] <= sum(inner) / 2 + shift <= outer[1]
        for outer, inner in ((first, second), (second, first))
        for shift in (-period, 0, period)
    )
