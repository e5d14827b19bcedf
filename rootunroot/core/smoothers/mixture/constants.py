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
        height: The rate here over the mean rate (log). Roughness grows with the rate.
        width: The band's width as a share of the axis (log). Broad detail is commoner than fine.
        df: The degrees of freedom of the members' average (log). Detail comes with more detail.
        arrivals: Their number (log). In a large sample, real detail would have shown itself.
    """

    baseline: float
    power_nearby: float
    power_overall: float
    height: float
    width: float
    df: float
    arrivals: float


SHARPNESS = 0.075
SQUARED_ERROR_SHARE = 0.00
TERMS = {
    "simple formulas": Terms(head_start=1.9, cost_per_df=2.71),
    "decaying formulas": Terms(head_start=-0.2, cost_per_df=1.74),
    "heavy-tailed peak": Terms(head_start=-0.1, cost_per_df=1.99),
    "pointed or flat peak": Terms(head_start=-0.3, cost_per_df=2.08),
    "normal humps": Terms(head_start=-0.1, cost_per_df=2.09),
    "flat steps": Terms(head_start=2.1, cost_per_df=1.87),
    "smooth with jumps": Terms(head_start=-1.2, cost_per_df=1.80),
    "root spline": Terms(head_start=0.0, cost_per_df=1.59),
    "adaptive log spline": Terms(head_start=-2.2, cost_per_df=1.69),
}
DETAIL_WEIGHTS = DetailWeights(
    baseline=-2.41,
    power_nearby=2.81,
    power_overall=1.04,
    height=0.70,
    width=0.92,
    df=2.32,
    arrivals=-0.56,
)
