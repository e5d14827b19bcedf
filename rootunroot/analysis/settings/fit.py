"""The choices that turn arrivals into a fitted curve, whether made on a page or a command line."""

from dataclasses import dataclass, fields, replace

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.density.fit import Fit
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.smoothers import smoother_class
from rootunroot.core.smoothers.base import Smoother
from rootunroot.core.weights import weight_exponent
from rootunroot.errors import InputError, is_number

INTERVALS = (15, 30, 60)
OPTIONS = ("degree", "kernel", "wavelet", "rule")
"""Settings that only some smoothers take."""


@dataclass(frozen=True)
class FitSettings:
    bins: int | None = None
    smoother: str = "auto"
    amount: float | None = None
    """The smoother's own measure, such as degrees of freedom. Clock bandwidths are in minutes."""
    degree: int = 1
    kernel: str = "gaussian"
    wavelet: str = "sym8"
    rule: str = "neighblock"
    weights: str | float = "none"
    unroot: str = "exact"
    band: str = "simultaneous"
    level: float = 0.95
    minutes: int | None = 30
    """Show arrivals per this many minutes; None shows the density."""

    def __post_init__(self) -> None:
        if self.amount is not None and not (is_number(self.amount) and self.amount >= 0):
            raise InputError(
                "The amount of smoothing must be a number above zero. Clear it for automatic."
            )
        if self.minutes not in (None, *INTERVALS):
            raise InputError(f"The interval must be one of {INTERVALS} minutes.")

    @property
    def smoother_class(self) -> type[Smoother]:
        return smoother_class(self.smoother, weighted=weight_exponent(self.weights) != 0)

    def takes(self, parameter: str) -> bool:
        """Whether the chosen smoother has this parameter."""
        return any(f.name == parameter and f.init for f in fields(self.smoother_class))  # type: ignore[arg-type]

    @property
    def takes_weights(self) -> bool:
        return smoother_class(self.smoother, weighted=True).takes_design_weights

    @property
    def adjustable(self) -> "FitSettings":
        """These settings or, for the mixture, the spline that setting an amount switches to."""
        kind = self.smoother_class
        return replace(self, smoother=kind.name if kind.amount else "spline")

    def scatter(self, arrivals: Arrivals) -> Scatter:
        return arrivals.scatter(self.bins or "auto", self.smoother_class.wants_finer_bins)

    def amount_scale(self, arrivals: Arrivals) -> float:
        """The amount as shown, for each unit of the smoother's own."""
        is_clock = arrivals.layout.kind != "numbers"
        return 60.0 if is_clock and self.smoother_class.amount == "bandwidth" else 1.0

    def smoother_for(self, arrivals: Arrivals) -> Smoother:
        kind = self.smoother_class
        parameters = {name: getattr(self, name) for name in OPTIONS if self.takes(name)}
        if self.amount is not None:
            if not kind.amount:
                raise InputError("The automatic mixture has no amount to set. Choose a smoother.")
            parameters[kind.amount] = self.amount / self.amount_scale(arrivals)
        return kind(**parameters)

    def estimate(self, arrivals: Arrivals) -> Fit:
        bins = "auto" if self.bins is None else self.bins
        return arrivals.estimate(
            bins, self.smoother_for(arrivals), self.weights, unroot=self.unroot
        )
