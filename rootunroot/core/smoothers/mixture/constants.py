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
        at_an_end: 1 at an end, and a half at the band's width from it. Values pile up at limits.
    """

    baseline: float
    power_nearby: float
    power_overall: float
    width: float
    df: float
    arrivals: float
    at_an_end: float


@dataclass(frozen=True)
class Tuning:
    """One set of constants. See members.py and detail.py for how they are used."""

    sharpness: float
    terms: dict[str, Terms]
    detail: DetailWeights


# Ties show that the points were measured or recorded, and such columns seldom follow a formula.
# So samples with ties get constants that were fitted mostly to real columns.
WITHOUT_TIES = Tuning(
    sharpness=2.20,
    terms={
        "simple formulas": Terms(head_start=0.0, cost_per_df=2.02),
        "decaying formulas": Terms(head_start=-1.5, cost_per_df=2.09),
        "heavy-tailed peak": Terms(head_start=-2.8, cost_per_df=1.88),
        "pointed or flat peak": Terms(head_start=-1.2, cost_per_df=2.53),
        "normal humps": Terms(head_start=-0.9, cost_per_df=2.42),
        "flat steps": Terms(head_start=-3.2, cost_per_df=1.62),
        "smooth with jumps": Terms(head_start=-2.5, cost_per_df=2.13),
        "root spline": Terms(head_start=-3.2, cost_per_df=1.58),
        "adaptive log spline": Terms(head_start=-4.4, cost_per_df=1.95),
    },
    detail=DetailWeights(
        baseline=0.92,
        power_nearby=2.69,
        power_overall=1.28,
        width=0.36,
        df=3.18,
        arrivals=-1.58,
        at_an_end=1.71,
    ),
)
WITH_TIES = Tuning(
    sharpness=1.15,
    terms={
        "simple formulas": Terms(head_start=0.0, cost_per_df=1.62),
        "decaying formulas": Terms(head_start=-1.7, cost_per_df=1.59),
        "heavy-tailed peak": Terms(head_start=-2.7, cost_per_df=1.17),
        "pointed or flat peak": Terms(head_start=-2.1, cost_per_df=1.13),
        "normal humps": Terms(head_start=-1.5, cost_per_df=2.02),
        "flat steps": Terms(head_start=-3.2, cost_per_df=1.49),
        "smooth with jumps": Terms(head_start=-1.7, cost_per_df=1.58),
        "root spline": Terms(head_start=-1.5, cost_per_df=1.32),
        "adaptive log spline": Terms(head_start=-1.8, cost_per_df=1.42),
    },
    detail=DetailWeights(
        baseline=-1.25,
        power_nearby=2.59,
        power_overall=0.63,
        width=0.07,
        df=1.52,
        arrivals=-0.75,
        at_an_end=2.30,
    ),
)
