"""The cubic smoothing spline at equal weights, where one transform serves every penalty.

Reinsch's form of the fit is y - p Q (R + p Q'Q)^-1 Q'y, for the penalty p, the second differences
Q' and a tridiagonal R. Round a circle, the Fourier basis diagonalises it. On an interval the sine
basis does so but for one rank-one term in the symmetric half and one in the antisymmetric half,
which the Sherman-Morrison formula removes. Both are exact.
"""

import numpy as np
from scipy.fft import dst, irfft, rfft

from ..arrays import Floats


class CircleSpline:
    """Fits of `size` periodic values, at each of `penalties`."""

    def __init__(self, size: int, penalties: Floats) -> None:
        frequencies = np.arange(size // 2 + 1)
        curvature = 4 * np.sin(np.pi * frequencies / size) ** 2
        copies = np.where((frequencies == 0) | (2 * frequencies == size), 1, 2)
        self._gain = 1 / (1 + penalties[:, None] * (curvature**2 / (1 - curvature / 6)))
        self._lost_power = (1 - self._gain) ** 2 * (copies / size)
        self.df: Floats = self._gain @ copies

    def residual_squares(self, y: Floats) -> Floats:
        return self._lost_power @ np.abs(rfft(y)) ** 2

    def fit(self, y: Floats) -> Floats:
        """The fit at the first penalty."""
        return irfft(self._gain[0] * rfft(y), len(y))


class IntervalSpline:
    """Natural spline fits of `size` values, at each of `penalties`."""

    def __init__(self, size: int, penalties: Floats) -> None:
        half_angles = np.arange(1, size - 1) * (np.pi / 2 / (size - 1))
        squared_sines = np.sin(half_angles) ** 2
        curvature = 4 * squared_sines
        mass = 1 - curvature / 6
        corner = 4 * np.sqrt(squared_sines * (1 - squared_sines) / (size - 1))
        self._corners = np.zeros((2, size - 2))
        self._corners[0, ::2], self._corners[1, 1::2] = corner[::2], corner[1::2]
        squares = (self._corners**2).T

        inverse = 1 / (mass + penalties[:, None] * curvature**2)
        self._gain = penalties[:, None] * inverse
        self._denominators = 1 + self._gain @ squares
        self._lost_power = (self._gain * curvature) ** 2
        self._corner_power = 1 + self._lost_power @ squares
        kept = inverse * mass
        corrections = (kept * self._gain) @ squares / self._denominators
        self.df: Floats = 2 + kept.sum(axis=1) - corrections.sum(axis=1)

    def _coefficients(self, y: Floats) -> tuple[Floats, Floats]:
        """Sine coefficients of Q'y, and each penalty's two Sherman-Morrison multiples."""
        sines = dst(y[2:] - 2 * y[1:-1] + y[:-2], type=1, norm="ortho")
        return sines, self._gain @ (self._corners * sines).T / self._denominators

    def residual_squares(self, y: Floats) -> Floats:
        sines, multiples = self._coefficients(y)
        cross = self._lost_power @ (self._corners * sines).T
        corrections = multiples * (multiples * self._corner_power - 2 * cross)
        return self._lost_power @ sines**2 + corrections.sum(axis=1)

    def fit(self, y: Floats) -> Floats:
        """The fit at the first penalty."""
        sines, multiples = self._coefficients(y)
        bends = dst(self._gain[0] * (sines - multiples[0] @ self._corners), type=1, norm="ortho")
        return y - np.convolve(bends, (1.0, -2.0, 1.0))


def even_spline(size: int, periodic: bool, penalties: Floats) -> CircleSpline | IntervalSpline:
    return (CircleSpline if periodic else IntervalSpline)(size, penalties)
