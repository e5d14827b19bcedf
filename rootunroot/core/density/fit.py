"""The result of an estimate."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, as_floats, frozen
from rootunroot.core.inference import bands
from rootunroot.core.inference.bands import Band
from rootunroot.core.inference.day_range import single_day_range
from rootunroot.core.inference.diagnostics import Diagnostics, diagnose
from rootunroot.core.inference.peaks import Peak, supported_peaks
from rootunroot.core.smoothers.base import Smoothed, Smoother
from rootunroot.errors import InputError, check_choice, check_level, is_number

from .curve import Curve, Grid
from .roots import UNROOTS, root, unroot_exact
from .scatter import Scatter

if TYPE_CHECKING:
    import pandas as pd

BAND_KINDS = ("simultaneous", "pointwise")
SCALES = ("density", "rate")


class Fit:
    """A root-unroot estimate. Arrays hold one value a bin and are read-only.

    In a bin that was never observed, roots, fitted values, the rate and the band are NaN, and the
    density is zero: it is the density of the arrivals that could have been seen.
    """

    def __init__(
        self,
        scatter: Scatter,
        smoothed: Smoothed,
        unroot: str,
        notes: tuple[str, ...],
        weight_exponent: float = 0.0,
        unweighted: Smoothed | None = None,
    ) -> None:
        self._scatter, self._smoothed, self._unweighted = scatter, smoothed, unweighted
        self._grid = Grid(scatter)
        self._curve = Curve(scatter, self._grid, smoothed.fitted, UNROOTS[unroot])
        self.unroot = unroot
        self.notes = notes
        self.weight_exponent = weight_exponent

    @property
    def smoother(self) -> Smoother:
        """The smoother that was used, with its amount filled in."""
        return self._smoothed.smoother

    @property
    def mixture(self) -> dict[str, float] | None:
        """For `auto`, each member's share, the largest first."""
        return self._smoothed.mixture

    @property
    def knots(self) -> Floats | None:
        """For `free-knot`, where the knots were put."""
        return self._smoothed.knots

    @property
    def scatter(self) -> Scatter:
        """The counts and their noise, which `compare` works from."""
        return self._scatter

    @property
    def n(self) -> float:
        return self._scatter.total

    @property
    def bins(self) -> int:
        return len(self._scatter)

    @property
    def days(self) -> int | None:
        """The number of days whose differences the band allows for, if there are several."""
        days = self._scatter.data.days
        return None if days is None else len(days)

    @property
    def support(self) -> tuple[float, float]:
        return self._scatter.data.axis.low, self._scatter.data.axis.high

    @property
    def periodic(self) -> bool:
        return self._scatter.periodic

    @property
    def grid(self) -> Floats:
        """Points at which to draw the curve: it is straight between them."""
        return frozen(self._grid.x)

    @property
    def edges(self) -> Floats:
        return self.grid[:: self._grid.parts]

    @property
    def centers(self) -> Floats:
        return self.grid[self._grid.parts // 2 :: self._grid.parts]

    @property
    def counts(self) -> Floats:
        return frozen(self._scatter.data.counts)

    @property
    def exposure(self) -> Floats:
        return frozen(self._scatter.data.exposure)

    def _on_talk_scale(self, roots: Floats) -> Floats:
        return frozen(np.where(self._scatter.observed, roots * self._scatter.talk_scale, np.nan))

    @cached_property
    def roots(self) -> Floats:
        """Y_k = sqrt(K/n) sqrt(N_k + 1/4), divided by the root of relative exposure."""
        return self._on_talk_scale(self._scatter.raw_roots)

    @cached_property
    def fitted(self) -> Floats:
        return self._on_talk_scale(self._smoothed.fitted)

    @property
    def leverage(self) -> Floats:
        """The diagonal of the hat matrix: how far each bin's root pulls its own fitted value."""
        return frozen(self._smoothed.hat.leverage)

    @property
    def df(self) -> float:
        return float(self.leverage.sum())

    @cached_property
    def unweighted(self) -> "Fit | None":
        """With design weights on, the same smoother and amount without them."""
        if self._unweighted is None:
            return None
        return Fit(self._scatter, self._unweighted, self.unroot, ())

    def _evaluate(self, t: ArrayLike, scale: str, in_gaps: float) -> Floats:
        heights = self._grid.evaluate(self._curve.heights, as_floats("t", t), in_gaps)
        return heights * self._curve.factors[scale]

    def pdf(self, t: ArrayLike) -> Floats:
        """The density at `t`. It integrates to 1 over the support and is 0 outside it."""
        return self._evaluate(t, "density", in_gaps=0.0)

    def rate(self, t: ArrayLike) -> Floats:
        """Arrivals per unit of `t`, for one day or one unit of exposure."""
        return self._evaluate(t, "rate", in_gaps=np.nan)

    def cdf(self, t: ArrayLike) -> Floats:
        return self._curve.cdf(as_floats("t", t))

    def band(
        self,
        level: float = 0.95,
        kind: str = "simultaneous",
        scale: str = "density",
        at: ArrayLike | None = None,
    ) -> Band:
        """A confidence band for the density or the rate, at the bin centres or the points `at`.

        The simultaneous band holds the whole true curve with chance `level`, whatever the smoother.
        The pointwise band shows this smoother's own variance at each point, and ignores its bias.
        With day-by-day counts both are for the average day, and allow for how the days differ.
        """
        check_level(level)
        check_choice("kind", kind, BAND_KINDS)
        check_choice("scale", scale, SCALES)
        scatter, with_volume = self._scatter, scale == "rate"
        if kind == "pointwise":
            hat, middle, curve = self._smoothed.hat, self._smoothed.fitted, self._curve
            half_width = bands.pointwise_half_width(scatter, hat, level, with_volume)
        else:
            middle, half_width, hat = scatter.remember(bands.truth_band, level, with_volume)
            curve = Curve(scatter, self._grid, middle, unroot_exact)

        least_counts = np.repeat(
            bands.least_upper_counts(scatter, hat.leverage, level), self._grid.parts
        )
        least_upper = self._grid.per_unit(np.append(least_counts, least_counts[-1]))
        per_count = 1 / (scatter.mean_exposure if with_volume else scatter.total)
        drawn = self._curve.heights * self._curve.factors[scale]
        lower = np.minimum(curve.unrooted(middle - half_width) * curve.factors[scale], drawn)
        upper = np.maximum(
            curve.unrooted(np.maximum(middle, root(0)) + half_width) * curve.factors[scale], drawn
        )
        upper = np.maximum(upper, least_upper * per_count)

        x = self.centers if at is None else as_floats("at", at)
        lower, upper = (self._grid.evaluate(edge, x, in_gaps=np.nan) for edge in (lower, upper))
        return Band(x, lower, upper, level, kind, scale)

    def day_range(self, width: float, level: float = 0.95, at: ArrayLike | None = None) -> Band:
        """The range for one day's count in an interval of `width` round each point.

        Unlike the band for the average day, this range does not shrink as more days are added.
        """
        check_level(level)
        if self._scatter.data.days is None:
            raise InputError("A range for one day needs counts from several days.")
        if not (is_number(width) and width > 0):
            raise InputError(f"width must be a positive number; got {width!r}.")
        x = self.centers if at is None else as_floats("at", at)
        edges = self._scatter.remember(single_day_range, self._scatter.data.days, width, level)
        lower, upper = (
            self._grid.evaluate(np.maximum(self._grid.interpolate(edge), 0), x, np.nan)
            for edge in edges
        )
        mean = self.rate(x) * width
        return Band(
            x, np.minimum(lower, mean), np.maximum(upper, mean), level, "single-day", "count"
        )

    def peaks(self, level: float = 0.95) -> list[Peak]:
        """The peaks that the data supports, in order, each with an interval for its place."""
        check_level(level)
        return supported_peaks(self._scatter, self.grid, self.pdf(self.grid), level)

    def diagnostics(self) -> Diagnostics:
        """How the roots' residuals compare with the spread that Poisson counts would have."""
        return diagnose(self._scatter, self._smoothed.fitted, self.leverage)

    def to_frame(self, level: float = 0.95, kind: str = "simultaneous") -> "pd.DataFrame":
        """A row a bin: its count, root, fit and leverage, and the density and rate with bands."""
        import pandas as pd  # Slow to import, and nothing else here needs it.

        columns = {
            "center": self.centers,
            "count": self.counts,
            "exposure": self.exposure,
            "root": self.roots,
            "fitted": self.fitted,
            "leverage": self.leverage,
        }
        for scale, curve in (("density", self.pdf), ("rate", self.rate)):
            band = self.band(level, kind, scale)
            columns[scale] = curve(self.centers)
            columns[f"{scale}_lower"], columns[f"{scale}_upper"] = band.lower, band.upper
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        low, high = self.support
        days = f" over {self.days:,} {self._scatter.data.period}s" if self.days else ""
        weights = f", design weights f^{self.weight_exponent:g}" if self.weight_exponent else ""
        periodic = ", periodic" * self.periodic
        lines = [
            f"Root-unroot estimate from {self.n:,.0f} arrivals{days}",
            f"  support   {low:.6g} to {high:.6g}{periodic}, in {self.bins:,} bins",
            f"  smoother  {self.smoother.name}, {self.df:.1f} degrees of freedom{weights}",
        ]
        if self.mixture:
            lines.append(f"  made of   {describe_mixture(self.mixture)}")
        return "\n".join(lines + [f"  note      {note}" for note in self.notes])


def describe_mixture(shares: dict[str, float]) -> str:
    """The members with a twentieth or more, in words."""
    main = [f"{share:.0%} {name}" for name, share in shares.items() if share >= 0.05]
    rest = sum(share for share in shares.values() if share < 0.05)
    return ", ".join(main + [f"{rest:.0%} others"] * (rest >= 0.005))
