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


SHARPNESS = 0.078
TERMS = {
    "simple formulas": Terms(head_start=0.0, cost_per_df=2.99),
    "decaying formulas": Terms(head_start=-2.6, cost_per_df=1.56),
    "heavy-tailed peak": Terms(head_start=-2.1, cost_per_df=2.34),
    "pointed or flat peak": Terms(head_start=-2.2, cost_per_df=2.37),
    "normal humps": Terms(head_start=-2.3, cost_per_df=2.19),
    "flat steps": Terms(head_start=-3.2, cost_per_df=1.64),
    "smooth with jumps": Terms(head_start=-3.5, cost_per_df=1.85),
    "root spline": Terms(head_start=-2.1, cost_per_df=1.63),
    "adaptive log spline": Terms(head_start=-4.2, cost_per_df=1.76),
}
DETAIL_WEIGHTS = DetailWeights(
    baseline=0.69,
    power_nearby=2.23,
    power_overall=0.86,
    width=0.69,
    df=2.10,
    arrivals=-0.86,
)
