"""Groups of arrivals set against a reference group, as numbers, tables and words."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.counting.calendar import weekday_of
from rootunroot.core.binning.bins import check_bins
from rootunroot.core.inference.comparison import Comparison, compare
from rootunroot.dates import WEEKDAYS, date_of
from rootunroot.errors import InputError

from .explore import Exploration, explore
from .findings import peaks
from .settings.compare import CALENDAR_SPLITS, CompareSettings
from .settings.fit import FitSettings

_MOST_GROUPS = 12
_GROUPS_BY_DEFAULT = 4  # of a column, whose smaller values are often strays
_MOST_BINS = 96
_MOST_SET_BINS = 1440  # The difference is smoothed over far wider stretches anyway.


def split(arrivals: Arrivals, by: str, recent_weeks: int) -> dict[str, Arrivals]:
    if by not in CALENDAR_SPLITS:
        return arrivals.split(by)
    if not arrivals.is_dated:
        raise InputError("The data has no dates, so split it by a column.")
    arrivals.selection.require_arrivals()
    days = arrivals.selection.days
    if by == "weekday":
        return {
            WEEKDAYS[day]: arrivals.select(weekdays=[day])
            for day in np.unique(weekday_of(days)).tolist()
        }
    if by == "month":
        months = days.astype("datetime64[D]").astype("datetime64[M]")
        periods = {f"{month.item():%b %Y}": days[months == month] for month in np.unique(months)}
    else:
        is_recent = days > days[-1] - 7 * recent_weeks
        periods = {
            "Before": days[~is_recent],
            f"Last {recent_weeks} week{'s' * (recent_weeks > 1)}": days[is_recent],
        }
    return {
        name: arrivals.select(since=date_of(own[0]), until=date_of(own[-1]))
        for name, own in periods.items()
        if len(own)
    }


@dataclass(frozen=True, eq=False)
class Comparing:
    arrivals: Arrivals
    fit_settings: FitSettings
    settings: CompareSettings

    @property
    def by(self) -> str:
        if self.settings.by or self.arrivals.is_dated or not self.arrivals.layout.categories:
            return self.settings.by or "weekday"
        return self.arrivals.layout.categories[0]

    @cached_property
    def candidates(self) -> dict[str, Arrivals]:
        whole = self.arrivals
        if whole.layout.kind == "numbers":
            whole = replace(
                whole, support=whole.support or whole.estimate(smoother="spline").support
            )
        elif whole.axis != "day":
            whole = whole.select(axis="day")
        return split(whole, self.by, int(self.settings.recent_weeks))

    @cached_property
    def groups(self) -> dict[str, Exploration]:
        known = {name.casefold(): name for name in self.candidates}
        if unknown := [
            name for name in self.settings.groups if name.strip().casefold() not in known
        ]:
            raise InputError(
                f'There is no group "{unknown[0]}". The first few are: '
                f"{', '.join(list(self.candidates)[:_MOST_GROUPS])}."
            )
        names = [known[name.strip().casefold()] for name in self.settings.groups]
        if len(names) < 2:
            usual = (
                list(self.candidates)[-_MOST_GROUPS:]
                if self.by in CALENDAR_SPLITS
                else list(self.candidates)[:_GROUPS_BY_DEFAULT]
            )
            names += [name for name in usual if name not in names]
        parts = {
            name: self.candidates[name]
            for name in names[:_MOST_GROUPS]
            if self.candidates[name].receipt.arrivals
        }
        if len(parts) < 2:
            raise InputError(f"Splitting by {self.by} leaves fewer than two groups to compare.")
        smallest = min(parts.values(), key=lambda part: part.receipt.arrivals)
        minutes = (self.fit_settings.minutes or 30) if self.settings.on == "volume" else None
        settings = self.fit_settings.changed(
            bins=min(check_bins(self.fit_settings.bins or _common_bins(smallest)), _MOST_SET_BINS),
            minutes=minutes,
        )
        return {name: explore(part, settings) for name, part in parts.items()}

    @property
    def reference(self) -> str:
        return next(iter(self.groups))

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        (_, reference), *others = self.groups.items()
        level = self.fit_settings.level
        return {
            name: compare(
                o.fit, reference.fit, self.settings.on, level=level, comparisons=len(others)
            )
            for name, o in others
        }

    def headline(self) -> str:
        count = sum(bool(found.stretches) for found in self.comparisons.values())
        if len(self.comparisons) == 1:
            subject = (
                f"{next(iter(self.comparisons))} "
                f"{'differs' if count else 'does not clearly differ'}"
            )
        else:
            subject = (
                f"{count or 'None'} of {len(self.comparisons)} groups differ{'s' * (count < 2)}"
            )
        return f"{subject} from {self.reference} in {self.settings.on}"

    def sentences(self) -> list[str]:
        """Groups that differ come first."""
        ordered = sorted(self.comparisons.items(), key=lambda pair: not pair[1].stretches)
        return [self._sentence(name, found) for name, found in ordered]

    def _sentence(self, name: str, found: Comparison) -> str:
        chance = "p < 0.01" if found.pvalue < 0.01 else f"p = {found.pvalue:.2g}"
        if not found.stretches:
            return f"{name} is not clearly different from {self.reference} at any time ({chance})."
        place = self.groups[name].place
        main = sorted(found.stretches, key=lambda s: -abs(s.difference) * (s.end - s.start))[:3]
        parts = [
            f"{_ratio_text(s.ratio)} from {place(s.start)} to {place(s.end)}"
            for s in sorted(main, key=lambda s: s.start)
        ]
        share = f"has a share of its {self.groups[name].noun} that is"
        what = share if self.settings.on == "shape" else "is"
        more = f", and differs in {len(found.stretches) - 3} smaller stretches" * (
            len(found.stretches) > 3
        )
        return f"Against {self.reference}, {name} {what} {'; '.join(parts)}{more} ({chance})."

    def method(self) -> str:
        bases = " or ".join(dict.fromkeys(found.basis for found in self.comparisons.values()))
        several = f", and allow for {len(self.comparisons)} comparisons" * (
            len(self.comparisons) > 1
        )
        return f"The differences' bands come from {bases}, hold over the whole axis{several}."

    def tables(self) -> dict[str, pd.DataFrame]:
        place = self.groups[self.reference].cell
        groups = [
            {
                "group": name,
                "arrivals": r.arrivals.receipt.arrivals,
                "days": r.arrivals.receipt.days,
                "p_value": self.comparisons[name].pvalue if name in self.comparisons else None,
                "peaks": peaks(r),
            }
            for name, r in self.groups.items()
        ]
        stretches = [
            (name, self.reference, place(s.start), place(s.end), s.ratio)
            for name, found in self.comparisons.items()
            for s in found.stretches
        ]
        curves = [
            pd.DataFrame(
                {
                    "group": name,
                    "time": map(place, c.x),
                    "difference": c.difference,
                    "lower": c.lower,
                    "upper": c.upper,
                }
            )
            for name, c in self.comparisons.items()
        ]
        return {
            "Groups": pd.DataFrame(groups),
            "Where they differ": pd.DataFrame(
                stretches, columns=["group", "against", "from", "to", "ratio"]
            ),
            "Differences": pd.concat(curves, ignore_index=True),
        }


def _common_bins(smallest: Arrivals) -> int:
    if smallest.layout.kind == "numbers":
        return len(smallest.scatter("auto"))
    wanted = min(max(smallest.receipt.arrivals / 4, 24), _MOST_BINS, smallest.binning.units)
    natural = min(smallest.binning.natural_bins, key=lambda bins: abs(np.log(bins / wanted)))
    return natural if natural >= wanted / 2 else max(int(wanted), 4)


def _ratio_text(ratio: float) -> str:
    if ratio >= 2:
        return "far higher" if ratio > 100 else f"{ratio:.1f} times as high"
    return f"{abs(ratio - 1):.0%} {'higher' if ratio > 1 else 'lower'}"
