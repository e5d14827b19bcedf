"""The asymptotic bias and variance of a design-weighted local polynomial, from Einbeck's talk.

The equations' numbers are those of Einbeck (2009), Smoothing, sampling, and Basu's elephants.
Einbeck and Augustin (2009), Statistica Sinica 19, has the proofs.
"""

from dataclasses import dataclass
from functools import cache
from math import factorial

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.kernels import KERNELS

_NODES = 200  # on each side of 0, where some kernels have a corner
_quadrature = cache(np.polynomial.legendre.leggauss)


@dataclass(frozen=True)
class Asymptotics:
    """For the `derivative` of a fit of this `degree`, at one interior point.

    A log slope is g'/g there: of the design density f, of the weights, or of the noise's deviation.

    Attributes:
        degree: Of the local polynomial, p.
        derivative: The order of the derivative that is estimated, j.
        kernel: The name of a kernel of `rootunroot.smooth`.
    """

    degree: int = 1
    derivative: int = 0
    kernel: str = "gaussian"

    def _moments(self, shift: int, power: int = 1, columns: int | None = None) -> Floats:
        """The matrix of int u^(i + j + shift) K(u)^power du."""
        shape = KERNELS[self.kernel]
        nodes, weights = _quadrature(_NODES)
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
        """The leading bias. `next_derivatives` are the curve's of order p + 1 and p + 2.

        Where p - j is odd it is a multiple of m^(p+1) h^(p+1-j), whatever the weights: equation
        (3). Where it is even, equation (4) has h^(p+2-j) times one term in m^(p+2) and one in
        (a'/a + f'/f) m^(p+1), which the weights a = 1/f remove.
        """
        p = self.degree
        j = self.derivative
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
        """The variance, (S^-1 S* S^-1 + h V)_jj (j!)^2 sigma^2 / (f n h^(1+2j)): equation (6).

        S and S* hold the moments of the kernel and of its square. The weights enter only V, of
        equation (7), whose part comes to zero for a symmetric kernel.
        """
        j = self.derivative
        inverse = np.linalg.inv(self._moments(0))
        sandwich = inverse @ self._moments(0, power=2) @ inverse
        tilted = inverse @ self._moments(1)
        noise_tilt = 2 * noise_log_slope + 2 * weight_log_slope + density_log_slope
        design_tilt = weight_log_slope + density_log_slope
        second_order = noise_tilt * (inverse @ self._moments(1, power=2) @ inverse)
        second_order -= design_tilt * (tilted @ sandwich + sandwich @ tilted.T)
        size = factorial(j) ** 2 * noise_variance / (density * n * bandwidth ** (1 + 2 * j))
        return float((sandwich + bandwidth * second_order)[j, j] * size)
