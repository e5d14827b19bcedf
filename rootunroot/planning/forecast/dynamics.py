"""How a day's scores follow from yesterday's, the past week's and the day of the month."""

from dataclasses import dataclass

import numpy as np

from rootunroot.core.arrays import Floats, Ints

_PAST_WEEK = 6  # open days
_MEMORY = 0.93  # of the slow level, for each open day

# Coefficients of yesterday, the past week and the slow level lean on these, in the volume and in
# the scores for shape. Those of the month's start and end lean on zero.
_PRIOR = {"volume": (0.35, 0.2, 0.25), "shape": (0.15, 0.15, 0.35)}
_PRIOR_DEVIATION = 0.12
_MONTH_DAYS = 2.0  # The month's effects lean on zero as hard as this many days would.


def month_terms(days: Ints) -> Floats:
    """The first days of a month, fading over a week, and its last days."""
    dates = days.astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    since, until = (dates - months).astype(float), ((months + 1) - dates).astype(float) - 1
    return np.column_stack([np.exp(-since / 3), np.exp(-until / 1.5)])


def _lags(scores: Floats) -> Floats:
    """For each day and the next to come: yesterday, the past week's mean, and the slow level."""
    ago = np.arange(len(scores) + 1)[:, None] - np.arange(len(scores))
    weights = np.array(
        [ago == 1, (ago >= 1) & (ago <= _PAST_WEEK), (ago >= 1) * _MEMORY ** np.abs(ago)],
        dtype=float,
    )
    weights /= np.maximum(weights.sum(axis=2, keepdims=True), [[[1]], [[3]], [[6]]])
    return weights @ scores


@dataclass(frozen=True, eq=False)
class Dynamics:
    departures: Floats
    """Recent usual days' scores, less the month's effects."""
    month: Floats
    month_mean: Floats
    carry: Floats
    """Three lags x scores."""
    covariance: Floats
    """Of the scores' errors one day ahead."""

    @classmethod
    def of(cls, days: Ints, scores: Floats, weights: Floats) -> "Dynamics":
        """`weights` are the days' relative volumes: a quiet weekend says little."""
        days, scores, weights = days[-400:], scores[-400:], weights[-400:]
        terms = month_terms(days)
        terms -= (month_mean := terms.mean(axis=0))
        month = np.linalg.solve(
            terms.T * weights @ terms + _MONTH_DAYS * np.eye(2) / 2, terms.T * weights @ scores
        )
        month *= np.ptp(days) > 45  # Less than two month ends cannot show a pattern.
        departures = scores - terms @ month
        lags = _lags(departures * weights[:, None])[:, :-1] / weights.mean()
        carry, errors = np.empty((3, scores.shape[1])), np.empty_like(scores)
        for m, own in enumerate(departures.T):
            x, prior = lags[..., m], np.array(_PRIOR["shape" if m else "volume"])
            ridge = (weights @ own**2 / weights.sum() + 1e-12) / _PRIOR_DEVIATION**2
            carry[:, m] = prior + np.linalg.solve(
                x * weights @ x.T + ridge * np.eye(3), x * weights @ (own - prior @ x)
            )
            carry[:, m] /= max(1, np.abs(carry[:, m]).sum() / 0.97)
            errors[:, m] = own - carry[:, m] @ x
        # The shapes and coefficients were fitted to these same days.
        optimism = (len(days) + 8) / max(len(days) - 8, len(days) / 2)
        covariance = errors.T * weights @ errors / weights.sum() * optimism
        return cls(
            departures * weights[:, None] / weights.mean(),
            month.astype(float),
            month_mean,
            carry,
            covariance,
        )

    def ahead(self, day: int, steps: int) -> tuple[Floats, Floats]:
        """The mean and covariance of the scores on `day`, which is `steps` open days ahead."""
        path, shock = self.departures[-120:], np.ones((1, self.departures.shape[1]))
        for _ in range(min(steps, 60)):
            path = np.vstack([path, (self.carry * _next_lags(path)).sum(axis=0)])
            shock = np.vstack([shock, (self.carry * _next_lags(shock, is_shock=True)).sum(axis=0)])
        growth = np.sqrt((shock[:-1] ** 2).sum(axis=0))
        month = (month_terms(np.array([day]))[0] - self.month_mean) @ self.month
        return path[-1] + month, self.covariance * np.outer(growth, growth)


def _next_lags(scores: Floats, is_shock: bool = False) -> Floats:
    memory = _MEMORY ** np.arange(len(scores), 0, -1)
    total = _MEMORY / (1 - _MEMORY) if is_shock else max(memory.sum(), 6)
    return np.array(
        [scores[-1], scores[-_PAST_WEEK:].sum(axis=0) / _PAST_WEEK, memory @ scores / total]
    )
