"""The members of the mixture, and how their weights follow from their fits.

This is exponential weighting on an estimate of risk (Leung and Barron, 2006):

    log weight = head start - sharpness * sqrt(pilot's df) * (misfit + cost * df)

Where the sample shows little detail the members are averaged broadly, and where it shows much the
best one stands out.
"""

from collections.abc import Callable

import numpy as np

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit, shares
from .constants import SHARPNESS, TERMS
from .formulas import decaying_formulas, simple_formulas
from .humps import normal_humps
from .jumps import smooth_with_jumps
from .single_peak import EXPONENTIAL_POWER, STUDENT
from .splines import PSpline
from .steps import flat_steps

MEMBERS: dict[str, Callable[[BinnedSample], MemberFit | None]] = {
    "simple formulas": simple_formulas,
    "decaying formulas": decaying_formulas,
    "heavy-tailed peak": STUDENT.fit,
    "pointed or flat peak": EXPONENTIAL_POWER.fit,
    "normal humps": normal_humps,
    "flat steps": flat_steps,
    "smooth with jumps": smooth_with_jumps,
    "root spline": PSpline(scale="root", nearby=0.08, rounds=5).fit,
    "adaptive log spline": PSpline(scale="log", nearby=0.008, rounds=12).fit,
}
"""Each member by name. One that does not suit a sample returns None."""


def fit_members(sample: BinnedSample) -> dict[str, MemberFit]:
    """Each member that suits the sample, scaled to account for every arrival."""
    fits = {}
    for name, member in MEMBERS.items():
        fit = member(sample)
        if fit is not None and 0 < fit.rate @ sample.exposure < np.inf:
            fits[name] = MemberFit(sample.rescaled(fit.rate), fit.leverage)
    return fits


def misfits_and_dfs(sample: BinnedSample, fits: dict[str, MemberFit]) -> tuple[Floats, Floats]:
    """Each member's log-likelihood, negated, and its degrees of freedom."""
    misfits = -sample.log_likelihood(np.array([fit.rate for fit in fits.values()]))
    return misfits, np.array([fit.leverage.sum() for fit in fits.values()])


def member_shares(sample: BinnedSample, fits: dict[str, MemberFit]) -> Floats:
    """The weight of each of `fits`."""
    misfits, dfs = misfits_and_dfs(sample, fits)
    head_starts = np.array([TERMS[name].head_start for name in fits])
    costs = np.array([TERMS[name].cost_per_df for name in fits])
    return shares(head_starts - SHARPNESS * np.sqrt(sample.pilot_df) * (misfits + costs * dfs))


def weighted_average(fits: dict[str, MemberFit], weights: Floats) -> MemberFit:
    """The rates and the leverages of `fits`, averaged."""
    return MemberFit(
        weights @ [fit.rate for fit in fits.values()],
        weights @ [fit.leverage for fit in fits.values()],
    )
