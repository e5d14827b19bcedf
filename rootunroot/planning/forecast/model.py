"""The two-way random-effects model of days by intervals, on the roots."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rootunroot.arrivals.counting.calendar import weekday_of
from rootunroot.core.arrays import Floats, Ints, as_floats
from rootunroot.core.density.roots import OFFSET, root, root_variance, unroot_exact
from rootunroot.dates import WEEKDAYS
from rootunroot.errors import InputError, check_level

from .dynamics import Dynamics
from .factors import fit_factors
from .history import History, day_numbers


def fit_days(table: pd.DataFrame) -> "DaysModel":
    """Fit counts with a row a date and a column an interval's start. NaN means unobserved.

    sqrt(N + 1/4) is a weekday's shape, bent by the day's own volume and a few waves, plus noise.
    Unusual days and intervals are found and left out of the fit.

    >>> import rootunroot as ru
    >>> from rootunroot.teaching.simulate import call_log
    >>> model = ru.fit_days(ru.read_arrivals(call_log(days=28)).table(minutes=30))
    >>> list(model.forecast("2026-03-30").columns)
    ['mean', 'lower', 'upper']
    """
    return DaysModel(History.of(table))


class DaysModel:
    def __init__(self, history: History) -> None:
        self._history, self._factors = history, fit_factors(history)
        usual, totals = self._factors.is_usual, unroot_exact(self._factors.shapes).sum(axis=1)
        if usual.sum() < 5 or not totals.any():
            raise InputError(
                "Fewer than 5 days are ordinary enough to learn from. Give more history."
            )
        weights = totals[self._factors.kinds[usual]] / totals.max()
        self._dynamics = Dynamics.of(history.days[usual], self._factors.scores[usual], weights)

    def _frame(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, _dates(self._history.days), self._history.intervals)

    def _roots(
        self, date: object, so_far: pd.Series | None, closed: Iterable[object]
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """The mean root, the day's independent effects on it, its noise, and the counts seen."""
        history, factors = self._history, self._factors
        day, shut = int(day_numbers(date)[0]), day_numbers(list(closed)).tolist()
        if day <= history.days[-1]:
            last = _dates(history.days)[-1].date()
            raise InputError(
                f"Forecasts start after the last day with counts, {last}. See `expected` for "
                "earlier days."
            )
        seen = self._aligned(so_far)
        if day in shut or not history.open_weekdays[weekday_of(np.array([day]))[0]]:
            return np.full(len(seen), 0.5), np.zeros((1, len(seen))), np.zeros(len(seen)), seen
        kind = history.kinds(np.array([day]), shut)[0]
        between = np.arange(max(history.last_known, day - 200) + 1, day)
        steps = 1 + int(history.open_weekdays[weekday_of(between)].sum())
        mean, covariance = self._dynamics.ahead(day, steps)
        shape, loadings = factors.shapes[kind], factors.loadings[kind]
        noise = factors.noise[kind] * (1 + 0.5 / max(int(np.sum(factors.kinds == kind)), 1))
        if (known := np.isfinite(seen) & (noise > 1e-9)).any():
            design = loadings[:, known]
            gain = np.linalg.solve(
                np.eye(len(mean)) + covariance @ (design / noise[known] @ design.T), covariance
            )
            mean = mean + gain @ (
                design / noise[known] @ (root(seen[known]) - shape[known] - mean @ design)
            )
            covariance = (gain + gain.T) / 2
        sizes, directions = np.linalg.eigh(covariance)
        effects = (directions * np.sqrt(np.maximum(sizes, 0))).T @ loadings
        return np.maximum(shape + mean @ loadings, 0.5), effects, noise, seen

    def _aligned(self, so_far: pd.Series | None) -> Floats:
        intervals = self._history.intervals
        if so_far is None:
            return np.full(len(intervals), np.nan)
        so_far = pd.Series(so_far)
        if unknown := [label for label in so_far.index if label not in intervals]:
            raise InputError(
                f'so_far has the interval {unknown[0]!r}; the model\'s are like "{intervals[0]}".'
            )
        seen = as_floats("so_far", so_far.reindex(intervals).to_numpy(na_value=np.nan))
        if np.isinf(seen).any() or (seen < 0).any():
            raise InputError("The counts so far cannot be negative or infinite.")
        return seen

    def forecast(
        self,
        date: object,
        level: float = 0.95,
        so_far: pd.Series | None = None,
        closed: Iterable[object] = (),
    ) -> pd.DataFrame:
        """By interval: the mean, and the range for that day's count.

        `so_far` holds the day's own counts by interval, which update the rest and are returned as
        they are. `closed` lists coming holidays; the day after one is like a week's first.
        """
        check_level(level)
        middle, effects, noise, seen = self._roots(date, so_far, closed)
        variance = (effects**2).sum(axis=0) + noise
        half, mean = ndtri((1 + level) / 2) * np.sqrt(variance), _mean_count(middle, variance)
        lower, upper = (np.maximum(middle + side * half, 0.5) ** 2 - OFFSET for side in (-1, 1))
        columns = {"mean": mean, "lower": np.minimum(lower, mean), "upper": np.maximum(upper, mean)}
        return pd.DataFrame(
            {n: np.where(np.isfinite(seen), seen, v) for n, v in columns.items()},
            self._history.intervals,
        )

    def total(
        self,
        date: object,
        level: float = 0.95,
        so_far: pd.Series | None = None,
        closed: Iterable[object] = (),
    ) -> pd.Series:
        """The mean and range for the day's total. The intervals' own ranges do not add up to it."""
        check_level(level)
        middle, effects, noise, seen = self._roots(date, so_far, closed)
        rest = ~np.isfinite(seen)
        mean = _mean_count(middle, (effects**2).sum(axis=0) + noise)[rest].sum()
        slope = 2 * middle * rest
        variance = np.sum((effects @ slope) ** 2) + max(slope**2 @ noise, mean)
        half = ndtri((1 + level) / 2) * np.sqrt(variance / max(4 * mean, 1e-12))
        ends = np.maximum(np.sqrt(mean) + np.array([0, -half, half]), 0) ** 2
        return pd.Series(np.nansum(seen) + ends, ["mean", "lower", "upper"])

    @cached_property
    def shapes(self) -> pd.DataFrame:
        """The usual counts, a row for each weekday on which it is open."""
        counts = unroot_exact(self._factors.shapes)[self._history.open_weekdays]
        return pd.DataFrame(counts, self._history.weekday_names(), self._history.intervals)

    @cached_property
    def expected(self) -> pd.DataFrame:
        """Each past day's fitted counts. An unusual day gets its weekday's usual ones."""
        return self._frame(unroot_exact(self._factors.expected))

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """Roots less those expected, in standard deviations of the noise."""
        factors = self._factors
        deviation = np.sqrt(np.maximum(factors.noise[factors.kinds], 0.25))
        return self._frame((factors.roots - factors.expected) / deviation)

    @cached_property
    def variance(self) -> pd.Series:
        """An interval's root varies round its weekday's by these, on average over usual days."""
        factors, usual = self._factors, self._factors.is_usual
        kinds = factors.kinds[usual]
        used = np.isfinite(factors.roots[usual]) & ~factors.is_odd_cell[usual]
        total = np.mean((factors.roots[usual] - factors.shapes[kinds])[used] ** 2)
        poisson = np.mean(root_variance(unroot_exact(factors.shapes))[kinds][used])
        volume = factors.loadings[kinds, 0] * used
        along = np.nansum(volume * (factors.roots[usual] - factors.shapes[kinds]), axis=1) ** 2
        day = max(
            np.sum(along / np.maximum(np.sum(volume**2, axis=1), 1e-12) - poisson) / used.sum(), 0
        )
        return pd.Series({"day": day, "shape": max(total - day - poisson, 0), "poisson": poisson})

    @cached_property
    def unusual(self) -> pd.DataFrame:
        """Whole days, and intervals of other days, that were far from what was expected."""
        history, factors, expected = self._history, self._factors, self.expected.to_numpy()
        dates, is_seen = _dates(history.days), np.isfinite(history.counts)
        rows = [
            (dates[j], "all day", expected[j, is_seen[j]].sum(), np.nansum(history.counts[j]))
            for j in np.flatnonzero(~factors.is_usual)
        ]
        cells = np.argwhere(factors.is_odd_cell & factors.is_usual[:, None])
        rows += [
            (dates[j], history.intervals[k], expected[j, k], history.counts[j, k]) for j, k in cells
        ]
        return pd.DataFrame(rows, columns=["date", "interval", "expected", "seen"]).sort_values(
            "date", kind="stable", ignore_index=True
        )

    def __repr__(self) -> str:
        shares = ", ".join(
            f"{share:.0%} {name}" for name, share in (self.variance / self.variance.sum()).items()
        )
        days = ", ".join(name[:3] for name in WEEKDAYS if name in self.shapes.index)
        return (
            f"Model of {len(self._history.days):,} days by {len(self._history.intervals):,} "
            "intervals\n"
            f"  open      {days}\n  variance  {shares}\n  unusual   {len(self.unusual):,} days or "
            "intervals"
        )


def _mean_count(mean_root: Floats, variance: Floats) -> Floats:
    rate = unroot_exact(mean_root)
    return rate + np.maximum(variance - root_variance(rate), 0) * np.minimum(rate, 1)


def _dates(days: Ints) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(days.astype("datetime64[D]"), name="date")
