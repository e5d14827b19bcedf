"""The result of `smooth`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, Mask, as_floats
from rootunroot.core.density.fit import BAND_KINDS
from rootunroot.core.inference.bands import Band
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.weights import weight_exponent
from rootunroot.errors import InputError, check_choice, check_level

from .bands import Noise, half_width
from .design import DesignDensity
from .groups import Points, Sample
from .windows import LocalFit

if TYPE_CHECKING:
    import pandas as pd

_EVEN_GRID_POINTS = 256
_MOST_GRID_POINTS = 1500
_FAR_OUT_QUARTILE_RANGES = 3


@dataclass(frozen=True, eq=False, repr=False)
class SmoothCurve:
    """A local polynomial fit. Values for each point are in the order given, NaN where left out.

    Where the data cannot support the polynomial, in a gap or far outside, values are NaN.
    """

    _sample: Sample
    _points: Points
    _used: Mask | None
    _design: DesignDensity
    bandwidth: float
    degree: int
    kernel: str
    weight_exponent: float
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        return len(self._sample)

    @property
    def design_bandwidth(self) -> float:
        return self._design.bandwidth

    def reweighted(self, weights: str | float) -> "SmoothCurve":
        """The same data and bandwidth under other design weights, without binning again."""
        return replace(self, weight_exponent=weight_exponent(weights))

    def design_density(self, t: ArrayLike) -> Floats:
        t = as_floats("t", t)
        return self._design(t.ravel()).reshape(t.shape)

    @cached_property
    def _typical_density(self) -> float:
        return float(np.median(self._design.at_data(self._sample.glimpse)))

    def _design_weights(self, x: Floats) -> Floats:
        if not self.weight_exponent:
            return np.ones(len(x))
        logs = self.weight_exponent * np.log(self._design.at_data(x) / self._typical_density)
        return np.exp(np.clip(logs, -100, 100))

    @cached_property
    def _fit(self) -> LocalFit:
        points = (
            self._points.times(self._design_weights(self._points.x))
            if self.weight_exponent
            else self._points
        )
        return LocalFit(points, self.bandwidth, self.degree, self.kernel)

    def _check_derivative(self, derivative: int) -> None:
        if derivative not in range(self.degree + 1):
            raise InputError(
                f"Derivative {derivative!r} needs a degree at least as high, "
                f"and this fit's is {self.degree}."
            )

    def predict(self, t: ArrayLike, derivative: int = 0) -> Floats:
        self._check_derivative(derivative)
        t = as_floats("t", t)
        values, known = np.full(t.shape, np.nan), np.isfinite(t)
        values[known] = self._fit.predict(t[known], int(derivative))
        return values[()]

    def _for_each_point(self, values: Floats) -> Floats:
        if self._used is None:
            return values
        full = np.full(len(self._used), np.nan)
        full[self._used] = values
        return full

    @cached_property
    def _at_nodes(self) -> tuple[Floats, tuple[Floats, Floats, Floats]]:
        nodes = self._fit.nodes()
        return nodes, self._fit.at_own_places(nodes)

    def _between_nodes(self, x: Floats, which: int) -> Floats:
        nodes, values = self._at_nodes[0], self._at_nodes[1][which]
        known = np.isfinite(values)
        if known.all() or not known.any():
            return np.interp(x, nodes, values)
        # A node with no fit must not take it from points that lie beside a sound one.
        is_near_known = np.interp(x, nodes, known) >= 0.5
        return np.where(is_near_known, np.interp(x, nodes[known], values[known]), np.nan)

    @cached_property
    def _weights(self) -> Floats:
        own = self._sample.weights
        return self._design_weights(self._sample.x) * (1 if own is None else own)

    @property
    def weights(self) -> Floats:
        """Each point's weight. Design weights are scaled so that a typical point has 1."""
        return self._for_each_point(self._weights)

    @cached_property
    def fitted(self) -> Floats:
        return self._for_each_point(self._between_nodes(self._sample.x, 0))

    @cached_property
    def leverage(self) -> Floats:
        return self._for_each_point(
            np.minimum(self._between_nodes(self._sample.x, 1) * self._weights, 1)
        )

    def leverage_at(self, x: Floats) -> Floats:
        """For some of the data's own x, without working out all the others."""
        return np.minimum(self._between_nodes(x, 1) * self._design_weights(x), 1)

    @cached_property
    def df(self) -> float:
        points = self._fit.points
        return float(np.nansum(self._between_nodes(points.x, 1) * points.weight))

    def equivalent_kernel(
        self, t: float, derivative: int = 0, at: ArrayLike | None = None
    ) -> Floats:
        """The weight of each y in the fit at `t`, so that the fit is their weighted sum.

        With `at`, only for points at those of the data's own x.
        """
        self._check_derivative(derivative)
        x = self._sample.x if at is None else as_floats("at", at)
        unit = self._fit.unit_weights(float(t), x, int(derivative))
        return (
            self._for_each_point(unit * self._weights)
            if at is None
            else unit * self._design_weights(x)
        )

    @property
    def bulk(self) -> tuple[float, float]:
        """Tukey's outer fences for x. Points beyond them are far out."""
        first, third = self._sample.quantile(0.25), self._sample.quantile(0.75)
        reach = _FAR_OUT_QUARTILE_RANGES * (third - first) or np.inf
        return first - reach, third + reach

    @cached_property
    def grid(self) -> Floats:
        """Points at which to draw the curve: evenly spread, and closer where the data needs it."""
        sample, points = self._sample, self._points
        even, step = np.linspace(sample.least, sample.greatest, _EVEN_GRID_POINTS, retstep=True)
        wanted = min(
            self._deviation / 3, (sample.quantile(0.9) - sample.quantile(0.1)) / 40 or np.inf
        )
        if step <= wanted:
            return even
        dense = points.x[points.cell_starts(wanted)]
        return np.union1d(even, dense[:: 1 + len(dense) // _MOST_GRID_POINTS])

    @property
    def _deviation(self) -> float:
        return self.bandwidth * KERNELS[self.kernel].deviation

    @cached_property
    def _noise(self) -> Noise:
        sample = self._sample
        # The variance needs far fewer points than a large sample has, except where they are sparse.
        if len(sample) > 100_000:
            is_outer = (sample.x < sample.quantile(0.01)) | (sample.x > sample.quantile(0.99))
            kept = np.flatnonzero(
                is_outer | (np.random.default_rng(0).random(len(sample)) < 50_000 / len(sample))
            )
            sample = replace(
                sample,
                x=sample.x[kept],
                y=sample.y[kept],
                weights=None if sample.weights is None else sample.weights[kept],
            )
        fit, unit, squares = (self._between_nodes(sample.x, which) for which in range(3))
        leverage = (
            unit
            * self._design_weights(sample.x)
            * (1 if sample.weights is None else sample.weights)
        )
        return Noise.of(
            sample, sample.y - fit, 1 - 2 * leverage + squares, self.grid, self._deviation
        )

    def band(self, level: float = 0.95, kind: str = "simultaneous", derivative: int = 0) -> Band:
        """A confidence band on `grid` that allows for unequal noise.

        The simultaneous band is for the true curve. It is centred on a fit of higher degree, whose
        bias is small, and widened to hold this one. The pointwise band shows variance alone.
        """
        check_level(level)
        check_choice("kind", kind, BAND_KINDS)
        t, fit, drawn = self.grid, self._fit, self.predict(self.grid, derivative)
        is_whole = kind == "simultaneous"
        if is_whole:
            fit = LocalFit(
                fit.points,
                self.bandwidth,
                self.degree + 1 + (self.degree - derivative + 1) % 2,
                self.kernel,
            )
        middle = fit.predict(t, derivative) if is_whole else drawn
        half = half_width(fit, self._noise, t, level, derivative, is_whole)
        scale = "curve" if derivative == 0 else "derivative"
        return Band(
            t,
            np.minimum(middle - half, drawn),
            np.maximum(middle + half, drawn),
            level,
            kind,
            scale,
        )

    def to_frame(self, level: float = 0.95, kind: str = "simultaneous") -> "pd.DataFrame":
        """A row for each point of `grid`: the curve, its band and slope, and the design density."""
        import pandas as pd

        band = self.band(level, kind)
        columns = {
            "x": band.x,
            "fit": self.predict(band.x),
            "lower": band.lower,
            "upper": band.upper,
        }
        slope = {"derivative": self.predict(band.x, 1)} if self.degree else {}
        return pd.DataFrame({**columns, **slope, "design_density": self.design_density(band.x)})

    def __repr__(self) -> str:
        weights = f", design weights f^{self.weight_exponent:g}" if self.weight_exponent else ""
        lines = [
            f"Local polynomial of degree {self.degree} through {self.n:,} points",
            f"  kernel    {self.kernel}, bandwidth {self.bandwidth:.4g}{weights}",
            f"  fit       {self.df:.1f} degrees of freedom",
        ]
        return "\n".join(lines + [f"  note      {note}" for note in self.notes])
