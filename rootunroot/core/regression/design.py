"""The design density: how densely the x lie."""

from functools import cached_property

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.density.estimate import estimate
from rootunroot.core.density.fit import Fit

from .groups import Points, Sample
from .windows import LocalFit, kernel_sums

DESIGNS = ("kernel", "root-unroot")


def reference_bandwidth(sample: Sample) -> float:
    """Silverman's rule."""
    quartile_spread = (sample.quantile(0.75) - sample.quantile(0.25)) / 1.349
    spread = min(float(sample.glimpse.std()), quartile_spread or np.inf)
    return 0.9 * (spread or sample.greatest - sample.least) * len(sample) ** -0.2


class DesignDensity:
    """Positive at every x_i: the kernel estimate by nature, the root-unroot estimate by a floor."""

    def __init__(self, sample: Sample, points: Points, kind: str, bandwidth: float) -> None:
        self._sample, self.kind, self.bandwidth = sample, kind, bandwidth
        self._local = LocalFit(points, bandwidth, 0, "gaussian")

    @cached_property
    def _root_unroot(self) -> Fit:
        return estimate(self._sample.x)

    def __call__(self, t: Floats) -> Floats:
        if self.kind == "root-unroot":
            floor = min(0.01, 1 / len(self._sample)) / (self._sample.greatest - self._sample.least)
            return np.maximum(self._root_unroot.pdf(t), floor)
        points = self._local.points_for(len(t))
        sums = kernel_sums(points, points.weight, t, self.bandwidth)
        return sums / (points.weight.sum() * self.bandwidth * np.sqrt(2 * np.pi))

    @cached_property
    def _at_nodes(self) -> tuple[Floats, Floats]:
        nodes = self._local.nodes()
        return nodes, self(nodes)

    def at_data(self, x: Floats) -> Floats:
        """Quick for many x, which must be the data's own."""
        return self(x) if self.kind == "root-unroot" else np.interp(x, *self._at_nodes)
