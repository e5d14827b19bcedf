"""Everything that the Smooth page and command show, as numbers and words."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rootunroot.arrivals.calls.measures import TIME_OF_DAY, Measures
from rootunroot.core.arrays import Floats, Ints, Mask, runs
from rootunroot.core.inference.bands import Band
from rootunroot.core.regression.curve import SmoothCurve
from rootunroot.core.regression.smooth import smooth
from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.dates import clock_text
from rootunroot.words import number_text

from .review import Memory
from .settings.smooth import Polygon, SmoothSettings

_MOST_POINTS_DRAWN = 3000
_MOST_FAR_OUT_DRAWN = 500
_STRETCHES = 600
_MOST_SOUND_LEVERAGE = 0.1


@dataclass(frozen=True, eq=False)
class Smoothing:
    measures: Measures
    settings: SmoothSettings
    before: "Smoothing | None" = field(default=None, repr=False)
    """With points left out, the same settings on all of them. Its bandwidths are kept."""

    @cached_property
    def x(self) -> Floats:
        return self.measures.values(self.settings.x)

    @cached_property
    def y(self) -> Floats:
        y = self.measures.values(self.settings.y)
        return np.where(y == 0, np.nan, y) if self.settings.without_zeros else y

    @cached_property
    def left_out(self) -> Mask:
        mask = np.zeros(len(self.x), dtype=bool)
        if self.settings.without_far_out:
            mask |= self.far_out
        mask[[row for row in self.settings.without_rows if 0 <= row < len(mask)]] = True
        for polygon in self.settings.without_regions:
            mask |= inside(polygon, self.x, self.y)
        return mask

    @cached_property
    def _plain(self) -> SmoothCurve:
        settings, whole = self.settings, self.before and self.before.curve
        widths: dict[str, Any] = {
            name: width
            for name in ("bandwidth", "design_bandwidth")
            if (width := getattr(whole or settings, name)) is not None
        }
        y = np.where(self.left_out, np.nan, self.y) if whole else self.y
        return smooth(
            self.x, y, settings.degree, kernel=settings.kernel, design=settings.design, **widths
        )

    @cached_property
    def curves(self) -> dict[str | float, SmoothCurve]:
        return {
            name: self._plain.reweighted(name) for name in (*NAMED_EXPONENTS, self.settings.weights)
        }

    @property
    def curve(self) -> SmoothCurve:
        return self.curves[self.settings.weights]

    @property
    def grid(self) -> Floats:
        return self.curve.grid

    @cached_property
    def fits(self) -> dict[str | float, Floats]:
        return {name: curve.predict(self.grid) for name, curve in self.curves.items()}

    @cached_property
    def band(self) -> Band:
        return self.curve.band()

    @cached_property
    def far_out(self) -> Mask:
        low, high = (self.before or self).curve.bulk
        return ((self.x < low) | (self.x > high)) & np.isfinite(self.y)

    @cached_property
    def drawn(self) -> Ints:
        """The rows to draw: all, or a fixed sample along with those furthest out in x."""
        if self.before:
            return self.before.drawn
        rows = np.flatnonzero(np.isfinite(self.x) & np.isfinite(self.y))
        if len(rows) <= 2 * _MOST_POINTS_DRAWN:
            return rows
        far = np.flatnonzero(self.far_out)
        if len(far) > _MOST_FAR_OUT_DRAWN:
            distance = np.abs(self.x[far] - np.mean(self.curve.bulk))
            far = far[np.argpartition(distance, -_MOST_FAR_OUT_DRAWN)[-_MOST_FAR_OUT_DRAWN:]]
        # Any one point from each stretch of x, so that sparse stretches are not drawn empty.
        x, sparse = self.x[rows], np.full(_STRETCHES + 1, rows[0])
        sparse[((x - x.min()) * (_STRETCHES / np.ptp(x))).astype(int)] = rows
        sample = np.random.default_rng(0).choice(rows, _MOST_POINTS_DRAWN, replace=False)
        return np.unique(np.concatenate([sample, far, sparse]))

    @property
    def is_clock(self) -> bool:
        return self.settings.x == TIME_OF_DAY

    def place(self, x: float) -> str:
        return clock_text(x) if self.is_clock else number_text(x, np.ptp(self.grid) / 200)

    def headline(self) -> str:
        return f"{self.settings.y} against {self.settings.x}: {self.curve.n:,} points"

    def verdict(self) -> str:
        """Whether the weights matter, judged against the plain curve's own uncertainty."""
        noise = self.curves["none"].band(kind="pointwise")
        plain, allowed = self.fits["none"], (noise.upper - noise.lower) / 2
        moves = np.nan_to_num(np.abs([self.fits["robust"], self.fits["inverse"]] - plain))
        moves *= moves > np.fmax(allowed, np.nanstd(self.y[self.drawn]) / 5)
        which = 0 if moves[0].any() else 1
        at = int(moves[which].argmax())
        far = int(np.count_nonzero(self.far_out & ~self.left_out))
        count = f"{far:,} point{'s lie' if far > 1 else ' lies'} far out in x. " * bool(far)
        count = count or self._thin_stretch()
        if not moves.any():
            return (
                f"{count}The weights hardly matter here: all three curves agree "
                "within the noise. In doubt, use none."
            )
        return (
            f"{count}The weights matter near {self.place(self.grid[at])}, where "
            f"{('robust', 'inverse')[which]} ones move "
            f"the curve by {number_text(moves[which, at])}. "
            "If you distrust sparse stretches of x, use robust "
            "weights; inverse ones are hazardous there. In doubt, use none."
        )

    def _thin_stretch(self) -> str:
        """One bandwidth serves all of x, so where x is sparse the curve follows single points."""
        curve = self.curves["none"]
        is_thin = ~(curve.leverage_at(self.grid) < _MOST_SOUND_LEVERAGE)
        stretches = self.grid[runs(is_thin) - np.arange(2)]
        if not len(stretches) or is_thin.mean() > 0.5:
            return ""
        start, end = stretches[np.diff(stretches).argmax()]
        return (
            f"From {self.place(start)} to {self.place(end)} the curve rests on a few points, "
            "so read the band there. "
        ) * bool(end - start > np.ptp(self.grid) / 20)

    def movement(self) -> str:
        if self.before is None:
            return ""
        moves = []
        for name, fit in self.fits.items():
            shift = np.nan_to_num(np.abs(fit - self.before.curves[name].predict(self.grid)))
            moves.append(f"{number_text(shift.max())} with {weights_label(name)}")
        gone = self.before.curve.n - self.curve.n
        return (
            f"Leaving out {gone:,} point{'s' * (gone != 1)} moves the curve "
            f"by up to {', '.join(moves)}."
        )


def weights_label(weights: str | float) -> str:
    return (
        f"{'no' if weights == 'none' else weights} weights"
        if isinstance(weights, str)
        else f"weights f^{weights:g}"
    )


def completed(measures: Measures, settings: SmoothSettings) -> SmoothSettings:
    """With the columns as the table spells them, and what was left open worked out."""
    likely_x, likely_y = measures.likely_pair()
    x, y = measures.own_name(settings.x or likely_x), measures.own_name(settings.y or likely_y)
    without_zeros = settings.without_zeros
    if without_zeros is None:  # A handle time of zero is an unanswered call.
        without_zeros = x == TIME_OF_DAY and measures.is_handle_time(y)
    return settings.changed(x=x, y=y, without_zeros=without_zeros)


def smoothing_of(measures: Measures, settings: SmoothSettings, memory: Memory) -> Smoothing:
    settings = completed(measures, settings)
    whole = settings.with_all_points()
    before: Smoothing = memory(Smoothing, measures, whole)
    return before if settings == whole else memory(Smoothing, measures, settings, before)


def inside(polygon: Polygon, x: Floats, y: Floats) -> Mask:
    """By counting the edges that a ray from each point crosses."""
    corners = np.array(polygon, dtype=float).reshape(-1, 2)
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    mask = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
    x, y, odd = x[mask], y[mask], np.zeros(np.count_nonzero(mask), dtype=bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * ((x1 - x0) / (y1 - y0)))
    mask[mask] = odd
    return mask
