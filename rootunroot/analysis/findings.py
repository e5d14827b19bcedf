"""What an estimate shows, in plain sentences."""

import numpy as np

from rootunroot.core.density.fit import describe_mixture
from rootunroot.words import counted, number_text

from .explore import Exploration

_MOST_PEAKS_LISTED = {"day": 4, "week": 3, "timeline": 2}


def headline(result: Exploration) -> str:
    receipt = result.arrivals.receipt
    text = counted(receipt.arrivals, result.labels.unit)
    if receipt.days:
        return f"{text} over {counted(receipt.days, 'day')}"
    return text if result.is_clock else f"{text} of {receipt.time[0]}"


def finding(result: Exploration) -> str:
    curve, band = result.curve(result.fit), result.band
    # Only a bin's middle has data on both sides, so the ends of a stretch are not candidates.
    middles = np.searchsorted(band.x, result.fit.centers)
    candidates = np.append(middles, band.x.searchsorted([peak.x for peak in result.peaks]))
    peak = int(candidates[np.nanargmax(curve[candidates])])
    place = result.place(band.x[peak])
    if np.nanmax(band.lower) <= np.nanmin(band.upper[np.isfinite(band.upper)]) and _is_clear(
        result
    ):
        return "The band holds a flat line, so no time is clearly busier than another."
    ends = " to ".join(number_text(edge[peak]) for edge in (band.lower, band.upper))
    height, sure = number_text(curve[peak]), f"{100 * band.level:g}% band: {ends}"
    if not result.is_clock:
        quartiles = np.interp([0.25, 0.75], result.fit.cdf(band.x), band.x)
        middle = " and ".join(map(result.place, quartiles))
        return f"The density peaks near {place} at {height} ({sure}). Half lies between {middle}."
    subject = f"The average {result.period} is" if result.period else "It is"
    if result.minutes is None:
        return f"{subject} busiest near {place}, at a density of {height} an hour ({sure})."
    return (
        f"{subject} busiest near {place}, with {height} {result.noun} "
        f"per {result.interval} ({sure})."
    )


def _is_clear(result: Exploration) -> bool:
    """Only a band for the whole curve can say that it may be flat."""
    return result.is_clock and result.band.kind == "simultaneous"


def peaks(result: Exploration) -> str:
    if not result.peaks:
        return "No peak stands clear of the noise."
    main = sorted(result.peaks, key=lambda peak: -result.fit.pdf(peak.x))[
        : _MOST_PEAKS_LISTED[result.arrivals.axis]
    ]
    places = [
        f"{result.place(peak.x)} ({result.place(peak.lower)} to {result.place(peak.upper)})"
        for peak in sorted(main, key=lambda peak: peak.x)
    ]
    more = f", and {len(result.peaks) - len(main)} lower ones" * (len(result.peaks) > len(main))
    return f"Supported peak{'s' * (len(places) > 1)}: {', '.join(places)}{more}."


def remarks(result: Exploration) -> list[str]:
    """On the smoother's inner workings."""
    notes = []
    if result.fit.mixture:
        notes.append(f"The mixture is {describe_mixture(result.fit.mixture)}.")
    if result.fit.unweighted:
        notes.append(
            f"Design weights on the {result.smoother_name}; the dashed lines are the same fit "
            "without them. On equal bins they move leverage and remove no bias."
        )
    return notes
