"""Block James-Stein shrinkage of wavelet coefficients (Cai, 1999; Cai and Silverman, 2001)."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log, log2
from typing import ClassVar, Literal

import numpy as np
import pywt

from rootunroot.core.arrays import Floats, Ints
from rootunroot.core.density.scatter import Scatter
from rootunroot.errors import InputError, check_amount, check_choice

from .base import Hat, Smoothed, Smoother
from .spline import Spline

RULES = ("neighblock", "blockjs")
JAMES_STEIN = 4.50524  # the root of x - ln x = 3

_LEAST_RATE = 1.0  # Sparser bins are too skewed to trust their smaller variance.


@dataclass(frozen=True)
class Wavelet(Smoother):
    """A block of L coefficients is multiplied by max(0, 1 - threshold L variance / their squares).

    `rule` "blockjs" judges each block by itself, and "neighblock" with its neighbours. `wavelet` is
    any orthogonal wavelet of PyWavelets, such as "sym8", "sym10", "db4" or "haar".

    >>> import rootunroot as ru
    >>> fit = ru.estimate_counts([10] * 64 + [90] * 64, range(129), smoother=ru.Wavelet("haar"))
    >>> print(fit.rate([60.0, 68.0]).round())
    [10. 90.]
    """

    wavelet: str = "sym8"
    rule: str = "neighblock"
    threshold: float | Literal["auto"] = "auto"
    name: ClassVar[str] = "wavelet"
    label: ClassVar[str] = "wavelet shrinkage"
    amount: ClassVar[str] = "threshold"
    amount_help: ClassVar[str] = "Threshold: higher keeps less detail."
    takes_design_weights: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_choice("rule", self.rule, RULES)
        check_amount("threshold", self.threshold)
        if self.wavelet not in pywt.wavelist(kind="discrete") or not self.wavelet.startswith(
            ("haar", "db", "sym", "coif")
        ):
            raise InputError(
                f"wavelet must be haar, dbN, symN or coifN, such as sym8; got {self.wavelet!r}."
            )

    @classmethod
    def amount_range(cls, scatter: Scatter) -> tuple[float, float]:
        return 0.1, 100

    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        threshold = JAMES_STEIN if self.threshold == "auto" else self.threshold
        # Where exposure jumps, what a spline leaves is rescaled to equal noise and shrunk instead.
        pilot = None if scatter.nearly_even else Spline().smooth(scatter)
        scale = np.ones(len(scatter)) if pilot is None else np.sqrt(scatter.weights)
        values = (scatter.roots - (0 if pilot is None else pilot.fitted)) * scale
        noise = scatter.variance(_LEAST_RATE / np.maximum(scatter.weights, 1e-12)) * scale**2

        transform = _Transform(len(scatter), self.wavelet, scatter.periodic)
        factors = [np.ones(transform.coarse)]
        for details in transform.forward(values)[1:]:
            frequency = len(details) * len(scatter) / len(transform.source)
            variance = np.maximum(
                noise[transform.source].reshape(len(details), -1).mean(axis=1), 1e-3
            )
            variance *= scatter.dispersion_near(1.5 * frequency)
            factors.append(block_factors(details, threshold * variance, len(scatter), self.rule))
        hat: Hat = _Shrinkage(transform, factors)
        if pilot is not None:
            hat = _AfterPilot(pilot.hat, hat, scale)
        return Smoothed(replace(self, threshold=threshold), hat.apply(scatter.roots), hat)


def block_factors(details: Floats, least_square: Floats, bins: int, rule: str) -> Floats:
    """Each coefficient's factor. `least_square` is the threshold times its noise variance."""
    length = max(1, floor(log(bins) / (1 if rule == "blockjs" else 2)))
    margin = 0 if rule == "blockjs" else max(1, length // 2)
    windows = np.arange(0, len(details), length)[:, None] + np.arange(-margin, length + margin)
    squares, least = (v.take(windows, mode="wrap").sum(axis=1) for v in (details**2, least_square))
    return np.repeat(1 - least / np.maximum(squares, least), length)[: len(details)]


class _Transform:
    """The orthogonal transform of the bins, reflected or wrapped out to a power of two."""

    def __init__(self, bins: int, wavelet: str, periodic: bool) -> None:
        self.bins, self.wavelet = bins, pywt.Wavelet(wavelet)
        is_ready = periodic and bins.bit_count() == 1
        length = bins if is_ready else 1 << (2 * bins - 1).bit_length()
        self.start = (length - bins) // 2
        padding = (self.start, length - bins - self.start)
        self.source: Ints = np.pad(np.arange(bins), padding, "wrap" if periodic else "symmetric")
        last_kept_level = floor(log2(log(bins))) + 1
        self.coarse = min(2 ** (last_kept_level + 1 + round(log2(length / bins))), length // 2)

    def forward(self, values: Floats) -> list[Floats]:
        smooth, levels = values[..., self.source], []
        while smooth.shape[-1] > self.coarse:
            smooth, details = pywt.dwt(smooth, self.wavelet, "periodization")
            levels.append(details)
        return [smooth, *reversed(levels)]

    def inverse(self, levels: list[Floats]) -> Floats:
        return pywt.waverec(levels, self.wavelet, "periodization")


class _Shrinkage:
    """The fit as a linear map, with the factors frozen."""

    def __init__(self, transform: _Transform, factors: list[Floats]) -> None:
        self._transform, self._factors = transform, factors

    def apply(self, values: Floats) -> Floats:
        transform = self._transform
        shrunk = [
            f * level for f, level in zip(self._factors, transform.forward(values), strict=True)
        ]
        return transform.inverse(shrunk)[..., transform.start :][..., : transform.bins]

    def _diagonal(self, factors: list[Floats]) -> Floats:
        """sum_jk factor_jk psi_jk(t) psi_jk(s), over each place s that holds a copy of bin t."""
        transform = self._transform
        length, diagonal = len(transform.source), np.zeros(transform.bins)
        copy, own = np.arange(length), transform.source + transform.start
        apart = np.minimum((copy - own) % length, (own - copy) % length)
        for level, factor in enumerate(factors):
            if not factor.any():
                continue
            unit = [np.zeros_like(other) for other in factors]
            unit[level][0] = 1
            psi, stride = transform.inverse(unit), length // len(factor)
            span = min(transform.wavelet.dec_len + 2, len(factor))
            near = apart <= span * stride
            shifts = (own[near] // stride - span // 2)[:, None] + np.arange(span)
            terms = factor.take(shifts, mode="wrap")
            for place in (own, copy):
                terms *= psi.take(place[near, None] - stride * shifts, mode="wrap")
            diagonal += np.bincount(transform.source[near], terms.sum(axis=1), transform.bins)
        return diagonal

    @cached_property
    def leverage(self) -> Floats:
        return self._diagonal(self._factors)

    def covariance(self, noise: Floats) -> Floats:
        return noise * self._diagonal([factor**2 for factor in self._factors])


class _AfterPilot:
    """A pilot fit plus a smooth of its rescaled residuals. Leverages combine as for projections."""

    def __init__(self, pilot: Hat, rest: Hat, scale: Floats) -> None:
        self._pilot, self._rest, self._scale = pilot, rest, scale

    def apply(self, values: Floats) -> Floats:
        first = self._pilot.apply(values)
        second = self._rest.apply((values - first) * self._scale)
        return first + second / np.where(self._scale > 0, self._scale, np.inf)

    @cached_property
    def leverage(self) -> Floats:
        return np.maximum(self._pilot.leverage, self._rest.leverage) * (self._scale > 0)

    def covariance(self, noise: Floats) -> Floats:
        return np.maximum(self._pilot.covariance(noise), self._rest.covariance(noise))
