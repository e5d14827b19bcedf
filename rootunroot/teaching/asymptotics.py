"""The asymptotic bias and variance of a design-weighted local polynomial, from Einbeck's talk."""

from dataclasses import dataclass
from functools import cache
from math import factorial

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.kernels import KERNELS

_quadrature = cache(np.polynomial.legendre.leggauss)


@dataclass(frozen=True)
class Asymptotics:
    """For the `derivative` of a fit of this `degree`, at one interior point.

    A log slope is g'/g there: of the design density f, of the weights, or of the noise's deviation.
    """

    degree: int = 1
    derivative: int = 0
    kernel: str = "gaussian"

    def _moments(self, shift: int, power: int = 1, columns: int | None = None) -> Floats:
        """The matrix of int u^(i + j + shift) K(u)^power du."""
        shape = KERNELS[self.kernel]
        nodes, weights = _quadrature(200)
        u = shape.reach * np.concatenate([nodes - 1, nodes + 1]) / 2
        weights = shape.reach * np.tile(weights, 2) / 2
        heights = shape.height(u) / (weights @ shape.height(u))
        orders = (
            np.add.outer(np.arange(self.degree + 1), np.arange(columns or self.degree + 1)) + shift
        )
        return u ** orders[..., None] @ (weights * heights**power)

    def bias(
        self,
        bandwidth: float,
        next_derivatives: tuple[float, float],
        density_log_slope: float = 0,
        weight_log_slope: float = 0,
    ) -> float:
        """Equations (3) and (4). `next_derivatives` are the curve's of order degree + 1 and + 2."""
        p, j = self.degree, self.derivative
        inverse = np.linalg.inv(self._moments(0))
        first, second = (inverse @ self._moments(p + k, columns=1)[:, 0] for k in (1, 2))
        factor = factorial(j) / factorial(p + 1)
        if (p - j) % 2:
            return float(factor * first[j] * next_derivatives[0] * bandwidth ** (p + 1 - j))
        tilt = (second - inverse @ self._moments(1) @ first)[j] * (
            density_log_slope + weight_log_slope
        )
        terms = tilt * next_derivatives[0] + second[j] * next_derivatives[1] / (p + 2)
        return float(factor * terms * bandwidth ** (p + 2 - j))

    def variance(
        self,
        bandwidth: float,
        n: int,
        noise_variance: float,
        density: float,
        density_log_slope: float = 0,
        weight_log_slope: float = 0,
        noise_log_slope: float = 0,
    ) -> float:
        """Equations (6) and (7). For a symmetric kernel the second-order term comes to zero."""
        j, inverse = self.derivative, np.linalg.inv(self._moments(0))
        sandwich = inverse @ self._moments(0, power=2) @ inverse
        tilted = inverse @ self._moments(1)
        second_order = (2 * noise_log_slope + 2 * weight_log_slope + density_log_slope) * (
            inverse @ self._moments(1, power=2) @ inverse
        ) - (weight_log_slope + density_log_slope) * (tilted @ sandwich + sandwich @ tilted.T)
        size = factorial(j) ** 2 * noise_variance / (density * n * bandwidth ** (1 + 2 * j))
        return float((sandwich + bandwidth * second_order)[j, j] * size)
