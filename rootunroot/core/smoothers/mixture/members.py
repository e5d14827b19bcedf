"""The members of the mixture, and how their weights follow from their fits.

Each member's risk is estimated as misfit + cost * df. With its excess over the least of them,

    weight = exp(head start) / (1 + excess) ** sharpness

A power falls faster than an exponential at first, and slower later. So the best member has a clear
lead on a plain shape, and yet the others keep a say on a rough one, where none of them is right.
"""

from collections.abc import Callable

import numpy as np

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit, shares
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
    terms = [sample.tuning.terms[name] for name in fits]
    head_starts = np.array([term.head_start for term in terms])
    costs = np.array([term.cost_per_df for term in terms])
    risks = misfits + costs * dfs
    return shares(head_starts - sample.tuning.sharpness * np.log1p(risks - risks.min()))


def weighted_average(fits: dict[str, MemberFit], weights: Floats) -> MemberFit:
    """The rates and the leverages of `fits`, averaged."""
    return MemberFit(
        weights @ [fit.rate for fit in fits.values()],
        weights @ [fit.leverage for fit in fits.values()],
    )
