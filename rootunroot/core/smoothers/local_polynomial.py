"""Local polynomial smoothers, and the local average as their degree zero."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from rootunroot.core.arrays import Floats
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import NARROWEST_DEVIATION, GridPolynomial, bandwidth_by_risk
from rootunroot.errors import InputError, check_amount, check_choice

from .base import Smoothed, Smoother


@dataclass(frozen=True)
class LocalPolynomial(Smoother):
    """Local polynomial of `degree` 0 to 3, at a `bandwidth` in the data's units or chosen by Cp.

    At t it minimises sum K((T_k - t)/h) a_k (Y_k - sum_j b_j (T_k - t)^j)^2 and returns b_0, with
    design weights a_k (Einbeck, "Smoothing, Sampling, and Basu's elephants").

    >>> import rootunroot as ru
    >>> smoother = ru.LocalPolynomial(bandwidth=1.5, degree=2)
    >>> round(ru.estimate_counts([3, 9, 20, 31, 18, 7, 2, 1], range(9), smoother=smoother).df, 1)
    4.5
    """

    bandwidth: float | Literal["auto"] = "auto"
    degree: int = 1
    kernel: str = "gaussian"
    name: ClassVar[str] = "local-polynomial"
    label: ClassVar[str] = "local polynomial"
    amount: ClassVar[str] = "bandwidth"
    amount_help: ClassVar[str] = "Bandwidth: wider is smoother."

    @classmethod
    def amount_range(cls, scatter: Scatter) -> tuple[float, float]:
        return scatter.step * NARROWEST_DEVIATION, scatter.step * len(scatter) / 2

    def __post_init__(self) -> None:
        check_amount("bandwidth", self.bandwidth)
        check_choice("kernel", self.kernel, KERNELS)
        if self.degree not in range(4):
            raise InputError(f"degree must be 0, 1, 2 or 3; got {self.degree!r}.")

    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        degree, kernel, weights = int(self.degree), KERNELS[self.kernel], scatter.weights
        if self.bandwidth != "auto":
            bandwidth = self.bandwidth
        elif (degree, self.kernel) == (1, "gaussian"):
            bandwidth = scatter.step * scatter.linear_bandwidth
        else:
            bins = bandwidth_by_risk(
                scatter.roots, weights, scatter.periodic, scatter.risk, degree, kernel
            )
            bandwidth = scatter.step * bins
        weights = weights if design is None else weights * design
        hat = GridPolynomial(
            weights, max(bandwidth / scatter.step, 1e-3), degree, kernel, scatter.periodic
        )
        return Smoothed(replace(self, bandwidth=bandwidth), hat.apply(scatter.roots), hat)


@dataclass(frozen=True)
class Kernel(LocalPolynomial):
    """Local average of the roots, at a `bandwidth` in the data's units or chosen by Cp.

    >>> import rootunroot as ru
    >>> smoother = ru.Kernel(bandwidth=1, kernel="uniform")
    >>> ru.estimate_counts([3, 9, 20, 31], range(5), smoother=smoother).leverage.round(2)
    array([0.5 , 0.33, 0.33, 0.5 ])
    """

    degree: int = field(default=0, init=False, repr=False)
    name: ClassVar[str] = "kernel"
    label: ClassVar[str] = "kernel average"
