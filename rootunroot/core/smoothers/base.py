"""What a smoother is, and what it returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Protocol

from rootunroot.core.arrays import Floats
from rootunroot.core.density.scatter import Scatter


class Hat(Protocol):
    """How a fit responds to its roots: the hat matrix, without the matrix."""

    @property
    def leverage(self) -> Floats:
        """The diagonal."""

    def apply(self, values: Floats) -> Floats:
        """The response to each row of `values`."""

    def covariance(self, noise: Floats) -> Floats:
        """The variance of each fitted value, for independent noise with these variances."""


@dataclass(frozen=True)
class Smoothed:
    smoother: "Smoother"
    """The smoother with its amount filled in."""
    fitted: Floats
    hat: Hat
    knots: Floats | None = None
    mixture: dict[str, float] | None = None


class Smoother(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    """As it reads in a sentence."""
    amount: ClassVar[str] = ""
    """The parameter that sets how much is smoothed, if there is one."""
    amount_help: ClassVar[str] = ""
    takes_design_weights: ClassVar[bool] = True
    wants_finer_bins: ClassVar[bool] = False

    @classmethod
    def amount_range(cls, scatter: Scatter) -> tuple[float, float]:
        """The amounts that give hardly any smoothing, and nearly the most."""
        raise TypeError(f"The {cls.name} smoother has no amount.")

    @abstractmethod
    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        """Fit the roots. An automatic amount is chosen without the `design` weights."""
