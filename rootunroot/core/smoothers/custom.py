"""A user's own regression estimator, f(centers, roots) -> fitted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, as_floats
from rootunroot.core.density.scatter import Scatter
from rootunroot.errors import InputError

from .base import Smoothed, Smoother

SmootherFunction = Callable[[Floats, Floats], ArrayLike]

_NUDGE = 1e-4  # The roots' noise is 1/2.
_MOST_PROBES = 1024  # Each costs a call of the function.


@dataclass(frozen=True)
class Custom(Smoother):
    """What a function given as `smoother` becomes. Its leverages come from finite differences.

    Attributes:
        function: Takes the observed bins' centres and roots, and returns a fitted root for each.
    """

    function: SmootherFunction
    name: ClassVar[str] = "custom"
    label: ClassVar[str] = "custom smoother"
    takes_design_weights: ClassVar[bool] = False

    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        """Call the function. Design weights are not taken."""
        hat = _Probed(self.function, scatter)
        return Smoothed(self, hat.fitted, hat)


class _Probed:
    """The derivative of a function's fit with respect to the roots, by finite differences."""

    def __init__(self, function: SmootherFunction, scatter: Scatter) -> None:
        self._function = function
        self._scatter = scatter
        self._centers = scatter.data.axis.centers(len(scatter))
        self.fitted = self._call(scatter.roots)

    def _call(self, roots: Floats) -> Floats:
        observed = self._scatter.observed
        scale = self._scatter.talk_scale
        answer = as_floats(
            "The smoother's result",
            self._function(self._centers[observed], roots[observed] * scale),
        )
        if answer.shape != (self._scatter.size,) or not np.isfinite(answer).all():
            raise InputError(
                f"The smoother must return one finite value for each of the {self._scatter.size} "
                f"centers; it returned shape {answer.shape} with "
                f"{np.count_nonzero(~np.isfinite(answer))} values that are not finite.",
                "smoother",
            )
        fitted = np.zeros(len(roots))
        fitted[observed] = answer / scale
        return fitted

    def _response(self, direction: Floats) -> Floats:
        return (self._call(self._scatter.roots + _NUDGE * direction) - self.fitted) / _NUDGE

    def apply(self, values: Floats) -> Floats:
        return np.apply_along_axis(self._response, -1, values)

    def _probes(self) -> Iterator[Floats]:
        """One bin at a time. With very many, distant bins share a probe, under random signs."""
        size = len(self._scatter)
        signs = np.random.default_rng(0).choice([-1.0, 1.0], size)
        for first in range(min(size, _MOST_PROBES)):
            probe = np.zeros(size)
            probe[first::_MOST_PROBES] = signs[first::_MOST_PROBES]
            yield probe

    @cached_property
    def leverage(self) -> Floats:
        return sum((probe * self._response(probe) for probe in self._probes()), np.zeros(1))

    def covariance(self, noise: Floats) -> Floats:
        deviation = np.sqrt(noise)
        return sum(
            (self._response(probe * deviation) ** 2 for probe in self._probes()), np.zeros(1)
        )
