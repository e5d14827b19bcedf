"""The stops on the sliders for K and for the amount of smoothing, which depend on the data."""

from collections.abc import Sequence

import numpy as np

from rootunroot.arrivals.arrivals import Arrivals

from .settings.fit import FitSettings

AMOUNT_STOPS = 41

_BINS_FOR_NUMBERS = (
    4,
    6,
    8,
    12,
    16,
    24,
    32,
    48,
    64,
    96,
    128,
    192,
    256,
    384,
    512,
    768,
    1024,
    2048,
    4096,
)
_FEWEST_NATURAL_STOPS = 6


def bin_stops(arrivals: Arrivals) -> list[int]:
    if arrivals.layout.kind == "numbers":
        return list(_BINS_FOR_NUMBERS)
    natural = arrivals.binning.natural_bins
    if len(natural) >= _FEWEST_NATURAL_STOPS:
        return natural
    return sorted(
        {*natural, *(bins for bins in _BINS_FOR_NUMBERS if bins < arrivals.binning.units)}
    )


def amount_stops(arrivals: Arrivals, settings: FitSettings) -> list[float]:
    """From the least smoothing to the most."""
    settings = settings.adjustable
    least, most = settings.smoother_class.amount_range(settings.scatter(arrivals))
    stops = np.geomspace(least, most, AMOUNT_STOPS) * settings.amount_scale(arrivals)
    is_count = settings.smoother_class.amount == "knots"
    return list(dict.fromkeys(round(stop) if is_count else float(f"{stop:.3g}") for stop in stops))


def stop_at(stops: Sequence[float], position: float | None) -> float:
    return stops[min(max(int(position or 0), 0), len(stops) - 1)]


def nearest_stop(stops: Sequence[float], value: float) -> int:
    return int(np.argmin(np.abs(np.log(np.divide(stops, max(value, 1e-300))))))
