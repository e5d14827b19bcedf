"""Every constant of the mixture that was fitted to data, as `python -m benchmarks tune` prints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Terms:
    """What a member's log weight is made of, besides its misfit.

    Attributes:
        head_start: Its log weight before any data is seen.
        cost_per_df: What each degree of freedom adds to its misfit. That is 1 for a fixed linear
            fit, and more for a member that chooses its own form.
    """

    head_start: float
    cost_per_df: float


@dataclass(frozen=True)
class DetailWeights:
    """What each clue adds to the log odds of keeping a band of the residuals.

    Attributes:
        baseline: The log odds when every other clue is 0.
        power_nearby: The band's power round this bin, over that of noise (log).
        power_overall: All the bands' power beyond noise, in standard errors (asinh).
        width: The band's width as a share of the axis (log). Broad detail is commoner than fine.
        df: The degrees of freedom of the members' average (log). Detail comes with more detail.
        arrivals: Their number (log). In a large sample, real detail would have shown itself.
    """

    baseline: float
    power_nearby: float
    power_overall: float
    width: float
    df: float
    arrivals: float


SHARPNESS = 0.081
TERMS = {
    "simple formulas": Terms(head_start=0.0, cost_per_df=2.93),
    "decaying formulas": Terms(head_start=-2.8, cost_per_df=1.34),
    "heavy-tailed peak": Terms(head_start=-2.0, cost_per_df=2.37),
    "pointed or flat peak": Terms(head_start=-2.1, cost_per_df=2.40),
    "normal humps": Terms(head_start=-2.4, cost_per_df=2.16),
    "flat steps": Terms(head_start=-3.2, cost_per_df=1.71),
    "smooth with jumps": Terms(head_start=-3.3, cost_per_df=1.92),
    "root spline": Terms(head_start=-2.2, cost_per_df=1.60),
    "adaptive log spline": Terms(head_start=-4.0, cost_per_df=1.81),
}
DETAIL_WEIGHTS = DetailWeights(
    baseline=0.78,
    power_nearby=2.07,
    power_overall=0.84,
    width=0.70,
    df=2.12,
    arrivals=-0.86,
)
